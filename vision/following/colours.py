"""How well each sticker fits each colour, with the shades of this cube and this hand learnt as the video goes on.

The shades are the state of a Kalman filter, in the log colour of the classifier, whose priors it starts from. They
drift together with the camera's exposure and white balance, so a colour that is out of sight keeps up with the rest.
Each face also has a brightness and a sheen of its own, which change too fast to learn. They are summed out over a grid.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...cube import COLOURS
from ..classifier.colour_priors import TYPICAL_SHADES, shade_covariance
from ..classifier.log_colour import DARK_FLOOR, GREY, TINT, WARM, covariance_of, darkness
from ..reading import Reading

MOST_COST = 4.0  # of a sticker that clearly has another colour, as minus the log of a likelihood

_SKIN = len(COLOURS)  # the number of the seventh shade
_BRIGHT_LEVEL, _GAMMA = 220, 2.2
_CLIPPED = np.log(255 / _BRIGHT_LEVEL + DARK_FLOOR)

# Deviations in log colour, where 0.1 is about 10%.
_TYPICAL_SKIN = (-0.2, -0.45, -0.6)
_SKIN_COVARIANCE = covariance_of(0.35 * GREY, 0.12 * WARM, *0.04 * np.eye(3))
_LAMP = (0.2 * GREY, 0.14 * WARM, 0.05 * TINT)
_DRIFT = (0.015 * GREY, 0.01 * WARM, 0.005 * TINT)  # of all shades together, from one reading to the next
_OWN_DRIFT = 0.004
_SHADING, _SKIN_SHADING = 0.08, 0.16  # between the stickers of one face
_HUE_NOISE, _DARK_NOISE, _SHEEN_NOISE = 0.025, 0.08, 0.16  # the last two are times each channel's darkness
_TAILS = 5  # the degrees of freedom of Student's t distribution
_REPEATS = 4  # readings show the same stickers over and over, so this many count as one

# The light on one face.
_GAINS, _GAIN_DEVIATION = np.arange(-0.75, 0.5, 0.15), 0.22
_SHEENS, _SHEEN_CHANCES = np.array([0, 0.04, 0.12, 0.3]), np.array([0.75, 0.15, 0.07, 0.03])  # of a bright sticker
_LIGHT_CHANCES = np.outer(np.exp(-0.5 * (_GAINS / _GAIN_DEVIATION) ** 2), _SHEEN_CHANCES)
# [the face's sheen, a sticker's]: a highlight may fall on a few stickers only.
_STICKER_SHEENS = np.array([(92, 5, 2, 1), (20, 62, 12, 6), (5, 20, 55, 20), (2, 8, 25, 65)]) / 100

# What a sticker shows if it is not its own colour.
_FINGER_CHANCE = 0.15
_ANYTHING_DENSITY = 0.01
_WRONG_CHANCE = 0.01  # while learning: that it has a colour other than the one expected


class Match(NamedTuple):
    """The stickers of some readings, in their order, against the shades."""

    likelihoods: np.ndarray  # [sticker, shade]
    misses: np.ndarray  # [sticker, shade, channel]: what was seen, less what that shade would show in this light
    trust: np.ndarray  # [sticker]: that it is a sticker, and free of sheen, for learning

    @property
    def costs(self) -> np.ndarray:
        """[sticker, colour]: 0 for the colour that fits best, and for all colours if the sticker is covered."""
        chances = self.likelihoods[:, :_SKIN] + self.likelihoods[:, _SKIN:] + _ANYTHING_DENSITY
        return np.log(chances.max(axis=1, keepdims=True) / chances).clip(max=MOST_COST)


@dataclass(frozen=True, eq=False)
class Shades:
    mean: np.ndarray  # [shade, channel]: the six colours, and then skin
    covariance: np.ndarray  # of `mean`, flattened

    @classmethod
    def typical(cls) -> Self:
        covariance = _shared(_LAMP)
        covariance[:-3, :-3] += shade_covariance()
        covariance[-3:, -3:] += _SKIN_COVARIANCE
        return cls(np.vstack([TYPICAL_SHADES, _TYPICAL_SKIN]), covariance)

    def match(self, readings: Sequence[Reading]) -> Match:
        seen = np.log(np.array([reading.samples for reading in readings]) / _BRIGHT_LEVEL + DARK_FLOOR)
        chances = np.array([reading.chances for reading in readings])
        spread = self._noise() + np.einsum("sasb->sab", self.covariance.reshape(_SKIN + 1, 3, _SKIN + 1, 3))
        whitening = np.linalg.inv(np.linalg.cholesky(spread))

        # The axes are: f face, p place on it, m sample, g gain, h and k sheen, s shade, a and b channel.
        expected = self._in_each_light()
        white_seen = np.einsum("sab,fpmb->fpmsa", whitening, seen)[:, :, :, None, None]
        white_misses = white_seen - np.einsum("sab,ghsb->ghsa", whitening, expected)
        distances = np.einsum("...a,...a", white_misses, white_misses)
        densities = (1 + distances / _TAILS) ** (-(_TAILS + 3) / 2) * np.linalg.det(whitening) / (2 * np.pi) ** 1.5
        weights = np.repeat(chances[..., None], _SKIN + 1, axis=3)
        weights[..., _SKIN] = _FINGER_CHANCE * np.array([1, 0]) + (1 - chances.sum(axis=2, keepdims=True)) * (1, 0)
        by_light = _STICKER_SHEENS @ np.einsum("fpmghs,fpms->fpghs", densities, weights)

        any_shade = by_light[..., :_SKIN].mean(axis=4) + by_light[..., _SKIN] + _ANYTHING_DENSITY
        lights = any_shade.prod(axis=1) * _LIGHT_CHANCES
        lights /= lights.sum(axis=(1, 2), keepdims=True)
        likelihoods = np.einsum("fpghs,fgh->fps", by_light, lights)
        misses = seen[:, :, 0, None] - np.einsum("ghsa,fgh->fsa", expected, lights)[:, None]
        trust = chances[:, :, 0] * lights[:, :, 0].sum(axis=1)[:, None]
        return Match(likelihoods.reshape(-1, _SKIN + 1), misses.reshape(-1, _SKIN + 1, 3), trust.ravel())

    def learnt(self, match: Match, colours: np.ndarray) -> Self:
        """After a reading in which the stickers should have these colours. One that does not is mostly left out."""
        priors = np.where(np.arange(_SKIN + 1) == colours[:, None], 1, _WRONG_CHANCE)
        priors[:, _SKIN] = 1
        shares = match.likelihoods * priors
        shares /= shares.sum(axis=1, keepdims=True) + _ANYTHING_DENSITY
        shares[:, :_SKIN] *= match.trust[:, None] * (priors[:, :_SKIN] == 1)
        shares /= _REPEATS

        precisions = np.linalg.inv(self._noise())
        drift = _shared(_DRIFT) + _OWN_DRIFT**2 * np.eye(self.mean.size)
        gained = np.einsum("st,sab->satb", np.diag(shares.sum(axis=0)), precisions).reshape(drift.shape)
        covariance = np.linalg.inv(np.linalg.inv(self.covariance + drift) + gained)
        pull = np.einsum("sab,ns,nsb->sa", precisions, shares, match.misses)
        mean = self.mean + (covariance @ pull.ravel()).reshape(-1, 3)
        return type(self)(mean.clip(np.log(DARK_FLOOR), _CLIPPED + _GAIN_DEVIATION), covariance)

    def _in_each_light(self) -> np.ndarray:
        """[gain, sheen, shade, channel]"""
        levels = (np.exp(self.mean) - DARK_FLOOR).clip(0) * np.exp(_GAINS)[:, None, None, None]
        lit = (levels**_GAMMA + _SHEENS[:, None, None]) ** (1 / _GAMMA)
        return np.log(lit + DARK_FLOOR).clip(max=_CLIPPED)

    def _noise(self) -> np.ndarray:
        """[shade, channel, channel]"""
        dark = darkness(self.mean)
        shading = np.append(np.full(_SKIN, _SHADING), _SKIN_SHADING)[:, None] * (1 - dark)
        together = np.stack([shading, _SHEEN_NOISE * dark], axis=1)
        return together.swapaxes(1, 2) @ together + (_HUE_NOISE + _DARK_NOISE * dark)[:, :, None] ** 2 * np.eye(3)


def _shared(changes: Sequence[np.ndarray]) -> np.ndarray:
    """The covariance of changes that move all seven shades alike."""
    return covariance_of(*(np.tile(change, _SKIN + 1) for change in changes))
