"""pyserial's handler for emulator://."""

from ...firmware.emulator import Emulator
from .port import Board, SimulatedPort


class Serial(SimulatedPort):
    def _new_board(self) -> Board:
        return Emulator(self.bench.profile.wiring.board, self.bench)
