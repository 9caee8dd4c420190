"""The lines that pass between the host and the board. docs/protocol.md describes them."""

from dataclasses import dataclass
from typing import NamedTuple

from ....firmware.cubebot_board.limits import SERVO_LETTERS, STEPPER_LETTERS, VERSION
from ....firmware.cubebot_board.lines import Lines as Lines
from ....firmware.cubebot_board.lines import frame as frame
from ....firmware.cubebot_board.lines import unframe
from ...motors import Action
from .wiring import Wiring

BAUD = 115_200
LOCKS = ("halted", "silent", "stopped", "button", "hardware")
ASK_FOR_MOTORS, NO_MOTORS = "motors?", "motors none"


class Greeting(NamedTuple):
    version: int
    board: str = ""  # all but the version are left out when that is not ours
    steppers: int = 0
    servos: int = 0
    queue: int = 0
    step_rate: int = 0


class Status(NamedTuple):
    """Each number is the latest command to get that far, so any one line makes up for all that were lost."""

    state: str
    taken: int
    begun: int
    done: int
    ms: int  # how long the last finished move took, from the end of any that it overlapped
    presses: int = 0  # of the start button, since the board started


class Refusal(NamedTuple):
    number: int
    reason: str


@dataclass(frozen=True)
class NoMotors:
    """The board says that it drives no real motors."""


Reply = Greeting | Status | Refusal | NoMotors


def read_reply(line: bytes) -> Reply | None:
    words = (unframe(line) or "").split()
    match [int(word) if word.isdecimal() else word for word in words]:
        case ["cubebot", int(version), *_] if version != VERSION:
            return Greeting(version)
        case ["cubebot", int(version), str(board), int(steppers), int(servos), int(queue), int(step_rate), *_]:
            return Greeting(version, board, steppers, servos, queue, step_rate)
        case ["motors", "none"]:
            return NoMotors()
        case ["refused", int(number), str(reason)]:
            return Refusal(number, reason)
        case [str(state), int(taken), int(begun), int(done), int(ms), int(presses), *_]:
            return Status(state, taken, begun, done, ms, presses)
        case [str(state), int(taken), int(begun), int(done), int(ms), *_]:
            return Status(state, taken, begun, done, ms)
    return None


def motor_letters(wiring: Wiring) -> dict[str, str]:
    return dict(
        [*zip(wiring.steppers, STEPPER_LETTERS, strict=False), *zip(wiring.servos, SERVO_LETTERS, strict=False)]
    )


def setup_commands(wiring: Wiring) -> list[str]:
    letters = motor_letters(wiring)
    commands: list[tuple[str | int, ...]] = [("open",)]
    for name, stepper in wiring.steppers.items():
        pins = map(wiring.pin_number, (stepper.step, stepper.direction, stepper.enable))
        motion = map(stepper.steps, (stepper.speed, stepper.acceleration, stepper.overshoot))
        commands.append(("stepper", letters[name], *pins, int(stepper.reversed), int(wiring.enable_high), *motion))
    if chip := wiring.pca9685:
        commands.append(("pca9685", chip.address, chip.frequency, *map(wiring.pin_number, wiring.i2c_pins)))
    for name, servo in wiring.servos.items():
        motion = servo.speed, servo.overshoot, servo.settle_ms
        commands.append(("servo", letters[name], wiring.servo_output(servo.pin), *servo.limits, *motion))
    for name, letter in letters.items():
        if others := sorted({letters[second] for first, second in wiring.conflicts if first == name}):
            commands.append(("conflict", letter, *others))
    if wiring.stop_pin is not None:
        commands.append(("button", wiring.pin_number(wiring.stop_pin)))
    return [" ".join(map(str, words)) for words in commands]


def newer_commands(wiring: Wiring) -> list[str]:
    """The rest of the set-up. An older firmware does not know these, and the rig works without them."""
    letters, commands = motor_letters(wiring), []
    if wiring.overlap:
        commands += ["overlap {} {} {}".format(letters[name], *wiring.overlap_steps(name)) for name in wiring.steppers]
    if wiring.start_pin is not None:
        commands.append(f"start {wiring.pin_number(wiring.start_pin)}")
    return commands


def move_command(wiring: Wiring, action: Action) -> str:
    letters, words = motor_letters(wiring), ["move"]
    words += [f"{letters[name]}{wiring.steppers[name].steps(90 * turns)}" for name, turns in action.turns.items()]
    words += [f"{letters[name]}{wiring.servos[name].pulse(position)}" for name, position in action.positions.items()]
    if not action.overshoot:
        words.append("O0")
    return " ".join(words)
