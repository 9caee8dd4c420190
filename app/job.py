"""The job, once for every view: plan for a cube, have it loaded, turn it, and check what came of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Protocol

from ..calibration import is_preset, load_profile
from ..cube import STANDARD_SCHEME, Moves, Scheme, State
from ..cube.geometry import orientations
from ..robot import Plan, Robot, RobotFault, plan
from ..robot.journal import Unfinished, journal_path, unfinished
from ..robot.ports import is_simulated
from ..robot.robot import Ask, Question
from ..support import CubebotError, DeviceError, InputError, PersonNeeded
from .rig_camera import RigCamera
from .true_rig import true_rig

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ..calibration.sight import Sight, Sighting
    from ..vision import Palette, Scan

MAX_RETRIES = 3


class View(Protocol):
    """How a job reaches its user. A question returns once the answer is yes, and raises to give up."""

    def planned(self, plan: Plan, scheme: Scheme) -> None: ...
    def ask_bare_preset(self, rig: str) -> None: ...
    def ask_hands_clear(self) -> None: ...
    def ask_to_load(self, state: State | None, scheme: Scheme, how: str) -> None: ...
    def progress(self, done: int) -> None: ...
    def pick_cube(self, report: str, candidates: Sequence[State], scheme: Scheme) -> State: ...

    # Only with a camera on the rig, where `planned` comes again after a slip:
    def scanned(self, scan: Scan) -> None: ...
    def note(self, text: str) -> None: ...


@dataclass(frozen=True)
class Outcome:
    """What is known so far. `final_state` is seen, never computed: where nothing can see it, `solved` is None too."""

    state: State | None = None
    moves: Moves | None = None
    robot_seconds: float | None = None  # predicted
    elapsed_seconds: float | None = None  # on a simulated port, by its own clock
    final_state: State | None = None
    solved: bool | None = None
    retries: int = 0  # after a slip or a doubtful look. The seconds include them; `state` and `moves` do not.
    centres_seen: bool | None = None  # by the rig's camera, if it has one


class Job:
    """One robot on one port. A simulated robot keeps its `bench`, and so its cube, from a run to its resumption.

    With a `camera` on the rig, the job scans by itself and checks its own work.
    """

    def __init__(
        self, rig: str, port: str, view: View, camera: RigCamera | None = None, palette: Palette | None = None
    ) -> None:
        self.rig, self.profile, self.port, self.view = rig, load_profile(rig), port, view
        self.camera, self.palette = camera, palette
        self.bench = true_rig(port, self.profile)
        self.outcome = Outcome()
        self.target: State | None = None  # of a watched run, which has no journal while it is looking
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
        if self.camera and planned.actions:
            return self._watched(self.camera, planned, scheme, planned.target, time)
        with self._connected() as robot:
            seconds = robot.run(planned, self._questions(state, scheme), self.view.progress, self._notes(scheme))
            seen = robot.state
        solved = None if seen is None else seen == planned.target
        self._learn(elapsed_seconds=seconds, final_state=seen, solved=solved)
        return self.outcome

    def scan_and_run(
        self, target: State | None = None, time: float | None = None, scheme: Scheme | None = None
    ) -> Outcome:
        """The whole job with no hands, by the rig's camera. `scheme` says how the cube is to be loaded."""
        if not self.camera:
            raise InputError("This rig has no camera. Fix one on it, and run `cubebot calibrate camera`.")
        self.outcome = Outcome()
        scheme = scheme or (self.palette.scheme if self.palette else STANDARD_SCHEME)
        return self._watched(self.camera, None, scheme, target or State.solved(), time)

    def resume(self, state: State | None = None, scheme: Scheme | None = None, time: float | None = None) -> Outcome:
        """Finish the run that broke off: from `state` if the cube was scanned again, or else as seen or picked."""
        self._stopped = False
        if self.camera and not state and not unfinished(journal_path(self.port)):
            return self.scan_and_run(self.target, time)  # it broke off while it was looking
        broken = broken_run(self.port)
        scheme_then = Scheme(tuple(broken.notes.get("scheme", STANDARD_SCHEME.colours)))
        if self.camera and not state:
            self.view.note(f"{broken.report} Turn any crooked layer square: the camera will see the rest.")
            if self.bench:  # a new process has a new simulator
                self.bench.cube = self.bench.cube or broken.candidates[0]
            return self.scan_and_run(broken.target, time, scheme_then)
        state = state or self.view.pick_cube(broken.report, broken.candidates, scheme_then)
        if scheme and scheme != scheme_then:
            state, scheme = _held_as(state, scheme, scheme_then)
        return self.run(state, scheme or scheme_then, broken.target, time)

    def halt(self) -> None:
        """Finish the current action and drop the rest, from any thread and at any stage."""
        self._stopped = True
        if self._robot:
            self._robot.halt()

    def stop(self) -> None:
        """Stop at once, from any thread and at any stage."""
        self._stopped = True
        if self._robot:
            self._robot.stop()

    @contextmanager
    def _connected(self) -> Iterator[Robot]:
        with Robot(self.port, self.profile, bench=self.bench) as robot:
            self._robot = robot
            if self._stopped:
                raise RobotFault("The robot was stopped before it began.", "stopped")
            yield robot

    def _questions(self, state: State | None, scheme: Scheme) -> Ask:
        unproven = is_preset(self.rig)

        def ask(question: Question) -> None:
            nonlocal unproven
            if is_simulated(self.port):
                return
            if unproven:
                self.view.ask_bare_preset(self.rig)
                unproven = False
            if question == "hands clear":
                self.view.ask_hands_clear()
            else:
                self.view.ask_to_load(state, scheme, self.profile.mechanics.loading.format_map(scheme))

        return ask

    def _notes(self, scheme: Scheme) -> dict[str, object]:
        return {"rig": self.rig, "scheme": scheme.colours, "camera": self.camera and self.camera.source}

    def _watched(
        self, camera: RigCamera, first: Plan | None, scheme: Scheme, target: State, time: float | None
    ) -> Outcome:
        from ..calibration.sight import Sight

        self.target = target
        with self._connected() as robot, camera.opened(robot, scheme) as grab:
            sight = Sight(robot, grab, camera.stickers(robot), scheme, self.palette)
            if robot.bench:
                robot.bench.cube = robot.bench.cube or (first.state if first else State.random(Random(camera.seed)))
            robot.load(self._questions(first and first.state, scheme))
            robot.journal.unlink(missing_ok=True)  # looking turns the cube, so an earlier run's record would lie
            self._learn(centres_seen=sight.sees_centres)
            last = self._close_the_loop(sight, first, target, time)
            sight.let_go()
            # A simulator knows better than its camera, so that a misread cannot pass for a solve.
            if (truth := robot.state) and self.outcome.solved and truth != self.outcome.final_state:
                self._learn(final_state=truth, solved=False)
        if not last.sure:
            raise _unseen(last, turned=self.outcome.moves is not None, centres_seen=sight.sees_centres)
        return self.outcome

    def _close_the_loop(self, sight: Sight, planned: Plan | None, target: State, time: float | None) -> Scan:
        """Turn and look until the target is seen, or too much has gone wrong. Returns the last scan."""
        scheme = sight.loaded
        while True:
            sighting = self._turn_and_check(sight, planned, scheme) if planned else self._scan(sight)
            scan, cube = sighting.scan, sighting.now
            goal = _held_as(target, sight.loaded, scan.scheme)[0]
            arrived = cube == goal and not sighting.moves
            if cube and (arrived or self.outcome.elapsed_seconds is not None):
                self._learn(final_state=cube, solved=arrived, elapsed_seconds=self.outcome.elapsed_seconds or 0)
            if arrived or ((planned or not cube) and not self._may_retry(slipped=bool(cube))):
                return scan
            planned = cube and plan(cube, self.profile, target=goal, time=time, stance=sight.stance)
            if planned:
                if self.outcome.elapsed_seconds is None:
                    self._learn(moves=Moves((*sighting.moves, *planned.moves)))
                self._learn(robot_seconds=(self.outcome.robot_seconds or 0) + planned.seconds)
                self.view.planned(planned, scheme := scan.scheme)

    def _scan(self, sight: Sight) -> Sighting:
        self.view.note("Scanning the cube.")
        sighting = sight.scan()
        if sighting.now and not self.outcome.state:
            self.view.scanned(sighting.scan)
            self._learn(state=sighting.scan.state, moves=Moves(), robot_seconds=0)
        return sighting

    def _turn_and_check(self, sight: Sight, planned: Plan, scheme: Scheme) -> Sighting:
        self._learn(final_state=None, solved=None)
        seconds = sight.robot.turn(planned, self.view.progress, self._notes(scheme))
        self._learn(elapsed_seconds=(self.outcome.elapsed_seconds or 0) + seconds)
        self.view.note("Checking the cube.")
        return sight.check(planned.target)

    def _may_retry(self, *, slipped: bool) -> bool:
        if self.outcome.retries == MAX_RETRIES:
            return False
        self._learn(retries=self.outcome.retries + 1)
        trouble = "The cube is not as planned: a turn has slipped" if slipped else "The camera is not sure"
        self.view.note(f"{trouble}. Trying again ({self.outcome.retries} of {MAX_RETRIES}).")
        return True

    def _learn(self, **facts: object) -> None:
        self.outcome = replace(self.outcome, **facts)


def broken_run(port: str) -> Unfinished:
    if broken := unfinished(journal_path(port)):
        return broken
    raise InputError("There is no unfinished run to resume. Start one with: cubebot run")


def _unseen(scan: Scan, *, turned: bool, centres_seen: bool) -> CubebotError:
    loading = "" if centres_seen else f"that it went in with {scan.scheme['U']} up and {scan.scheme['F']} in front, "
    return (DeviceError if turned else InputError if scan.impossible else PersonNeeded)(
        f"The camera saw no {'possible' if scan.impossible else 'sure'} cube, after {MAX_RETRIES} more tries. Check "
        f"{loading}that no piece is twisted, and that no turn slips. If the camera or the lamp has moved, run "
        "`cubebot calibrate camera`; for a cube with other colours, `cubebot calibrate colours`."
    )


def _held_as(state: State, now: Scheme, before: Scheme) -> tuple[State, Scheme]:
    """A new scan may name the faces otherwise, and a pattern must end on the same colours."""
    colours = now.paint(state)
    for way in orientations(state.size):
        if (held := [colours[source] for source in way])[4::9] == list(before.colours):
            return State.from_colours(held), before
    return state, now
