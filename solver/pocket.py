"""The 2x2, from a table of every cube's distance. Turning only U, R and F keeps one corner still, and loses nothing."""

from functools import cache, lru_cache
from itertools import permutations, product
from time import perf_counter

import numpy as np

from ..cube import MOVES, Moves, Pieces, State
from ..cube.geometry import CORNERS, orientations
from .distances import breadth_first
from .solution import Solution
from .store import Record, Report, Table, layout

_TURNS = MOVES[:9]
_STILL = CORNERS.index("DBL")
_MOVING = tuple(corner for corner in range(8) if corner != _STILL)
_ORDERS, _TWISTS = 5040, 3**6
_FARTHEST = 11


@cache
def _numbers() -> tuple[dict[tuple[int, ...], int], dict[tuple[int, ...], int]]:
    """A number for each order of the corners, and for each way to twist them."""
    orders = ((*order[:_STILL], _STILL, *order[_STILL:]) for order in permutations(_MOVING))
    twists = ((*free, 0, -sum(free) % 3) for free in product(range(3), repeat=_STILL))
    return {order: at for at, order in enumerate(orders)}, {twist: at for at, twist in enumerate(twists)}


def _fill(table: Record, report: Report) -> None:
    orders, twists = _numbers()
    solved = State.solved(2)
    turns = [solved.apply([move]).pieces for move in _TURNS]
    corners, untwisted = solved.pieces[:2]
    table["order_move"] = [[orders[(Pieces(at, untwisted) * turn).corners] for turn in turns] for at in orders]
    table["twist_move"] = [[twists[(Pieces(corners, at) * turn).twists] for turn in turns] for at in twists]
    # Each order is a class of its own, seen through no symmetry.
    classes, alone = 16 * table["order_move"].astype(np.uint32), np.zeros(_ORDERS, np.uint16)
    unchanged = np.repeat(np.arange(_TWISTS, dtype=np.uint16)[:, None], 16, axis=1)
    table["distance"] = breadth_first(classes, alone, table["twist_move"], unchanged, _FARTHEST + 2, report)


POCKET = Table(
    "2x2",
    1,
    layout(
        order_move=(np.uint16, (_ORDERS, 9)),
        twist_move=(np.uint16, (_TWISTS, 9)),
        distance=(np.uint8, (_ORDERS, _TWISTS)),
    ),
    _fill,
)


@lru_cache(maxsize=4)
def holdings(state: State) -> tuple[State, ...]:
    """The same 2x2, held each of the 24 ways."""
    return tuple(State("".join(state.facelets[sticker] for sticker in held)) for held in orientations(2))


def solve(state: State, target: State) -> Solution:
    """A shortest way to the target, held whichever way that leaves it."""
    table, (orders, twists) = POCKET.load(), _numbers()
    start = perf_counter()
    ways = (held.pieces.inverse() * state.pieces for held in holdings(target))
    cube = next(way for way in ways if way.corners[_STILL] == _STILL and not way.twists[_STILL])
    order, twist = orders[cube.corners], twists[cube.twists]
    moves = []
    for _ in range(table["distance"][order, twist]):
        after = table["order_move"][order], table["twist_move"][twist]
        turn = table["distance"][after].argmin()
        order, twist = after[0][turn], after[1][turn]
        moves.append(_TURNS[turn])
    return Solution(Moves(moves), len(moves), perf_counter() - start)
