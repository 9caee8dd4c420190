"""Which readings show the same face. People photograph a face twice, and a live scan sees most of them several times.

This is agglomerative clustering with average linkage (see `scipy.cluster.hierarchy.linkage`). It is written out here
because some readings must never be merged, and because merges are undone.

1. Start with each reading as a group of its own, and compare every two (similarity.py). Two sides of one sighting are
   never the same face. If a side of one sighting is a side of another, their neighbours must match as well.
2. Merge the two groups that are most alike, and go on while any two are alike enough.
3. If more than six are left, some must be repeats after all: go on more leniently, down to six.
4. If fewer than six are left, two different faces may have looked alike. Offer the ways to get six by undoing the
   weakest merges, and let decision.py see whether they make a cube.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...cube.geometry import fixed_centres
from ..reading import Reading
from .sightings import Group, Member, side_numbers, side_places, sighting_numbers
from .similarity import log_odds_by_rotation

# Log odds.
_LEAST_LOG_ODDS = {2: 1.5, 3: 2.5}  # for a merge, by the cube's size: four stickers can give less evidence than more
_CERTAIN = 1000.0
_WORST_SIDE = -8.0  # the most that one side counts against its neighbours' match, as its grid may be misplaced
_OPEN_ROTATION = 2.5  # a rotation that is this near to the best one may be the true one

_LAST_SPLITS = 3  # with five groups, this many merges are each tried undone. With fewer, only the weakest is.

_Cluster = tuple[int, ...]  # indexes of readings


def group_readings(readings: Sequence[Reading], chosen: Sequence[int]) -> tuple[list[Group], list[list[Group]]]:
    """The `chosen` readings with all look-alikes merged; and the likeliest ways, if any, to have six groups or more."""
    clustering = _Clustering([readings[index] for index in chosen])
    clustering.merge_down_to(1, lenient=False)
    if len(clustering.clusters) > 6:
        clustering.merge_down_to(6, lenient=True)
    ways = clustering.split_into_six(clustering.clusters)
    return clustering.lined_up(clustering.clusters, chosen), [clustering.lined_up(way, chosen) for way in ways]


class _Clustering:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.clusters: list[_Cluster] = [(index,) for index in range(len(readings))]
        self._readings = readings
        self._merged_from: dict[_Cluster, tuple[_Cluster, _Cluster]] = {}

    def merge_down_to(self, fewest: int, *, lenient: bool) -> None:
        self._by_rotation = _compare_all(self._readings, lenient)
        self._log_odds = self._by_rotation.max(axis=2)
        while len(self.clusters) > fewest:
            linkages = self._linkages(self.clusters)
            np.fill_diagonal(linkages, -np.inf)
            if linkages.max() < _LEAST_LOG_ODDS[min(self._readings[0].size, 3)]:
                return
            first, second = (self.clusters[at] for at in sorted(np.unravel_index(linkages.argmax(), linkages.shape)))
            self.clusters = sorted([first + second, *(each for each in self.clusters if each not in (first, second))])
            self._merged_from[first + second] = first, second

    def split_into_six(self, clusters: list[_Cluster]) -> list[list[_Cluster]]:
        if len(clusters) >= 6:
            return [clusters]
        merged = [each for each in clusters if each in self._merged_from]
        strengths = {each: self._linkages(self._merged_from[each])[0, 1] for each in merged}
        weakest = sorted((each for each in merged if strengths[each] < _CERTAIN), key=strengths.__getitem__)
        ways = []
        for undone in weakest[: _LAST_SPLITS if len(clusters) == 5 else 1]:
            others = [each for each in clusters if each != undone]
            ways += self.split_into_six(sorted([*self._merged_from[undone], *others]))
        return ways

    def lined_up(self, clusters: list[_Cluster], numbers: Sequence[int]) -> list[Group]:
        """A named reading goes first in its group, as it should be upright. Members get these `numbers`."""
        groups = []
        for cluster in clusters:
            first, *others = sorted(cluster, key=lambda index: self._readings[index].name is None)
            members = [Member(numbers[other], _likely_rotations(self._by_rotation[first, other])) for other in others]
            groups.append((Member(numbers[first]), *members))
        return groups

    def _linkages(self, clusters: Sequence[_Cluster]) -> np.ndarray:
        """[cluster, cluster]: the mean log odds that a reading of one shows the same face as a reading of the other."""
        order, sizes = np.concatenate(clusters), np.array([len(each) for each in clusters])
        starts = sizes.cumsum() - sizes
        sums = np.add.reduceat(np.add.reduceat(self._log_odds[np.ix_(order, order)], starts, axis=0), starts, axis=1)
        return sums / np.outer(sizes, sizes)


def _likely_rotations(log_odds: np.ndarray) -> tuple[int, ...]:
    likeliest_first = np.argsort(-log_odds, kind="stable")
    return tuple(int(turns) for turns in likeliest_first if log_odds[turns] >= log_odds.max() - _OPEN_ROTATION)


def _compare_all(readings: Sequence[Reading], lenient: bool) -> np.ndarray:
    """[reading, other reading, rotation]: the log odds that the other, rotated so, shows the same face."""
    log_odds = np.zeros((len(readings), len(readings), 4))
    certain = np.full(log_odds.shape, np.nan)
    as_they_are = np.array([_CERTAIN, -np.inf, -np.inf, -np.inf])
    for (row, first), (column, second) in combinations(enumerate(readings), 2):
        both_ways = [row, column], [column, row]
        if first.fixed and second.fixed:
            certain[both_ways] = as_they_are if first.name == second.name else -np.inf
        elif first.side and second.side and first.side.sighting == second.side.sighting:
            certain[both_ways] = as_they_are if first.side == second.side else -np.inf
        else:
            log_odds[row, column] = log_odds_by_rotation(first, second, lenient=lenient)
            log_odds[column, row] = log_odds[row, column, -np.arange(4)]
            if first.trust[fixed_centres(first.size)].any() and np.array_equal(first.rgb, second.rgb):
                certain[both_ways] = as_they_are  # the very same picture twice
    return np.where(np.isnan(certain), _with_neighbours(readings, log_odds), certain)


def _with_neighbours(readings: Sequence[Reading], log_odds: np.ndarray) -> np.ndarray:
    """Laying one side on another lays one whole sighting on the other. Add up the odds of all the sides that meet."""
    faces, turns = side_places()
    orientation_that_lays = np.zeros((6, 6, 4), int)  # [on this side, that side, with this rotation]
    orientation_that_lays[faces, np.arange(6), turns] = np.arange(24)[:, None]

    sightings, sides = sighting_numbers(readings), side_numbers(readings)
    overlay = sightings[:, None, None], sightings[:, None], orientation_that_lays[sides[:, None], sides]
    totals, counts = np.zeros((2, len(readings), len(readings), 24))  # [sighting, other sighting, its orientation]
    np.add.at(totals, overlay, log_odds.clip(min=_WORST_SIDE))
    np.add.at(counts, overlay, 1)
    return np.where(counts[overlay] > 1, totals[overlay], log_odds)
