"""Fitting a grid's homography to the edges that were measured on it.

If the grid were right, every edge would lie half a sticker's width from the middle of its cell. If instead all the
right edges are too far out and all the left ones too far in, the grid must move to the right. In the same way a
turn, a change of scale and perspective each leave their own pattern in the offsets.

There are nine unknowns: small changes to eight entries of the homography, and to the stickers' half width. Each
offset is nearly linear in them, so one Gauss-Newton step finds them by least squares. Some edges are a finger's or a
reflection's, so the step is made robust by iteratively reweighted least squares:

1. Solve for the nine unknowns, with each edge weighted by its strength.
2. Lower the weight of the edges that this solution misses, and solve again, more strictly each time.

For homographies see OpenCV's tutorial "Basic concepts of the homography explained with code", and for robust
fitting the `loss` argument of `scipy.optimize.least_squares`.
"""

from functools import cache

import numpy as np

from .cells import Cells
from .edges import OUTWARDS, edge_points
from .pyramid import Pyramid, shift

# How firmly each unknown is held at zero, in the weight of one clear edge. It decides what the edges leave open.
_HOLD_SHAPE, _HOLD_POSITION, _HOLD_PERSPECTIVE, HOLD_WIDTH = 0.3, 0.05, 5, 0.3
_DAMPING = np.diag([
    _HOLD_SHAPE, _HOLD_SHAPE, _HOLD_POSITION,
    _HOLD_SHAPE, _HOLD_SHAPE, _HOLD_POSITION,
    _HOLD_PERSPECTIVE, _HOLD_PERSPECTIVE, HOLD_WIDTH,
])  # fmt: skip
_TOLERANCES = (0.08, 0.05, 0.04, 0.04)  # cells, for each round: an edge that misses by this keeps a quarter of its say

# A white sticker on a white body shows no edge until its piece ends. The border is what lies between the two.
_PIECE_END = 0.49  # cells from the middle
_LEAST_BORDER = 0.05  # cells. An edge is taken for the piece's if it lies more than this beyond the sticker's,
_BORDER_SHARE = 0.7  # and more than this share of the way across the border.


def refined(pyramid: Pyramid, cells: Cells, trust: np.ndarray, margin: int) -> Cells:
    """The cells measured again on a better grid, with `margin` more cells on every side.

    `trust` [row, column] is how much each cell's edges count in the fit.
    """
    weights = (cells.strength * trust[..., None, None]).ravel()
    change = robust_step(edge_jacobian(cells.count), cells.distance.ravel(), weights, cells.half_width, _DAMPING)
    correction = np.eye(3) + np.append(change[:-1], 0).reshape(3, 3)
    middle = (cells.count - 1) / 2  # the correction is about the middle of the square
    grid = cells.grid @ shift(middle, middle) @ correction @ shift(-middle - margin, -middle - margin)
    return Cells.measure(pyramid, grid, cells.count + 2 * margin, cells.half_width + change[-1])


def robust_step(
    jacobian: np.ndarray,
    distances: np.ndarray,
    weights: np.ndarray,
    half_width: float,
    damping: np.ndarray,
    pull: np.ndarray | float = 0,
) -> np.ndarray:
    """The change to each unknown, of which the half width is the last, that best explains the edges' distances.

    `damping` and `pull` are what priors add to the two sides of the normal equations.
    """
    offsets = measured = distances - half_width
    first_weights = weights
    change = np.zeros(len(damping))
    for tolerance in _TOLERANCES:
        weighted = jacobian.T * weights
        change = np.linalg.solve(weighted @ jacobian + damping, weighted @ offsets + pull)
        predicted = jacobian @ change

        border = max(0, _PIECE_END - half_width - change[-1])
        is_piece_edge = measured - predicted > max(_LEAST_BORDER, _BORDER_SHARE * border)
        offsets = measured - border * is_piece_edge

        weights = first_weights / (1 + ((offsets - predicted) / tolerance) ** 2) ** 2
    return change


@cache
def edge_jacobian(count: int) -> np.ndarray:
    """[edge, unknown]: how far each edge moves outwards for a small change in each unknown.

    With the changes [[a, b, c], [d, e, f], [g, h, 0]], the point (x, y) moves, to first order, by
    `a x + b y + c - x (g x + h y)` to the right and `d x + e y + f - y (g x + h y)` downwards.
    """
    points = edge_points(count) - (count - 1) / 2
    x, y = points.reshape(-1, 2).T
    right, down = np.broadcast_to(OUTWARDS[:, None], points.shape).reshape(-1, 2).T  # which way is outwards
    radial = right * x + down * y
    return np.column_stack([
        right * x, right * y, right,
        down * x, down * y, down,
        -radial * x, -radial * y, np.ones_like(x),
    ])  # fmt: skip
