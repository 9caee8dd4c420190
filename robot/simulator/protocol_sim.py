"""pyserial's handler for sim://."""

from .board import SimulatedBoard
from .port import Board, SimulatedPort


class Serial(SimulatedPort):
    def _new_board(self) -> Board:
        return SimulatedBoard(self.bench.profile.wiring.board, self.bench)
