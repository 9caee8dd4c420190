"""From guesses to the one face in the picture."""

from collections.abc import Iterator

import numpy as np

from ..face import UNIT_SQUARE, Face, project
from .cells import Cells
from .lattices import guess_lattices
from .patches import find_patches
from .pyramid import Pyramid, shift, zoom
from .verdict import Verdict, judge, likely_windows

_CERTAIN = 4  # the log odds at which the search stops
_ALIGNED_PRIOR = 2  # people mean to show a whole face, and a finger on it can look like a turned layer
_PASSES = (  # pyramid level, contrasts that bound a patch in per cent, lattices to try
    (1, (3, 6, 12, 24, 48), 4),  # nearly every face, from a stickerless seam to a black body under glare
    (2, (4, 8, 16, 32), 2),  # large faces that are blurred or worn
    (0, (5, 20), 2),  # small ones
)


def find_face(image: np.ndarray, size: int | None = None, *, near: Face | None = None) -> Face | None:
    """The face of a cube that is turned towards the camera in this BGR picture, or None.

    With `size`, only a face of that size is sought. `near` is where to look first, such as the last frame's face.
    """
    pyramid = Pyramid(image)
    best = None
    for verdict in (verdict for guess in _guesses(pyramid, near) for verdict in _examine(pyramid, guess, size)):
        if best is None or verdict.face > best.face:
            best = verdict
        if best.face > _CERTAIN and best.aligned > -_ALIGNED_PRIOR:
            break
    if best is None or (odds := min(best.face, best.aligned + _ALIGNED_PRIOR)) < 0:
        return None
    corners = project(pyramid.to_picture @ best.lattice, UNIT_SQUARE * best.size - 0.5)
    return Face(best.size, _top_left_first(corners), float(1 / (1 + np.exp(-odds))))


def _guesses(pyramid: Pyramid, near: Face | None) -> Iterator[np.ndarray]:
    if near:
        middle = near.size // 2 + 0.5
        yield np.linalg.inv(pyramid.to_picture) @ near.homography @ np.diag([1, 1, near.size]) @ shift(middle, middle)
    for level, contrasts, count in _PASSES:
        for lattice in guess_lattices(find_patches(pyramid.levels[level], pyramid.white, contrasts), count):
            yield zoom(2**level, 2**level) @ lattice


def _examine(pyramid: Pyramid, guess: np.ndarray, wanted: int | None) -> Iterator[Verdict]:
    """Fit a guess to the edges around it, see how far its stickers reach, and judge each square that they may form."""
    cells = Cells.measure(pyramid, guess @ shift(-1, -1), 3)
    stickers = cells.stickers(0.12)
    if np.sort(stickers, None)[-4:].mean() < 0.53:
        return
    cells = cells.refitted(pyramid, stickers**2, margin=2)
    stickers = cells.stickers(0.08)
    for row, column, size in likely_windows(stickers, wanted):
        window = cells.window(row, column, size)
        window = window.refitted(pyramid, window.plain, margin=0)
        yield judge(window.refitted(pyramid, window.plain, margin=1))


def _top_left_first(corners: np.ndarray) -> np.ndarray:
    edges = np.roll(corners, -1, 0) - corners
    headings = edges - np.roll(edges, 2, 0)  # each edge together with the one opposite
    return np.roll(corners, -np.argmax(headings[:, 0] / np.linalg.norm(headings, axis=1)), 0)
