"""A connected robot: it takes a cube, runs checked plans on it, and gives it back."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, Literal, Self

from ..cube import State
from ..support import DeviceError, InputError
from .driver import Driver, Watcher
from .errors import RobotFault, how_far
from .journal import Journal, journal_path
from .plans import Plan, Routine, Stance
from .ports import connect
from .profile import Profile
from .simulator import Bench
from .simulator.port import SimulatedPort
from .wiring import Action

Question = Literal["hands clear", "cube loaded"]
Ask = Callable[[Question], None]  # returns once the answer is yes, and raises to give up


class Robot:
    """Opens a port and sets its board up. Nothing moves until `run` or `load`.

        with Robot("sim://", profile) as robot:
            seconds = robot.run(plan(state, profile), ask=lambda question: input(f"{question}? "))

    `bench` is the true rig behind a simulated port, where that is not the profile's.
    """

    def __init__(self, port: str, profile: Profile, *, bench: Bench | None = None) -> None:
        self.profile, self.journal = profile, journal_path(port)
        self.stance: Stance | None = None  # how it holds the cube, while it does
        link, greeting = connect(port, profile, bench)
        self.bench = link.port.bench if isinstance(link.port, SimulatedPort) else None
        try:
            self.driver = Driver(link, greeting, profile.wiring)
        except BaseException:
            link.port.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with closing(self.driver.link.port), suppress(DeviceError):
            if self.driver.link.alive:
                self.driver.free()

    def halt(self) -> None:
        """Finish the current action and drop the rest. Safe from any thread."""
        self.driver.halt()

    def stop(self) -> None:
        """Stop at once. Safe from any thread."""
        self.driver.stop()

    @property
    def state(self) -> State | None:
        """The cube as read off a simulated mechanism. A real one cannot tell."""
        return self.bench.state if self.bench else None

    def run(
        self, plan: Plan, ask: Ask, progress: Watcher | None = None, notes: Mapping[str, Any] | None = None
    ) -> float:
        """Load, turn and release. Returns the seconds that the turning took."""
        self._check(plan)
        if self.bench:
            self.bench.cube = self.bench.cube or plan.state
        if plan.actions and not self.stance:
            self.load(ask)
        seconds = self.turn(plan, progress, notes)
        self.release()
        return seconds

    def load(self, ask: Ask) -> None:
        """Start the servos of the empty rig, have the cube put in while the steppers are free, and take hold of it."""
        rig = self.profile.mechanics
        self.stance = None
        self.driver.free()
        if self.bench:
            self.bench.take_out()
        if rig.start:
            ask("hands clear")
            self._handle(rig.start, "The servos were starting, and the cube was not turned.")
        ask("cube loaded")
        if self.bench:
            self.bench.put_in()
        self._handle(rig.load, "The rig was taking hold of the cube, which was not turned.")
        self.stance = Stance(self.profile.loaded_pose)

    def turn(self, routine: Routine, progress: Watcher | None = None, notes: Mapping[str, Any] | None = None) -> float:
        """Run a routine on the cube that is held, and return the seconds that it took.

        `progress` is told how many actions are done. A plan is journalled, along with any JSON values in `notes`.
        """
        self._check(routine)
        if routine.actions and not self.stance:
            raise InputError("The robot holds no cube. Load one first.")
        if not isinstance(routine, Plan):
            return self._perform(routine, None, progress)
        with closing(Journal(self.journal, routine, notes or {})) as journal:

            def done(count: int) -> None:
                journal.done(count)
                if progress:
                    progress(count)

            try:
                return self._perform(routine, journal.sent, done)
            except RobotFault as fault:
                journal.failed(fault)
                raise

    def release(self) -> None:
        """Let a person take the cube out."""
        rig, stance = self.profile.mechanics, self.stance
        if stance and not rig.ready(stance.pose):
            raise InputError("The rig cannot let go of the cube in this pose. Finish a plan first.")
        self.stance = None
        self._handle(rig.release if stance else (), "All turns were done, and the rig was letting go.")
        self.driver.free()

    def _check(self, routine: Routine) -> None:
        if routine.profile.wiring != self.driver.wiring or routine.profile.rig != self.profile.rig:
            raise InputError("This plan was made for another profile. Plan again.")
        loaded = Stance(self.profile.loaded_pose)
        if (routine.stance or loaded) != (self.stance or loaded):
            raise InputError("This plan begins with the cube held in another way. Plan again, from the robot's stance.")
        if isinstance(routine, Plan):
            routine.check()

    def _handle(self, actions: Sequence[Action], meanwhile: str) -> None:
        """Actions that turn nothing, and so leave nothing to resume."""
        try:
            self.driver.perform(actions)
        except RobotFault as fault:
            raise type(fault)(f"{fault} {meanwhile}", fault.cause) from fault

    def _perform(self, routine: Routine, before_send: Watcher | None, when_done: Watcher | None) -> float:
        if not routine.actions:
            return 0.0
        actions, clock, end = routine.actions, self.driver.link.clock, routine.end
        began, self.stance = clock(), None
        try:
            self.driver.perform(actions, before_send, when_done)
        except RobotFault as fault:
            fault.args = (f"{fault} {how_far(actions, fault.done, fault.begun)}",)
            raise
        self.stance = end
        return round(clock() - began, 4)
