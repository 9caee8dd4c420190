"""The 15-puzzle: IDA* in a kernel, bounded by additive pattern databases.

A tile is known by its home cell, so one table serves every goal with the blank in the same place. The tiles form three
groups of five. A group's database counts only its own tiles' moves, so the three counts can be added.
"""

from functools import cache, partial

import numpy as np

from ..kernels import kernel
from ..store import Record, Report, Table, layout
from .boards import SLIDES, Board, Sliding, neighbours
from .searches import limit_reached

LIMIT = 20_000_000_000
_SLICE = 500_000
_DEEPEST = 81  # no board needs more than 80 moves
_TOUR = (0, 1, 4, 5, 8, 12, 9, 13, 14, 10, 15, 11, 7, 6, 3, 2)  # any five in a row lie close together
_UNSEEN = 255

# Tile number n is digit n % 5 of its group's place in `moves`, and that digit is its cell.
_DATABASES = layout(moves=(np.uint8, (3, 16**5)), beside=(np.int64, (16, 4)))
_STACK = layout(
    tiles=(np.int64, (16,)),
    places=(np.int64, (3,)),
    bound=np.int64,
    depth=np.int64,
    blanks=(np.int64, (_DEEPEST + 2,)),
    tried=(np.int64, (_DEEPEST + 2,)),
)


def _database(homes: list[int], blank: int, beside: np.ndarray) -> np.ndarray:
    """Breadth first over the five cells and, as a sixth digit, the blank's. Other tiles slide for nothing."""
    moves = np.full(16**6, _UNSEEN, np.uint8)
    paid, depth = [np.array([sum(cell << 4 * digit for digit, cell in enumerate([*homes, blank]))], np.int32)], 0
    while paid:
        free, paid = paid, []
        while free:
            found = []
            for boards in free:
                found.append(boards[moves[boards] == _UNSEEN])
                moves[found[-1]] = depth
            boards, free = np.concatenate(found), []
            for to in beside.T.astype(np.int32) if len(boards) else ():
                inside = boards[to[boards >> 20] >= 0]
                step = to[inside >> 20] - (inside >> 20)
                digit = sum(((inside >> 4 * at & 15) == (inside >> 20) + step) * np.int32(16**at) for at in range(5))
                after = inside + step * (16**5 - digit)
                free.append(after[digit == 0])
                paid.append(after[digit != 0])
        depth += 1
    return moves.reshape(16, -1).min(axis=0)


def _fill(blank: int, table: Record, report: Report) -> None:
    table["beside"] = [[cells.get(name, -1) for name in SLIDES] for cells in neighbours(16)]
    homes = [cell for cell in _TOUR if cell != blank]
    for group in range(3):
        table["moves"][group] = _database(homes[5 * group : 5 * group + 5], blank, table["beside"])
        report((group + 1) / 3)


@cache
def _table(blank: int) -> Table:
    return Table(f"15-puzzle-blank-{blank + 1}", 1, _DATABASES, partial(_fill, blank), scratch=80_000_000)


@kernel
def _search(table: Record, s: Record, budget: int) -> bool:
    """Go on for `budget` steps. Returns whether the goal is reached, by the moves `tried[:depth] - 1`."""
    depth = s.depth
    for _ in range(budget):
        blank = s.blanks[depth]
        left = table.moves[0, s.places[0]] + table.moves[1, s.places[1]] + table.moves[2, s.places[2]]
        if left == 0:
            s.depth = depth
            return True
        cell = -1
        while depth + left <= s.bound and s.tried[depth] < 4 and cell < 0:
            cell = table.beside[blank, s.tried[depth]]
            s.tried[depth] += 1
            if depth and cell == s.blanks[depth - 1]:
                cell = -1
        if cell >= 0:
            depth += 1
            s.blanks[depth], s.tried[depth] = cell, 0
        elif depth:
            depth -= 1
            cell = s.blanks[depth]
        else:
            s.bound, s.tried[0] = s.bound + 2, 0  # all paths between two boards are odd, or all are even
            continue
        tile = s.tiles[blank] = s.tiles[cell]
        s.places[tile // 5] += blank - cell << 4 * (tile % 5)
    s.depth = depth
    return False


def solve_fifteen(start: Board, goal: Board, limit: int = LIMIT) -> list[str]:
    """What `ida_star` would give for a 15-puzzle, much sooner."""
    Sliding().check_reachable(start, goal)
    table, stack = _table(goal.index(0)).load(), np.zeros(1, _STACK)[0]
    for number, tile in enumerate(goal[cell] for cell in _TOUR if goal[cell]):
        stack["tiles"][start.index(tile)] = number
        stack["places"][number // 5] += start.index(tile) << 4 * (number % 5)
    stack["blanks"][0], stack["bound"] = start.index(0), Sliding().estimate(start, goal)
    for spent in range(0, 2 * limit, _SLICE):  # a state takes a step in and a step out
        if _search(table, stack, min(_SLICE, 2 * limit - spent)):
            return [list(SLIDES)[tried - 1] for tried in stack["tried"][: stack["depth"]]]
    raise limit_reached(limit)
