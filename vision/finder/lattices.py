"""Guesses at the grid of a face. A lattice is a homography that puts whole coordinates on the middles of stickers."""

from collections.abc import Iterator

import numpy as np

from .patches import Patches

_PITCHES = np.array([1.05, 1.15, 1.27, 1.4, 1.55])  # from sticker to sticker, in sticker widths
_MOST_PATCHES = 150


def guess_lattices(patches: Patches) -> Iterator[np.ndarray]:
    """Lattices through patches of one shape, the best supported first."""
    centres, sides, quality = (part[:_MOST_PATCHES] for part in (patches.centres, patches.sides, patches.quality))
    if not len(centres):
        return
    # Every patch as each other one sees it: [seed, other].
    inverse = np.linalg.inv(sides)
    places = (centres - centres[:, None]) @ inverse.transpose(0, 2, 1)
    areas = np.linalg.det(sides)
    ratios = areas / areas[:, None]
    stretches = (inverse.transpose(0, 2, 1) @ inverse).reshape(-1, 4) @ (sides @ sides.transpose(0, 2, 1)).reshape(
        -1, 4
    ).T
    alike = (abs(np.log(ratios)) < 0.6) & (stretches < 2.15 * ratios) & (abs(places).max(2) < 3.5)
    seeds, others = np.nonzero(alike)
    steps = places[seeds, others] / _PITCHES[:, None, None]
    cells = steps.round()
    reach = abs(cells).max(2)
    misses = np.linalg.norm(steps - cells, axis=2) / (0.15 + 0.07 * reach)
    votes = (1 - misses**2).clip(0) * (reach <= 2) * ((reach > 0) | (seeds == others)) * quality[others] ** 2
    support = np.array([np.bincount(seeds, row) for row in votes])
    used = np.zeros(len(centres), bool)
    for seed in np.argsort(-support.max(0) * areas**0.15):
        if used[seed]:
            continue
        best = support[:, seed].argmax()
        pairs = (seeds == seed) & (votes[best] > 0)
        members = others[pairs]
        used[members] = True
        pitch = _PITCHES[best] if len(members) > 1 else 1.12
        yield _through(cells[best, pairs], centres[members], sides[seed] * pitch)


def _through(cells: np.ndarray, centres: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The affine lattice that fits these centres; where they leave it open, it takes these steps."""
    known = np.vstack([np.column_stack([cells, np.ones(len(cells))]), 0.4 * np.eye(2, 3)])
    fit = np.linalg.lstsq(known, np.vstack([centres, 0.4 * steps.T]), rcond=None)[0]
    return np.vstack([fit.T, (0, 0, 1)]) @ shift(*cells.mean(0).round())


def shift(right: float, down: float) -> np.ndarray:
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]], float)
