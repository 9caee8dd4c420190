"""How well a sample matches the colour expected of it, given noise, glare and the camera's limit. In log colour."""

import numpy as np

_GLARE = np.array([0, 0.05, 0.2, 0.7, 2.5])  # reflected light, as a share of a white sticker's
_GAMMA = 2.2
_TAILS = 5  # degrees of freedom of the noise
_UNKNOWN = 25.0  # the variance given to a clipped channel
_SHOULDER = 0.04  # a camera runs into its limit gradually


def log_density(offset: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return _student((offset @ np.linalg.inv(spread) * offset).sum(-1), np.linalg.det(spread))


def _student(distance: np.ndarray, volume: np.ndarray) -> np.ndarray:
    """The log density of Student's t in three dimensions, from a squared distance and the spread's determinant."""
    return -2.63 - 0.5 * np.log(volume) - (_TAILS + 3) / 2 * np.log1p(distance / _TAILS)


class Match:
    """Samples against the colours expected of them, under each strength of glare.

    The arguments have their channels last. Within, the axes are [channel, glare, ...]: long rows are much quicker.
    """

    def __init__(
        self, values: np.ndarray, clipped: np.ndarray, expected: np.ndarray, white: np.ndarray, spread: np.ndarray
    ) -> None:
        from scipy.special import log_ndtr

        values, clipped, expected, white = (
            np.moveaxis(each, -1, 0)[:, None].copy() for each in np.broadcast_arrays(values, clipped, expected, white)
        )
        own = np.exp(_GAMMA * expected)
        lit = own + _GLARE.reshape(-1, *[1] * (own.ndim - 2)) * np.exp(_GAMMA * white)
        self._share, lit = own / lit, np.log(lit) / _GAMMA
        step = 0.5 * np.diff(lit, axis=1, prepend=expected)  # glare comes in all strengths between the listed
        spread = step[:, None] * step + np.moveaxis(spread, (-2, -1), (0, 1))[:, :, None].copy()
        spread[range(3), range(3)] += _UNKNOWN * clipped
        self._precision, volume = _inverse(spread)
        self._pull = np.einsum("xy...,y...->x...", self._precision, values - lit)

        # A clipped channel says only that it is at least this high. The others put it `margin` deviations higher.
        self._clipped = np.broadcast_to(clipped, lit.shape)
        variance = 1 / self._precision[range(3), range(3)]
        self._scale = variance / np.sqrt(variance - _UNKNOWN * clipped + _SHOULDER**2)
        self._margin = -self._pull * self._scale * clipped
        self._reached = np.zeros(lit.shape)  # the log chance that it is high enough
        self._reached[self._clipped] = log_ndtr(self._margin[self._clipped])
        self._distance = ((values - lit) * self._pull - 2 * self._reached).sum(0)
        # A clipped channel that ought to be clipped counts as a fair match.
        fair = clipped.sum(0) * 0.5 * np.log(_UNKNOWN / 0.06**2)
        self.density = np.moveaxis(np.exp(_student(self._distance, volume) + fair), 0, -1)

    def forces(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How hard and how stiffly each sample pulls on its expected colour, given `chances` [..., glare]."""
        # Newton's step for a lower bound: the slope and bend of the log of the normal distribution function.
        hazard = self._clipped * np.exp(-0.5 * self._margin**2 - self._reached) / np.sqrt(2 * np.pi)
        slopes = self._precision * self._scale[:, None]
        pull = self._pull + np.einsum("c...,cx...->x...", hazard, slopes)
        bend = hazard * (hazard + self._margin)
        stiffness = self._precision + np.einsum("cx...,cy...->xy...", slopes * bend[:, None], slopes)
        shares = self._share * np.moveaxis(chances, -1, 0) * (_TAILS + 3) / (_TAILS + self._distance)
        return (
            np.einsum("xg...,xg...->...x", shares, pull),
            np.einsum("xg...,xyg...->...xy", shares, stiffness * self._share),
        )


def _inverse(spread: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Inverses and determinants of symmetric matrices [3, 3, ...]. Written out, as LAPACK is slow on 3x3."""
    (a, b, c), (_, d, e), (_, _, f) = spread
    xx, xy, xz, yy, yz, zz = d * f - e * e, c * e - b * f, b * e - c * d, a * f - c * c, b * c - a * e, a * d - b * b
    volume = a * xx + b * xy + c * xz
    return np.array([(xx, xy, xz), (xy, yy, yz), (xz, yz, zz)]) / volume, volume
