"""The cheapest cubes that six faces can make, where a cube has each of its pieces just once.

This is what lets a scan read a sticker that it cannot see. If a corner shows white, green and something between red and
orange, the order of the three decides: only one of those two pieces exists.

It is a beam search (see "Beam Search" in Zhang and others, Dive into Deep Learning):

1. Start with an empty cube for each of the best arrangements of the faces (arrangements.py), at its lower bound.
2. Take the slots one by one: 8 corners, then 12 edges. Extend every partial cube by every piece that it has not used,
   each way round. That adds what the piece costs above the slot's cheapest, which the bound has already counted.
3. After each slot, keep only the cheapest partial cubes: the *beam*.
4. After the corners, and again after the edges, check the laws that turning obeys. A cube that breaks one is kept, at
   a price. People do twist a corner by accident, and must then be told so, not given some other cube.

A big cube's wings and centres need no such search. They are put in at step 1, by inner_pieces.py.
"""

import math
from typing import NamedTuple

import numpy as np

from ...cube.geometry import fixed_centres
from .arrangements import COST_WINDOW, Orbit, best_arrangements, orbits
from .inner_pieces import fill_inner_slots, inner_rivals
from .symmetry import all_schemes, face_rotations, layouts

FAULT_COST = 6.0  # of a twisted corner, a flipped edge or two swapped pieces: about one cube in 400
_BEAM_WIDTH = 1500  # partial cubes
_USUAL_COUNT = 150  # whole cubes to return
_LEADERS = 3  # the cubes whose wings and centres are tried in other orders


class Assembly(NamedTuple):
    """One cube, as the pictures show it: if they are mirrored, so is this."""

    cost: float  # of its stickers, its arrangement and its faults
    layout: int  # an index into `layouts()`
    scheme: int  # an index into `all_schemes()`
    upright: bool  # no face had to be rotated
    faults: int  # how many of the three laws it breaks
    shown: np.ndarray  # for each sticker of the net, its index as shown
    colours: np.ndarray  # of each sticker of the net

    @property
    def labelling(self) -> np.ndarray:
        """The colours of the stickers as shown."""
        return self.colours[np.argsort(self.shown)]


class _Beam(NamedTuple):
    """Partial cubes. Each array has an entry for each of them."""

    arrangement: np.ndarray  # an index
    cost: np.ndarray  # of the slots filled so far, and the bound for the others
    homes: np.ndarray  # [cube, sticker of the net]: the face where it belongs on a solved cube
    faults: np.ndarray
    inversions: np.ndarray  # pairs of pieces that are out of order, among the corners and among the edges

    def select(self, cubes: np.ndarray) -> "_Beam":
        """These cubes, as copies. One may be taken several times."""
        return _Beam(*(array[cubes] for array in self))


def assemble(
    costs: np.ndarray, priors: np.ndarray, count: int = _USUAL_COUNT, allowed: np.ndarray | None = None
) -> list[Assembly]:
    """Up to `count` cubes, cheapest first.

    `costs` are [face as shown, place, colour], and `priors` are the costs [upright, layout, scheme] of arrangements.
    `allowed` is as for `best_arrangements`.
    """
    size = math.isqrt(costs.shape[1])
    costs = (costs - costs.min(axis=2, keepdims=True)).astype(np.float32)
    if size % 2:  # fixed centres are in no slot, and the layout and the scheme alone say what colour each is
        centre_costs = costs[
            layouts()[:, None], fixed_centres(size).start, all_schemes()
        ]  # [layout, scheme, face of the net]
        priors = priors + centre_costs.sum(axis=2)
    arrangements = best_arrangements(costs, priors, size, allowed)

    first_stickers = layouts()[arrangements.layout] * size**2  # [arrangement, face of the net]
    shown = first_stickers[..., None] + face_rotations(size)[arrangements.rotations]
    shown = shown.reshape(len(shown), -1)  # [arrangement, sticker of the net]
    schemes = all_schemes()[arrangements.scheme]  # [arrangement, home face]: a colour
    home_costs = costs.reshape(-1, 6)[shown[..., None], schemes[:, None]]  # [arrangement, sticker of the net, home]

    beam = _empty_cubes(arrangements.bound, size)
    beam = beam._replace(cost=beam.cost + fill_inner_slots(beam.homes, home_costs, size))
    for orbit in orbits(size):
        beam = _fill_orbit(beam, orbit, home_costs)
    beam = _with_inner_rivals(beam, home_costs, size)

    beam = beam.select(np.argsort(beam.cost, kind="stable")[:count])
    found = [
        Assembly(
            cost=cost - arrangements.penalty[index],
            layout=int(arrangements.layout[index]),
            scheme=int(arrangements.scheme[index]),
            upright=not arrangements.rotations[index].any(),
            faults=faults,
            shown=shown[index],
            colours=schemes[index][homes],
        )
        for index, cost, homes, faults in zip(beam.arrangement, beam.cost, beam.homes, beam.faults, strict=True)
    ]
    return sorted(found, key=lambda assembly: assembly.cost)


def _empty_cubes(bounds: np.ndarray, size: int) -> _Beam:
    """Step 1. Every sticker starts at home, which is where fixed centres stay."""
    count = len(bounds)
    solved = np.arange(6, dtype=np.int8).repeat(size**2)
    return _Beam(np.arange(count), bounds, np.tile(solved, (count, 1)), np.zeros(count, int), np.zeros(count, int))


def _fill_orbit(beam: _Beam, orbit: Orbit, home_costs: np.ndarray) -> _Beam:
    """Steps 2 to 4, for the corners or for the edges."""
    pieces, sides = orbit.slots.shape
    used = np.zeros((len(beam.cost), pieces), bool)  # [cube, piece]
    total_twist = np.zeros(len(beam.cost), int)  # in thirds of a turn for corners, and in flips for edges

    for slot in orbit.slots:
        option_costs = home_costs[:, slot, orbit.homes].sum(axis=2)  # [arrangement, option]
        option_costs -= option_costs.min(axis=1, keepdims=True)
        extended = beam.cost[:, None] + option_costs[beam.arrangement]  # [cube, option]
        extended[used.repeat(sides, axis=1)] = np.inf

        parent, option = _cheapest(extended)
        piece, twist = np.divmod(option, sides)
        beam = beam.select(parent)._replace(cost=extended[parent, option])
        beam.homes[:, slot] = orbit.homes[option]

        used, total_twist = used[parent], total_twist[parent] + twist
        later_pieces_placed_earlier = (used & (np.arange(pieces) > piece[:, None])).sum(axis=1)
        beam = beam._replace(inversions=beam.inversions + later_pieces_placed_earlier)
        used[np.arange(len(piece)), piece] = True

    # The twists add up to whole turns, and so do the flips. Corners and edges together make an even permutation.
    faults = (total_twist % sides > 0).astype(int)
    if sides == 2:  # the edges come last; with none, any permutation of the corners can be solved
        faults += beam.inversions % 2
    return beam._replace(faults=beam.faults + faults, cost=beam.cost + FAULT_COST * faults)


def _with_inner_rivals(beam: _Beam, home_costs: np.ndarray, size: int) -> _Beam:
    """Whole cubes, and also those that differ from the leading ones only in their wings or their centres."""
    parts = [beam]
    for leader in np.argsort(beam.cost, kind="stable")[:_LEADERS]:
        cube = beam.select(np.array([leader]))
        for homes, extra_cost in inner_rivals(beam.homes[leader], home_costs[beam.arrangement[leader]], size):
            parts.append(cube._replace(homes=homes[None], cost=cube.cost + extra_cost))
    return _Beam(*map(np.concatenate, zip(*parts, strict=True)))


def _cheapest(costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Step 3: the rows and columns of the entries that stay in the beam."""
    flat = costs.ravel()
    kept = np.flatnonzero(flat < flat.min() + COST_WINDOW)
    if len(kept) > _BEAM_WIDTH:
        kept = kept[np.argpartition(flat[kept], _BEAM_WIDTH)[:_BEAM_WIDTH]]
    return np.divmod(kept, costs.shape[1])
