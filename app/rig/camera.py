"""The cameras that are fixed on a rig."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING

from ...cube import Scheme
from ...support import DeviceError, InputError

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    import numpy as np

    from ...vision.fixed import FixedView, FixedViews, Look
    from ...vision.live import FrameSource

Grab = Callable[[bool], "np.ndarray"]  # takes a picture: at once if given True, and else once the last move shows
_DELAY = 0.3  # seconds, until a profile says


class CameraNotCalibrated(InputError):
    advice = "Run `cubebot calibrate camera` first."

    def __init__(self, *sources: str) -> None:
        whose = "camera sees" if len(sources) == 1 else f"{len(sources)} cameras see"
        super().__init__(f"This profile does not say where the rig's {whose} the stickers.")
        self.sources = sources


class Camera(ABC):
    def __init__(self, source: str, view: FixedView | None) -> None:
        self.source, self.view = source, view  # `view` is as calibrated

    @abstractmethod
    def opened(self, scheme: Scheme) -> AbstractContextManager[Grab]:
        """`scheme` has the colours of the cube that is about to go in."""

    def stickers(self) -> FixedView:
        """Where they are in the picture."""
        if not self.view:
            raise CameraNotCalibrated(self.source)
        return self.view


class FrameCamera(Camera):
    """A webcam, a Pi's camera or a stream."""

    @contextmanager
    def opened(self, scheme: Scheme) -> Iterator[Grab]:
        from ...vision.live import FrameSource

        with FrameSource(self.source) as frames:
            if not frames.live:
                raise InputError(f"{frames.name} is a recording. A rig needs a camera's number or a stream's URL.")
            delay = self.view.delay if self.view else _DELAY
            yield lambda at_once: next(iter(frames))[0] if at_once else _after(frames, delay)


class CameraSet(tuple[Camera, ...]):
    """All the cameras of a rig, which take their pictures at the same moment."""

    __slots__ = ()

    @property
    def sources(self) -> list[str]:
        return [camera.source for camera in self]

    def stickers(self) -> FixedViews:
        from ...vision.fixed import FixedViews

        return FixedViews(camera.stickers() for camera in self)

    @contextmanager
    def opened(self, scheme: Scheme) -> Iterator[Callable[[bool], Look]]:
        """Each camera but the first has a thread of its own, so that none waits for another's frame."""
        with ThreadPoolExecutor(len(self), "camera") as threads, ExitStack() as cameras:
            first, *others = [cameras.enter_context(camera.opened(scheme)) for camera in self]

            def look(at_once: bool) -> Look:
                pending = [threads.submit(grab, at_once) for grab in others]
                return [first(at_once), *(picture.result() for picture in pending)]

            yield look


def _after(frames: FrameSource, delay: float) -> np.ndarray:
    """A frame from `delay` seconds on. The one that is waiting, and the one being taken, may still show the move."""
    first = None
    for count, (picture, seconds) in enumerate(frames):
        first = seconds if first is None else first
        if count >= 2 and seconds - first >= delay:
            return picture
    raise DeviceError(f"{frames.name} has stopped giving pictures. Check its cable or network, and try again.")
