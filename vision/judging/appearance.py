"""How well a naming of the stickers explains the colours that were seen.

In log colour, a sticker is its colour's shade on this cube, plus its picture's exposure, white balance and haze, plus
noise. Shades and lights are unknown and are integrated out, so no colour has a fixed range. A sticker may also lie
under glare, be clipped by the camera, or be hidden by something else.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...cube import COLOURS
from ..reading import Reading
from .matching import Match, log_density

_FLOOR = 0.12  # added before the logarithm, as a share of a bright sticker: dark channels are mostly noise
_RULED_OUT = 60.0
_OUT_OF_ORDER = 8.0  # the cost of a cube whose hues are not the usual six, however many of them are odd

# The middle of a wide prior, in the order of COLOURS.
_TYPICAL = np.log(
    np.array([(215, 220, 220), (170, 25, 35), (25, 145, 80), (205, 200, 55), (225, 95, 40), (20, 70, 165)]) / 220
    + _FLOOR
)
_DARKNESS = _FLOOR / np.exp(_TYPICAL)  # how much a channel gains from haze
_GREY, _WARM, _TINT = np.ones(3), np.array([1.0, 0, -1]), np.array([-0.5, 1, -0.5])
# Glare and a misplaced grid strike a whole picture. For each kind of picture, the chance of each strength of glare;
# what a row lacks of 1 is the chance that a sticker shows something else.
_PICTURES = np.array(
    [
        (0.98, 0.011, 0.004, 0.002, 0.003),
        (0.65, 0.15, 0.09, 0.06, 0.04),
        (0.2, 0.25, 0.25, 0.2, 0.1),
        (0.04, 0.06, 0.15, 0.25, 0.5),
        (0.3, 0.03, 0.03, 0.02, 0.02),
    ]
)
_PICTURE_COSTS = -np.log([0.76, 0.14, 0.06, 0.03, 0.01])
# Exposure, warmth and tint from picture to picture: a steady camera, and a restless one.
_LIGHTS = ((0.14, 0.04, 0.025), (0.28, 0.11, 0.07))
_BEYOND = 0.15  # how far past the limit a clipped channel is first taken to be


def _hue_order() -> np.ndarray:
    """Contrasts of the shades that are positive on any cube in any light: orange is greener than red, and so on."""
    orders = (
        ("orange", "red", (0, 1, 0)),
        ("yellow", "orange", (-1, 1, 0)),
        ("green", "yellow", (-1, 1, 0)),
        ("blue", "green", (0, -1, 1)),
        ("white", "yellow", (0, -1, 1)),
        ("red", "white", (1, 0, -1)),
        ("orange", "white", (1, 0, -1)),
    )
    only: dict[str, np.ndarray] = dict(zip(COLOURS, np.eye(6), strict=True))
    return np.array([np.outer(only[more] - only[less], channels).ravel() for more, less, channels in orders])


def _spread(*directions: np.ndarray) -> np.ndarray:
    """The covariance of a sum of independent variations."""
    flat = np.array([direction.ravel() for direction in directions])
    return flat.T @ flat


def _shade_spread() -> np.ndarray:
    """How the six shades vary between brands and cameras, apart from the light."""
    only = np.eye(6)[:, :, None]
    red_and_orange = only[1] + only[4]
    return (
        _spread(
            0.25 * (_TYPICAL - _TYPICAL.mean(1, keepdims=True)),  # saturation
            0.25 * (_TYPICAL - _TYPICAL.mean()),  # contrast
            0.5 * _DARKNESS,
            *(0.13 * only * _GREY),
            *(0.15 * red_and_orange * np.eye(3)[:, None]),
            *(0.3 * (only[1:] * _DARKNESS)),
        )
        + np.diag(((0.07 + 0.3 * _DARKNESS) * np.where(only[0], 0.5, 1)).ravel() ** 2)
    )


def log_colours(readings: Sequence[Reading]) -> tuple[np.ndarray, np.ndarray]:
    """Every sample in log colour, on one scale for all, and which of its channels the camera may have clipped."""
    samples = np.concatenate([reading.samples for reading in readings])
    seen = samples[np.concatenate([reading.trust for reading in readings]) > 0, 0].max(1)
    level, top = (np.percentile(seen, 80), seen.max()) if seen.any() else (0, 0)
    return np.log(samples / (level or top or 1) + _FLOOR), samples >= 0.96 * (255 if 100 < top <= 255 else top)


class Fit(NamedTuple):
    """Shades and lights fitted to several namings at once; the first axis runs over the namings."""

    labels: np.ndarray
    cost: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray
    weights: np.ndarray  # the precision with which each sticker pulled on the fit
    targets: np.ndarray  # the colour that it pulled towards, free of glare and clipping, times that precision

    @property
    def shades(self) -> np.ndarray:
        return self.mean[:, :18].reshape(-1, 6, 3)


class Appearance:
    """The stickers of some readings, end to end. `labels` give each an index into COLOURS."""

    def __init__(self, readings: Sequence[Reading], counts: np.ndarray, shades: np.ndarray | None = None) -> None:
        """Each reading's evidence is multiplied by its entry in `counts`. `shades` are those of a learnt palette."""
        count, each = len(readings), readings[0].size ** 2
        self.values, self.clipped = log_colours(readings)
        self.chances = np.concatenate([reading.chances for reading in readings])
        self.picture = np.arange(count).repeat(each)
        self.picture_counts, self.counts = counts, counts[self.picture]
        self.ruled_out = np.zeros((count * each, 6))
        for index, reading in enumerate(readings):
            for place, colour in reading.known.items():
                self.chances[index * each + place] = 0
                self.ruled_out[index * each + place] = _RULED_OUT * (np.array(COLOURS) != colour)
        # Most stickers have no second sample, so those in use are listed, sticker by sticker.
        self._samples = self._owner, rank = np.nonzero((self.chances > 0) | (True, False))
        self._firsts, self._stray = np.flatnonzero(rank == 0), _stray_density(self.values[self._samples])
        self.start: tuple[np.ndarray, np.ndarray] | None = None
        self.trust, self.hue_order = self.chances.sum(1), _hue_order()

        # The unknowns are 18 for the shades and, for each picture, three gains and the haze.
        self.design = np.zeros((count, 6, 3, 18 + 4 * count))
        self.design[..., :18] = np.eye(18).reshape(6, 3, 18)
        gains = np.eye(3) * (1 - 0.2 * _DARKNESS[..., None])
        for index in range(count):
            self.design[index, :, :, 18 + 4 * index : 22 + 4 * index] = np.dstack([gains, _DARKNESS])
        self.prior_mean = np.concatenate([(_TYPICAL if shades is None else shades).ravel(), np.zeros(4 * count)])
        lamp = _spread(*(np.tile(direction, 6) for direction in (0.4 * _GREY, 0.18 * _WARM, 0.06 * _TINT)))
        self.shade_spread = lamp + _shade_spread() * (1 if shades is None else 0.05)
        self._set_light(*_LIGHTS[1])
        self._set_noise(0.15, 0.05, _DARKNESS)
        self.adapted = np.zeros((count * each, 6))  # the naming that the noise was adapted to, one-hot

    def hide(self, stickers: np.ndarray) -> None:
        self.chances[stickers] = self.trust[stickers] = 0
        self.start = None

    def settle(self, labels: np.ndarray) -> Fit:
        """Fit one naming fully. Later fits start from its view of glare and clipping, and so need few rounds."""
        fit = self.fit(labels[None], 7)
        self.start = fit.weights, fit.targets
        return fit

    def _set_light(self, exposure: float, warmth: float, tint: float) -> None:
        changes = [exposure * np.array([1, 1, 1, -0.7]), (warmth, 0, -warmth, 0), (0, tint, 0, 0), (0, 0, 0, 0.15)]
        spread = np.zeros((len(self.prior_mean),) * 2)
        spread[:18, :18] = self.shade_spread
        spread[18:, 18:] = np.kron(np.eye(len(self.design)), _spread(*np.array(changes)) + 0.01**2 * np.eye(4))
        self.prior_precision, self.prior_volume = np.linalg.inv(spread), np.linalg.slogdet(spread)[1]

    def _set_noise(self, shading: float, hue: float, darkness: np.ndarray) -> None:
        """How much the stickers of one colour in one picture differ, in brightness and otherwise."""
        spreads = [
            _spread(shading * (1 - 0.8 * dark), 4 * hue * dark, *np.diag(hue * (0.4 + 1.7 * dark))) for dark in darkness
        ]
        self.noise = np.array(spreads)

    def adapt(self, labels: np.ndarray) -> None:
        """Take the noise and light that explain this naming best: a phone is no colour sensor in a dark box."""
        darkness = 0.35 * _DARKNESS + 0.65 * (_FLOOR / np.exp(self.settle(labels).shades[0])).clip(max=1)

        def cost(shading: float, hue: float, light: tuple[float, ...] = _LIGHTS[1]) -> float:
            self._set_noise(shading, hue, darkness)
            self._set_light(*light)
            return self.fit(labels[None], 2).cost[0]

        shading = min((0.06, 0.14, 0.35), key=lambda shading: cost(shading, 0.035))
        hue = min((0.02, 0.035, 0.06), key=lambda hue: cost(shading, hue))
        self._set_light(*min(_LIGHTS, key=lambda light: cost(shading, hue, light)))
        self.adapted = np.eye(6)[labels]

    def _noise_of(self, labels: np.ndarray) -> np.ndarray:
        """[naming, colour]. Noise goes with the stickers, not their name, or the first name would always win."""
        return self.noise[(np.eye(6)[labels].swapaxes(1, 2) @ self.adapted + 2.5 * np.eye(6)).argmax(2)]

    def first_guesses(self, count: int) -> np.ndarray:
        """Costs [guess, sticker, colour] from shades drawn from the prior, the first of them its middle."""
        draws = np.random.default_rng(0).normal(size=(count, 18)) @ np.linalg.cholesky(_shade_spread()).T
        shades = (self.prior_mean[:18] + 0.8 * draws * (np.arange(count) > 0)[:, None]).reshape(count, 1, 6, 3)
        trust = self.chances[:, :1]
        cast = (trust * (self.values[:, 0] - shades.mean(2))).sum(1) / (trust.sum() + 9)
        shades = (shades + cast[:, None, None]).repeat(len(trust), 1)
        spread = np.broadcast_to(4 * self.noise + _spread(0.2 * _GREY, 0.1 * _WARM), (*shades.shape, 3))
        usual = np.exp(-_PICTURE_COSTS)
        return self._costs(self._by_kind(self._match(shades, shades[:, :, :1], spread)[1]) @ usual)

    def fit(self, labels: np.ndarray, rounds: int = 4) -> Fit:
        """Reweighted least squares for each naming, and its cost by Laplace's approximation."""
        design = self.design[self.picture, labels]
        noise = self._noise_of(labels)[np.arange(len(labels))[:, None], labels]
        rows = design.reshape(len(labels), -1, design.shape[-1])
        weights, targets = self.start or self._at_face_value(noise)
        while True:
            precision = self.prior_precision + rows.swapaxes(1, 2) @ (weights @ design).reshape(rows.shape)
            target = targets.reshape(len(targets), 1, -1) @ rows + self.prior_precision @ self.prior_mean
            mean = np.linalg.solve(precision, target.swapaxes(1, 2))[..., 0]
            expected = np.einsum("pcxd,kd->kpcx", self.design, mean)
            own = expected[np.arange(len(labels))[:, None], self.picture, labels]
            match, odds = self._match(own[:, :, None], expected[:, self.picture, :1], noise[:, :, None])
            by_kind = self._by_kind(odds)[:, :, 0]
            kinds = self._by_picture(np.log(by_kind)) - _PICTURE_COSTS
            evidence = np.logaddexp.reduce(kinds, 2)
            if (rounds := rounds - 1) == 0:
                break
            glare = (np.exp(kinds - evidence[..., None])[:, self.picture] / by_kind) @ _PICTURES * self.counts[:, None]
            forces = match.forces(odds * glare[:, self._owner, None])
            pulls, weights = (np.add.reduceat(each[:, :, 0], self._firsts, 1) for each in forces)
            targets = weights @ own[..., None] + pulls[..., None]
        shift = mean - self.prior_mean
        unusual = (shift @ self.prior_precision * shift).sum(1)
        cost = 0.5 * (unusual + np.linalg.slogdet(precision)[1] + self.prior_volume)
        cost += self.ruled_out[np.arange(labels.shape[1]), labels].sum(1) - evidence @ self.picture_counts
        cost += np.logaddexp(0, mean[:, :18] @ self.hue_order.T / -0.025).sum(1).clip(max=_OUT_OF_ORDER)
        return Fit(labels, cost, mean, np.linalg.inv(precision), weights, targets)

    def _at_face_value(self, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weights and targets for a first fit: no glare, and clipped channels a little above their reading."""
        beyond = _BEYOND * self.clipped[:, 0, :, None]
        weights = np.linalg.inv(noise + beyond**2 * np.eye(3)) * (self.chances[:, 0] * self.counts)[:, None, None]
        return weights, weights @ (self.values[:, 0, :, None] + beyond)

    def sticker_costs(self, fit: Fit) -> np.ndarray:
        """Costs [naming, sticker, colour], each sticker judged by a fit to the others: none vouches for itself."""
        namings = np.arange(len(fit.labels))[:, None]
        design = self.design.reshape(len(self.design), 18, -1)
        joint = (design @ fit.covariance[:, None] @ design.swapaxes(1, 2)).reshape(len(namings), -1, 6, 3, 6, 3)
        with_own = joint[namings, self.picture, :, :, fit.labels]
        expected = np.einsum("pcxd,kd->kpcx", self.design, fit.mean)[:, self.picture]
        own = namings, np.arange(len(self.picture)), fit.labels
        gain = with_own @ np.linalg.inv(np.eye(3) - fit.weights @ with_own[own])[:, :, None]
        without = expected - (gain @ (fit.targets - fit.weights @ expected[own][..., None])[:, :, None])[..., 0]
        doubt = np.einsum("kpcxcy->kpcxy", joint)[:, self.picture]
        doubt = doubt + gain @ fit.weights[:, :, None] @ with_own.swapaxes(-1, -2)
        _, odds = self._match(without, without[:, :, :1], self._noise_of(fit.labels)[:, None] + doubt)
        by_kind = self._by_kind(odds)
        logs = np.log(by_kind[own])
        kinds = self._by_picture(logs)[:, self.picture] - logs - _PICTURE_COSTS
        kinds = np.exp(kinds - np.logaddexp.reduce(kinds, 2, keepdims=True))
        return self._costs((by_kind * kinds[:, :, None]).sum(3))

    def _costs(self, odds: np.ndarray) -> np.ndarray:
        return self.ruled_out - np.log(odds) * self.counts[:, None]

    def _by_kind(self, odds: np.ndarray) -> np.ndarray:
        """Odds [naming, sticker, colour, kind of picture]."""
        return np.add.reduceat(odds, self._firsts, 1) @ _PICTURES.T + 1 - self.trust[:, None, None] * _PICTURES.sum(1)

    def _by_picture(self, logs: np.ndarray) -> np.ndarray:
        return logs.reshape(len(logs), len(self.design), -1, len(_PICTURES)).sum(2)

    def _match(self, expected: np.ndarray, white: np.ndarray, spread: np.ndarray) -> tuple[Match, np.ndarray]:
        """With the odds [naming, sample, colour, glare] that a sample shows the colour, against something stray."""
        seen = (each[self._samples][:, None] for each in (self.values, self.clipped))
        match = Match(*seen, *(each[:, self._owner] for each in (expected, white, spread)))
        return match, match.density * (self.chances[self._samples] / self._stray)[:, None, None]


def _stray_density(values: np.ndarray) -> np.ndarray:
    """The density of what hides stickers: anything, but mostly skin, grey and black."""
    skin_or_grey = log_density(values - (-0.25, -0.45, -0.55), _spread(0.4 * _GREY, 0.22 * _WARM, *0.08 * np.eye(3)))
    black = log_density(values + 1.7, _spread(0.25 * _GREY, *0.08 * np.eye(3)))
    return 0.4 / 14 + 0.4 * np.exp(skin_or_grey) + 0.2 * np.exp(black)
