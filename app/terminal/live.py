"""A live scan for the commands, shown in a window or, with no display, in the terminal."""

import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from ...support import InputError
from ...vision import Scan
from ...vision.live import FrameSource
from ..scan.session import ScanSession
from ..window.live_view import Window
from ..window.pane import why_no_window
from . import tell
from .live_view import TerminalView

_LAST_LOOK = 0.8  # seconds for which the finished net stays in the window
_LONGEST_PAUSE = 0.2  # seconds between two frames of a video


def scan_live(session: ScanSession, source: str | FrameSource, record: Path | None = None) -> Scan:
    """Watch a camera, a stream or a video until the cube is read, or cannot be. The scan may be in doubt."""
    with FrameSource(source, record=record) if isinstance(source, str) else nullcontext(source) as frames:
        session.begin_live(frames)
        for remark in session.remarks:
            tell(remark)
        if reason := why_no_window():
            tell(f"{reason}, so the scan is shown here.", "dim")
        with TerminalView(session) if reason else Window(session) as view:
            start = time.monotonic()

            def show(picture: np.ndarray, seconds: float) -> bool:
                early = 0 if frames.live else start + seconds - time.monotonic()  # a video plays at its own pace
                return view.show(picture, _LAST_LOOK if session.progress.done else min(early, _LONGEST_PAUSE))

            session.watch(frames, show)
    if session.scan is None:
        raise InputError(f"{frames.name} showed no face of a cube clearly. Turn it about slowly, in good light.")
    return session.scan
