"""A robot as a graph of poses and steps with their costs, and the cheapest way to make given moves on it.

A machine turns the layers on its own fixed sides, and may rotate the whole cube in between. One that can turn only the
bottom layer, and tip the cube over, has a single pose with two edges:

    Edge(0, 0, cost=1.0, turns=(D,))        Edge(0, 0, cost=2.0, rotation=x)

To turn F it must first tip the cube until F is at the bottom. So what it can do next depends on its stance: its pose,
together with the cube's orientation, of which there are up to 24. `Machine` lists every edge once for each orientation,
and labels it with the axial move that it then makes on the cube.

`cheapest_path` is dynamic programming, as in the Viterbi algorithm:

1. Keep the least cost of being in each stance, with all the moves so far made.
2. For the next axial move, find the least cost of each stance with that move made too. That is a shortest-path search
   (Bellman-Ford) over pairs of a stance and the turns made so far, as a half turn may be made in two quarters, with
   other steps in between. `make_turns`
3. From the cheapest stance that may end a plan, follow the costs back to the start.

In the words of automata, this is the shortest path through a weighted automaton that is not deterministic: many paths
make the same moves. automaton.py makes a deterministic one of it.
"""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...cube import FACES, Move, Moves
from ...cube.geometry import face_after_rotation
from ..facelets import SYMMETRIES, move_conjugates, symmetry_inverses, symmetry_products
from ..kernels import Array, kernel
from .axial_moves import (
    AXIAL_MOVES,
    INVERSES,
    TURNS_PER_AXIS,
    axial_conjugates,
    axial_moves_of,
    axis_of,
    moves_of,
    turns_of,
)

NEVER = 1 << 29  # the cost of what cannot be done
_PRECISION = 10_000  # costs are multiplied by this, and rounded
_NOT_ALLOWED = -1


class Edge(NamedTuple):
    """From one numbered pose to another. It turns layers of one axis, or the whole cube, or nothing."""

    source: int
    target: int
    cost: float
    turns: tuple[Move, ...] = ()
    rotation: Move | None = None


class Machine:
    """A path begins in one of the poses `starts`, with the cube as it is given, and ends in one of `ends`.

    Stance number `pose * len(orientations) + n` has the cube in `orientations[n]`: the symmetry that conjugates a move
    of the cube's faces into a move of the machine's sides. An arc is an edge in one orientation, numbered likewise.

    With `whole_moves`, each axial move is made by a single edge. That is for costs which count on a change of axis.
    """

    def __init__(
        self, edges: Sequence[Edge], starts: Collection[int], ends: Collection[int], *, whole_moves: bool = False
    ) -> None:
        self.edges, self.starts, self.ends, self.whole_moves = edges, starts, ends, whole_moves
        rotations = [_symmetry(edge.rotation) for edge in edges]
        orientations = [0]
        for orientation in orientations:  # the list grows until the rotations reach no more
            orientations += sorted({*symmetry_products()[orientation, rotations].tolist()} - {*orientations})
        count = len(orientations)
        self.orientations = np.array(orientations)
        self.orientation_numbers = np.zeros(SYMMETRIES, int)
        self.orientation_numbers[orientations] = range(count)

        # These are [edge, orientation] at first, and then [arc].
        sources = np.array([[edge.source] for edge in edges]) * count + np.arange(count)
        rotated = self.orientation_numbers[symmetry_products()[orientations][:, rotations].T]
        targets = np.array([[edge.target] for edge in edges]) * count + rotated
        on_sides = [sum(axial_moves_of(edge.turns)) for edge in edges]
        on_faces = axial_conjugates()[symmetry_inverses()[orientations]][:, on_sides].T
        self.arc_sources, self.arc_targets, self.arc_moves = sources.ravel(), targets.ravel(), on_faces.ravel()
        self.arc_costs = np.repeat([edge.cost for edge in edges], count)

        pose_count = 1 + max(max(edge.source, edge.target) for edge in edges)
        self.stance_poses = np.repeat(np.arange(pose_count), count)
        self._departures = _arcs_by_stance(self.arc_sources, len(self.stance_poses))
        self._arrivals = _arcs_by_stance(self.arc_targets, len(self.stance_poses))

    def backwards(self) -> "Machine":
        """The machine that makes the inverse of each sequence, at the same cost."""
        edges = [
            Edge(target, source, cost, Moves(turns).inverse(), rotation and rotation.inverse())
            for source, target, cost, turns, rotation in self.edges
        ]
        return Machine(edges, self.ends, self.starts, whole_moves=self.whole_moves)

    def cheapest_path(self, moves: Moves, pose: int) -> list[int]:
        """The edges that make these moves from a pose. Opposite faces may turn in any order, and any turn in parts."""
        arc_costs = np.round(self.arc_costs * _PRECISION).astype(np.int32) + 1  # among equals, the fewest edges win
        axials = [*axial_moves_of(moves), 0]  # the last turns nothing, and leads to a pose that may end a plan
        start = pose * len(self.orientations)
        costs_before = [np.where(np.arange(len(self.stance_poses)) == start, 0, NEVER)]  # [axial move][stance]

        @lru_cache(maxsize=32)  # a long sequence's would fill the memory, so those are worked out twice
        def costs_during(at: int) -> np.ndarray:
            """[turns made, stance]"""
            return self.make_turns(costs_before[at][:, None], axials[at], arc_costs)[:, :, 0]

        for at, axial in enumerate(axials):
            reached = costs_during(at)[turns_of(axial)]
            if reached.min() == NEVER:
                raise ValueError(f"The machine cannot make {moves_of([axial])}.")
            costs_before.append(np.where(reached < NEVER, reached - reached.min(), NEVER))  # kept small, to fit

        stance = np.where(np.isin(self.stance_poses, [*self.ends]), costs_before[-1], NEVER).argmin()
        arrivals, first_arrival = self._arrivals
        path = []
        for at, axial in reversed([*enumerate(axials)]):
            made, costs = turns_of(axial), costs_during(at)
            while made or costs[0, stance] != costs_before[at][stance]:
                arcs = arrivals[first_arrival[stance] : first_arrival[stance + 1]]
                moves_made = self.arc_moves[arcs]
                made_earlier = _turns_after(axial)[made, INVERSES[moves_made]]
                is_allowed = _turns_after(axial, self.whole_moves)[made_earlier, moves_made] != _NOT_ALLOWED
                totals = costs[made_earlier, self.arc_sources[arcs]] + arc_costs[arcs]
                best = np.where(is_allowed, totals, NEVER).argmin()
                path.append(int(arcs[best]) // len(self.orientations))
                stance, made = self.arc_sources[arcs[best]], made_earlier[best]
        return path[::-1]

    def make_turns(self, costs: np.ndarray, axial: int, arc_costs: np.ndarray) -> np.ndarray:
        """From costs[stance, case], the least costs[turns made, stance, case] by turning only this axial move's faces.

        Each case is a separate problem. They are solved together, for speed.
        """
        reached = np.full((TURNS_PER_AXIS, *costs.shape), NEVER, np.int32)
        reached[0] = costs
        changed = (reached < NEVER).any(axis=2)
        arcs = self.arc_targets, self.arc_moves, arc_costs
        _bellman_ford(reached, changed, _turns_after(axial, self.whole_moves), *self._departures, *arcs)
        return reached


@cache
def _symmetry(rotation: Move | None) -> int:
    """The symmetry that conjugates a turn of each side into a turn of the side that this rotation takes it to."""
    sides = FACES
    if rotation:
        for _ in range(rotation.turns):
            sides = [face_after_rotation(side, rotation.face) for side in sides]
    clockwise_turns = move_conjugates()[:, ::3]
    return int((clockwise_turns == [Move(side, 1).index for side in sides]).all(axis=1).argmax())


def _arcs_by_stance(stances: np.ndarray, stance_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The arcs, sorted by the given stance of each, and where each stance's arcs begin among them."""
    arcs = np.argsort(stances, kind="stable")
    return arcs, np.searchsorted(stances[arcs], np.arange(stance_count + 1))


@cache
def _turns_after(wanted: int, whole_moves: bool = False) -> np.ndarray:
    """[turns made, an arc's axial move]: the turns made after that arc, if it turns only faces that `wanted` turns."""
    faces = {move.face for move in moves_of([wanted])}
    after = np.full((TURNS_PER_AXIS, AXIAL_MOVES), _NOT_ALLOWED)
    first_made, second_made = np.divmod(np.arange(TURNS_PER_AXIS), 4)
    for axial in range(AXIAL_MOVES):
        if axial == 0 or (axis_of(axial) == axis_of(wanted) and {move.face for move in moves_of([axial])} <= faces):
            first, second = divmod(turns_of(axial), 4)
            after[:, axial] = 4 * ((first_made + first) % 4) + (second_made + second) % 4
    if whole_moves:
        after[1:, 1:] = _NOT_ALLOWED
    return after


@kernel
def _bellman_ford(
    costs: Array,
    changed: Array,
    turns_after: Array,
    departures: Array,
    first_departure: Array,
    arc_targets: Array,
    arc_moves: Array,
    arc_costs: Array,
) -> None:
    """Follow every arc from each pair of turns made and stance whose cost has changed, until none changes."""
    any_changed = True
    while any_changed:
        any_changed = False
        for made in range(TURNS_PER_AXIS):
            for stance in range(costs.shape[1]):
                if not changed[made, stance]:
                    continue
                changed[made, stance] = False
                here = costs[made, stance]
                for at in range(first_departure[stance], first_departure[stance + 1]):
                    arc = departures[at]
                    made_then = turns_after[made, arc_moves[arc]]
                    if made_then < 0:
                        continue
                    there, arc_cost, difference = costs[made_then, arc_targets[arc]], arc_costs[arc], 0
                    for case in range(len(here)):  # it has no branch, so that the processor does many cases at once
                        cost = min(there[case], here[case] + arc_cost)
                        difference |= there[case] ^ cost
                        there[case] = cost
                    if difference:
                        changed[made_then, arc_targets[arc]] = any_changed = True
