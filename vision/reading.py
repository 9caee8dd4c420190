"""What one picture of a face says about its stickers, before any of them is called red or orange."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..cube import FACES
from ..cube.geometry import SIZES
from ..support import InputError
from .face import Face

FULL_TRUST = 0.98  # the most that a sticker is ever believed: even a plain patch of colour may be a finger
DARK_LEVELS = 25.0  # added to a pixel value before its logarithm, which would make much of the noise in a dark channel
_LARGEST_VALUE = 1e12  # of a sensor's reading: more than any sensor gives, and safe to square


class Side(NamedTuple):
    """Where a face lay on a cube that showed several. The reading is upright as that side lies in the net.

    Faces of one sighting therefore have known shared edges, and about the same light.
    """

    sighting: str  # the same for the faces of one picture, or of one stretch of video in which the cube was tracked
    name: str  # U R F D L or B, on that cube as it happened to be held


@dataclass(frozen=True, eq=False)
class Reading:
    """One face, row by row as shown.

    A sticker under a logo, a finger or glare shows more than one colour, so each has two `samples` (RGB, the likelier
    first), with the `chances` that they are its own. Which of them is right is decided with the whole cube in view.
    """

    samples: np.ndarray  # [sticker, sample, channel]
    chances: np.ndarray  # [sticker, sample]
    name: str | None = None  # the face that the user says this is
    fixed: bool = False  # the name is certain and the face is upright, as on a rig
    source: str = ""  # what to call it in messages
    known: Mapping[int, str] = field(default_factory=dict)  # colours that the user has set, by place
    image: np.ndarray | None = field(default=None, repr=False)
    face: Face | None = field(default=None, repr=False)
    side: Side | None = None  # if it was seen together with other faces

    def __post_init__(self) -> None:
        if self.name not in (None, *FACES) or (self.fixed and self.name is None):
            raise InputError(f"{self.name!r} is not a face. Name it one of {' '.join(FACES)}.")
        if self.side and self.side.name not in tuple(FACES):
            raise InputError(f"{self.side.name!r} is not a side. Name it one of {' '.join(FACES)}.")

    @classmethod
    def from_rgb(cls, rgb: Sequence[Any] | np.ndarray, name: str | None = None, *, fixed: bool = False) -> Reading:
        """A (red, green, blue) reading of each sticker, on any one scale, with None for one that was not seen."""
        try:
            values = np.array([(0, 0, 0) if each is None else each for each in rgb], float)
        except (TypeError, ValueError, OverflowError):
            values = np.empty(0)
        is_a_face = 6 * len(values) in SIZES and values.shape[1:] == (3,)
        if not is_a_face or not ((values >= 0) & (values < _LARGEST_VALUE)).all():
            raise InputError(
                "A face needs nine readings (four on a 2x2, 16 on a 4x4), each three numbers from 0 to 1e12, or None."
            )
        chances = np.array([(0 if each is None else FULL_TRUST, 0) for each in rgb], float)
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


def log_levels(colours: np.ndarray) -> np.ndarray:
    """The logs of pixel values from 0 to 255, for quick comparisons in which a change of exposure is a constant."""
    return np.log(colours + DARK_LEVELS)
