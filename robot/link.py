"""A link on which each command runs exactly once, whatever bytes are lost, damaged or repeated.

The board takes only the next number in line, so a command can be sent again until a status shows it taken. Only one
is ever under way. After a reset the board takes nothing but `1 open`, so nothing old can run.
"""

import time
from collections.abc import Callable

import serial

from .errors import CannotConnect, RobotFault
from .protocol import VERSION, Greeting, Lines, Refusal, Status, frame, read_reply

READ_SECONDS = 0.01  # the port's timeout, and so the longest that a stop waits to be sent
RESEND_SECONDS = 0.05  # also the heartbeat
BOOT_SECONDS = 3.5  # the slowest bootloader, and a second greeting
MAX_TRIES = 100  # deadlines count tries, not seconds, so that a pause of this computer is not blamed on the board
RESET_SIGNS = 3  # a single line could be an old one, repeated

_REASONS = {
    "pin": "a pin is missing on this board or used twice",
    "conflict": "those motors must never move together",
    "power": "the steppers were let go, after a long silence from this computer",
    "button": "the stop button is pressed, or its pin is shorted to ground",
}


class Link:
    def __init__(self, port: serial.SerialBase) -> None:
        self.port = port
        self.clock: Callable[[], float] = getattr(port, "clock", time.monotonic)  # simulated boards keep their own time
        self.status = Status("new", 0, 0, 0, 0)
        self.pending: str | None = None  # the command that is not yet known to be taken
        self.alive = True  # until the board resets, falls silent or is unplugged: from then on nothing is sent
        self._number = 0
        self._lines = Lines()
        self._send_at = -1.0
        self._tries = self._reset_signs = 0

    def listen(self, seconds: float = BOOT_SECONDS) -> Greeting | None:
        """Wait for the firmware's greeting without a word, because bytes would hold up a bootloader."""
        deadline = self.clock() + seconds
        while self.clock() < deadline:
            for reply in self._read():
                if isinstance(reply, Greeting):
                    return reply
        return None

    def ask(self) -> Greeting | None:
        """Ask for the greeting: a board that did not reset when its port opened gives none by itself."""
        for _ in range(MAX_TRIES // 2):
            self._write("hello")
            if greeting := self.listen(RESEND_SECONDS):
                return greeting
        return None

    def submit(self, command: str) -> None:
        """Give the next number to a command. `pump` sends it, and clears `pending` when the board has it."""
        self.pending, self._number, self._send_at = command, self.status.taken + 1, -1.0

    def command(self, command: str) -> None:
        self.submit(command)
        while self.pending:
            self.pump()

    def insist(self, word: str, until: Callable[[Status], bool]) -> None:
        """Drop what is pending, and send an unnumbered command until a status shows that it has worked."""
        self.pending, self._send_at, self._tries = None, -1.0, 0
        while not (self.pump(word, until) and until(self.status)):
            pass

    def pump(self, word: str = "status", enough: Callable[[Status], bool] = bool) -> bool:
        """Send what is due, and read for a moment. Tells whether a status came."""
        if not self.alive:
            raise RobotFault("The link to the board was lost. Connect again.", "unplugged")
        if self.clock() >= self._send_at:
            self._tries += 1
            if self._tries > MAX_TRIES:
                raise self._lost("The board stopped answering. Check its USB cable and its power.", "timeout")
            self._write(f"{self._number} {self.pending}" if self.pending and not self._reset_signs else word)
            self._send_at = self.clock() + RESEND_SECONDS
        heard = any([self._take(reply) for reply in self._read()])  # noqa: C419 - every reply counts
        if heard and not self.pending and enough(self.status):
            self._tries = 0
        return heard

    def _take(self, reply: Greeting | Status | Refusal) -> bool:
        if isinstance(reply, Refusal):
            if self.pending and reply.number == self._number and reply.reason != "locked":  # a status tells of a lock
                command, self.pending = self.pending, None
                reason = _REASONS.get(reply.reason, f"reason: {reply.reason}")
                raise RobotFault(f'The board refused "{command}": {reason}. Check the rig and its profile.', "refused")
        elif isinstance(reply, Greeting) or (reply.state == "new" and self.status.taken):
            self._reset_signs += bool(self.status.taken)
            if self._reset_signs >= RESET_SIGNS:
                raise self._lost(
                    "The board restarted. The usual cause is a supply that sags: give the motors one of their own.",
                    "reset",
                )
        elif reply[1:4] >= self.status[1:4]:
            self.status, self._reset_signs = reply, 0
            if reply.taken >= self._number:
                self.pending = None
            return True
        return False

    def _read(self) -> list[Greeting | Status | Refusal]:
        try:
            data = self.port.read(self.port.in_waiting or 1)  # pyright: ignore[reportAttributeAccessIssue]
        except OSError as error:
            raise self._unplugged() from error
        return [reply for line in self._lines.feed(data) if (reply := read_reply(line))]

    def _write(self, text: str) -> None:
        try:
            self.port.write(b"\n" + frame(text))  # the first newline ends whatever a lost one left open
        except OSError as error:
            raise self._unplugged() from error

    def _unplugged(self) -> RobotFault:
        return self._lost(f"The link to {self.port.name} broke. Check the USB cable.", "unplugged")

    def _lost(self, message: str, cause: str) -> RobotFault:
        self.alive = False
        return RobotFault(message, cause)


def check_version(greeting: Greeting, port: str) -> None:
    versions = f"version {greeting.version}, and this cubebot speaks version {VERSION}"
    if greeting.version < VERSION:
        raise CannotConnect(f"The board on {port} has an old firmware, {versions}. Run: cubebot flash --port {port}")
    if greeting.version > VERSION:
        raise CannotConnect(f"The board on {port} has a newer firmware, {versions}. Upgrade cubebot.")
