"""Runs actions on a board with our firmware, and knows at every moment which of them are done."""

from contextlib import suppress

from ....firmware.cubebot_board.limits import MAX_ACTION_MS, PULSE_RANGE
from ....support import DeviceError
from ...errors import CannotConnect, PulseOutOfRange, RobotFault
from ...motors import Action, Motors
from ...ports import AUTO, Port
from ..batch import Batch
from ..controller import HALTED, STOPPED, Controller
from . import micropython, pi
from .finding import candidates, connect
from .protocol import LOCKS, move_command, newer_commands, setup_commands
from .wiring import TITLES, Wiring

AHEAD = 3  # one action running and two waiting hide the link; more would only widen the doubt after a reset
FIRST_FIRMWARES_LOWEST_PULSE = 500  # that of cubebot 0.1.0, whose greeting is the same as today's

_WHY_LOCKED = {
    "halted": HALTED,
    "stopped": STOPPED,
    "button": "The stop button was pressed.",
    "hardware": "The board could no longer drive its servos. If they are on a PCA9685, check its wires.",
    "silent": "The board heard nothing from this computer for too long, and halted. Check the cable.",
}
_WITHOUT = {  # by the command that an older firmware lacks
    "overlap": "turns will not overlap",
    "start": "the start button does nothing",
}


class NativeController(Controller):
    wiring_model = Wiring
    stops_in_mid_turn = True
    wiring: Wiring

    _configured = False  # until then the board is only listened to
    _first_number = 0  # of the command that carried the first action of the batch
    _presses_told = 0
    unknown_commands: frozenset[str] = frozenset()  # those of the set-up that this board's firmware is too old for

    @classmethod
    def usual_wiring(cls, motors: Motors) -> Motors:
        return motors if isinstance(motors, Wiring) else Wiring.usual(motors)

    @classmethod
    def find_ports(cls) -> dict[str, str]:
        found = {each.device: each.description for each in candidates()}
        return found | ({address.url: TITLES["pi"]} if (address := pi.last_flashed()) else {})

    def open(self) -> None:
        port = pi.resolved(self.port, self.wiring.board)
        has_repl = micropython.port_to_interrupt(port, self.wiring.board)
        self.link, self.greeting = micropython.connect(has_repl) if has_repl else connect(port)
        if self.port.name == AUTO:
            self.port = Port(str(self.link.port.port))

    def describe(self) -> str:
        title = TITLES.get(self.greeting.board, self.greeting.board.title())
        return f"{title} with firmware version {self.greeting.version}, which is current"

    def check_board(self) -> None:
        boards = {self.wiring.board, self.greeting.board}
        if len(boards) > 1 and boards != {"uno", "nano"}:  # those two have the same chip and the same pins
            raise CannotConnect(
                f'The profile is wired for the board "{self.wiring.board}", but {self.port.name} greets as '
                f'"{self.greeting.board}". Use the other board, or make a profile for this one: cubebot calibrate rig'
            )
        self._check_motors()

    def _check_motors(self) -> None:
        """An ESP32 or a Pico may run the sketch or the Python program. Only the sketch greets with steppers."""
        wiring, greeting, board = self.wiring, self.greeting, f"the {TITLES[self.wiring.board]} on {self.port.name}"
        if wiring.steppers and not greeting.steppers:
            raise CannotConnect(
                f"This rig has steppers, but {board} runs cubebot's Python program, which drives servos only. Upload "
                "the sketch with the Arduino IDE, which erases MicroPython and its files: cubebot flash --sketch FOLDER"
            )
        if wiring.pca9685 and greeting.steppers:
            raise CannotConnect(
                f"This rig has a PCA9685, but {board} runs cubebot's sketch, which cannot drive one. Put MicroPython "
                f"on it, from micropython.org/download, and run: cubebot flash --board {wiring.board}"
            )
        for name, stepper in wiring.steppers.items():
            if (rate := stepper.steps(stepper.speed)) > greeting.step_rate:
                raise CannotConnect(
                    f"The stepper {name} is set to {rate:,} steps a second, but {board} makes at most "
                    f"{greeting.step_rate:,}. In the profile, lower its speed to "
                    f"{stepper.degrees(greeting.step_rate)}. Or set its driver to fewer than {stepper.microsteps} "
                    "microsteps, and the profile to match."
                )

    def configure(self) -> None:
        if not self._configured:
            self.link.insist("status", bool)
            if self.link.status.state in ("busy", "halting"):  # an earlier client left it moving
                self._bring_to_rest()
        self.check_board()
        self._configured = True
        for command in [*setup_commands(self.wiring), "clear"]:
            try:
                self.link.command(command)
            except RobotFault as fault:
                if fault.cause == "refused":
                    self._explain_refusal(command.split())
                raise
        unknown = [command for command in newer_commands(self.wiring) if not self.link.offer(command)]
        self.unknown_commands = frozenset(command.split()[0] for command in unknown)
        self._presses_told = self.link.presses

    def caveats(self) -> list[str]:
        if not self.unknown_commands:
            return []
        lacks = ", and ".join(_WITHOUT[command] for command in sorted(self.unknown_commands))
        return [f"The board has an older firmware, so {lacks}. To replace it, run: cubebot flash"]

    def start_pressed(self) -> bool:
        with self._in_use:
            self.link.insist("status", bool)
        told, self._presses_told = self._presses_told, self.link.presses
        return self._presses_told > told

    def _explain_refusal(self, words: list[str]) -> None:
        """The profile has been checked, so these are the causes that only the board can know of."""
        board = self.wiring.board
        match words:
            case ["pca9685", address, *_]:
                sda, scl = self.wiring.i2c_pins
                raise CannotConnect(
                    f"No PCA9685 answers at the address 0x{int(address):02X}. Check its power, that SDA is on pin "
                    f"{sda} and SCL on pin {scl}{', and that I2C is enabled in raspi-config' * (board == 'pi')}."
                )
            case ["servo" | "button", *_] if board == "pi":
                raise CannotConnect(
                    "The Pi cannot use its pins. There, run `sudo apt install python3-gpiozero python3-pigpio` and "
                    "`sudo pigpiod`, and end any other program that uses them. cubebot_board/log.txt has the cause."
                )
            case ["servo", _, _, _, high, *_] if self.greeting.steppers and int(high) > PULSE_RANGE[1]:
                raise PulseOutOfRange(
                    f"A servo's limits end at {high} microseconds, but the board runs the sketch, which stops at "
                    f"{PULSE_RANGE[1]}. Lower that limit, or use the Python program, which goes further."
                )
            case ["servo", _, _, low, *_] if (
                board in ("uno", "nano", "mega") and int(low) < FIRST_FIRMWARES_LOWEST_PULSE
            ):
                raise PulseOutOfRange(
                    f"A servo's limits begin at {low} microseconds, but the board has an older firmware, which stops "
                    f"at {FIRST_FIRMWARES_LOWEST_PULSE}. Raise that limit, or replace the firmware with the current "
                    f"one: cubebot flash --port {self.port.name}"
                )

    def has_real_motors(self) -> bool:
        return not self.link.says_it_has_no_motors()

    def clock(self) -> float:
        return self.link.clock()

    def keep_alive(self) -> None:
        if self._configured:
            self.link.keep_alive()

    def release(self) -> None:
        if self._configured:
            self.link.command("power 0")

    def close(self) -> None:
        self.link.port.close()

    def move(self, action: Action) -> None:
        self.perform([action])

    def _send_all(self, batch: Batch) -> None:
        link, deadline = self.link, None
        if any(action.turns for action in batch.actions) and not self._halting:
            link.submit("power 1")
        while batch.done < len(batch.actions):
            if self._halting:
                self._bring_to_rest()
            if link.status.state in LOCKS:
                raise RobotFault(_WHY_LOCKED[link.status.state], link.status.state)
            room = batch.sent < min(len(batch.actions), batch.done + min(AHEAD, self.greeting.queue))
            if room and not link.pending and link.status.state != "halting":
                if not batch.sent:
                    self._first_number = link.status.taken + 1
                link.submit(move_command(self.wiring, batch.next()))
            if not link.pump():
                continue
            if self._note_progress(batch) or link.status.begun == link.status.done:
                deadline = None
            elif deadline is None:
                deadline = link.clock() + _patience(batch.predicted[batch.done])
            elif link.clock() > deadline:
                raise RobotFault(f"The action {batch.actions[batch.done]} never ended. Reset the board.", "timeout")

    def _count_to(self, batch: Batch, number: int) -> int:
        """How many of the batch's actions were in the commands up to this one."""
        return max(0, min(batch.sent, number - self._first_number + 1))

    def _note_progress(self, batch: Batch) -> bool:
        """A status gives the time of the last finished action only: the others' were in reports that were lost."""
        status, before = self.link.status, batch.done
        done = self._count_to(batch, status.done)
        while batch.done < done:
            batch.finish(status.ms / 1000 if batch.done + 1 == done else None)
        return done > before

    def _bring_to_rest(self, *, at_once: bool = False) -> None:
        link, stopping = self.link, self.stopping.is_set
        deadline = link.clock() + _patience(MAX_ACTION_MS / 1000)
        link.insist("stop" if at_once or stopping() else "halt", lambda status: status.state in (*LOCKS, "halting"))
        while link.status.state == "halting" and not (at_once or stopping()) and link.clock() < deadline:
            link.pump()
        if link.status.state == "halting":
            link.insist("stop", lambda status: status.state in LOCKS)

    def _come_to_rest(self, batch: Batch, error: BaseException) -> int:
        link = self.link
        rig_is_sound = isinstance(error, RobotFault) and error.cause in ("refused", "journal", "halted")
        if link.alive and link.status.state not in LOCKS:  # the board's lock then holds until it is set up again
            with suppress(DeviceError):
                self._bring_to_rest(at_once=isinstance(error, DeviceError) and not rig_is_sound)
        link.pending = None
        self._note_progress(batch)
        return self._count_to(batch, link.status.begun) if link.status.state in LOCKS else batch.sent


def _patience(seconds: float) -> float:
    return 3 * seconds + 5
