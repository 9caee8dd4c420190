"""Text, tiles, grids and nets on a BGR canvas, for the report and the window."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..cube import FACES
from ..cube.geometry import NET_PLACES, SIZES
from ..cube.scheme import DISPLAY_RGB

Colour = Sequence[float]
Box = tuple[int, int, int, int]  # left, top, width, height

PAPER, PANEL, EMPTY = (27, 22, 19), (42, 35, 31), (68, 58, 52)
INK, FAINT = (246, 242, 240), (172, 158, 148)
GOOD, WARNING = (140, 220, 70), (70, 190, 255)


def bgr(colour: str | None) -> Colour:
    return DISPLAY_RGB[colour][::-1] if colour in DISPLAY_RGB else EMPTY


def _stamp(canvas: np.ndarray, mask: np.ndarray, left: int, top: int, colour: Colour) -> None:
    mask = mask[max(0, -top) : max(0, len(canvas) - top), max(0, -left) : max(0, canvas.shape[1] - left)]
    if mask.size:
        area = canvas[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
        area[:] = cv2.blendLinear(np.full(area.shape, colour, np.uint8), area, mask, 1 - mask)


@lru_cache(maxsize=256)
def _lettering(words: str, size: int) -> np.ndarray:
    font = ImageFont.load_default(size)  # Pillow's own font looks the same everywhere, but has no accents
    words = "".join(letter for letter in unicodedata.normalize("NFKD", words) if not unicodedata.combining(letter))
    picture = Image.new("L", (int(font.getlength(words)) + 2, size * 4 // 3))
    ImageDraw.Draw(picture).text((0, 0), words, 255, font)
    return np.asarray(picture, np.float32) / 255


def text_width(words: str, size: int) -> int:
    return _lettering(words, size).shape[1]


def draw_text(
    canvas: np.ndarray, words: str, x: int, y: int, size: int, colour: Colour = INK, *, centred: bool = False
) -> None:
    """One line, with its middle at height `y`, starting at `x` or centred on it."""
    _stamp(canvas, _lettering(words, size), x - centred * text_width(words, size) // 2, y - size * 3 // 5, colour)


def wrap(words: str, size: int, width: int) -> list[str]:
    lines: list[str] = []
    for word in words.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@lru_cache(maxsize=64)
def _rounded(width: int, height: int, radius: int) -> np.ndarray:
    picture = Image.new("L", (width * 4, height * 4))
    ImageDraw.Draw(picture).rounded_rectangle((0, 0, width * 4 - 1, height * 4 - 1), radius * 4, 255)
    return np.asarray(picture.reduce(4), np.float32) / 255


def draw_tile(canvas: np.ndarray, box: Box, colour: Colour, radius: int = 4, opacity: float = 1) -> None:
    _stamp(canvas, _rounded(box[2], box[3], radius) * opacity, box[0], box[1], colour)


def draw_line(canvas: np.ndarray, points: np.ndarray, colour: Colour, width: int) -> None:
    cv2.polylines(canvas, [(points * 16).astype(np.int32)], False, colour, width, cv2.LINE_AA, 4)


def draw_grid(canvas: np.ndarray, corners: np.ndarray, size: int, colour: Colour) -> None:
    """The outline of a face and the lines between its pieces, edged in black to show on any cube."""
    square = np.array([(0, 0), (size, 0), (size, size), (0, size)], np.float32)
    warp = cv2.getPerspectiveTransform(square, corners.astype(np.float32))
    rows = np.array([[(0, step), (size, step)] for step in range(size + 1)], np.float32)
    lines = cv2.perspectiveTransform(np.concatenate([rows, rows[..., ::-1]]), warp)
    for ink, width in ((PAPER, 3), (colour, 2)):
        for line in lines:
            draw_line(canvas, line, ink, width)


def draw_arrow(canvas: np.ndarray, tail: np.ndarray, tip: np.ndarray, colour: Colour) -> None:
    """Edged in black, as a grid is."""
    back = (tail - tip) / 5
    across = back[::-1] * (1, -1)
    for ink, width in ((PAPER, 16), (colour, 9)):
        draw_line(canvas, np.array([tail, tip]), ink, width)
        draw_line(canvas, np.array([tip + back + across, tip, tip + back - across]), ink, width)


def face_boxes(size: int, left: int, top: int, side: int) -> list[Box]:
    """Where each sticker of a face goes, row by row, in a square of this side."""
    pitch = side // size
    return [(left + column * pitch, top + row * pitch, pitch - 2, pitch - 2) for row, column in np.ndindex(size, size)]


def net_boxes(size: int, left: int, top: int, side: int) -> list[Box]:
    """Where each sticker of the net goes. The net is four faces wide and three high, each `side` and a gap of 4."""
    places = (NET_PLACES[face] for face in FACES)
    return [
        box
        for row, column in places
        for box in face_boxes(size, left + column * (side + 4), top + row * (side + 4), side)
    ]


def draw_sticker(canvas: np.ndarray, box: Box, colour: Colour, mark: str = "") -> None:
    draw_tile(canvas, box, colour, box[2] // 5)
    if mark:
        ink = PAPER if np.dot(colour, (0.1, 0.6, 0.3)) > 120 else INK
        draw_text(
            canvas,
            mark,
            box[0] + box[2] // 2 + 1,
            box[1] + box[3] // 2,
            box[3] * 2 // (2 + len(mark)),
            ink,
            centred=True,
        )


def draw_net(
    canvas: np.ndarray, colours: Sequence[str | None], doubtful: Collection[int], left: int, top: int, side: int
) -> None:
    for sticker, box in enumerate(net_boxes(SIZES[len(colours)], left, top, side)):
        draw_sticker(canvas, box, bgr(colours[sticker]), "?" if sticker in doubtful else "")
