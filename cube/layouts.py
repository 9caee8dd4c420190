"""The orders in which programs list a cube's stickers, for a cube of any size.

A layout is six face letters, each face then being read row by row, or `rows`: the whole net, a line at a time.

    URFDLB, ours                ULFRBD                      rows
       1                           1                           1
    5  3  2  6                  2  3  4  5                  2 -------->
       4                           6                           3
"""

from collections.abc import Sequence
from functools import cache

from ..support import InputError
from ..support.arguments import check_type
from .geometry import FACES, NET_PLACES

NET_ORDER = "ULFRBD"
ROWS = "rows"
KNOWN_LAYOUTS = (FACES, NET_ORDER, ROWS)  # each one more would make more texts ambiguous


def read_order(order: str) -> str:
    check_type("The order", order, str, f'the faces as text, such as "{NET_ORDER}"')
    if order.lower() == ROWS:
        return ROWS
    if sorted(order.upper()) != sorted(FACES):
        raise InputError(
            f"{order[:20]!r} is not a face order. Name each face once, as in {FACES} or {NET_ORDER}, "
            f"or give {ROWS} for a net that is read row by row."
        )
    return order.upper()


def in_words(order: str) -> str:
    return "as a net, row by row" if order == ROWS else f"with its faces in the order {order}"


def arranged(symbols: Sequence[str], size: int, order: str) -> list[str]:
    """Symbols that were listed in this layout, in the order of a state."""
    return [symbols[place] for place in _places(size, order)]


@cache
def _places(size: int, order: str) -> tuple[int, ...]:
    """Where each of a state's stickers comes in the layout."""

    def rank(sticker: tuple[str, int, int]) -> tuple[int, ...]:
        face, row, column = sticker
        top, left = NET_PLACES[face]
        return (top, row, left, column) if order == ROWS else (order.index(face), row, column)

    stickers = [(face, row, column) for face in FACES for row in range(size) for column in range(size)]
    return tuple(map(sorted(stickers, key=rank).index, stickers))
