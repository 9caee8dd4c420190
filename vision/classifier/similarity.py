"""Whether two readings show the same face, perhaps rotated and in another light. No colour has a label yet.

If they do, every sticker differs between them by the same amount in log colour: the change of light.

1. For each of the four rotations, take the differences between the stickers that then lie in the same place.
2. Let each sticker in turn propose the change of light, as in RANSAC, so that a finger over a few cannot spoil it.
3. Add up each sticker's log likelihood ratio, for "the same face" against "another face", and charge for the change of
   light. The best rotation and proposal give the answer.
"""

from typing import NamedTuple

import numpy as np

from ..reading import Reading
from .likelihood import student_log_density
from .log_colour import GREY, WARM, covariance_of, log_colours
from .symmetry import face_rotations

# How one face differs between two pictures, as standard deviations in log colour.
_STICKER_COVARIANCE = covariance_of(0.11 * GREY, *0.055 * np.eye(3))  # each sticker: its shading, and each channel
_LIGHT_COVARIANCE = covariance_of(0.45 * GREY, 0.13 * WARM, *0.09 * np.eye(3))  # all of them together
_UNSPOILT = 0.96  # the chance that a sticker which seems clear in both pictures truly is
_CLIPPED_SHARE, _LENIENT_CLIPPED_SHARE = 0.4, 0.15  # what counts of a difference that clipping could explain

# How another face differs. One sticker in six has the same colour by chance.
_OTHER_COLOUR_DENSITY = 0.25  # of the difference between two stickers of different colours

# Any two faces of one colour each match, but for the light. So only the stickers that stand out are good evidence.
_STANDS_OUT = 0.2  # a difference of hue from the face's median, in log colour
_MOST_FOR_ONE_COLOUR = 6.0  # log odds
_MORE_FOR_EACH_STANDING_OUT = 3
_ONE_COLOUR_STRICTNESS = 4  # on a face of one colour, a change of light costs this many times as much,
_STRICTNESS_DROP = 1.5  # and this much less for each sticker that stands out, down to 1


class Similarity(NamedTuple):
    log_odds: float  # that the two readings show one face
    rotation: int  # the quarter turns clockwise that line the second up with the first


def compare_faces(first: Reading, second: Reading, *, lenient: bool = False) -> Similarity:
    """`lenient` forgives more of a change of light, for when some readings are known to be repeats."""
    log_odds = log_odds_by_rotation(first, second, lenient=lenient)
    return Similarity(float(log_odds.max()), int(log_odds.argmax()))


def log_odds_by_rotation(first: Reading, second: Reading, *, lenient: bool = False) -> np.ndarray:
    """For each rotation of the second reading, the log odds that it then shows the face of the first."""
    colours, clipped = log_colours([first, second])
    first_colours, second_colours = np.split(colours[:, 0], 2)
    first_clipped, second_clipped = np.split(clipped[:, 0], 2)
    rotations = face_rotations(first.size)
    if first.fixed and second.fixed:
        rotations = rotations[:1]

    differences = second_colours[rotations] - first_colours  # [rotation, sticker, channel]
    lights = (differences + np.median(differences, axis=1, keepdims=True)) / 2  # each proposal, steadied by the median
    residuals = differences[:, None] - lights[:, :, None]  # [rotation, proposal, sticker, channel]
    # A clipped channel may truly be higher, but not lower.
    lower_one_is_clipped = np.where(residuals > 0, first_clipped, second_clipped[rotations][:, None])
    residuals[lower_one_is_clipped] *= _LENIENT_CLIPPED_SHARE if lenient else _CLIPPED_SHARE

    if_same_face = np.exp(student_log_density(residuals, _STICKER_COVARIANCE))
    if_other_face = if_same_face / 6 + _OTHER_COLOUR_DENSITY
    both_clear = (_UNSPOILT * first.chances[:, 0] * second.chances[rotations, 0])[:, None]
    log_odds = np.log(both_clear * if_same_face / if_other_face + 1 - both_clear).sum(axis=2)  # [rotation, proposal]

    standing_out = _count_standing_out(first_colours)
    strictness = 1 if lenient else max(1, _ONE_COLOUR_STRICTNESS - _STRICTNESS_DROP * standing_out)
    light_costs = 0.5 * (lights @ np.linalg.inv(_LIGHT_COVARIANCE) * lights).sum(axis=2)
    light_costs *= strictness
    capped = np.minimum(log_odds, _MOST_FOR_ONE_COLOUR + _MORE_FOR_EACH_STANDING_OUT * standing_out)
    by_rotation = (log_odds - light_costs).max(axis=1)  # the cap is on the face, and must not level its rotations
    return by_rotation - by_rotation.max() + (capped - light_costs).max()


def _count_standing_out(colours: np.ndarray) -> int:
    hues = colours - colours.mean(axis=1, keepdims=True)
    return int((np.abs(hues - np.median(hues, axis=0)).max(axis=1) > _STANDS_OUT).sum())
