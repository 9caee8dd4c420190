"""The sliding puzzles and the magic board. A board is a tuple of its tiles."""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from math import isqrt

from ...cube.pieces import is_odd
from ...support import InputError
from ...support.arguments import check_type
from .searches import Puzzle, Unreachable

Tiles = tuple[int, ...]

MAX_CHARACTERS = 1_000
SLIDES = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}
_BOARDS = (tuple, "a tuple of the tiles, which the puzzle's `read` makes from text")


def _read_tiles(text: str, first: int, counts: Collection[int]) -> Tiles:
    check_type("The board", text, str, 'text such as "1 2 3 4 0 6 7 5 8"')
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The board is longer than the limit of {MAX_CHARACTERS:,} characters. Give one board.")
    words = re.findall(r"""[^\s\ufeff,;|/()\[\]"']+""", text)
    if len(words) <= 3 and len("".join(words)) in counts:  # such as 123 405 678
        words = list("".join(words))
    if stray := next((word for word in words if not re.fullmatch("[0-9]+|_+", word)), None):
        raise InputError(f"{stray[:20]!r} is not a tile. Give numbers, with spaces or commas between them.")
    tiles = tuple(0 if "_" in word else int(word) for word in words)
    wanted = range(first, first + min(counts, key=lambda count: abs(count - len(tiles))))
    faults = {
        "repeated": sorted({tile for tile in tiles if tiles.count(tile) > 1}),
        "missing": [tile for tile in wanted if tile not in tiles],
        "not on this board": sorted({tile for tile in tiles if tile not in wanted}),
    }
    if named := [f"{fault}: {', '.join(map(str, found))}" for fault, found in faults.items() if found]:
        blank = " (0 or _ is the blank)" if 0 in wanted else ""
        raise InputError(f"Tiles {'; '.join(named)}. Give each of {first} to {wanted[-1]} once{blank}.")
    return tiles


def _draw(*rows: Tiles) -> str:
    return "\n".join(" ".join(f"{tile or '_':>2}" for tile in row) for row in rows)


@cache
def neighbours(cells: int) -> list[dict[str, int]]:
    """For each cell of a square board, where each move takes the blank."""
    side = isqrt(cells)
    return [
        {
            name: cell + side * down + right
            for name, (down, right) in SLIDES.items()
            if 0 <= cell // side + down < side and 0 <= cell % side + right < side
        }
        for cell in range(cells)
    ]


@lru_cache(maxsize=4)
def _manhattan_distances(goal: Tiles) -> list[list[int]]:
    """[cell][tile]: the rows and columns between there and the tile's place in the goal."""
    side, cells = isqrt(len(goal)), range(len(goal))
    homes = [divmod(goal.index(tile), side) for tile in cells]
    return [[abs(cell // side - row) + abs(cell % side - column) for row, column in homes] for cell in cells]


class Sliding(Puzzle[Tiles]):
    """The 8-puzzle and the 15-puzzle, row by row with 0 for the blank. Moves are the blank's: D, L, R and U."""

    _states = _BOARDS

    def moves(self, state: Tiles) -> Iterator[tuple[str, Tiles]]:
        blank = state.index(0)
        for name, cell in neighbours(len(state))[blank].items():
            tiles = list(state)
            tiles[blank], tiles[cell] = tiles[cell], 0
            yield name, tuple(tiles)

    def estimate(self, state: Tiles, goal: Tiles) -> int:
        """The Manhattan distance: each move takes one tile one row or one column."""
        return sum(steps[tile] for steps, tile in zip(_manhattan_distances(goal), state, strict=True) if tile)

    def read(self, text: str) -> Tiles:
        return _read_tiles(text, 0, (9, 16))

    def draw(self, board: Tiles) -> str:
        side = isqrt(len(board))
        return _draw(*(board[at : at + side] for at in range(0, len(board), side)))

    def check_reachable(self, start: Tiles, goal: Tiles) -> None:
        """Each move is one swap and takes the blank one step, so both counts are odd or both are even."""
        if len(start) != len(goal):
            raise InputError("The board and the target differ in size. Give two 8-puzzles, or two 15-puzzles.")
        if is_odd([goal.index(tile) for tile in start]) != _manhattan_distances(goal)[start.index(0)][0] % 2:
            raise Unreachable("No moves reach the target: the board has the wrong parity. Swap any two tiles.")


class MagicBoard(Puzzle[Tiles]):
    """Two rows of four, clockwise from the top left.

    A swaps the rows, B moves the right column to the left end, and C turns the middle four clockwise.
    """

    _states = _BOARDS

    def moves(self, state: Tiles) -> Iterator[tuple[str, Tiles]]:
        a, b, c, d, e, f, g, h = state
        yield "A", (h, g, f, e, d, c, b, a)
        yield "B", (d, a, b, c, f, g, h, e)
        yield "C", (a, g, b, d, e, c, f, h)

    def sources(self, state: Tiles) -> list[Tiles]:
        a, b, c, d, e, f, g, h = state
        return [(h, g, f, e, d, c, b, a), (b, c, d, a, h, e, f, g), (a, c, f, d, e, g, b, h)]

    def read(self, text: str) -> Tiles:
        return _read_tiles(text, 1, (8,))

    def draw(self, board: Tiles) -> str:
        return _draw(board[:4], board[:3:-1])
