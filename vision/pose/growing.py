"""From one square of stickers to the whole cube that it is part of.

The square may lean towards the lens or away, and only the sides that then come into view can tell which. It may also
have slipped over an edge, or be the corner of a bigger cube. So the fit climbs: it tries the cubes that lie one cell
away or are one layer bigger or smaller, and moves to the best of them for as long as that explains more stickers.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np

from ..finder.cells import USUAL_HALF_WIDTH
from ..finder.pyramid import Pyramid
from .fitted_cube import SIDE_AXES
from .measured_cube import MeasuredCube
from .projection import Projection

_MOST_REFINEMENTS = 4
_SETTLED = 0.15  # a refinement that adds less evidence than this is the last
CLEAR_GAIN = 0.4  # in evidence, for which a cube is given up for another
_NEW_CELLS_SHARE = 0.3  # of the evidence of the other cells, which those of a new layer must bring
_FAINT_LINE = 0.5  # of a side's mean sticker score: a row or column below this may be background
_BIGGEST = 5


def grown(pyramid: Pyramid, grid: np.ndarray, size: int, half_width: float = USUAL_HALF_WIDTH) -> MeasuredCube:
    """The cube whose front has about this grid."""
    return best_of(pyramid, Projection.of_front(grid, size), half_width)


def settled(pyramid: Pyramid, cube: MeasuredCube, refinements: int = _MOST_REFINEMENTS) -> MeasuredCube:
    """Refined until that no longer helps."""
    for _ in range(refinements):
        before, cube = cube, cube.refined(pyramid)
        if cube.evidence < before.evidence + _SETTLED:
            return max(before, cube, key=lambda each: each.evidence)
    return cube


def resized(pyramid: Pyramid, cube: MeasuredCube) -> MeasuredCube:
    """The cube itself, the bigger one of which it is a corner, or a corner of it if the rest is only background."""
    while cube.projection.size > 2 and _faintest_line(cube) < _FAINT_LINE:
        if not (smaller := _next_size(pyramid, cube, -1)) or _needs_layer(cube, smaller):
            break
        cube = smaller
    while cube.projection.size < _BIGGEST and (bigger := _next_size(pyramid, cube, +1)):
        if not _needs_layer(bigger, cube):
            break
        cube = bigger
    return cube


def shifted(pyramid: Pyramid, cube: MeasuredCube) -> MeasuredCube:
    """The cube itself, or a better one that lies a cell aside."""
    options = (cube.projection.moved(axes[2], cube.projection.size) for axes in SIDE_AXES.values())
    other = best_of(pyramid, options, cube.half_width)
    return other if other.evidence > cube.evidence + CLEAR_GAIN and not has_slipped(other, cube) else cube


def has_slipped(other: MeasuredCube, cube: MeasuredCube) -> bool:
    """Whether another fit of two sides has a fainter row than this one, and so probably lies partly on the background.

    Evidence cannot tell. A fit that slips a row makes a narrow side wider, which may gain more than that row loses.
    """
    are_alike = other.projection.size == cube.projection.size and len(other.readable) == len(cube.readable) == 2
    return are_alike and _faintest_line(other) < _faintest_line(cube)


def _faintest_line(cube: MeasuredCube) -> float:
    """The lowest score of any row or column of the readable sides, as a share of that side's mean."""
    sides = (cube.scores[side] for side in cube.readable)
    return min((min(*each.mean(axis=0), *each.mean(axis=1)) / each.mean() for each in sides), default=1)


def _next_size(pyramid: Pyramid, cube: MeasuredCube, layers: int) -> MeasuredCube | None:
    """The best cube with a layer more or less each way that keeps the readable sides in their planes."""
    normals = np.array([SIDE_AXES[side][2] for side in cube.readable]).reshape(-1, 3)
    corners = [corner for corner in np.array(list(product((1, -1), repeat=3))) if (normals @ corner > 0).all()]
    options = [cube.projection.moved(-layers * corner / 2, cube.projection.size + layers) for corner in corners]
    return best_of(pyramid, options, cube.half_width, least_promise=cube.promise / 2) if options else None


def _needs_layer(bigger: MeasuredCube, smaller: MeasuredCube) -> bool:
    more_cells = (bigger.projection.size / smaller.projection.size) ** 2 - 1
    enough = smaller.evidence * (1 + _NEW_CELLS_SHARE * more_cells)
    return bigger.evidence >= enough and len(bigger.readable) >= len(smaller.readable)


def best_of(
    pyramid: Pyramid, options: Iterable[Projection], half_width: float, least_promise: float = -np.inf
) -> MeasuredCube:
    """The most promising, which is refined if it has more than `least_promise`."""
    best = max((MeasuredCube.of(pyramid, each, half_width) for each in options), key=lambda cube: cube.promise)
    return settled(pyramid, best) if best.promise > least_promise else best
