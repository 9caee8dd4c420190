"""The cube unfolded, for a terminal or a notebook."""

from collections.abc import Collection, Sequence
from html import escape

from .geometry import FACES, NET_PLACES, SIZES
from .scheme import DISPLAY_RGB

_DARK_COLOURS = ("red", "blue")  # on which a letter is white
_UNSEEN_RGB = (150, 150, 150)
_STICKER, _GAP = 10, 2  # in the units of the SVG
_LETTERED_WIDTH = 300  # pixels: a narrower net has no room for letters


def net_markup(colours: Sequence[str | None], doubtful: Collection[int] = ()) -> str:
    """A net in rich's markup. Each sticker bears its colour's initial, so it reads without colour, and as a state.

    An unseen sticker (None) is a dot, and a doubtful one has a question mark.
    """
    size = SIZES[len(colours)]
    rows = [["   "] * 4 * size for _ in range(3 * size)]
    for sticker, colour in enumerate(colours):
        row, column = _place(sticker, size)
        cell = f" {colour[0].upper() if colour else '.'}{'?' if sticker in doubtful else ' '}"
        if colour in DISPLAY_RGB:
            ink = "bright_white" if colour in _DARK_COLOURS else "black"
            cell = f"[{ink} on #{bytes(DISPLAY_RGB[colour]).hex()}]{cell}[/]"
        rows[row][column] = cell
    lines = (" ".join("".join(row[at : at + size]) for at in range(0, len(row), size)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def net_svg(colours: Sequence[str | None], doubtful: Collection[int] = (), width: int = _LETTERED_WIDTH) -> str:
    """The same net as a picture, `width` pixels across. An unseen sticker is grey."""
    size = SIZES[len(colours)]
    squares: dict[str | None, str] = {}  # one path for each colour keeps a notebook of many nets small
    letters = []
    for sticker, colour in enumerate(colours):
        y, x = (1 + at * _STICKER + at // size * _GAP for at in _place(sticker, size))
        squares[colour] = squares.get(colour, "") + f"M{x} {y}h{_STICKER}v{_STICKER}h-{_STICKER}z"
        if colour and width >= _LETTERED_WIDTH:
            ink, mark = "white" if colour in _DARK_COLOURS else "black", escape(colour[0].upper())
            if sticker in doubtful:
                ring = f'r="4.3" fill="none" stroke="{ink}" stroke-width=".7"'
                letters.append(f'<circle cx="{x + 5}" cy="{y + 5}" {ring}/>')
            letters.append(f'<text x="{x + 5}" y="{y + 6.6}" fill="{ink}">{mark}{"?" * (sticker in doubtful)}</text>')
    paths = (
        f'<path d="{path}" fill="#{bytes(DISPLAY_RGB.get(colour or "", _UNSEEN_RGB)).hex()}" stroke="#222"/>'
        for colour, path in squares.items()
    )
    across, down = (faces * (size * _STICKER + _GAP) for faces in (4, 3))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{width * 3 // 4}" '
        f'viewBox="0 0 {across} {down}" font-family="sans-serif" font-size="4.5" text-anchor="middle">'
        f"{''.join([*paths, *letters])}</svg>"
    )


def _place(sticker: int, size: int) -> tuple[int, int]:
    """Its row and column in the net."""
    face, place = divmod(sticker, size * size)
    top, left = NET_PLACES[FACES[face]]
    return top * size + place // size, left * size + place % size
