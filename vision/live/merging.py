"""One reading from many views of a face, so that what comes and goes drops out.

1. Bring the views into one light. A face gets brighter as it turns to the lamp, and the camera changes its exposure.
   In log colour either adds the same to every sticker, so a view's light is its median difference from the others.
2. For each sticker, find the colour that most of its samples share: the peak of a kernel density estimate, in which
   each counts by the weight of its view and its own chance. Take the mean of the samples near that peak.
3. Take those away, and find a second peak. A finger may lie on a sticker for longer than it leaves it bare, and it is
   the classifier that tells which of the two is a colour of this cube.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..reading import DARK_LEVELS, Reading, log_levels

_BANDWIDTH = 0.1  # in log colour: two samples within this show the same thing
_MODE_RADIUS = 2 * _BANDWIDTH  # the samples within this of a peak are taken away with it
_SHADING_DISCOUNT = 0.45  # the share of a difference in brightness alone that is ignored
_SMALLEST_MODE = 0.12  # as a share of the first
_FEWEST_IN_MODE = 2  # views, for the second: what one frame alone shows is a slip of the grid


def colour_distances(differences: np.ndarray) -> np.ndarray:
    """The lengths of differences [..., channel] of log colour, in which shading counts for less than hue."""
    return np.linalg.norm(differences - _SHADING_DISCOUNT * differences.mean(axis=-1, keepdims=True), axis=-1)


def merge_views(readings: Sequence[Reading], weights: Sequence[float]) -> Reading:
    """The readings are of one face, the same way up. The result has the picture of the weightiest."""
    best = int(np.argmax(weights))
    logs = log_levels(np.array([reading.samples for reading in readings]))  # [view, sticker, sample, channel]
    logs -= _lights(logs[:, :, 0], best)[:, None, None]
    chances = np.array([reading.chances for reading in readings])

    stickers = np.arange(logs.shape[1])
    logs, chances = logs.swapaxes(0, 1).reshape(len(stickers), -1, 3), chances.swapaxes(0, 1).reshape(len(stickers), -1)
    distances = colour_distances(logs[:, :, None] - logs[:, None])  # [sticker, sample, other sample]
    kernel = np.exp(distances**2 / (-2 * _BANDWIDTH**2))
    remaining = chances * np.repeat(weights, 2)  # [sticker, sample]

    colours, supports, best_chances, counts = [], [], [], []
    for _ in range(2):
        peak = ((kernel @ remaining[..., None])[..., 0] * (remaining > 0)).argmax(axis=1)
        near, members = remaining * kernel[stickers, peak], (distances[stickers, peak] < _MODE_RADIUS) & (remaining > 0)
        near[stickers, peak] += 1e-9
        colours.append((near[..., None] * logs).sum(axis=1) / near.sum(axis=1, keepdims=True))
        supports.append((remaining * members).sum(axis=1))
        best_chances.append((chances * members).max(axis=1))
        counts.append(members.sum(axis=1))
        remaining = remaining * ~members

    supports[1] *= (supports[1] > _SMALLEST_MODE * supports[0]) & (counts[1] >= _FEWEST_IN_MODE)
    odds = np.column_stack(supports)
    trust = np.array([reading.trust for reading in readings]).max(axis=0)
    trust = np.minimum(trust, (np.column_stack(best_chances) * (odds > 0)).sum(axis=1))
    samples = (np.exp(np.stack(colours, axis=1)) - DARK_LEVELS).clip(0, 255)
    shares = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-9)
    return replace(readings[best], samples=samples, chances=trust[:, None] * shares)


def _lights(logs: np.ndarray, best: int) -> np.ndarray:
    """[view, channel], from colours [view, sticker, channel]. The median light counts as none."""
    lights = np.median(logs - logs[best], axis=1)
    lights = np.median(logs - np.median(logs - lights[:, None], axis=0), axis=1)  # the best view may have a finger too
    return lights - np.median(lights, axis=0)
