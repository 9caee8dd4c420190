"""What is likely before any colour is seen: the scheme, a mirror, and that names mean what they say."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ...cube import COLOURS, STANDARD_SCHEME, Scheme
from ...cube.geometry import orientations, sticker_points
from .assembly import colourings, layouts

SURE = 5.0  # the lead over every other cube that makes a scan sure. The costs below that settle a tie exceed it.
_MIRROR = 1.0
_OTHER_SCHEME = 8.0
_TURNED = 7.0  # named faces that are in their places, but not all upright
_NOT_AS_GIVEN = 5.0  # named faces that fit only in a mirror
_MISNAMED = 14.0
_OTHER_HOLD = 5.5  # named faces with no centres that are not held white up and green front

_LEFT_FOR_RIGHT = [0, 4, 2, 3, 1, 5]


@cache
def reflection(size: int) -> np.ndarray:
    """The sticker permutation that exchanges left and right."""
    points = sticker_points(size)
    return np.array([points.index((-x, y, z)) for x, y, z in points])


@cache
def holds(size: int) -> np.ndarray:
    return np.array(orientations(size))


def _face_holds() -> np.ndarray:
    """[hold, face]: where each face was before the cube was picked up that way."""
    return holds(2)[:, ::4] // 4


def usual_hold(colouring: np.ndarray) -> int:
    """The hold with white up and green in front, or red where green is opposite white."""
    held = colouring[_face_holds()]
    return int(np.argmin(100 * held[:, 0] + (held[:, 2] - 2) ** 2 * 2 + held[:, 2]))


@cache
def _usual_colourings() -> np.ndarray:
    return np.array([colouring[_face_holds()[usual_hold(colouring)]] for colouring in colourings()])


@cache
def _is_scheme(scheme: Scheme) -> np.ndarray:
    """[mirrored, colouring]: whether the colouring is this scheme, held any way."""
    held = np.array([COLOURS.index(colour) for colour in scheme.colours])[_face_holds()]
    return (_as_seen()[:, :, None] == held).all(3).any(2)


@cache
def _as_seen() -> np.ndarray:
    return np.stack([colourings(), colourings()[:, _LEFT_FOR_RIGHT]])


@dataclass(frozen=True)
class Beliefs:
    size: int
    named: bool  # the faces come in the order of their names
    fixed: bool
    mirror: bool | None
    centres_seen: bool
    scheme: Scheme = STANDARD_SCHEME  # as calibrated
    usually_mirrored: bool = False

    @cached_property
    def follows_names(self) -> np.ndarray:
        """[mirrored, layout]"""
        return self.named & (layouts() == np.array([range(6), _LEFT_FOR_RIGHT])[:, None]).all(2)

    @cached_property
    def costs(self) -> np.ndarray:
        """[mirrored, upright, layout, colouring], for faces put together as the pictures show them."""
        standard, calibrated = _is_scheme(STANDARD_SCHEME), _is_scheme(self.scheme)
        # Any cube's mirror image is legal, so an unknown scheme cannot reveal a mirror.
        scheme = np.where(standard | calibrated, 0, [[_OTHER_SCHEME], [_OTHER_SCHEME if self.mirror else np.inf]])
        if self.mirror is not None:
            scheme[int(not self.mirror)] = np.inf
        else:  # where the two schemes mirror each other, only the calibration can tell
            scheme[int(not self.usually_mirrored)] += (
                _OTHER_SCHEME - 1 if (standard[0] & calibrated[1]).any() else _MIRROR
            )

        names = np.zeros((2, 2, len(layouts())))
        if self.named:
            turned, misnamed = (np.inf, np.inf) if self.fixed else (_TURNED, _MISNAMED)
            fitting = np.add.outer(
                [0, _NOT_AS_GIVEN * (self.mirror is None and not self.usually_mirrored)], [turned, 0]
            )
            names += np.where(self.follows_names[:, None], fitting[..., None], misnamed)
        costs = names[..., None] + scheme[:, None, None]
        if self.size == 3 and self.named and not self.centres_seen:
            loaded = [[COLOURS.index(colour) for colour in each.colours] for each in (STANDARD_SCHEME, self.scheme)]
            costs += _OTHER_HOLD * ~(_as_seen()[:, :, None] == loaded).all(3).any(2)[:, None, None]
        return costs

    @cached_property
    def search_costs(self) -> np.ndarray:
        """[upright, layout, colouring]. A 2x2 has no centres, so one colouring stands for all 24 of its scheme."""
        costs = self.costs.min(0)
        return costs if self.size == 3 else np.where((_usual_colourings() == colourings()).all(1), costs, np.inf)

    def in_truth(self, colouring: int, mirrored: int) -> np.ndarray:
        return _as_seen()[mirrored, colouring]


def is_standard(colouring: np.ndarray, calibrated: Scheme) -> bool:
    index = (colourings() == colouring).all(1).argmax()
    return bool(_is_scheme(STANDARD_SCHEME)[0, index] or _is_scheme(calibrated)[0, index])
