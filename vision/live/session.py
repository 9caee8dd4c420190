"""The hands-free scan, with no window of its own: frames go in, and what to show and say comes out.

Whenever gathering.py captures a face, or has come to see one better, all the readings are classified again, just as
photos are. The scan ends when that is sure, or when showing a face again cannot help.
"""

from collections.abc import Iterable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np

from ...cube import COLOURS
from ...cube.geometry import sticker_name
from ...support import InputError
from ...support.arguments import check_type
from ..face import Face
from ..palette import Palette
from ..reading import Reading, Side
from ..result import Scan
from .changes import faces_of, has_one_face_as_two, tells_more
from .collection import Collection
from .gathering import Gatherer
from .guidance import Arrow, arrow_towards, nearest_side, prompt_for, wanted_sides
from .watcher import CubeWatcher

_RETAKES = 18  # captures that fail to settle a whole cube, before the scan ends in doubt
_RETAKE_SECONDS = 30  # and how long it waits for one
_TIE_SECONDS = 3  # or, in a tie, for a cube that is being turned about to show the edge that settles it
_REVISION_SECONDS = 0.3  # between two classifications, if no face has been captured meanwhile


@dataclass(frozen=True)
class Progress:
    """All that a view of the scan shows."""

    face: Face | None = None  # in the last frame
    held: float = 0.0  # 0 to 1: that face is captured at 1
    hint: str = ""  # what is wrong with the last frame
    prompt: str = "Hold the cube up to the camera, and turn it about"
    colours: tuple[str | None, ...] = (None,) * 54  # the net; None is not seen yet
    doubtful: frozenset[int] = frozenset()
    missing: tuple[str, ...] = COLOURS
    captures: int = 0  # how many times a face has been captured
    done: bool = False  # the cube is sure, or showing it again will not help
    faces: tuple[Face, ...] = ()  # all that are in the last frame, of which `face` is the most face-on
    # From one pixel of that frame to another: how the near side of the cube should move, to show what is missing.
    arrow: Arrow | None = None


class LiveScan:
    """Reads a cube from frames in which it is turned about, or shows its faces in any order and any way up.

    >>> live = LiveScan()
    >>> for picture, seconds in frames:
    ...     if live.feed(picture, seconds).done:
    ...         break
    >>> live.scan.state

    `readings` are faces that were read earlier. With an `executor`, the colours are worked out there, and a later
    `feed` takes up the result, so that no frame waits for it. A scan is not safe to use from two threads at once.
    """

    def __init__(
        self,
        *,
        mirror: bool | None = None,
        palette: Palette | None = None,
        readings: Iterable[Reading] = (),
        executor: Executor | None = None,
    ) -> None:
        self._empty, self._executor = Collection(mirror, palette), executor
        import_module("scipy.optimize")  # now, or the first capture would stall on it
        self.restart()
        self._adopt(self._empty.of(list(readings)))

    def restart(self) -> None:
        """Forget every face."""
        self.scan: Scan | None = None
        self.progress = Progress()
        self._collection, self._watcher = self._empty, CubeWatcher()
        self._retakes = 0  # captures since all six faces were in
        self._waiting_since: float | None = None  # the last capture, or the user's last change
        self._hopeless = False  # no face would help by being shown again
        self._next_side: str | None = None  # that the arrow leads to
        self._forget_views()

    @property
    def readings(self) -> list[Reading]:
        return list(self.scan.readings) if self.scan else []

    def feed(self, picture: np.ndarray, seconds: float) -> Progress:
        """Take in a BGR frame, as the camera gave it, and its time on any steady clock."""
        check_type("The frame", picture, np.ndarray, "a BGR array. A camera that has stopped gives None")
        report = self._watcher.watch(picture, seconds)
        self._gatherer.add(report, seconds)
        if not (self.scan and self.scan.sure):
            self._note(self._gatherer.readings, seconds)
            self._classify(seconds)

        faces = report.cube.faces if report.cube else ()
        in_view = [reading.side for reading in self._gatherer.readings]
        if report.cube:
            wanted = wanted_sides(self.scan, in_view) if self.scan and in_view else []
            self._next_side = nearest_side(report.cube, wanted, self._next_side)
        self.progress = replace(
            self.progress,
            face=faces[0] if faces else None,
            faces=faces,
            held=self._gatherer.progress(faces[0].side) if faces else 0.0,
            hint=report.hint,
            arrow=arrow_towards(report.cube, self._next_side) if report.cube else None,
            done=self._is_done(seconds, turned_about=len(in_view) > 1),
        )
        return self.progress

    def catch_up(self) -> None:
        """Bring `scan` up to date with every frame so far. Call it when the frames stop before the scan is done."""
        if self._classifying:
            finished, self._classifying = self._classifying, None
            self._adopt(finished.result())
        if self._news and not (self.scan and self.scan.sure):
            news, self._news = self._news, {}
            self._adopt(self._collection.including(list(news.values())))

    def retake(self, face: str | None = None) -> None:
        """Forget one face of the net, by default the one captured last."""
        faces = faces_of(self.scan) if self.scan else []
        if face or faces:
            face = face or faces[-1]
            kept = [reading for reading, shown in zip(self.readings, faces, strict=True) if shown != face]
            self._forget_views()  # so that a face still in view is read afresh
            self._edit(self._empty.of(kept))

    def correct(self, sticker: int, colour: str) -> None:
        """Set the colour of a sticker, which is given by its place in the net."""
        if not self.scan:
            raise InputError("No face has been read yet. Show one first.")
        scan = self.scan.corrected({sticker_name(sticker, self.scan.size): colour})
        self._edit(replace(self._collection, scan=scan))

    def _forget_views(self) -> None:
        self._gatherer = Gatherer()
        self._noted: dict[Side | None, Reading] = {}  # the sides in view, as the classifier has them or is about to
        self._news: dict[Side | None, Reading] = {}  # what it has yet to take in
        self._classifying: Future[Collection] | None = None
        self._sent: dict[Side | None, Reading] = {}  # the news that it is working on
        self._classified_at = -np.inf

    def _edit(self, collection: Collection) -> None:
        """What the classifier is working on knows nothing of the user's change, and must be done again."""
        if self._classifying:
            self._news, self._classifying = self._sent | self._news, None
        self._retakes, self._waiting_since = 0, None
        self._adopt(collection)

    def _note(self, readings: list[Reading], seconds: float) -> None:
        """Count the captures among these, and set aside for the classifier whatever is news."""
        if captures := sum(reading.side not in self._noted for reading in readings):
            self.progress = replace(self.progress, captures=self.progress.captures + captures)
            self._retakes += captures * bool(self.scan and not self.scan.missing)
            self._waiting_since, self._classified_at = seconds, -np.inf
        if news := {each.side: each for each in readings if tells_more(each, self._noted.get(each.side))}:
            self._news |= news
            self._noted = {each.side: news.get(each.side) or self._noted[each.side] for each in readings}

    def _classify(self, seconds: float) -> None:
        if self._classifying:
            if self._classifying.done():
                finished, self._classifying = self._classifying, None
                self._adopt(finished.result())
        elif self._news and abs(seconds - self._classified_at) > _REVISION_SECONDS:
            self._sent, self._news, self._classified_at = self._news, {}, seconds
            if self._executor:
                self._classifying = self._executor.submit(self._collection.including, list(self._sent.values()))
            else:
                self._adopt(self._collection.including(list(self._sent.values())))

    def _adopt(self, collection: Collection) -> None:
        self._collection, self.scan = collection, collection.scan
        if not (scan := self.scan):
            self.progress = Progress(captures=self.progress.captures)
            return
        if scan.missing:
            self._retakes = 0
        self._hopeless = not (scan.missing or scan.retake or scan.impossible or has_one_face_as_two(scan))
        names = [sticker_name(sticker, scan.size) for sticker in range(len(scan.colours))]
        self.progress = replace(
            self.progress,
            prompt=prompt_for(scan, collection.turned),
            colours=tuple(scan.colours),
            doubtful=frozenset(map(names.index, scan.doubtful)),
            missing=tuple(scan.scheme[face] for face in scan.missing),
            done=scan.sure or self._hopeless,
        )

    def _is_done(self, seconds: float, turned_about: bool) -> bool:
        if self._waiting_since is None:
            self._waiting_since = seconds
        if not self.scan or self.scan.missing:
            return False
        if self.scan.sure:
            return True
        patience = _TIE_SECONDS * turned_about if self._hopeless else _RETAKE_SECONDS
        return not self._classifying and (self._retakes >= _RETAKES or seconds - self._waiting_since >= patience)
