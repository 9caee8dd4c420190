"""A pyserial port with a simulated board and a bench at its other end.

Time passes while the client reads, so a run takes a moment and repeats exactly. But a host that falls silent for
seconds must not get away with it here and drop the cube on a real rig, so such a silence passes on the board too.
"""

import time
from abc import abstractmethod
from random import Random
from typing import Protocol

import serial

from ...cube import State, read_cube
from ...firmware.cubebot_board.limits import SILENCE_MS
from ...support import InputError
from ..controllers.native.protocol import ASK_FOR_MOTORS, NO_MOTORS, Lines, Status, frame, read_reply, unframe
from ..profile import preset
from .bench import Bench
from .faults import Cable, Options

STRIDE_SECONDS = 0.01
PRESS_SECONDS = 0.06
LONGEST_READ_SECONDS = 60.0  # where the client sets no timeout


class SimulatedChip(Protocol):
    @property
    def seconds(self) -> float: ...
    def run(self, data: bytes, seconds: float) -> bytes: ...
    def reset(self) -> None: ...
    def hang(self) -> None: ...
    def ground(self, pin: int | None) -> None: ...
    def close(self) -> None: ...


def prepare_bench(bench: Bench, options: Options) -> None:
    """Set a bench up as a URL says."""
    if options.state is not None:
        try:
            bench.cube = read_cube(options.state, size=bench.profile.cube_sizes[0]).state
        except InputError as error:
            raise InputError(f"The state in the port's URL is no cube. {error}") from error
    if bench.cube:
        bench.profile.check_holds(bench.cube)
    mechanism = bench.mechanism
    mechanism.backlash = options.backlash or mechanism.backlash
    mechanism.cut = options.cut or mechanism.cut
    mechanism.reverse_cut = options.reverse_cut or min(mechanism.reverse_cut, mechanism.cut)
    if options.button and bench.wiring.stop_pin is None:
        raise InputError("The port's URL presses a stop button, but the rig has none. Give its profile a stop_pin.")
    bench.stall_speed = options.stall or bench.stall_speed


class SimulatedSerial(serial.SerialBase):
    bench: Bench
    board: SimulatedChip
    notices_silence = False  # a client of its own is promised a clock that stands still
    _fitted = False

    @abstractmethod
    def _new_board(self) -> SimulatedChip: ...

    def fit(self, bench: Bench, mishaps: dict[str, int]) -> None:
        """Say, before opening, what is on the board's pins. Each of the mishaps is removed when it strikes."""
        self.bench, self._mishaps, self._fitted = bench, mishaps, True
        self.notices_silence = True

    def open(self) -> None:
        self._options = Options.of(self.port or "")
        if not self._fitted:  # another program's own pyserial code has opened the URL
            rig = preset(self._options.rig or "six-motor")
            self.bench = Bench(rig, State.solved(rig.cube_sizes[0]), seed=self._options.seed)
            self.bench.loads_itself, self._mishaps = True, self._options.mishaps()
            prepare_bench(self.bench, self._options)
        rng = self._rng = Random(self._options.seed)
        self._down, self._up = Cable(self._options, rng), Cable(self._options, rng)
        self._sent, self._received = b"", bytearray()
        self._host_lines, self._board_lines = Lines(), Lines()
        self._move_numbers: list[int] = []
        self._due: dict[str, float] = {}
        self._unplugged = False
        self._jammed: str | None = None  # by the mishap silent or babble
        self.bench.plug_in()
        self.board = self._new_board()
        self._last_used = time.monotonic()
        self.is_open = True

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.board.close()

    def clock(self) -> float:
        """The board's seconds since the port was opened."""
        return self.board.seconds

    @property
    def in_waiting(self) -> int:
        self._check()
        if not self._received:
            self._run(0.001)  # or a client that polls would wait for ever
        return len(self._received)

    def read(self, size: int = 1) -> bytes:  # pyright: ignore[reportIncompatibleMethodOverride]
        self._check()
        end = self.clock() + (LONGEST_READ_SECONDS if self.timeout is None else self.timeout or 0.001)
        while len(self._received) < size and (left := end - self.clock()) > 1e-6:
            self._run(min(left, STRIDE_SECONDS))
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def write(self, data: bytes) -> int:  # pyright: ignore[reportIncompatibleMethodOverride]
        self._check()
        data = bytes(data)
        for line in self._host_lines.feed(data):
            self._overhear(unframe(line) or "")
        self._sent += self._down.carry(data)
        return len(data)

    def reset_input_buffer(self) -> None:
        self._received.clear()

    def _ignore(self) -> None:
        """Nothing here has a baud rate or a modem line."""

    _reconfigure_port = _update_dtr_state = _update_rts_state = _update_break_state = reset_output_buffer = _ignore

    def _check(self) -> None:
        if not self.is_open:
            raise serial.PortNotOpenError
        if self._unplugged:
            raise serial.SerialException("the simulated cable was unplugged")
        if self.notices_silence and time.monotonic() - self._last_used > SILENCE_MS / 1000:
            noticed = self.clock() + SILENCE_MS / 1000 + 0.1
            while self.clock() < noticed:
                self._run(STRIDE_SECONDS)
        self._last_used = time.monotonic()

    def _press_start(self) -> None:
        wiring, self.bench.pressing_start = self.bench.wiring, False
        for pin in (None, wiring.pin_number(wiring.start_pin or 0), None):
            self.board.ground(pin)
            until = self.clock() + PRESS_SECONDS
            while self.clock() < until:
                self._run(STRIDE_SECONDS)

    def _run(self, seconds: float) -> None:
        if self.bench.pressing_start:
            self._press_start()
        sent, self._sent = self._sent, b""
        began = self.clock()
        said = self.board.run(b"" if self._jammed else sent, seconds)
        if self._jammed:  # a byte a millisecond is 9600 baud
            said = self._rng.randbytes(round(1000 * (self.clock() - began))) if self._jammed == "babble" else b""
        self._last_used = time.monotonic()
        self._received += self._up.carry(said)
        if self._mishaps:
            self._note_progress(said)
        for name in [name for name, at in self._due.items() if at <= self.clock()]:
            del self._due[name]
            self._strike(name)

    def _overhear(self, line: str) -> None:
        match line.split():
            case [word] if word == ASK_FOR_MOTORS:  # answered here, since the emulated firmware cannot know
                self._received += self._up.carry(b"\n" + frame(NO_MOTORS))
            case [number, "move", *_] if number.isdecimal() and self._mishaps and self.bench.mechanism.loaded:
                if int(number) not in self._move_numbers:
                    self._move_numbers.append(int(number))

    def _note_progress(self, said: bytes) -> None:
        begun = self._actions_begun(said)
        for name in [name for name, number in self._mishaps.items() if number <= begun]:
            del self._mishaps[name]
            self._due[name] = self.clock() + (0 if name == "slip" else self._options.after)

    def _actions_begun(self, said: bytes) -> int:
        """As far as this shows. They count from when the rig has taken hold of the cube, as a plan's do."""
        replies = map(read_reply, self._board_lines.feed(said))
        latest = max((reply.begun for reply in replies if isinstance(reply, Status)), default=0)
        return sum(number <= latest for number in self._move_numbers) - len(self.bench.profile.mechanics.load)

    def _strike(self, mishap: str) -> None:
        wiring = self.bench.wiring
        if mishap == "slip":
            self.bench.mechanism.slip()
        elif mishap == "hang":
            self.board.hang()
        elif mishap in ("silent", "babble"):
            self._jammed = mishap
        elif mishap == "button":
            self.board.ground(wiring.pin_number(wiring.stop_pin or 0))
        else:
            self.board.reset()  # without its cable, a board has no power either
            self._unplugged = mishap == "unplug"
            self._check()
