"""A colour profile as a file."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from ..cube import COLOURS, FACES, Scheme
from ..support import InputError
from ..vision import Palette
from . import documents
from .documents import BadKey, check_keys, checking, spelt

DEFAULT, NONE = "default", "none"
_FOLDER = "colours"
_HEADING = "One cube under one lamp, from `cubebot calibrate colours`. Scanning also works without this file."
_COMMENTS: dict[tuple[str, ...], str] = {
    ("mirrored",): "whether the camera gives mirror images",
    ("scheme",): "the colour of each face's centre, as the cube goes into a rig",
    ("shades",): "the logarithms of red, green and blue, against a bright sticker",
}
_Level = Annotated[float, Field(gt=-10, lt=10)]


class _Values(BaseModel):
    mirrored: bool = False
    scheme: dict[str, str]
    shades: dict[str, tuple[_Level, _Level, _Level]]


def palette_names() -> list[str]:
    return documents.saved_names(_FOLDER)


def palette_path(name_or_path: str | Path) -> Path:
    if name_or_path == NONE:
        raise InputError(f"{NONE} stands for no colour profile. Choose another name.")
    return documents.locate(name_or_path, _FOLDER)


def load_palette(name_or_path: str | Path | None = None) -> Palette | None:
    """A saved palette. Without a name, the default one if there is one."""
    if name_or_path == NONE:
        return None
    path = palette_path(name_or_path or DEFAULT)
    if not path.exists():
        if not name_or_path:
            return None
        raise InputError(
            f"There is no colour profile called {str(name_or_path)!r}. Choose one of "
            f"{', '.join([*palette_names(), NONE])}, or make one with `cubebot calibrate colours`."
        )
    try:
        return _palette(path)
    except InputError as error:
        raise InputError(f"{error} To scan without it, delete it or add --colours {NONE}.") from None


def save_palette(name_or_path: str | Path, palette: Palette) -> Path:
    path, shades = palette_path(name_or_path), dict(zip(COLOURS, map(list, palette.shades), strict=True))
    values = {"mirrored": palette.mirrored, "scheme": dict(palette.scheme), "shades": shades}
    documents.write(path, values, _HEADING, _COMMENTS.get)
    return path


def _palette(path: Path) -> Palette:
    raw = documents.read(path)
    with checking(path):
        check_keys(raw, _Values.model_fields, required=["scheme", "shades"])
        check_keys(raw["scheme"], list(FACES), "scheme", required=FACES)
        check_keys(raw["shades"], COLOURS, "shades", required=COLOURS)
        values = _Values.model_validate(raw)
        colours = tuple(spelt(values.scheme[face], COLOURS) for face in FACES)
        for at, colour in enumerate(colours):
            if colour not in COLOURS or colour in colours[:at]:
                raise BadKey(
                    f"scheme.{FACES[at]}", f"each face has its own one of {', '.join(COLOURS)}, not {colour!r:.40}"
                )
    return Palette(tuple(values.shades[colour] for colour in COLOURS), Scheme(colours), values.mirrored)
