"""Noticing that the cube has changed during a scan. The old faces would make a legal cube, but the wrong one.

Differences of colour here are of logs, in the channel that differs most, so 0.25 is about 28%.
"""

from itertools import combinations, product

import numpy as np

from ..classifier.similarity import compare_faces
from ..reading import Reading, log_levels
from ..result import Scan

# Two readings that tell the same.
_DUPLICATE_DIFFERENCE = 0.15  # in every sticker, exposure aside
_DUPLICATE_TRUST = 0.5  # stickers: with a finger lifted, the second tells more
_DUPLICATE_CHANCE = 0.25  # of any one sample

# One face, before and after a turn of the layer that is its top row.
_MOST_LIGHT_CHANGE = 0.4  # between its channels
_UNCHANGED = 0.25  # each sticker of the other rows
_LEAST_VARIETY = 0.4  # among those. With one colour, this could be another face: red in one light is orange in another.
_CHANGED = 0.4  # a sticker of the top row
_FEWEST_CHANGED = 2  # one could be a finger
_CLEARLY_SEEN = 0.8  # the chance that a sample is its sticker's own
_SATURATED = 0.6  # between a sticker's channels: it is no glare

_RELATED_LOG_ODDS = -3.0  # that two readings are one face. A face scores more than this with one row exchanged.


def are_duplicates(first: Reading, second: Reading) -> bool:
    """Whether two readings are the same but for exposure and the way up, so that the second tells nothing new."""
    before, after = _log_grid(first), _log_grid(second)
    changes = [np.rot90(after, rotation) - before for rotation in range(4)]
    alike = any(abs(change - np.median(change)).max() < _DUPLICATE_DIFFERENCE for change in changes)
    return alike and abs(first.trust.sum() - second.trust.sum()) < _DUPLICATE_TRUST


def tells_more(reading: Reading, earlier: Reading | None) -> bool:
    """Whether a face that has stayed in view is worth classifying again."""
    if earlier is None:
        return True
    change = log_levels(reading.rgb) - log_levels(earlier.rgb)
    recoloured = abs(change - np.median(change, axis=0)).max() > _DUPLICATE_DIFFERENCE
    return bool(recoloured or abs(reading.chances - earlier.chances).max() > _DUPLICATE_CHANCE)


def has_one_face_as_two(scan: Scan) -> bool:
    """A tie may come from one face being taken for two, and showing the cube again can mend that."""
    pairs = combinations(zip(scan.readings, faces_of(scan), strict=True), 2)
    return any(face != other and are_duplicates(first, second) for (first, face), (second, other) in pairs)


def turned_between(earlier: Reading, later: Reading) -> bool:
    """Whether these show one face with an outer row exchanged. A 2x2 has too few stickers to tell."""
    if earlier.size == 2:
        return False
    for (before, clear_before), (after, clear_after) in product(_each_way_up(earlier), _each_way_up(later)):
        if _top_row_is_exchanged(before, after, clear_before & clear_after):
            return True
    return False


def _log_grid(reading: Reading) -> np.ndarray:
    """[row, column, channel]"""
    return log_levels(reading.rgb).reshape(reading.size, reading.size, 3)


def _each_way_up(reading: Reading) -> list[tuple[np.ndarray, np.ndarray]]:
    """The face's log colours, and which stickers of its top row were clearly seen, in its four rotations."""
    colours, clear = _log_grid(reading), reading.chances[:, 0].reshape(reading.size, -1) > _CLEARLY_SEEN
    return [(np.rot90(colours, rotation), np.rot90(clear, rotation)[0]) for rotation in range(4)]


def _top_row_is_exchanged(before: np.ndarray, after: np.ndarray, clear: np.ndarray) -> bool:
    light = np.median(after[1:] - before[1:], axis=(0, 1))
    change = abs(after - before - light).max(axis=2)
    variety = np.ptp(before[1:], axis=(0, 1)).max()
    if variety < _LEAST_VARIETY or np.ptp(light) > _MOST_LIGHT_CHANGE or change[1:].max() > _UNCHANGED:
        return False
    changed = (change[0] > _CHANGED) & clear
    saturated = np.minimum(np.ptp(before[0], axis=1), np.ptp(after[0], axis=1)) > _SATURATED
    return bool(changed.sum() >= _FEWEST_CHANGED and (changed & saturated).any())


def faces_of(scan: Scan) -> list[str | None]:
    """For each reading, the face of the net that it shows, or None if it was left out."""
    return [placement.face if placement else None for placement in scan.placements]


def outdated(scan: Scan) -> list[Reading]:
    """Where there are more than six faces, the readings to give up. The cube may have been turned, so the new win."""
    faces = faces_of(scan)
    if None not in faces:
        return []
    loser = _loser(scan, faces) if scan.state else 0  # if no six of them make a cube, the oldest goes
    if faces[loser] is None:
        return [scan.readings[loser]]
    return [reading for reading, face in zip(scan.readings, faces, strict=True) if face == faces[loser]]


def _loser(scan: Scan, faces: list[str | None]) -> int:
    """Six faces make a cube, so the spare reading is a false capture, unless it is one of them after a turn."""
    spare = faces.index(None)
    placed = [index for index, face in enumerate(faces) if face]
    log_odds, nearest = max((compare_faces(scan.readings[spare], scan.readings[at]).log_odds, at) for at in placed)
    seen_again_since = faces[nearest] in faces[spare:]
    return nearest if log_odds > _RELATED_LOG_ODDS and not seen_again_since else spare
