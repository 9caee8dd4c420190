"""From a state and a target to a checked answer."""

from collections.abc import Callable, Iterable, Iterator

from ..cube import MOVES, Moves, State
from ..cube.arguments import StateLike, as_given
from ..cube.moves import MovesLike, moves_for
from ..cube.state import held_every_way
from ..cube.state_text import other_puzzle
from ..support import CubebotError, InputError
from . import pocket
from .patterns import read_given_target
from .revenge.search import ReductionSearch
from .search import GOOD_LENGTH, ShortestSearch, StopRule, ready_tables
from .solution import Interrupted, LengthNotMet, Solution

_AFTER_A_FIRST_MOVE = StopRule(good_length=GOOD_LENGTH - 1, work=100_000)  # at most about 10 ms


def load() -> None:
    """Build or load the 3x3's tables and kernels now, so that the first `solve` does not wait."""
    ready_tables()


def solve(
    state: StateLike,
    *,
    target: StateLike | None = None,
    max_length: int | None = None,
    time: float | None = None,
    threads: int = 1,
    known: MovesLike | None = None,
) -> Solution:
    """Turns that solve a 2x2, a 3x3 or a 4x4, or turn it into `target`.

    The cube may be a sure `Scan`, or any text that `read_cube` takes. So may the target, or else a pattern's name or
    `random`.

    A 2x2, and a 3x3 within 10 moves, get a shortest answer. Otherwise the search stops at 20 moves, or after about a
    second's work. A 4x4 takes about 43. With `time` the search keeps improving for that many seconds. `max_length` is
    met, or `LengthNotMet` says why not. `known` is moves that reach the target, such as the inverse of the scramble:
    the answer is never longer.

    >>> str(solve(State.from_scramble("R U2")))
    "U2 R'"
    """
    return find(state, target, StopRule(max_length, time, threads=threads), known=known)


def solve_optimally(
    state: StateLike,
    *,
    target: StateLike | None = None,
    time: float | None = None,
    threads: int = 1,
    progress: Callable[[Solution], None] | None = None,
) -> Solution:
    """A proved shortest answer or, after `time` seconds, the best so far with its `lower_bound`.

    `progress` is called with each better answer and each higher bound.
    """
    return find(state, target, StopRule(time=time, optimal=True, threads=threads), progress)


def find(
    state: StateLike,
    target: StateLike | None,
    rule: StopRule,
    progress: Callable[[Solution], None] | None = None,
    cancelled: Callable[[], bool] = lambda: False,
    begun: ShortestSearch | None = None,
    known: MovesLike | None = None,
) -> Solution:
    """Every answer comes from here. Another thread stops it as Ctrl-C would, by making `cancelled` true.

    `begun` is this cube's search from `begin_all`, if it has one.
    """
    given = as_given(state)
    if (size := given.state.size) > 4:
        raise other_puzzle(f"This has {len(given.state.facelets)} stickers, so it is a {size}x{size}.")
    goal = None if target is None else read_given_target(target, given.state.size)
    start, end = given.state, goal and goal.state
    known = given.way_to(goal) if known is None else moves_for(known, size)
    if known is not None and not _reaches(start, known, end):
        raise InputError("The known moves do not lead from this cube to the target. Check them, or leave them out.")
    if start.size == 2:
        best = pocket.solve(start, end or State.solved(2))
    elif start == end or (end is None and start.is_solved):
        best = Solution(Moves(), 0, 0.0)._found(start)
    else:
        search = begun or (ShortestSearch if size == 3 else ReductionSearch)(start, end, rule, cancelled)
        if known is not None:
            search.offer(known.simplified())
        try:
            search.run(progress)
            best = search.best()
            if best is None or cancelled():
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            if (best := search.best()) is None:
                raise
            raise Interrupted(_replayed(best, start, end)) from None
    _replayed(best, start, end)
    if rule.max_length is not None and len(best) > rule.max_length:
        raise LengthNotMet(best, rule.max_length)
    return best


def other_answers(start: State, end: State) -> Iterator[Moves]:
    """A short answer that begins with each of the 18 moves, for a caller that has its own measure of the best."""
    for first in MOVES:
        rest = find(start.apply([first]), end, _AFTER_A_FIRST_MOVE)
        yield (Moves([first]) + rest.moves).simplified()


def begin_all(
    cubes: Iterable[State], end: State | None, rule: StopRule, cancelled: Callable[[], bool]
) -> dict[State, ShortestSearch]:
    """Begin many cubes' searches in one call, for `find` to go on with. That saves time, and changes no answer."""
    searches = {cube: ShortestSearch(cube, end, rule, cancelled) for cube in cubes if cube.size == 3}
    ShortestSearch.head_start([*searches.values()])
    return searches


def _reaches(start: State, moves: Moves, end: State | None) -> bool:
    reached = start.apply(moves)
    if end is None:
        return reached.is_solved
    return reached in held_every_way(end) if end.size % 2 == 0 else reached == end


def _replayed(solution: Solution, start: State, end: State | None) -> Solution:
    """The stickers' own model must agree with the search's."""
    if not _reaches(start, solution.moves, end):
        raise CubebotError(f"The solver's answer for {start} is wrong. Run `cubebot tables clear`, and try again.")
    return solution
