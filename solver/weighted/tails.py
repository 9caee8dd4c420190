"""Tails: the cheapest ways to end phase 1, listed by the cube that they begin from.

One tail stands for its images under the upright symmetries, and for the variants of its last letter that differ by half
turns. So the list serves about one cube in seven, and the search only has to meet it halfway.

A tail is one number: its place in its block, its price, then its letters, the first lowest.
A letter takes five bits, since it cannot be on the axis of the one before. The first takes six.
"""

import numpy as np

from ..coordinates import FLIP_SLICE_CLASSES, TWISTS
from ..distances import phase1_index, phase1_step
from ..facets import UPRIGHT
from ..kernels import Array, inline, kernel, lowest_bit
from ..store import Record
from .endgame import NODE, pay
from .letters import HALVES, LETTERS, NO_MOVE
from .tariff import BACKWARDS, FORBIDDEN, NAT

MAX_TAIL = 10  # letters
PRICE, SPELLING = 5, 13  # shifts
_TAILS = 20_000_000  # as many as keep a first plan within 600 MB
_LAST_LETTERS = (20, 21)  # R, and R with L
_TALLY, _MARK, _STORE = range(3)
_SLICE = 200_000  # nodes for one call of the kernel

TAIL_FIELDS = {
    # For each 32 cubes, by `phase1_index`: a bit for each that has a tail, and where their tails begin.
    "blocks": (np.uint32, (FLIP_SLICE_CLASSES * TWISTS // 32 + 2, 2)),
    "tails": (np.int64, (_TAILS,)),
    "tail_reach": np.int64,  # the price of the dearest
}


@inline
def stepped(c: Record, guide: Record, cube: int, letter: int) -> int:
    """A phase-1 node after a letter."""
    first, second = guide.letter_moves[letter, 0], guide.letter_moves[letter, 1]
    cube = phase1_step(c, cube, c.move_seen[cube & 63, first])
    return cube if second == NO_MOVE else phase1_step(c, cube, c.move_seen[cube & 63, second])


@inline
def letter_after(letter: int, spelling: int) -> int:
    after = (letter & 48) + 16 + (spelling & 31)
    return after - LETTERS * (after >= LETTERS)


def fill_tails(c: Record, guide: Record) -> None:
    prices = guide["price"][BACKWARDS, 0][guide["letter_unseen"]]
    # A machine that lacks a face is walked once for each place of that face.
    frames = np.unique(prices[:, [4, 1, 20, 17, 36, 33]] == FORBIDDEN, axis=0, return_index=True)[1]
    stack = np.zeros((len(frames) + MAX_TAIL) * LETTERS, NODE)

    def walk(stage: int, reach: int, counts: np.ndarray) -> np.ndarray:
        height = len(frames)
        stack[:height], stack["frame"][:height], stack["alike"][:height] = 0, frames, 2**UPRIGHT - 1
        while height:
            height = _walk(c, guide, stack, height, stage, reach, counts)
        return counts

    reach, counts = 14 * NAT, np.zeros(FORBIDDEN, np.int64)
    while counts.sum() < _TAILS and reach + NAT < FORBIDDEN:
        reach += NAT
        counts = walk(_TALLY, reach, np.zeros_like(counts))
    quotas = np.diff(np.minimum(counts.cumsum(), _TAILS), prepend=0)
    guide["tail_reach"] = reach = int(np.flatnonzero(quotas)[-1])
    walk(_MARK, reach, quotas.copy())
    np.cumsum(guide["blocks"][:, 1], out=guide["blocks"][:, 1])
    walk(_STORE, reach, quotas)


@kernel
def _walk(c: Record, guide: Record, stack: Array, height: int, stage: int, reach: int, counts: Array) -> int:
    """Walk back from the goal. `counts`, by price, goes up in the tally, and is a quota to use up afterwards."""
    node, child = stack[-1], stack[-2]
    for _ in range(_SLICE):
        if not height:
            break
        height -= 1
        stack[-1] = stack[height]
        for own in guide.by_price[node.state]:
            if node.spent + guide.price[BACKWARDS, node.state, own] > reach:
                break
            letter = guide.letter_seen[node.frame, own]
            alike = _still_alike(guide, node, letter)
            cube = stepped(c, guide, node.cube, letter)
            if alike and cube >> 6:
                stack[-2] = node
                pay(c, guide, BACKWARDS, child, letter)
                child.cube, child.alike = cube, alike
                _enter(c, guide, child, stage, counts)
                if child.length < MAX_TAIL and child.spent + guide.cheapest[BACKWARDS, child.state] <= reach:
                    stack[height] = child
                    height += 1
    return height


@inline
def _still_alike(guide: Record, node: Record, letter: int) -> int:
    """The symmetries that keep a path as it is with this letter added, or none if one of its images comes first."""
    if not node.length and letter != _LAST_LETTERS[0] and letter != _LAST_LETTERS[1]:
        return 0
    alike, rest = 1, node.alike - 1
    while rest:
        symmetry = lowest_bit(rest)
        rest &= rest - 1
        image = guide.letter_seen[symmetry, letter] & (63 if node.length else 63 - HALVES[-1])
        if image < letter and node.length:
            return 0
        alike |= (image == letter) << symmetry
    return alike


@inline
def _enter(c: Record, guide: Record, node: Record, stage: int, counts: Array) -> None:
    keeping = c.flip_slice_keeping[node.cube >> 18]
    while keeping:  # a symmetric class holds one cube under several twists
        symmetry = lowest_bit(keeping)
        keeping &= keeping - 1
        if stage == _TALLY:
            counts[node.spent] += 1
        elif counts[node.spent]:
            counts[node.spent] -= 1
            index = phase1_index(node.cube >> 18 << 18 | c.twist_seen[node.cube >> 6 & 0xFFF, symmetry] << 6)
            block = guide.blocks[index >> 5]
            block[0] |= 1 << (index & 31)
            block[1] += 1 if stage == _MARK else -1
            if stage == _STORE:
                spelling = _spelling(guide, node, c.symmetry_product[node.cube & 63, symmetry])
                guide.tails[block[1]] = spelling << SPELLING | node.spent << PRICE | index & 31


@inline
def _spelling(guide: Record, node: Record, symmetry: int) -> int:
    spelling, later = 0, 0
    for at in range(node.length):
        letter = guide.letter_seen[symmetry, guide.inverse[node.path[at]]]
        if at:
            spelling = spelling << 5 | (later + 32 - (letter & 48)) % LETTERS
        later = letter
    return spelling << 6 | later
