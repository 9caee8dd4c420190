"""From guesses to the one face in the picture."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...support import InputError
from ..face import UNIT_SQUARE, Face, project
from .cells import Cells
from .lattices import guess_lattices
from .patches import find_patches
from .pyramid import Pyramid, shift, zoom
from .verdict import Verdict, judge, likely_windows, wall_colour

_HOPELESS, _EXPECTED, _LIKELY, _CERTAIN = -5, -2, 2, 5  # log odds
_PASSES = (  # pyramid level, contrasts that bound a patch in per cent, lattices to try
    (1, (3, 7, 16, 38), 4),  # nearly every face, from a stickerless seam to a black body under glare
    (2, (5, 11, 25), 2),  # large faces that are blurred or worn
    (0, (5, 24), 2),  # small ones
)


def find_face(image: np.ndarray, size: int | None = None, *, near: Face | None = None) -> Face | None:
    """The face of a cube that is turned towards the camera in this BGR picture, or None.

    With `size`, only a face of that size is sought. `near` is where to look first, such as the last frame's face.
    """
    return _find(image, size, near, least_odds=0)


def find_expected_face(image: np.ndarray, size: int, near: Sequence[Face]) -> Face | None:
    """A face that is known to be there, which therefore needs less proof. `near` are those of the other pictures."""
    faces = (_find(image, size, other, least_odds=_EXPECTED) for other in near)
    return max(filter(None, faces), key=lambda face: face.score, default=None)


def _find(image: np.ndarray, size: int | None, near: Face | None, least_odds: float) -> Face | None:
    shape = getattr(image, "shape", ())
    if len(shape) != 3 or shape[2] != 3 or 0 in shape or image.dtype != np.uint8:
        raise InputError("A picture must be a height x width x 3 array of uint8, in BGR order, as load_image gives.")
    pyramid = Pyramid(image)
    best = _search(pyramid, size, near)
    if best is None or best.odds < least_odds:
        return None
    corners = project(pyramid.to_picture @ best.lattice, UNIT_SQUARE * best.size - 0.5)
    return Face(best.size, _top_left_first(corners), float(1 / (1 + np.exp(-best.odds))))


def _search(pyramid: Pyramid, size: int | None, near: Face | None) -> Verdict | None:
    """The most face-like square, even if it is half turned: a part of it must not be taken for a smaller cube."""
    best = None
    for guesses in _rounds(pyramid, near):
        for guess in guesses:
            for verdict in _examine(pyramid, guess, size):
                if verdict.odds > _CERTAIN and not verdict.plain:  # tiles must not hide a cube beside them
                    return verdict
                best = max(best or verdict, verdict, key=_rank)
        if best and best.odds > _LIKELY:
            break
    return best


def _rank(verdict: Verdict) -> tuple[float, float]:
    """However clear a square of one colour is, it may be tiles, so a likely face of several colours beats it."""
    return min(verdict.face, _LIKELY if verdict.plain and verdict.size <= 3 else np.inf), verdict.face


def _rounds(pyramid: Pyramid, near: Face | None) -> Iterator[Iterable[np.ndarray]]:
    """Rounds of guesses at the lattice, each made only if the one before found nothing likely."""
    if near:
        middle = near.size // 2 + 0.5
        cells = np.diag([1, 1, near.size]) @ shift(middle, middle)
        yield [np.linalg.inv(pyramid.to_picture) @ near.homography @ cells]
    for level, contrasts, count in _PASSES:
        patches = find_patches(pyramid.levels[level], pyramid.white, contrasts)
        yield (zoom(2**level, 2**level) @ lattice for lattice in guess_lattices(patches, count))


def _examine(pyramid: Pyramid, guess: np.ndarray, wanted: int | None) -> Iterator[Verdict]:
    """Fit a guess to the edges around it, see how far its stickers reach, and judge each square that they may form."""
    cells = Cells.measure(pyramid, guess @ shift(-1, -1), 3)
    stickers = cells.stickers(0.12)
    if np.sort(stickers, None)[-4:].mean() < 0.53:
        return
    cells = cells.refitted(pyramid, stickers**2, margin=2)
    stickers = cells.stickers(0.08)
    wall = wall_colour(cells.colour, stickers)
    for row, column, size in likely_windows(stickers, cells.colour, wall, wanted):
        window = cells.window(row, column, size)
        around = window.refitted(pyramid, window.plain, margin=1)
        verdict = judge(around, wall)
        if verdict.face > _HOPELESS and verdict.odds <= _CERTAIN:  # a second fit sees edges that the first missed
            window = around.window(1, 1, size)
            verdict = judge(window.refitted(pyramid, window.plain, margin=1), wall)
        yield verdict


def _top_left_first(corners: np.ndarray) -> np.ndarray:
    edges = np.roll(corners, -1, 0) - corners
    headings = edges - np.roll(edges, 2, 0)  # each edge together with the one opposite
    return np.roll(corners, -np.argmax(headings[:, 0] / np.linalg.norm(headings, axis=1)), 0)
