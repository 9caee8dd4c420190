"""What one look at a face says about its stickers, before any colour has a name."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..cube import FACES
from ..support import InputError
from .face import Face, project

_FULL_TRUST = 0.98  # even a plain patch of colour may be a finger
_BLOWN = 240  # with every channel above this, a pixel may be any colour under glare
_CELL = 20  # pixels to a piece in the flattened face
_ALIKE = 0.13  # distance in log colour within which two pixels show the same thing


@dataclass(frozen=True, eq=False)
class Reading:
    """One face, row by row as shown.

    A sticker under a logo, a finger or glare shows more than one colour, so each has two `samples` (RGB, the likelier
    first), with the `chances` that they are its own. Which of them is right is judged with the whole cube in view.
    """

    samples: np.ndarray
    chances: np.ndarray
    name: str | None = None  # the face that the user says this is
    fixed: bool = False  # the name is certain and the face is upright, as on a rig
    source: str = ""  # what to call it in messages
    known: Mapping[int, str] = field(default_factory=dict)  # colours that the user has set, by place
    image: np.ndarray | None = field(default=None, repr=False)
    face: Face | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.name not in (None, *FACES) or (self.fixed and self.name is None):
            raise InputError(f"{self.name!r} is not a face. Name it one of {' '.join(FACES)}.")

    @classmethod
    def from_rgb(cls, rgb: Sequence[Any] | np.ndarray, name: str | None = None, *, fixed: bool = False) -> Reading:
        """Nine or four (red, green, blue) readings on any one scale, with None for a sticker that was not seen."""
        try:
            values = np.array([(0, 0, 0) if each is None else each for each in rgb], float)
        except (TypeError, ValueError, OverflowError):
            values = np.empty(0)
        if values.shape not in ((9, 3), (4, 3)) or not ((values >= 0) & (values < 1e12)).all():
            raise InputError("A face needs nine readings (four on a 2x2), each three numbers from 0 to 1e12, or None.")
        chances = np.array([(0 if each is None else _FULL_TRUST, 0) for each in rgb], float)
        return cls(np.stack([values, values], 1), chances, name, fixed)

    @property
    def size(self) -> int:
        return math.isqrt(len(self.samples))

    @property
    def rgb(self) -> np.ndarray:
        return self.samples[:, 0]

    @property
    def trust(self) -> np.ndarray:
        """For each sticker, the chance that its own colour was seen at all."""
        return self.chances.sum(1)


def read_face(image: np.ndarray, face: Face, name: str | None = None, source: str = "") -> Reading:
    """Sample the stickers of a face found in a BGR picture."""
    size = face.size
    if size not in (2, 3):
        raise InputError(f"{source or 'The picture'} shows a {size}x{size} cube. Only the 3x3 and the 2x2 can be read.")
    flat = face.flatten(image, size * _CELL)[..., ::-1].astype(np.float32)
    cells = flat.reshape(size, _CELL, size, _CELL, 3).swapaxes(1, 2).reshape(size * size, _CELL, _CELL, 3)
    in_frame = _in_frame(face, image.shape).reshape(size, _CELL, size, _CELL).swapaxes(1, 2).reshape(cells.shape[:3])
    floor = 0.12 * max(float(np.percentile(flat.max(2), 90)), 20)
    sampled = [
        _sample(cell, visible, floor, centre=size == 3 and place == 4)
        for place, (cell, visible) in enumerate(zip(cells, in_frame, strict=True))
    ]
    samples, chances = map(np.array, zip(*sampled, strict=True))
    return Reading(samples, chances, name, source=source, image=image, face=face)


def _in_frame(face: Face, shape: tuple[int, ...]) -> np.ndarray:
    along = (np.arange(face.size * _CELL) + 0.5) / (face.size * _CELL)
    points = project(face.homography, np.dstack(np.meshgrid(along, along)))
    return np.minimum(points - 1, np.array([shape[1], shape[0]]) - 2 - points).min(1) >= 0


def _sample(cell: np.ndarray, visible: np.ndarray, floor: float, *, centre: bool) -> tuple[np.ndarray, np.ndarray]:
    """The two commonest colours in the middle of a piece, and the chance that each is the sticker's."""
    along = (np.arange(_CELL) + 0.5) / _CELL - 0.5
    radius = (along[:, None] ** 4 + along**4) ** 0.25
    # The rim counts as much as the middle where the middle may hold a logo, or is burnt out.
    burnt = np.median(cell[radius < 0.2].min(1)) > _BLOWN
    weight = (radius < (0.36 if centre else 0.38)) * (1.0 if centre or burnt else 1 - (radius / 0.38) ** 4)
    weight /= weight.sum()
    used = visible & (weight > 0)
    pixels, weight = cell[used], weight[used]
    if weight.sum() < 0.04:
        return np.zeros((2, 3)), np.zeros(2)

    logs = np.log(pixels + floor)
    logs -= 0.45 * logs.mean(1, keepdims=True)  # shading matters less than hue
    squares = (logs**2).sum(1)
    distances = squares[:, None] + squares - 2 * logs @ logs.T
    closeness = np.exp(distances / (-2 * _ALIKE**2))
    # Glare and a white body are paler than a sticker; ink, seams and a black body are darker.
    brightness = pixels.max(1) + floor
    merit = brightness**2
    if not centre:  # there, colour amid white is a logo
        merit *= np.exp(3 * np.ptp(pixels, axis=1) / brightness) * np.where(pixels.min(1) > _BLOWN, 0.02, 1)
    samples, (shares, odds), left = np.zeros((2, 3)), np.zeros((2, 2)), weight / weight.sum()
    for rank in range(2):
        mode = (closeness @ left * merit * (left > 0)).argmax()
        samples[rank] = np.median(pixels[(distances[mode] < _ALIKE**2) & (merit > merit[mode] / 3)], 0)
        members = distances[mode] < (1.7 * _ALIKE) ** 2
        shares[rank], left = left[members].sum(), left * ~members
        odds[rank] = shares[rank] ** 2 * merit[mode] * (shares[rank] > 0.05)
    trust = _FULL_TRUST * min(1, shares.sum() / 0.6) * min(1, weight.sum() / 0.25)
    order = np.argsort(-odds)
    return samples[order], trust * odds[order] / max(odds.sum(), 1e-9)


def merge_frames(readings: Sequence[Reading]) -> Reading:
    """One reading from several frames of one hold, the same way up: what comes and goes drops out."""
    samples, chances = np.array([each.samples for each in readings]), np.array([each.chances for each in readings])
    colours = samples[:, :, 0]
    disagreement = (np.abs(colours[:, None] - colours).sum(3) * chances.sum(2)).sum(1)
    typical = ((disagreement + 1) / (chances.sum(2) + 1e-9)).argmin(0), np.arange(colours.shape[1])
    return replace(readings[len(readings) // 2], samples=samples[typical], chances=chances[typical])
