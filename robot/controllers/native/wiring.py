"""Which of a board's pins each motor is on, and the limits of our firmware."""

# The models are frozen, so a subclass may narrow a field.
# pyright: reportIncompatibleVariableOverride=false

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from ....firmware.cubebot_board.limits import (
    MAX_ACTION_MS,
    MAX_OVERSHOOT_STEPS,
    MAX_STEP_ACCELERATION,
    MAX_STEP_RATE,
    MAX_STEPS,
    PCA9685_ADDRESSES,
    PCA9685_CHANNELS,
    PCA9685_FREQUENCIES,
    PINS,
    PORTABLE_BOARDS,
    PORTABLE_STEP_RATE,
    PULSE_RANGE,
    PYTHON_BOARDS,
    PYTHON_PULSE_RANGE,
    can_be_i2c,
    pwm_output,
    sketch_step_rate,
)
from ....support import InputError
from ....support.settings import Settings, spelt
from ...motors import Action, Motors, Position, Servo, Stepper

BoardName = Literal["uno", "nano", "mega", "leonardo", "r4", "esp32", "pico", "pi"]
Pin = int | str  # as printed on the board: 13, "A0" or "GP15"

TITLES = {
    "uno": "Uno",
    "nano": "Nano",
    "mega": "Mega",
    "leonardo": "Leonardo",
    "r4": "Uno R4",
    "esp32": "ESP32",
    "pico": "Pico",
    "pi": "Raspberry Pi",
}
MAX_STEPPERS, MAX_SERVOS = 6, 8
MAX_OVERLAP = 45  # degrees: any further from its end, and a layer is nearer to where it began

_SERVOS_ONLY = "on the Raspberry Pi cubebot drives servos only. Steppers need an Arduino, an ESP32 or a Pico"
_FIRST_ANALOG_PIN = {"uno": 14, "nano": 14, "r4": 14, "leonardo": 18, "mega": 54}
_FREE_PINS = {
    "uno": "2 to 13, or A0 to A5",
    "nano": "2 to 13, or A0 to A5. Its A6 and A7 are analogue inputs only",
    "r4": "2 to 13, or A0 to A5",
    "leonardo": "2 to 13, A0 to A5, or 14 to 16 on its ICSP header",
    "mega": "2 to 53, or A0 to A15",
    "esp32": "GPIO 2, 4, 5, 12 to 19, 21 to 23, 25 to 27, 32 or 33",
    "pico": "GP0 to GP22, or GP26 to GP28",
    "pi": "GPIO 2 to 27, by their BCM numbers and not by their places on the header",
}
_USUAL_I2C: dict[str, tuple[int, int]] = {"esp32": (21, 22), "pico": (4, 5), "pi": (2, 3)}  # SDA and SCL
# Pins that are quiet while the board boots. On an Arduino, servos take the lowest free pins.
_USUAL_SERVO_PINS = {"esp32": (22, 23, 18, 19, 25, 26, 27, 13), "pi": (12, 13, 16, 17, 22, 23, 24, 25)}

# STEP, DIR and EN of each socket. Steppers take them in the order R F D L B U.
_SOCKET_ORDER = "RFDLBU"
_SOCKETS: dict[str, list[tuple[Pin, Pin, Pin]]] = {
    # X, Y, Z, E0 and E1 of a RAMPS 1.4, then its AUX-4 header
    "mega": [(54, 55, 38), (60, 61, 56), (46, 48, 62), (26, 28, 24), (36, 34, 30), (23, 25, 27)],
    # X, Y, Z and A of a CNC Shield V3, then two more drivers on the analog header
    **{
        board: [(2, 5, 8), (3, 6, 8), (4, 7, 8), (12, 13, 8), ("A0", "A1", 8), ("A2", "A3", 8)]
        for board in ("uno", "nano", "r4", "leonardo")
    },
    "esp32": [(18, 19, 13), (21, 22, 13), (23, 25, 13), (26, 27, 13), (32, 33, 13), (16, 17, 13)],
    "pico": [(2, 3, 14), (4, 5, 14), (6, 7, 14), (8, 9, 14), (10, 11, 14), (12, 13, 14)],
}


class _StepperDriver(Settings):
    """A STEP/DIR driver. DIR is high for a clockwise turn, unless `reversed`."""

    step: Pin
    direction: Pin
    enable: Pin  # drivers may share one
    reversed: bool = False
    full_steps: int = Field(default=200, ge=4, le=3200, multiple_of=4)  # in one turn of the face, gears included
    microsteps: Literal[1, 2, 4, 8, 16, 32] = 16

    def degrees(self, steps: int) -> int:
        """Rounded down, for stating a limit."""
        return steps * 360 // (self.full_steps * self.microsteps)


class WiredStepper(Stepper, _StepperDriver):
    @model_validator(mode="after")
    def _within_the_firmware(self) -> Self:
        for key, limit in (
            ("speed", MAX_STEP_RATE),
            ("acceleration", MAX_STEP_ACCELERATION),
            ("overshoot", MAX_OVERSHOOT_STEPS),
        ):
            if self.steps(getattr(self, key)) > limit:
                most = self.degrees(limit)
                raise ValueError(f"{key} is at most {most} with {self.microsteps} microsteps: lower one of the two")
        if min(self.steps(self.speed), self.steps(self.acceleration)) < 1:
            raise ValueError("speed and acceleration must each come to at least one step a second")
        return self

    def steps(self, degrees: float) -> int:
        return round(degrees * self.full_steps * self.microsteps / 360)


class _ServoPin(Settings):
    pin: Pin


class WiredServo(Servo, _ServoPin):
    """Its limits are checked by the Wiring, as they depend on the board."""


class Pca9685(Settings):
    """A 16-channel servo driver on I2C. With one, each servo's `pin` is its channel there."""

    address: int = Field(default=0x40, ge=PCA9685_ADDRESSES[0], le=PCA9685_ADDRESSES[1])
    frequency: int = Field(default=50, ge=PCA9685_FREQUENCIES[0], le=PCA9685_FREQUENCIES[1])  # pulses a second
    sda: Pin | None = None  # by default the board's usual one
    scl: Pin | None = None


class Wiring(Motors):
    """Motors on the pins of a board."""

    board: Annotated[BoardName, BeforeValidator(lambda typed: spelt(typed, get_args(BoardName)))]
    steppers: Mapping[str, WiredStepper] = Field(default={}, max_length=MAX_STEPPERS)
    servos: Mapping[str, WiredServo] = Field(default={}, max_length=MAX_SERVOS)
    stop_pin: Pin | None = None  # a button to ground
    start_pin: Pin | None = None  # likewise
    enable_high: bool = False  # the usual drivers are on when EN is low
    pca9685: Pca9685 | None = None
    overlap: float | None = Field(default=None, ge=0, le=MAX_OVERLAP, strict=True)  # degrees
    reverse_overlap: float | None = Field(default=None, ge=0, strict=True)  # for reverse cuts: see ../../overlap.py

    @classmethod
    def usual(cls, motors: Motors, board: BoardName | None = None) -> Self:
        """These motors on the pins that the manual shows: by default on a Mega if there are steppers, else an Uno."""
        board, values = board or ("mega" if motors.steppers else "uno"), motors.bare().model_dump()
        if len(motors.steppers) > MAX_STEPPERS:
            raise InputError(f"cubebot's firmware drives at most {MAX_STEPPERS} steppers. Choose another controller.")
        if motors.steppers and board == "pi":
            raise InputError(f"This rig has steppers, and {_SERVOS_ONLY}.")
        taken: set[Pin] = set()
        for name, pins in zip(sorted(motors.steppers, key=_SOCKET_ORDER.find), _SOCKETS.get(board, []), strict=False):
            stepper = values["steppers"][name]
            stepper |= dict(zip(("step", "direction", "enable"), pins, strict=True))
            if board in PORTABLE_BOARDS:
                driver = _StepperDriver(step=0, direction=0, enable=0)
                stepper["speed"] = min(stepper["speed"], driver.degrees(PORTABLE_STEP_RATE))
            taken.update(pins)
        free = (pin for pin in dict.fromkeys([*_USUAL_SERVO_PINS.get(board, ()), *PINS[board]]) if pin not in taken)
        for servo in values["servos"].values():
            servo["pin"] = next(free)
        return cls(board=board, **values)

    @classmethod
    def of(cls, motors: Motors, needed_by: str) -> Self:
        """For what works only with our firmware. `needed_by` begins the sentence that refuses another controller."""
        if not isinstance(motors, cls):
            raise InputError(
                f"{needed_by} works only with cubebot's own firmware, and this robot has another controller."
            )
        return motors

    @model_validator(mode="after")
    def _the_board_can_drive_them(self) -> Self:
        least, most = PYTHON_PULSE_RANGE if self.board in PYTHON_BOARDS else PULSE_RANGE
        for name, servo in self.servos.items():
            if servo.limits[0] < least or servo.limits[1] > most:
                raise ValueError(f"servos.{name}: limits must be a low and a high pulse between {least} and {most}")
        if self.steppers and self.board == "pi":
            raise ValueError(f"steppers: {_SERVOS_ONLY}")
        if self.pca9685 and self.board not in PYTHON_BOARDS:
            raise ValueError("pca9685: only an ESP32, a Pico or a Raspberry Pi can drive one. Use the Arduino's pins")
        if self.pca9685 and self.steppers:
            raise ValueError("pca9685: steppers need the sketch, which drives no PCA9685. Use the board's own pins")
        return self

    @model_validator(mode="after")
    def _reverse_cuts_are_the_smaller(self) -> Self:
        if (self.reverse_overlap or 0) > (self.overlap or 0):
            raise ValueError(f"reverse_overlap: it must not be more than overlap, which is {self.overlap or 0:g}")
        return self

    @model_validator(mode="after")
    def _each_pin_is_used_once(self) -> Self:
        users: dict[tuple[str, int], str] = {}
        for key, pin in self._pins():
            kind = "channel" if self.pca9685 and key.startswith("servos.") else "pin"
            try:
                number = self.servo_output(pin) if kind == "channel" else self.pin_number(pin)
            except InputError as error:
                raise ValueError(f"{key}: {error}") from None
            first = users.setdefault((kind, number), key)
            if first != key and not (first.endswith(".enable") and key.endswith(".enable")):
                raise ValueError(f"{key}: {kind} {pin} is already used by {first}")
        if self.pca9685 and not can_be_i2c(self.board, *map(self.pin_number, self.i2c_pins)):
            raise ValueError("pca9685: a Raspberry Pi has SDA on GPIO 2 and SCL on GPIO 3. Leave sda and scl out")
        return self

    @model_validator(mode="after")
    def _each_servo_has_its_own_pulses(self) -> Self:
        users: dict[int, str] = {}
        for name, servo in self.servos.items():
            first = users.setdefault(pwm_output(self.board, self.servo_output(servo.pin)), name)
            if first != name:
                raise ValueError(
                    f"servos.{name}.pin: on a Pico, pins that are 16 apart share their pulses, so pin {servo.pin} "
                    f"would follow {first}. Choose another"
                )
        return self

    def _pins(self) -> Iterator[tuple[str, Pin]]:
        if self.pca9685:
            yield from zip(("pca9685.sda", "pca9685.scl"), self.i2c_pins, strict=True)
        for name, stepper in self.steppers.items():
            for role in ("step", "direction", "enable"):
                yield f"steppers.{name}.{role}", getattr(stepper, role)
        for name, servo in self.servos.items():
            yield f"servos.{name}.pin", servo.pin
        if self.stop_pin is not None:
            yield "stop_pin", self.stop_pin
        if self.start_pin is not None:
            yield "start_pin", self.start_pin

    @property
    def step_rate(self) -> int:
        """The most steps a second that the sketch makes on this board."""
        return sketch_step_rate(self.board)

    @property
    def i2c_pins(self) -> tuple[Pin, Pin]:
        """SDA and SCL, for a PCA9685."""
        chip, (sda, scl) = self.pca9685 or Pca9685(), _USUAL_I2C[self.board]
        return sda if chip.sda is None else chip.sda, scl if chip.scl is None else chip.scl

    def pin_number(self, pin: Pin) -> int:
        """The board's own number for a pin: `A0` is 14 on an Uno and 54 on a Mega, and `GP15` is 15 on a Pico."""
        prefixes = "GPIO|GP|IO|BCM|D" if self.board in PYTHON_BOARDS else "A|D"
        if match := re.fullmatch(rf"({prefixes})?(\d{{1,9}})", str(pin).upper()):
            number = int(match[2]) + (_FIRST_ANALOG_PIN[self.board] if match[1] == "A" else 0)
            if number in PINS[self.board]:
                return number
        raise InputError(f"the {TITLES[self.board]} has no free pin {pin}: use {_FREE_PINS[self.board]}")

    def servo_output(self, pin: Pin) -> int:
        """The number of a servo's `pin`, or of its channel if there is a PCA9685."""
        if not self.pca9685:
            return self.pin_number(pin)
        if str(pin) not in map(str, PCA9685_CHANNELS):
            raise InputError(f"the PCA9685 has no channel {pin}: use 0 to {PCA9685_CHANNELS[-1]}")
        return int(pin)

    def overlap_steps(self, stepper: str) -> tuple[int, int]:
        """The overlap and the reverse overlap, rounded down."""
        overlap, quarter = self.overlap or 0, self.steppers[stepper].steps(90)
        reverse = overlap if self.reverse_overlap is None else self.reverse_overlap
        return int(overlap * quarter / 90), int(reverse * quarter / 90)

    def seconds(self, action: Action, pose: Mapping[str, Position] | None = None) -> float:
        """How long the firmware takes, or an InputError if it would refuse."""
        for name, turns in action.turns.items():
            if name in self.steppers and not abs(turns) * self.steppers[name].steps(90) <= MAX_STEPS:
                raise InputError(f"The action {action} is past the limit of {MAX_STEPS:,} steps. Split it.")
        seconds = super().seconds(action, pose)
        if 1000 * seconds > MAX_ACTION_MS:
            raise InputError(f"The action {action} takes over {MAX_ACTION_MS // 1000} s. Raise the motor's speed.")
        return seconds
