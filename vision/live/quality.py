"""How well one frame shows a face, and if too badly to read, what the user can do about it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import cv2
import numpy as np

from ..face import Face
from .seams import PIECE_PIXELS, Seams, measure_seams


class Hint(StrEnum):
    DARK = "Too dark: add some light"
    GLARE = "Glare: tilt the cube a little"
    FAR = "Too far: bring the cube closer"
    NEAR = "Bring the whole face into view"
    BLURRED = "Blurred: turn it more slowly, or move back a little"
    NO_FACE = "No cube in view: hold it up, with its layers lined up"
    ASKEW = "Line up the layers, and hold the cube by its sides"


# The limits of a frame that can be read.
_DARKEST = 40  # the grey level of the brightest sticker
_SMALLEST_PIECE = 16  # pixels
_LEAST_IN_FRAME = 0.12  # of every piece
_LEAST_SHARPNESS = 1.6  # see seams.py for this and the next four
_MOST_WANDER, _MOST_STRAY = 0.17, 0.4
_MOST_WANDER_IF_CERTAIN, _MOST_STRAY_IF_CERTAIN = 0.22, 0.55  # a white body bends seams, and a window draws edges
_CERTAIN_SCORE = 0.97  # the finder's, for those wider limits
_LEAST_SCORE = 0.8  # unless the frame cuts the face, which lowers the score by itself

# How much a view counts.
_FULL_SHARPNESS = 2.2  # from here on, in full
_GLARE_WEIGHT = _ASKEW_WEIGHT = 0.5

# Glare: a part of a sticker that is as bright as the rest, but paler.
_OWN_CHROMA_PERCENTILE = 92  # of the sticker's pixels: its colour where there is no glare
_FADED_BY = 0.2  # of the brightest sticker's level
_AS_BRIGHT = 0.97  # of the sticker's own level
_MOST_GLARE = 0.2  # of a sticker's pixels

# The flattened face, in its pixels.
_NOISE_BLUR = 0.8
_SAMPLED = slice(6, 27, 2)  # every other one, in the middle two thirds of a piece
_FRAME_BORDER = np.ones((9, 9))  # is shaved off what is in view, as the picture's border would pass for a seam
_CORNER_SLACK = 2  # pixels of the picture by which a corner may lie outside it
_FLOOR_SHARE, _FLOOR_LEVELS = 0.15, 5  # of the brightest sticker, and grey levels: added before a logarithm

# A whole frame is dark if nearly all of it is. A small cube in a black room is not.
_DARK_PERCENTILE, _DARK_STEP = 99.7, 16  # of every so many pixels


@dataclass(frozen=True)
class Quality:
    """Measures of one face in one frame."""

    face: Face
    facing: float  # the cosine of the angle at which it is seen
    colours: np.ndarray  # a rough BGR colour for each sticker
    seams: Seams
    glare: bool
    in_frame: float  # the smallest share of a piece that is inside the picture

    @classmethod
    def measure(cls, picture: np.ndarray, face: Face, facing: float = 1.0) -> Self:
        size = face.size
        flat = cv2.GaussianBlur(face.flatten(picture, size * PIECE_PIXELS).astype(np.float32), (0, 0), _NOISE_BLUR)
        pieces = flat.reshape(size, PIECE_PIXELS, size, PIECE_PIXELS, 3)
        pixels = pieces[:, _SAMPLED, :, _SAMPLED].swapaxes(1, 2).reshape(size**2, -1, 3)  # [sticker, pixel, channel]
        colours = np.median(pixels, axis=1)

        visible = _visible(picture, face)
        seams = measure_seams(np.log(flat + _FLOOR_SHARE * colours.max() + _FLOOR_LEVELS), visible)
        in_frame = visible.reshape(size, PIECE_PIXELS, size, PIECE_PIXELS).mean(axis=(1, 3)).min()
        return cls(face, facing, colours, seams, _has_glare(pixels, colours), float(in_frame))

    @property
    def fault(self) -> Hint | None:
        """Why this frame must not be read, if it must not."""
        corners = self.face.corners
        sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
        if self.colours.max() < _DARKEST:
            return Hint.DARK
        if sides.mean() / self.face.size < _SMALLEST_PIECE:
            return Hint.FAR
        if self.in_frame < _LEAST_IN_FRAME:
            return Hint.NEAR
        if self.seams.sharpness < _LEAST_SHARPNESS:
            return Hint.BLURRED
        return Hint.ASKEW if self._looks_askew() else None

    @property
    def weight(self) -> float:
        """How much this view counts among others of its face: 1 if it is sharp, face on and unobstructed."""
        sharpness = min(1, (self.seams.sharpness - 1) / (_FULL_SHARPNESS - 1))
        glare, askew = _GLARE_WEIGHT if self.glare else 1, _ASKEW_WEIGHT if self._looks_askew() else 1
        return self.facing**2 * sharpness * glare * askew

    def _looks_askew(self) -> bool:
        if self.face.score > _CERTAIN_SCORE:
            return self.seams.wander > _MOST_WANDER_IF_CERTAIN or self.seams.stray > _MOST_STRAY_IF_CERTAIN
        if self.face.score < _LEAST_SCORE and self.in_frame == 1:
            return True
        return self.seams.wander > _MOST_WANDER or self.seams.stray > _MOST_STRAY


def is_dark(picture: np.ndarray) -> bool:
    return bool(np.percentile(picture[::_DARK_STEP, ::_DARK_STEP], _DARK_PERCENTILE) < _DARKEST)


def _visible(picture: np.ndarray, face: Face) -> np.ndarray:
    """[y, x]: 1 where the flattened face comes from well inside the picture, and 0 elsewhere."""
    side = face.size * PIECE_PIXELS
    if ((face.corners >= -_CORNER_SLACK) & (face.corners <= np.add(picture.shape[1::-1], _CORNER_SLACK))).all():
        return np.ones((side, side), np.uint8)
    return cv2.erode(face.flatten(np.ones(picture.shape[:2], np.uint8), side), _FRAME_BORDER)


def _has_glare(pixels: np.ndarray, colours: np.ndarray) -> bool:
    chroma, brightness = np.ptp(pixels, axis=2), pixels.max(axis=2)
    own_chroma = np.percentile(chroma, _OWN_CHROMA_PERCENTILE, axis=1, keepdims=True)
    faded = chroma < own_chroma - _FADED_BY * colours.max()
    as_bright = brightness > _AS_BRIGHT * colours.max(axis=1, keepdims=True)
    glaring_share = (faded & as_bright).mean(axis=1)
    if len(colours) % 2:
        glaring_share[len(colours) // 2] = 0  # the white round a logo is paler than the logo
    return bool(glaring_share.max() > _MOST_GLARE)
