"""`Robot`: a port's name and a profile are all that a program needs to give."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from ..cube import State
from ..support.arguments import check_type, wrong_type
from .connected import ConnectedRobot
from .controllers.batch import Watcher
from .joining import Bench, join
from .operator import LoadCube, Operator, Request
from .plans import Plan
from .profile_files import ProfileLike, as_profile

Ask = Callable[[Literal["hands clear", "cube loaded"]], object]  # returns once the answer is yes, and raises to give up


class Robot(ConnectedRobot):
    """Opens a port and sets its board up. Nothing moves until `run` or `load`.

        with Robot("sim://", "six-motor") as robot:
            seconds = robot.run(plan(state, robot.profile), ask=lambda question: input(f"{question}? "))

    `bench` is the true rig behind a simulated port, where that is not the profile's.
    """

    def __init__(self, port: str, profile: ProfileLike, *, bench: Bench | None = None) -> None:
        check_type("The port", port, str, 'its name, such as "COM3", "/dev/ttyUSB0" or "sim://"')
        profile = as_profile(profile)
        self._program = _Program()
        self._port = join(port, profile, bench)
        self._operator = self._port.operator(self._program, always_ask=True)
        super().__init__(self._port, profile)

    @property
    def state(self) -> State | None:
        """The cube as read off a simulated mechanism. A real one cannot tell."""
        return self._operator.sees()

    def run(
        self, plan: Plan, ask: Ask, progress: Watcher | None = None, notes: Mapping[str, Any] | None = None
    ) -> float:
        """Load, turn and release. Returns the seconds that the turning took."""
        check_type("The plan", plan, Plan, "what `plan(cube, rig)` or `translate(moves, rig)` returns")
        self.check(plan)
        self._operator.pick_up(plan.state)
        if plan.actions and not self.stance:
            self.load(ask)
        seconds = self.turn(plan, progress, notes)
        self.release()
        return seconds

    def load(self, ask: Ask) -> None:
        """Start the servos of the empty rig, have the cube put in while the steppers are free, and take hold of it."""
        if not callable(ask):
            raise wrong_type("`ask`", ask, "a function that waits until its question is true, such as `input`")
        self._program.ask = ask
        self.check_journal()
        self.take_cube(self._operator)


class _Program(Operator):
    ask: Ask

    def request(self, request: Request) -> None:
        self.ask("cube loaded" if isinstance(request, LoadCube) else "hands clear")
