"""From guesses to the one face in the picture."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from ..face import UNIT_SQUARE, Face, project
from .cells import Cells, Pyramid, zoom
from .lattices import guess_lattices, shift
from .patches import find_patches

_SURVEY = 7
_ENOUGH = 0.5
_PLAIN = 0.7


def find_face(image: np.ndarray, size: int | None = None, *, near: Face | None = None) -> Face | None:
    """The face of a cube that is turned towards the camera in this BGR picture, or None."""
    pyramid = Pyramid(image)
    best = None
    for lattice in _guesses(pyramid, near):
        face = _examine(pyramid, lattice)
        if face and size in (None, face.size) and face.score >= _ENOUGH and (not best or face.score > best.score):
            best = face
            if face.score >= _PLAIN:
                break
    return best


def _guesses(pyramid: Pyramid, near: Face | None) -> Iterator[np.ndarray]:
    if near:
        middle = near.size // 2 + 0.5
        yield np.linalg.inv(pyramid.to_picture) @ near.homography @ np.diag([1, 1, near.size]) @ shift(middle, middle)
    for level in (1, 0, 2):
        for lattice in islice(guess_lattices(find_patches(pyramid.levels[level])), 4):
            yield zoom(2**level, 2**level) @ lattice


def _examine(pyramid: Pyramid, lattice: np.ndarray) -> Face | None:
    cells = Cells.measure(pyramid, lattice @ shift(-2, -2), 5)
    lattice, half = cells.fit(cells.stickers(0.4, 0.15) ** 2)
    cells = Cells.measure(pyramid, lattice @ shift(-1, -1), _SURVEY)
    row, column, size = _best_window(cells.stickers(half, 0.08))
    cells = cells.window(row, column, size)
    for _ in range(2):
        lattice, half = cells.fit(cells.plain)
        around = Cells.measure(pyramid, lattice @ shift(-1, -1), size + 2)
        cells = around.window(1, 1, size)
    stickers = around.stickers(half, 0.05)
    inside = stickers[1:-1, 1:-1]
    if size % 2:
        inside[size // 2, size // 2] = max(inside[size // 2, size // 2], inside.mean())
    beyond = max(line[1:-1].mean() for line in (stickers[0], stickers[-1], stickers.T[0], stickers.T[-1]))
    weakest = min(inside.mean(0).min(), inside.mean(1).min())
    score = (inside.mean() + weakest) / 2 - max(0, beyond - 0.3)
    corners = project(pyramid.to_picture @ lattice, UNIT_SQUARE * size - 0.5)
    top = np.roll(corners, -1, 0) - corners + np.roll(corners, -2, 0) - np.roll(corners, -3, 0)
    first = np.argmax(top[:, 0] / np.linalg.norm(top, axis=1))
    return Face(size, np.roll(corners, -first, 0), float(score))


def _best_window(stickers: np.ndarray) -> tuple[int, int, int]:
    sums = cv2.integral(stickers - 0.3)
    options = []
    for size in range(2, len(stickers) + 1):
        totals = sums[size:, size:] - sums[size:, :-size] - sums[:-size, size:] + sums[:-size, :-size]
        options.append((totals.max(), *divmod(int(totals.argmax()), len(totals)), size))
    return max(options)[1:]
