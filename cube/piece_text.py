"""States that are written piece by piece, turned into stickers. Whether those make a cube is judged later."""

import re

from .geometry import CORNER_STICKERS, CORNERS, EDGE_STICKERS, EDGES, FACES
from .pieces import IllegalCube, Pieces

# Singmaster's notation names the piece in each of these slots, its letters in the order of the slot's own.
SOLVED_PIECES = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR"

_STICKERS = {
    frozenset(name): dict(zip(name, stickers, strict=True))
    for name, stickers in zip(CORNERS + EDGES, CORNER_STICKERS[3] + EDGE_STICKERS, strict=True)
}
_ARRAY = re.compile(r"""\b(center|cp|co|ep|eo)["']*\s*[:=]\s*\[([^\[\]]*)\]""")
# cubejs numbers the pieces as Kociemba and we do. For each array: its length, and how many values there are.
_ARRAYS = {"cp": (8, 8), "co": (8, 3), "ep": (12, 12), "eo": (12, 2), "center": (6, 6)}


def read_piece_names(text: str) -> list[str] | None:
    """The stickers of a cube in piece notation, or None if the text is nothing like that."""
    names, slots = re.findall(r"\w+", re.sub("(#|//).*", "", text).upper()), SOLVED_PIECES.split()
    lengths = [len(name) for name in names]
    if lengths.count(2) < 9 or lengths.count(3) < 5 or sum(lengths) >= 54 or not all(map(str.isalpha, names)):
        return None
    example = f"Give 12 edges and then 8 corners. A solved cube is {SOLVED_PIECES}."
    if len(names) != len(slots):
        raise IllegalCube(f"This looks like piece notation, which names 20 pieces, and it has {len(names)}. {example}")
    stickers = [face for face in FACES for _ in range(9)]
    for number, (name, slot) in enumerate(zip(names, slots, strict=True), 1):
        if len(name) != len(slot) or not set(name) <= set(FACES):
            kind = "an edge" if len(slot) == 2 else "a corner"
            raise IllegalCube(f"Piece {number}, {name}, is not {kind}. {example}", "no such piece")
        for letter, side in zip(name, slot, strict=True):
            stickers[_STICKERS[frozenset(slot)][side]] = letter
    return stickers


def read_piece_arrays(text: str) -> list[str] | None:
    """The stickers of a cube in cubejs's JSON, or as a console prints that. None if the text has no such arrays."""
    if not (found := _ARRAY.findall(text)):
        return None
    written = dict(found)
    if len(written) < len(found):
        raise IllegalCube("This holds the pieces of more than one cube. Give one cube.")
    written.setdefault("center", "0, 1, 2, 3, 4, 5")
    corners, twists, edges, flips, centres = (_numbers(name, written.get(name, "")) for name in _ARRAYS)
    stickers = list(Pieces(corners, twists, edges, flips).facelets)
    stickers[4::9] = [FACES[centre] for centre in centres]
    return stickers


def _numbers(name: str, written: str) -> tuple[int, ...]:
    length, values = _ARRAYS[name]
    numbers = written.replace(",", " ").split()
    if len(numbers) != length or not set(numbers) <= set(map(str, range(values))):
        example = [place if values == length else 0 for place in range(length)]
        raise IllegalCube(
            f'This looks like a cube from cubejs, but "{name}" must be {length} numbers from 0 to {values - 1}. '
            f'A solved cube has "{name}": {example}.'
        )
    return tuple(map(int, numbers))
