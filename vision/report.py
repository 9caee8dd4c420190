"""A picture of what a scan saw: each photo with its grid, the colours sampled from it, the net and the doubts."""

import os
import textwrap
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, PngImagePlugin

from ..cube.geometry import sticker_name
from ..support import InputError, atomic_write
from ..support.arguments import check_type
from . import drawing
from .drawing import FAINT, GOOD, INK, PANEL, PAPER, WARNING, draw_sticker, draw_text, draw_tile
from .pictures import REPORT_MARK, is_report
from .reading import Reading
from .result import Scan

# Pixels. A card holds one reading: its photo, and beside that two small faces.
_MARGIN, _PHOTO, _SAMPLES, _NET_FACE = 20, 240, 117, 96
_CARD = (_PHOTO + _SAMPLES + 36, _PHOTO + 56)
_COLUMNS = 3
_STATE_LETTERS = 54  # on a line, which a bigger cube's state would overrun
_WIDTH = _COLUMNS * (_CARD[0] + _MARGIN) + _MARGIN
_HEAD = 3 * (_NET_FACE + 4) + 2 * _MARGIN
_PHOTO_SPAN = 1.45  # of the face's width


def write_report(path: str | os.PathLike[str], scan: Scan) -> None:
    check_type("The path", path, str | os.PathLike, 'a file\'s name, such as "report.png", and then the scan')
    check_type("The scan", scan, Scan, "what `scan_images` returns")
    path = Path(path)
    if path.suffix.lower() != ".png":
        raise InputError(f"The report is a PNG picture. End {path} in .png.")
    if path.is_file() and not is_report(path):
        raise InputError(f"{path} exists and is not an earlier report. Choose another name.")
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Title", REPORT_MARK)
    try:
        with atomic_write(path) as file:
            Image.fromarray(_draw_report(scan)[..., ::-1]).save(file, "PNG", pnginfo=notes)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose a place that you may write to.") from error


def _draw_report(scan: Scan) -> np.ndarray:
    rows = -(-len(scan.readings) // _COLUMNS)
    canvas = np.full((_HEAD + rows * (_CARD[1] + _MARGIN), _WIDTH, 3), PAPER, np.uint8)
    doubtful = {at for at in range(len(scan.colours)) if sticker_name(at, scan.size) in scan.doubtful}
    drawing.draw_net(canvas, scan.colours, doubtful, _MARGIN, _MARGIN, _NET_FACE)
    _draw_outcome(canvas, scan, 4 * (_NET_FACE + 4) + 3 * _MARGIN)
    for index, (reading, placement) in enumerate(zip(scan.readings, scan.placements, strict=True)):
        row, column = divmod(index, _COLUMNS)
        left, top = _MARGIN + column * (_CARD[0] + _MARGIN), _HEAD + row * (_CARD[1] + _MARGIN)
        card = canvas[top : top + _CARD[1], left : left + _CARD[0]]
        draw_tile(card, (0, 0, *_CARD), PANEL, 10)
        title = f"{placement.face if placement else 'Not used'}:  {reading.source[-32:] or f'reading {index + 1}'}"
        draw_text(card, title, 12, 24, 17, WARNING if placement and placement.face == scan.retake else INK)
        _draw_photo(card[44 : 44 + _PHOTO, 12 : 12 + _PHOTO], reading)
        brightest = max(255, reading.rgb.max())  # a sensor has a scale of its own
        for place, box in enumerate(drawing.face_boxes(scan.size, _PHOTO + 24, 44, _SAMPLES)):
            draw_sticker(card, box, (reading.rgb[place, ::-1] * 255 / brightest).tolist())
        for place, box in enumerate(drawing.face_boxes(scan.size, _PHOTO + 24, 52 + _SAMPLES, _SAMPLES)):
            sticker = placement.stickers[place] if placement else None
            if sticker is not None:
                name = sticker_name(sticker, scan.size) + "?" * (sticker in doubtful)
                draw_sticker(card, box, drawing.bgr(scan.colours[sticker]), name)
    return canvas


def _draw_outcome(canvas: np.ndarray, scan: Scan, left: int) -> None:
    heading = (
        "Sure" if scan.sure else "Faces are missing" if scan.missing else "Not sure" if scan.state else "Impossible"
    )
    draw_text(canvas, heading, left, 42, 32, GOOD if scan.sure else WARNING)
    paragraphs = [
        (scan.problem, INK),
        (f"In doubt: {' '.join(scan.doubtful)}" * bool(scan.doubtful), WARNING),
        (f"Not seen, but inferred: {' '.join(scan.inferred)}" * bool(scan.inferred), FAINT),
        *((note, FAINT) for note in scan.notes),
        (" ".join(textwrap.wrap(str(scan.state or ""), _STATE_LETTERS)), FAINT),
    ]
    lines = [(line, ink) for words, ink in paragraphs for line in drawing.wrap(words, 17, _WIDTH - left - _MARGIN)]
    for at, (line, ink) in enumerate(lines[:9]):
        draw_text(canvas, line, left, 86 + 25 * at, 17, ink)
    key = "Beside each photo: the colours as sampled, and under them as read, with their places in the net."
    draw_text(canvas, key, left, _HEAD - 24, 15, FAINT)


def _draw_photo(area: np.ndarray, reading: Reading) -> None:
    if reading.image is None or reading.face is None:
        draw_text(area, "no picture", _PHOTO // 2, _PHOTO // 2, 17, FAINT, centred=True)
        return
    corners = reading.face.corners
    scale = _PHOTO / (_PHOTO_SPAN * np.ptp(corners, axis=0).max())
    shift = _PHOTO / 2 - scale * (corners.min(0) + corners.max(0)) / 2
    shrink = min(1, scale)  # by averaging first, as a warp would alias
    photo = cv2.resize(reading.image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    area[:] = cv2.warpAffine(
        photo, np.column_stack([np.eye(2) * scale / shrink, shift]), (_PHOTO, _PHOTO), borderValue=PANEL
    )
    drawing.draw_grid(area, corners * scale + shift, reading.size, INK)
