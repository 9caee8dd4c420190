"""What is likely of a cube before any colour is seen: its scheme, a mirror, and that the files' names are true.

These costs decide where the stickers cannot. A cube one turn from solved, for example, can be put together from its
six faces in more than one way. If the pictures are named U R F D L B, and one of those ways has them all upright and in
their places, it leads the others by `_ROTATED_COST`. That is more than `SURE_LEAD`, so the scan is sure.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ...cube import STANDARD_SCHEME, Scheme
from .symmetry import (
    MIRRORED_FACES,
    all_schemes,
    colours_of,
    face_orientations,
    layouts,
    scheme_index,
    usual_orientation,
)

SURE_LEAD = 5.0  # the lead over every other cube that makes a scan sure: about 150 to 1

# The scheme and the mirror. A cost above SURE_LEAD settles a tie by itself, and one below it only picks the best guess.
_OTHER_SCHEME_COST = 8.0  # neither the standard one nor the calibrated one
_MIRROR_COST = 1.0  # low, as many webcams mirror
_MIRROR_AGAINST_CALIBRATION_COST = 7.0  # when the calibrated scheme is the standard one's mirror image

# Pictures that are named for their faces.
_ROTATED_COST = 7.0  # they are in their places, but not all upright
_NAMED_AND_MIRRORED_COST = 5.0  # they fit their names only in a mirror
_MISNAMED_COST = 14.0  # they are not in their places
_OTHER_ORIENTATION_COST = 5.5  # no centres are seen, and the cube is not held white up and green in front


@dataclass(frozen=True)
class CubePriors:
    """Arrays here have an axis `mirrored`, and one `upright`, each with 0 for no and 1 for yes."""

    size: int
    named: bool  # the faces come in the order of their names
    fixed: bool  # those names are certain and the faces upright, as on a rig
    mirror: bool | None  # what the user has said
    centres_seen: bool
    calibrated: Scheme = STANDARD_SCHEME
    usually_mirrored: bool = False  # as calibrated

    @cached_property
    def follows_names(self) -> np.ndarray:
        """[mirrored, layout]: whether the layout puts every face where its name says."""
        as_named = np.array([range(6), MIRRORED_FACES])
        return self.named & (layouts() == as_named[:, None]).all(axis=2)

    @cached_property
    def costs(self) -> np.ndarray:
        """[mirrored, upright, layout, scheme], for faces that are put together as the pictures show them."""
        costs = self._name_costs()[..., None] + self._scheme_costs()[:, None, None]
        if self.size == 3 and self.named and not self.centres_seen:
            as_loaded = _is_one_of(np.array([colours_of(STANDARD_SCHEME), colours_of(self.calibrated)]))
            costs += _OTHER_ORIENTATION_COST * ~as_loaded[:, None, None]
        return costs

    @cached_property
    def search_costs(self) -> np.ndarray:
        """[upright, layout, scheme]: mirrored or not, whichever is cheaper, as that does not change what fits."""
        costs = self.costs.min(axis=0)
        # A cube of even size has no fixed centres to orient it, so one orientation of each scheme stands for all 24.
        return costs if self.size % 2 else np.where(_is_usually_oriented(), costs, np.inf)

    def _scheme_costs(self) -> np.ndarray:
        """[mirrored, scheme]"""
        standard, calibrated = _is_in_any_orientation(STANDARD_SCHEME), _is_in_any_orientation(self.calibrated)
        # Any cube's mirror image is legal too. So an unknown scheme cannot reveal a mirror, and none is assumed.
        unknown = [[_OTHER_SCHEME_COST], [_OTHER_SCHEME_COST if self.mirror else np.inf]]
        costs = np.where(standard | calibrated, 0, unknown)
        if self.mirror is not None:
            costs[int(not self.mirror)] = np.inf
        else:
            only_calibration_tells = (standard[0] & calibrated[1]).any()
            unusual = int(not self.usually_mirrored)
            costs[unusual] += _MIRROR_AGAINST_CALIBRATION_COST if only_calibration_tells else _MIRROR_COST
        return costs

    def _name_costs(self) -> np.ndarray:
        """[mirrored, upright, layout]"""
        if not self.named:
            return np.zeros((2, 2, len(layouts())))
        rotated, misnamed = (np.inf, np.inf) if self.fixed else (_ROTATED_COST, _MISNAMED_COST)
        mirrored = _NAMED_AND_MIRRORED_COST if self.mirror is None and not self.usually_mirrored else 0
        in_place = np.array([[rotated, 0], [mirrored + rotated, mirrored]])  # [mirrored, upright]
        return np.where(self.follows_names[:, None], in_place[..., None], misnamed)


@cache
def true_schemes() -> np.ndarray:
    """[mirrored, scheme, face]: the colours that a cube truly has, if the pictures show it with that scheme."""
    return np.stack([all_schemes(), all_schemes()[:, MIRRORED_FACES]])


def is_known_scheme(colours: np.ndarray, calibrated: Scheme) -> bool:
    """Whether these colours of the six faces are the standard scheme or the calibrated one, in any orientation."""
    known = _is_in_any_orientation(STANDARD_SCHEME) | _is_in_any_orientation(calibrated)
    return bool(known[0, scheme_index(colours)])


def _is_one_of(schemes: np.ndarray) -> np.ndarray:
    """[mirrored, scheme]: whether the true colours are those of any of these `schemes` [any, face]."""
    return np.count_nonzero((true_schemes()[:, :, None] == schemes).all(axis=3), axis=2) > 0


@cache
def _is_in_any_orientation(scheme: Scheme) -> np.ndarray:
    return _is_one_of(colours_of(scheme)[face_orientations()])


@cache
def _is_usually_oriented() -> np.ndarray:
    """[scheme]: whether it has white up and green in front, or the nearest to that."""
    return np.array([usual_orientation(scheme) == 0 for scheme in all_schemes()])
