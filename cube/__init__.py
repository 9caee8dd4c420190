"""States, pieces, moves, notation and colour schemes: immutable values, with no I/O."""

from .geometry import FACES
from .moves import MOVES, Move, Moves
from .pieces import IllegalCube, Pieces
from .reading import AmbiguousCube, GivenCube, read_cube
from .scheme import COLOURS, STANDARD_SCHEME, Scheme
from .state import State

__all__ = [
    "COLOURS",
    "FACES",
    "MOVES",
    "STANDARD_SCHEME",
    "AmbiguousCube",
    "GivenCube",
    "IllegalCube",
    "Move",
    "Moves",
    "Pieces",
    "Scheme",
    "State",
    "read_cube",
]
