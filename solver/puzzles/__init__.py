"""The cube's small relatives, and four searches for any puzzle of states, moves and a goal."""

from .boards import MagicBoard, Sliding
from .searches import FoundPath, LimitReached, Puzzle, Unreachable, a_star, bidirectional, breadth_first, ida_star

__all__ = [
    "FoundPath",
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
