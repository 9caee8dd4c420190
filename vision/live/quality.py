"""Whether one frame shows a face well enough to read, and if not, what the user can do about it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from ..face import Face

DARK = "Too dark: add some light"
GLARE = "Glare: tilt the cube a little"
FAR = "Too far: bring the cube closer"
NEAR = "Bring the whole face into view"
MOVING = "Hold still"
BLURRED = "Blurred: hold still, or move back a little"
OBLIQUE = "Turn the face towards the camera"
UNSEEN = "No face in view: hold one up, with its layers lined up"
ASKEW = "Line up the layers, and hold the cube by its sides"

_CELL = 32  # pixels to a piece in the flattened face
_DARKEST = 40  # grey level of the brightest sticker
_SMALLEST_PIECE = 16  # pixels


@dataclass(frozen=True)
class Quality:
    """Measures of one face in one frame. Lengths are in pieces unless they say otherwise."""

    face: Face
    colours: np.ndarray  # a rough BGR colour for each sticker
    sharpness: float  # how much steeper the edges are than after a blur
    wander: float  # how far the seams stray from straight lines
    stray: float  # the strongest straight edge through a sticker, against a seam's
    glare: bool
    in_frame: float  # the smallest share of a piece that is inside the picture

    @classmethod
    def measure(cls, picture: np.ndarray, face: Face) -> Self:
        size = face.size
        flat = face.flatten(picture, size * _CELL)
        inside = (face.corners >= -2) & (face.corners <= np.add(picture.shape[1::-1], 2))
        seen = np.ones(flat.shape[:2], np.uint8)
        if not inside.all():
            seen = cv2.erode(face.flatten(np.ones(picture.shape[:2], np.uint8), size * _CELL), np.ones((9, 9)))
        flat = cv2.GaussianBlur(flat.astype(np.float32), (0, 0), 0.8)
        middles = flat.reshape(size, _CELL, size, _CELL, 3)[:, 6:27:2, :, 6:27:2].swapaxes(1, 2).reshape(size**2, -1, 3)
        colours = np.median(middles, 1)
        logs = np.log(flat + 0.15 * colours.max() + 5)
        rows, columns = _along_rows(logs, seen), _along_rows(logs.swapaxes(0, 1), seen.T)
        chroma, brightness = np.ptp(middles, axis=2), middles.max(2)
        faded = chroma < np.percentile(chroma, 92, axis=1, keepdims=True) - 0.2 * colours.max()
        washed = (faded & (brightness > 0.97 * colours.max(1, keepdims=True))).mean(1)
        if size == 3:
            washed[4] = 0  # a logo
        return cls(
            face,
            colours,
            sharpness=min(rows[0], columns[0]),
            wander=max(rows[1], columns[1]),
            stray=max(rows[2], columns[2]),
            glare=bool(washed.max() > 0.2),
            in_frame=float(seen.reshape(size, _CELL, size, _CELL).mean((1, 3)).min()),
        )

    @property
    def fault(self) -> str:
        """Why this frame must not be read, or an empty string."""
        sides = np.linalg.norm(self.face.corners - np.roll(self.face.corners, 1, 0), axis=1)
        squareness = cv2.contourArea(self.face.corners.astype(np.float32)) / ((sides[:2] + sides[2:]).max() / 2) ** 2
        # A white body bends the seams a little, and a reflected window draws edges: a plain face is allowed more.
        most_wander, most_stray = (0.22, 0.55) if self.face.score > 0.97 else (0.17, 0.4)
        unclear = self.face.score < 0.8 and self.in_frame == 1
        faults = {
            DARK: self.colours.max() < _DARKEST,
            FAR: sides.mean() / self.face.size < _SMALLEST_PIECE,
            NEAR: self.in_frame < 0.12,
            OBLIQUE: squareness < 0.7,
            BLURRED: self.sharpness < 1.6,
            ASKEW: self.wander > most_wander or self.stray > most_stray or unclear,
        }
        return next((hint for hint, found in faults.items() if found), "")


def is_dark(picture: np.ndarray) -> bool:
    return bool(np.percentile(picture[::16, ::16], 99.7) < _DARKEST)


def _along_rows(logs: np.ndarray, seen: np.ndarray) -> tuple[float, float, float]:
    """Sharpness, wander and stray edges, from the upright edges of each row. A turned layer shifts its own row's."""
    size = len(logs) // _CELL
    bands = logs.reshape(size, _CELL, -1, 3)[:, 8:24].reshape(size * 2, 8, -1, 3).mean(1)  # two through each row
    visible = seen.reshape(size, _CELL, -1)[:, 8:24].reshape(size * 2, 8, -1).min(1)
    slopes = np.gradient(bands, axis=1) * visible[..., None]
    edges, soft = (abs(each).max(2) for each in (slopes, cv2.GaussianBlur(slopes, (17, 1), 3)))
    seams, soft_seams = (
        np.stack([each[:, seam * _CELL - 10 : seam * _CELL + 10] for seam in range(1, size)]) for each in (edges, soft)
    )
    peaks = seams.max(2)
    typical = np.median(peaks) + 1e-3
    weights = ((seams / (peaks[..., None] + 0.1 * typical) - 0.2) / 0.3).clip(0, 1) + 1e-3
    places = weights @ np.arange(20) / weights.sum(2) / _CELL
    through = edges.reshape(size, 2, size, _CELL).min(1)[..., 10:22].max(2)
    if size == 3:
        through[1, 1] = 0  # a logo
    sharpness = peaks.sum() / (soft_seams.max(2).sum() + 1e-6)
    return float(sharpness), float(np.ptp(places.mean(0))), float(through.max() / (typical + 0.02))
