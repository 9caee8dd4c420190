"""A link on which each command runs exactly once, whatever bytes are lost, damaged or repeated.

The board takes only the next number in line, so a command can be sent again until a status shows it taken. Only one
is ever under way. After a reset the board takes nothing but `1 open`, so nothing old can run.
"""

import re
import threading
import time
from collections import deque
from collections.abc import Callable

import serial

from ....support import DeviceError
from ...errors import BoardRestarted, RobotFault
from .protocol import ASK_FOR_MOTORS, Greeting, Lines, NoMotors, Refusal, Reply, Status, frame, read_reply

READ_SECONDS = 0.01  # the port's timeout, and so the longest that a stop waits to be sent
RESEND_SECONDS = 0.05
QUIET_SECONDS = 0.2  # after so long with nothing to send, the heartbeat asks for a status
BOOT_SECONDS = 3.5  # the slowest bootloader, and a second greeting
MAX_TRIES = 100  # deadlines count tries, not seconds, so that a pause of this computer is not blamed on the board
RESET_SIGNS = 3  # a single line could be an old one, repeated
_HEARTBEAT_BYTES = 1000  # more than it is ever sent, so that no reply piles up in the port

# Our firmware refuses this line as damaged. It has no letter or digit, so no other sketch can take it for a move.
PROBE = b"\n*\n"
PROBES, PROBE_SECONDS = 5, 0.5
_SOUNDS_LIKE_OURS = re.compile(rb"refused 0|0 damaged|\*[0-9A-F]{8}")  # any of these may be all that noise has left

_REASONS = {
    "pin": "a pin is missing on this board or used twice",
    "conflict": "those motors must never move together",
    "power": "the steppers were let go, after a long silence from this computer",
    "hardware": "its pins or its PCA9685 do not answer",
    "button": "the stop button is pressed, or its pin is shorted to ground",
}


class Link:
    def __init__(self, port: serial.SerialBase) -> None:
        self.port = port
        self.clock: Callable[[], float] = getattr(port, "clock", time.monotonic)  # a port may keep a time of its own
        self.status = Status("new", 0, 0, 0, 0)
        self.pending: str | None = None  # the command that is not yet known to be taken
        self.alive = True  # until the board resets, falls silent or is unplugged: from then on nothing is sent
        self.presses = 0  # of the start button
        self._number = 0
        self._offered: int | None = None  # the number of the latest command that the firmware need not know
        self._was_unknown = False
        self._lines = Lines()
        self._send_at = -1.0
        self._tries = self._reset_signs = 0
        self._port_lock = threading.RLock()  # the heartbeat comes from another thread
        self._written_at = time.monotonic()
        self._unread: deque[Reply] = deque(maxlen=2 * RESET_SIGNS)  # the latest that the heartbeat has heard
        self._heartbeat_fault: DeviceError | None = None

    def listen(self, seconds: float = BOOT_SECONDS) -> Greeting | None:
        """Wait for the firmware's greeting without a word, because bytes would hold up a bootloader."""
        deadline = self.clock() + seconds
        while self.clock() < deadline:
            for reply in self._read():
                if isinstance(reply, Greeting):
                    return reply
        return None

    def ask(self) -> Greeting | None:
        """A board that did not reset gives no greeting by itself. Only one that sounds like ours is asked for it."""
        if not any(self._answers_the_probe() for _ in range(PROBES)):
            return None
        for _ in range(MAX_TRIES // 2):
            self._write("hello")
            if greeting := self.listen(RESEND_SECONDS):
                return greeting
        return None

    def says_it_has_no_motors(self) -> bool:
        """A real board refuses the question. It is asked several times, since the answer could be lost on the way."""
        for _ in range(MAX_TRIES // 10):
            self._write(ASK_FOR_MOTORS)
            deadline = self.clock() + RESEND_SECONDS
            while self.clock() < deadline:
                if NoMotors() in self._read():
                    return True
        return False

    def keep_alive(self) -> None:
        """Keep the board from taking a busy host for a dead one. What comes back is left for `pump` to act on."""
        with self._port_lock:
            if self.alive and not self._heartbeat_fault and time.monotonic() - self._written_at > QUIET_SECONDS:
                try:
                    self._write("status")
                    self._unread.extend(self._read(_HEARTBEAT_BYTES))
                except DeviceError as fault:
                    self._heartbeat_fault = fault

    def submit(self, command: str) -> None:
        """Give the next number to a command. `pump` sends it, and clears `pending` when the board has it."""
        self.pending, self._number, self._send_at = command, self.status.taken + 1, -1.0

    def command(self, command: str) -> None:
        self.submit(command)
        while self.pending:
            self.pump()

    def offer(self, command: str) -> bool:
        """As `command`, for one that an older firmware does not know. Tells whether this one does.

        If not, a harmless command uses the number up, so that a late refusal cannot be blamed on the next one.
        """
        self._offered, self._was_unknown = self.status.taken + 1, False
        self.command(command)
        return not self._was_unknown

    def insist(self, word: str, until: Callable[[Status], bool]) -> None:
        """Drop what is pending, and send an unnumbered command until a status shows that it has worked."""
        self.pending, self._send_at, self._tries = None, -1.0, 0
        while not (self.pump(word, until) and until(self.status)):
            pass

    def pump(self, word: str = "status", enough: Callable[[Status], bool] = bool) -> bool:
        """Send what is due, and read for a moment. Tells whether a status came."""
        if fault := self._heartbeat_fault:
            self._heartbeat_fault = None
            raise fault
        if not self.alive:
            raise RobotFault("The link to the board was lost. Connect again.", "unplugged")
        if self.clock() >= self._send_at:
            self._tries += 1
            if self._tries > MAX_TRIES:
                raise self._lost(f"The board stopped answering. Check {self._suspects}.", "timeout")
            self._write(f"{self._number} {self.pending}" if self.pending and not self._reset_signs else word)
            self._send_at = self.clock() + RESEND_SECONDS
        heard = any([self._take(reply) for reply in self._read()])  # noqa: C419 - every reply counts
        if heard and not self.pending and enough(self.status):
            self._tries = 0
        return heard

    def _answers_the_probe(self) -> bool:
        heard, deadline = b"", self.clock() + PROBE_SECONDS
        try:
            self.port.write(PROBE)
            while self.clock() < deadline and not _SOUNDS_LIKE_OURS.search(heard):
                heard += self.port.read(64) or b""
        except OSError as error:
            raise self._unplugged() from error
        return bool(_SOUNDS_LIKE_OURS.search(heard))

    def _take(self, reply: Reply) -> bool:
        if isinstance(reply, NoMotors):
            return False
        if isinstance(reply, Refusal):
            if self.pending and reply.number == self._number == self._offered and reply.reason == "syntax":
                self.pending, self._was_unknown = "clear", True
            elif self.pending and reply.number == self._number and reply.reason != "locked":  # a status tells of that
                command, self.pending = self.pending, None
                reason = _REASONS.get(reply.reason, f"reason: {reply.reason}")
                raise RobotFault(f'The board refused "{command}": {reason}. Check the rig and its profile.', "refused")
        elif isinstance(reply, Greeting) or (reply.state == "new" and self.status.taken):
            self._reset_signs += bool(self.status.taken)
            if self._reset_signs >= RESET_SIGNS:
                self.alive = False
                raise BoardRestarted
        elif reply[1:4] >= self.status[1:4]:
            self.status, self._reset_signs = reply, 0
            self.presses = max(self.presses, reply.presses)  # an old line may come again
            if reply.taken >= self._number:
                self.pending = None
            return True
        return False

    def _read(self, size: int = 0) -> list[Reply]:
        with self._port_lock:
            try:
                data = self.port.read(size or self.port.in_waiting or 1)  # pyright: ignore[reportAttributeAccessIssue]
            except OSError as error:
                raise self._unplugged() from error
            replies = [*self._unread, *filter(None, map(read_reply, self._lines.feed(data)))]
            self._unread.clear()
            return replies

    def _write(self, text: str) -> None:
        with self._port_lock:
            self._written_at = time.monotonic()
            try:
                self.port.write(b"\n" + frame(text))  # the first newline ends whatever a lost one left open
            except OSError as error:
                raise self._unplugged() from error

    @property
    def _suspects(self) -> str:
        is_a_pi = str(self.port.name).lower().startswith("pi://")
        return "the network, and the Pi's power" if is_a_pi else "the USB cable, and the board's power"

    def _unplugged(self) -> RobotFault:
        return self._lost(f"The link to {self.port.name} broke. Check {self._suspects}.", "unplugged")

    def _lost(self, message: str, cause: str) -> RobotFault:
        self.alive = False
        return RobotFault(message, cause)
