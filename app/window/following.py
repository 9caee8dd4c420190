"""The window in which a cube's turns are followed."""

import cv2
import numpy as np

from ...vision.drawing import FAINT, GOOD, INK, PANEL, PAPER, WARNING, draw_grid, draw_net, draw_text, wrap
from ..job.watching import Watch
from .pane import ENTER, QUIT, Pane

_PICTURE_HEIGHT, _PICTURE_WIDTHS, _BAR_HEIGHT, _PANEL_WIDTH, _MARGIN = 540, (720, 960), 80, 372, 24
_NET_TOP, _FACE_SIDE = 84, 78
_TURNS_TOP, _TURNS_SIZE, _TURNS_LINES, _TURNS_SHOWN = 368, 24, 5, 60
_COLOURS = {"looking": INK, "following": GOOD, "lost": WARNING}


class FollowingWindow(Pane):
    def __init__(self, watch: Watch) -> None:
        super().__init__("cubebot")
        self._watch = watch

    def show(self, picture: np.ndarray, pause: float) -> bool:
        """Draw, and listen for `pause` seconds. False if the user has finished."""
        return self.present(paint(picture, self._watch), pause)[0] not in (*ENTER, QUIT)


def paint(picture: np.ndarray, watch: Watch) -> np.ndarray:
    width = int(np.clip(_PICTURE_HEIGHT * picture.shape[1] / len(picture), *_PICTURE_WIDTHS))
    canvas = np.empty((_PICTURE_HEIGHT + _BAR_HEIGHT, width + _PANEL_WIDTH, 3), np.uint8)
    cv2.rectangle(canvas, (0, 0), (width, len(canvas)), PAPER, cv2.FILLED)
    cv2.rectangle(canvas, (width, 0), canvas.shape[1::-1], PANEL, cv2.FILLED)
    _paint_view(canvas[:_PICTURE_HEIGHT, :width], picture, watch)
    _paint_panel(canvas[:, width:], watch)
    middle = _PICTURE_HEIGHT + _BAR_HEIGHT // 2
    draw_text(canvas, watch.prompt, width // 2, middle, 22, _COLOURS[watch.now.status], centred=True)
    return canvas


def _paint_view(view: np.ndarray, picture: np.ndarray, watch: Watch) -> None:
    """As in a mirror, so that the cube moves as the hand does."""
    scale = min(view.shape[1] / picture.shape[1], len(view) / len(picture))
    shown = cv2.resize(picture, (max(1, int(picture.shape[1] * scale)), max(1, int(len(picture) * scale))))
    for face in watch.now.cube.faces if watch.now.cube else ():
        draw_grid(shown, face.corners * scale, face.size, _COLOURS[watch.now.status])
    top, left = np.subtract(view.shape[:2], shown.shape[:2]) // 2
    view[top : top + len(shown), left : left + shown.shape[1]] = cv2.flip(shown, 1)


def _paint_panel(panel: np.ndarray, watch: Watch) -> None:
    draw_text(panel, "cubebot", _MARGIN, 42, 28)
    draw_net(panel, watch.colours, (), _MARGIN, _NET_TOP, _FACE_SIDE)
    draw_text(panel, f"Turns so far: {len(watch.moves)}", _MARGIN, _TURNS_TOP, 17, FAINT)
    lines = wrap(" ".join(map(str, watch.moves[-_TURNS_SHOWN:])), _TURNS_SIZE, _PANEL_WIDTH - 2 * _MARGIN)
    for at, line in enumerate(lines[-_TURNS_LINES:], 1):
        draw_text(panel, line, _MARGIN, _TURNS_TOP + 33 * at, _TURNS_SIZE)
    draw_text(panel, "Enter or Q finishes", _MARGIN, _PICTURE_HEIGHT + _BAR_HEIGHT // 2, 15, FAINT)
