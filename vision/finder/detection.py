"""How likely a square of cells is to be a face that can be read.

Two logistic regressions say so. Each multiplies its features by their weights and adds them up, which gives log odds:
0 is an even chance, 2 is 88% and 5 is 99%. One asks whether the square is a whole face. The other asks of each outer
layer whether it is lined up. They are kept apart so that a face with a half-turned layer can win as a face, and then
be refused: otherwise the part of it that is lined up would pass for a 2x2.

The weights are in weights.py. benchmarks/fit_finder.py explains how to fit them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..face import UNIT_SQUARE, project, side_length
from .cells import Cells
from .features import FaceFeatures, LayerFeatures, face_features, layer_features
from .weights import FACE_WEIGHTS, LAYER_WEIGHTS

_MOSTLY_ONE_COLOUR = 0.5  # of the feature `one_colour`
_EXACTLY_UPRIGHT = 0.008  # the slope of a face's edges, which is half a degree


@dataclass(frozen=True)
class Detection:
    """A square of cells, with the evidence about it."""

    grid: np.ndarray  # with its origin on the top left sticker
    size: int
    features: FaceFeatures
    layers: list[LayerFeatures]  # none for a 4x4 or bigger, which is only named and never read

    @classmethod
    def of(cls, with_margin: Cells, wall: np.ndarray | None) -> "Detection":
        square = with_margin.without_margin()
        layers = layer_features(with_margin) if square.count <= 3 else []
        return cls(square.grid, square.count, face_features(with_margin, wall), layers)

    @cached_property
    def face_log_odds(self) -> float:
        """That this is the whole face of a cube."""
        return _weighted_sum(self.features, FACE_WEIGHTS)

    @cached_property
    def log_odds(self) -> float:
        """That it is a whole face, and has all its layers lined up. The weakest of these decides."""
        return min([self.face_log_odds, *(_weighted_sum(layer, LAYER_WEIGHTS) for layer in self.layers)])

    @property
    def is_one_colour(self) -> bool:
        return self.features.one_colour > _MOSTLY_ONE_COLOUR

    @cached_property
    def may_be_drawn(self) -> bool:
        """Whether all its edges run along the pixels, as in the grid that a scanner draws beside its camera's view."""
        edges = np.sort(abs(self.corners - np.roll(self.corners, 1, axis=0)))
        return bool((edges[:, 0] < _EXACTLY_UPRIGHT * edges[:, 1]).all())

    @cached_property
    def corners(self) -> np.ndarray:
        return project(self.grid, UNIT_SQUARE * self.size - 0.5)

    def is_apart_from(self, other: "Detection") -> bool:
        distance = np.linalg.norm(self.corners.mean(axis=0) - other.corners.mean(axis=0))
        return bool(2 * distance > side_length(self.corners) + side_length(other.corners))


def _weighted_sum(features: tuple[float, ...], weights: tuple[float, ...]) -> float:
    return float(np.dot(features, weights))
