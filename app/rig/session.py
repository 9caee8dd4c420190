"""Connect, open the camera, have the cube loaded: what every use of a rig begins with."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Self

from ...cube import STANDARD_SCHEME, Scheme, State
from ...robot import Controller, RobotFault
from ...robot.connected import ConnectedRobot
from ...robot.operator import AcceptPreset, Operator
from ...robot.plans import Stance
from ...robot.scan_paths import ScanPaths, Viewpoint
from ...support import InputError
from ..setup import Setup
from .camera import CameraSet
from .stopwatch import Stopwatch

if TYPE_CHECKING:
    from ...vision.fixed import Look


class RigSession:
    """One connection to a robot, for the length of a `with`. `halt` and `stop` work from any thread, at any stage.

    A `with` inside another shares its connection and its cameras, so that many runs can be made on one.
    """

    robot: ConnectedRobot
    _look: Callable[[bool], Look]  # once the cameras are open

    def __init__(self, setup: Setup, person: Operator) -> None:
        self.setup, self.operator = setup, setup.port.operator(person)
        self._connected: ConnectedRobot | None = None
        self._controller: Controller | None = None
        self._stopped = self._wiring_accepted = self._cameras_caught_up = False
        self._open = ExitStack()
        self._depth, self._has_camera = 0, False
        self.stopwatch = Stopwatch(self._clock)
        self.looking_turns = 0  # of a layer or of the whole cube, made only to show it to a camera

    def __enter__(self) -> Self:
        self.check_not_stopped()
        if not self._depth:
            self._connect()
        self._depth += 1
        return self

    def _connect(self) -> None:
        with ExitStack() as unless_kept:
            robot = ConnectedRobot(self.setup.port, self.setup.profile, self.setup.name)
            self.robot = self._connected = unless_kept.enter_context(robot)
            self._controller = robot.controller
            self.check_not_stopped()
            self._open = unless_kept.pop_all()

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._has_camera = False
            self._open.close()

    def begin_a_run(self) -> None:
        """Each run on one connection has its own time and its own count."""
        self.stopwatch.reset()
        self.looking_turns = 0

    def _clock(self) -> float:
        """The controller's while the motors run, and this computer's otherwise."""
        return perf_counter() + (self._connected.clock_lead if self._connected else 0)

    def halt(self) -> None:
        """Finish the current action and drop the rest."""
        self._stopped = True
        if self._controller:
            self._controller.halt()

    def stop(self) -> None:
        """Stop at once."""
        self._stopped = True
        if self._controller:
            self._controller.stop()

    @contextmanager
    def without_a_set_up(self, controller: Controller) -> Iterator[None]:
        """In place of `with session`, while the wiring is still to be found out."""
        controller.connect(configure=False)
        try:
            self._controller = controller
            self.check_not_stopped()
            self._tell_caveats(controller)
            yield
        finally:
            controller.disconnect()

    def check_not_stopped(self) -> None:
        if self._stopped:
            raise RobotFault("The robot was stopped before it began.", "stopped")

    def check_wiring(self) -> None:
        """Before the first motion. Only the board itself can say that there is nothing to harm: its port cannot."""
        if self._wiring_accepted:
            return
        self._tell_caveats(self.robot.controller)
        if self.setup.wiring_is_unchecked:
            self.operator.request(AcceptPreset(self.setup.rig, harmless=not self.robot.controller.has_real_motors()))
        self._wiring_accepted = True

    def _tell_caveats(self, controller: Controller) -> None:
        if caveats := controller.caveats():
            self.operator.tell(" ".join(caveats))

    def load(self, state: State | None, scheme: Scheme = STANDARD_SCHEME, cameras: CameraSet | None = None) -> None:
        """The cameras open first, so that a missing one is known before anybody has loaded a cube."""
        if cameras and (state.size if state else self.setup.profile.cube_sizes[0]) == 2:
            raise InputError("A camera on the rig cannot read a 2x2. Scan the cube by hand, and add --camera none")
        if cameras:
            self.open_cameras(cameras, scheme)
        self.robot.check_journal()
        self.check_wiring()
        self.robot.take_cube(self.operator, state, scheme)

    def open_cameras(self, cameras: CameraSet, scheme: Scheme) -> None:
        if not self._has_camera:
            self._look, self._has_camera = self._open.enter_context(cameras.opened(scheme)), True

    @property
    def stance(self) -> Stance | None:
        """How the robot holds the cube, while it does."""
        return self._connected.stance if self._connected else None

    @cached_property
    def paths(self) -> ScanPaths:
        return ScanPaths(self.robot.profile)

    @property
    def here(self) -> Viewpoint:
        assert self.stance, "the robot holds no cube"
        return Viewpoint.first(self.stance)

    def grab(self) -> Look:
        """A picture from each camera, which shows the rig at rest."""
        return self._look(False)

    def let_cameras_catch_up(self) -> None:
        """Wait out their delay now, so that the next look is taken at once if it needs no move."""
        self.grab()
        self._cameras_caught_up = True

    def look_from(self, viewpoint: Viewpoint) -> Look:
        at_once, self._cameras_caught_up = self._cameras_caught_up and not viewpoint.steps, False
        if viewpoint.steps:
            self.robot.make(viewpoint.steps)
            self.stopwatch.split()
            self.looking_turns += sum(len(step.turns) + bool(step.rotation) for step in viewpoint.steps)
        return self._look(at_once)

    def let_go(self) -> None:
        """From wherever showing the cube to the camera has left the rig."""
        ready = self.robot.profile.mechanics.ready
        self.robot.make(self.paths.nearest(self.here.stance.pose, ready, turning=False) or ())
        self.robot.release()
