"""Which readings a live scan is made of: new ones come in, and those of a cube that has changed since go out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from ..palette import Palette
from ..reading import Reading
from ..result import Scan
from ..scan import scan_readings
from .changes import are_duplicates, faces_of, outdated, turned_between

_MOST_READINGS = 12  # which bounds time and memory


@dataclass(frozen=True)
class Collection:
    """It never changes, so the next one can be made in another thread."""

    mirror: bool | None
    palette: Palette | None
    scan: Scan | None = None
    other_size: tuple[Reading, ...] = ()  # of a 2x2 while a 3x3 is scanned, or the other way round
    turned: bool = False  # the last news showed that a layer had been turned, and the earlier readings were given up

    def of(self, readings: Sequence[Reading]) -> Self:
        """With a scan of these readings instead, less any that are of the cube before a turn."""
        while readings:
            scan = scan_readings(readings, mirror=self.mirror, palette=self.palette)
            if not (stale := outdated(scan)):
                return replace(self, scan=scan, turned=False)
            readings = [reading for reading in readings if reading not in stale]
        return replace(self, scan=None, turned=False)

    def including(self, news: Sequence[Reading]) -> Self:
        """A side that has been seen better replaces its earlier reading."""
        size = news[-1].size
        news = [reading for reading in news if reading.size == size]
        if not self.scan:
            return self.of(news)
        if size != self.scan.size:
            # Four pieces of a half-covered 3x3 look like a 2x2, so one capture does not settle the size.
            # The size with more stickers captured wins.
            others = _updated(self.other_size, news)[-_MOST_READINGS:]
            if len(others) * size**2 <= len(self.scan.readings) * self.scan.size**2:
                return replace(self, other_size=tuple(others))
            return replace(self, other_size=self.scan.readings).of(others)

        readings = _updated(self.scan.readings, news)
        newest = [reading for reading in readings if _seen_together(reading, news[-1])]
        older = [reading for reading in readings if reading not in newest]
        if any(turned_between(earlier, later) for earlier in older for later in news if later.side in _sides(newest)):
            return replace(self.of(newest), turned=True)
        if self.scan.missing and size > 2:  # lest a repeat be taken for a missing face. A 2x2's faces may be alike.
            alone = [each for each in older if not each.known and sum(_seen_together(each, it) for it in older) == 1]
            repeated = [each for each in alone if any(are_duplicates(each, later) for later in newest)]
            readings = [reading for reading in readings if reading not in repeated]
        return self.of(_thinned(readings, self.scan))


def _sides(readings: Sequence[Reading]) -> set[object]:
    return {reading.side for reading in readings}


def _seen_together(first: Reading, second: Reading) -> bool:
    return first is second or bool(first.side and second.side and first.side.sighting == second.side.sighting)


def _updated(readings: Sequence[Reading], news: Sequence[Reading]) -> list[Reading]:
    """A user's corrections pass from the earlier reading of a side to the later."""
    by_side = {reading.side: reading for reading in news}
    kept = [replace(by_side.pop(each.side), known=each.known) if each.side in by_side else each for each in readings]
    return [*kept, *by_side.values()]


def _thinned(readings: Sequence[Reading], earlier: Scan) -> list[Reading]:
    """Too many lose the oldest readings of the faces that have most. A user's corrections stay."""
    readings, face_of = list(readings), dict(zip(earlier.readings, faces_of(earlier), strict=True))
    while len(readings) > _MOST_READINGS:
        older = [reading for reading in readings if reading in face_of] or readings
        counts = Counter(face_of.get(reading) for reading in older)
        readings.remove(max(older, key=lambda reading: (not reading.known, counts[face_of.get(reading)])))
    return readings
