"""Which motors a rig has and where they are plugged in, and the actions that move them. Nothing here knows a cube."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..support import InputError
from .motion import SERVO_START_MS, Leg, legs, servo_legs

Board = Literal["uno", "mega"]
Pin = int | str  # as printed on the board: 13 or "A0"
Position = str | int  # one of a servo's named positions, or a pulse in microseconds

FIRST_PIN = 2  # 0 and 1 carry the serial link
FIRST_ANALOG_PIN = {"uno": 14, "mega": 54}
PIN_COUNT = {"uno": 20, "mega": 70}
MAX_STEPPERS, MAX_SERVOS = 6, 8
MAX_STEP_RATE = 20_000
MAX_STEP_ACCELERATION = 9_999_999
MAX_STEPS = 25_600
MAX_OVERSHOOT_STEPS = 2_000
MAX_ACTION_MS = 30_000
PULSE_RANGE = (500, 2500)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Stepper(Settings):
    """A STEP/DIR driver. DIR is high for a clockwise turn, unless `reversed`. The default speeds are slow."""

    step: Pin
    direction: Pin
    enable: Pin  # drivers may share one
    reversed: bool = False
    full_steps: int = Field(default=200, ge=4, le=3200, multiple_of=4)  # in one turn of the face, gears included
    microsteps: Literal[1, 2, 4, 8, 16, 32] = 16
    speed: float = Field(default=360, ge=10, le=20_000)  # degrees a second
    acceleration: float = Field(default=3600, ge=100, le=5_000_000)  # degrees a second squared
    overshoot: float = Field(default=0, ge=0, le=20)  # degrees past the goal and back, against backlash

    @model_validator(mode="after")
    def _within_the_firmware(self) -> Self:
        for key, limit in (
            ("speed", MAX_STEP_RATE),
            ("acceleration", MAX_STEP_ACCELERATION),
            ("overshoot", MAX_OVERSHOOT_STEPS),
        ):
            if self.steps(getattr(self, key)) > limit:
                most = int(limit * 360 / (self.full_steps * self.microsteps))
                raise ValueError(f"{key} is at most {most} with {self.microsteps} microsteps: lower one of the two")
        if min(self.steps(self.speed), self.steps(self.acceleration)) < 1:
            raise ValueError("speed and acceleration must each come to at least one step a second")
        return self

    def steps(self, degrees: float) -> int:
        return round(degrees * self.full_steps * self.microsteps / 360)

    def legs(self, quarter_turns: float, overshoot: bool) -> list[Leg]:
        distance, beyond = self.steps(90 * quarter_turns), self.steps(self.overshoot * overshoot)
        return legs(distance, beyond, self.steps(self.speed), self.steps(self.acceleration))


class Servo(Settings):
    """A hobby servo. Everything is in microseconds of pulse, of which about ten make a degree."""

    pin: Pin
    positions: dict[str, int]
    limits: tuple[int, int] = PULSE_RANGE  # the firmware sends no pulse outside them
    speed: int = Field(default=1000, ge=100, le=20_000)  # microseconds a second
    overshoot: int = Field(default=0, ge=0, le=300)  # past the goal and back, against backlash
    settle: float = Field(default=0.05, ge=0.025, le=2)  # seconds for the horn to catch up, after each leg

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        low, high = self.limits
        if not PULSE_RANGE[0] <= low < high <= PULSE_RANGE[1]:
            raise ValueError(f"limits must be a low and a high pulse between {PULSE_RANGE[0]} and {PULSE_RANGE[1]}")
        for name, pulse in self.positions.items():
            if not low <= pulse <= high:
                raise ValueError(f"positions.{name} is {pulse}, outside the limits of {low} to {high}")
        return self

    @property
    def settle_ms(self) -> int:
        return round(1000 * self.settle)

    def pulse(self, position: Position) -> int:
        pulse = self.positions.get(position, 0) if isinstance(position, str) else position
        if not self.limits[0] <= pulse <= self.limits[1]:
            known = ", ".join([*self.positions, "{} to {} microseconds".format(*self.limits)])
            raise InputError(f"The servo on pin {self.pin} has no position {position!r}. Use one of: {known}.")
        return pulse

    def ms(self, start: Position | None, goal: Position, overshoot: bool) -> int:
        if start is None:
            return SERVO_START_MS
        beyond = self.overshoot * overshoot
        path = servo_legs(self.pulse(start), self.pulse(goal), beyond, self.limits, self.speed, self.settle_ms)
        return sum(leg.ms for leg in path)


@dataclass(frozen=True)
class Action:
    """Motors that start together. It is finished when the last has arrived.

    >>> Action("R L'", turns={"R": 1, "L": -1})
    >>> Action("close", positions={"cover": "closed"})
    """

    name: str
    turns: Mapping[str, float] = field(default_factory=dict, hash=False)  # clockwise quarter turns, by stepper
    positions: Mapping[str, Position] = field(default_factory=dict, hash=False)  # by servo
    overshoot: bool = True  # whether the motors use theirs

    def __str__(self) -> str:
        return self.name


class Wiring(Settings):
    """A board and its motors."""

    board: Board
    steppers: dict[str, Stepper] = Field(default={}, max_length=MAX_STEPPERS)
    servos: dict[str, Servo] = Field(default={}, max_length=MAX_SERVOS)
    conflicts: tuple[tuple[str, str], ...] = Field(default=(), max_length=200)  # pairs that must never move together
    stop_pin: Pin | None = None  # a button to ground
    enable_high: bool = False  # the usual drivers are on when EN is low

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if both := self.steppers.keys() & self.servos.keys():
            raise ValueError(f"{min(both)} is the name of a stepper and of a servo")
        for pair in self.conflicts:
            if len(set(pair) & set(self.motors)) != 2:
                raise ValueError(f"conflicts: {list(pair)} must name two of {', '.join(self.motors)}")
        users: dict[int, str] = {}
        for key, pin in self._pins():
            try:
                first = users.setdefault(self.pin_number(pin), key)
            except InputError as error:
                raise ValueError(f"{key}: {error}") from None
            if first != key and not (first.endswith(".enable") and key.endswith(".enable")):
                raise ValueError(f"{key}: pin {pin} is already used by {first}")
        return self

    def _pins(self) -> Iterator[tuple[str, Pin]]:
        for name, stepper in self.steppers.items():
            for role in ("step", "direction", "enable"):
                yield f"steppers.{name}.{role}", getattr(stepper, role)
        for name, servo in self.servos.items():
            yield f"servos.{name}.pin", servo.pin
        if self.stop_pin is not None:
            yield "stop_pin", self.stop_pin

    @property
    def motors(self) -> list[str]:
        return [*self.steppers, *self.servos]

    def pin_number(self, pin: Pin) -> int:
        """Arduino's number for a pin: `A0` is 14 on an Uno and 54 on a Mega."""
        analog, count = FIRST_ANALOG_PIN[self.board], PIN_COUNT[self.board]
        text = str(pin).upper()
        digits = text[1:] if text[:1] in ("A", "D") else text
        if digits.isdecimal() and FIRST_PIN <= (number := int(digits) + analog * (text[0] == "A")) < count:
            return number
        raise InputError(
            f"the {self.board.title()} has no free pin {pin}: use 2 to {analog - 1}, or A0 to A{count - analog - 1}"
        )

    def seconds(self, action: Action, pose: Mapping[str, Position] | None = None) -> float:
        """How long the firmware takes, or an InputError if it would refuse.

        `pose` is where the servos stand beforehand. One that is left out has had no pulse yet, and must start alone.
        """
        pose = pose or {}
        if unknown := (action.turns.keys() - self.steppers.keys()) | (action.positions.keys() - self.servos.keys()):
            raise InputError(f"The action {action} needs a motor {min(unknown)}. Add it to the profile.")
        moved = {*action.turns, *action.positions}
        for first, second in self.conflicts:
            if first in moved and second in moved:
                raise InputError(f"The action {action} moves {first} and {second}, which must never move together.")
        if len(moved) > 1 and action.positions.keys() - pose.keys():
            raise InputError(f"The action {action} starts a servo along with another motor. Start each one alone.")
        times = [0]
        for name, turns in action.turns.items():
            stepper = self.steppers[name]
            if not abs(turns) * stepper.steps(90) <= MAX_STEPS:
                raise InputError(f"The action {action} is past the limit of {MAX_STEPS:,} steps. Split it.")
            times.append(sum(leg.ms for leg in stepper.legs(turns, action.overshoot)))
        for name, position in action.positions.items():
            servo = self.servos[name]
            times.append(servo.ms(pose.get(name), servo.pulse(position), action.overshoot))
        if max(times) > MAX_ACTION_MS:
            raise InputError(f"The action {action} takes over {MAX_ACTION_MS // 1000} s. Raise the motor's speed.")
        return max(times) / 1000
