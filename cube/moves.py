"""Face turns and wide turns, alone and in sequence."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import GeneratorType
from typing import Any, ClassVar, Protocol, Self, SupportsIndex, overload

from ..support import InputError
from ..support.arguments import wrong_type
from .geometry import FACE_WORDS, FACES, OPPOSITE
from .notation import read_turns


@dataclass(frozen=True, slots=True)
class Move:
    """One, two or three clockwise quarter turns of a face, as seen from outside that face."""

    face: str
    turns: int
    layers: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if self.face not in OPPOSITE or self.turns not in (1, 2, 3):
            raise InputError(f"{self!r} is not a move. Give one of the faces {FACES}, and 1, 2 or 3 turns.")

    @property
    def index(self) -> int:
        """Its place in `MOVES`, or in `WIDE_MOVES`."""
        return 3 * FACES.index(self.face) + self.turns - 1

    @property
    def in_words(self) -> str:
        side = {"U": "top", "D": "bottom"}.get(self.face, FACE_WORDS[self.face])
        how = ("a quarter turn clockwise", "half a turn", "a quarter turn anticlockwise")[self.turns - 1]
        return f"Turn the {side} {'face' if self.layers == 1 else 'two layers'} {how}"

    def inverse(self) -> "Move":
        return (MOVES, WIDE_MOVES)[self.layers - 1][self.index + 4 - 2 * self.turns]

    def __str__(self) -> str:
        return self.face + "w" * (self.layers - 1) + ("", "2", "'")[self.turns - 1]


@dataclass(frozen=True, slots=True)
class WideMove(Move):
    """A face and the layer behind it, turned together. Only a 4x4 or a 5x5 has such moves."""

    layers: ClassVar[int] = 2


MOVES = tuple(Move(face, turns) for face in FACES for turns in (1, 2, 3))
WIDE_MOVES = tuple(WideMove(move.face, move.turns) for move in MOVES)


def move_of(face: str, turns: int, layers: int) -> Move:
    return (Move, WideMove)[layers - 1](face, turns)


class _HasMoves(Protocol):
    """Such as a `Solution` or a `Plan`."""

    @property
    def moves(self) -> "Moves": ...


MovesLike = str | Move | Iterable[Move | str] | _HasMoves


class Moves(tuple[Move, ...]):
    """A sequence of turns, made from text, from moves, or from a `Solution` or a `Plan`.

    >>> str(Moves.parse("(RU')2 // twice").inverse())
    "U R' U R'"
    """

    def __new__(cls, moves: MovesLike = ()) -> Self:
        items = _items(moves)
        # `dataclasses.asdict` rebuilds a `Moves` from a generator of dicts.
        if set(map(type, items)) <= {Move, WideMove, *([dict] if isinstance(moves, GeneratorType) else [])}:
            return super().__new__(cls, items)
        return cls.parse(_joined(items, moves), _least_size(items))

    @classmethod
    def parse(cls, text: str, size: int = 3) -> Self:
        """Slice moves, wide moves and rotations become face turns of the cube as it was held at the start.

        With a `size` of 4 or 5, they become face turns and wide turns.
        """
        return cls([move_of(*turn) for turn in read_turns(as_written(text), size)[0]])

    def inverse(self) -> "Moves":
        return Moves(move.inverse() for move in reversed(self))

    def simplified(self) -> "Moves":
        """The same effect, with turns of the same layers joined, also across other turns about that axis."""
        kept: list[Move] = []
        for move in self:
            face, layers, at = move.face, move.layers, len(kept) - 1
            while at >= 0 and kept[at].face in (face, OPPOSITE[face]):
                if (kept[at].face, kept[at].layers) == (face, layers):
                    break
                at -= 1
            if at >= 0 and kept[at].face == face:
                turns = (kept[at].turns + move.turns) % 4
                kept[at : at + 1] = [move_of(face, turns, layers)] if turns else []
            else:
                kept.append(move)
        return Moves(kept)

    def __add__(self, other: MovesLike) -> "Moves":  # pyright: ignore[reportIncompatibleMethodOverride]
        return Moves((*self, *moves_for(other, _least_size(self))))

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
        return f"Moves.parse({str(self)!r}{', size=4' * (_least_size(self) > 3)})"


def _least_size(moves: Iterable[object]) -> int:
    return 4 if WideMove in map(type, moves) else 3


def moves_for(moves: MovesLike, size: int) -> Moves:
    """With any text among them read for a cube of this size."""
    items = _items(moves)
    return Moves(items) if all(isinstance(item, Move) for item in items) else Moves.parse(_joined(items, moves), size)


def scramble_moves(text: str, size: int) -> Moves:
    """Named for the cube as they leave it, since rotations and slice moves change which face is which."""
    turns, pointing = read_turns(text, size)
    return Moves(move_of(pointing[face], amount, layers) for face, amount, layers in turns)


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
