"""All that the colour model assumes before it sees a picture: about cubes, lamps, cameras and fingers.

Unless they say otherwise, the numbers are standard deviations in log colour, where 0.1 is about 10%. They were set by
trial, on rendered cubes and on the photos that docs/figures.md calls tuned on. They are wide on purpose, so that the
pictures decide. After changing one, run `python benchmarks/scanning.py`.
"""

from typing import NamedTuple

import numpy as np

from ...cube import COLOURS
from .likelihood import student_log_density
from .log_colour import DARK_FLOOR, GREY, WARM, covariance_of, darkness

# The six shades of a cube -------------------------------------------------------------------------------------------

_TYPICAL_RGB = {
    "white": (215, 220, 220),
    "red": (170, 25, 35),
    "green": (25, 145, 80),
    "yellow": (205, 200, 55),
    "orange": (225, 95, 40),
    "blue": (20, 70, 165),
}
_BRIGHT_LEVEL = 220
TYPICAL_SHADES = np.log(np.array([_TYPICAL_RGB[colour] for colour in COLOURS]) / _BRIGHT_LEVEL + DARK_FLOOR)
TYPICAL_DARKNESS = darkness(TYPICAL_SHADES)  # [colour, channel]

# How brands and cameras move all six together. The first two are shares of the typical saturation and contrast.
_SATURATION = 0.25
_CONTRAST = 0.25
_BLACK_LEVEL = 0.5  # times each channel's darkness
# How they move one colour alone.
_OWN_BRIGHTNESS = 0.13
_OWN_PALENESS = 0.3  # times each channel's darkness; white cannot be paler
_RED_AND_ORANGE = 0.15  # in each channel: these two move together, which keeps them apart
_OWN_CHANNEL, _OWN_DARK_CHANNEL = 0.07, 0.3  # each channel alone, and more so times its darkness
_WHITE_STEADINESS = 0.5  # white's channels vary by this share of that

PALETTE_VARIANCE = 0.05  # the share of all that variance which is left when the shades come from a learnt palette


def shade_covariance() -> np.ndarray:
    """18 x 18, for six colours of three channels: how the shades vary between brands and cameras."""
    only = dict(zip(COLOURS, np.eye(6)[:, :, None], strict=True))  # each picks one row of a [colour, channel] array
    shared = covariance_of(
        _SATURATION * (TYPICAL_SHADES - TYPICAL_SHADES.mean(axis=1, keepdims=True)),
        _CONTRAST * (TYPICAL_SHADES - TYPICAL_SHADES.mean()),
        _BLACK_LEVEL * TYPICAL_DARKNESS,
        *(_OWN_BRIGHTNESS * only[colour] * GREY for colour in COLOURS),
        *(_RED_AND_ORANGE * (only["red"] + only["orange"]) * channel for channel in np.eye(3)),
        *(_OWN_PALENESS * (only[colour] * TYPICAL_DARKNESS) for colour in COLOURS if colour != "white"),
    )
    alone = (_OWN_CHANNEL + _OWN_DARK_CHANNEL * TYPICAL_DARKNESS) * np.where(only["white"], _WHITE_STEADINESS, 1)
    return shared + np.diag(alone.ravel() ** 2)


# What holds on any cube in any light. Each line says that the first colour has more of a mix of channels than the
# second. Without this, red and orange could exchange their names, and the cube would be taken as mirrored.
_HUE_ORDER = (
    ("orange", "red", (0, 1, 0)),  # orange is greener than red
    ("yellow", "orange", (-1, 1, 0)),
    ("green", "yellow", (-1, 1, 0)),
    ("blue", "green", (0, -1, 1)),
    ("white", "yellow", (0, -1, 1)),
    ("red", "white", (1, 0, -1)),
    ("orange", "white", (1, 0, -1)),
)
_ORDER_SOFTNESS = 0.025  # a line that is broken by this much costs about 1
_MOST_ORDER_COST = 8.0  # a cube with odd colours, such as purple for orange, breaks several lines for one reason
_ROW_OF: dict[str, np.ndarray] = dict(zip(COLOURS, np.eye(6), strict=True))
_ORDER_MATRIX = np.array([np.outer(_ROW_OF[more] - _ROW_OF[less], mix).ravel() for more, less, mix in _HUE_ORDER])


def hue_order_cost(shades: np.ndarray) -> np.ndarray:
    """For `shades` [labelling, 18]: about 0 if their hues come in the usual order."""
    margins = shades @ _ORDER_MATRIX.T
    return np.logaddexp(0, margins / -_ORDER_SOFTNESS).sum(axis=1).clip(max=_MOST_ORDER_COST)


# The light ----------------------------------------------------------------------------------------------------------


class LightVariation(NamedTuple):
    exposure: float
    warmth: float
    tint: float


LAMP = LightVariation(0.4, 0.18, 0.06)  # from room to room; the same in all the pictures of a scan
# From one picture to the next.
STEADY_CAMERA = LightVariation(0.14, 0.04, 0.025)
RESTLESS_CAMERA = LightVariation(0.28, 0.11, 0.07)  # with automatic exposure and white balance
# From one side to the next in one sighting: a lamp lights them at different angles, and one may be in the shade.
SIDES = LightVariation(0.3, 0.06, 0.03)
_HAZE = 0.15  # light scattered in the lens, times each channel's darkness
_HAZE_PER_EXPOSURE = -0.7  # exposure does not raise DARK_FLOOR, so it acts on dark channels as if there were less haze
_ANY_LIGHT = 0.01  # in each of the four alone
GAIN_LOSS_IN_THE_DARK = 0.2  # for the same reason, a gain acts on a black channel by this share less


def light_covariance(camera: LightVariation) -> np.ndarray:
    """4 x 4, for one picture's red, green and blue gain and its haze."""
    changes = covariance_of(
        camera.exposure * np.array([1, 1, 1, _HAZE_PER_EXPOSURE]),
        camera.warmth * np.array([1, 0, -1, 0]),
        camera.tint * np.array([0, 1, 0, 0]),
        _HAZE * np.array([0, 0, 0, 1]),
    )
    return changes + _ANY_LIGHT**2 * np.eye(4)


# Noise: how stickers of one colour differ within one picture --------------------------------------------------------

FIRST_SHADING, FIRST_HUE_NOISE = 0.15, 0.05  # until a labelling is known
SHADINGS = (0.06, 0.14, 0.35)  # then the best of these: from a sensor in a box to a lamp at one side
HUE_NOISES = (0.02, 0.035, 0.06)
FITTED_DARKNESS_SHARE = 0.65  # and darkness goes this much by the fitted shades, the rest by the typical ones
_SHADING_LOSS_IN_THE_DARK = 0.8  # the share of it that a black channel does not show
_SHEEN = 4  # times the hue noise and each channel's darkness: a faint reflection on one sticker
_CHANNEL_NOISE, _DARK_CHANNEL_NOISE = 0.4, 1.7  # times the hue noise: each channel alone, and more so if it is dark


def noise_covariances(shading: float, hue_noise: float, darkness_of_colours: np.ndarray) -> np.ndarray:
    """[colour, channel, channel]"""
    return np.array([
        covariance_of(
            shading * (1 - _SHADING_LOSS_IN_THE_DARK * dark),
            _SHEEN * hue_noise * dark,
            *np.diag(hue_noise * (_CHANNEL_NOISE + _DARK_CHANNEL_NOISE * dark)),
        )
        for dark in darkness_of_colours
    ])  # fmt: skip


# Glare and other accidents ------------------------------------------------------------------------------------------

# They strike a whole picture at once, so each picture is taken to be in one of five conditions. A row has the chance
# of each of likelihood.GLARE_STRENGTHS on a sticker. What it lacks of 1 is the chance that the sticker is hidden.
GLARE_CHANCES = np.array([
    (0.98, 0.011, 0.004, 0.002, 0.003),  # clean
    (0.65, 0.15, 0.09, 0.06, 0.04),  # some glare
    (0.2, 0.25, 0.25, 0.2, 0.1),  # much glare
    (0.04, 0.06, 0.15, 0.25, 0.5),  # washed out
    (0.3, 0.03, 0.03, 0.02, 0.02),  # a hand over it, or a misplaced grid
])  # fmt: skip
CONDITION_COSTS = -np.log([0.76, 0.14, 0.06, 0.03, 0.01])  # from how common each row is

# What a hidden sticker shows: the share of each kind of thing, with its colour.
_ANYTHING_SHARE, _COLOUR_SPACE_VOLUME = 0.4, 14  # log colour spans about 2.4 in each channel
_SKIN_SHARE, _SKIN = 0.4, (-0.25, -0.45, -0.55)  # wide enough to take in grey
_BLACK_SHARE, _BLACK = 0.2, (-1.7, -1.7, -1.7)
_SKIN_COVARIANCE = covariance_of(0.4 * GREY, 0.22 * WARM, *0.08 * np.eye(3))
_BLACK_COVARIANCE = covariance_of(0.25 * GREY, *0.08 * np.eye(3))
VIVID_DENSITY = 3 * _ANYTHING_SHARE / _COLOUR_SPACE_VOLUME  # a colour with less is unlike skin, grey and black


def hidden_density(colours: np.ndarray) -> np.ndarray:
    """The probability density of seeing these log colours where something hides the sticker."""
    skin = np.exp(student_log_density(colours - _SKIN, _SKIN_COVARIANCE))
    black = np.exp(student_log_density(colours - _BLACK, _BLACK_COVARIANCE))
    return _ANYTHING_SHARE / _COLOUR_SPACE_VOLUME + _SKIN_SHARE * skin + _BLACK_SHARE * black
