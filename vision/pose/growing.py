"""From one square of stickers to the whole cube that it is part of.

The square may lean towards the lens or away, and only the sides that then come into view can tell which. It may also
have slipped over an edge, or be the corner of a bigger cube. So the fit climbs: it tries the cubes that lie one cell
away or are one layer bigger, and moves to the best of them for as long as that explains more stickers.
"""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from ..finder.pyramid import Pyramid
from .fitted_cube import SIDE_AXES
from .measured_cube import MeasuredCube
from .projection import Projection

USUAL_HALF_WIDTH = 0.43  # of a sticker, in cells
_MOST_REFINEMENTS = 4
_SETTLED = 0.15  # a refinement that adds less evidence than this is the last
_CLEAR_GAIN = 0.4  # in evidence, for which a cube is given up for its neighbour
_NEW_CELLS_SHARE = 0.3  # of the evidence of the other cells, which those of a new layer must bring
_BIGGEST = 5


def grown(pyramid: Pyramid, grid: np.ndarray, size: int, half_width: float = USUAL_HALF_WIDTH) -> MeasuredCube:
    """The cube whose front has about this grid."""
    return _best(pyramid, Projection.of_front(grid, size), half_width)


def settled(pyramid: Pyramid, cube: MeasuredCube, refinements: int = _MOST_REFINEMENTS) -> MeasuredCube:
    """Refined until that no longer helps."""
    for _ in range(refinements):
        before, cube = cube, cube.refined(pyramid)
        if cube.evidence < before.evidence + _SETTLED:
            return max(before, cube, key=lambda each: each.evidence)
    return cube


def enlarged(pyramid: Pyramid, cube: MeasuredCube) -> MeasuredCube:
    """The cube itself, or the bigger one of which it is a corner."""
    while cube.projection.size < _BIGGEST and (options := list(_bigger(cube))):
        bigger = _best(pyramid, options, cube.half_width, least_promise=cube.promise / 2)
        more_cells = (bigger.projection.size / cube.projection.size) ** 2 - 1
        enough = cube.evidence * (1 + _NEW_CELLS_SHARE * more_cells)
        if bigger.evidence < enough or len(bigger.readable) < len(cube.readable):
            break
        cube = bigger
    return cube


def shifted(pyramid: Pyramid, cube: MeasuredCube) -> MeasuredCube:
    """The cube itself, or a better one that lies a cell aside."""
    options = (cube.projection.moved(axes[2], cube.projection.size) for axes in SIDE_AXES.values())
    other = _best(pyramid, options, cube.half_width)
    return other if other.evidence > cube.evidence + _CLEAR_GAIN else cube


def _bigger(cube: MeasuredCube) -> Iterator[Projection]:
    """The cubes with one more layer each way that keep the readable sides in their planes."""
    normals = np.array([SIDE_AXES[side][2] for side in cube.readable]).reshape(-1, 3)
    for corner in product((1, -1), repeat=3):
        if (normals @ corner > 0).all():
            yield cube.projection.moved(-np.array(corner) / 2, cube.projection.size + 1)


def _best(
    pyramid: Pyramid, options: Iterable[Projection], half_width: float, least_promise: float = -np.inf
) -> MeasuredCube:
    best = max((MeasuredCube.of(pyramid, each, half_width) for each in options), key=lambda cube: cube.promise)
    return settled(pyramid, best) if best.promise > least_promise else best
