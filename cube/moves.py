"""Face turns, alone and in sequence."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import GeneratorType
from typing import Any, Protocol, Self, SupportsIndex, overload

from ..support import InputError
from ..support.arguments import wrong_type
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


class _HasMoves(Protocol):
    """Such as a `Solution` or a `Plan`."""

    @property
    def moves(self) -> "Moves": ...


MovesLike = str | Move | Iterable[Move | str] | _HasMoves


class Moves(tuple[Move, ...]):
    """A sequence of face turns, made from text, from moves, or from a `Solution` or a `Plan`.

    >>> str(Moves.parse("(RU')2 // twice").inverse())
    "U R' U R'"
    """

    def __new__(cls, moves: MovesLike = ()) -> Self:
        items = _items(moves)
        # `dataclasses.asdict` rebuilds a `Moves` from a generator of dicts.
        if set(map(type, items)) <= ({Move, dict} if isinstance(moves, GeneratorType) else {Move}):
            return super().__new__(cls, items)
        return super().__new__(cls, (Move(*turn) for turn in read_turns(_joined(items, moves))[0]))

    @classmethod
    def parse(cls, text: str) -> "Moves":
        """Slice moves, wide moves and rotations become face turns of the cube as it was held at the start."""
        return cls(text)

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

    def __add__(self, other: MovesLike) -> "Moves":  # pyright: ignore[reportIncompatibleMethodOverride]
        return Moves((*self, *Moves(other)))

    def __mul__(self, times: SupportsIndex) -> "Moves":
        return Moves(super().__mul__(times))

    __rmul__ = __mul__

    @overload
    def __getitem__(self, at: SupportsIndex) -> Move: ...
    @overload
    def __getitem__(self, at: slice) -> "Moves": ...
    def __getitem__(self, at: SupportsIndex | slice) -> "Move | Moves":
        return Moves(super().__getitem__(at)) if isinstance(at, slice) else super().__getitem__(at)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"Moves.parse({str(self)!r})"


def as_written(moves: MovesLike) -> str:
    """As text, which keeps any rotations and wide moves."""
    return _joined(_items(moves), moves)


def _items(moves: MovesLike) -> tuple[Any, ...]:
    given: Any = getattr(moves, "moves", moves)
    return tuple(given) if hasattr(given, "__iter__") and not isinstance(given, str | set | dict) else (given,)


def _joined(items: tuple[Any, ...], given: object) -> str:
    if not all(isinstance(item, str | Move) for item in items):
        raise wrong_type("The moves", given, 'text such as "R U2 F", Moves, or a Solution')
    return " ".join(map(str, items))
