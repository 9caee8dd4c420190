"""The hands-free scan: from a camera, a stream or a video to a `Scan`.

devices.py     opens the source, and frames.py reads it in a thread
watcher.py     follows the cube from frame to frame, and reads its faces. quality.py and seams.py vet each view.
gathering.py   gathers the views of each side, and merging.py makes one reading of them
collection.py  keeps the readings that the scan is made of. changes.py notices a turned layer.
session.py     joins those steps, and ends the scan. guidance.py says what to show next.
kept.py        keeps the faces of a scan that was cut short
"""

from .frames import FrameSource
from .session import LiveScan, Progress

__all__ = ["FrameSource", "LiveScan", "Progress"]
