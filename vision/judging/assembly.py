"""The cheapest ways to put six faces together into a cube that has each piece once.

An arrangement is a layout (which face goes where), a colouring (which colour belongs where) and a turn of each face.
All arrangements are bounded at once by giving each slot its cheapest piece; a beam then fills the best of them, slot
by slot. Cubes with a twisted, flipped or swapped piece are found too, at a price.
"""

from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...cube.geometry import CORNER_STICKERS, EDGE_STICKERS

FAULT = 6.0  # the cost of a twisted corner, a flipped edge or two swapped pieces
_WINDOW = 26.0  # how far behind the leader a partial cube is still followed
_ARRANGEMENTS = 600
_BEAM = 1500
_REDUNDANT = 3.0  # holds back turns of a face that looks the same either way, which would flood the beam


@cache
def colourings() -> np.ndarray:
    return np.array(list(permutations(range(6))))


@cache
def layouts() -> np.ndarray:
    """The 30 ways to place six faces, apart from how the cube is held; the faces in the given order come first."""
    return np.array([way for way in colourings() if way[0] == 0 and (way[2] == 2 or (way[3], way[1]) == (2, 1))])


@cache
def turned(size: int) -> np.ndarray:
    """[quarter turns clockwise, place]: the place that a sticker had before its face was turned."""
    return np.array([np.rot90(np.arange(size * size).reshape(size, size), -turns).ravel() for turns in range(4)])


class Assembly(NamedTuple):
    cost: float  # of the stickers, their faults and the arrangement
    layout: int
    colouring: int
    upright: bool  # no face had to be turned
    faults: int
    cells: np.ndarray  # for each sticker of the net, its index among the faces as shown
    colours: np.ndarray  # the colour of each sticker of the net

    @property
    def labels(self) -> np.ndarray:
        """The colours of the faces as shown."""
        return self.colours[np.argsort(self.cells)]


class _Kind(NamedTuple):
    """Corners or edges."""

    slots: np.ndarray  # [slot, side]: stickers
    homes: np.ndarray  # [24, side]: the home face of each side, for every piece in every orientation


@cache
def _kinds(size: int) -> list[_Kind]:
    every = [np.array(CORNER_STICKERS[size]), np.array(EDGE_STICKERS)][: size - 1]
    return [
        _Kind(slots, np.array([np.roll(slot, turn) for slot in slots for turn in range(len(slot))]) // size**2)
        for slots in every
    ]


def assemble(costs: np.ndarray, priors: np.ndarray, count: int = 150) -> list[Assembly]:
    """Cubes, cheapest first, for `costs` [face, place, colour] and `priors` [upright, layout, colouring]."""
    size = 3 if costs.shape[1] == 9 else 2
    costs = (costs - costs.min(2, keepdims=True)).astype(np.float32)
    if size == 3:
        priors = priors + costs[layouts()[:, None], 4, colourings()].sum(2)
    layout, colouring, turns, bound, handicap = _arrangements(costs[:, turned(size)], priors, size)
    cells = (layouts()[layout][..., None] * size**2 + turned(size)[turns]).reshape(len(layout), -1)
    by_home = costs.reshape(-1, 6)[cells[..., None], colourings()[colouring][:, None]]

    which, total, homes, faults = _fill(by_home, bound + handicap, size)
    best = np.argsort(total, kind="stable")[:count]
    which, total = which[best], total[best] - handicap[which[best]]
    colours = colourings()[colouring[which][:, None], homes[best]]
    found = zip(
        total,
        layout[which],
        colouring[which],
        turns[which].sum(1) == 0,
        faults[best],
        cells[which],
        colours,
        strict=True,
    )
    return sorted((Assembly(*each) for each in found), key=lambda assembly: assembly.cost)


def _arrangements(costs: np.ndarray, priors: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """The arrangements with the lowest bounds, for `costs` [face, turns, place, colour]."""
    redundant = _REDUNDANT * _redundant_turns(costs)
    base = priors.min(0).ravel()
    order = np.argsort(base, kind="stable")[:1500]
    kept, limit = np.empty((0, 4)), 1e6
    for start in range(0, len(order), 60):
        pairs = order[start : start + 60]
        if not len(pairs := pairs[base[pairs] < limit]):
            break
        layout, colouring = np.divmod(pairs, len(colourings()))
        bounds = _bounds(costs, layout, colouring, redundant, size)
        upright = bounds[0] + priors[1, layout, colouring]
        bounds += priors[0, layout, colouring].astype(np.float32)
        bounds[0] = upright
        limit = min(limit, bounds.min() + _WINDOW)
        turns, pair = np.nonzero(bounds < limit)
        kept = np.vstack([kept, np.column_stack([bounds[turns, pair], layout[pair], colouring[pair], turns])])
        if len(kept) > _ARRANGEMENTS:
            kept = kept[np.argpartition(kept[:, 0], _ARRANGEMENTS)[:_ARRANGEMENTS]]
            limit = min(limit, kept[:, 0].max())
    layout, colouring, turns = kept[:, 1:].astype(int).T
    turns = np.column_stack(np.unravel_index(turns, (4,) * 6))
    handicap = redundant[layouts()[layout], turns].sum(1)
    return layout, colouring, turns, kept[:, 0] - handicap, handicap


def _redundant_turns(costs: np.ndarray) -> np.ndarray:
    """[face, turns]: whether the face plainly looks as it does after fewer turns."""
    plausible = costs < 2
    same = (plausible[:, :, None] == plausible[:, None]).all((3, 4))
    plain = (plausible[:, 0].sum(2) > 1).sum(1) <= costs.shape[2] % 2  # an unseen centre does not turn
    return np.tril(same, -1).any(2) & plain[:, None]


def _bounds(costs: np.ndarray, layout: np.ndarray, colouring: np.ndarray, extra: np.ndarray, size: int) -> np.ndarray:
    """[turns of all six faces, pair]: the cost when every slot takes its cheapest piece, used before or not."""
    faces = layouts()[layout].T
    # Axes: face, place, home, turns, pair. With the long axis last, the sums below are quick.
    by_home = costs[faces[:, None], :, :, colourings()[colouring].T].transpose(0, 4, 1, 3, 2)
    by_home = np.ascontiguousarray(by_home).reshape(-1, 6, 4, len(layout))

    def along(face: int, values: np.ndarray) -> np.ndarray:
        return values.reshape(*values.shape[:-2], *(4 if axis == face else 1 for axis in range(6)), -1)

    terms = [along(face, extra[faces[face]].T.astype(np.float32)) for face in range(6)]
    for slots, homes in _kinds(size)[::-1]:
        for slot in slots:
            sides = [along(at // size**2, by_home[at, homes[:, side]]) for side, at in enumerate(slot)]
            terms.append(sum(sides[1:], sides[0]).min(0))
    # Each half lacks one axis, so only the last sum is of full size.
    upper = sum(term for term in terms if term.shape[3] == 1)
    lower = sum(term for term in terms if term.shape[3] > 1)
    return np.reshape(upper + lower, (4**6, -1))


def _fill(by_home: np.ndarray, total: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """Beam search. Each cube's arrangement, its cost, the home face of its stickers, and its number of faults."""
    which = np.arange(len(total))
    homes = np.tile(np.arange(6, dtype=np.int8).repeat(size**2), (len(which), 1))
    faults, inversions = np.zeros((2, len(which)), int)
    for kind in _kinds(size):
        pieces, ways = kind.slots.shape
        used, turning = np.zeros((len(which), pieces), bool), np.zeros(len(which), int)
        for slot in kind.slots:
            options = by_home[:, slot, kind.homes].sum(2)
            options -= options.min(1, keepdims=True)  # the bound has counted that much
            totals = np.where(used.repeat(ways, 1), np.inf, total[:, None] + options[which]).ravel()
            kept = np.flatnonzero(totals < totals.min() + _WINDOW)
            if len(kept) > _BEAM:
                kept = kept[np.argpartition(totals[kept], _BEAM)[:_BEAM]]
            parent, option = np.divmod(kept, 24)
            piece, turn = np.divmod(option, ways)
            which, total, homes, faults, used = which[parent], totals[kept], homes[parent], faults[parent], used[parent]
            inversions = inversions[parent] + (used & (np.arange(pieces) > piece[:, None])).sum(1)
            turning = turning[parent] + turn
            used[np.arange(len(kept)), piece] = True
            homes[:, slot] = kind.homes[option]
        new = (turning % ways > 0).astype(int) + (inversions % 2 if ways == 2 else 0)
        faults, total = faults + new, total + FAULT * new
    return which, total, homes, faults
