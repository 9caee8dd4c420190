"""Running the three phases and the 3x3's search on one 4x4: with how many candidates, and until when.

A round takes the cube through all of them. One round is the default, and more time buys broader ones. A phase tries the
lengths in turn, on all its candidates, until it has as many results as it should pass on. So a long phase 1 with a
short phase 2 is as good as the other way round.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import cache, partial
from itertools import count, pairwise
from time import perf_counter

import numpy as np

from ...cube import FACES, Moves, State
from ...cube.geometry import stickers_in_lines
from ...cube.moves import move_of
from ...support import InputError
from ..kernels import Array, is_compiled
from ..reports import Phase, SearchReport
from ..search import ShortestSearch, StopRule
from ..search import ready_tables as ready_3x3_tables
from ..solution import Solution
from ..store import progress_bar
from .centres import CENTRE_TABLE
from .pairing import PAIRING_TABLE
from .phases import CANDIDATE, LONGEST, STACK, Tables, extend, move_rules, set_bounds
from .pieces import ALL_MOVES, CENTRES, cube_of, product, rotations, sticker_homes

# In the first round: the results that phases 1 and 2 pass on, and the work that the 3x3 is given.
_PASSED_ON = (30_000, 300)
_WORK_3X3 = 400_000
_NEAR, _REDUCTIONS_IF_NEAR = 10, 100  # a reduction this short is found at once, so many can be tried
_BROADER = 2.5  # each round than the last
_MOST_PASSED_ON = 500_000  # which bounds the memory
_CANDIDATES_PER_CALL = (1, 64, 2)  # a few milliseconds' worth
_BOUNDS_PER_CALL = 20_000

# Phase 1 may bring any pair of colours to any axis. These rotations bring each axis in turn to R and L.
_EACH_AXIS = ("URFDLB", "RFULBD", "FURBDL")
_QUARTER_ABOUT_R = "FRDBLU"
_AS_A_3X3 = stickers_in_lines(4, (0, 1, 3))


class _Stopped(Exception):
    """The time ran out in the middle of a round, or the search was cancelled."""


@cache
def ready_tables() -> Tables:
    """The tables, with the kernels compiled, so that no search has to count the time of either."""
    ready_3x3_tables()
    tables, none = (move_rules(), CENTRE_TABLE.load().base, PAIRING_TABLE.load().base), np.zeros(0, CANDIDATE)
    with nullcontext() if is_compiled(extend) else progress_bar("Compiling the 4x4's search, once"):
        set_bounds(tables, 0, none)
        extend(tables, 0, none, 0, np.zeros(1, STACK), none)
    return tables


class ReductionSearch:
    """One 4x4's search. `best()` may be asked at any time, also after Ctrl-C."""

    def __init__(self, start: State, end: State | None, rule: StopRule, cancelled: Callable[[], bool]) -> None:
        if rule.optimal:
            raise InputError("No program can prove a 4x4's shortest answer. Give it more time to get a shorter one.")
        self._tables = ready_tables()
        self._began = perf_counter()
        self._start, self._end, self._rule, self._cancelled = start, end, rule, cancelled
        self._onward = Moves()  # from solved to the end, with each face named by its colour
        self._nodes = {name: Counter[int]() for name in ("phase 1", "phase 2", "phase 3", "3x3")}
        self._parts: dict[str, Moves] = {}  # of the best answer
        self._answer: Moves | None = None
        self._has_searched = False  # a whole round

    def offer(self, known: Moves) -> None:
        """Take note of an answer that is known already, so that `best()` is never longer."""
        self._keep({"known": known})

    def run(self, report: Callable[[Solution], None] | None = None) -> None:
        """Search until the rule says to stop. `report` hears of the best answer after each round."""
        with ThreadPoolExecutor(self._rule.threads) as self._pool, suppress(_Stopped):
            if self._end is not None:
                self._onward = self._way_from_solved(self._end)
            for number in count():
                self._round(_BROADER**number)
                self._has_searched = True
                if report and (best := self.best()) is not None:
                    report(best)
                if self._is_good_enough():
                    return

    def best(self) -> Solution | None:
        if self._answer is None:
            return None
        names = [*self._nodes, *self._parts.keys() - self._nodes.keys()]
        phases = [Phase(name, dict(self._nodes.get(name, {})), self._parts.get(name, Moves())) for name in names]
        solution = Solution(self._answer, min(len(self._answer), 1), perf_counter() - self._began)
        return solution._found(self._start, partial(SearchReport, tuple(phases)))

    def _way_from_solved(self, end: State) -> Moves:
        """The phases cannot tell like centres apart, as another end would need. So the way leads through solved."""
        search = ReductionSearch(end, None, StopRule(threads=self._rule.threads), self._cancelled)
        search.run()
        if (back := search.best()) is None:
            raise _Stopped
        colours = {face: colour for colour, face in _faces_by_colour(end.apply(back.moves)).items()}
        return _renamed(back.inverse(), colours)

    def _is_good_enough(self) -> bool:
        length, most = len(self._answer or ()), self._rule.max_length
        return length <= 1 or (self._rule.time is None and (most is None or length <= most))

    def _round(self, breadth: float) -> None:
        first, second = (int(min(each * breadth, _MOST_PASSED_ON)) for each in _PASSED_ON)
        candidates = self._phase(1, self._phase(0, _starts(self._start), first), second)
        _name_colours_by_axes(candidates)

        share = breadth**0.5  # between more reductions and more work on each
        reductions = self._phase(2, candidates, int(share))
        for reduction in reductions:
            self._finish(reduction, int(_WORK_3X3 * share))
        if reductions["length"][0] <= _NEAR:
            # The shortest reduction may leave a 3x3 that is far from solved, where a longer one undoes the scramble.
            for reduction in self._phase(2, candidates, _REDUCTIONS_IF_NEAR, min(len(self._answer or ()), _NEAR)):
                self._finish(reduction, 0)

    def _phase(self, phase: int, candidates: Array, wanted: int, longest: int = LONGEST) -> Array:
        """The `wanted` shortest ways to the end of this phase."""
        for first in range(0, len(candidates), _BOUNDS_PER_CALL):
            self._stop_if_due()
            set_bounds(self._tables, phase, candidates[first : first + _BOUNDS_PER_CALL])
        candidates = candidates.take(np.argsort(candidates["bound"], kind="stable"))  # indexing copies field by field
        found, count = np.empty(wanted, CANDIDATE), 0
        for length in range(candidates["bound"][0], longest + 1):
            within_reach = candidates[: np.count_nonzero(candidates["bound"] <= length)]
            for results in self._extended(phase, within_reach, length, wanted - count):
                kept = results[: wanted - count]
                found[count : count + len(kept)] = kept
                if (count := count + len(kept)) == wanted:
                    return found
        return found[:count]

    def _extended(self, phase: int, candidates: Array, length: int, most: int) -> Iterator[Array]:
        """What a few candidates at a time lead to, in an order that does not depend on the threads."""

        def call(first: int) -> tuple[Array, int]:
            stack, found = np.zeros(1, STACK), np.empty(most, CANDIDATE)
            count = extend(self._tables, phase, candidates[first : first + each], length, stack, found)
            return found[:count], stack["nodes"].item()

        each, threads = _CANDIDATES_PER_CALL[phase], self._rule.threads
        firsts = range(0, len(candidates), each)
        for at in range(0, len(firsts), threads):
            self._stop_if_due()
            for found, nodes in (map if threads == 1 else self._pool.map)(call, firsts[at : at + threads]):
                self._nodes[f"phase {phase + 1}"][length] += nodes
                yield found

    def _finish(self, candidate: Array, work: int) -> None:
        """Solve the 3x3 that this reduction leaves."""
        self._stop_if_due()
        turns = Moves(ALL_MOVES[number] for number in candidate["moves"][: candidate["length"]])
        reduction = _renamed(turns, dict(zip(FACES, _EACH_AXIS[candidate["start"]], strict=True)))
        ends = pairwise([0, *candidate["ends"].tolist()])
        parts = {f"phase {number}": reduction[first:end] for number, (first, end) in enumerate(ends, 1)}

        stickers = self._start.apply(reduction).facelets
        reduced = State.from_colours([stickers[sticker] for sticker in _AS_A_3X3])
        if not reduced.is_solved:
            rule = StopRule(threads=self._rule.threads, good_length=0, work=work)
            search = ShortestSearch(reduced, None, rule, self._must_stop)
            search.run()
            if (rest := search.best()) is None:
                raise _Stopped
            self._nodes["3x3"].update(rest.report.depths)
            parts["3x3"] = rest.moves
        if self._onward:
            solved = self._start.apply(sum(parts.values(), Moves()))
            parts["to the target"] = _renamed(self._onward, _faces_by_colour(solved))
        self._keep(parts)

    def _keep(self, parts: dict[str, Moves]) -> None:
        answer = sum(parts.values(), Moves()).simplified()
        if self._answer is None or len(answer) < len(self._answer):
            self._answer, self._parts = answer, parts

    def _stop_if_due(self) -> None:
        if self._must_stop():
            raise _Stopped

    def _must_stop(self) -> bool:
        return self._cancelled() or (self._has_searched and perf_counter() - self._began >= self._rule.seconds)


def _renamed(moves: Moves, faces: dict[str, str]) -> Moves:
    return Moves(move_of(faces[move.face], move.turns, move.layers) for move in moves)


def _faces_by_colour(solved: State) -> dict[str, str]:
    return dict(zip(solved.facelets[:: solved.size**2], FACES, strict=True))


def _starts(state: State) -> Array:
    """The cube held in three ways, each with three namings of its colours."""
    cube, turned = cube_of(sticker_homes(state)), [rotations()[faces] for faces in _EACH_AXIS]
    starts = np.zeros((len(turned), len(turned)), CANDIDATE)
    starts["cube"] = [[product(naming, product(cube, held)) for naming in turned] for held in turned]
    starts["start"] = np.arange(len(turned))[:, None]
    return starts.ravel()


def _name_colours_by_axes(candidates: Array) -> None:
    """Phase 2 may leave the colours of F and B on U and D. Phase 3 knows each by the axis that it is on."""
    cubes = candidates["cube"]
    is_crossed = cubes[:, CENTRES, 0] >= 8  # which is the number of the centres of U and D
    cubes[is_crossed] = product(rotations()[_QUARTER_ABOUT_R], cubes[is_crossed])
