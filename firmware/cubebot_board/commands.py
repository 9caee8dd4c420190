"""What each numbered command means. Each is checked whole, in the sketch's order, before any of it happens."""

from . import limits
from .hardware import Hardware
from .limits import PINS, PULSE_RANGE, PYTHON_PULSE_RANGE, SERVO_LETTERS, STEPPER_LETTERS
from .motion import ms_for
from .motors import Motors, Move, Servo, Stepper
from .pca9685 import Pca9685
from .runner import Runner

DEBOUNCE_MS = 2  # motor wires put spikes on a button's
PRESS_MS = 30  # longer than the start button bounces

_LETTERS = STEPPER_LETTERS + SERVO_LETTERS
_PIN, _FLAG = (0, 255), (0, 1)
_STEPPER_MOTION = (1, limits.MAX_STEP_ACCELERATION), (0, limits.MAX_OVERSHOOT_STEPS)
_OVERLAP = (0, limits.MAX_STEPS // 2)
_SERVO_MOTION = (100, 20000), (0, 300), (25, 2000)


class Refused(Exception):
    """Its argument is the reason."""


class Commands:
    def __init__(self, kind: str, hardware: Hardware, motors: Motors, runner: Runner, step_rate: int) -> None:
        self._kind, self._hardware, self._motors, self._runner = kind, hardware, motors, runner
        self._step_rate = step_rate
        self.opened = False
        self.presses = self._start_steady_at = 0
        self._forget_set_up()

    def button_is_down(self) -> bool:
        if self._button is None or not self._hardware.is_low(self._button):
            return False
        self._hardware.sleep_ms(DEBOUNCE_MS)
        return self._hardware.is_low(self._button)

    def notices_a_press(self, ms: int) -> bool:
        """Of the start button. It is counted once, however long it lasts."""
        if self.start_button is None or self._hardware.is_low(self.start_button) == self._start_is_held:
            self._start_steady_at = ms
        elif ms - self._start_steady_at >= PRESS_MS:
            self._start_steady_at, self._start_is_held = ms, not self._start_is_held
            self.presses += self._start_is_held
            return self._start_is_held
        return False

    def obey(self, words: "list[str]", ms: int) -> None:
        name, rest = (words[0], words[1:]) if words else ("", [])
        _require(self.opened or name == "open", "closed")
        if name == "move":
            self._runner.enqueue(self._checked_move(rest), ms)
            return
        _require(not self._runner.queue, "busy")
        _require(name in _SET_UP, "syntax")
        try:
            _SET_UP[name](self, rest)
        except OSError:
            raise Refused("hardware")  # noqa: B904 - MicroPython would print a warning for `from`
        self._runner.count_command()

    def _forget_set_up(self) -> None:
        self._conflicts: set[str] = set()  # pairs of letters
        self._button: int | None = None
        self.start_button: int | None = None
        self._start_is_held = True  # so that a button which is stuck never counts as pressed
        self._used_pins: set[int] = set()

    def _open(self, words: "list[str]") -> None:
        _require(not words, "syntax")
        self._forget_set_up()
        self._motors.forget()
        self.opened = True

    def _add_stepper(self, words: "list[str]") -> None:
        letter = self._new_letter(words, STEPPER_LETTERS)
        _require(self._step_rate, "motor")
        new = Stepper(_numbers(words[1:], _PIN, _PIN, _PIN, _FLAG, _FLAG, (1, self._step_rate), *_STEPPER_MOTION))
        enables = [(old.enable, old.enable_high) for old in self._motors.steppers.values()]
        pins = [new.step, new.direction] + ([] if (new.enable, new.enable_high) in enables else [new.enable])
        self._require_free(pins)
        self._motors.add_stepper(letter, new)
        self._used_pins.update(pins)

    def _add_servo(self, words: "list[str]") -> None:
        letter = self._new_letter(words, SERVO_LETTERS)
        pulse = PULSE_RANGE if self._step_rate else PYTHON_PULSE_RANGE
        new = Servo(_numbers(words[1:], _PIN, pulse, pulse, *_SERVO_MOTION))
        _require(new.low < new.high, "range")
        on_a_pin = self._motors.servo_outputs is self._hardware
        if on_a_pin:
            self._require_free([new.pin])
        else:
            _require(new.pin in limits.PCA9685_CHANNELS, "pin")
        outputs = [limits.pwm_output(self._kind, old.pin) for old in self._motors.servos.values()]
        _require(limits.pwm_output(self._kind, new.pin) not in outputs, "pin")
        self._motors.add_servo(letter, new)
        if on_a_pin:
            self._used_pins.add(new.pin)

    def _add_pca9685(self, words: "list[str]") -> None:
        _require(not self._step_rate, "syntax")
        address, frequency, sda, scl = _numbers(words, limits.PCA9685_ADDRESSES, limits.PCA9685_FREQUENCIES, _PIN, _PIN)
        _require(not self._motors.servos and self._motors.servo_outputs is self._hardware, "motor")
        _require(limits.can_be_i2c(self._kind, sda, scl), "pin")
        self._require_free([sda, scl])
        self._motors.servo_outputs = Pca9685(self._hardware, address, frequency, sda, scl)
        self._used_pins.update([sda, scl])

    def _add_conflict(self, words: "list[str]") -> None:
        _require(len(words) > 1 and all(len(word) == 1 and word in _LETTERS for word in words), "syntax")
        self._conflicts.update(words[0] + other for other in words[1:] if other != words[0])

    def _allow_overlap(self, words: "list[str]") -> None:
        _require(words and len(words[0]) == 1 and words[0] in STEPPER_LETTERS, "syntax")
        _require(self._is_known(words[0]), "motor")
        steps, reverse_steps = _numbers(words[1:], _OVERLAP, _OVERLAP)
        _require(reverse_steps <= steps, "range")
        stepper = self._motors.steppers[words[0]]
        motion = stepper.speed, stepper.acceleration
        stepper.leads = ms_for(steps, *motion), ms_for(reverse_steps, *motion)

    def _add_button(self, words: "list[str]") -> None:
        self._button = self._button_pin(words, self._button)

    def _add_start_button(self, words: "list[str]") -> None:
        self.start_button = self._button_pin(words, self.start_button)

    def _button_pin(self, words: "list[str]", earlier: "int | None") -> int:
        pins = _numbers(words, _PIN)
        _require(earlier is None, "pin")
        self._require_free(pins)
        self._hardware.pull_up(pins[0])
        self._used_pins.update(pins)
        return pins[0]

    def _set_power(self, words: "list[str]") -> None:
        on = bool(_numbers(words, _FLAG)[0])
        _require(not (on and self._runner.lock), "locked")
        self._motors.power(on)

    def _clear(self, words: "list[str]") -> None:
        _require(not words, "syntax")
        _require(not self.button_is_down(), "button")
        self._runner.lock = ""

    def _new_letter(self, words: "list[str]", letters: str) -> str:
        _require(words and len(words[0]) == 1 and words[0] in letters, "syntax")
        _require(not self._is_known(words[0]), "motor")
        return words[0]

    def _is_known(self, letter: str) -> bool:
        return letter in self._motors.steppers or letter in self._motors.servos

    def _require_free(self, pins: "list[int]") -> None:
        _require(len(set(pins)) == len(pins), "pin")
        _require(all(pin in PINS[self._kind] and pin not in self._used_pins for pin in pins), "pin")

    def _checked_move(self, words: "list[str]") -> Move:
        goals, servos, queue = {}, self._motors.servos, self._runner.queue
        for word in words:
            letter = word[0]
            _require(letter in _LETTERS + "TO" and letter not in goals, "syntax")
            _require(letter in "TO" or self._is_known(letter), "motor")
            goals[letter] = number(word[1:], self._range_of(letter))
        least_ms, overshoot = goals.pop("T", 0), goals.pop("O", 1)
        _require(not self._runner.lock, "locked")
        _require(not any(pair[0] in goals and pair[1] in goals for pair in self._conflicts), "conflict")
        limp = [letter for letter in goals if letter in servos and not servos[letter].pulse]
        _require(len(goals) == 1 or all(any(letter in move.goals for move in queue) for letter in limp), "start")
        _require(self._motors.powered or all(letter in servos for letter in goals), "power")
        _require(len(queue) < limits.QUEUE, "full")
        return Move(self._runner.taken + 1, goals, least_ms, overshoot)

    def _range_of(self, letter: str) -> "tuple[int, int]":
        servo = self._motors.servos.get(letter)
        if servo:
            return servo.low, servo.high
        return {"T": (0, limits.MAX_ACTION_MS), "O": _FLAG}.get(letter, (-limits.MAX_STEPS, limits.MAX_STEPS))


_SET_UP = {
    "open": Commands._open,
    "stepper": Commands._add_stepper,
    "servo": Commands._add_servo,
    "pca9685": Commands._add_pca9685,
    "conflict": Commands._add_conflict,
    "overlap": Commands._allow_overlap,
    "button": Commands._add_button,
    "start": Commands._add_start_button,
    "power": Commands._set_power,
    "clear": Commands._clear,
}


def number(word: str, allowed: "tuple[int, int]") -> int:
    digits = word[1:] if word.startswith("-") else word
    _require(digits.isdigit() and len(digits) <= 9, "syntax")
    _require(allowed[0] <= int(word) <= allowed[1], "range")
    return int(word)


def _numbers(words: "list[str]", *ranges: "tuple[int, int]") -> "list[int]":
    numbers = [number(word, allowed) for word, allowed in zip(words, ranges)]
    _require(len(words) == len(ranges), "syntax")
    return numbers


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)
