"""One run of one robot on the job's cube: plan, have it loaded, turn it, and check what came of it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from ...cube import STANDARD_SCHEME, Moves, Scheme, State
from ...robot import Plan, RobotFault
from ...robot.journal import Unfinished
from ...robot.journals import check_same_robot
from ...robot.operator import Operator
from ...robot.planner import has_rig_tables, plan, translate, warm_up
from ...support import InputError
from ..rig.session import RigSession
from ..setup import Setup
from .closed_loop import closed_loop
from .cube_now import CubeNow
from .holding import held_as
from .job import Job
from .notes import Notes
from .outcome import Outcome
from .view import RunView

Result = TypeVar("Result")
_TOO_SHORT_TO_GAIN = 2  # moves

log = logging.getLogger(__name__)


class Run:
    """With a camera on the rig, it scans by itself and checks its own work."""

    in_stages = False

    def __init__(
        self,
        job: Job,
        setup: Setup,
        person: Operator,
        view: RunView,
        time: float | None = None,
        session: RigSession | None = None,
    ) -> None:
        """`time` is the seconds for which to keep improving each plan. `session` is one that other runs share."""
        self.job, self.setup, self.view, self._time = job, setup, view, time
        self.cameras = setup.cameras
        self.session = session or RigSession(setup, person)
        self.session.begin_a_run()
        self.outcome = Outcome()  # after a fault, it still holds what was known by then
        self.target = State.solved()
        self.has_moved = False  # whether the cube may be other than it was at the start
        self._resumed: Unfinished | None = None

    def start(self, target: State | None = None) -> Outcome:
        """From the cube as it is now. If that is not known, the rig's camera or the operator finds it out."""
        if not self.job.cube.state:
            if self.cameras:
                return self.scan_and_start(target, self.job.cube.scheme if self.job.cube.candidates else None)
            self.job.identify(self.session.operator)
        self.outcome.state = self.job.state
        return self._carry_out(self.plan(target))

    def make(self, moves: Moves) -> Outcome:
        """Just these moves, with no search."""
        self.session.stopwatch.begin("plan")
        planned = translate(moves, self.setup.profile, self.job.state)
        self.view.planned(planned, self.job.cube.scheme)
        return self._carry_out(planned)

    def scan_and_start(self, target: State | None = None, scheme: Scheme | None = None) -> Outcome:
        """The whole job with no hands, by the rig's camera. `scheme` says how the cube is to be loaded."""
        if not self.cameras:
            raise InputError("This rig has no camera. Fix one on it, and run `cubebot calibrate camera`.")
        self.session.operator.pick_up(next(iter(self.job.cube.candidates), None) if scheme else None)
        palette = self.setup.palette
        self.job.cube = CubeNow(scheme=scheme or (palette.scheme if palette else STANDARD_SCHEME))
        self.target = target or State.solved()
        self._unless_stopped(self._warm_up)
        return self._perform(None)

    def resume(self, broken: Unfinished, state: State | None = None, scheme: Scheme | None = None) -> Outcome:
        """Go on to the target of a run that broke off: from `state` if the cube has been scanned again."""
        self._resumed, loaded, operator = broken, Notes.of(broken).loaded, self.session.operator
        target = None if Notes.of(broken).in_stages else broken.target
        if state:
            self.job.cube = CubeNow.of(*held_as(state, scheme or loaded, loaded))
            return self.start(target)
        self.job.cube = CubeNow.left_by(broken.state, loaded, broken.turns, broken.done, broken.begun)
        if self.cameras:
            operator.tell("Turn any crooked layer square: the camera will see the rest.")
            return self.scan_and_start(target, loaded)
        gripped = " If servos still grip it, hold it and switch their supply off for a moment."
        operator.tell(
            "Take the cube out, and turn any crooked layer square. If its centre caps are off, keep it the same way up."
            f"{gripped if self.setup.profile.wiring.servos else ''}"
        )
        self.job.identify(operator)
        return self.start(target)

    def plan(self, target: State | None) -> Plan:
        """For the cube as it is now, however the rig holds it."""
        if self.job.state.size == 3 and not self.session.stopwatch.is_running:
            self._unless_stopped(self._warm_up)
        self.session.stopwatch.begin("plan")
        cube, profile = self.job.cube, self.setup.profile
        state, stance = self.job.state, self.session.stance

        def search() -> Plan:
            known = cube.known_way(target)
            return plan(state, profile, target=target, time=self._time, stance=stance, known=known, may_build=False)

        planned = self._unless_stopped(search)
        log.info("From %s to %s in %d actions: %s", state, planned.target, len(planned.actions), planned.moves)
        would_gain = state.size == 3 and len(planned.moves) > _TOO_SHORT_TO_GAIN
        if not self.has_moved and would_gain and not has_rig_tables(profile):
            self.view.could_be_faster(self.setup.rig)
        self.view.planned(planned, cube.scheme)
        return planned

    def turn(self, planned: Plan) -> None:
        """Make a plan's actions, and keep the job's cube up to date whatever happens."""
        self.session.stopwatch.begin("turn")
        outcome, scheme = self.outcome, self.job.cube.scheme
        done_before, sent_before = outcome.actions_done, outcome.actions_sent
        sources = self.cameras.sources if self.cameras else []
        notes = Notes(
            has_centres=scheme.has_centres,
            rig=self.setup.name,
            scheme=scheme.colours,
            camera=sources[0] if len(sources) == 1 else sources or None,
            controller=planned.profile.controller,
            settings=self.setup.settings,
            in_stages=self.in_stages,
        )

        def reached(done: int, begun: int) -> None:
            self.job.cube = CubeNow.left_by(planned.state, scheme, planned.turns, done, begun)
            self.has_moved |= begun > 0
            outcome.actions_done, outcome.actions_sent = done_before + done, sent_before + begun

        def progress(count: int) -> None:
            if outcome.confirmed:
                reached(count, count)
            elif count == len(planned.actions):  # all were sent, and the cube may have got anywhere along the way
                reached(0, count)
            self.view.progress(count)

        self.view.turning()
        try:
            seconds = self.session.robot.turn(planned, progress, notes.model_dump())
        except RobotFault as fault:
            reached(fault.done, fault.begun)
            raise
        except BaseException:
            self.job.cube, self.has_moved = CubeNow(scheme=scheme), True
            raise
        self.session.stopwatch.split()
        outcome.elapsed_seconds = (outcome.elapsed_seconds or 0) + seconds

    def _carry_out(self, planned: Plan) -> Outcome:
        outcome, self.target = self.outcome, planned.target
        outcome.state, outcome.moves, outcome.robot_seconds = planned.state, planned.moves, planned.seconds
        self.session.operator.pick_up(planned.state)
        return self._perform(planned)

    def _perform(self, planned: Plan | None) -> Outcome:
        """Without a plan, it begins with a scan."""
        session, outcome = self.session, self.outcome
        if planned:
            session.stopwatch.begin("load")
        try:
            self._load_and_turn(planned)
        finally:
            outcome.looking_turns = session.looking_turns
        if parts := session.stopwatch.splits:
            outcome.total_seconds, outcome.total_parts = round(sum(parts.values()), 4), parts
        return outcome

    def _load_and_turn(self, planned: Plan | None) -> None:
        cube, outcome = self.job.cube, self.outcome
        moves = not planned or bool(planned.actions)
        views = self.cameras.stickers() if self.cameras and moves else None
        with self.session as session:
            robot = session.robot
            if self._resumed:
                check_same_robot(self._resumed, robot.controller.port, self.setup.port)
            if moves:
                session.load(cube.state, cube.scheme, self.cameras)
            if self._resumed:
                robot.adopt_journal(self._resumed.path)
            outcome.confirmed = robot.controller.reports_completion
            if views:
                closed_loop(self, views, planned)
            elif planned:
                self.turn(planned)
                robot.release()
            self._believe_a_witness(by_camera=bool(views))

    def _believe_a_witness(self, *, by_camera: bool) -> None:
        """One who sees the cube itself outranks the camera too, so that a misread cannot pass for a solve."""
        operator, outcome = self.session.operator, self.outcome
        if not (truth := operator.sees()):
            return
        self.job.cube = CubeNow.of(truth, self.job.cube.scheme)
        if not by_camera:
            outcome.final_state, outcome.solved, outcome.witness = truth, truth == self.target, operator.how_it_sees
        elif outcome.solved and truth != outcome.final_state:
            outcome.final_state, outcome.solved, outcome.witness = truth, False, operator.how_it_sees

    def _warm_up(self) -> None:
        """So that the stopwatch counts no loading of code or tables."""
        warm_up(self.setup.profile)
        if self.cameras:
            from ...vision.fixed import plain_cube

            plain_cube.warm_up()

    def _unless_stopped(self, work: Callable[[], Result]) -> Result:
        """The very first plan builds the solver's tables. Ctrl-C can end that; a Stop from another thread cannot."""
        if threading.current_thread() is threading.main_thread():
            return work()
        result: Future[Result] = Future()

        def work_apart() -> None:
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)

        threading.Thread(target=work_apart, name="planner", daemon=True).start()  # an executor would hold up the exit
        while not wait([result], timeout=0.05).done:
            self.session.check_not_stopped()
        return result.result()
