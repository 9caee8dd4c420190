"""The job, once for every view: plan for a cube, have it loaded, turn it, and check what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..calibration import load_profile
from ..cube import STANDARD_SCHEME, Moves, Scheme, State
from ..cube.geometry import orientations
from ..robot import Plan, Robot, RobotFault, plan
from ..robot.journal import Unfinished, journal_path, unfinished
from ..robot.ports import is_simulated
from ..robot.robot import Question
from ..robot.simulator import Bench
from ..support import InputError


class View(Protocol):
    """How a job reaches its user. A question returns once the answer is yes, and raises to give up."""

    def planned(self, plan: Plan, scheme: Scheme) -> None: ...
    def ask_hands_clear(self) -> None: ...
    def ask_to_load(self, state: State, scheme: Scheme, how: str) -> None: ...
    def progress(self, done: int) -> None: ...
    def pick_cube(self, report: str, candidates: Sequence[State], scheme: Scheme) -> State: ...


@dataclass(frozen=True)
class Outcome:
    """What is known so far. `final_state` is seen, never computed: where nothing can see it, `solved` is None too."""

    state: State | None = None
    moves: Moves | None = None
    robot_seconds: float | None = None  # predicted
    elapsed_seconds: float | None = None  # on a simulated port, by its own clock
    final_state: State | None = None
    solved: bool | None = None


class Job:
    """One robot on one port. A simulated robot keeps its `bench`, and so its cube, from a run to its resumption."""

    def __init__(self, rig: str, port: str, view: View) -> None:
        self.rig, self.profile, self.port, self.view = rig, load_profile(rig), port, view
        self.bench: Bench | None = None
        self.outcome = Outcome()
        self._robot: Robot | None = None
        self._stopped = False

    def run(
        self, state: State, scheme: Scheme = STANDARD_SCHEME, target: State | None = None, time: float | None = None
    ) -> Outcome:
        """After a fault, `outcome` still holds what was known by then."""
        self.outcome = Outcome(state)
        planned = plan(state, self.profile, target=target, time=time)
        self.outcome = Outcome(state, planned.moves, planned.seconds)
        self.view.planned(planned, scheme)

        def ask(question: Question) -> None:
            if is_simulated(self.port):
                return
            if question == "hands clear":
                self.view.ask_hands_clear()
            else:
                self.view.ask_to_load(state, scheme, self.profile.mechanics.loading.format_map(scheme))

        with Robot(self.port, self.profile, bench=self.bench) as robot:
            self._robot, self.bench = robot, robot.bench
            if self._stopped:
                raise RobotFault("The robot was stopped before it began.", "stopped")
            seconds = robot.run(planned, ask, self.view.progress, {"rig": self.rig, "scheme": scheme.colours})
            seen = robot.state
        solved = None if seen is None else seen == planned.target
        self.outcome = replace(self.outcome, elapsed_seconds=seconds, final_state=seen, solved=solved)
        return self.outcome

    def resume(self, state: State | None = None, scheme: Scheme | None = None, time: float | None = None) -> Outcome:
        """Finish the run that broke off, from `state` if the cube was scanned again, or else from the one picked."""
        broken = broken_run(self.port)
        self._stopped = False
        scheme_then = Scheme(tuple(broken.notes.get("scheme", STANDARD_SCHEME.colours)))
        state = state or self.view.pick_cube(broken.report, broken.candidates, scheme_then)
        if scheme and scheme != scheme_then:
            state, scheme = _held_as_before(state, scheme, scheme_then)
        return self.run(state, scheme or scheme_then, broken.target, time)

    def stop(self) -> None:
        """Stop at once, from any thread and at any stage."""
        self._stopped = True
        if self._robot:
            self._robot.stop()


def broken_run(port: str) -> Unfinished:
    if broken := unfinished(journal_path(port)):
        return broken
    raise InputError("There is no unfinished run to resume. Start one with: cubebot run")


def _held_as_before(state: State, now: Scheme, before: Scheme) -> tuple[State, Scheme]:
    """A new scan may name the faces otherwise, and a pattern must end on the same colours."""
    colours = now.paint(state)
    for way in orientations(state.size):
        if (held := [colours[source] for source in way])[4::9] == list(before.colours):
            return State.from_colours(held), before
    return state, now
