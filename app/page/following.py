"""Passes a camera's frames to the guide that is on show, and posts where in it the real cube is."""

import io
import threading
import time
from contextlib import ExitStack

import numpy as np

from ...vision.live import FrameSource
from ...vision.pictures import decode_image
from ..guide.followed_guide import FollowedGuide
from ..scan.session import IDLE_MINUTES
from .drawing import data_url
from .lost import Learning
from .session import Session
from .startup import Startup
from .wording import worded

_PREVIEW_WIDTH = 640
_IDLE = f"The camera was turned off, as it saw no turn for {IDLE_MINUTES} minutes. Your place is kept."
_ENDED = "The camera's pictures have ended. Your place is kept."
_HINTS = {
    "unseen": "Show me your cube.",
    "searching": "Point a corner at me, so that I see three sides.",
    "unknown": "I cannot tell which cube this is. Show me another corner, or press I\u2019m lost.",
    "unsure": "I missed that. Point a corner at me.",
}


class Follower:
    def __init__(self, session: Session, learning: Learning, startup: Startup) -> None:
        self._session, self._learning, self._host_camera = session, learning, startup.source
        self._source = ""  # none while the camera is off
        self._frames: FrameSource | None = None  # the host camera's
        self._reader: threading.Thread | None = None
        self._followed: FollowedGuide | None = None
        self._last_news: float | None = None  # the time of the last turn
        self.stop()

    def start(self, source: str, made: int) -> None:
        """`made` is how many turns the page believes are behind. For "host", call this on the main thread."""
        if source == "off":
            self.stop()
            return
        self.close()
        with ExitStack() as unless_watched:
            frames = unless_watched.enter_context(FrameSource(self._host_camera)) if source == "host" else None
            with self._session.unless_running():
                self._followed = FollowedGuide(self._session.guide_at(made), made)
                self._source, self._frames, self._last_news = source, frames, None
                self._session.store.post(following={"source": source, "hint": _HINTS["unseen"]})
                if frames:
                    self._reader = threading.Thread(target=self._watch, args=(frames,), daemon=True)
                    self._reader.start()
            unless_watched.pop_all()

    def look_again(self) -> None:
        """The user says that they are lost, so whatever the camera believed may be wrong."""
        with self._session.lock:
            if followed := self._followed:
                self._followed = FollowedGuide(followed.guide, followed.made)

    def stop(self, trouble: str = "") -> None:
        with self._session.lock:
            self._source, self._frames, self._followed = "", None, None
            self._session.store.post(following=None, following_trouble=trouble)

    def close(self) -> None:
        """Stop, and wait until the host's camera has been let go."""
        self.stop()
        if self._reader:
            self._reader.join(3)

    def add_frame(self, data: bytes) -> None:
        """A frame that was on its way when the camera was turned off is dropped."""
        seconds = time.monotonic()
        with self._session.lock:
            if self._source == "browser":
                self._see(decode_image(io.BytesIO(data), "The camera's frame"), seconds)

    def _watch(self, frames: FrameSource) -> None:
        trouble = _ENDED
        try:
            with frames:
                for picture, seconds in frames:
                    with self._session.lock:
                        if self._frames is not frames:
                            return
                        self._see(picture, seconds)
        except Exception as error:
            trouble = worded(error)
        with self._session.lock:
            if self._frames is frames:
                self.stop(trouble)

    def _see(self, picture: np.ndarray, seconds: float) -> None:
        guide = self._session.solver.guide
        if self._session.running or not self._session.job.cube.state:
            return self.stop()
        if not guide:  # a new goal is being worked out
            return None
        if not self._followed or self._followed.guide is not guide:
            self._followed = FollowedGuide(guide, 0)
        followed = self._followed
        made, was_found = followed.made, followed.is_found
        followed.feed(picture, seconds)
        if followed.guide is not guide:
            self._session.go_on(followed.guide)
        elif followed.is_found and not was_found:
            self._learning.end()
        if self._last_news is None or followed.made != made or followed.guide is not guide:
            self._last_news = seconds
        if seconds - self._last_news > 60 * IDLE_MINUTES:
            return self.stop(_IDLE)
        return self._post(followed, picture)

    def _post(self, followed: FollowedGuide, picture: np.ndarray) -> None:
        arrow = followed.arrow()
        shown = {
            "source": self._source,
            "serial": self._session.serial,
            "made": followed.made,
            "size": picture.shape[1::-1],
            "hint": _HINTS.get(followed.sight, "Halfway. One more quarter turn." if followed.halfway else ""),
            "arrow": [] if arrow is None else arrow.round().tolist(),
            "halfway": followed.halfway is not None,
        }
        if self._source == "host":
            shown["picture"] = data_url(picture, _PREVIEW_WIDTH)
        self._session.store.post(following=shown)
