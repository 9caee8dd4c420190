"""How well a labelling of the stickers explains the pictures, when neither the cube's shades nor the light is known.

A *labelling* gives one of the six colours to each *observation*, which is one sticker in one picture. Its *cost* is
minus the log of how likely it makes the pictures, so the lower cost wins:

    model = ColourModel(six_readings, discounts=np.ones(6))
    fit = model.fit(np.array([one_labelling, another]))     # each has 54 numbers from 0 to 5
    fit.cost                                                # such as [-210.4, -198.1]: the first is far likelier

Colours are the logs of red, green and blue, so that the model is a sum:

    a sticker as seen  =  the shade of its colour  +  its picture's gains and haze  +  noise
                          6 colours x 3 channels      4 numbers for each picture

A *shade* is what a colour looks like on this cube. The three *gains* are the picture's exposure and white balance, and
*haze* is stray light that lifts its dark channels. Here a *picture* is the reading of one face. Faces that were seen
together each have their own gains too, but the prior expects those to be alike.

So six pictures have 42 unknown *parameters*, against 162 numbers seen. Suppose that one picture was taken under a
warmer light, so that its reds look orange. Labelled red, they agree with its whites and blues, which are warmer too,
and one change of gain explains them all. Labelled orange, they do not. The first labelling gets the lower cost.

Least squares could find the parameters if no sticker lay under glare or a finger. Some do, and we do not know which.
That is the usual case for expectation-maximisation (EM), which `ColourModel.fit` runs:

1. M step: find the likeliest parameters by weighted least squares. A Gaussian *prior* pulls them towards those of
   a typical cube in a neutral light, which settles whatever the pictures leave open.
2. E step: given those, work out for each sticker the chance that it is clear, under glare or hidden. These chances
   (the *responsibilities*) give its weight in the next M step. Go back to 1 a few times.
3. Cost the labelling by its likelihood averaged over all values of the parameters, not just the best ones. Laplace's
   approximation gives that from the best values and the curvature around them.

An observation has up to two *samples*: the commonest colours among its pixels, such as a logo and the white around it.
The E step also weighs which of them is the sticker's own (observations.py).

The comment `[labelling, observation]` names the axes of an array. Many labellings are fitted at once, so most arrays
have that axis first. A *precision* is the inverse of a covariance.

To change what is assumed of cubes, lamps and fingers, see colour_priors.py. To give each picture another parameter,
raise `_LIGHT_PARAMETERS`, and give it a column in `_design_matrices` and a variance in `priors.light_covariance`.

Sources: Matt Bonakdarpour, "Introduction to EM: Gaussian Mixture Models", in fiveMinuteStats; for Laplace's
approximation, https://users.ics.aalto.fi/ahonkela/dippa/node27.html.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..reading import Reading
from . import colour_priors as priors
from .log_colour import GREY, TINT, WARM, covariance_of, darkness
from .observations import Comparison, Observations
from .sightings import sighting_numbers

# The vector of parameters: the shades, colour by colour, and then for each picture three gains and its haze.
SHADE_PARAMETERS = 6 * 3
_LIGHT_PARAMETERS = 4

# Rounds of EM. A fit that starts from the weights of a full one needs few.
FULL_ROUNDS = 7
_USUAL_ROUNDS = 4
_TRIAL_ROUNDS = 2  # enough to compare two levels of noise

_BEYOND_LIMIT = 0.15  # in log colour: how far above its reading a clipped channel is first taken to be, give or take
_OWN_NAME_BONUS = 2.5  # stickers: a colour keeps its own noise unless another's stickers outnumber its own by more
_WHITE = slice(0, 1)  # the first colour, as a slice so that its axis stays


class WeightedData(NamedTuple):
    """What each observation tells the M step: a colour, free of glare and clipping, and how far to believe it."""

    weights: np.ndarray  # [labelling, observation, channel, channel]: a precision; near 0 if it is hidden
    weighted_colours: np.ndarray  # [labelling, observation, channel, 1]: those weights times that colour


class Fit(NamedTuple):
    labellings: np.ndarray  # [labelling, observation]: indexes into COLOURS
    cost: np.ndarray  # [labelling]
    parameters: np.ndarray  # [labelling, parameter]: the likeliest values
    covariance: np.ndarray  # [labelling, parameter, parameter]: how uncertain they are
    data: WeightedData  # from which they were found

    @property
    def shades(self) -> np.ndarray:
        """[labelling, colour, channel]"""
        return self.parameters[:, :SHADE_PARAMETERS].reshape(-1, 6, 3)


class ColourModel:
    """The model for one set of readings. It remembers its last full fit, and the noise that `adapt_noise` chose."""

    def __init__(self, readings: Sequence[Reading], discounts: np.ndarray, shades: np.ndarray | None = None) -> None:
        """`discounts` say how much each reading counts, up to 1. `shades` may be known from an earlier scan."""
        self.observations = Observations(readings, discounts)
        self.design = _design_matrices(len(readings))  # expected colour = design[picture, colour] @ parameters
        sightings = sighting_numbers(readings)
        self._same_sighting = sightings[:, None] == sightings  # [picture, picture]
        self._is_a_side = np.array([reading.side is not None for reading in readings])

        self.prior_shades = priors.TYPICAL_SHADES if shades is None else shades
        self._prior_mean = np.concatenate([self.prior_shades.ravel(), np.zeros(_LIGHT_PARAMETERS * len(readings))])
        # The lamp is the same in every picture, so it cannot be told from the shades, and counts as part of them.
        lamp = priors.LAMP.exposure * GREY, priors.LAMP.warmth * WARM, priors.LAMP.tint * TINT
        own_variation = priors.shade_covariance() * (1 if shades is None else priors.PALETTE_VARIANCE)
        self._shade_covariance = covariance_of(*(np.tile(change, 6) for change in lamp)) + own_variation
        self._set_prior(priors.RESTLESS_CAMERA)

        self.noise = priors.noise_covariances(priors.FIRST_SHADING, priors.FIRST_HUE_NOISE, priors.TYPICAL_DARKNESS)
        self._adapted_to = np.zeros((len(self.observations), 6))  # the labelling given to `adapt_noise`, one-hot
        self._warm_start: WeightedData | None = None  # left by `fit_fully`, for EM to start from

    def fit(self, labellings: np.ndarray, rounds: int = _USUAL_ROUNDS) -> Fit:
        """Run EM for each of `labellings` [labelling, observation], and cost them."""
        observations = self.observations
        each_labelling = np.arange(len(labellings))[:, None]  # as an index, it keeps each row with its own labels
        design = self.design[observations.picture, labellings]  # [labelling, observation, channel, parameter]
        noise = self.noise_for(labellings)[each_labelling, labellings]  # [labelling, observation, channel, channel]
        data = self._warm_start or self._at_face_value(noise)

        while True:
            parameters, precision = self._m_step(design, data)

            # How well do these parameters explain what was seen? The E step needs that, and so does the final cost.
            every_colour = self.expected_colours(parameters)
            expected = every_colour[each_labelling, observations.picture, labellings]
            white = every_colour[:, observations.picture, _WHITE]  # glare has the colour of a white sticker
            # `compare` can try several colours on each observation. Here that axis has only one, the label.
            comparison = observations.compare(expected[:, :, None], white, noise[:, :, None])
            log_odds, condition_chances = self._weigh_conditions(comparison)

            rounds -= 1
            if rounds == 0:
                break
            data = self._e_step(comparison, condition_chances, expected)

        unexplained = -log_odds @ observations.picture_discounts
        # A label that contradicts a colour that the user set by hand costs more than any evidence.
        against_the_user = observations.correction_costs[np.arange(len(observations)), labellings].sum(axis=1)
        odd_hues = priors.hue_order_cost(parameters[:, :SHADE_PARAMETERS])  # such as an orange that is redder than red
        cost = unexplained + self._parameter_cost(parameters, precision) + against_the_user + odd_hues
        return Fit(labellings, cost, parameters, np.linalg.inv(precision), data)

    def fit_fully(self, labelling: np.ndarray) -> Fit:
        """Fit one labelling with more rounds. Later fits start from its weights, and so need fewer."""
        fit = self.fit(labelling[None], FULL_ROUNDS)
        self._warm_start = fit.data
        return fit

    def expected_colours(self, parameters: np.ndarray) -> np.ndarray:
        """[labelling, picture, colour, channel]: how each colour should look in each picture."""
        return np.einsum("pcxk,lk->lpcx", self.design, parameters)  # design @ parameters, for each labelling

    def _at_face_value(self, noise: np.ndarray) -> WeightedData:
        """To start EM, believe the commonest colour in each sticker's pixels (its sample 0), and assume no glare.

        A channel is *clipped* if it reads as high as the camera can record, so that the truth may be higher.
        """
        observations = self.observations
        beyond = _BEYOND_LIMIT * observations.clipped[:, 0, :, None]  # [observation, channel, 1]
        belief = observations.chances[:, 0] * observations.discounts  # that this sample is the sticker's own colour
        weights = np.linalg.inv(noise + beyond**2 * np.eye(3)) * belief[:, None, None]
        return WeightedData(weights, weights @ (observations.colours[:, 0, :, None] + beyond))

    def _m_step(self, design: np.ndarray, data: WeightedData) -> tuple[np.ndarray, np.ndarray]:
        """The likeliest parameters, and their precision (their inverse covariance).

        With the design X, the weights W, the colours y, and the prior's mean m and precision P, this solves the
        normal equations of weighted least squares: (P + X'WX) parameters = Pm + X'Wy.
        """
        x = design.reshape(len(design), -1, design.shape[-1])  # a row for each channel of each observation
        wx = (data.weights @ design).reshape(x.shape)
        wy = data.weighted_colours.reshape(len(data.weighted_colours), 1, -1)
        precision = self._prior_precision + x.swapaxes(1, 2) @ wx
        right_side = wy @ x + self._prior_precision @ self._prior_mean
        return np.linalg.solve(precision, right_side.swapaxes(1, 2))[..., 0], precision

    def _weigh_conditions(self, comparison: Comparison) -> tuple[np.ndarray, np.ndarray]:
        """Glare strikes a whole picture, so each is in one of a few *conditions*, from clean to washed out.

        Returns the log odds [labelling, picture] that it shows these colours and not just fingers, whatever its
        condition; and then the chance [labelling, picture, condition] that it is in each one.
        """
        sticker_log_odds = np.log(comparison.odds[:, :, 0])
        by_condition = self.observations.sum_over_pictures(sticker_log_odds) - priors.CONDITION_COSTS
        log_odds = np.logaddexp.reduce(by_condition, axis=2)
        return log_odds, np.exp(by_condition - log_odds[..., None])

    def _e_step(self, comparison: Comparison, condition_chances: np.ndarray, expected: np.ndarray) -> WeightedData:
        """New weights and colours for the M step, from how the observations compare with the `expected` colours."""
        observations = self.observations
        # Bayes' rule: a sample under one strength of glare is as responsible as its share of its observation's odds.
        # That share differs with the picture's condition, so it is averaged over those.
        odds = comparison.odds[:, :, 0]  # [labelling, observation, condition], for the one colour that was tried
        share_per_odds = (condition_chances[:, observations.picture] / odds) @ priors.GLARE_CHANCES
        share_per_odds = share_per_odds * observations.discounts[:, None]  # [labelling, observation, glare]
        responsibilities = comparison.sample_odds * share_per_odds[:, observations.observation_of_sample, None]

        # Glare and clipping are not linear. So, as in Newton's method, each observation is replaced by a plain colour
        # and weight that have the same gradient and curvature at the expected colour.
        gradient, curvature = comparison.likelihood.newton_terms(responsibilities)
        gradient = observations.sum_over_samples(gradient[:, :, 0])
        weights = observations.sum_over_samples(curvature[:, :, 0])
        return WeightedData(weights, weights @ expected[..., None] + gradient[..., None])

    def _parameter_cost(self, parameters: np.ndarray, precision: np.ndarray) -> np.ndarray:
        """Laplace's approximation: a fit costs more if its parameters are unusual, or only work in a narrow range."""
        shift = parameters - self._prior_mean
        unusual = (shift @ self._prior_precision * shift).sum(axis=1)
        narrowed = np.linalg.slogdet(precision).logabsdet + self._prior_log_determinant
        return 0.5 * (unusual + narrowed)

    def _set_prior(self, camera: priors.LightVariation) -> None:
        """The shades and each sighting's light are independent. Its sides share that light, and each adds its own."""
        lights = np.kron(self._same_sighting, priors.light_covariance(camera))
        lights += np.kron(np.diag(self._is_a_side), priors.light_covariance(priors.SIDES))
        covariance = np.zeros((len(self._prior_mean), len(self._prior_mean)))
        covariance[:SHADE_PARAMETERS, :SHADE_PARAMETERS] = self._shade_covariance
        covariance[SHADE_PARAMETERS:, SHADE_PARAMETERS:] = lights
        self._prior_precision = np.linalg.inv(covariance)
        self._prior_log_determinant = np.linalg.slogdet(covariance).logabsdet

    def hide(self, hidden: np.ndarray) -> None:
        """From now on, take the observations in this mask as not seen."""
        self.observations.chances[hidden] = 0
        self._warm_start = None

    def adapt_noise(self, labelling: np.ndarray) -> None:
        """Choose the levels of noise that suit these pictures: a phone is no colour sensor in a dark box.

        Three things are chosen one after another, each by the lowest cost: how much stickers of one colour differ in
        brightness (shading), how much in hue, and how much the camera changes its settings between pictures.
        """
        # A dark channel is noisier, and which channels are dark depends on this cube's own shades.
        fitted_darkness = darkness(self.fit_fully(labelling).shades[0]).clip(max=1)
        share = priors.FITTED_DARKNESS_SHARE
        dark = (1 - share) * priors.TYPICAL_DARKNESS + share * fitted_darkness

        @cache
        def cost_with(shading: float, hue_noise: float, camera: priors.LightVariation) -> float:
            self.noise = priors.noise_covariances(shading, hue_noise, dark)
            self._set_prior(camera)
            return self.fit(labelling[None], _TRIAL_ROUNDS).cost[0]

        hue_noise, camera = priors.HUE_NOISES[1], priors.RESTLESS_CAMERA
        shading = min(priors.SHADINGS, key=lambda each: cost_with(each, hue_noise, camera))
        hue_noise = min(priors.HUE_NOISES, key=lambda each: cost_with(shading, each, camera))
        camera = min(priors.STEADY_CAMERA, priors.RESTLESS_CAMERA, key=lambda each: cost_with(shading, hue_noise, each))
        self.noise = priors.noise_covariances(shading, hue_noise, dark)
        self._set_prior(camera)
        self._adapted_to = np.eye(6)[labelling]

    def noise_for(self, labellings: np.ndarray) -> np.ndarray:
        """[labelling, colour, channel, channel]: the covariance of each colour's noise.

        The noise was adapted to one labelling, which would give that one an unfair lead. So a rival that calls its
        reds orange gets red's noise for them: each colour takes the noise of the one whose stickers it shares most.
        """
        shared_stickers = np.eye(6)[labellings].swapaxes(1, 2) @ self._adapted_to  # [labelling, colour, colour then]
        return self.noise[(shared_stickers + _OWN_NAME_BONUS * np.eye(6)).argmax(axis=2)]


def _design_matrices(pictures: int) -> np.ndarray:
    """[picture, colour, channel, parameter]: how much each parameter adds to a colour's channel in a picture."""
    design = np.zeros((pictures, 6, 3, SHADE_PARAMETERS + _LIGHT_PARAMETERS * pictures))
    design[..., :SHADE_PARAMETERS] = np.eye(SHADE_PARAMETERS).reshape(6, 3, SHADE_PARAMETERS)
    haze = priors.TYPICAL_DARKNESS[..., None]  # it shows in the dark channels
    gains = np.eye(3) * (1 - priors.GAIN_LOSS_IN_THE_DARK * haze)  # a gain acts a little less on those
    for picture in range(pictures):
        first = SHADE_PARAMETERS + _LIGHT_PARAMETERS * picture
        design[picture, :, :, first : first + _LIGHT_PARAMETERS] = np.concatenate([gains, haze], axis=2)
    return design
