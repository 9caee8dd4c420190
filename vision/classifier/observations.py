"""The stickers of some readings as flat arrays, and the odds that each one shows a given colour.

An observation is one sticker in one picture. It may have two samples, such as a logo and the white around it, and
either or neither may be the sticker's own colour. So its likelihood is a mixture:

    the sum, over its samples and the strengths of glare, of   chance of that * likelihood.py's density
    plus                                                       chance that it is hidden * colour_priors.hidden_density

Everything here is divided by that last density, which makes it *odds* against "something hides this sticker". A
sticker that was not seen at all then has odds of 1 for every colour, and drops out of any comparison.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...cube import COLOURS
from ..reading import Reading
from .colour_priors import GLARE_CHANCES, VIVID_DENSITY, hidden_density
from .likelihood import Likelihood
from .log_colour import log_colours

_CORRECTION_COST = 60.0  # of any other colour than the one that the user has set: more than any evidence
_LIKELY = 0.5


class Comparison(NamedTuple):
    """The observations against some expected colours. A picture's conditions are listed in colour_priors.py."""

    likelihood: Likelihood
    sample_odds: np.ndarray  # [labelling, sample, colour, glare]
    odds: np.ndarray  # [labelling, observation, colour, condition]


class Observations:
    def __init__(self, readings: Sequence[Reading], picture_discounts: np.ndarray) -> None:
        """Each reading's log odds are multiplied by its entry in `picture_discounts`: 1 counts it in full."""
        per_picture = readings[0].size ** 2
        self.pictures = len(readings)
        self.picture_discounts = picture_discounts
        self.picture = np.arange(self.pictures).repeat(per_picture)  # of each observation
        self.discounts = picture_discounts[self.picture]

        self.colours, self.clipped = log_colours(readings)  # [observation, first or second sample, channel]
        self.chances = np.concatenate([reading.chances for reading in readings])  # that each sample is the sticker's

        # A sticker that the user has set counts as not seen, so that a misread colour cannot bend the fit.
        self.correction_costs = np.zeros((len(self.picture), 6))  # [observation, colour]
        for picture, reading in enumerate(readings):
            for place, colour in reading.known.items():
                self.chances[picture * per_picture + place] = 0
                self.correction_costs[picture * per_picture + place] = _CORRECTION_COST * (np.array(COLOURS) != colour)

        # Few stickers have a second sample, so work is saved by listing just the samples in use, in order.
        in_use = self.chances > 0
        in_use[:, 0] = True
        self._in_use = np.nonzero(in_use)
        self.observation_of_sample, rank = self._in_use
        self._first_samples = np.flatnonzero(rank == 0)
        self._hidden_density = hidden_density(self.colours[self._in_use])

    def __len__(self) -> int:
        return len(self.picture)

    @property
    def trust(self) -> np.ndarray:
        """For each observation, the chance that one of its samples is the sticker's."""
        return self.chances.sum(axis=1)

    @property
    def vivid(self) -> np.ndarray:
        """For each observation, whether it shows a strong colour, which neither a finger nor glare would have."""
        return (self._hidden_density[self._first_samples] < VIVID_DENSITY) & (self.chances[:, 0] > _LIKELY)

    def compare(self, expected: np.ndarray, white: np.ndarray, covariance: np.ndarray) -> Comparison:
        """`expected` is [labelling, observation, colour, channel], for any number of colours. See `Likelihood`."""
        likelihood = Likelihood(
            seen=self.colours[self._in_use][:, None],
            clipped=self.clipped[self._in_use][:, None],
            expected=expected[:, self.observation_of_sample],
            white=white[:, self.observation_of_sample],
            covariance=covariance[:, self.observation_of_sample],
        )
        sample_odds = likelihood.density * (self.chances[self._in_use] / self._hidden_density)[:, None, None]
        odds_if_visible = self.sum_over_samples(sample_odds) @ GLARE_CHANCES.T
        chance_hidden = 1 - self.trust[:, None, None] * GLARE_CHANCES.sum(axis=1)
        return Comparison(likelihood, sample_odds, odds_if_visible + chance_hidden)

    def sum_over_samples(self, values: np.ndarray) -> np.ndarray:
        """From [labelling, sample, ...] to [labelling, observation, ...]."""
        return np.add.reduceat(values, self._first_samples, axis=1)

    def sum_over_pictures(self, values: np.ndarray) -> np.ndarray:
        """From [labelling, observation, condition] to [labelling, picture, condition]."""
        return values.reshape(len(values), self.pictures, -1, values.shape[-1]).sum(axis=2)

    def costs(self, odds: np.ndarray) -> np.ndarray:
        """From odds [..., observation, colour] to costs, with the pictures' discounts and the user's corrections."""
        return self.correction_costs - np.log(odds) * self.discounts[:, None]
