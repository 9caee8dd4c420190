"""Noticing that the cube has changed during a scan. The old faces would make a legal cube, but the wrong one."""

import numpy as np

from ..judging.grouping import likeness
from ..judging.verdict import Scan
from ..reading import Reading

_RELATED = -3.0  # log odds of two looks being one face, when a turn has changed one row


def are_twins(first: Reading, second: Reading) -> bool:
    """Whether two looks are the same but for exposure and the way up, so that the second tells nothing new."""
    before, after = (np.log(each.rgb + 25).reshape(each.size, each.size, 3) for each in (first, second))
    changes = [np.rot90(after, turns) - before for turns in range(4)]
    alike = any(abs(change - np.median(change)).max() < 0.15 for change in changes)
    return alike and abs(first.trust.sum() - second.trust.sum()) < 0.5


def turned_between(earlier: Reading, later: Reading) -> bool:
    """Whether these show one face of a 3x3 with an outer row exchanged. A 2x2 has too few stickers to tell."""
    if earlier.size != 3:
        return False
    looks = [
        np.dstack([np.log(each.rgb + 25).reshape(3, 3, 3), each.chances[:, 0].reshape(3, 3)])
        for each in (earlier, later)
    ]
    for turns in np.ndindex(4, 4):  # each row of one on top, against each row of the other
        before, after = (np.rot90(look, turn) for look, turn in zip(looks, turns, strict=True))
        light = np.median(after[1:, :, :3] - before[1:, :, :3], (0, 1))
        change = abs(after[..., :3] - before[..., :3] - light).max(2)
        plain = np.ptp(before[1:, :, :3], axis=(0, 1)).max() < 0.4  # red in one light is orange in another
        if plain or np.ptp(light) > 0.4 or change[1:].max() > 0.25:
            continue
        changed = (change[0] > 0.4) & (np.minimum(before[0, :, 3], after[0, :, 3]) > 0.8)
        vivid = np.minimum(np.ptp(before[0, :, :3], axis=1), np.ptp(after[0, :, :3], axis=1)) > 0.6  # so not glare
        if changed.sum() >= 2 and (changed & vivid).any():
            return True
    return False


def outdated(scan: Scan) -> list[Reading]:
    """Where there are more than six faces, the readings to give up. The cube may have been turned, so the new win."""
    faces = [placement and placement.face for placement in scan.placements]
    if None not in faces:
        return []
    spare, loser = faces.index(None), 0
    if scan.state:  # six of them make a cube, so the spare one is a false capture, unless it is a face after a turn
        placed = (at for at, face in enumerate(faces) if face)
        odds, rival = max((likeness(scan.readings[spare], scan.readings[at])[0], at) for at in placed)
        loser = rival if odds > _RELATED and faces[rival] not in faces[spare:] else spare
    if faces[loser] is None:
        return [scan.readings[loser]]
    return [reading for reading, face in zip(scan.readings, faces, strict=True) if face == faces[loser]]
