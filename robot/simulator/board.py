"""The board behind sim://: the Python program that real servo rigs run, on a virtual clock and the bench's pins.

tests/robot/test_conformance.py holds it and the Arduino sketch to the same behaviour.
"""

from ...firmware.cubebot_board.limits import PYTHON_BOARDS, sketch_step_rate
from ...firmware.cubebot_board.program import Program
from .bench import Bench
from .outputs import Outputs

BOOT_MS, WATCHDOG_MS = 100, 500
STEPPING_MS = 4  # how often the bench is told of a stepper's steps


class SimulatedBoard:
    def __init__(self, kind: str, bench: Bench) -> None:
        has_sketch = kind not in PYTHON_BOARDS or bench.wiring.steppers
        self._kind, self._step_rate = kind, sketch_step_rate(kind) if has_sketch else 0
        self.outputs = Outputs(bench)
        self.reset()

    @property
    def seconds(self) -> float:
        return self.outputs.ms / 1000

    def reset(self) -> None:
        self.outputs.release()
        self.program = Program(self._kind, self.outputs, self._step_rate)
        self._awake_at = self.outputs.ms + BOOT_MS
        self._reset_at: int | None = None

    def hang(self) -> None:
        self._reset_at = self.outputs.ms + WATCHDOG_MS

    def ground(self, pin: int | None) -> None:
        self.outputs.grounded = pin

    def close(self) -> None:
        pass

    def run(self, data: bytes, seconds: float) -> bytes:
        """Take these bytes, then run for so long, or until there is something to say."""
        if self._is_running:
            self.program.receive(data)
        end = self.outputs.ms + max(1, round(1000 * seconds))
        while not (said := self.program.replies()) and self.outputs.ms < end:
            self._advance(end)
        return said

    @property
    def _is_running(self) -> bool:
        return self.outputs.ms >= self._awake_at and self._reset_at is None

    def _advance(self, end: int) -> None:
        """Go on to the next moment at which something happens."""
        now, program = self.outputs.ms, self.program
        moments = [end, self._reset_at, self.outputs.next_frame, *(self._awake_at + ms for ms in program.deadlines)]
        if program.motors.stepping:
            moments.append(now + STEPPING_MS)
        self.outputs.move_clock(min(moment for moment in moments if moment and moment > now))
        if self.outputs.ms == self._reset_at:
            self.reset()
        if self._is_running:
            self.program.advance_to(self.outputs.ms - self._awake_at)
        self.outputs.settle()
