"""A stand-in for the `kociemba` package: `from cubebot.solver import compat as kociemba`."""

from . import solving

__all__ = ["solve"]


def solve(cubestring: str, patternstring: str | None = None, max_depth: int = 24) -> str:
    """The moves that solve a cube, or turn it into the pattern. A bad cube, or too low a depth, is a ValueError."""
    return str(solving.solve(cubestring, target=patternstring or None, max_length=max_depth))
