"""Guesses at the grid of a face. A lattice is a homography that puts whole coordinates on the middles of stickers."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from .colours import unlikeness
from .patches import Patches
from .pyramid import shift

_PITCHES = np.array([1.05, 1.15, 1.27, 1.4, 1.55])  # from sticker to sticker, in sticker widths
_USUAL_PITCH = 1.12


def guess_lattices(patches: Patches, count: int) -> Iterator[np.ndarray]:
    """Up to `count` lattices through patches of one shape, the likeliest first; then some that divide one patch."""
    if not len(patches.centres):
        return
    yield from islice(_joining(patches), count)
    # The stickers of a solved face with no seams to speak of are one patch.
    wholes = np.argsort(-(patches.quality**4) * patches.widths**0.5)
    for size, whole in [*((3, whole) for whole in wholes[: count - 1]), (2, wholes[0])]:
        middle = 0.5 * (size == 2)
        yield _affine(patches.sides[whole] / size, patches.centres[whole]) @ shift(middle, middle)


def _joining(patches: Patches) -> Iterator[np.ndarray]:
    """Each patch in turn is a seed, and the patches shaped like it vote for a pitch."""
    seeds, others, places = _similar_pairs(patches)
    steps = places / _PITCHES[:, None, None]
    cells = steps.round()
    reach = abs(cells).max(2)
    misses = np.linalg.norm(steps - cells, axis=2) / (0.15 + 0.07 * reach)
    votes = (1 - misses**2).clip(0) * (reach <= 2) * ((reach > 0) | (seeds == others)) * patches.quality[others] ** 2
    support = np.array([np.bincount(seeds, row) for row in votes])

    # A tiled wall has more patches than any face, so numbers count only up to a point, and many colours count too.
    numbers = support.max(0)
    variety = np.bincount(seeds, votes.max(0) * unlikeness(patches.colours[seeds], patches.colours[others]))
    merit = np.minimum(numbers, 5 * patches.quality**2) + 0.1 * numbers.clip(0, 9) + variety.clip(0, 4)
    used = np.zeros(len(merit), bool)
    for seed in np.argsort(-merit * patches.widths**0.5):
        if not used[seed]:
            best = support[:, seed].argmax()
            pairs = (seeds == seed) & (votes[best] > 0)
            used[others[pairs]] = True
            pitch = _PITCHES[best] if pairs.sum() > 1 else _USUAL_PITCH
            yield _through(cells[best, pairs], patches.centres[others[pairs]], patches.sides[seed] * pitch)


def _similar_pairs(patches: Patches) -> tuple[np.ndarray, ...]:
    """Nearby patches of about one size and slant: the two indices, and the second's place in widths of the first."""
    inverse = np.linalg.inv(patches.sides)
    places = (patches.centres - patches.centres[:, None]) @ inverse.transpose(0, 2, 1)
    areas = (patches.widths / patches.widths[:, None]) ** 2
    seeds, others = np.nonzero((abs(np.log(areas)) < 0.6) & (abs(places).max(2) < 3.5))
    # Seen from the seed, a patch of its shape is a square, whichever way a round one happened to be boxed.
    square = ((inverse[seeds] @ patches.sides[others]) ** 2).sum((1, 2)) < 2.15 * areas[seeds, others]
    return seeds[square], others[square], places[seeds[square], others[square]]


def _affine(steps: np.ndarray, origin: np.ndarray) -> np.ndarray:
    return np.vstack([np.column_stack([steps, origin]), (0, 0, 1)])


def _through(cells: np.ndarray, centres: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The affine lattice that fits these centres; where they leave it open, it takes these steps."""
    known = np.vstack([np.column_stack([cells, np.ones(len(cells))]), 0.4 * np.eye(2, 3)])
    fit = np.linalg.lstsq(known, np.vstack([centres, 0.4 * steps.T]), rcond=None)[0]
    return _affine(fit[:2].T, fit[2]) @ shift(*cells.mean(0).round())
