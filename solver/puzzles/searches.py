"""Four ways to a shortest path. All give the same one: among equals, the first in the order of `Puzzle.moves`."""

import heapq
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from itertools import count, pairwise
from typing import Generic, TypeVar

from ...support import InputError

S = TypeVar("S", bound=Hashable)

LIMIT = 1_000_000  # states visited
_REMEMBERED = 100_000  # IDA* keeps this many states, so as not to search them twice


class Puzzle(ABC, Generic[S]):
    """States are any hashable values, and every move costs one. Only `moves` is needed."""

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


def _meter(limit: int) -> Callable[[], None]:
    visited = count(1)

    def visit() -> None:
        if next(visited) > limit:
            raise limit_reached(limit)

    return visit


def _spell(puzzle: Puzzle[S], states: list[S]) -> list[str]:
    """The moves along a chain of states."""
    return [next(name for name, to in puzzle.moves(before) if to == after) for before, after in pairwise(states)]


def _chain(parents: dict[S, S], state: S) -> list[S]:
    """From the start, which is its own parent, to `state`."""
    states = [state]
    while parents[states[-1]] != states[-1]:
        states.append(parents[states[-1]])
    return states[::-1]


def breadth_first(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> list[str]:
    """Visit every state, nearest first."""
    visit, parents, queue = _meter(limit), {start: start}, [start]
    for state in queue:
        if goal in parents:
            return _spell(puzzle, _chain(parents, goal))
        for _, after in puzzle.moves(state):
            if after not in parents:
                visit()
                parents[after] = state
                queue.append(after)
    raise _unreachable()


def bidirectional(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> list[str]:
    """Search from both ends, a layer at a time on the smaller side, until they meet."""
    visit, parents, to_go = _meter(limit), {start: start}, {goal: 0}
    front, back = [start], [goal]
    while not (met := [state for state in front if state in to_go]):
        layer: list[S] = []
        if len(front) <= len(back) or not back:  # only the forward side can show that there is no way
            for state, after in ((one, two) for one in front for _, two in puzzle.moves(one)):
                if after not in parents:
                    visit()
                    parents[after] = state
                    layer.append(after)
            if not (front := layer):
                raise _unreachable()
        else:
            for state, before in ((two, one) for two in back for one in puzzle.sources(two)):
                if before not in to_go:
                    visit()
                    to_go[before] = to_go[state] + 1
                    layer.append(before)
            back = layer
    states = _chain(parents, met[0])
    for left in reversed(range(to_go[met[0]])):
        states.append(next(after for _, after in puzzle.moves(states[-1]) if to_go.get(after) == left))
    return _spell(puzzle, states)


def a_star(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> list[str]:
    """Visit the state whose moves so far and estimate add up to least."""
    visit, parents, reached = _meter(limit), {}, {}
    heap: list[tuple[int, tuple[int, ...], S, S]] = [(0, (), start, start)]  # no two have the same choices
    while heap:
        _, choices, state, parent = heapq.heappop(heap)
        if reached.get(state, math.inf) <= len(choices):
            continue
        reached[state], parents[state] = len(choices), parent
        if state == goal:
            return _spell(puzzle, _chain(parents, goal))
        for choice, (_, after) in enumerate(puzzle.moves(state)):
            if reached.get(after, math.inf) > len(choices) + 1:
                visit()
                total = len(choices) + 1 + puzzle.estimate(after, goal)
                heapq.heappush(heap, (total, (*choices, choice), after, state))
    raise _unreachable()


def ida_star(puzzle: Puzzle[S], start: S, goal: S, limit: int = LIMIT) -> list[str]:
    """Search depth first within a bound on that total, and raise the bound until the goal is inside it."""
    visit, bound = _meter(limit), 0
    while start != goal:
        path, reached, beyond = {start: iter(puzzle.moves(start))}, {start: 0}, math.inf
        while path:
            for _, after in next(reversed(path.values())):
                if after in path or reached.get(after, math.inf) <= len(path):
                    continue
                if (total := len(path) + puzzle.estimate(after, goal)) > bound:
                    beyond = min(beyond, total)
                    continue
                if after == goal:
                    return _spell(puzzle, [*path, goal])
                visit()
                if len(reached) < _REMEMBERED:
                    reached[after] = len(path)
                path[after] = iter(puzzle.moves(after))
                break
            else:
                path.popitem()
        if (bound := beyond) == math.inf:
            raise _unreachable()
    return []
