"""Which readings show the same face."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..reading import Reading
from .appearance import log_colours
from .assembly import turned
from .matching import log_density

_ALIKE = {2: 1.5, 3: 2.5}  # log odds, by size
_CERTAIN = 1000.0
_NOISE = 0.11**2 + 0.055**2 * np.eye(3)
_LIGHT = 0.45**2 + 0.13**2 * np.outer((1, 0, -1), (1, 0, -1)) + 0.09**2 * np.eye(3)
_PLAIN = 6.0  # the log odds for two plain faces of the very same shade
_ANY_OTHER_COLOUR = 0.25  # the density of the difference between two stickers of different colours


class View(NamedTuple):
    index: int  # pyright: ignore[reportIncompatibleMethodOverride]
    turns: int  # quarter turns clockwise that line the reading up with the others of its group


Group = tuple[View, ...]


def likeness(first: Reading, second: Reading, *, lenient: bool = False) -> tuple[float, int]:
    """The log odds that two readings show one face in different light, and the turns that line the second up."""
    values, clipped = log_colours([first, second])
    each, ways = len(first.samples), turned(first.size)
    if first.fixed and second.fixed:
        ways = ways[:1]
    difference = values[each:, 0][ways] - values[:each, 0]
    trust = (0.96 * first.chances[:, 0] * second.chances[ways, 0])[:, None]
    # Each sticker in turn proposes the change of light: [turns, proposer, sticker].
    light = (difference + np.median(difference, 1, keepdims=True)) / 2
    offset = difference[:, None] - light[:, :, None]
    # A clipped channel may truly be higher, but not lower.
    offset[np.where(offset > 0, clipped[:each, 0], clipped[each:, 0][ways][:, None])] *= 0.15 if lenient else 0.4
    match = np.exp(log_density(offset, _NOISE))
    odds = np.log(trust * match / (match / 6 + _ANY_OTHER_COLOUR) + 1 - trust).sum(2)
    change = 0.5 * (light @ np.linalg.inv(_LIGHT) * light).sum(2)
    # Any two plain faces match but for the light, so only stickers unlike the rest of their face are evidence, and
    # without them the light must be nearly the same.
    hues = values[:each, 0] - values[:each, 0].mean(1, keepdims=True)
    unlike = (np.abs(hues - np.median(hues, 0)).max(1) > 0.2).sum()
    odds = np.minimum(odds, _PLAIN + 3 * unlike) - change * (1 if lenient else max(1, 4 - 1.5 * unlike))
    return float(odds.max()), int(odds.max(1).argmax())


def _compare_all(readings: Sequence[Reading], *, lenient: bool) -> tuple[np.ndarray, np.ndarray]:
    odds, turns = np.zeros((len(readings),) * 2), np.zeros((len(readings),) * 2, int)
    for (a, first), (b, second) in combinations(enumerate(readings), 2):
        odds[a, b], turns[a, b] = likeness(first, second, lenient=lenient)
        if first.fixed and second.fixed:
            odds[a, b] = _CERTAIN if first.name == second.name else -_CERTAIN
        elif first.size == 3 and first.trust[4] and np.array_equal(first.rgb, second.rgb):
            odds[a, b] = _CERTAIN  # the same picture twice
    return odds + odds.T, turns - turns.T


def groupings(readings: Sequence[Reading]) -> tuple[list[Group], list[list[Group]]]:
    """The readings with all look-alikes joined, and the likeliest ways to join them into just six faces."""
    odds, turns = _compare_all(readings, lenient=False)

    def closeness(first: Group, second: Group) -> float:
        return float(np.mean([odds[a.index, b.index] for a in first for b in second]))

    groups: list[Group] = [(View(index, 0),) for index in range(len(readings))]
    parts: dict[Group, tuple[Group, Group]] = {}

    def join_down_to(fewest: int) -> None:
        while len(groups) > fewest:
            first, second = max(combinations(groups, 2), key=lambda pair: closeness(*pair))
            if closeness(first, second) < _ALIKE[readings[0].size]:
                return
            lead = turns[first[0].index, second[0].index]
            joined = first + tuple(View(view.index, (view.turns + lead) % 4) for view in second)
            groups[:] = sorted([joined, *(group for group in groups if group not in (first, second))])
            parts[joined] = first, second

    join_down_to(1)
    if len(groups) > 6:  # some must be repeats after all
        odds, turns = _compare_all(readings, lenient=True)
        join_down_to(6)

    def splits(groups: list[Group]) -> list[list[Group]]:
        """Two faces of a cube can look alike, so undo the weakest joins until there are six."""
        if len(groups) >= 6:
            return [groups]
        weakest = sorted((group for group in groups if group in parts), key=lambda group: closeness(*parts[group]))
        weakest = [group for group in weakest if closeness(*parts[group]) < _CERTAIN][: 3 if len(groups) == 5 else 1]
        return [six for at in weakest for six in splits(sorted([*parts[at], *(set(groups) - {at})]))]

    return groups, splits(groups)
