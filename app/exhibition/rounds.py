r"""When an exhibition's robot solves and scrambles, and what it does after a fault.

    wait --> the cube is scrambled: solve it, keep the time, show it --> wait
         \-> the cube is solved: scramble it --> wait, or go straight on if somebody pressed start

Three things end a wait: the start button, a new cube before the camera, or nobody coming. The last two move the robot
by itself, so it warns first, and it takes neither until somebody has said that it may: by a press, or beforehand.
"""

import logging
import math
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ...cube import STANDARD_SCHEME, State
from ...robot import RobotFault
from ...robot.errors import CannotConnect, RobotInterrupted
from ...robot.operator import AcceptPreset, LoadCube, Operator, Question, Request
from ...robot.planner import warm_up
from ...support import CubebotError, DeviceError, InputError, PersonNeeded, config_folder
from ..job.cube_now import CubeNow
from ..job.job import Job
from ..job.outcome import Outcome
from ..job.run import Run
from ..rig.scanner import Askew
from ..rig.session import RigSession
from ..setup import Setup
from .records import Records
from .view import ExhibitionView, Notice
from .waiting import Cue, NoStartButton, Waiting

USUAL_WAIT, WARNING, RECONNECT_AFTER = 30, 3, 2  # seconds
_MOST_FAILURES = 3  # in a row, after which the robot starts nothing for want of visitors
_ENDS_IT = ("halted", "stopped")  # causes of a fault that is the user's wish

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    records: Path | None = None
    wait: float | None = None  # the seconds that visitors get
    yes: bool = False  # the cube is in and hands are clear, so it need not wait for a first press
    seed: int | None = None  # of its scrambles


class Exhibition(Operator):
    """It is its robot's operator too. Where the cube stays in from round to round, requests need nobody."""

    def __init__(self, job: Job, setup: Setup, person: Operator, view: ExhibitionView, settings: Settings) -> None:
        self._job, self._setup, self._person, self._view = job, setup, person, view
        self.records = Records(settings.records or config_folder() / "exhibition.csv")
        self._wait, self._rng = settings.wait, Random(settings.seed)
        self.session = RigSession(setup, self)
        self.rounds = self._failures = 0
        self._may_move = self._is_loaded = settings.yes
        self._is_hurried = False
        self._size = setup.profile.cube_sizes[0]
        self._scheme = setup.palette.scheme if setup.palette else STANDARD_SCHEME
        self._notice = Notice("plain", "Ready")
        # Grippers drop the cube when they rest. A flipper keeps it, but any way up, which only a camera can see.
        rig = setup.profile.mechanics
        self._keeps_cube = not (rig.load or rig.set_by_hand) and bool(setup.cameras or not rig.start)

    def hold(self, rounds: int | None = None) -> None:
        """Until there have been so many rounds, or the robot is stopped. A failed solve is a round too."""
        self._job.cube = CubeNow() if self._setup.cameras else CubeNow.of(State.solved(self._size), self._scheme)
        warm_up(self._setup.profile)
        last_round, has_connected = math.inf if rounds is None else rounds, False
        while self.rounds < last_round:
            try:
                with self.session:  # to leave it frees the motors, whatever has gone wrong
                    self._get_ready()
                    has_connected = True
                    while self.rounds < last_round:
                        self._round()
            except CubebotError as error:
                if not has_connected or self._is_the_end(error):
                    raise
                self._after_fault(error)

    def _get_ready(self) -> None:
        if cameras := self._setup.cameras:
            self.session.open_cameras(cameras, self._scheme)
        self.session.check_wiring()
        is_harmless = not self.session.robot.controller.has_real_motors()
        # With no motors and nobody there, as in a test, there is nobody to wait for or to warn.
        self._is_hurried = is_harmless and not self._view.has_start_button and self._wait is None
        if self._is_hurried:
            self._may_move = self._is_loaded = True
        wait = USUAL_WAIT if self._wait is None else self._wait
        self._waiting = Waiting(self.session, self._view, *((0, 0) if self._is_hurried else (wait, WARNING)))

    def _round(self) -> None:
        cue = self._cue() if self._is_loaded else Cue.PRESS  # loading it will wait for one
        cube = self._job.cube.state
        if (cube and cube.is_solved) or not self._solve():
            self._scramble()
            if cue is Cue.PRESS:
                self._solve()

    def _cue(self) -> Cue:
        cube, sees = self._job.cube.state, self._setup.cameras is not None
        if cube and cube.is_solved:
            prompt = "Scramble the cube and put it back, or press start." if sees else "Press start."
        else:
            prompt = "Press start to see it solved." if cube or not sees else "Put the cube in, and press start."

        def warn(seconds: int) -> None:
            warning = Notice("warning", "Hands clear!", prompt=f"The robot moves in {seconds}.")
            self._announce(warning if seconds else self._notice._replace(prompt=prompt))

        warn(0)
        cue = self._waiting.for_a_cue(warn if self._may_move else None, by_itself=self._failures < _MOST_FAILURES)
        if sees and (self._waiting.has_changed or not self._may_move):
            self._job.cube = CubeNow()
        self._may_move = True
        return cue

    def _scramble(self) -> None:
        run = self._new_run()
        self._perform(run, State.random(self._rng, self._size))
        self._notice = Notice("plain", "Scrambled")

    def _solve(self) -> bool:
        """False if the cube turns out to be solved already."""
        run = self._new_run()
        try:
            self._perform(run, None)
        except CubebotError as error:
            self._end_round(run.outcome, error)
            raise
        if not run.outcome.state or run.outcome.state.is_solved:
            self._notice = Notice("plain", "This cube is solved already")
            return False
        self._notice = self._kept(run.outcome)
        self._failures = 0
        self._end_round(run.outcome, None)
        return True

    def _new_run(self) -> Run:
        return Run(self._job, self._setup, self, self._view, session=self.session)

    def _perform(self, run: Run, target: State | None) -> None:
        """A visitor may have touched the cube unseen, so a camera always looks first."""
        outcome = run.scan_and_start(target) if run.cameras else run.start(target)
        if not self._keeps_cube:
            self._is_loaded = False
            if run.cameras and not target:  # the next visitor brings another
                self._job.cube = CubeNow()
        if outcome.solved is False:
            raise _Missed(f"The cube is not as it should be. {outcome.why_unsolved}")

    def _kept(self, outcome: Outcome) -> Notice:
        best, unsaved = self.records.today.best, ""
        try:
            self.records.add(outcome)
        except OSError as error:
            unsaved = f" It is not in {self.records.path.name} yet: {error.strerror}. Close any program that has it."
        verdict = "Solved" if outcome.solved else "Not checked, but done"
        record = " That is the best of the day!" * (best is not None and self.records.today.best != best)
        text = f"{verdict} in {len(outcome.moves or ())} moves.{record}{unsaved}"
        return Notice("solved", f"{round(outcome.total_seconds or 0, 3):.2f} s", text)  # as the record has it

    def _end_round(self, outcome: Outcome, error: CubebotError | None) -> None:
        self.rounds += 1
        self._view.round_ended(outcome, error)
        if not error:
            self._announce(self._notice)

    def _is_the_end(self, error: CubebotError) -> bool:
        if isinstance(error, RobotInterrupted) or (isinstance(error, RobotFault) and error.cause in _ENDS_IT):
            return True
        if self._is_hurried and self._failures + 1 >= _MOST_FAILURES:
            return True
        # Without a camera, only a person can say what has become of the cube.
        return isinstance(error, NoStartButton) or not (self._setup.cameras or isinstance(error, DeviceError))

    def _after_fault(self, error: CubebotError) -> None:
        log.warning("The exhibition goes on after: %s", error)
        self._notice = Notice("fault", _in_a_few_words(error), self._view.worded(error))
        self._announce(self._notice)
        self._failures += not isinstance(error, CannotConnect)
        if isinstance(error, RobotFault) and error.cause == "button":
            self._may_move = False
        if self._setup.profile.wiring.servos or not self._setup.cameras:
            self._is_loaded = False  # servos may jump from where they stopped, and a layer may stand askew unseen
        if self._setup.cameras:
            self._job.cube = CubeNow()
        self._view.start_pressed(0 if self._is_hurried and not isinstance(error, CannotConnect) else RECONNECT_AFTER)

    def _announce(self, notice: Notice) -> None:
        self._view.announce(notice, self.records.today)

    def request(self, request: Request) -> None:
        if isinstance(request, AcceptPreset):
            self._person.request(request)
        elif not (self._is_loaded or self._is_hurried):
            is_loading = isinstance(request, LoadCube)
            text = "Take the cube out: the servos jump as they start."
            if is_loading:
                text = "It needs a solved cube. " * bool(request.state and request.state.is_solved) + request.how
            self._announce(self._notice._replace(prompt=f"{text} Then take your hands away, and press start."))
            self._waiting.for_a_press()
            self._may_move = self._is_loaded = is_loading

    def watch(self, loading: LoadCube) -> None:
        self.request(loading)

    def answer(self, question: Question) -> int | None:
        return self._person.answer(question)

    def tell(self, text: str) -> None:
        if not self._is_loaded or not self.rounds:
            self._person.tell(text)


class _Missed(DeviceError):
    """The turns were made, and the cube is not at its target."""


def _in_a_few_words(error: CubebotError) -> str:
    match error:
        case Askew():
            return "The cube is not in straight"
        case RobotFault(cause="button"):
            return "Stopped"
        case CannotConnect() | RobotFault(cause="unplugged"):
            return "The robot is not connected"
        case _Missed():
            return "The robot's turns keep slipping"
        case InputError():
            return "This cube cannot be solved"
        case PersonNeeded():
            return "The camera cannot read this cube"
    return "The robot had a problem"
