"""Moving a cube's projection to fit what was measured in the picture, by Gauss-Newton steps.

This is finder/refinement.py's fit, with one difference. There each face has a homography of its own. Here all the
faces follow from one projection, so a clear face holds a faint one in place, and none can slip over the edge of the
cube. The priors in projection.py settle what the picture leaves open.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ..finder.cells import Cells
from ..finder.refinement import HOLD_WIDTH, edge_jacobian, robust_step
from .projection import DEVIATION, LOG_SCALE, NUDGE, UNKNOWNS, USUAL, Projection, X, Y

_EDGE_ERROR = 0.05  # cells: the standard deviation of one clear edge, against which the priors are weighed
_PRIOR_WEIGHTS = (_EDGE_ERROR / DEVIATION) ** 2
_DAMPING = 0.3  # in the weight of one clear edge, against a step of a radian or a half cube
_POINT_TOLERANCES = (np.inf, 0.2, 0.08)  # cells, for each step: a point that misses by this keeps a quarter of its say


def fitted_to_edges(
    cube: Projection, cells: Mapping[str, Cells], trust: Mapping[str, np.ndarray]
) -> tuple[Projection, float]:
    """One step from the edges that were measured on some sides. Gives the stickers' half width too."""
    grids = cube.nudged_grids(list(cells))
    # What each nudge does to a grid, as the small homography of that grid's own cells that refinement.py solves for.
    corrections = np.linalg.inv(grids[0]) @ grids[1:]
    corrections = (corrections / corrections[..., 2:, 2:] - np.eye(3)) / NUDGE
    entries = corrections.reshape(UNKNOWNS, len(cells), 9)[..., :8].transpose(1, 2, 0)  # [side, entry, unknown]
    jacobian = (edge_jacobian(cube.size)[:, :8] @ entries).reshape(-1, UNKNOWNS)
    jacobian = np.column_stack([jacobian, np.ones(len(jacobian))])  # the last unknown is the half width

    half_width = next(iter(cells.values())).half_width
    distances = np.concatenate([each.distance.ravel() for each in cells.values()])
    weights = np.concatenate([(each.strength * trust[side][..., None, None]).ravel() for side, each in cells.items()])
    damping, pull = _priors(cube)
    damping, pull = np.diag([*damping, HOLD_WIDTH]), np.append(pull, 0)
    change = robust_step(jacobian, distances, weights, half_width, damping, pull)
    return cube.changed(change[:-1]), half_width + change[-1]


def fitted_to_points(cube: Projection, sides: Sequence[str], places: np.ndarray, pixels: np.ndarray) -> Projection:
    """So that `places` [point, x and y], in cells from a side's middle, fall on `pixels` [side, point, x and y].

    A pixel may be NaN, if that point was not found.
    """
    found = np.isfinite(pixels).all(axis=-1).ravel()
    homogeneous = np.vstack([places.T, np.ones(len(places))])
    for tolerance in _POINT_TOLERANCES:
        seen = (cube.nudged_grids(sides) @ homogeneous).swapaxes(2, 3)
        cell_pixels = np.exp(cube.unknowns[LOG_SCALE]) * 2 / cube.size
        misses = (seen[..., :2] / seen[..., 2:] - pixels).reshape(len(seen), -1, 2)[:, found] / cell_pixels
        jacobian = (misses[1:] - misses[0]).reshape(UNKNOWNS, -1) / NUDGE  # [unknown, miss]
        weights = 1 / (1 + (misses[0] ** 2).sum(axis=1) / tolerance**2) ** 2
        weighted = jacobian * weights.repeat(2)
        damping, pull = _priors(cube)
        cube = cube.changed(
            np.linalg.solve(weighted @ jacobian.T + np.diag(damping), pull - weighted @ misses[0].ravel())
        )
    return cube


def _priors(cube: Projection) -> tuple[np.ndarray, np.ndarray]:
    """What they add to the diagonal of the normal equations, and to the right-hand side."""
    damping = np.full(UNKNOWNS, _DAMPING)
    damping[[X, Y]] /= np.exp(2 * cube.unknowns[LOG_SCALE])  # these two are in pixels
    return damping + _PRIOR_WEIGHTS, _PRIOR_WEIGHTS * (USUAL - cube.unknowns)
