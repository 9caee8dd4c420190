"""The cube model as plain data, so that the browser can draw and animate a cube without knowing its rules."""

import base64
from collections.abc import Sequence
from typing import Literal, get_args

import cv2
import numpy as np

from ...cube import FACES, STANDARD_SCHEME, Move, Scheme, State
from ...cube.geometry import FACE_WORDS, NET_PLACES, NORMALS, SIZES, sticker_name, sticker_points
from ...cube.scheme import DISPLAY_RGB
from ...vision.face import Face, project

SolvableSize = Literal[2, 3, 4]

_THUMBNAIL_PIXELS = 128
_THUMBNAIL_ROOM = 1.2  # times the size of the faces in it


def shapes() -> dict[str, object]:
    """The colours, the faces, and where each sticker of each size of cube is."""
    return {
        "palette": {colour: f"#{bytes(rgb).hex()}" for colour, rgb in DISPLAY_RGB.items()},
        "welcome": STANDARD_SCHEME.paint(State.from_scramble("R U2 F' L D B2 R' U F2 D'")),
        "faces": [
            {"name": face, "word": FACE_WORDS[face], "normal": NORMALS[face], "place": NET_PLACES[face]}
            for face in FACES
        ],
        "stickers": {
            size: [{"name": sticker_name(at, size), "point": point} for at, point in enumerate(sticker_points(size))]
            for size in SIZES.values()
        },
        "solvable": get_args(SolvableSize),
    }


def step(name: str, moves: Sequence[Move], after: State, scheme: Scheme) -> dict[str, object]:
    """One step of an animation: the layers that turn together, and the stickers once they have."""
    return {"name": name, "turns": turns(moves), "colours": scheme.paint(after)}


def turns(moves: Sequence[Move]) -> list[dict[str, object]]:
    return [
        {"normal": NORMALS[move.face], "degrees": (90, 180, -90)[move.turns - 1], "layers": move.layers}
        for move in moves
    ]


def grid_lines(faces: Sequence[Face]) -> list[list[float]]:
    """The lines between and round the stickers, each as the x and y of its two ends."""
    lines = []
    for face in faces:
        along = np.linspace(0, 1, face.size + 1)
        ends = np.array([line for at in along for line in (((at, 0), (at, 1)), ((0, at), (1, at)))])
        lines += project(face.homography, ends).reshape(-1, 4).round().tolist()
    return lines


def thumbnail(photo: np.ndarray, faces: Sequence[Face]) -> str:
    """The square of a photo that has these faces, with each outlined."""
    corners = np.array([face.corners for face in faces])  # [face, corner, x and y]
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    side = round(_THUMBNAIL_ROOM * (high - low).max())
    square = cv2.getRectSubPix(photo, (side, side), ((low + high) / 2).tolist())
    small = cv2.resize(square, (_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS), interpolation=cv2.INTER_AREA)
    outlines = ((corners - (low + high) / 2) / side + 0.5) * _THUMBNAIL_PIXELS
    return data_url(
        cv2.polylines(small, list(outlines.round().astype(np.int32)), True, (255, 255, 255), 2, cv2.LINE_AA)
    )


def data_url(picture: np.ndarray, widest: int = 960) -> str:
    """A camera's picture, for an <img>."""
    scale = min(1, widest / picture.shape[1])
    jpeg = cv2.imencode(".jpg", cv2.resize(picture, None, fx=scale, fy=scale), [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.tobytes()).decode()}"
