"""The hands-free scan: from a camera, a stream or a video to a `Scan`."""

from .frames import FrameSource
from .session import LiveScan, Progress

__all__ = ["FrameSource", "LiveScan", "Progress"]
