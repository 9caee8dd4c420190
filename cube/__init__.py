"""States, pieces, moves, notation and colour schemes: immutable values, with no I/O.

The model is in geometry.py, moves.py, pieces.py, state.py and scheme.py: read them in that order. net.py and
notebook.py draw it. The rest reads what people type, paste or pass:

    arguments.py  whatever a program passes for a cube
    reading.py    any text, which it hands to one of the three below
    stickers.py   a state, whose form is found by state_text.py or piece_text.py, and its order by layouts.py
    notation.py   moves
    links.py      a link that carries either
"""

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
