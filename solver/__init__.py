"""Search and its tables. It knows move sets and costs, never rigs."""

from importlib import import_module
from typing import TYPE_CHECKING

from .patterns import PATTERNS, read_target
from .reports import Phase, SearchReport
from .solution import Interrupted, LengthNotMet, Solution

if TYPE_CHECKING:
    from .solving import load, solve, solve_optimally

__all__ = [
    "PATTERNS",
    "Interrupted",
    "LengthNotMet",
    "Phase",
    "SearchReport",
    "Solution",
    "load",
    "read_target",
    "solve",
    "solve_optimally",
]


def __getattr__(name: str) -> object:
    """The searches load numba, which takes a while. The beginner's method does without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".solving", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
