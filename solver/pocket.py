"""The 2x2, or pocket cube. It has only 3,674,160 positions, so a table holds every one's distance from solved.

A 2x2 has no centres, so turning L is the same as turning R and holding the cube another way. Turning only U, R and F
therefore loses nothing, and keeps the corner DBL still. The other seven have 7! permutations and 3^6 twists.

1. Once, fill distance[permutation, twist] by breadth-first search from solved (see pruning.py).
2. Of the 24 ways to hold the target, take the one that leaves DBL as it is.
3. Make any move that lowers the distance, until it is 0. For example: 3 -R-> 2 -U'-> 1 -F2-> 0.

This is a pruning table that is exact for the whole puzzle, so no search is left to do. For pruning tables, see Tomas
Rokicki's nxopt.md in https://github.com/rokicki/cube20src.
"""

from functools import cache, partial
from itertools import permutations, product
from math import factorial
from time import perf_counter

import numpy as np

from ..cube import MOVES, Moves, Pieces, State
from ..cube.geometry import CORNERS
from ..cube.state import held_every_way
from .facelets import UD_SYMMETRIES
from .pruning import breadth_first_table
from .reports import Phase, SearchReport
from .solution import Solution
from .store import Progress, Record, Table, layout

_URF_MOVES = [move for move in MOVES if move.face in "URF"]
_STILL = CORNERS.index("DBL")
_MOVING = tuple(corner for corner in range(8) if corner != _STILL)
_PERMS, _TWISTS = factorial(7), 3**6
_FARTHEST = 11  # moves from solved


@cache
def _coordinates() -> tuple[dict[tuple[int, ...], int], dict[tuple[int, ...], int]]:
    """A number for each permutation of the corners, and for each way to twist them."""
    perms = ((*perm[:_STILL], _STILL, *perm[_STILL:]) for perm in permutations(_MOVING))
    twists = ((*free, 0, -sum(free) % 3) for free in product(range(3), repeat=_STILL))
    return {perm: at for at, perm in enumerate(perms)}, {twist: at for at, twist in enumerate(twists)}


def _fill(table: Record, progress: Progress) -> None:
    perms, twists = _coordinates()
    solved = State.solved(2)
    moves = [solved.apply([move]).pieces for move in _URF_MOVES]
    in_place, untwisted = solved.pieces.corners, solved.pieces.twists
    table["perm_move"] = [[perms[(Pieces(perm, untwisted) * move).corners] for move in moves] for perm in perms]
    table["twist_move"] = [[twists[(Pieces(in_place, twist) * move).twists] for move in moves] for twist in twists]

    # The table needs no symmetry reduction: each permutation is a class of its own, and no symmetry changes a twist.
    class_move = UD_SYMMETRIES * table["perm_move"].astype(np.uint32)
    stabiliser = np.zeros(_PERMS, np.uint16)
    twist_conj = np.repeat(np.arange(_TWISTS, dtype=np.uint16)[:, None], UD_SYMMETRIES, axis=1)
    limit = _FARTHEST + 2  # deep enough to show a position that lay any farther
    table["distance"] = breadth_first_table(class_move, stabiliser, table["twist_move"], twist_conj, limit, progress)


_FIELDS = layout(
    perm_move=(np.uint16, (_PERMS, len(_URF_MOVES))),
    twist_move=(np.uint16, (_TWISTS, len(_URF_MOVES))),
    distance=(np.uint8, (_PERMS, _TWISTS)),
)
POCKET = Table("2x2", 1, _FIELDS, _fill)


def solve(state: State, target: State) -> Solution:
    """A shortest way to the target, held whichever way that leaves it."""
    table, (perms, twists) = POCKET.load(), _coordinates()
    began = perf_counter()
    differences = (held.pieces.inverse() * state.pieces for held in held_every_way(target))
    cube = next(each for each in differences if each.corners[_STILL] == _STILL and not each.twists[_STILL])
    perm, twist = perms[cube.corners], twists[cube.twists]
    moves = []
    for _ in range(table["distance"][perm, twist]):
        next_perms, next_twists = table["perm_move"][perm], table["twist_move"][twist]
        best = table["distance"][next_perms, next_twists].argmin()
        perm, twist = next_perms[best], next_twists[best]
        moves.append(_URF_MOVES[best])
    answer = Moves(moves)
    return Solution(answer, len(answer), perf_counter() - began)._found(state, partial(_report, answer))


def _report(answer: Moves) -> SearchReport:
    """It visits only the states on its way."""
    return SearchReport((Phase("table", dict.fromkeys(range(len(answer)), 1), answer),))
