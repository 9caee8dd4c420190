"""The picture at a few standard sizes, and the small matrices that move between them."""

import cv2
import numpy as np

from ..face import project

_AREA = 640 * 480


class Pyramid:
    """A picture at a standard area, and at halves of that. Lattices are in the pixels of the first level."""

    def __init__(self, image: np.ndarray) -> None:
        shape = np.array(image.shape[1::-1])
        self.size = (shape * (_AREA / shape.prod()) ** 0.5 / 8).round().clip(1).astype(int) * 8
        self.to_picture = zoom(*shape / self.size)
        while (image.shape[1::-1] >= 2 * self.size).all():
            image = _halved(image)
        self.levels = [cv2.resize(image, self.size.tolist())]
        for _ in range(3):
            self.levels.append(_halved(self.levels[-1]))
        brightness = np.sort(largest_channel(self.levels[-1]), None)
        self.white = float(brightness[len(brightness) * 49 // 50]) + 1

    def flatten(self, lattice: np.ndarray, count: int, cell: int, margin: int) -> np.ndarray:
        """Cells 0 to count - 1 each way, `cell` pixels wide, from the level whose pixels are nearest in size."""
        pitch = abs(np.linalg.det(steps(lattice, (count - 1) / 2))) ** 0.5
        level = min(3, int(np.log2(max(1, 1.3 * pitch / cell))))
        warp = zoom(0.5**level, 0.5**level) @ lattice @ zoom(1 / cell, 1 / cell) @ shift(-margin, -margin)
        side = count * cell + 2 * margin
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self.levels[level], warp, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def holds(self, lattice: np.ndarray, points: np.ndarray) -> np.ndarray:
        x, y = project(lattice, points).T
        return ((x >= 0) & (y >= 0) & (x < self.size[0]) & (y < self.size[1])).reshape(points.shape[:-1])


def shift(right: float, down: float) -> np.ndarray:
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]], float)


def zoom(x: float, y: float) -> np.ndarray:
    """From a picture's pixels to those of a resized one."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def steps(lattice: np.ndarray, at: float) -> np.ndarray:
    """As two rows, the pixels that one cell spans rightwards and downwards, at a point on the lattice's diagonal."""
    ends = project(lattice, at + np.array([(0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5)]))
    return ends[:2] - ends[2:]


def largest_channel(colours: np.ndarray) -> np.ndarray:
    """Many times faster than `max` over so short an axis."""
    return np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])


def _halved(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
