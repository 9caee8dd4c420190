"""An automaton that says which moves are allowed and what they cost, and the cheapest way through it.

Its edges are labelled with letters. A letter turns the two faces of one axis, each by 0 to 3 quarters:
16 * axis + 4 * (quarters of U, R or F) + (quarters of D, L or B). Letter 0 turns nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ...cube import FACES, Move, Moves
from ..kernels import kernel

LETTERS = 48
NEVER = 1 << 29  # the cost of what cannot be done
TICKS_PER_UNIT = 10_000


def letters_of(moves: Iterable[Move]) -> list[int]:
    """Neighbouring turns of opposite faces share a letter."""
    letters: list[int] = []
    for move in moves:
        side, axis = divmod(FACES.index(move.face), 3)
        weight = 1 if side else 4
        if not letters or letters[-1] // 16 != axis or letters[-1] // weight % 4:
            letters.append(16 * axis)
        letters[-1] += weight * move.turns
    return letters


def moves_of(letters: Iterable[int]) -> Moves:
    return Moves(
        Move(FACES[letter // 16 + side], int(turns))
        for letter in letters
        for side, turns in ((0, letter // 4 % 4), (3, letter % 4))
        if turns
    )


@dataclass(frozen=True, eq=False)
class Machine:
    """One entry an edge in the first four arrays, and one a node in the last two."""

    sources: np.ndarray
    targets: np.ndarray
    letters: np.ndarray
    costs: np.ndarray
    starts: np.ndarray  # whether a path may begin here
    ends: np.ndarray  # whether it may end here

    def cheapest_path(self, moves: Moves, start: int) -> list[int]:
        """The edges that make these moves. Opposite faces may turn in either order, and any turn in parts."""
        ticks = np.round(self.costs * TICKS_PER_UNIT).astype(np.int32) + 1  # among equals, the fewest edges
        letters = [*letters_of(moves), 0]
        before = [np.where(np.arange(len(self.ends)) == start, 0, NEVER).astype(np.int32)]
        for letter in letters:
            reached = self.spread(before[-1][:, None], letter, ticks)[letter % 16, :, 0]
            if reached.min() == NEVER:
                raise ValueError(f"The machine cannot make {moves_of([letter])}.")
            before.append(np.where(reached < NEVER, reached - reached.min(), NEVER))
        node, path = int(np.where(self.ends, before.pop(), NEVER).argmin()), []
        arrivals, first = self._arrivals
        for letter in reversed(letters):
            began, turned = before.pop(), letter % 16
            costs = self.spread(began[:, None], letter, ticks)[:, :, 0]
            while turned or costs[0, node] != began[node]:
                edges = arrivals[first[node] : first[node + 1]]
                earlier = _sums(letter)[turned, inverse_letter(self.letters[edges])]
                best = np.where(earlier < 0, NEVER, costs[earlier, self.sources[edges]] + ticks[edges]).argmin()
                path.append(int(edges[best]))
                node, turned = self.sources[edges[best]], earlier[best]
        return path[::-1]

    def spread(self, costs: np.ndarray, letter: int, edge_costs: np.ndarray) -> np.ndarray:
        """From costs[node, case], the costs[turns made, node, case] of going on with only this letter's faces."""
        spread = np.full((16, *costs.shape), NEVER, np.int32)
        spread[0] = costs
        order, first, targets, letters = self._departures
        _relax(spread, (spread < NEVER).any(axis=2), _sums(letter), first, targets, letters, edge_costs[order])
        return spread

    def backwards(self) -> "Machine":
        """The machine that makes the inverse of each sequence, at the same cost."""
        return Machine(self.targets, self.sources, inverse_letter(self.letters), self.costs, self.ends, self.starts)

    @cached_property
    def _departures(self) -> tuple[np.ndarray, ...]:
        order, first = _grouped(self.sources, len(self.ends))
        return order, first, self.targets[order], self.letters[order]

    @cached_property
    def _arrivals(self) -> tuple[np.ndarray, np.ndarray]:
        return _grouped(self.targets, len(self.ends))


def inverse_letter(letters: np.ndarray) -> np.ndarray:
    return letters // 16 * 16 + -(letters // 4) % 4 * 4 + -letters % 4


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
    costs: np.ndarray,
    changed: np.ndarray,
    sums: np.ndarray,
    first: np.ndarray,
    targets: np.ndarray,
    letters: np.ndarray,
    prices: np.ndarray,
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
                for edge in range(first[node], first[node + 1]):
                    then = sums[made, letters[edge]]
                    if then >= 0:
                        there, price, gain = costs[then, targets[edge]], prices[edge], 0
                        for case in range(len(here)):
                            cost = min(there[case], here[case] + price)
                            gain |= there[case] ^ cost
                            there[case] = cost
                        if gain:
                            changed[then, targets[edge]] = busy = True
