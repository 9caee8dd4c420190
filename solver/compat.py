"""A stand-in for the `kociemba` package: `from cubebot.solver import compat as kociemba`."""

from ..cube import FACES, State
from . import solving
from .patterns import read_target

__all__ = ["solve"]


def solve(cubestring: str, patternstring: str | None = None, max_depth: int = 24) -> str:
    """The moves that solve a cube, or turn it into the pattern. A bad cube, or too low a depth, is a ValueError."""
    cube = State.parse(cubestring, FACES)  # programs count on an error for any other layout, and for moves
    pattern = read_target(patternstring, cube.size, FACES) if patternstring else None
    return str(solving.solve(cube, target=pattern, max_length=max_depth))
