"""Gathering the views of each side of a cube as it is turned about, and capturing a side once it has enough.

    frames      1 2 3 4 5 6 7 8 9 . . . . . . . . . . . . . . .
    side F      v v v v v v v v                                      v a view     ^ a capture
    side R            v v v v v v v v v v           v v v v v
    side U                      v v v v v               v v v v v
    captures        ^     ^         ^                   ^   ^
    sightings  [-------------------------]         [-------------]

A *sighting* is a stretch of video in which it is known which side is which, so that its readings have known shared
edges. The tracker's word is not enough for that, as it may slip, and the user may turn a layer or pick up another cube.
A frame joins the sighting only if a side in it looks as it did before, and none looks otherwise. If not, the frame
begins another sighting, which takes over at its first capture. A face held up alone is a sighting of one side.

One plain face cannot carry a sighting over a break in the tracking: orange looks just like red in more light.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from uuid import uuid4

import numpy as np

from ..reading import Reading, Side, log_levels
from .merging import colour_distances, merge_views
from .watcher import FrameReport, View

# What a side needs before it is captured.
_FEWEST_VIEWS = 3  # so that two can outvote one
_LEAST_SECONDS = 0.19  # from its first view to its last
_LEAST_SECONDS_UNDER_GLARE = 0.39  # long enough for the glare to move
_LEAST_WEIGHT = 0.6  # of its views together, where a sharp one from straight ahead has 1

# Which views are kept.
_MOST_VIEWS = 20
_HALF_LIFE = 4.0  # seconds: an old view gives way to a new one that is nearly as good, as a finger may have moved

# Whether a view shows the side as it was. Differences are in log colour.
_CHANGED = 0.3  # at which a sticker shows something else
_MOST_TINT = 0.1  # of a change of light, in any channel. With more, one plain face would pass for another.
_CLEARLY_SEEN = 0.7  # the chance that a sticker's own colour is among its samples


class _Likeness(Enum):
    SAME = auto()
    UNCLEAR = auto()
    CHANGED = auto()


class _SideViews:
    """The best views of one side, and the reading that they make together."""

    def __init__(self, side: Side) -> None:
        self.side, self.progress = side, 0.0  # it is captured at 1
        self._views: list[tuple[float, View]] = []  # each with its time
        self.reading: Reading

    def add(self, view: View, seconds: float) -> None:
        # Only the best view keeps its picture, for the report. That is copied, as the caller may draw on the frame.
        shown = self.reading if self._views else view.reading
        if all(view.quality.weight > each.quality.weight for _, each in self._views):
            shown = replace(view.reading, image=None if view.reading.image is None else view.reading.image.copy())
        self._views.append((seconds, replace(view, reading=replace(view.reading, image=None))))
        if len(self._views) > _MOST_VIEWS:
            worth = [np.log2(each.quality.weight) + then / _HALF_LIFE for then, each in self._views]
            del self._views[np.argmin(worth)]

        views = [each for _, each in self._views]
        weights = [each.quality.weight for each in views]
        merged = merge_views([each.reading for each in views], weights)
        self.reading = replace(merged, side=self.side, image=shown.image, face=shown.face)

        needed = _LEAST_SECONDS_UNDER_GLARE if all(each.quality.glare for each in views) else _LEAST_SECONDS
        shares = len(views) / _FEWEST_VIEWS, sum(weights) / _LEAST_WEIGHT, abs(seconds - self._views[0][0]) / needed
        self.progress = 1.0 if self.progress >= 1 else min(1.0, *shares)

    def compare(self, view: View) -> _Likeness:
        """Going by the stickers that show in both. One may be a fingertip, but two in a line are a turned layer."""
        before, now = self.reading, view.reading
        clear = np.minimum(now.trust, before.trust) > _CLEARLY_SEEN
        changes = log_levels(now.rgb) - log_levels(before.rgb)
        change = np.median(changes[clear] if clear.sum() >= now.size else changes, axis=0)
        light = change.mean() + (change - change.mean()).clip(-_MOST_TINT, _MOST_TINT)
        differences = log_levels(now.samples)[:, :, None] - log_levels(before.samples)[:, None] - light
        in_use = (now.chances > 0)[:, :, None] & (before.chances > 0)[:, None]  # [sticker, sample, earlier sample]
        alike = ((colour_distances(differences) < _CHANGED) & in_use).any(axis=(1, 2))
        changed = (clear & ~alike).reshape(now.size, now.size)
        if changed.sum() >= now.size or max(*changed.sum(axis=0), *changed.sum(axis=1)) > 1:
            return _Likeness.CHANGED
        return _Likeness.SAME if alike.sum() >= now.size + changed.sum() else _Likeness.UNCLEAR


class _Sighting:
    def __init__(self) -> None:
        self.name = uuid4().hex
        self.sides: dict[str, _SideViews] = {}

    @property
    def captured(self) -> list[Reading]:
        return [side.reading for side in self.sides.values() if side.progress >= 1]

    def take(self, views: Sequence[View], seconds: float) -> bool:
        """Add the views of one frame, if they are of this cube as it was."""
        if any(side.reading.size != views[0].reading.size for side in self.sides.values()):
            return False
        likeness = {view.side: self.sides[view.side].compare(view) for view in views if view.side in self.sides}
        changed = [self.sides[side] for side in likeness if likeness[side] is _Likeness.CHANGED]
        if self.sides and (_Likeness.SAME not in likeness.values() or any(side.progress >= 1 for side in changed)):
            return False
        for view in views:
            if view.side not in self.sides or likeness[view.side] is _Likeness.CHANGED:
                self.sides[view.side] = _SideViews(Side(self.name, view.side))  # any earlier views were false starts
            self.sides[view.side].add(view, seconds)
        return True


def _is_plain(reading: Reading) -> bool:
    """Whether the face has about one colour, but for a sticker with a logo or a finger on it."""
    logs = log_levels(reading.rgb)
    is_odd = colour_distances(logs - np.median(logs, axis=0)) > _CHANGED
    return bool((is_odd & (reading.trust > _CLEARLY_SEEN)).sum() <= 1)


class Gatherer:
    """Turns views into readings."""

    def __init__(self) -> None:
        self._sighting: _Sighting | None = None
        self._successor: _Sighting | None = None  # made of the last few frames, which did not fit the sighting
        self._interrupted = False  # the tracker has lost the cube, or all its faces, since the last views

    @property
    def readings(self) -> list[Reading]:
        """Of the captured sides of the cube in view, named as the watcher names them."""
        return self._sighting.captured if self._sighting and not self._successor else []

    def progress(self, side: str) -> float:
        """From 0 to 1, at which this side of the cube in view is captured."""
        sighting = self._successor or self._sighting
        return sighting.sides[side].progress if sighting and side in sighting.sides else 0.0

    def add(self, report: FrameReport, seconds: float) -> None:
        if report.cube and not report.followed:
            self._sighting = self._successor = None
        self._interrupted |= not (report.cube and report.cube.tracked and report.cube.faces)
        if not report.views:
            return
        if self._interrupted and len(report.views) == 1 and _is_plain(report.views[0].reading):
            self._sighting = None
        self._interrupted = False
        if self._sighting and self._sighting.take(report.views, seconds):
            self._successor = None
            return
        if not (self._successor and self._successor.take(report.views, seconds)):
            self._successor = _Sighting()
            self._successor.take(report.views, seconds)
        if self._successor.captured:
            self._sighting, self._successor = self._successor, None
