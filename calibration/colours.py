"""A colour profile as a file."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ..cube import COLOURS, FACES, Scheme
from ..support import InputError, documents
from ..support.documents import checked, table_of
from ..support.settings import Settings, spelt
from ..vision import Palette

DEFAULT, NONE = "default", "none"
_FOLDER = "colours"
_HEADING = "One cube under one lamp, from `cubebot calibrate colours`. Scanning also works without this file."
_COMMENTS: dict[tuple[str, ...], str] = {
    ("mirrored",): "whether the camera gives mirror images",
    ("scheme",): "the colour of each face's centre, as the cube goes into a rig",
    ("shades",): "the logarithms of red, green and blue, against a bright sticker",
}
_Level = Annotated[float, Field(gt=-10, lt=10)]


_Colour = Annotated[Literal[COLOURS], BeforeValidator(lambda typed: spelt(typed, COLOURS))]
_Scheme = table_of(dict.fromkeys(FACES, _Colour))
_Shades = table_of(dict.fromkeys(COLOURS, tuple[_Level, _Level, _Level]))


class _File(Settings):
    mirrored: bool = False
    scheme: _Scheme  # pyright: ignore[reportInvalidTypeForm]
    shades: _Shades  # pyright: ignore[reportInvalidTypeForm]

    @model_validator(mode="after")
    def _six_colours(self) -> Self:
        colours = list(self.scheme.model_dump().values())
        for face, colour in zip(FACES, colours, strict=True):
            if FACES[colours.index(colour)] != face:
                raise ValueError(f"scheme.{face}: each face has its own colour, and {colour} is taken")
        return self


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
    file = checked(_File, documents.read(path), path)
    shades, colours = (tuple(table.model_dump().values()) for table in (file.shades, file.scheme))
    return Palette(shades, Scheme(colours), file.mirrored)
