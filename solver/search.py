"""Running the two searches for a short answer on one 3x3: which goes next, on how many threads, and until when.

The two-phase search (`improve`) lowers the best length, and the optimal search (`prove`) raises the lower bound:

    lower bound ---- prove ---->   the fewest moves   <---- improve ---- best length

1. Let the optimal search try every length up to `ALWAYS_SHORTEST`. On most cubes that takes microseconds.
2. Call one of the two kernels for about a hundredth of a second. `_advance` chooses which.
3. Look at the clock, at Ctrl-C and at the `StopRule`, and go back to 2. If the two ends meet, the answer is shortest.

More threads each do the same with a searcher and a prover of their own, and share one problem (see problem.py).
"""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from itertools import count
from numbers import Real
from time import perf_counter

import numpy as np

from ..cube import MOVES, Moves, Pieces, State
from ..support import InputError
from ..support.arguments import check_type
from .coordinates import COORDINATES
from .counts import reporter
from .kernels import Array, brief_kernel, int64, is_compiled
from .move_masks import MOVE_MASKS
from .optimal import PROVER, prove
from .problem import LONGEST, PROBLEM, Tables, prepare
from .pruning import PHASE1, PHASE2
from .solution import Solution
from .store import progress_bar
from .two_phase import SEARCHER, improve

ALWAYS_SHORTEST = 10  # a cube this near gets a shortest answer, whatever was asked
GOOD_LENGTH = 20  # every cube has such an answer
MAX_LENGTH_SECONDS = 60  # how long a `max_length` is tried for, if no time is given
MAX_SECONDS = 30 * 24 * 3600
MAX_THREADS = 256

# Work is counted in nodes, of which a desktop core visits about ten million a second.
_DEFAULT_WORK = 10_000_000
_WORK_PER_CALL = 100_000
_LEAST_WORK_PER_CALL = 1_000
_QUICK_PROOF = 15  # ruling out this length takes under a second, and each move more takes 13 times as long
_TWO_PHASE_SHARE = 4  # during a proof, one call in so many goes to the two-phase search, which often finds it sooner
_FIRST_LOOK = int64(ALWAYS_SHORTEST), int64(_LEAST_WORK_PER_CALL)


@dataclass(frozen=True)
class StopRule:
    """When a search may stop, and how many threads it has until then."""

    max_length: int | None = None
    time: float | None = None
    optimal: bool = False
    threads: int = 1
    # With no `time` and no proof asked for, an answer this short ends the search, and so does this much work.
    good_length: int = GOOD_LENGTH
    work: int = _DEFAULT_WORK

    def __post_init__(self) -> None:
        if self.max_length is not None:
            check_type("The length", self.max_length, Real, "a number of moves")
            if not self.max_length >= 0:
                raise InputError(f"The length cannot be {self.max_length}. Give 0 or more moves.")
        check_time(self.time)
        if self.threads not in range(1, MAX_THREADS + 1):
            check_type("The threads", self.threads, Real, "their number")
            raise InputError(f"There cannot be {self.threads} threads. Give from 1 to {MAX_THREADS}.")

    @property
    def takes_first_good_answer(self) -> bool:
        return self.time is None and not self.optimal

    @property
    def is_easy(self) -> bool:
        """Whether nearly every cube meets it within the first call of a kernel."""
        return self.takes_first_good_answer and (self.max_length is None or self.max_length >= GOOD_LENGTH)

    @property
    def seconds(self) -> float:
        if self.time is not None:
            return self.time
        return MAX_LENGTH_SECONDS if self.max_length is not None and not self.optimal else math.inf


def check_time(seconds: float | None) -> None:
    if seconds is None:
        return
    check_type("The time", seconds, Real, "a number of seconds")
    if not 0 <= seconds <= MAX_SECONDS:
        raise InputError(f"The time cannot be {seconds}. Give from 0 to {MAX_SECONDS:,} seconds.")


@brief_kernel
def _begin(tables: Tables, problems: Array, provers: Array) -> bool:
    """Fill in the problem, and begin step 1. Returns whether that step is done already."""
    prepare(tables, problems)
    longest, budget = _FIRST_LOOK
    return prove(tables, problems, provers, longest, budget) < budget


def _zeroed(record: np.dtype, count: int = 1) -> Array:
    return np.frombuffer(bytearray(count * record.itemsize), record)  # np.zeros would let go of the GIL


def _new_problem(cube: Pieces) -> Array:
    problem = _zeroed(PROBLEM)
    problem["pieces"] = np.frombuffer(bytes(sum(cube, ())), np.uint8)
    return problem


@cache
def ready_tables() -> Tables:
    """The tables, with the kernels compiled, so that no search has to count the time of either."""
    tables = COORDINATES.load().base, PHASE1.load().base, PHASE2.load().base, MOVE_MASKS.load().base
    problem = _new_problem(State.solved().pieces)
    shown = nullcontext(lambda share: None) if is_compiled(improve) else progress_bar("Compiling the search, once")
    with shown as progress:
        _begin(tables, problem, _zeroed(PROVER))
        progress(0.15)
        prove(tables, problem, _zeroed(PROVER), 0, 0)
        progress(0.3)
        improve(tables, problem, _zeroed(SEARCHER), 0, 0)
    return tables


class ShortestSearch:
    """One cube's search for the fewest moves. `best()` may be asked at any time, also after Ctrl-C."""

    def __init__(self, start: State, end: State | None, rule: StopRule, cancelled: Callable[[], bool]) -> None:
        self._tables = ready_tables()
        self._began = perf_counter()
        self._start, self._rule, self._cancelled = start, rule, cancelled
        self._max_length = LONGEST if rule.max_length is None else int(min(rule.max_length, LONGEST))
        self._enough = min(self._max_length, rule.good_length) if rule.takes_first_good_answer else 0
        # The moves from a start to an end are those that solve one cube: the end's inverse, followed by the start.
        self._problem = _new_problem(start.pieces if end is None else end.pieces.inverse() * start.pieces)
        self._provers, self._searchers = [_zeroed(PROVER)], [_zeroed(SEARCHER)]  # one of each for each thread
        self._known: list[Moves] = []
        self._work = 0
        self._is_over = False
        self._head_start_seconds = 0.0
        self._tried_short_lengths = _begin(self._tables, self._problem, self._provers[0])

    @staticmethod
    def head_start(searches: "Sequence[ShortestSearch]") -> None:
        """Make the first call of the two-phase search for several cubes that share an easy rule.

        It is one call, as threads that took a cube at a time would spend a sixth of their time passing the GIL about.
        """
        searches = [search for search in searches if search._tried_short_lengths]
        if not searches:
            return
        first, began = searches[0], perf_counter()
        problems = np.frombuffer(bytearray().join(search._problem.tobytes() for search in searches), PROBLEM)
        searchers = _zeroed(SEARCHER, len(searches))
        all_work = improve(first._tables, problems, searchers, first._enough, _WORK_PER_CALL)
        seconds_per_work = (perf_counter() - began) / max(all_work, 1)
        for at, (search, work) in enumerate(zip(searches, searchers["work"].tolist(), strict=True)):
            search._problem, search._searchers[0] = problems[at : at + 1], searchers[at : at + 1]
            search._work, search._head_start_seconds = work, work * seconds_per_work

    def offer(self, known: Moves) -> None:
        """Take note of an answer that is known already, so that `best()` is never longer."""
        self._known.append(known)
        # An easy search takes under a millisecond and may do better, so it runs as usual. Any other starts from here.
        if len(known) <= GOOD_LENGTH and not self._rule.is_easy:
            self._problem["best_length"] = min(self._problem["best_length"].item(), len(known))

    def run(self, report: Callable[[Solution], None] | None = None) -> None:
        """Search until the rule says to stop. `report` hears of each better answer and each higher bound."""
        if self._head_start_seconds:
            self._began = perf_counter() - self._head_start_seconds
        while not self._tried_short_lengths:
            if self._cancelled():
                return
            work = prove(self._tables, self._problem, self._provers[0], ALWAYS_SHORTEST, _WORK_PER_CALL)
            self._tried_short_lengths = work < _WORK_PER_CALL

        threads: list[threading.Thread] = []
        reported = None
        try:
            for call in count(1 if self._work else 0):
                if not self._advance(0, call):
                    break
                while len(threads) < self._rule.threads - 1:  # only now, as most cubes are done before one could start
                    threads.append(self._start_thread())
                if report and (best := self.best()) is not None and (len(best), best.lower_bound) != reported:
                    reported = len(best), best.lower_bound
                    report(best)
        finally:
            self._is_over = True
            for thread in threads:
                thread.join()

    def best(self) -> Solution | None:
        answers = [
            finder["answer"][0, :length].tolist()
            for finder in self._provers + self._searchers
            if (length := finder["answer_length"].item())
        ]
        found = [Moves(map(MOVES.__getitem__, min(answers, key=len))).simplified()] if answers else []
        moves = min(found + self._known, key=len, default=None)
        if moves is None:
            return None
        solution = Solution(moves, min(self._lower_bound(), len(moves)), perf_counter() - self._began)
        return solution._found(self._start, reporter(moves, self._provers, self._searchers))

    def _lower_bound(self) -> int:
        return min(prover["length"].item() for prover in self._provers)

    def _start_thread(self) -> threading.Thread:
        prover, number = _zeroed(PROVER), len(self._provers)
        prover["length"] = self._lower_bound()
        self._provers.append(prover)
        self._searchers.append(_zeroed(SEARCHER))

        def advance_to_the_end() -> None:
            for call in count():
                if not self._advance(number, call):
                    return

        thread = threading.Thread(target=advance_to_the_end, daemon=True)
        thread.start()
        return thread

    def _advance(self, thread: int, call: int) -> bool:
        """Make one call of a kernel. Returns False instead, once the search is over."""
        length, seconds = self._problem["best_length"].item(), perf_counter() - self._began
        has_answer = length < LONGEST
        if self._is_over or self._cancelled() or (has_answer and self._may_stop(length, seconds)):
            return False
        budget, work = self._budget(seconds), 0
        if not (has_answer and self._is_worth_proving(length)) or call % _TWO_PHASE_SHARE == 0:
            work = improve(self._tables, self._problem, self._searchers[thread], self._enough, budget)
        if not work:  # it is the proof's turn, or the two-phase search has run out of jobs
            work = prove(self._tables, self._problem, self._provers[thread], LONGEST, budget)
        self._work += work
        return True

    def _budget(self, seconds: float) -> int:
        """The work for the next call: against a deadline, what fills a quarter of the time left at the pace so far."""
        if self._rule.takes_first_good_answer:
            return _WORK_PER_CALL
        affordable = self._work / self._rule.threads * (self._rule.seconds - seconds) / (4 * seconds + 1e-9)
        return int(min(affordable, _WORK_PER_CALL)) if affordable > _LEAST_WORK_PER_CALL else _LEAST_WORK_PER_CALL

    def _is_worth_proving(self, length: int) -> bool:
        """Whether a proof was asked for, or could end the search soon. An unmet `max_length` is worth a longer one."""
        to_rule_out = min(length - 1, self._max_length)
        longest_quick_proof = _QUICK_PROOF + 1 if length > self._max_length else _QUICK_PROOF
        return self._rule.optimal or to_rule_out <= longest_quick_proof

    def _may_stop(self, length: int, seconds: float) -> bool:
        rule = self._rule
        return (
            length <= self._enough
            or seconds >= rule.seconds
            or (rule.takes_first_good_answer and length <= self._max_length and self._work >= rule.work)
            or self._lower_bound() >= min(length, self._max_length + 1)
        )
