"""The cube's small relatives, and four searches for any puzzle of states, moves and a goal."""

from .boards import MagicBoard, Sliding
from .searches import LimitReached, Puzzle, Unreachable, a_star, bidirectional, breadth_first, ida_star

__all__ = [
    "LimitReached",
    "MagicBoard",
    "Puzzle",
    "Sliding",
    "Unreachable",
    "a_star",
    "bidirectional",
    "breadth_first",
    "ida_star",
]
