"""Search and its tables. It knows move sets and costs, never rigs. docs/how-the-solver-works.md has pictures.

Start with solving.py, which picks the search and checks its answer.

    The 3x3       search.py runs two_phase.py and phase2.py, or optimal.py, on problem.py and nodes.py
    Its tables    facelets.py, coordinates.py, pruning.py, move_masks.py
    Other cubes   pocket.py for the 2x2, and revenge/ for the 4x4
    Other aims    weighted/ for a robot's time, beginner/ for a person, and puzzles/ for the cube's relatives
    Answers       solution.py, reports.py, counts.py
    On disk       store.py, cache.py, inventory.py
    Compiling     kernels.py, intrinsics.py, numba_cache.py
"""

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
