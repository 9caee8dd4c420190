"""Finding the one face in a picture, by making guesses and testing them until one is good enough.

1. Guess some grids: first where the face was last seen, then through the patches at each of three scales.
2. Measure 3x3 cells round a guess. If they look like stickers, fit the grid to their edges and widen it to 7x7.
3. Pick the few square windows of those cells that could be the face.
4. Fit the grid again to each window, and weigh the evidence that it is a face.

The search stops at the first face that is certain, or at the end of a round of guesses that gave a likely one. So a
clear picture takes one guess, and only a picture with no cube takes them all.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..face import Face, project
from .cells import Cells
from .detection import Detection
from .grids import guess_grids
from .patches import find_patches
from .pyramid import Pyramid, shift, zoom
from .refinement import refined
from .windows import likely_windows, typical_score, wall_colour

# Log odds of a detection.
_HOPELESS = -5  # not worth a second fit
_EXPECTED = -2  # enough for a face that is known to be in the picture
_EXPECTED_BIG = -6  # and for one of a 4x4 or bigger, which the weights hold against it, as it might be tiles
FOUND = 0  # enough for any face
LIKELY = 2  # ends the search after this round
_BEST_DRAWING = 1.5  # the highest rank of a square that may be drawn
_CERTAIN = 5  # ends it at once

# Cells by which an edge may miss its place, while the grid is still rough.
_GUESS_TOLERANCE = 0.12
_FIRST_FIT_TOLERANCE = 0.08
_PROMISING_SCORE = 0.53  # the typical sticker score that makes a guess worth fitting


class _Round(NamedTuple):
    level: int  # of the pyramid
    thresholds: tuple[int, ...]  # the contrasts that may bound a patch, in per cent
    guesses: int


_ROUNDS = (
    _Round(1, (3, 7, 16, 38), 4),  # nearly every face, from a stickerless seam to a black body under glare
    _Round(2, (5, 11, 25), 2),  # large faces that are blurred or worn
    _Round(0, (5, 24), 2),  # small ones
)


def find_face(image: np.ndarray, size: int | None = None, *, near: Face | None = None) -> Face | None:
    """The face of a cube that is turned towards the camera in this BGR picture, or None.

    With `size`, only a face of that size is sought. `near` is where to look first, such as the last frame's face.
    """
    return _find(image, size, near, FOUND)


def find_expected_face(image: np.ndarray, size: int, near: Sequence[Face]) -> Face | None:
    """A face that is known to be there, which therefore needs less proof. `near` are those of the other pictures."""
    faces = (_find(image, size, other, _EXPECTED_BIG if size > 3 else _EXPECTED) for other in near)
    return max(filter(None, faces), key=lambda face: face.score, default=None)


def _find(image: np.ndarray, size: int | None, near: Face | None, least_log_odds: float) -> Face | None:
    pyramid = Pyramid(image)
    best = _search(pyramid, size, near)
    if best is None or best.log_odds < least_log_odds:
        return None
    return as_face(pyramid, best)


def _search(pyramid: Pyramid, size: int | None, near: Face | None) -> Detection | None:
    best = None
    for number, guesses in enumerate(rounds_of_guesses(pyramid, near)):
        for detection in detections(pyramid, guesses, size):
            if is_certain(detection):
                return detection
            best = better(best or detection, detection)
        is_followed = near is not None and number == 0  # and so is kept to, even if it is a drawing
        if best and (is_likely(best) or (is_followed and best.log_odds > LIKELY)):
            break
    return best


def detections(pyramid: Pyramid, guesses: Iterable[np.ndarray], size: int | None) -> Iterator[Detection]:
    """Steps 2 to 4, for each guess in turn."""
    for guess in guesses:
        for window, wall in windows_around(pyramid, guess, size):
            yield _detect(pyramid, window, wall)


def is_certain(detection: Detection) -> bool:
    """A square of one colour never is: it may be tiles, which must not hide a cube beside them."""
    return is_likely(detection) and detection.log_odds > _CERTAIN and not detection.is_one_colour


def is_likely(detection: Detection) -> bool:
    """What may be a drawing counts only once the whole picture has been searched for a real cube."""
    return detection.log_odds > LIKELY and not detection.may_be_drawn


def better(one: Detection, other: Detection) -> Detection:
    """The more face-like square, lined up or not. But a likely face beats tiles, and a drawing that lies beside it."""

    def rank(detection: Detection) -> tuple[float, float]:
        log_odds = detection.face_log_odds
        if detection.may_be_drawn and one.is_apart_from(other):
            return min(log_odds, _BEST_DRAWING), log_odds
        may_be_tiles = detection.is_one_colour and detection.size <= 3
        return min(log_odds, LIKELY) if may_be_tiles else log_odds, log_odds

    return max(one, other, key=rank)


def rounds_of_guesses(pyramid: Pyramid, near: Face | None = None) -> Iterator[Iterable[np.ndarray]]:
    """Step 1. Each round is worked out only when it is asked for."""
    if near:
        middle = near.size // 2 + 0.5  # of its middle sticker, in cells from its top left corner
        to_unit_square = np.diag([1, 1, near.size]) @ shift(middle, middle)
        yield [np.linalg.inv(pyramid.to_picture) @ near.homography @ to_unit_square]
    for level, thresholds, guesses in _ROUNDS:
        patches = find_patches(pyramid.levels[level], pyramid.white, thresholds)
        yield (zoom(2**level, 2**level) @ grid for grid in guess_grids(patches, guesses))


def windows_around(pyramid: Pyramid, guess: np.ndarray, size: int | None) -> Iterator[tuple[Cells, np.ndarray | None]]:
    """Steps 2 and 3. Each window comes with the colour of the tiled wall that the grid lies on, if it does."""
    cells = Cells.measure(pyramid, guess @ shift(-1, -1), 3)
    scores = cells.sticker_scores(_GUESS_TOLERANCE)
    if typical_score(scores) < _PROMISING_SCORE:
        return
    cells = refined(pyramid, cells, scores**2, margin=2)
    scores = cells.sticker_scores(_FIRST_FIT_TOLERANCE)
    wall = wall_colour(cells.colour, scores)
    for window in likely_windows(scores, cells.colour, wall, size):
        yield cells.window(*window), wall


def successive_fits(pyramid: Pyramid, window: Cells, wall: np.ndarray | None) -> Iterator[Detection]:
    """Step 4, over and over. Each fit starts from the last, and so sees edges that the last one missed."""
    while True:
        with_margin = refined(pyramid, window, window.evenness, margin=1)
        yield Detection.of(with_margin, wall)
        window = with_margin.without_margin()


def _detect(pyramid: Pyramid, window: Cells, wall: np.ndarray | None) -> Detection:
    fits = successive_fits(pyramid, window, wall)
    first = next(fits)
    undecided = first.face_log_odds > _HOPELESS and first.log_odds <= _CERTAIN
    return next(fits) if undecided else first


def as_face(pyramid: Pyramid, detection: Detection) -> Face:
    """A detection in the pixels of the original picture, with its log odds as a probability."""
    corners = project(pyramid.to_picture, detection.corners)
    return Face(detection.size, _top_left_first(corners), float(1 / (1 + np.exp(-detection.log_odds))))


def _top_left_first(corners: np.ndarray) -> np.ndarray:
    """The same clockwise corners, starting with the side that points most nearly to the right."""
    sides = np.roll(corners, -1, axis=0) - corners
    headings = sides - np.roll(sides, 2, axis=0)  # each side together with the opposite one, which perspective skews
    rightwards = headings[:, 0] / np.linalg.norm(headings, axis=1)
    return np.roll(corners, -np.argmax(rightwards), axis=0)
