"""Following a face from frame to frame, and reading it once it has been held still for long enough."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from ..face import Face
from ..finder import find_face
from ..reading import Reading, merge_frames, read_face
from . import quality
from .quality import Quality

_GLANCE_SECONDS = 0.055  # frames that come sooner tell the same story, and are not examined
_STEADY_SECONDS = 0.19
_SPOILT_SECONDS = 0.39  # under glare: time for the glare to move
_AGAIN_SECONDS = 1.0  # a face that stays is read again, as a finger may have moved
_LAPSE_SECONDS = 0.15  # a face may be lost for this long within one hold
_UNSEEN_SECONDS = 2.5  # longer than it takes to turn the cube over
_FEWEST_FRAMES = 3
_FASTEST = 0.9  # face widths a second


@dataclass(frozen=True)
class Sighting:
    """What one frame showed."""

    face: Face | None = None
    held: float = 0.0  # 0 to 1: the face is captured at 1
    hint: str = ""
    reading: Reading | None = None  # only on the frame that captures it


@dataclass(frozen=True)
class _Frame:
    seconds: float
    quality: Quality
    reading: Reading


@dataclass
class _Hold:
    start: float
    frames: deque[_Frame] = field(default_factory=lambda: deque(maxlen=8))
    read_at: float | None = None
    reading: Reading | None = None


class FaceWatcher:
    """Turns frames into captures."""

    def __init__(self) -> None:
        self._trail: deque[tuple[float, Face]] = deque(maxlen=8)
        self._hold: _Hold | None = None
        self._lost_at: float | None = None
        self._last, self._looked_at = Sighting(), -np.inf

    def watch(self, picture: np.ndarray, seconds: float) -> Sighting:
        if 0 <= seconds - self._looked_at < _GLANCE_SECONDS:
            return replace(self._last, reading=None)
        self._last, self._looked_at = self._examine(picture, seconds), seconds
        return self._last

    def _examine(self, picture: np.ndarray, seconds: float) -> Sighting:
        dark = quality.is_dark(picture)
        face = None if dark else find_face(picture, near=self._trail[-1][1] if self._trail else None)
        if face is None:
            self._trail.clear()
            for_long = self._lost_at is not None and seconds - self._lost_at > _UNSEEN_SECONDS
            return self._lapse(seconds, None, quality.DARK if dark else quality.UNSEEN if for_long else "")
        if face.size > 3:
            self._trail.clear()
            return self._lapse(seconds, face, f"That is a {face.size}x{face.size}: only a 3x3 or a 2x2 can be read")
        face, speed = self._follow(face, seconds)
        if speed > _FASTEST:
            return self._lapse(seconds, face, quality.MOVING)
        measured = Quality.measure(picture, face)
        if fault := measured.fault:
            return self._lapse(seconds, face, fault)

        self._lost_at = None
        if self._hold is None or not _same_view(self._hold, measured, seconds):
            self._hold = _Hold(seconds)
        hold = self._hold
        if hold.read_at is None or seconds - hold.frames[-1].seconds > _STEADY_SECONDS:
            hold.frames.append(_Frame(seconds, measured, read_face(picture.copy(), face)))
        hint = quality.GLARE if measured.glare else ""
        if hold.read_at is None:
            needed = _SPOILT_SECONDS if all(frame.quality.glare for frame in hold.frames) else _STEADY_SECONDS
            held = min((seconds - hold.start) / needed, len(hold.frames) / _FEWEST_FRAMES)
            if held < 0.999:
                return Sighting(face, held, hint)
        elif seconds - hold.read_at < _AGAIN_SECONDS:
            return Sighting(face, 1, hint)
        reading, hold.read_at = _read(hold.frames), seconds
        if hold.reading and not _changed(reading.rgb, hold.reading.rgb).any():
            return Sighting(face, 1, hint)
        hold.reading = reading
        return Sighting(face, 1, hint, reading)

    def _follow(self, face: Face, seconds: float) -> tuple[Face, float]:
        """The face with its corners in the same order as before, and its speed in widths a second."""
        speed = 0.0
        if self._trail and self._trail[-1][1].size == face.size:
            orders = [np.roll(face.corners, steps, 0) for steps in range(4)]
            face = replace(face, corners=min(orders, key=lambda each: abs(each - self._trail[-1][1].corners).sum()))
            # Over about a tenth of a second, the finder's own jitter no longer looks like motion.
            then, before = min(self._trail, key=lambda each: abs(seconds - each[0] - 0.09))
            width = np.linalg.norm(face.corners[2] - face.corners[0]) / 2**0.5
            speed = np.linalg.norm(face.centres - before.centres, axis=1).mean() / width / max(seconds - then, 0.05)
        else:
            self._trail.clear()
        self._trail.append((seconds, face))
        return face, float(speed)

    def _lapse(self, seconds: float, face: Face | None, hint: str) -> Sighting:
        if self._lost_at is None:
            self._lost_at = seconds
        if seconds - self._lost_at >= _LAPSE_SECONDS or (self._hold and len(self._hold.frames) < _FEWEST_FRAMES):
            self._hold = None
        if self._hold and self._hold.read_at is not None:
            return Sighting(face, 1)
        return Sighting(face, 0, hint)


def _same_view(hold: _Hold, measured: Quality, seconds: float) -> bool:
    """Whether a frame continues a hold. A finger may change a sticker or two, but more is another face or a turn."""
    if seconds < hold.frames[-1].seconds or measured.face.size != hold.frames[-1].quality.face.size:
        return False
    usual = np.median([frame.quality.colours for frame in hold.frames], 0)
    return bool(_changed(measured.colours, usual).sum() < measured.face.size)


def _changed(colours: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Which stickers look different, exposure aside."""
    change = np.log((colours + 25) / (before + 25))
    return abs(change - np.median(change)).max(1) > 0.25


def _read(frames: Collection[_Frame]) -> Reading:
    """One reading from the sharp frames of a hold: from those without glare, if there are enough."""
    sharpest = max(frame.quality.sharpness for frame in frames)
    sharp = [frame for frame in frames if frame.quality.sharpness > 0.75 * sharpest]
    clear = [frame for frame in sharp if not frame.quality.glare]
    return merge_frames([frame.reading for frame in (clear if len(clear) >= _FEWEST_FRAMES else sharp)])
