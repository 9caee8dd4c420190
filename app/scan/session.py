"""One scan of one cube, from the first picture until it is sure or a person has confirmed it."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...cube import FACES, State
from ...cube.geometry import sticker_name
from ...support import DeviceError, InputError
from ...vision import Palette, Reading, Scan, scan_images, scan_readings
from ...vision.doubts import CentresUnseen, NothingNewShown, VideoEnded
from ...vision.live import FrameSource, LiveScan, Progress
from ...vision.live.guidance import prompt_for
from ...vision.live.kept import KEPT_MINUTES, forget_faces, keep_faces, kept_faces
from ...vision.retaking import continued, with_sticker, without_face
from ...vision.scan import read_pictures
from .photos import Photo, named_apart, with_more, without_photo

IDLE_MINUTES = 5  # a camera is not watched for ever

Show = Callable[[np.ndarray, float], bool]  # is given each frame and its time, and says whether to go on

log = logging.getLogger(__name__)


class CameraLost(DeviceError):
    def __init__(self, fault: DeviceError) -> None:
        super().__init__(f"{fault} The faces read so far are kept for {KEPT_MINUTES} minutes.")


class ScanSession:
    """Photos, frames and a person's corrections all go through here. Each method may be called from any thread."""

    def __init__(self, scan: Scan | None = None, *, mirror: bool | None = None, palette: Palette | None = None) -> None:
        """`scan` is an earlier one to go on with."""
        self.scan, self._mirror, self._palette = scan, mirror, palette
        self.remarks: list[str] = []  # on how the pictures were taken in
        self._live: LiveScan | None = None
        self._classifier: ThreadPoolExecutor | None = None  # for a camera, whose frames do not wait
        self._last_news: float | None = None  # when a frame last added to the scan
        self._uses_kept = False
        self._lock = threading.RLock()

    @property
    def scan(self) -> Scan | None:
        return self._scan

    @scan.setter
    def scan(self, scan: Scan | None) -> None:
        """A cube with its caps off fits in twelve holds, and any will do. The one nearest to solved is the quickest."""
        if scan and scan.doubts == (CentresUnseen(),):
            scan = scan.confirmed(scan.candidates.index(max(scan.candidates, key=_stickers_at_home)))
        self._scan = scan

    @property
    def progress(self) -> Progress:
        progress = self._live.progress if self._live else Progress()
        if not (scan := self.scan) or (self._live and scan is self._live.scan):
            return progress
        # The live scan knows nothing of the choice of a hold, nor of how a corrected net lies.
        return replace(
            progress,
            prompt=prompt_for(scan, turned=False),
            colours=scan.colours,
            doubtful=frozenset(at for at in range(len(scan.colours)) if sticker_name(at, scan.size) in scan.doubtful),
            done=progress.done or scan.sure,
        )

    @property
    def candidates_to_choose_from(self) -> Sequence[State]:
        """Only where no picture can help: a few doubtful stickers are easier to fix than to find in whole nets."""
        return self.scan.candidates if self.scan and not self.scan.retake and len(self.scan.candidates) > 1 else ()

    def read_files(self, paths: Sequence[str]) -> Scan:
        self.scan = scan_images(paths, mirror=self._mirror, palette=self._palette)
        return self._scanned()

    def add_photos(self, photos: Sequence[Photo]) -> None:
        """They add to a scan that is not sure yet, unless they are of another cube."""
        earlier = self._unsettled()
        photos = named_apart(photos, (reading.source for reading in earlier.readings) if earlier else ())
        goes_on = earlier and earlier.missing and len(photos) < len(FACES)
        readings, without_a_face = read_pictures(photos, earlier.size if earlier and goes_on else None)
        self.remarks = [doubt.what for doubt in without_a_face]
        self.scan = (earlier and with_more(earlier, readings, self._classify)) or self._classify(readings)
        if earlier and not earlier.missing and self._scanned().missing:
            self.remarks.append("That seems to be another cube, so a new scan has begun.")

    def remove_photo(self, name: str) -> None:
        self.scan = without_photo(self._scanned(), name, self._classify)

    def begin_live(self, frames: FrameSource | None = None) -> None:
        """Go on with the faces so far or, on a camera, with those kept when one failed. A video replays afresh."""
        earlier = self._unsettled()
        readings = earlier.readings if earlier else ()
        if not readings and frames and frames.live and (readings := kept_faces()):
            self._uses_kept = True
            self.remarks = [
                "Going on with the faces kept from the last attempt. If you have turned a layer, show all six."
            ]
        self._classifier = ThreadPoolExecutor(1, "classifier") if frames and frames.live else None
        self._live = self._live_scan(readings)
        self.scan, self._last_news = earlier or self._live.scan, None

    def feed(self, picture: np.ndarray, seconds: float) -> bool:
        """Take in a frame, after `begin_live`. Returns whether more are of any use."""
        with self._lock:
            assert self._live
            before = self._live.scan
            done = self._live.feed(picture, seconds).done
            self._take_news(before, self._live.scan)
            if self._live.scan is not before or self._last_news is None:
                log.debug("At %.1f s: %s", seconds, self._live.progress.prompt)
                self._last_news = seconds
            return not done and seconds - self._last_news <= 60 * IDLE_MINUTES

    def watch(self, frames: FrameSource, show: Show) -> None:
        """Feed frames, after `begin_live`, until the cube is read, they end, or the view has had enough."""
        try:
            for picture, seconds in frames:
                wants_more = self.feed(picture, seconds)
                if not show(picture, seconds):
                    return
                # A correction, or a retake, made in the view may have changed that.
                if self.progress.done or not (wants_more or self._last_news is None):
                    break
            self._catch_up()
        except DeviceError as fault:
            self._catch_up()
            with suppress(OSError):
                if self.scan:
                    keep_faces(self.scan.readings)
                    self._uses_kept = False
                    raise CameraLost(fault) from fault
            raise
        finally:
            self._live = None
            if self._uses_kept:
                forget_faces()
        if self.scan and self.scan.missing:
            self.scan = self.scan.with_doubt(NothingNewShown(IDLE_MINUTES) if frames.live else VideoEnded())

    def correct(self, corrections: Mapping[str, str]) -> Scan:
        """Set stickers of the net, as in `{"U3": "red"}`, once any live scan has ended."""
        with self._lock:
            self.scan = self._scanned().corrected(corrections)
            return self._scanned()

    def paint(self, sticker: int, colour: str) -> Scan:
        """Set one sticker by its place in the net. A live scan goes on from there."""
        with self._lock:
            self._go_on_from(with_sticker(self._scanned(), sticker, colour))
            return self._scanned()

    def confirm(self, candidate: int | None = None) -> Scan:
        """A person says that the net as shown, or one of the candidates, is their cube."""
        self.scan = self._scanned().confirmed(candidate)
        return self._scanned()

    def retake(self, face: str | None = None) -> None:
        """Forget one face of the net, by default the one seen last."""
        with self._lock:
            if self.scan and (faces := [placement.face for placement in self.scan.placements if placement]):
                self._go_on_from(without_face(self.scan, face or faces[-1]))

    def restart(self) -> None:
        with self._lock:
            self._go_on_from(None)

    def _scanned(self) -> Scan:
        if not self.scan:
            raise InputError("No face has been read yet. Show one first.")
        return self.scan

    def _unsettled(self) -> Scan | None:
        """A sure cube needs no more pictures, so they begin another."""
        return self.scan if self.scan and not self.scan.sure else None

    def _classify(self, readings: Sequence[Reading]) -> Scan:
        return scan_readings(readings, mirror=self._mirror, palette=self._palette)

    def _go_on_from(self, scan: Scan | None) -> None:
        self.scan = scan if scan and scan.readings else None
        if self._live:  # a new one, so that a face which is still in view is read afresh
            self._live, self._last_news = self._live_scan(scan.readings if scan else ()), None

    def _live_scan(self, readings: Sequence[Reading]) -> LiveScan:
        return LiveScan(mirror=self._mirror, palette=self._palette, readings=readings, executor=self._classifier)

    def _catch_up(self) -> None:
        with self._lock:
            if self._live:
                before = self._live.scan
                self._live.catch_up()
                self._take_news(before, self._live.scan)

    def _take_news(self, before: Scan | None, now: Scan | None) -> None:
        """The live scan lays out a net of its own, which must not replace one that a person has touched."""
        if now is not before:
            self.scan = now and continued(self.scan, now)


def _stickers_at_home(state: State) -> int:
    return sum(letter == home for letter, home in zip(str(state), str(State.solved()), strict=True))
