"""An image pyramid: the picture at 640x480 or so, and at a half, a quarter and an eighth of that.

Working at a standard size lets every other constant of the finder be in pixels, whatever the camera. The small
matrices that move between sizes and along a grid are here too.
"""

import cv2
import numpy as np

from ...support import InputError
from ..face import project
from .colours import largest_channel

_AREA = 640 * 480  # pixels of the first level
_HALVINGS = 3
_WHITE_PERCENTILE = 98  # of brightness. Only a lamp or a window is brighter than that.
_LEAST_DETAIL = 1 / 1.3  # a level may be used while it has this many pixels for each one that is wanted


class Pyramid:
    """A picture's `levels`, the largest first. Grids are in the pixels of the first level."""

    def __init__(self, image: np.ndarray) -> None:
        shape = getattr(image, "shape", ())
        if len(shape) != 3 or shape[2] != 3 or 0 in shape or image.dtype != np.uint8:
            raise InputError(
                "A picture must be a height x width x 3 array of uint8, in BGR order, as load_image gives."
            )
        original_size = np.array(image.shape[1::-1])
        scale = (_AREA / original_size.prod()) ** 0.5
        unit = 2**_HALVINGS  # sides are multiples of this, so that every halving is exact
        self.size = (original_size * scale / unit).round().clip(1).astype(int) * unit
        self.to_picture = zoom(*original_size / self.size)  # from the first level's pixels to the original's

        while (image.shape[1::-1] >= 2 * self.size).all():  # one big step would skip pixels, and keep their noise
            image = _halved(image)
        self.levels = [cv2.resize(image, self.size.tolist())]
        for _ in range(_HALVINGS):
            self.levels.append(_halved(self.levels[-1]))

        brightness = np.sort(largest_channel(self.levels[-1]), None)
        self.white = float(brightness[len(brightness) * _WHITE_PERCENTILE // 100]) + 1  # a grey level, never 0

    def rectify(self, grid: np.ndarray, count: int, cell_pixels: int, margin_pixels: int) -> np.ndarray:
        """The grid's first `count` by `count` cells and a margin round them, with the perspective taken out."""
        pitch = abs(np.linalg.det(cell_vectors(grid, count))) ** 0.5
        level = min(_HALVINGS, int(np.log2(max(1, pitch / cell_pixels / _LEAST_DETAIL))))
        from_output = zoom(1 / cell_pixels, 1 / cell_pixels)
        warp = zoom(0.5**level, 0.5**level) @ grid @ from_output @ shift(-margin_pixels, -margin_pixels)
        side = count * cell_pixels + 2 * margin_pixels
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self.levels[level], warp, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def in_frame(self, grid: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Whether each of these points of the grid lies inside the picture."""
        x, y = project(grid, points).T
        width, height = self.size
        return ((x >= 0) & (y >= 0) & (x < width) & (y < height)).reshape(points.shape[:-1])


def shift(right: float, down: float) -> np.ndarray:
    """A translation. `grid @ shift(2, 1)` is the same grid, with its origin at what was column 2, row 1."""
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]], float)


def zoom(x: float, y: float) -> np.ndarray:
    """From a picture's pixels to those of a resized one. The offset keeps their outer borders in line."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def cell_vectors(grid: np.ndarray, count: int) -> np.ndarray:
    """As two rows, the pixels that one cell spans rightwards and downwards, in the middle of a square of `count`."""
    middle = (count - 1) / 2
    right, bottom, left, top = project(grid, middle + np.array([(0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5)]))
    return np.array([right - left, bottom - top])


def _halved(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
