"""Photos that come a few at a time: which of them are of the cube so far, and which begin another."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import PurePath

import numpy as np

from ...cube import FACES
from ...vision import Reading, Scan
from ...vision.classifier.similarity import compare_faces
from ...vision.retaking import continued, without

Classify = Callable[[Sequence[Reading]], Scan]
Photo = tuple[np.ndarray, str]  # a BGR picture and its file's name


def named_apart(photos: Iterable[Photo], taken: Iterable[str]) -> list[Photo]:
    """A photo is removed by its name, and a phone calls every one image.jpg."""
    named, names = [], set(taken)
    for picture, name in photos:
        numbered = (f"{PurePath(name).stem} ({number}){PurePath(name).suffix}" for number in count(2))
        names.add(free := next(each for each in numbered if each not in names) if name in names else name)
        named.append((picture, free))
    return named


def with_more(earlier: Scan, new: Sequence[Reading], classify: Classify) -> Scan | None:
    """An unsettled scan with the faces of more photos, or None if those are of another cube."""
    if new[0].size != earlier.size:
        return None
    alone = classify(new) if len(new) >= len(FACES) else None
    if alone and alone.state:
        return None
    together = classify([*earlier.readings, *new])
    makes_a_cube = together.state and not together.doubtful and any(together.placements[len(earlier.readings) :])
    is_one_too_many = not earlier.missing and not all(_shows_a_known_face(earlier, new, each.source) for each in new)
    if not makes_a_cube and (is_one_too_many or (alone and not alone.missing and not together.state)):
        return None
    return continued(earlier, together)


def without_photo(scan: Scan, name: str, classify: Classify) -> Scan | None:
    """Its faces go blank, as for a retake. But where there were too many, the rest are put together afresh."""
    smaller = without(scan, [reading for reading in scan.readings if reading.source == name])
    if not smaller.readings:
        return None
    return continued(smaller if scan.sure or all(scan.placements) else None, classify(smaller.readings))


def _shows_a_known_face(earlier: Scan, new: Sequence[Reading], name: str) -> bool:
    own = [reading for reading in new if reading.source == name]
    return any(compare_faces(old, reading).log_odds > 0 for old in earlier.readings for reading in own)
