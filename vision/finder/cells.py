"""How much each cell of a grid looks like a sticker: an even, vivid colour with an edge on every side."""

from dataclasses import dataclass

import cv2
import numpy as np

from .colours import largest_channel, vividness
from .edges import CELL_PIXELS, MARGIN_PIXELS, STRIPS, edge_points, find_edges
from .interiors import corner_points, measure_interiors, notched_sides
from .pyramid import Pyramid, shift

# Where edges lie, in cells from the middle of a cell.
USUAL_HALF_WIDTH = 0.42  # of a sticker, until a fit tells better
_PIECE_HALF_WIDTH = 0.48  # a sticker of the body's own colour shows no edge until here

# Contrasts are shares of a cell's brightness.
_DARK_FLOOR = 0.15  # of the picture's white, added to that brightness, as a dark cell is mostly noise
_FAINTEST_EDGE = 0.03
_NOISE_ALLOWANCE = 2  # an edge must also exceed this many times the cell's noise,
_MOST_NOISE = 0.08  # of which no more than this is believed
_HALF_STRENGTH = 0.06  # what is left over for an edge of strength 0.5
_HALVING_DEVIATION = 0.2  # the unevenness of colour that halves a cell's evenness
_HALVING_DARK_LINE = 0.08  # and the dark line that does

# How far a cell is enclosed.
_NOTCH_CREDIT = 0.6  # a side with rounded corners but no seam is worth this much of an edge
_UNSEEN_SIDE_CREDIT = 0.85  # a side outside the picture is worth this much of the others' mean
_FEWEST_SIDES = 2  # that must be inside the picture
_SIDE_WEIGHTS = (0.25, 0.35, 0.3, 0.1)  # the worst side first. The best counts least: anything beside a cube has one.


@dataclass(frozen=True)
class Cells:
    """A square of cells, as measured on one grid. The sides and strips of their edges are drawn in edges.py."""

    grid: np.ndarray
    half_width: float  # of a sticker, in cells

    # For each edge: [row, column, side, strip].
    distance: np.ndarray  # from the middle of its cell, in cells
    strength: np.ndarray  # 0 to 1: how clearly it stands out from the cell's own noise
    in_frame: np.ndarray  # whether it is inside the picture

    notched: np.ndarray  # [row, column, side], 0 to 1: whether the side has rounded corners
    colour: np.ndarray  # [row, column, channel]
    evenness: np.ndarray  # [row, column], 0 to 1: whether the cell is of one colour that a sticker could have

    @classmethod
    def measure(cls, pyramid: Pyramid, grid: np.ndarray, count: int, half_width: float = USUAL_HALF_WIDTH) -> "Cells":
        """The `count` by `count` cells that start at the grid's origin."""
        rectified = pyramid.rectify(grid, count, CELL_PIXELS, MARGIN_PIXELS)
        half_size = cv2.resize(rectified, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32)
        interiors = measure_interiors(half_size, count)
        brightness = largest_channel(interiors.colour) + _DARK_FLOOR * pyramid.white

        distance, contrast = find_edges(rectified.astype(np.float32), count, brightness)
        noise = (interiors.noise / brightness).clip(0, _MOST_NOISE)[..., None, None]
        above_noise = (contrast - _FAINTEST_EDGE - _NOISE_ALLOWANCE * noise).clip(0)
        in_frame = pyramid.in_frame(grid, edge_points(count))
        strength = in_frame * above_noise / (above_noise + _HALF_STRENGTH)

        notched = notched_sides(half_size, interiors, brightness, pyramid.in_frame(grid, corner_points(count)))

        blotchy = interiors.deviation / brightness / _HALVING_DEVIATION
        lined = (interiors.dark_line - interiors.noise).clip(0) / brightness / _HALVING_DARK_LINE
        evenness = vividness(interiors.colour, pyramid.white) / (1 + (blotchy**2 + lined**2))
        return cls(grid, half_width, distance, strength, in_frame, notched, interiors.colour, evenness)

    @property
    def count(self) -> int:
        """Of the cells along each side."""
        return len(self.evenness)

    def window(self, row: int, column: int, count: int) -> "Cells":
        """The smaller square that has its top left cell here."""
        part = np.s_[row : row + count, column : column + count]
        arrays = (self.distance, self.strength, self.in_frame, self.notched, self.colour, self.evenness)
        return Cells(self.grid @ shift(column, row), self.half_width, *(array[part] for array in arrays))

    def without_margin(self) -> "Cells":
        """All but the outermost cells."""
        return self.window(1, 1, self.count - 2)

    def edges_in_place(self, tolerance: float) -> np.ndarray:
        """The strength of each edge, so far as it lies within `tolerance` cells of where a sticker or piece ends."""
        nearest_allowed = self.distance.clip(self.half_width, max(self.half_width, _PIECE_HALF_WIDTH))
        miss = self.distance - nearest_allowed
        return self.strength * np.exp(-0.5 * (miss / tolerance) ** 2)

    def sticker_scores(self, tolerance: float) -> np.ndarray:
        """[row, column], 0 to 1: whether each cell is even, and has its edges in place on every side."""
        missing_edge = self.in_frame - self.strength
        edges = self.edges_in_place(tolerance) + _NOTCH_CREDIT * self.notched[..., None] * missing_edge

        over_strips = np.ones(STRIPS)  # a product with this sums that short axis, and is faster than `sum`
        strips_in_frame = self.in_frame @ over_strips
        sides = edges @ over_strips / strips_in_frame.clip(1)  # [row, column, side]

        sides_in_frame = np.count_nonzero(strips_in_frame, axis=2, keepdims=True)
        unseen_side = _UNSEEN_SIDE_CREDIT * sides.sum(axis=2, keepdims=True) / sides_in_frame.clip(1)
        sides = np.where(strips_in_frame, sides, unseen_side)

        enclosed = np.sort(sides) @ _SIDE_WEIGHTS
        return enclosed * self.evenness * (sides_in_frame[..., 0] >= _FEWEST_SIDES)
