"""Plan for a cube, have it loaded, turn it, and check what came of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import TYPE_CHECKING

from ...calibration import load_profile
from ...cube import STANDARD_SCHEME, Scheme, State
from ...robot import Plan, Robot, RobotFault, plan
from ...robot.journal import journal_path, unfinished
from ...robot.robot import Ask
from ...support import InputError
from .holding import held_as
from .notes import Notes, broken_run
from .outcome import Outcome
from .rig_camera import RigCamera
from .true_rig import true_rig
from .view import View, questions

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ...vision import Palette


class Job:
    """One run of one robot on one port. With a `camera` on the rig, it scans by itself and checks its own work."""

    def __init__(
        self, rig: str, port: str, view: View, camera: RigCamera | None = None, palette: Palette | None = None
    ) -> None:
        self.rig, self.profile, self.port, self.view = rig, load_profile(rig), port, view
        self.camera, self.palette = camera, palette
        self.bench = true_rig(port, self.profile)
        self.outcome = Outcome()  # after a fault, it still holds what was known by then
        self.target: State | None = None  # of a watched run, which has no journal while it is looking
        self._robot: Robot | None = None
        self._stopped = False

    def run(
        self, state: State, scheme: Scheme = STANDARD_SCHEME, target: State | None = None, time: float | None = None
    ) -> Outcome:
        outcome = self.outcome
        outcome.state = state
        planned = plan(state, self.profile, target=target, time=time)
        outcome.moves, outcome.robot_seconds = planned.moves, planned.seconds
        self.view.planned(planned, scheme)
        if self.camera and planned.actions:
            return self._watched(self.camera, planned, scheme, planned.target, time)
        with self._connected() as robot:
            ask, notes = self._questions(state, scheme), self._notes(scheme).model_dump()
            outcome.elapsed_seconds = robot.run(planned, ask, self.view.progress, notes)
            if seen := robot.state:
                outcome.final_state, outcome.solved = seen, seen == planned.target
        return outcome

    def scan_and_run(
        self, target: State | None = None, time: float | None = None, scheme: Scheme | None = None
    ) -> Outcome:
        """The whole job with no hands, by the rig's camera. `scheme` says how the cube is to be loaded."""
        if not self.camera:
            raise InputError("This rig has no camera. Fix one on it, and run `cubebot calibrate camera`.")
        scheme = scheme or (self.palette.scheme if self.palette else STANDARD_SCHEME)
        return self._watched(self.camera, None, scheme, target or State.solved(), time)

    def resume(
        self,
        state: State | None = None,
        scheme: Scheme | None = None,
        target: State | None = None,
        time: float | None = None,
    ) -> Outcome:
        """Finish the run that broke off: from `state` if the cube was scanned again, or else as seen or picked."""
        if self.camera and not state and not unfinished(journal_path(self.port)):
            return self.scan_and_run(target, time)  # it broke off while it was looking, so no journal has its target
        broken = broken_run(self.port)
        loaded = Notes.of(broken).loaded
        if self.camera and not state:
            self.view.note(f"{broken.report} Turn any crooked layer square: the camera will see the rest.")
            if self.bench:  # a new process has a new simulator
                self.bench.cube = self.bench.cube or broken.candidates[0]
            return self.scan_and_run(broken.target, time, loaded)
        state = state or self.view.pick_cube(broken.report, broken.candidates, loaded)
        if scheme and scheme != loaded:
            state, scheme = held_as(state, scheme, loaded)
        return self.run(state, scheme or loaded, broken.target, time)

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
        return questions(self.view, self.rig, self.port, self.profile, state, scheme)

    def _notes(self, scheme: Scheme) -> Notes:
        return Notes(rig=self.rig, scheme=scheme.colours, camera=self.camera.source if self.camera else None)

    def _watched(
        self, camera: RigCamera, first: Plan | None, scheme: Scheme, target: State, time: float | None
    ) -> Outcome:
        from ...calibration.sight import Sight
        from .closed_loop import ClosedLoop

        self.target = target
        with self._connected() as robot, camera.opened(robot, scheme) as grab:
            sight = Sight(robot, grab, camera.stickers(robot), scheme, self.palette)
            if robot.bench:
                robot.bench.cube = robot.bench.cube or (first.state if first else State.random(Random(camera.seed)))
            robot.load(self._questions(first and first.state, scheme))
            ClosedLoop(sight, self.view, self.outcome, self._notes(scheme)).run(first, target, time)
        return self.outcome
