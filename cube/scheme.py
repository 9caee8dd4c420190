"""Which colour each face has."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..support import InputError
from .geometry import FACES

COLOURS = ("white", "red", "green", "yellow", "orange", "blue")
# For drawing only: no reading is ever compared with these.
DISPLAY_RGB = {
    "white": (245, 245, 245),
    "red": (205, 25, 45),
    "green": (0, 160, 80),
    "yellow": (255, 220, 0),
    "orange": (255, 130, 0),
    "blue": (20, 90, 220),
}


@dataclass(frozen=True)
class Scheme(Mapping[str, str]):
    """Six colour names in the order U R F D L B, looked up by face: `scheme["U"]`."""

    colours: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.colours) != 6 or len(set(self.colours)) != 6:
            raise InputError(f"{self.colours} is not a colour scheme. Give six different colours, for U R F D L B.")

    def paint(self, facelets: object) -> tuple[str, ...]:
        """The colour of each sticker of a state."""
        return tuple(self[face] for face in str(facelets))

    def __getitem__(self, face: str) -> str:
        return dict(zip(FACES, self.colours, strict=True))[face]

    def __iter__(self) -> Iterator[str]:
        return iter(FACES)

    def __len__(self) -> int:
        return 6


STANDARD_SCHEME = Scheme(COLOURS)
