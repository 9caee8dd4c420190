"""Face turns, alone and in sequence."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..support import InputError
from .geometry import FACE_WORDS, FACES, OPPOSITE
from .notation import read_turns


@dataclass(frozen=True, slots=True)
class Move:
    """One, two or three clockwise quarter turns of a face, as seen from outside that face."""

    face: str
    turns: int

    def __post_init__(self) -> None:
        if self.face not in OPPOSITE or self.turns not in (1, 2, 3):
            raise InputError(f"{self!r} is not a move. Give one of the faces {FACES}, and 1, 2 or 3 turns.")

    @property
    def index(self) -> int:
        """Its place in `MOVES`."""
        return 3 * FACES.index(self.face) + self.turns - 1

    @property
    def in_words(self) -> str:
        side = {"U": "top", "D": "bottom"}.get(self.face, FACE_WORDS[self.face])
        how = ("a quarter turn clockwise", "half a turn", "a quarter turn anticlockwise")[self.turns - 1]
        return f"Turn the {side} face {how}"

    def inverse(self) -> "Move":
        return MOVES[self.index + 4 - 2 * self.turns]

    def __str__(self) -> str:
        return self.face + ("", "2", "'")[self.turns - 1]


MOVES = tuple(Move(face, turns) for face in FACES for turns in (1, 2, 3))


class Moves(tuple[Move, ...]):
    """A sequence of face turns.

    >>> str(Moves.parse("(RU')2 // twice").inverse())
    "U R' U R'"
    """

    @classmethod
    def parse(cls, text: str) -> "Moves":
        """Slice moves, wide moves and rotations become face turns of the cube as it was held at the start."""
        return cls(Move(*turn) for turn in read_turns(text)[0])

    def inverse(self) -> "Moves":
        return Moves(move.inverse() for move in reversed(self))

    def simplified(self) -> "Moves":
        """The same effect, with turns of one face joined, also across a turn of the opposite face."""
        kept: list[Move] = []
        for move in self:
            face = move.face
            at = len(kept) - (2 if kept and kept[-1].face == OPPOSITE[face] else 1)
            if at >= 0 and kept[at].face == face:
                turns = (kept[at].turns + move.turns) % 4
                kept[at : at + 1] = [Move(face, turns)] if turns else []
            else:
                kept.append(move)
        return Moves(kept)

    def __add__(self, other: Iterable[Move]) -> "Moves":  # pyright: ignore[reportIncompatibleMethodOverride]
        return Moves((*self, *other))

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"Moves.parse({str(self)!r})"
