"""Learning a cube's colours from a scan, and measuring how well they can be told apart."""

from itertools import combinations

import numpy as np

from ..cube import COLOURS
from ..support import InputError
from ..support.arguments import check_type
from .classifier.colour_model import ColourModel
from .classifier.palette import Palette
from .result import Scan

WELL_SEPARATED = 4.0  # standard deviations: two colours nearer than this are sometimes mistaken for each other
_DECIMALS = 3  # of a shade, which goes into a profile that people read


def learn_palette(scan: Scan) -> Palette:
    """The palette of a scan that is sure, or that the user has confirmed."""
    _, shades = _fitted(scan)
    return Palette(tuple(map(tuple, shades.round(_DECIMALS).tolist())), scan.scheme, scan.mirrored)


def separation(scan: Scan) -> dict[tuple[str, str], float]:
    """The Mahalanobis distance between each two colours, in deviations of their stickers: the nearest pair first."""
    model, shades = _fitted(scan)
    brightest_seen = model.observations.colours[model.observations.trust > 0, 0].max()
    shades = shades.clip(max=brightest_seen)  # a difference that the camera clips is of no use
    distances = {}
    for first, second in combinations(range(len(COLOURS)), 2):
        offset, noise = shades[first] - shades[second], (model.noise[first] + model.noise[second]) / 2
        distances[COLOURS[first], COLOURS[second]] = float(np.sqrt(offset @ np.linalg.solve(noise, offset)))
    return dict(sorted(distances.items(), key=lambda pair: pair[1]))


def _fitted(scan: Scan) -> tuple[ColourModel, np.ndarray]:
    """The colour model of a whole cube, and its shades [colour, channel]."""
    check_type("The scan", scan, Scan, "what `scan_images` returns")
    if scan.state is None:
        raise InputError(f"Colours can be learnt only from a whole cube. {scan.problem}")
    placed = [(reading, place) for reading, place in zip(scan.readings, scan.placements, strict=True) if place]
    labelling = np.array([COLOURS.index(scan.colours[sticker]) for _, place in placed for sticker in place.stickers])
    model = ColourModel([reading for reading, _ in placed], np.ones(len(placed)))
    model.adapt_noise(labelling)
    return model, model.fit_fully(labelling).shades[0]
