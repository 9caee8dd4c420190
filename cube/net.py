"""The cube unfolded, for a terminal."""

from collections.abc import Collection, Sequence

from .geometry import FACES, NET_PLACES, SIZES
from .scheme import DISPLAY_RGB


def net_markup(colours: Sequence[str | None], doubtful: Collection[int] = ()) -> str:
    """A net in rich's markup. Each sticker bears its colour's initial, so it reads without colour, and as a state.

    An unseen sticker (None) is a dot, and a doubtful one has a question mark.
    """
    size = SIZES[len(colours)]
    rows = [["   "] * 4 * size for _ in range(3 * size)]
    for sticker, colour in enumerate(colours):
        face, place = divmod(sticker, size * size)
        top, left = NET_PLACES[FACES[face]]
        cell = f" {colour[0].upper() if colour else '.'}{'?' if sticker in doubtful else ' '}"
        if colour in DISPLAY_RGB:
            ink = "bright_white" if colour in ("red", "blue") else "black"
            cell = f"[{ink} on #{bytes(DISPLAY_RGB[colour]).hex()}]{cell}[/]"
        rows[top * size + place // size][left * size + place % size] = cell
    lines = (" ".join("".join(row[at : at + size]) for at in range(0, len(row), size)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)
