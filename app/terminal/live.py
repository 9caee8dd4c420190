"""The live scan of the commands: frames into a `LiveScan`, shown in a window or in the terminal."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...support import DeviceError, InputError
from ...vision import Palette, Scan
from ...vision.live import FrameSource, LiveScan
from ...vision.live.kept import KEPT_MINUTES, forget_faces, keep_faces, kept_faces
from ..window.live_view import Window
from ..window.pane import why_no_window
from . import tell
from .live_view import TerminalView

_IDLE_MINUTES = 5  # a camera is not watched for ever
_LAST_LOOK = 0.8  # seconds for which the finished net stays in the window


def scan_live(
    source: str, *, record: Path | None = None, mirror: bool | None = None, palette: Palette | None = None
) -> Scan:
    """Watch a camera, a stream or a video until the cube is read, or cannot be. The scan may be in doubt."""
    with FrameSource(source, record=record) as frames:
        # A video must replay as it was recorded, so it gets no kept faces.
        kept = kept_faces() if frames.live else []
        live = LiveScan(mirror=mirror, palette=palette, readings=kept)
        if kept:
            tell("Going on with the faces kept from the last attempt. If you have turned a layer, show all six again.")
        try:
            _watch(frames, live)
        except DeviceError as fault:
            with suppress(OSError):
                if live.readings:
                    keep_faces(live.readings)
                    raise DeviceError(f"{fault} The faces read so far are kept for {KEPT_MINUTES} minutes.") from fault
            raise
        except KeyboardInterrupt:
            if kept:
                forget_faces()
            raise
    if kept:
        forget_faces()
    if live.scan is None:
        raise InputError(f"{frames.name} showed no face of a cube, whole and still. Hold each up for a second.")
    if live.scan.missing:
        ending = f"Nothing new was shown for {_IDLE_MINUTES} minutes." if frames.live else "The video ends too early."
        return replace(live.scan, problem=f"{ending} {live.scan.problem}")
    return live.scan


def _watch(frames: FrameSource, live: LiveScan) -> None:
    if reason := why_no_window():
        tell(f"{reason}, so the scan is shown here.", "dim")
    with TerminalView(live) if reason else Window(live) as view:
        start, captures, captured_at = time.monotonic(), 0, 0.0
        for picture, seconds in frames:
            progress = live.feed(picture, seconds)
            if progress.captures != captures:
                captures, captured_at = progress.captures, seconds
            early = 0 if frames.live else min(start + seconds - time.monotonic(), 0.2)  # a video plays at its own pace
            go_on = view.show(picture, _LAST_LOOK if progress.done else early)
            if live.progress.done or not go_on or (frames.live and seconds - captured_at > _IDLE_MINUTES * 60):
                break
