"""The Solve step: a thread that answers the latest cube and goal, and what the page shows of the answer."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ...cube import Moves
from ...solver import load, read_target
from ...solver.beginner import Lesson, teach
from ...solver.patterns import patterns_for
from ...vision.following.follower import can_follow
from ..guide.guide import Guide
from ..job.cube_now import CubeNow
from ..job.job import Job
from .guide_view import guide_view
from .wording import worded


class Problem(NamedTuple):
    cube: CubeNow  # one that is known
    target: str  # a pattern's name
    serial: int  # changes whenever the user gives a cube or a goal, even the same one, so that playing starts afresh
    teaches: bool = False  # by the beginner's method
    guide: Guide | None = None  # if the way is known already, as it is after a slip


class Solver:
    """Its `guide` is the answer to the latest problem, once there is one."""

    def __init__(self, lock: "threading.RLock", show: Callable[[dict[str, object]], None]) -> None:
        self.guide: Guide | None = None
        self._lock, self._show = lock, show
        self._latest: Problem | None = None
        self._unanswered: queue.SimpleQueue[Problem | None] = queue.SimpleQueue()
        threading.Thread(target=self._keep_solving, name="solver", daemon=True).start()

    @property
    def moves(self) -> Moves:
        return self.guide.moves if self.guide else Moves()

    def ask(self, problem: Problem | None) -> dict[str, object] | None:
        """Returns what to show now. Only a search has to wait for the thread, and so for the tables."""
        self._latest, self.guide = problem, problem and problem.guide
        if not problem:
            return None
        if problem.teaches and not self.guide:
            self.guide = Guide.of(teach(Job(problem.cube).state, problem.cube.scheme))
        if not self.guide:
            self._unanswered.put(problem)
        return _shown(problem, self.guide)

    def close(self) -> None:
        self._unanswered.put(None)

    def _keep_solving(self) -> None:
        with suppress(Exception):  # the first solve fails in the same way, where the page can show why
            load()  # while the user is still scanning
        while problem := self._unanswered.get():
            if problem is not self._latest:
                continue
            try:
                job = Job(problem.cube)
                guide = _guide_of(problem, job.solution(read_target(problem.target, job.state.size)))
                shown = _shown(problem, guide)
            except Exception as error:
                guide, shown = None, _shown(problem, None) | {"trouble": worded(error)}
            with self._lock:
                if problem is self._latest:
                    self.guide = guide
                    self._show(shown)


def _guide_of(problem: Problem, moves: Moves) -> Guide:
    return Guide.of(Lesson.of_moves(Job(problem.cube).state, problem.cube.scheme, moves))


def _shown(problem: Problem, guide: Guide | None) -> dict[str, object]:
    size = Job(problem.cube).state.size
    shown = guide_view(guide or _guide_of(problem, Moves())) | {
        "target": problem.target,
        "targets": [{"value": name, "label": name.replace("-", " ").capitalize()} for name in patterns_for(size)],
        "serial": problem.serial,
        "teaches": problem.teaches,
        "can_follow": can_follow(size),
    }
    if not guide:
        del shown["steps"]
    return shown
