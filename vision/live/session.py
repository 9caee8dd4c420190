"""The hands-free scan, with no window of its own: frames go in, and what to show and say comes out.

Each face that capture.py captures joins the readings so far, and they are all classified again, just as photos are.
The scan ends when that is sure, or when showing a face again cannot help.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import combinations

import numpy as np

from ...cube import COLOURS, FACES
from ...cube.geometry import sticker_name
from ...support import InputError
from ..classifier.similarity import compare_faces
from ..doubts import listed
from ..face import Face
from ..palette import Palette
from ..reading import Reading
from ..result import Scan
from ..scan import scan_readings
from .capture import FaceWatcher
from .changes import are_duplicates, faces_of, outdated, turned_between

_MOST_READINGS = 12  # which bounds time and memory
_RETAKES = 12  # captures that fail to settle a whole cube, before the scan ends in doubt
_RETAKE_SECONDS = 30  # and how long it waits for one


@dataclass(frozen=True)
class Progress:
    """All that a view of the scan shows."""

    face: Face | None = None  # in the last frame
    held: float = 0.0  # 0 to 1: the face is captured at 1
    hint: str = ""  # what is wrong with the last frame
    prompt: str = "Hold any face of the cube up to the camera"
    colours: tuple[str | None, ...] = (None,) * 54  # the net; None is not seen yet
    doubtful: frozenset[int] = frozenset()
    missing: tuple[str, ...] = COLOURS
    captures: int = 0  # how many there have been
    done: bool = False  # the cube is sure, or showing it again will not help
    faces: tuple[Face, ...] = ()  # all that are in the last frame, of which `face` is the most face-on
    # From one pixel of that frame to another: how the near side of the cube should move, to show what is missing.
    arrow: tuple[tuple[float, float], tuple[float, float]] | None = None


class LiveScan:
    """Reads a cube from frames in which its faces are shown, in any order and any way up.

    >>> live = LiveScan()
    >>> for picture, seconds in frames:
    ...     if live.feed(picture, seconds).done:
    ...         break
    >>> live.scan.state

    `readings` are faces that were read earlier. It is not safe to use from two threads at once.
    """

    def __init__(
        self, *, mirror: bool | None = None, palette: Palette | None = None, readings: Iterable[Reading] = ()
    ) -> None:
        self._mirror, self._palette = mirror, palette
        import_module("scipy.optimize")  # now, or the first capture would stall on it
        self.restart()
        self._classify(list(readings))

    def restart(self) -> None:
        """Forget every face."""
        self.scan: Scan | None = None
        self.progress = Progress()
        self._watcher = FaceWatcher()
        self._other_size: list[Reading] = []  # of a 2x2 while a 3x3 is scanned, or the other way round
        self._retakes = 0  # captures since all six faces were in
        self._waiting_since: float | None = None  # when the scan last changed

    @property
    def readings(self) -> list[Reading]:
        return list(self.scan.readings) if self.scan else []

    def feed(self, picture: np.ndarray, seconds: float) -> Progress:
        """Take in a BGR frame, as the camera gave it, and its time on any steady clock."""
        report = self._watcher.watch(picture, seconds)
        faces = (report.face,) if report.face else ()
        self.progress = replace(self.progress, face=report.face, faces=faces, held=report.held, hint=report.hint)
        if report.reading and not (self.scan and self.scan.sure):
            self._capture(report.reading)
        if self._waiting_since is None:
            self._waiting_since = seconds
        if self.scan and not self.scan.missing and seconds - self._waiting_since > _RETAKE_SECONDS:
            self.progress = replace(self.progress, done=True)
        return self.progress

    def retake(self, face: str | None = None) -> None:
        """Forget one face of the net, by default the one captured last."""
        faces = self._faces()
        if face or faces:
            self._retakes, self._watcher = 0, FaceWatcher()  # so that a face still in view is read afresh
            face = face or faces[-1]
            self._classify([reading for reading, shown in zip(self.readings, faces, strict=True) if shown != face])

    def correct(self, sticker: int, colour: str) -> None:
        """Set the colour of a sticker, which is given by its place in the net."""
        if not self.scan:
            raise InputError("No face has been read yet. Show one first.")
        self._retakes = 0
        self._adopt(self.scan.corrected({sticker_name(sticker, self.scan.size): colour}))

    def _faces(self) -> list[str | None]:
        return faces_of(self.scan) if self.scan else []

    def _capture(self, reading: Reading) -> None:
        self.progress = replace(self.progress, captures=self.progress.captures + 1)
        readings = _thinned(self.readings)
        if self.scan and reading.size != self.scan.size:
            # Four pieces of a half-covered 3x3 look like a 2x2, so one capture does not settle the size.
            # The size with more stickers captured wins.
            self._other_size = [*self._other_size, reading][-_MOST_READINGS:]
            if len(self._other_size) * reading.size**2 > len(readings) * self.scan.size**2:
                readings, self._other_size = self._other_size, readings
                self._classify(readings)
            return
        if any(turned_between(earlier, reading) for earlier in readings):
            self._retakes = 0
            self._classify([reading])
            self.progress = replace(self.progress, prompt="A layer has been turned. Show the other five faces again")
            return
        if self.scan and self.scan.missing and reading.size == 3:  # lest a repeat be taken for a missing face
            readings = [earlier for earlier in readings if earlier.known or not are_duplicates(earlier, reading)]
        self._retakes += bool(self.scan and not self.scan.missing)
        self._classify([*readings, reading])

    def _classify(self, readings: list[Reading]) -> None:
        """Make the scan from these readings, less any that are of the cube before a turn."""
        while readings:
            scan = scan_readings(readings, mirror=self._mirror, palette=self._palette)
            if not (stale := outdated(scan)):
                return self._adopt(scan)
            readings = [reading for reading in readings if reading not in stale]
        self.scan, self.progress = None, Progress(captures=self.progress.captures)
        return None

    def _adopt(self, scan: Scan) -> None:
        self.scan, self._waiting_since = scan, None
        # A tie may come from one face being taken for two, and showing the cube again can mend that.
        pairs = combinations(zip(scan.readings, self._faces(), strict=True), 2)
        one_as_two = any(face != other and are_duplicates(first, second) for (first, face), (second, other) in pairs)
        retake_may_help = scan.retake is not None or scan.impossible or one_as_two
        hopeless = not retake_may_help or self._retakes >= _RETAKES
        names = [sticker_name(sticker, scan.size) for sticker in range(len(scan.colours))]
        self.progress = replace(
            self.progress,
            prompt=_prompt(scan),
            colours=tuple(scan.colours),
            doubtful=frozenset(map(names.index, scan.doubtful)),
            missing=tuple(scan.scheme[face] for face in scan.missing),
            done=scan.sure or (hopeless and not scan.missing),
        )


def _thinned(readings: list[Reading]) -> list[Reading]:
    """Room for one more, at the cost of the older of the two that are most alike. A user's corrections stay."""
    if len(readings) < _MOST_READINGS:
        return readings
    older, _ = max(combinations(readings, 2), key=lambda pair: (not pair[0].known, compare_faces(*pair).log_odds))
    return [reading for reading in readings if reading is not older]


def _prompt(scan: Scan) -> str:
    if scan.sure:
        return "The cube is read"
    by_centres = scan.size == 3 and scan.scheme.has_centres
    if scan.missing and not by_centres:
        return f"Show another face: {len(scan.missing)} to go"
    if scan.missing:
        return f"Show the {listed((scan.scheme[face] for face in scan.missing), 'or')} centre"
    if scan.retake and by_centres:
        return f"Show the {scan.scheme[scan.retake]} centre again"
    if scan.retake:
        stickers = scan.size**2
        first = FACES.index(scan.retake) * stickers
        named = scan.colours[first : first + (stickers if scan.size == 2 else scan.size)]
        return f"Show the face with {', '.join(map(str, named))}{'' if scan.size == 2 else ' in a row'} again"
    return scan.problem
