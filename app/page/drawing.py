"""The cube model as plain data, so that the browser can draw and animate a cube without knowing its rules."""

from collections.abc import Sequence

from ...cube import FACES, STANDARD_SCHEME, Move, Scheme, State
from ...cube.geometry import FACE_WORDS, NET_PLACES, NORMALS, sticker_name, sticker_points
from ...cube.scheme import DISPLAY_RGB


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
            for size in (2, 3)
        },
    }


def step(name: str, moves: Sequence[Move], after: State, scheme: Scheme) -> dict[str, object]:
    """One step of an animation: the layers that turn together, and the stickers once they have."""
    turns = [{"normal": NORMALS[move.face], "degrees": (90, 180, -90)[move.turns - 1]} for move in moves]
    return {"name": name, "turns": turns, "colours": scheme.paint(after)}
