"""A cube as its corners and edges, and why some stickerings are no cube."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Literal, NamedTuple

from ..support import InputError
from .geometry import (
    CORNER_STICKERS,
    CORNERS,
    EDGES,
    FACE_WORDS,
    FACES,
    MIDDLE_EDGE_STICKERS,
    SIZES,
    inner_orbits,
    sticker_name,
)

Cause = Literal["length", "centres", "count", "no such piece", "repeated piece", "twist", "flip", "swap", "layout"]


class IllegalCube(InputError):
    """No turning of a real cube gives these stickers. `stickers` are those at fault, where the fault has a place."""

    def __init__(self, message: str, cause: Cause = "length", stickers: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.cause: Cause = cause
        self.stickers = tuple(stickers)


def _readings(names: tuple[str, ...]) -> dict[tuple[str, ...], tuple[int, int]]:
    """Each way that a piece's letters can read round a slot, with that piece and its twist or flip."""
    return {
        tuple(name[-turn:] + name[:-turn]): (piece, turn)
        for piece, name in enumerate(names)
        for turn in range(len(name))
    }


CORNER_READINGS, EDGE_READINGS = _readings(CORNERS), _readings(EDGES)
_CORNER_SLOTS = {size: [itemgetter(*slot) for slot in slots] for size, slots in CORNER_STICKERS.items()}
_EDGE_SLOTS = {size: [itemgetter(*slot) for slot in slots] for size, slots in MIDDLE_EDGE_STICKERS.items()}


def is_odd(permutation: Sequence[int]) -> bool:
    order, odd = list(permutation), False
    for place in range(len(order)):
        while (piece := order[place]) != place:
            order[place], order[piece], odd = order[piece], piece, not odd
    return odd


class Pieces(NamedTuple):
    """Which piece sits in each slot and how it is turned, numbered as `geometry` lists them. A 2x2 has no edges."""

    corners: tuple[int, ...]
    twists: tuple[int, ...]
    edges: tuple[int, ...] = ()
    flips: tuple[int, ...] = ()

    def __mul__(self, then: "Pieces") -> "Pieces":  # pyright: ignore[reportIncompatibleMethodOverride]
        """This cube after the moves that made `then`."""
        return Pieces(
            tuple(self.corners[slot] for slot in then.corners),
            tuple((self.twists[slot] + twist) % 3 for slot, twist in zip(then.corners, then.twists, strict=True)),
            tuple(self.edges[slot] for slot in then.edges),
            tuple(self.flips[slot] ^ flip for slot, flip in zip(then.edges, then.flips, strict=True)),
        )

    def inverse(self) -> "Pieces":
        corners = tuple(map(self.corners.index, range(len(self.corners))))
        edges = tuple(map(self.edges.index, range(len(self.edges))))
        twists = tuple(-self.twists[slot] % 3 for slot in corners)
        return Pieces(corners, twists, edges, tuple(self.flips[slot] for slot in edges))

    @property
    def facelets(self) -> str:
        return "".join(self.letters(3 if self.edges else 2))

    def letters(self, size: int) -> list[str]:
        """The stickers of a cube of this size that has these pieces, and any others solved."""
        letters = [face for face in FACES for _ in range(size * size)]
        for names, slots, pieces, turns in (
            (CORNERS, CORNER_STICKERS[size], self.corners, self.twists),
            (EDGES, MIDDLE_EDGE_STICKERS[size], self.edges, self.flips),
        ):
            for slot, piece, turn in zip(slots, pieces, turns, strict=False):
                for side, sticker in enumerate(slot):
                    letters[sticker] = names[piece][side - turn]
        return letters


def read_pieces(facelets: str, names: Mapping[str, str] | None = None) -> Pieces:
    """The pieces of a legal cube, else `IllegalCube`, which calls each face's colour by its name in `names`."""
    size = SIZES[len(facelets)]
    try:
        corners = [CORNER_READINGS[slot(facelets)] for slot in _CORNER_SLOTS[size]]
        edges = [EDGE_READINGS[slot(facelets)] for slot in _EDGE_SLOTS[size]]
    except KeyError:
        raise _wrong_stickers(facelets, names) from None
    pieces = Pieces(*zip(*corners, strict=True), *zip(*edges, strict=True))
    if len(set(pieces.corners)) < len(corners) or len(set(pieces.edges)) < len(edges):
        raise _wrong_stickers(facelets, names)
    if inner_orbits(size) and any(_wrong_pieces(facelets, list(facelets))):
        raise _wrong_stickers(facelets, names)
    faults: dict[Cause, str] = {}
    if twist := sum(pieces.twists) % 3:
        back = "anticlockwise" if twist == 1 else "clockwise"
        faults["twist"] = f"A corner is twisted: twist any one corner a third of a turn {back}, in its place."
    if sum(pieces.flips) % 2:
        faults["flip"] = "An edge is flipped: take out any one edge and put it back the other way round."
    if edges and is_odd(pieces.corners) != is_odd(pieces.edges):
        faults["swap"] = "Two pieces are swapped: take out two edges and exchange them."
    if faults:
        unsolvable = "No turns can solve this cube. If the stickers are right as given, mend it by hand."
        raise IllegalCube(" ".join([unsolvable, *faults.values()]), next(iter(faults)))
    return pieces


def miscounted(colours: Sequence[str], each: int = 0) -> str:
    """A sentence on the colours that are not there once for each place on a face, or nothing."""
    each = each or len(colours) // 6
    wrong = [f"{count} of {colour}" for colour, count in Counter(colours).most_common() if count != each]
    return f"Wrong count: {', '.join(wrong[:12])}, where a cube has {each} each of six colours." if wrong else ""


def _wrong_stickers(facelets: str, names: Mapping[str, str] | None) -> IllegalCube:
    colours = [names.get(letter, letter) if names else letter for letter in facelets]
    faults = list(_wrong_pieces(facelets, colours))
    count = miscounted(colours)
    sentences = [count, *(sentence for _, sentence, _ in faults[:3])]
    if len(faults) > 3:
        sentences.append("More pieces are wrong, so check each face's place and which way up it was read.")
    else:
        sentences.append("Check those stickers.")
    stickers = sorted({sticker for _, _, at in faults for sticker in at})
    return IllegalCube(" ".join(sentences).strip(), "count" if count else faults[0][0], stickers)


def _wrong_pieces(facelets: str, colours: list[str]) -> Iterator[tuple[Cause, str, tuple[int, ...]]]:
    size = SIZES[len(facelets)]

    def place(slot: tuple[int, ...]) -> str:
        faces = "-".join(FACE_WORDS[FACES[sticker // size**2]] for sticker in slot)
        return f"{faces} ({' '.join(sticker_name(sticker, size) for sticker in slot)})"

    for kind, slots, readings in (
        ("corner", CORNER_STICKERS[size], CORNER_READINGS),
        ("edge", MIDDLE_EDGE_STICKERS[size], EDGE_READINGS),
    ):
        seen: dict[int, tuple[int, ...]] = {}
        for slot in slots:
            shown = "-".join(colours[sticker] for sticker in slot)
            reading = readings.get(tuple(facelets[sticker] for sticker in slot))
            if reading is None:
                yield "no such piece", f"The {kind} at {place(slot)} reads {shown}, which does not exist.", slot
            elif (first := seen.setdefault(reading[0], slot)) != slot:
                twice = f"The {shown} {kind} is there twice: at {place(first)} and at {place(slot)}."
                yield "repeated piece", twice, first + slot

    for slots in inner_orbits(size):
        kind = "centre" if len(slots[0]) == 1 else "edge piece"
        real = Counter(tuple(FACES[sticker // size**2] for sticker in slot) for slot in slots)
        places: dict[tuple[str, ...], list[tuple[int, ...]]] = {}
        for slot in slots:
            places.setdefault(tuple(facelets[sticker] for sticker in slot), []).append(slot)
        for letters, found in places.items():
            shown, at = "-".join(colours[sticker] for sticker in found[0]), sum(found, ())
            if letters not in real:
                yield "no such piece", f"The {kind} at {place(found[0])} reads {shown}, which does not exist.", at
            elif len(found) > real[letters] > 1:
                yield "repeated piece", f"There are {len(found)} {shown} centres, where a cube has {real[letters]}.", at
            elif len(found) > real[letters]:
                both = f"at {place(found[0])} and at {place(found[1])}"
                yield "repeated piece", f"The {shown} {kind} is there twice, the same way round: {both}.", at
