"""The OpenCV window of a live scan: its life, keys and clicks. Everything here runs on the main thread, for macOS."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Self

import cv2
import numpy as np

from ..cube import FACES
from ..support import InputError
from ..vision.live import LiveScan
from .window_picture import Layout, paint

TITLE = "cubebot"
_ESCAPE, _ENTER = 27, (10, 13)


def why_no_window() -> str:
    """The reason that no window can open, or an empty string. OpenCV aborts the process that asks in vain."""
    if sys.platform not in ("win32", "darwin"):
        if not os.environ.get("DISPLAY"):
            return "There is no display"
        if os.environ.get("QT_QPA_PLATFORM", "").startswith("wayland"):
            os.environ["QT_QPA_PLATFORM"] = "xcb"  # all that OpenCV's wheel has; XWayland serves it
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-c", "import cv2; cv2.namedWindow('cubebot')"], capture_output=True, timeout=20
        )
    except (OSError, subprocess.TimeoutExpired):
        return "The display does not answer"
    if b"not implemented" in trial.stderr:
        return "This OpenCV has no windows (uninstall opencv-python-headless, then reinstall opencv-python)"
    return "No window opens on this display" if trial.returncode else ""


class Window:
    """Shows each frame of a scan, and passes the user's keys and clicks on to it."""

    def __init__(self, live: LiveScan) -> None:
        self._live = live
        self._clicks: list[tuple[int, int]] = []
        self._selected: int | None = None
        self._refusal = ""
        self._was_visible = False

    def __enter__(self) -> Self:
        cv2.namedWindow(TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
        cv2.setMouseCallback(TITLE, self._on_mouse)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(cv2.error):
            cv2.destroyWindow(TITLE)
        cv2.waitKey(1)  # macOS closes it only when events are next handled

    def show(self, picture: np.ndarray, pause: float) -> bool:
        """Draw, and listen for `pause` seconds. False if the user ends the scan as it stands; quitting interrupts."""
        progress = self._live.progress
        layout = Layout.around(picture, progress)
        cv2.imshow(TITLE, paint(picture, progress, layout, self._selected, self._refusal))
        key = cv2.waitKey(max(1, round(pause * 1000))) & 0xFF
        while self._clicks:
            self._click(layout, *self._clicks.pop(0))
        letter = chr(key).lower()
        if letter == "q" or key == _ESCAPE or self._closed():
            raise KeyboardInterrupt
        if letter == "r":
            self._live.retake(None if self._selected is None else FACES[self._selected // layout.size**2])
        elif letter == "n":
            self._live.restart()
        if letter in "rn" or len(self._live.progress.colours) != len(progress.colours):
            self._selected, self._refusal = None, ""
        return key not in _ENTER or bool(self._live.progress.missing)

    def _on_mouse(self, event: int, x: int, y: int, *_: object) -> None:
        if event in (cv2.EVENT_LBUTTONDOWN, cv2.EVENT_LBUTTONDBLCLK):
            self._clicks.append((x, y))

    def _click(self, layout: Layout, x: int, y: int) -> None:
        self._refusal = ""
        if self._selected is not None and (colour := layout.colour_at(x, y)):
            try:
                self._live.correct(self._selected, colour)
            except InputError as error:
                self._refusal = str(error)
        sticker = layout.sticker_at(x, y)
        self._selected = sticker if sticker is not None and self._live.progress.colours[sticker] else None

    def _closed(self) -> bool:
        try:
            visible = cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) > 0  # some toolkits always say -1
        except cv2.error:
            visible = False
        closed, self._was_visible = self._was_visible and not visible, visible
        return closed
