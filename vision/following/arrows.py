"""An arrow that shows a turn on the picture of the cube."""

import numpy as np

from ...cube import FACES, Move
from ..pose import FittedCube
from ..pose.fitted_cube import SIDE_AXES

_POINTS = 17
_WELL_SEEN = 0.3  # the cosine of the angle at which a side is seen
_REACH = 0.75  # each way from the middle of a side, in half cubes
_ON_THE_FACE, _ROUND_THE_CUBE = 0.65, 1.7  # the radii of an arc


def turn_arrow(cube: FittedCube, move: Move) -> np.ndarray:
    """Pixels from the tail to the head, for a turn of a side of the fitted cube.

    The arrow runs along the layer's stickers on the neighbouring side that shows best, which leaves no doubt of its
    direction. A layer that is seen along its axis gets an arc: on its face if that shows, or else round the cube.
    """
    right, down, out = SIDE_AXES[move.face]
    clockwise = -1 if move.turns == 3 else 1
    along = np.linspace(-1, 1, _POINTS)[:, None] * clockwise
    neighbour = max((side for side in FACES if SIDE_AXES[side][2] @ out == 0), key=cube.facing)
    if cube.facing(neighbour) > _WELL_SEEN:
        normal = SIDE_AXES[neighbour][2]
        return cube.project(normal + out * (1 - 1 / cube.size) + _REACH * along * np.cross(normal, out))
    angles = along * np.pi / (2 if move.turns == 2 else 4)
    radius = _ON_THE_FACE if cube.facing(move.face) > 0 else _ROUND_THE_CUBE
    return cube.project(out + radius * (np.sin(angles) * right - np.cos(angles) * down))
