"""States as people type and paste them, reduced to one symbol for each sticker."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

from ..support import InputError
from .geometry import CORNER_STICKERS, FACE_WORDS, FACES, SIZES
from .pieces import CORNER_READINGS, IllegalCube, miscounted
from .scheme import COLOURS, Scheme

MAX_CHARACTERS = 10_000
NET_ORDER = "ULFRBD"

_BLANK = re.compile(r"[\s\ufe0f\ufeff\u200b]")
_COMMENT = re.compile(r"(#|//).*")
_SEPARATORS = re.compile(r"""[\s\ufe0f\ufeff\u200b,;:.|/\\_+*=()\[\]{}'"`\u2010-\u201f\u2500-\u257f-]+""")
_FACE_LABEL = re.compile(rf"""\b({"|".join([*FACE_WORDS.values(), *FACES])})["']?\s*[:=]""", re.IGNORECASE)


def read_symbols(text: str, order: str) -> list[str]:
    """The symbols in `text`, in the order of a state. A net, or a label on each face, overrides `order`."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The state is longer than the limit of {MAX_CHARACTERS:,} characters. Give one cube.")
    if sorted(order := order.upper()) != sorted(FACES):
        raise InputError(f"{order[:20]!r} is not a face order. Name each face once, as in {FACES} or {NET_ORDER}.")
    text = text.upper()
    labels = "".join(label[0] for label in _FACE_LABEL.findall(text))
    if sorted(labels) == sorted(FACES):
        text, order = _FACE_LABEL.sub(" ", text), labels
    rows = _rows(text)
    symbols = [symbol for row in rows for symbol in row]
    size = size_of(symbols)
    if [len(row) for row in rows] == [size] * size + [4 * size] * size + [size] * size:
        band = [symbol for at in range(0, 4 * size, size) for row in rows[size:-size] for symbol in row[at : at + size]]
        symbols[size * size : -size * size], order = band, NET_ORDER
    return [symbols[order.index(face) * size * size + place] for face in FACES for place in range(size * size)]


def read_scheme(text: str, order: str) -> Scheme | None:
    """The colours of the faces, if `text` is a state that is written in colours."""
    colours = {name.upper(): colour for colour in COLOURS for name in (colour, colour[0])}
    with suppress(IllegalCube, KeyError):
        return Scheme(tuple(colours[symbol] for symbol in name_faces(read_symbols(text, order)).values()))
    return None


def _rows(text: str) -> list[list[str]]:
    """Each line's symbols. Punctuation only counts as symbols where nothing else gives a cube."""
    words = [_SEPARATORS.sub(" ", _COMMENT.sub("", line)).split() for line in text.splitlines()]
    letters = [list("".join(row)) for row in words]
    everything = [list(_BLANK.sub("", line)) for line in text.splitlines()]
    for rows, most_symbols in ((words, 7), (letters, 54), (everything, 6)):
        symbols = [symbol for row in rows for symbol in row]
        if len(symbols) in SIZES and len(set(symbols)) <= most_symbols:
            return [row for row in rows if row]
    return letters


def size_of(symbols: Sequence[str]) -> int:
    if len(symbols) not in SIZES:
        raise IllegalCube(
            f"A state has 54 stickers (24 for a 2x2), and this has {len(symbols)}. "
            "Give the faces U R F D L B, each row by row."
        )
    return SIZES[len(symbols)]


def name_faces(symbols: Sequence[str]) -> dict[str, str]:
    """The symbol that stands for each face."""
    if size_of(symbols) == 3:
        centres = symbols[4::9]
        if len(set(centres)) < 6:
            cause = f"The six centres must differ, and they read {' '.join(centres)}. Check the centres."
            stickers = [9 * face + 4 for face, centre in enumerate(centres) if centres.count(centre) > 1]
            count = miscounted(symbols)
            raise IllegalCube(f"{count} {cause}".strip(), "count" if count else "centres", stickers)
        if len(set(symbols)) == 6:
            return dict(zip(FACES, centres, strict=True))
    elif len(set(symbols)) == 6:
        return _name_faces_by_corners(symbols)
    strays = [at for at, symbol in enumerate(symbols) if symbols.count(symbol) < len(symbols) // 12]
    raise IllegalCube(f"{miscounted(symbols)} Check those stickers.", "count", strays)


def _name_faces_by_corners(symbols: Sequence[str]) -> dict[str, str]:
    """A 2x2 has no centres: take the first naming under which most corners exist, the usual ones before others."""
    kinds = sorted(set(symbols))
    corners = [[symbols[sticker] for sticker in slot] for slot in CORNER_STICKERS[2]]
    usual = (FACES, "WRGYOB", COLOURS, [colour.upper() for colour in COLOURS])

    def real_corners(naming: Sequence[str]) -> int:
        return sum(tuple(FACES[naming.index(symbol)] for symbol in corner) in CORNER_READINGS for corner in corners)

    namings: list[Sequence[str]] = [naming for naming in usual if sorted(naming) == kinds]
    if not namings or real_corners(namings[0]) < 8:
        namings += permutations(kinds)
    return dict(zip(FACES, max(namings, key=real_corners), strict=True))
