"""Four ways to a shortest path. All give the same one: among equals, the first in the order of `Puzzle.moves`.

With b moves from each state and a goal d moves away:

    search           visits states                                       time          memory
    breadth_first    in order of distance from the start                 b^d           b^d
    bidirectional    from both ends, until they meet in the middle       2 b^(d/2)     2 b^(d/2)
    a_star           in order of moves so far + estimate                 under b^d     all that it visits
    ida_star         depth first within a rising bound on that total     under b^d     little

The better a puzzle's estimate, the further the last two stay under b^d.

For IDA*, see Gordon Novak's notes at https://www.cs.utexas.edu/users/novak/cs381k69.html. For meeting in the middle,
see Tomas Rokicki's nxopt.md in https://github.com/rokicki/cube20src.
"""

import heapq
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import pairwise
from numbers import Real
from typing import Generic, TypeVar

from ...support import InputError
from ...support.arguments import check_type, wrong_type
from ..reports import Phase, SearchReport

S = TypeVar("S", bound=Hashable)

LIMIT = 1_000_000  # states visited
_REMEMBERED = 100_000  # IDA* keeps this many states, so as not to search them twice


class Puzzle(ABC, Generic[S]):
    """States are any hashable values, and every move costs one. Only `moves` is needed."""

    _states: tuple[type, str] = (Hashable, "a value that cannot change, such as a tuple")  # and how to ask for one

    @abstractmethod
    def moves(self, state: S) -> Iterable[tuple[str, S]]:
        """Each move's name, and the state that it leads to."""

    def estimate(self, state: S, goal: S) -> int:
        """For A* and IDA*: the moves still needed, or fewer, but never more."""
        return 0

    def sources(self, state: S) -> Iterable[S]:
        """For the bidirectional search: the states one move earlier. Give it unless one move can undo any other."""
        for name, after in self.moves(state):
            if all(back != state for _, back in self.moves(after)):
                raise InputError(f"No one move undoes {name}. Give the puzzle a `sources` method.")
            yield after


class Unreachable(InputError):
    """No moves lead from the start to the goal."""


class LimitReached(InputError):
    """The search gave up."""


def _unreachable() -> Unreachable:
    return Unreachable("No moves lead from the start to the goal. Check them both.")


def limit_reached(limit: int) -> LimitReached:
    return LimitReached(f"The search passed its limit of {limit:,} states. Raise the limit, or pick another search.")


class FoundPath(list[str]):
    """The names of the moves. `report` has the nodes, depths and phases of the search that found them."""

    report = SearchReport()


class _Visits:
    """Counts the states that a search visits, and stops it at its limit."""

    def __init__(self, puzzle: object, start: object, goal: object, limit: int) -> None:
        if isinstance(puzzle, type) or not hasattr(puzzle, "moves"):
            raise wrong_type("The puzzle", puzzle, "an object of a puzzle's class, such as Sliding()")
        kind, wanted = getattr(puzzle, "_states", Puzzle._states)
        check_type("The start", start, kind, wanted)
        check_type("The goal", goal, kind, wanted)
        check_type("The limit", limit, Real, "a number of states")
        self._limit, self._visited = limit, 0
        self._depths: defaultdict[str, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))

    def add(self, phase: str, depth: int) -> None:
        self._depths[phase][depth] += 1
        self._visited += 1
        if self._visited > self._limit:
            raise limit_reached(self._limit)

    def path(self, parts: dict[str, list[str]]) -> FoundPath:
        """From each phase's moves."""
        path = FoundPath(move for moves in parts.values() for move in moves)
        phases = (Phase(name, dict(sorted(self._depths[name].items())), tuple(parts[name])) for name in parts)
        path.report = SearchReport(tuple(phases))
        return path


def _move_names(puzzle: Puzzle[S], states: list[S]) -> list[str]:
    """The moves along a chain of states."""
    return [next(name for name, to in puzzle.moves(before) if to == after) for before, after in pairwise(states)]


def _path_to(parents: dict[S, S], state: S) -> list[S]:
    """From the start, which is its own parent, to `state`."""
    states = [state]
    while parents[states[-1]] != states[-1]:
        states.append(parents[states[-1]])
    return states[::-1]


def breadth_first(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> FoundPath:
    """Visit every state, nearest first."""
    visits = _Visits(puzzle, start, goal, limit)
    parents, queue = {start: start}, [(start, 0)]
    for state, depth in queue:
        if goal in parents:
            return visits.path({"breadth first": _move_names(puzzle, _path_to(parents, goal))})
        for _, after in puzzle.moves(state):
            if after not in parents:
                visits.add("breadth first", depth + 1)
                parents[after] = state
                queue.append((after, depth + 1))
    raise _unreachable()


def bidirectional(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> FoundPath:
    """Search from both ends, a layer at a time on the smaller side, until they meet."""
    visits, forward_depth = _Visits(puzzle, start, goal, limit), 0
    parents, moves_to_goal = {start: start}, {goal: 0}
    forward_layer, backward_layer = [start], [goal]
    while not (met := [state for state in forward_layer if state in moves_to_goal]):
        layer: list[S] = []
        # Only the forward side can show that there is no way, so it goes on once the other has run out.
        if len(forward_layer) <= len(backward_layer) or not backward_layer:
            forward_depth += 1
            for state in forward_layer:
                for _, after in puzzle.moves(state):
                    if after not in parents:
                        visits.add("forward", forward_depth)
                        parents[after] = state
                        layer.append(after)
            if not layer:
                raise _unreachable()
            forward_layer = layer
        else:
            for state in backward_layer:
                for before in puzzle.sources(state):
                    if before not in moves_to_goal:
                        visits.add("backward", moves_to_goal[state] + 1)
                        moves_to_goal[before] = moves_to_goal[state] + 1
                        layer.append(before)
            backward_layer = layer
    states = _path_to(parents, met[0])
    for left in reversed(range(moves_to_goal[met[0]])):
        states.append(next(after for _, after in puzzle.moves(states[-1]) if moves_to_goal.get(after) == left))
    moves = _move_names(puzzle, states)
    return visits.path({"forward": moves[:forward_depth], "backward": moves[forward_depth:]})


def a_star(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> FoundPath:
    """Always visit next the state whose moves so far and estimate add up to least."""
    visits, parents, distances = _Visits(puzzle, start, goal, limit), {}, {}
    # An entry is that total, the numbers of the moves so far (which settle ties), the state and its parent.
    heap: list[tuple[int, tuple[int, ...], S, S]] = [(0, (), start, start)]
    while heap:
        _, choices, state, parent = heapq.heappop(heap)
        if distances.get(state, math.inf) <= len(choices):
            continue
        distances[state], parents[state] = len(choices), parent
        if state == goal:
            return visits.path({"A*": _move_names(puzzle, _path_to(parents, goal))})
        for choice, (_, after) in enumerate(puzzle.moves(state)):
            if distances.get(after, math.inf) > len(choices) + 1:
                visits.add("A*", len(choices) + 1)
                total = len(choices) + 1 + puzzle.estimate(after, goal)
                heapq.heappush(heap, (total, (*choices, choice), after, state))
    raise _unreachable()


def ida_star(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> FoundPath:
    """Search depth first within a bound on moves so far plus estimate, and raise it until the goal is inside."""
    visits, bound = _Visits(puzzle, start, goal, limit), 0
    while start != goal:
        path = {start: iter(puzzle.moves(start))}  # each state on the way, with the moves that it has yet to try
        distances, next_bound = {start: 0}, math.inf
        while path:
            untried = next(reversed(path.values()))
            for _, after in untried:
                if after in path or distances.get(after, math.inf) <= len(path):
                    continue
                if (total := len(path) + puzzle.estimate(after, goal)) > bound:
                    next_bound = min(next_bound, total)
                    continue
                if after == goal:
                    return visits.path({"IDA*": _move_names(puzzle, [*path, goal])})
                visits.add("IDA*", int(bound))
                if len(distances) < _REMEMBERED:
                    distances[after] = len(path)
                path[after] = iter(puzzle.moves(after))
                break
            else:  # no move is left, so step back
                path.popitem()
        if next_bound == math.inf:
            raise _unreachable()
        bound = next_bound
    return visits.path({"IDA*": []})
