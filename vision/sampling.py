"""Sampling the stickers of a face that has been found in a picture.

The mean of a sticker's pixels would be spoilt by a logo, a fingertip or a spot of glare. So this looks for *modes*,
the colours that many pixels share, and keeps the best two. The classifier decides later which is the sticker's own.

1. Take the perspective out, and cut the face into one square for each piece.
2. Weight the pixels of the piece's middle, leaving out its rim, where the body and the seams are.
3. Find the peak of their density in colour space (a kernel density estimate, as mean shift uses), favouring the
   colours that a sticker is likeliest to have. Take the median of the pixels near that peak.
4. Take those pixels away, and find a second peak.
"""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

import numpy as np

from ..cube.geometry import SIZES
from ..cube.state_text import other_puzzle
from .face import Face, project
from .reading import FULL_TRUST, Reading, Side

_PIECE_PIXELS = 20  # across a piece, in the flattened face
_FRAME_MARGIN = 1  # pixels at the border of the picture that are not used, as the warp mixes them with black

# Which pixels of a piece count. Radii are in piece widths, and are those of a rounded square.
_RADIUS = 0.38  # the weight falls to nothing here
_CENTRE_RADIUS = 0.36  # a centre piece is often rounder than the others
_MIDDLE_RADIUS = 0.2
_ROUNDED_SQUARE = 4  # the power in the distance: 2 would give a circle, and infinity a square
_BURNT_LEVEL = 240  # with every channel above this, a pixel may be any colour under glare

# Distances between pixels, in log colour.
_FLOOR_SHARE = 0.12  # of the face's bright level, added before the logarithm, as dark channels are mostly noise
_BRIGHT_PERCENTILE, _LEAST_BRIGHT_LEVEL = 90, 20
_SHADING_DISCOUNT = 0.45  # the share of a difference in brightness alone that is ignored
_BANDWIDTH = 0.13  # two pixels within this show the same thing
_MODE_RADIUS = 1.7 * _BANDWIDTH  # the pixels within this of a mode are taken away with it

# Which mode is the sticker. Ink, seams and a black body are darker than it; glare and a white body are paler.
_SATURATION_PREFERENCE = 3  # a pure colour is preferred to a grey as bright by e to this power: 20 times
_BURNT_PREFERENCE = 0.02
_LEAST_PREFERENCE_SHARE = 1 / 3  # of the mode's own, for a pixel to join its median

# How far a sticker is trusted. These are shares of a piece's weight.
_LEAST_VISIBLE = 0.04  # inside the picture: with less it is not read,
_ENOUGH_VISIBLE = 0.25  # and with this much it is trusted in full
_SMALLEST_MODE = 0.05
_ENOUGH_IN_MODES = 0.6  # with less in its two modes together, the piece shows clutter


def read_face(image: np.ndarray, face: Face, name: str | None = None, source: str = "") -> Reading:
    """Sample the stickers of a face found in a BGR picture."""
    size = face.size
    if size not in SIZES.values():
        raise other_puzzle(f"{source or 'The picture'} shows a {size}x{size} cube.")
    pieces, visible = pieces_of(image, face)
    floor = dark_floor(pieces)
    samples, chances = np.zeros((size * size, 2, 3)), np.zeros((size * size, 2))
    for place, piece in enumerate(pieces):
        is_centre = 2 * place + 1 == size**2
        weights = _pixel_weights(piece, is_centre) * visible[place]
        samples[place], chances[place] = sample_piece(piece, weights, floor, is_centre)
    if face.clarity is not None:
        chances *= face.clarity[:, None]
    return Reading(samples, chances, name, source=source, image=image, face=face)


def read_faces(image: np.ndarray, faces: Sequence[Face], name: str | None = None, source: str = "") -> list[Reading]:
    """Sample the faces that `find_faces` gave for one picture. `name` is that of the first."""
    first, *others = faces
    readings = [read_face(image, first, name, source), *(read_face(image, face, None, source) for face in others)]
    if not others:
        return readings
    sighting = uuid4().hex
    return [replace(reading, side=Side(sighting, face.side)) for reading, face in zip(readings, faces, strict=True)]


def pieces_of(image: np.ndarray, face: Face) -> tuple[np.ndarray, np.ndarray]:
    """The RGB pixels [piece, y, x, channel] of a face, and whether each [piece, y, x] is inside the picture."""
    flat = face.flatten(image, face.size * _PIECE_PIXELS)[..., ::-1].astype(np.float32)
    return _cut_into_pieces(flat, face.size), _cut_into_pieces(_in_frame(face, image.shape), face.size)


def dark_floor(pixels: np.ndarray) -> float:
    """What to add to these pixels before their logarithm is taken."""
    return _FLOOR_SHARE * max(float(np.percentile(pixels.max(axis=-1), _BRIGHT_PERCENTILE)), _LEAST_BRIGHT_LEVEL)


def piece_radii() -> np.ndarray:
    """[y, x]: how far each pixel is from the middle of its piece."""
    along = (np.arange(_PIECE_PIXELS) + 0.5) / _PIECE_PIXELS - 0.5
    return (along[:, None] ** _ROUNDED_SQUARE + along**_ROUNDED_SQUARE) ** (1 / _ROUNDED_SQUARE)


def sample_piece(
    piece: np.ndarray, weights: np.ndarray, floor: float, is_centre: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Its two samples and their chances. The `weights` [y, x] add up to the share of it that can be seen."""
    if weights.sum() < _LEAST_VISIBLE:
        return np.zeros((2, 3)), np.zeros(2)
    return _two_modes(piece[weights > 0], weights[weights > 0], floor, is_centre)


def _cut_into_pieces(flat: np.ndarray, size: int) -> np.ndarray:
    """From [y, x, ...] to [piece, y, x, ...], with the pieces row by row."""
    other_axes = flat.shape[2:]
    by_row_and_column = flat.reshape(size, _PIECE_PIXELS, size, _PIECE_PIXELS, *other_axes).swapaxes(1, 2)
    return by_row_and_column.reshape(size * size, _PIECE_PIXELS, _PIECE_PIXELS, *other_axes)


def _in_frame(face: Face, shape: tuple[int, ...]) -> np.ndarray:
    """[y, x]: whether each pixel of the flattened face comes from inside the picture."""
    side = face.size * _PIECE_PIXELS
    along = (np.arange(side) + 0.5) / side
    points = project(face.homography, np.dstack(np.meshgrid(along, along)))
    last_pixel = np.array([shape[1], shape[0]]) - 1
    return (np.minimum(points, last_pixel - points).min(axis=1) >= _FRAME_MARGIN).reshape(side, side)


def _pixel_weights(piece: np.ndarray, is_centre: bool) -> np.ndarray:
    """[y, x], adding up to 1. The middle counts most, unless it may hold a logo or is burnt out."""
    radius = piece_radii()
    if is_centre:
        weights = radius < _CENTRE_RADIUS
    elif np.median(piece[radius < _MIDDLE_RADIUS].min(axis=1)) > _BURNT_LEVEL:
        weights = radius < _RADIUS
    else:
        weights = (1 - (radius / _RADIUS) ** _ROUNDED_SQUARE).clip(0)
    return weights / weights.sum()


def _two_modes(pixels: np.ndarray, weights: np.ndarray, floor: float, is_centre: bool) -> tuple[np.ndarray, np.ndarray]:
    """Two colours of `pixels` [pixel, channel], the likelier first, and the chance that each is the sticker's."""
    logs = np.log(pixels + floor)
    logs -= _SHADING_DISCOUNT * logs.mean(axis=1, keepdims=True)
    lengths = (logs**2).sum(axis=1)
    squared_distances = lengths[:, None] + lengths - 2 * logs @ logs.T  # [pixel, other pixel]
    kernel = np.exp(squared_distances / (-2 * _BANDWIDTH**2))
    preference = _preference(pixels, floor, is_centre)

    colours, shares, odds = np.zeros((2, 3)), np.zeros(2), np.zeros(2)
    remaining = weights / weights.sum()
    for rank in range(2):
        density = kernel @ remaining
        mode = (density * preference * (remaining > 0)).argmax()
        close = (squared_distances[mode] < _BANDWIDTH**2) & (preference > preference[mode] * _LEAST_PREFERENCE_SHARE)
        colours[rank] = np.median(pixels[close], axis=0)

        members = squared_distances[mode] < _MODE_RADIUS**2
        shares[rank] = remaining[members].sum()
        remaining = remaining * ~members
        if shares[rank] > _SMALLEST_MODE:
            odds[rank] = shares[rank] ** 2 * preference[mode]

    trust = FULL_TRUST * min(1, shares.sum() / _ENOUGH_IN_MODES) * min(1, weights.sum() / _ENOUGH_VISIBLE)
    order = np.argsort(-odds)
    return colours[order], trust * odds[order] / max(odds.sum(), 1e-9)


def _preference(pixels: np.ndarray, floor: float, is_centre: bool) -> np.ndarray:
    """How likely each pixel is to be the sticker's own colour, going by that pixel alone. Only ratios matter."""
    brightness = pixels.max(axis=1) + floor
    preference = brightness**2
    if not is_centre:  # on a centre, colour amid white is a logo
        saturated = np.exp(_SATURATION_PREFERENCE * np.ptp(pixels, axis=1) / brightness)
        preference *= saturated * np.where(pixels.min(axis=1) > _BURNT_LEVEL, _BURNT_PREFERENCE, 1)
    return preference
