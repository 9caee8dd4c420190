"""What the window of a live scan looks like, and what lies under the pointer."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import cv2
import numpy as np

from ...cube import COLOURS
from ...cube.geometry import SIZES, sticker_name
from ...vision.drawing import (
    EMPTY,
    FAINT,
    GOOD,
    INK,
    PANEL,
    PAPER,
    WARNING,
    Box,
    Colour,
    bgr,
    draw_arrow,
    draw_grid,
    draw_line,
    draw_net,
    draw_sticker,
    draw_text,
    draw_tile,
    net_boxes,
    text_width,
    wrap,
)
from ...vision.live import Progress

_PICTURE_HEIGHT, _BAR_HEIGHT, _PANEL_WIDTH, _MARGIN = 540, 80, 372, 24
_NET_TOP, _FACE_SIDE, _SWATCH_TOP = 84, 78, 390
_KEYS = (
    ("Click", "correct a sticker"),
    ("R", "retake the last or the clicked face"),
    ("N", "start again"),
    ("Enter", "stop retaking, once all six are in"),
    ("Q", "quit"),
)


@dataclass(frozen=True)
class Layout:
    width: int  # of the picture's part of the window
    size: int  # of the cube

    @classmethod
    def around(cls, picture: np.ndarray, progress: Progress) -> Self:
        width = int(np.clip(_PICTURE_HEIGHT * picture.shape[1] / picture.shape[0], 640, 960))
        return cls(width, SIZES[len(progress.colours)])

    @property
    def stickers(self) -> list[Box]:
        return net_boxes(self.size, self.width + _MARGIN, _NET_TOP, _FACE_SIDE)

    @property
    def swatches(self) -> dict[str, Box]:
        return {colour: (self.width + _MARGIN + 56 * at, _SWATCH_TOP, 44, 44) for at, colour in enumerate(COLOURS)}

    def sticker_at(self, x: int, y: int) -> int | None:
        return next((sticker for sticker, box in enumerate(self.stickers) if _holds(box, x, y)), None)

    def colour_at(self, x: int, y: int) -> str | None:
        return next((colour for colour, box in self.swatches.items() if _holds(box, x, y)), None)


def _holds(box: Box, x: int, y: int) -> bool:
    return -1 <= x - box[0] <= box[2] and -1 <= y - box[1] <= box[3]


def paint(
    picture: np.ndarray, progress: Progress, layout: Layout, selected: int | None = None, refusal: str = ""
) -> np.ndarray:
    """The whole window. `selected` is a sticker that waits for its colour, and `refusal` why it did not take one."""
    steady = replace(progress, face=None, faces=(), arrow=None, held=0, hint="")
    canvas = _paint_frame(steady, layout, selected, refusal).copy()
    _paint_view(canvas[:_PICTURE_HEIGHT, : layout.width], picture, progress)
    return canvas


@lru_cache(maxsize=1)
def _paint_frame(progress: Progress, layout: Layout, selected: int | None, refusal: str) -> np.ndarray:
    """What surrounds the picture. It seldom changes."""
    canvas = np.full((_PICTURE_HEIGHT + _BAR_HEIGHT, layout.width + _PANEL_WIDTH, 3), PAPER, np.uint8)
    canvas[:, layout.width :] = PANEL
    _paint_panel(canvas, progress, layout, selected)
    words = refusal or progress.prompt
    size = 26 if text_width(words, 26) < layout.width - 2 * _MARGIN else 17
    lines = wrap(words, size, layout.width - 2 * _MARGIN)[:3]
    colour = GOOD if progress.done and not progress.doubtful else INK
    for at, line in enumerate(lines):
        y = _PICTURE_HEIGHT + _BAR_HEIGHT // 2 + 22 * at - 11 * (len(lines) - 1)
        draw_text(canvas, line, layout.width // 2, y, size, colour, centred=True)
    return canvas


def _paint_view(view: np.ndarray, picture: np.ndarray, progress: Progress) -> None:
    """The picture as in a mirror, so that the cube moves as the hand does, with all that is drawn on it."""
    scale = min(view.shape[1] / picture.shape[1], len(view) / len(picture))
    width, height = max(1, int(picture.shape[1] * scale)), max(1, int(len(picture) * scale))
    left, top = (view.shape[1] - width) // 2, (len(view) - height) // 2
    view[top : top + height, left : left + width] = cv2.flip(cv2.resize(picture, (width, height)), 1)
    stretch, shift = (-scale, scale), (left + width - 1, top)
    if progress.faces:
        outlines = [face.corners * stretch + shift for face in progress.faces]
        colour = GOOD if progress.held >= 1 else WARNING if progress.hint else INK
        for outline in outlines:
            draw_grid(view, outline, progress.faces[0].size, colour)
        _paint_ring(view, np.vstack(outlines), progress.held, colour)
    if progress.arrow:
        tail, tip = np.multiply(progress.arrow, stretch) + shift
        draw_arrow(view, tail, tip, INK)
    if progress.hint:
        width = text_width(progress.hint, 20) + 40
        draw_tile(view, ((view.shape[1] - width) // 2, 18, width, 42), WARNING, 21, 0.95)
        draw_text(view, progress.hint, view.shape[1] // 2, 39, 20, PAPER, centred=True)


def _paint_ring(view: np.ndarray, corners: np.ndarray, held: float, colour: Colour) -> None:
    """Round the cube. It closes when the face that is turned most to the camera has been captured."""
    middle, radius = cv2.minEnclosingCircle(corners.astype(np.float32))
    radius += 16
    if radius > 0.55 * len(view):  # around so big a cube, it would be out of sight
        radius /= 3
    angles = np.linspace(0, 2 * np.pi, 121)
    ring = np.add(middle, radius * np.column_stack([np.sin(angles), -np.cos(angles)]))
    draw_line(view, ring, colour, 1)
    if held:
        draw_line(view, ring[: round(120 * held) + 1], GOOD, 8)


def _paint_panel(canvas: np.ndarray, progress: Progress, layout: Layout, selected: int | None) -> None:
    left, count = layout.width + _MARGIN, f"{6 - len(progress.missing)} of 6 faces"
    draw_text(canvas, "cubebot", left, 42, 28)
    draw_text(canvas, count, canvas.shape[1] - _MARGIN - text_width(count, 17), 45, 17, FAINT)
    draw_net(canvas, progress.colours, progress.doubtful, left, _NET_TOP, _FACE_SIDE)

    if selected is not None:
        x, y, width, height = layout.stickers[selected]
        draw_tile(canvas, (x - 3, y - 3, width + 6, height + 6), INK, 7)
        draw_tile(canvas, (x - 1, y - 1, width + 2, height + 2), PAPER, 5)
        draw_sticker(canvas, (x + 1, y + 1, width - 2, height - 2), bgr(progress.colours[selected]))
        heading, lit = f"Click the true colour of {sticker_name(selected, layout.size)}", COLOURS
    elif progress.missing and layout.size % 2:
        heading, lit = "Centres still to show", progress.missing
    else:
        heading, lit = "Stickers marked ? are in doubt" if progress.doubtful else "", ()
    draw_text(canvas, heading, left, _SWATCH_TOP - 22, 17, FAINT)
    for colour, box in layout.swatches.items():
        if colour in lit:
            draw_sticker(canvas, box, bgr(colour), colour[0].upper())
        elif lit:
            draw_tile(canvas, box, bgr(colour), 8, 0.12)
            draw_line(canvas, np.add(box[:2], [(13, 23), (20, 30), (32, 15)]), FAINT, 2)

    for at, (key, action) in enumerate(_KEYS):
        y = 478 + 28 * at
        draw_tile(canvas, (left, y - 11, 52, 22), EMPTY, 5)
        draw_text(canvas, key, left + 27, y, 14, centred=True)
        draw_text(canvas, action, left + 64, y, 15, FAINT)
