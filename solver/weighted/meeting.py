"""Phase 1 from one start: each head is looked up among the tails, and what they reach goes through the sieve.

Nearly all the time would go on waiting for memory. So heads pass in batches through stages, and each stage asks for
what the next will need.
"""

import numpy as np

from ..distances import phase1_index
from ..kernels import LANES, Array, inline, prefetch
from ..store import Record
from .endgame import SLACK, finish, pay, turned
from .heads import BANDS, MAX_HEAD, MAX_STEMS, spell
from .letters import HALVES
from .sieve import arrange, signature
from .tails import MAX_TAIL, PRICE, SPELLING, letter_after, stepped
from .tariff import NAT

_BATCH = 256
_JOINS = 4096  # only heads that end very near the goal have more, and the rest are dropped
_AHEAD = 32  # nodes between asking for a row of moves and needing it
_NO_HEAD = -1

MEETING_FIELDS = {
    "stem_cubes": (np.int64, (MAX_STEMS,)),
    "head_cubes": (np.int64, (_BATCH,)),
    "head_numbers": (np.int32, (_BATCH,)),
    "pieces": (np.uint8, (LANES,)),
    # A join is a head and a tail: their letters, where those begin and end, their price, and their signature.
    "letters": (np.uint8, (_JOINS, MAX_HEAD + MAX_TAIL)),
    "joins": (np.int32, (_JOINS, 4)),
}


@inline
def meet(c: Record, guide: Record, search: Record, s: Record, root: Record, end_stack: Array) -> None:
    """Try the heads that are new in this round."""
    tariff, band = search.direction & 1, (search.limit - root.spent + NAT // 2) // NAT
    heads, stems, seen = guide.heads[tariff], guide.stems[tariff], guide.letter_seen[root.frame]
    first = _NO_HEAD if root.is_new else guide.heads_within[tariff, min(band - 1, BANDS - 1)]
    band = min(band, BANDS - 1)
    end = guide.heads_within[tariff, band]
    if first == end:
        return
    search.work += guide.stems_within[tariff, band] + end - first
    if root.is_new and not root.cube >> 6:
        finish(c, guide, search, root, end_stack)
    s.stem_cubes[0] = root.cube
    for at in range(1, guide.stems_within[tariff, band]):
        s.stem_cubes[at] = _cube(c, guide, s, stems, at, seen)
    for begin in range(first, end, _BATCH):
        count, joins = min(end - begin, _BATCH), 0
        for at in range(count):
            s.head_cubes[at] = root.cube if begin + at == _NO_HEAD else _cube(c, guide, s, heads, begin + at, seen)
            prefetch(guide.blocks, phase1_index(s.head_cubes[at]) >> 5 << 1)
        for at in range(_keep_hits(guide, s, tariff, begin, count)):
            joins = _join(guide, search, s, root, s.head_numbers[at], s.head_cubes[at], joins)
        for at in range(joins):
            if s.joins[at, 2] + guide.sieve[s.joins[at, 3]] <= search.best + SLACK:
                _finish(c, guide, search, root, s.letters[at], s.joins[at, 0], s.joins[at, 1], end_stack)


@inline
def _cube(c: Record, guide: Record, s: Record, nodes: Array, at: int, seen: Array) -> int:
    row = 18 * (s.stem_cubes[nodes[min(at + _AHEAD, len(nodes) - 1)] >> 6] >> 18)
    prefetch(c.flip_slice_class_move, row)
    prefetch(c.flip_slice_class_move, row + 17)
    return stepped(c, guide, s.stem_cubes[nodes[at] >> 6], seen[nodes[at] & 63])


@inline
def _keep_hits(guide: Record, s: Record, tariff: int, begin: int, count: int) -> int:
    """Move the heads that have a tail to the front of the batch, and count them."""
    heads, stems, hits = guide.heads[tariff], guide.stems[tariff], 0
    for at in range(count):
        index = phase1_index(s.head_cubes[at])
        s.head_cubes[hits], s.head_numbers[hits] = s.head_cubes[at], begin + at
        hits += guide.blocks[index >> 5, 0] >> (index & 31) & 1
    for at in range(hits):
        block = phase1_index(s.head_cubes[at]) >> 5
        prefetch(stems, heads[s.head_numbers[at]] >> 6)
        prefetch(guide.tails, guide.blocks[block, 1])
        prefetch(guide.tails, guide.blocks[block + 1, 1] - 1)
        prefetch(guide.head_prices[tariff], s.head_numbers[at])
    for at in range(hits):
        prefetch(stems, stems[heads[s.head_numbers[at]] >> 6] >> 6)
    return hits


@inline
def _join(guide: Record, search: Record, s: Record, root: Record, number: int, cube: int, joins: int) -> int:
    """Add a join for each tail of a head, and return their new number."""
    index, tariff, unseen = phase1_index(cube), search.direction & 1, guide.letter_unseen[cube & 63]
    head, own = 0 if number == _NO_HEAD else guide.heads[tariff, number], guide.letter_seen[root.frame]
    spent = root.spent + (guide.head_prices[tariff, number] if head else 0)
    before = (root.path[root.length - 1] if root.length else 0) >> 4
    for at in range(guide.blocks[index >> 5, 1], guide.blocks[(index >> 5) + 1, 1]):
        tail = guide.tails[at]
        search.work += 1
        seen, spelling, price = tail >> SPELLING & 63, tail >> SPELLING + 6 & 2**45 - 1, spent + (tail >> PRICE & 255)
        same_axis = (head != 0) & (unseen[seen] >> 4 == own[head & 63] >> 4)
        if ((tail ^ index) & 31 != 0) | same_axis | (price > search.best + SLACK) | (joins == _JOINS):
            continue
        search.work += 6
        letters, join = s.letters[joins], s.joins[joins]
        first, last = spell(guide.stems[tariff], head, own, letters), MAX_HEAD
        letters[last] = unseen[seen]
        while spelling:
            seen, spelling, last = letter_after(seen, spelling), spelling >> 5, last + 1
            letters[last] = unseen[seen]
        arrange(guide, s.pieces, root.pieces, letters, first, last + 1)
        join[0], join[1], join[2], join[3] = first, last, price, signature(guide, s.pieces, before, letters[last] >> 4)
        prefetch(guide.sieve, join[3])
        joins += 1
    return joins


@inline
def _finish(
    c: Record, guide: Record, search: Record, root: Record, letters: Array, first: int, last: int, stack: Array
) -> None:
    """Hand phase 2 each variant of the last letter."""
    search.work += 100
    stack[-4] = root
    for at in range(first, last):
        _add(c, guide, search.direction & 1, stack[-4], letters[at])
    for half in HALVES:
        stack[-3] = stack[-4]
        _add(c, guide, search.direction & 1, stack[-3], letters[last] ^ half)
        finish(c, guide, search, stack[-3], stack)


@inline
def _add(c: Record, guide: Record, tariff: int, node: Record, letter: int) -> None:
    pay(c, guide, tariff, node, letter)
    node.corners = turned(guide, c.corners_move, node.corners, letter)
    node.quad = turned(guide, c.quad_move, node.quad, letter)
    node.u_quad = turned(guide, c.quad_move, node.u_quad, letter)
    node.d_quad = turned(guide, c.quad_move, node.d_quad, letter)
