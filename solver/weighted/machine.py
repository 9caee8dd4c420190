"""An automaton that says which moves are allowed and what they cost, and the cheapest way through it.

A machine makes its moves on fixed sides, and may turn the whole cube in between. So a node is a pose of the machine
and a way of holding the cube: the symmetry through which the cube's faces look like the machine's sides.
"""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...cube import FACES, Move, Moves
from ...cube.geometry import face_after_rotation
from ..facets import move_conjugates, symmetry_products
from ..kernels import Array, kernel
from .letters import INVERSE, LETTERS, letter_conjugates, letters_of, moves_of, undoing

NEVER = 1 << 29  # the cost of what cannot be done
_TICKS_PER_UNIT = 10_000


class Edge(NamedTuple):
    """From one numbered pose to another. It turns layers of one axis, or the whole cube, or nothing."""

    source: int
    target: int
    cost: float
    turns: tuple[Move, ...] = ()
    rotation: Move | None = None


class Machine:
    """A path begins in one of the poses `starts`, with the cube as it is given, and ends in one of `ends`."""

    def __init__(self, edges: Sequence[Edge], starts: Collection[int], ends: Collection[int]) -> None:
        self.edges, self.starts, self.ends = edges, starts, ends
        rotations = [_symmetry(edge.rotation) for edge in edges]
        ways = [0]
        for way in ways:
            ways += sorted({*symmetry_products()[way, rotations].tolist()} - {*ways})
        self.ways = np.array(ways)
        self.way_numbers = np.zeros(48, int)
        self.way_numbers[ways] = range(len(ways))

        # Each edge, once for each way.
        sources, targets = (np.array([[edge[end]] for edge in edges]) * len(ways) for end in (0, 1))
        turned = self.way_numbers[symmetry_products()[ways][:, rotations].T]
        letters = [sum(letters_of(edge.turns)) for edge in edges]
        self._sources, self.targets = (sources + np.arange(len(ways))).ravel(), (targets + turned).ravel()
        self.letters = letter_conjugates()[undoing()[ways]][:, letters].T.ravel()
        self.costs = np.repeat([edge.cost for edge in edges], len(ways))
        self.poses = np.arange(max(sources.max(), targets.max()) + len(ways)) // len(ways)  # by node
        self._departures = _grouped(self._sources, len(self.poses))
        self._arrivals = _grouped(self.targets, len(self.poses))

    def backwards(self) -> "Machine":
        """The machine that makes the inverse of each sequence, at the same cost."""
        edges = [
            Edge(target, source, cost, Moves(turns).inverse(), rotation and rotation.inverse())
            for source, target, cost, turns, rotation in self.edges
        ]
        return Machine(edges, self.ends, self.starts)

    def cheapest_path(self, moves: Moves, pose: int) -> list[int]:
        """The edges that make these moves from a pose. Opposite faces may turn in any order, and any turn in parts."""
        ticks = np.round(self.costs * _TICKS_PER_UNIT).astype(np.int32) + 1  # among equals, the fewest edges
        letters = [*letters_of(moves), 0]
        before = [np.where(np.arange(len(self.poses)) == pose * len(self.ways), 0, NEVER)]

        @lru_cache(maxsize=32)  # a long sequence's would fill the memory, so those are worked out twice
        def spread_at(at: int) -> np.ndarray:
            return self.spread(before[at][:, None], letters[at], ticks)[:, :, 0]

        for at, letter in enumerate(letters):
            reached = spread_at(at)[letter % 16]
            if reached.min() == NEVER:
                raise ValueError(f"The machine cannot make {moves_of([letter])}.")
            before.append(np.where(reached < NEVER, reached - reached.min(), NEVER))
        node, path = np.where(np.isin(self.poses, [*self.ends]), before[-1], NEVER).argmin(), []
        arrivals, first = self._arrivals
        for at, letter in reversed([*enumerate(letters)]):
            began, made, costs = before[at], letter % 16, spread_at(at)
            while made or costs[0, node] != began[node]:
                edges = arrivals[first[node] : first[node + 1]]
                earlier = _sums(letter)[made, INVERSE[self.letters[edges]]]
                best = np.where(earlier < 0, NEVER, costs[earlier, self._sources[edges]] + ticks[edges]).argmin()
                path.append(int(edges[best]) // len(self.ways))
                node, made = self._sources[edges[best]], earlier[best]
        return path[::-1]

    def spread(self, costs: np.ndarray, letter: int, prices: np.ndarray) -> np.ndarray:
        """From costs[node, case], the costs[turns made, node, case] of going on with only this letter's faces."""
        spread = np.full((16, *costs.shape), NEVER, np.int32)
        spread[0] = costs
        changed = (spread < NEVER).any(axis=2)
        _relax(spread, changed, _sums(letter), *self._departures, self.targets, self.letters, prices)
        return spread


@cache
def _symmetry(rotation: Move | None) -> int:
    """The symmetry through which each side looks like the side that this rotation takes it to."""
    sides = FACES
    if rotation:
        for _ in range(rotation.turns):
            sides = [face_after_rotation(side, rotation.face) for side in sides]
    return int((move_conjugates()[:, ::3] == [Move(side, 1).index for side in sides]).all(axis=1).argmax())


def _grouped(nodes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(nodes, kind="stable")
    return order, np.searchsorted(nodes[order], np.arange(count + 1))


@cache
def _sums(letter: int) -> np.ndarray:
    """[turns made, edge's letter]: the turns made after that edge, or -1 if it turns a face that `letter` does not."""
    made, edge = np.ogrid[:16, :LETTERS]
    faces = (12 if letter & 12 else 0) | (3 if letter & 3 else 0)
    usable = (edge == 0) | (edge >> 4 == letter >> 4) & (edge & 15 & ~faces == 0)
    return np.where(usable, (made + (edge & 12) & 12) + (made + edge & 3), -1)


@kernel
def _relax(
    costs: Array,
    changed: Array,
    sums: Array,
    departures: Array,
    first: Array,
    targets: Array,
    letters: Array,
    prices: Array,
) -> None:
    """Bellman-Ford, for all cases at once."""
    busy = True
    while busy:
        busy = False
        for made in range(16):
            for node in range(costs.shape[1]):
                if not changed[made, node]:
                    continue
                changed[made, node], here = False, costs[made, node]
                for at in range(first[node], first[node + 1]):
                    edge = departures[at]
                    then = sums[made, letters[edge]]
                    if then >= 0:
                        there, price, gain = costs[then, targets[edge]], prices[edge], 0
                        for case in range(len(here)):
                            cost = min(there[case], here[case] + price)
                            gain |= there[case] ^ cost
                            there[case] = cost
                        if gain:
                            changed[then, targets[edge]] = busy = True
