"""States as people type and paste them, reduced to one symbol for each sticker."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, permutations
from math import isqrt
from typing import NamedTuple

from ..support import InputError
from .geometry import CORNER_STICKERS, FACE_WORDS, FACES, SIZES, fixed_centres
from .layouts import ROWS
from .pieces import CORNER_READINGS, IllegalCube, miscounted
from .scheme import COLOURS, Scheme

MAX_CHARACTERS = 10_000
COLOUR_NAMES = {name.upper(): colour for colour in COLOURS for name in (colour, colour[0])}
EXAMPLE = " ".join(colour[0].upper() * 9 for colour in COLOURS)

_BLANK = re.compile(r"[\s\ufe0f\ufeff\u200b]")
_COMMENT = re.compile(r"(#|//).*")
_SEPARATORS = re.compile(r"""[\s\ufe0f\ufeff\u200b,;:.|/\\_+*=()\[\]{}'"`\u2010-\u201f\u2500-\u257f-]+""")
_FACE_LABEL = re.compile(rf"""\b({"|".join([*FACE_WORDS.values(), *FACES])})["']?\s*[:=]""", re.IGNORECASE)


class Symbols(NamedTuple):
    """A text's symbols as they came. `order` is their layout where the text itself shows it, by its shape or labels."""

    symbols: list[str]
    order: str | None = None


def split_symbols(text: str) -> Symbols:
    """The symbols in `text`, however many. Their case counts only where that brings them nearer to a cube."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The state is longer than the limit of {MAX_CHARACTERS:,} characters. Give one cube.")
    order = "".join(label[0] for label in _FACE_LABEL.findall(text)).upper()
    if has_labels := sorted(order) == sorted(FACES):
        text = _FACE_LABEL.sub(" ", text)
    rows = min(_rows(text.upper()), _rows(text), key=lambda rows: slips([*chain(*rows)]))
    symbols = [*chain(*rows)]
    size = isqrt(len(symbols) // 6)
    if [len(row) for row in rows] == [size] * size + [4 * size] * size + [size] * size:
        return Symbols(symbols, ROWS)
    return Symbols(symbols, order if has_labels else None)


def scheme_of(names: Mapping[str, str]) -> Scheme | None:
    """The colours of the faces, if their symbols are the names or initials of six colours."""
    colours = [COLOUR_NAMES.get(symbol.upper(), "") for symbol in names.values()]
    return Scheme(tuple(colours)) if set(colours) == set(COLOURS) else None


def slips(symbols: Sequence[str]) -> int:
    """The fewest symbols to add, drop or change for a cube's counts: six kinds, and a face's worth of each."""
    counts = sorted(Counter(symbols).values(), reverse=True)[:6]
    sizes = {*SIZES.values(), max(isqrt(len(symbols) // 6), 2)}
    return min(max(len(symbols), 6 * size**2) - sum(min(count, size**2) for count in counts) for size in sizes)


def _rows(text: str) -> list[list[str]]:
    """Each line's symbols. Punctuation only counts as symbols where nothing else gives a cube."""
    words = [_SEPARATORS.sub(" ", _COMMENT.sub("", line)).split() for line in text.splitlines()]
    letters = [list("".join(row)) for row in words]
    everything = [list(_BLANK.sub("", line)) for line in text.splitlines()]
    for rows, most_symbols in ((words, 7), (letters, 54), (everything, 6)):
        symbols = [*chain(*rows)]
        if len(symbols) in SIZES and len(set(symbols)) <= most_symbols:
            return [row for row in rows if row]
    return [row for row in min(letters, words, key=lambda rows: slips([*chain(*rows)])) if row]


def size_of(symbols: Sequence[str]) -> int:
    if len(symbols) in SIZES:
        return SIZES[len(symbols)]
    size = isqrt(len(symbols) // 6)
    if size > max(SIZES.values()) and not slips(symbols):
        raise other_puzzle(f"This has {len(symbols)} stickers, so it is a {size}x{size}.")
    nearest = min(SIZES, key=lambda stickers: abs(stickers - len(symbols)))
    count = miscounted(symbols, each=nearest // 6) if slips(symbols) <= 9 else ""
    raise IllegalCube(
        f"A state has 54 stickers (24 for a 2x2, 96 for a 4x4), and this has {len(symbols)}. {count}".rstrip()
        + f" Give the faces U R F D L B, each row by row. A solved cube is {EXAMPLE}."
    )


def other_puzzle(evidence: str) -> IllegalCube:
    """The one refusal of a cube whose size is not in `SIZES`."""
    return IllegalCube(f"{evidence} Only a 2x2, a 3x3 or a 4x4 can be solved.")


def name_faces(symbols: Sequence[str]) -> dict[str, str]:
    """The symbol that stands for each face."""
    middles = fixed_centres(size_of(symbols))
    if len(centres := symbols[middles]):
        if len(set(centres)) < 6:
            cause = f"The six centres must differ, and they read {' '.join(centres)}. Check the centres."
            stickers = [at for at in range(len(symbols))[middles] if centres.count(symbols[at]) > 1]
            count = miscounted(symbols)
            raise IllegalCube(f"{count} {cause}".strip(), "count" if count else "centres", stickers)
        if len(set(symbols)) == 6:
            return dict(zip(FACES, centres, strict=True))
    elif len(set(symbols)) == 6:
        return _name_faces_by_corners(symbols)
    strays = [at for at, symbol in enumerate(symbols) if symbols.count(symbol) < len(symbols) // 12]
    raise IllegalCube(f"{miscounted(symbols)} Check those stickers.", "count", strays)


def _name_faces_by_corners(symbols: Sequence[str]) -> dict[str, str]:
    """Without fixed centres, take the first naming under which most corners exist, the usual ones before others."""
    kinds = sorted(set(symbols))
    corners = [[symbols[sticker] for sticker in slot] for slot in CORNER_STICKERS[size_of(symbols)]]
    usual = (FACES, "WRGYOB", COLOURS, [colour.upper() for colour in COLOURS])

    def real_corners(naming: Sequence[str]) -> int:
        return sum(tuple(FACES[naming.index(symbol)] for symbol in corner) in CORNER_READINGS for corner in corners)

    namings: list[Sequence[str]] = [naming for naming in usual if sorted(naming) == kinds]
    if not namings or real_corners(namings[0]) < 8:
        namings += permutations(kinds)
    return dict(zip(FACES, max(namings, key=real_corners), strict=True))
