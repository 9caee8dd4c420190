"""Passes the page's photos and camera frames to a scan session, and posts what it finds."""

import io
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

import numpy as np

from ...support import InputError
from ...vision import Scan
from ...vision.albums import decode_pictures
from ...vision.live import FrameSource
from ...vision.pictures import MAX_PICTURES, decode_image
from ..scan.photos import Photo
from ..scan.session import IDLE_MINUTES, ScanSession
from .drawing import data_url, grid_lines
from .editable_cube import EditableCube
from .session import Session
from .startup import Startup
from .wording import worded

_PREVIEW_WIDTH = 640
_IDLE = f"The camera was turned off, as it saw nothing new for {IDLE_MINUTES} minutes. The faces so far are kept."


class Scanner:
    def __init__(self, session: Session, startup: Startup) -> None:
        self._session, self._host_camera, self._palette = session, startup.source, startup.palette
        self._filming: ScanSession | None = None
        self._source = ""
        self._posted: Scan | None = None  # of the scan that is being filmed
        self._has_filmed = False  # that scan has changed the cube. All its changes are one step to undo.
        self._photos: list[Photo] = []
        self._files_sent = self._files_chosen = 0
        self._reader: threading.Thread | None = None
        session.on_change.append(self.stop)  # whatever else changes the cube ends the scan
        self.stop()

    def start(self, source: str, files: int = 0) -> None:
        """Go on with an unfinished scan, or begin another. For "host", call this on the main thread.

        For "photos", `files` says how many will be sent, so that a page that is reloaded can tell if some never came.
        """
        with self._session.unless_running():
            self.stop()
            self._photos, self._files_sent, self._files_chosen = [], 0, files
            self._post_upload()
        if source == "photos":
            return
        with ExitStack() as unless_watched:
            frames = unless_watched.enter_context(self._open_host_camera()) if source == "host" else None
            with self._session.unless_running():
                scanning = self._scan_session()
                scanning.begin_live(frames)
                self._filming, self._source, self._has_filmed = scanning, source, False
                self._posted = self._session.shown.scan if self._session.shown.unfinished else None
                self._post_camera(scanning)
                if frames:
                    self._reader = threading.Thread(target=self._watch, args=(frames, scanning), daemon=True)
                    self._reader.start()
            unless_watched.pop_all()

    def stop(self, trouble: str = "") -> None:
        with self._session.lock:
            self._filming, self._files_chosen = None, 0
            self._session.store.post(camera=None, camera_trouble=trouble, upload=None)

    def close(self) -> None:
        """Stop, and wait until the host's camera has been let go."""
        self.stop()
        if self._reader:
            self._reader.join(3)

    def restart(self) -> None:
        with self._session.unless_running():
            if self._filming:
                self._filming.restart()
                self._posted = None
            self._session.change(EditableCube(), by_camera=bool(self._filming))

    def retake(self, face: str) -> None:
        with self._session.unless_running():
            if not (scan := self._session.shown.scan):
                raise InputError(
                    "This cube was not scanned, so there is no face to retake. Paint the stickers instead."
                )
            if face not in scan.missing:  # or else it has been asked for twice
                self._edit(lambda scanning: scanning.retake(face))

    def add_photo(self, data: bytes, name: str) -> None:
        """Photos wait for `read_photos`, because together they tell the cube's size and the faces' names."""
        with self._session.unless_running():
            if len(self._photos) >= MAX_PICTURES:
                raise InputError(f"{name} is past the limit of {MAX_PICTURES} photos. Choose one cube's.")
            self._photos += decode_pictures(io.BytesIO(data), name, len(self._photos))
            self._files_sent += 1
            self._post_upload()

    def read_photos(self) -> None:
        with self._session.unless_running():
            self._post_upload(reading=True)
            photos, self._photos, self._files_chosen = self._photos, [], 0
            try:
                self._edit(lambda scanning: scanning.add_photos(photos))
            finally:
                self._post_upload()

    def remove_photo(self, name: str) -> None:
        with self._session.unless_running():
            if name in self._session.shown.thumbnails:  # or else it has gone already
                self._edit(lambda scanning: scanning.remove_photo(name))

    def add_frame(self, data: bytes) -> None:
        """A frame that was on its way when the scan ended is dropped."""
        seconds = time.monotonic()
        with self._session.lock:
            if (scanning := self._filming) and self._source == "browser":
                picture = decode_image(io.BytesIO(data), "The camera's frame")
                wants_more = scanning.feed(picture, seconds)
                if self._show(scanning, picture) and not wants_more:
                    self.stop(_IDLE)

    def _scan_session(self) -> ScanSession:
        return ScanSession(self._session.shown.scan, palette=self._palette)

    def _edit(self, edit: Callable[[ScanSession], None]) -> None:
        with self._session.unless_running():
            edit(scanning := self._scan_session())
            self._session.change(self._session.shown.rescanned(scanning))

    def _post_upload(self, reading: bool = False) -> None:
        upload = {"sent": self._files_sent, "chosen": self._files_chosen, "reading": reading}
        self._session.store.post(upload=upload if self._files_chosen else None)

    def _open_host_camera(self) -> FrameSource:
        self.close()
        return FrameSource(self._host_camera)

    def _watch(self, frames: FrameSource, scanning: ScanSession) -> None:
        trouble = (
            _IDLE if frames.live else "The camera's pictures ended before the scan did. The faces so far are kept."
        )
        try:
            with frames:
                scanning.watch(frames, lambda picture, _: self._show(scanning, picture))
        except Exception as error:
            trouble = worded(error)
        with self._session.lock:
            if self._filming is scanning:
                self.stop(trouble)

    def _show(self, scanning: ScanSession, picture: np.ndarray) -> bool:
        """Returns whether the camera is still wanted."""
        with self._session.lock:
            if self._filming is not scanning:
                return False
            self._post_camera(scanning, picture)
            if scanning.progress.done:
                self.stop()
            return self._filming is scanning

    def _post_camera(self, scanning: ScanSession, picture: np.ndarray | None = None) -> None:
        """The cube that was there stays until the camera has read a face."""
        if scanning.scan is not self._posted:
            self._session.change(self._session.shown.rescanned(scanning), by_camera=True, undoable=not self._has_filmed)
            self._posted, self._has_filmed = scanning.scan, True
        progress = scanning.progress
        camera = {"source": self._source, "prompt": progress.prompt, "begun": scanning.scan is not None}
        if picture is not None:
            camera |= {"size": picture.shape[1::-1], "held": float(progress.held), "hint": progress.hint}
            camera |= {"lines": grid_lines(progress.faces), "arrow": progress.arrow}
            if progress.face:
                camera["outline"] = progress.face.corners.ravel().round().tolist()
            if self._source == "host":
                camera["picture"] = data_url(picture, _PREVIEW_WIDTH)
        self._session.store.post(camera=camera)
