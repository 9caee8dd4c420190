"""Where the stickers are in space, and how turns carry them about.

         U1 U2 U3                    x points right, y up and z to the front.
         U4 U5 U6                    Stickers are numbered face by face in the order
         U7 U8 U9                    U R F D L B, each face row by row as drawn here.
L1 L2 L3 F1 F2 F3 R1 R2 R3 B1 B2 B3
L4 L5 L6 F4 F5 F6 R4 R5 R6 B4 B5 B6  A permutation `p` says where each sticker comes
L7 L8 L9 F7 F8 F9 R7 R8 R9 B7 B8 B9  from: `after[i] = before[p[i]]`.
         D1 D2 D3
         D4 D5 D6
         D7 D8 D9
"""

from collections.abc import Sequence
from functools import cache

Vector = tuple[int, ...]
Permutation = tuple[int, ...]

FACES = "URFDLB"
FACE_WORDS = dict(zip(FACES, ("up", "right", "front", "down", "left", "back"), strict=True))
OPPOSITE = dict(zip(FACES, "DLBURF", strict=True))
SIZES = {54: 3, 24: 2, 96: 4, 150: 5}  # by the number of stickers

NORMALS: dict[str, Vector] = {
    "U": (0, 1, 0), "R": (1, 0, 0), "F": (0, 0, 1), "D": (0, -1, 0), "L": (-1, 0, 0), "B": (0, 0, -1),
}  # fmt: skip
# The neighbours that lie to the right of each face and below it, as the net shows it.
RIGHT_AND_BELOW = {"U": "RF", "R": "BD", "F": "RD", "D": "RB", "L": "FD", "B": "LD"}
# The row and column of each face in the net.
NET_PLACES = {"U": (0, 1), "L": (1, 0), "F": (1, 1), "R": (1, 2), "B": (1, 3), "D": (2, 1)}

# Kociemba's order. A corner's faces run clockwise; a piece's first face is the one that twist and flip refer to.
CORNERS = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
EDGES = ("UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR")


def _point(*steps: tuple[str, int]) -> Vector:
    return tuple(sum(NORMALS[face][axis] * length for face, length in steps) for axis in range(3))


@cache
def sticker_points(size: int) -> tuple[Vector, ...]:
    """The middle of each sticker, on a cube that reaches from -size to size."""
    offsets = range(1 - size, size, 2)
    return tuple(
        _point((face, size), (right, across), (below, down))
        for face, (right, below) in RIGHT_AND_BELOW.items()
        for down in offsets
        for across in offsets
    )


def sticker_name(index: int, size: int) -> str:
    """`U1` for sticker 0."""
    face, place = divmod(index, size * size)
    return f"{FACES[face]}{place + 1}"


def sticker_in_words(index: int, centres: Sequence[str] | None) -> str:
    """Where a 3x3's sticker is, by the faces that its piece touches, so that it is found however the cube is held.

    >>> sticker_in_words(19, ["white", "red", "green", "yellow", "orange", "blue"])
    'the sticker on the front (green) face, at its edge with the up (white) face'
    """
    named = {face: FACE_WORDS[face] + (f" ({centres[at]})" if centres else "") for at, face in enumerate(FACES)}
    piece = next((piece for piece in (*CORNER_STICKERS[3], *EDGE_STICKERS) if index in piece), ())
    own, others = named[FACES[index // 9]], [named[FACES[other // 9]] for other in piece if other != index]
    if len(others) == 2:
        return f"the sticker on the {own} face, at its corner with the {others[0]} and {others[1]} faces"
    return f"the sticker on the {own} face, " + (
        f"at its edge with the {others[0]} face" if others else "in the middle"
    )


def _stickers_of(piece: str, size: int) -> tuple[int, ...]:
    middle = [(face, size - 1) for face in piece]
    return tuple(sticker_points(size).index(_point(*middle, (face, 1))) for face in piece)


CORNER_STICKERS = {size: tuple(_stickers_of(corner, size) for corner in CORNERS) for size in SIZES.values()}
# Only a cube of odd size has a piece in the middle of each edge.
MIDDLE_EDGE_STICKERS = {size: tuple(_stickers_of(edge, size) for edge in EDGES * (size % 2)) for size in SIZES.values()}
EDGE_STICKERS = MIDDLE_EDGE_STICKERS[3]


def _height(point: Vector, face: str) -> int:
    return sum(a * b for a, b in zip(point, NORMALS[face], strict=True))


def _turned(point: Vector, face: str) -> Vector:
    (x, y, z), (a, b, c), height = point, NORMALS[face], _height(point, face)
    return (y * c - z * b + a * height, z * a - x * c + b * height, x * b - y * a + c * height)


def face_after_rotation(face: str, about: str) -> str:
    """Where `face` points after the whole cube has made a clockwise quarter turn about another."""
    return next(name for name, normal in NORMALS.items() if normal == _turned(NORMALS[face], about))


def compose(first: Permutation, second: Permutation) -> Permutation:
    return tuple(first[source] for source in second)


@cache
def layer_turn(size: int, face: str, layers: tuple[int, ...] = (0,), turns: int = 1) -> Permutation:
    """Clockwise quarter turns of some layers, counted inwards from `face`."""
    points = sticker_points(size)
    sources = list(range(len(points)))
    for source, point in enumerate(points):
        if min((size - _height(point, face)) // 2, size - 1) in layers:
            for _ in range(turns % 4):
                point = _turned(point, face)
            sources[points.index(point)] = source
    return tuple(sources)


@cache
def orientations(size: int) -> tuple[Permutation, ...]:
    """The 24 ways to hold a cube, the unchanged one first."""
    found = [tuple(range(6 * size * size))]
    for held in found:
        for face in "UR":
            if (rotated := compose(held, layer_turn(size, face, tuple(range(size))))) not in found:
                found.append(rotated)
    return tuple(found)


# The same 24 ways, each as the faces that then lie on the sides U R F D L B.
FACINGS = tuple("".join(FACES[source // 4] for source in way[::4]) for way in orientations(2))


def orientation(size: int, facing: str) -> Permutation:
    """The way to hold a cube that puts these faces on the sides U R F D L B."""
    return orientations(size)[FACINGS.index(facing)]


def fixed_centres(size: int) -> slice:
    """The stickers in the middle of the faces, which never move. A cube of even size has none."""
    return slice(size * size // 2, None if size % 2 else 0, size * size)


def stickers_in_lines(size: int, lines: Sequence[int]) -> tuple[int, ...]:
    """Those in these rows and columns of each face, which make a smaller cube: `(0, 3)` gives a 4x4's corners."""
    return tuple((face * size + row) * size + column for face in range(6) for row in lines for column in lines)


@cache
def inner_orbits(size: int) -> tuple[tuple[tuple[int, ...], ...], ...]:
    """[orbit, slot, sticker]: the pieces that a 3x3 does not have. An orbit is 24 slots whose pieces can change places.

    A 4x4 has an orbit of centres, with one sticker each, and an orbit of wings, with two. Neither can turn in its slot.
    So a wing is known by its colours in the order of its slot, and the other wing of those colours reads backwards.
    """
    pieces: dict[Vector, tuple[int, ...]] = {}
    for sticker, point in enumerate(sticker_points(size)):
        middle = tuple(max(1 - size, min(size - 1, along)) for along in point)
        pieces[middle] = (*pieces.get(middle, ()), sticker)
    orbits, seen = [], set()
    for piece in sorted(pieces.values(), key=len):
        slots = sorted(tuple(held[sticker] for sticker in piece) for held in orientations(size))
        if piece[0] not in seen and len(set(map(frozenset, slots))) == 24:
            orbits.append(tuple(slots))
            seen.update(*slots)
    return tuple(orbits)
