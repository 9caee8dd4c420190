"""How a person holds the cube, and what its faces and turns are called from there.

A *face* is the cube's own, named as in its state. A *side* is where a face lies in the hands: top, right, front...
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import mul
from typing import TypeVar

from ...cube import FACES, Move, Moves, Scheme, State
from ...cube.geometry import (
    CORNER_STICKERS,
    CORNERS,
    EDGE_STICKERS,
    EDGES,
    FACINGS,
    NORMALS,
    OPPOSITE,
    SIZES,
    orientation,
    sticker_points,
)

Sticker = TypeVar("Sticker")

SIDE_WORDS = dict(zip(FACES, ("top", "right", "front", "bottom", "left", "back"), strict=True))
_SEEN_FROM = dict(zip(FACES, ("above", "the right", "the front", "below", "the left", "behind"), strict=True))
# What the holder sees of a side's turn, clockwise and anticlockwise. People mistake these less than "clockwise".
_MOTIONS = {
    "U": ("its front goes to the left", "its front goes to the right"),
    "R": ("its front goes up", "its front goes down"),
    "F": ("its top goes to the right", "its top goes to the left"),
    "D": ("its front goes to the right", "its front goes to the left"),
    "L": ("its front goes down", "its front goes up"),
    "B": ("its top goes to the left", "its top goes to the right"),
}
_CORNERS_TO_HOLD = ("DBL", "DRB", "DLF", "DFR", "ULB", "UBR", "UFL", "URF")
_NO_TURNS = Moves()


@dataclass(frozen=True)
class Hold:
    """A cube with centres is held by those. Any other is held by one corner, which has `corner_colours` at `corner`."""

    facing: str  # the faces that lie on the sides U R F D L B
    scheme: Scheme
    corner: str = ""  # its sides, such as "DBL", beginning with U or D
    corner_colours: tuple[str, ...] = ()
    corner_stays: bool = False  # whether the turns in this hold leave it there

    @classmethod
    def of(cls, state: State, scheme: Scheme, facing: str, turns: Moves = _NO_TURNS, corner: str = "") -> "Hold":
        """For some turns of the sides. Unless a corner is named, it is one that they do not move, if there is any."""
        hold = cls(facing, scheme)
        if state.size == 3 and scheme.has_centres:
            return hold
        still = _still_corners(turns)
        corner = corner or next(iter(still), "URF")
        return cls(facing, scheme, corner, hold._colours_at(state, corner), corner in still)

    @property
    def words(self) -> str:
        if not self.corner:
            return f"Hold it with the {self.centre('U')} centre on top, and the {self.centre('F')} one facing you."
        colours, lying = self.corner_colours, "underneath" if self.corner[0] == "D" else "on top"
        corner = f"the {listed(colours)} corner at the {place_in_words(self.corner)}"
        return f"{'Keep' if self.corner_stays else 'Begin with'} {corner}, with {colours[0]} {lying}."

    def centre(self, side: str) -> str | None:
        """Its colour, if the cube shows one there."""
        return None if self.corner else self.scheme[self.face_on(side)]

    def face_on(self, side: str) -> str:
        return self.facing[FACES.index(side)]

    def side_of(self, face: str) -> str:
        return FACES[self.facing.index(face)]

    def on_faces(self, moves: Iterable[Move]) -> Moves:
        """Turns as the holder makes them, renamed for the cube as it was given."""
        return Moves(replace(move, face=self.face_on(move.face)) for move in moves)

    def on_sides(self, moves: Iterable[Move]) -> Moves:
        return Moves(replace(move, face=self.side_of(move.face)) for move in moves)

    def colours(self, state: State) -> tuple[str | None, ...]:
        """What the holder sees. A centre whose cap is off has no colour."""
        return self.in_hand(self.scheme.as_seen(state))

    def in_hand(self, stickers: Sequence[Sticker]) -> tuple[Sticker, ...]:
        """From the cube as it was given to the cube in the hands: the sides U R F D L B, each row by row."""
        return tuple(stickers[source] for source in orientation(SIZES[len(stickers)], self.facing))

    def taken_on(self, state: State) -> "Hold":
        """What comes of following `words` with another cube in hand, whose corner may be anywhere."""
        if not self.corner:
            return self
        holds = (replace(self, facing=facing) for facing in FACINGS)
        return next(hold for hold in holds if hold._colours_at(state, self.corner) == self.corner_colours)

    def _colours_at(self, state: State, place: str) -> tuple[str, ...]:
        faces = "".join(map(self.face_on, place))
        return tuple(self.scheme[state.facelets[sticker]] for sticker in stickers_at(faces, state.size))


def _still_corners(turns: Moves) -> list[str]:
    return [each for each in _CORNERS_TO_HOLD if all(move.face not in each for move in turns)]


def while_a_corner_stays(turns: Moves) -> list[Moves]:
    """The turns in the fewest stretches that each leave some corner where it is."""
    stretches: list[Moves] = []
    for move in turns:
        if stretches and _still_corners(stretches[-1] + move):
            stretches[-1] += move
        else:
            stretches.append(Moves(move))
    return stretches


def sides_towards(sticker: int, size: int) -> tuple[list[str], list[str]]:
    """Where a sticker is on its face: the sides that its piece touches, and those that it is only nearer to."""
    own, point = FACES[sticker // size**2], sticker_points(size)[sticker]
    heights = {side: sum(map(mul, point, NORMALS[side])) for side in "UDFBRL" if side != own}
    touched = [side for side, height in heights.items() if height == size - 1]
    return touched, [side for side, height in heights.items() if 0 < height < size - 1]


@cache
def places(size: int) -> dict[str, tuple[int, ...]]:
    """The stickers of each corner, and of a 3x3's edges and centres, by the faces that they lie on."""
    corners: dict[str, tuple[int, ...]] = dict(zip(CORNERS, CORNER_STICKERS[size], strict=True))
    if size != 3:
        return corners
    centres = {face: (9 * at + 4,) for at, face in enumerate(FACES)}
    return corners | dict(zip(EDGES, EDGE_STICKERS, strict=True)) | centres


@cache
def stickers_at(place: str, size: int) -> tuple[int, ...]:
    """In the order of the faces in `place`, which may be any: "FU" is the stickers of "UF", the other way round."""
    name, stickers = next(each for each in places(size).items() if sorted(each[0]) == sorted(place))
    return tuple(stickers[name.index(face)] for face in place)


def which_way(move: Move, size: int) -> str:
    """For a turn of a side, what `move.in_words` leaves open.

    Half of a 2x2 turns at once, and half of a 4x4 in a wide turn. Only the half that stays says which has turned.
    """
    side = move.face
    still = f" Keep the {SIDE_WORDS[OPPOSITE[side]]} still." if size == 2 * move.layers else ""
    if move.turns == 2:
        return f"Either way will do.{still}"
    way, motion = ("Clockwise", _MOTIONS[side][0]) if move.turns == 1 else ("Anticlockwise", _MOTIONS[side][1])
    return f"{way} as seen from {_SEEN_FROM[side]}: {motion}.{still}"


def place_in_words(place: str) -> str:
    """As in "top front right"."""
    return " ".join(SIDE_WORDS[side] for side in sorted(place, key="UDFBRL".index))


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
