"""A stand-in for the `kociemba` package: `from cubebot.solver import compat as kociemba`."""

from ..cube import FACES, State
from ..cube.arguments import StateLike, as_state
from . import solving
from .patterns import read_target

__all__ = ["solve"]


def solve(cubestring: StateLike, patternstring: StateLike | None = None, max_depth: int = 24) -> str:
    """The moves that solve a cube, or turn it into the pattern. A bad cube, or too low a depth, is a ValueError."""
    # Programs count on an error for text in any other layout, and for moves.
    cube = State.parse(cubestring, FACES) if isinstance(cubestring, str) else as_state(cubestring)
    pattern = read_target(patternstring, cube.size, FACES) if patternstring else None
    return str(solving.solve(cube, target=pattern, max_length=max_depth))
