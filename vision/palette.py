"""What one cube looks like under one lamp, learnt from a scan."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from ..cube import COLOURS, STANDARD_SCHEME, Scheme
from ..support import InputError
from .judging.appearance import Appearance, Fit

if TYPE_CHECKING:
    from .judging.verdict import Scan

WELL_SEPARATED = 4.0  # two colours nearer than this are sometimes mistaken for each other


@dataclass(frozen=True)
class Palette:
    """A hint for later scans. It can settle a doubt, and has no say when it no longer fits the pictures."""

    shades: tuple[tuple[float, ...], ...]  # log RGB against a bright sticker, in the order of COLOURS
    scheme: Scheme = STANDARD_SCHEME
    mirrored: bool = False

    def __post_init__(self) -> None:
        if [len(shade) for shade in self.shades] != [3] * 6 or not (np.abs(self.shades) < 10).all():
            raise InputError("A palette has six shades, each three numbers from -10 to 10. Learn the colours again.")
        if set(self.scheme.colours) != set(COLOURS):
            raise InputError(f"A palette's scheme has the colours {', '.join(COLOURS)}. Learn the colours again.")


def learn_palette(scan: Scan) -> Palette:
    """The palette of a scan that is sure, or that the user has confirmed."""
    _, fit = _fitted(scan)
    return Palette(tuple(map(tuple, fit.shades[0].round(3).tolist())), scan.scheme, scan.mirrored)


def separation(scan: Scan) -> dict[tuple[str, str], float]:
    """How far apart each two colours are, in deviations of their stickers: the nearest pair first."""
    appearance, fit = _fitted(scan)
    ceiling = appearance.values[appearance.trust > 0, 0].max()
    shades = fit.shades[0].clip(max=ceiling)  # a difference that the camera clips is of no use
    distances = {}
    for a, b in combinations(range(6), 2):
        offset, noise = shades[a] - shades[b], (appearance.noise[a] + appearance.noise[b]) / 2
        distances[COLOURS[a], COLOURS[b]] = float(np.sqrt(offset @ np.linalg.solve(noise, offset)))
    return dict(sorted(distances.items(), key=lambda pair: pair[1]))


def _fitted(scan: Scan) -> tuple[Appearance, Fit]:
    if scan.state is None:
        raise InputError(f"Colours can be learnt only from a whole cube. {scan.problem}")
    placed = [(reading, at) for reading, at in zip(scan.readings, scan.placements, strict=True) if at]
    labels = np.array([COLOURS.index(scan.colours[sticker]) for _, at in placed for sticker in at.stickers])
    appearance = Appearance([reading for reading, _ in placed], np.ones(len(placed)))
    appearance.adapt(labels)
    return appearance, appearance.settle(labels)
