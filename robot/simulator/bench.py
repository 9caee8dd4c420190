"""Drivers, motors and a mechanism on a board's pins. Every simulated device reaches the cube only through here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ...cube import State
from ...cube.arguments import StateLike, as_state
from ..controllers.native.wiring import Wiring
from ..mechanisms import MechanicalFault, mechanism
from ..profile_files import ProfileLike, as_profile

# The DRV8825's figures: it is the most demanding of the usual drivers.
SHORTEST_STEP, DIRECTION_SET_UP = 1.9e-6, 650e-9
SERVO_PULSES = (400e-6, 2750e-6)  # a servo ignores any other
SERVO_GOES_LIMP = 0.06
LOOK_EVERY = 0.002


@dataclass
class _Shaft:
    name: str
    direction: int
    enable: int
    degrees_per_step: float  # with DIR high
    stalled: bool = False
    window_began: float = 0.0
    window_degrees: float = 0.0


class Bench:
    """A rig as it truly is, which need not be what the host believes.

    `cube` is the cube in the operator's hand; without one, they take the planned cube.
    """

    def __init__(self, profile: ProfileLike, cube: StateLike | None = None, *, seed: int = 0) -> None:
        self.profile = profile = as_profile(profile)
        self.cube = None if cube is None else as_state(cube, profile.cube_sizes[0])
        self.stall_speed: float | None = None  # degrees a second, above which a stepper loses its steps
        self.mechanism = mechanism(profile, seed)
        self.pressing_start = False
        self.loads_itself = False  # for clients that cannot say when the cube goes in
        # Another controller's motors are on no pins of ours: its stand-in calls `drive`.
        wiring = self.wiring = profile.wiring if isinstance(profile.wiring, Wiring) else Wiring(board="uno")
        number = wiring.pin_number
        self.angles = dict.fromkeys(profile.wiring.steppers, 0.0)  # a servo is missing until its first pulse
        self._shafts = {
            number(each.step): _Shaft(
                name,
                number(each.direction),
                number(each.enable),
                (-360 if each.reversed else 360) / (each.full_steps * each.microsteps),
            )
            for name, each in wiring.steppers.items()
        }
        self._enables = {shaft.enable for shaft in self._shafts.values()}
        self._servos = {wiring.servo_output(servo.pin): name for name, servo in wiring.servos.items()}
        self.pins: dict[int, bool | None] = {}  # each level that a board has set; None while the pin floats
        self._changed_at: dict[int, float] = {}
        self._pulsed_at: dict[str, float] = {}
        self._driven: set[str] = set()
        self._now = 0.0
        self._moved_at: float | None = None  # since the mechanism was last told

    @property
    def powered(self) -> set[str]:
        on = self.wiring.enable_high
        steppers = {shaft.name for shaft in self._shafts.values() if self.pins.get(shaft.enable) == on}
        servos = {name for name, at in self._pulsed_at.items() if self._now - at < SERVO_GOES_LIMP}
        return steppers | servos | self._driven

    @property
    def state(self) -> State | None:
        """The cube, read off the mechanism while it is in there. A MechanicalFault if a layer is askew."""
        return self.mechanism.state if self.mechanism.loaded else self.cube

    def put_in(self) -> None:
        if self.cube and not self.mechanism.loaded:
            self.mechanism.load(self.cube)

    def take_out(self) -> State | None:
        """A hand takes the cube out, and turns any askew layer to the nearest square."""
        if self.mechanism.loaded:
            self.cube = self.mechanism.squared
        self.mechanism.unload()
        return self.cube

    def press_start(self) -> None:
        """A finger presses the start button and lets go, when the board next runs."""
        self.pressing_start = self.wiring.start_pin is not None

    def plug_in(self) -> None:
        """A new board, whose clock starts from zero."""
        self.pins, self._changed_at, self._pulsed_at = {}, {}, {}
        self._driven = set()
        self._now, self._moved_at = 0.0, None
        for shaft in self._shafts.values():
            shaft.window_began = 0.0

    def levels(self, seconds: float, levels: Mapping[int, bool | None]) -> None:
        for pin, level in levels.items():
            if level != self.pins.get(pin):
                self.edge(seconds, pin, level)

    def edge(self, seconds: float, pin: int, level: bool | None) -> None:
        sets_off = pin in self._shafts and seconds - self._changed_at.get(pin, 0.0) > LOOK_EVERY
        if sets_off or pin in self._enables:  # a layer that sets off must meet its neighbours where they are now
            self.settle(seconds)
        ends_pulse, rose = self.pins.get(pin) and level is False, self._changed_at.get(pin, 0.0)
        self.pins[pin], self._changed_at[pin] = level, seconds
        if ends_pulse:
            self.pulses(seconds, pin, 1, seconds - rose)

    def pulses(self, seconds: float, pin: int, count: int, width: float) -> None:
        """`count` pulses, the last of which ends at `seconds`."""
        if self._moved_at is not None and seconds - self._moved_at > LOOK_EVERY:
            self.settle(seconds)
        if shaft := self._shafts.get(pin):
            self._step(shaft, seconds, count, width)
        elif (name := self._servos.get(pin)) and SERVO_PULSES[0] <= width <= SERVO_PULSES[1]:
            self._pulsed_at[name] = seconds
            self._move(name, (width * 1e6 - 1500) / 10, seconds)

    def drive(
        self, seconds: float, holding: Collection[str], degrees: Mapping[str, float], pulses: Mapping[str, float]
    ) -> None:
        """For a device with drivers of its own: the steppers that are on, how far they turn, and the servos' pulses."""
        self._driven = {*holding, *pulses}
        for name in degrees.keys() & holding:
            self._move(name, self.angles[name] + degrees[name], seconds)
        for name in pulses.keys() & self.profile.wiring.servos.keys():
            self._move(name, (pulses[name] - 1500) / 10, seconds)
        self.settle(seconds)

    def settle(self, seconds: float) -> None:
        """Pass on to the mechanism all that has happened."""
        self._now = seconds
        if self._moved_at is not None:
            self._moved_at = None
            self.mechanism.update(self.angles, self.powered)
        if self.loads_itself and self._ready_for_the_cube():
            self.loads_itself = False
            self.put_in()

    def _move(self, name: str, angle: float, seconds: float) -> None:
        if angle != self.angles.get(name):
            self.angles[name] = angle
            if self._moved_at is None:
                self._moved_at = seconds

    def _step(self, shaft: _Shaft, seconds: float, count: int, width: float) -> None:
        if self.pins.get(shaft.enable) != self.wiring.enable_high:
            return
        if width < SHORTEST_STEP:
            raise MechanicalFault(f"A STEP pulse for {shaft.name} lasted {width * 1e6:.2f} us: too short for a driver.")
        if seconds - width - self._changed_at.get(shaft.direction, -1.0) < DIRECTION_SET_UP:
            raise MechanicalFault(f"DIR for {shaft.name} changed too close to a STEP pulse for a driver.")
        degrees = count * shaft.degrees_per_step * (1 if self.pins.get(shaft.direction) else -1)
        shaft.window_degrees += abs(degrees)
        if self.stall_speed and (span := seconds - shaft.window_began) >= 2 * LOOK_EVERY:
            shaft.stalled = shaft.window_degrees / span > self.stall_speed
            shaft.window_began, shaft.window_degrees = seconds, 0.0
        if not shaft.stalled:
            self._move(shaft.name, self.angles[shaft.name] + degrees, seconds)

    def _ready_for_the_cube(self) -> bool:
        servos = self.profile.wiring.servos
        pose = {name: at for action in self.profile.mechanics.start for name, at in action.positions.items()}
        return all(
            name in self.angles and abs(self.mechanism.position(name) - servos[name].pulse(at)) < 20
            for name, at in pose.items()
        )
