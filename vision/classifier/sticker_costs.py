"""The cost of each colour for each observation, which is what the searches for a labelling and a cube work with.

For one sticker they might be:

    white   red   green   yellow   orange   blue
     4.1   -5.2    4.3     4.0     -3.9     4.3

A cost below 0 means that the colour explains the sticker better than a finger over it would. This one is red or
orange, and red is about four times as likely. The other stickers of its piece will settle it.
"""

import numpy as np

from . import colour_priors as priors
from .colour_model import SHADE_PARAMETERS, ColourModel, Fit
from .log_colour import GREY, WARM, covariance_of

# Guessing, before anything has been fitted.
_GUESS_SPREAD = 0.8  # guessed shades are drawn from the prior, narrowed to this share
_CAST_PRIOR_STICKERS = 9  # the lamp's colour is averaged as if this many more stickers had shown it to be neutral
_GUESS_NOISE_FACTOR = 4  # on the noise's covariance, as the shades are only guessed
_GUESS_LIGHT = covariance_of(0.2 * GREY, 0.1 * WARM)  # and each picture's light is not fitted at all


def guessed_costs(model: ColourModel, guesses: int) -> np.ndarray:
    """[guess, observation, colour], from guesses at the shades: first the typical ones, then random ones."""
    observations = model.observations
    normal = np.random.default_rng(0).normal(size=(guesses, SHADE_PARAMETERS))  # seeded, so that a scan repeats
    deviations = normal @ np.linalg.cholesky(priors.shade_covariance()).T
    deviations[0] = 0
    shades = model.prior_shades + _GUESS_SPREAD * deviations.reshape(guesses, 6, 3)

    # A cube has as much of each colour, so its mean colour tells the lamp's: the "grey world" white balance.
    belief = observations.chances[:, :1]
    offsets = observations.colours[:, 0] - shades.mean(axis=1, keepdims=True)  # [guess, observation, channel]
    cast = (belief * offsets).sum(axis=1) / (belief.sum() + _CAST_PRIOR_STICKERS)

    return _costs_in_one_light(model, shades + cast[:, None])


def usual_light_costs(model: ColourModel, fit: Fit) -> np.ndarray:
    """[labelling, observation, colour], if each picture had the median light of them all, and not its own."""
    return _costs_in_one_light(model, np.median(model.expected_colours(fit.parameters), axis=1))


def _costs_in_one_light(model: ColourModel, shades: np.ndarray) -> np.ndarray:
    """For `shades` [any, colour, channel] that are known only roughly."""
    observations = model.observations
    expected = shades[:, None].repeat(len(observations), axis=1)
    covariance = np.broadcast_to(_GUESS_NOISE_FACTOR * model.noise + _GUESS_LIGHT, (*expected.shape, 3))
    odds = observations.compare(expected, expected[:, :, :1], covariance).odds
    return observations.costs(odds @ np.exp(-priors.CONDITION_COSTS))


def leave_one_out_costs(model: ColourModel, fit: Fit) -> np.ndarray:
    """[labelling, observation, colour], with each observation judged by a fit to all the others.

    A sticker that is labelled red pulls the fitted red towards itself, and would then seem to confirm its own label.
    Leaving it out, as in cross-validation, stops that.
    """
    observations = model.observations
    expected, uncertainty = _predictions_without_each(model, fit)
    noise = model.noise_for(fit.labellings)[:, None]
    odds = observations.compare(expected, expected[:, :, :1], noise + uncertainty).odds

    # The picture's condition, too, is judged by its other stickers.
    own_log_odds = np.log(odds[_own_colours(fit)])  # [labelling, observation, condition]
    others = observations.sum_over_pictures(own_log_odds)[:, observations.picture] - own_log_odds
    by_condition = others - priors.CONDITION_COSTS
    condition_chances = np.exp(by_condition - np.logaddexp.reduce(by_condition, axis=2, keepdims=True))
    return observations.costs((odds * condition_chances[:, :, None]).sum(axis=3))


def _predictions_without_each(model: ColourModel, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """How each colour should look at each observation, had that one been left out of the fit, and the covariance.

    A linear model need not be fitted again for this. A Kalman filter adds one observation to a fit by moving it by
    a gain times the residual. The same step, with the observation's weights negated, takes it out again.
    """
    picture, own = model.observations.picture, _own_colours(fit)
    weights, weighted_colours = fit.data
    labellings, pictures = len(fit.labellings), model.observations.pictures

    # The covariance between every two predictions in a picture: [labelling, picture, colour, channel, colour, channel].
    design = model.design.reshape(pictures, 6 * 3, -1)
    joint = (design @ fit.covariance[:, None] @ design.swapaxes(1, 2)).reshape(labellings, pictures, 6, 3, 6, 3)
    # Two parts of it, both [labelling, observation, colour, channel, channel].
    with_itself = np.einsum("lpcxcy->lpcxy", joint)[:, picture]
    with_own_colour = joint[np.arange(labellings)[:, None], picture, :, :, fit.labellings]

    expected = model.expected_colours(fit.parameters)[:, picture]
    weighted_residual = weighted_colours - weights @ expected[own][..., None]
    gain = with_own_colour @ np.linalg.inv(np.eye(3) - weights @ with_own_colour[own])[:, :, None]
    return (
        expected - (gain @ weighted_residual[:, :, None])[..., 0],
        with_itself + gain @ weights[:, :, None] @ with_own_colour.swapaxes(-1, -2),
    )


def _own_colours(fit: Fit) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The index that picks each observation's label from an array [labelling, observation, colour, ...]."""
    labellings, observations = fit.labellings.shape
    return np.arange(labellings)[:, None], np.arange(observations), fit.labellings
