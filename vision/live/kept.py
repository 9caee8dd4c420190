"""The faces of a scan that a camera's fault cut short, kept for the next attempt."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from ...cube import COLOURS, FACES
from ...cube.geometry import SIZES
from ...support import atomic_write, config_folder, read_text
from ..reading import Reading, Side

KEPT_MINUTES = 15  # any later, it is hardly the same scramble
_MOST_BYTES = 1_000_000  # sixty faces take a tenth of that
_Level = Annotated[float, Field(ge=0, le=255)]
_Chance = Annotated[float, Field(ge=0, le=1)]
_Rgb = tuple[_Level, _Level, _Level]


class _Sticker(BaseModel):
    samples: tuple[_Rgb, _Rgb]
    chances: tuple[_Chance, _Chance]
    known: Annotated[str, Field(pattern=f"^({'|'.join(COLOURS)})$")] | None = None


class _Kept(BaseModel):
    version: Literal[1]
    saved: float
    faces: list[list[_Sticker]] = Field(max_length=60)
    sides: dict[int, Side] = {}  # by the index of a face. Older files have none, and their faces count as seen alone.


def _path() -> Path:
    return config_folder() / "unfinished-scan.json"


def keep_faces(readings: Sequence[Reading]) -> None:
    """Save colours only: no picture of the user's room is left on the disk."""
    faces = [
        [
            _Sticker(samples=samples, chances=chances, known=reading.known.get(place))
            for place, (samples, chances) in enumerate(
                zip(reading.samples.tolist(), reading.chances.tolist(), strict=True)
            )
        ]
        for reading in readings
    ]
    sides = {index: reading.side for index, reading in enumerate(readings) if reading.side}
    kept = _Kept(version=1, saved=time.time(), faces=faces, sides=sides)
    with atomic_write(_path()) as file:
        file.write(kept.model_dump_json(exclude_none=True).encode())


def kept_faces() -> list[Reading]:
    """The faces that were kept. An old, damaged or foreign file gives none: they are quickly shown again."""
    try:
        kept = _Kept.model_validate_json(read_text(_path(), _MOST_BYTES))
    except ValueError:
        return []
    is_of_one_cube = any({len(face) for face in kept.faces} == {size**2} for size in SIZES.values())
    has_real_sides = {side.name for side in kept.sides.values()} <= set(FACES)
    if abs(time.time() - kept.saved) > KEPT_MINUTES * 60 or not (is_of_one_cube and has_real_sides):
        return []
    return [
        Reading(
            np.array([sticker.samples for sticker in face]),
            np.array([sticker.chances for sticker in face]),
            known={place: sticker.known for place, sticker in enumerate(face) if sticker.known},
            side=kept.sides.get(index),
        )
        for index, face in enumerate(kept.faces)
    ]


def forget_faces() -> None:
    with suppress(OSError):
        _path().unlink()
