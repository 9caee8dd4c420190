"""Search and its tables. It knows move sets and costs, never rigs."""

from .patterns import PATTERNS, read_target
from .solution import Interrupted, LengthNotMet, Solution
from .solving import load, solve, solve_optimally

__all__ = ["PATTERNS", "Interrupted", "LengthNotMet", "Solution", "load", "read_target", "solve", "solve_optimally"]
