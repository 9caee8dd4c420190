"""Look-ups that spare the searches their waits for memory, which cost far more than their arithmetic.

Finding which moves bring phase 1 nearer takes a far-flung read for each move. Nine in ten of the nodes that a search
visits are among the few within `NEAR` moves, so a hash table holds the answer for those, in one read.
"""

from itertools import permutations

import numpy as np

from .coordinates import COORDINATES, FLIP_SLICE_CLASSES, NO_FACE, ORDERS, QUADS, TWISTS, coordinates_of, samples
from .distances import PHASE1, phase1_distance, phase1_step
from .facets import FACETS
from .kernels import inline, kernel, lowest_bit
from .problem import LONGEST
from .store import Record, Report, Table, layout

NEAR = 7
_BITS = 21  # 851,311 nodes are that near, so the table is two fifths full


@inline
def slopes_by_distance(c: Record, phase1: Record, node: int, distance: int, turns: int) -> int:
    """A bit for each of `turns` that brings phase 1 nearer, and 18 places up, for each that keeps its distance."""
    slopes = 0
    while turns:
        turn = lowest_bit(turns)
        turns &= turns - 1
        after = phase1_distance(phase1, phase1_step(c, node, turn))
        slopes |= ((after < distance) | (after == distance) << 18) << turn
    return slopes


@inline
def home_of(node: int) -> int:
    return (node >> 6 & 0xFFFFFFF) * 0x9E3779B1 >> 32 - _BITS & 2**_BITS - 1


@inline
def near_slopes(shortcuts: Record, node: int) -> int:
    """The same for all moves of a node within `NEAR`. An entry is the node's class and twist, then its slopes."""
    at = home_of(node)
    while (shortcuts.slopes[at] >> 36 ^ node >> 6) & 0xFFFFFFF:
        at = at + 1 & 2**_BITS - 1
    return shortcuts.slopes[at] & 2**36 - 1


@inline
def order_of_eight(shortcuts: Record, first: int, second: int) -> int:
    """The coordinate of the corners or the edges, from the pieces in each four slots as octal digits."""
    return shortcuts.eight[shortcuts.half_rank[first], shortcuts.half_order[second]]


@kernel
def _fill_slopes(c: Record, phase1: Record, shortcuts: Record) -> None:
    for row in range(FLIP_SLICE_CLASSES):
        for twist in range(TWISTS):
            node = row << 18 | twist << 6
            distance = phase1_distance(phase1, node)
            if distance <= NEAR:
                at = home_of(node)
                while shortcuts.slopes[at]:
                    at = at + 1 & 2**_BITS - 1
                slopes = slopes_by_distance(c, phase1, node, distance, c.may_follow[0, NO_FACE])
                shortcuts.slopes[at] = node >> 6 << 36 | slopes


def _fill(table: Record, report: Report) -> None:
    _fill_slopes(COORDINATES.load(), PHASE1.load(), table)
    report(0.8)
    solved = coordinates_of(np.arange(FACETS))
    for moves, name in zip(table["quad_distance"], ("u_quad", "d_quad", "slice_quad"), strict=True):
        moves[:] = LONGEST
        moves[solved[name]] = 0
        while moves.max() == LONGEST:
            np.minimum(moves, moves[COORDINATES.load()["quad_move"]].min(axis=1) + 1, out=moves)
    octal = 8 ** np.arange(3, -1, -1)
    halves = np.array(list(permutations(range(8), 4)))
    table["half_rank"][halves @ octal] = np.arange(len(halves))
    orders = {order: rank for rank, order in enumerate(permutations(range(4)))}
    table["half_order"][halves @ octal] = [orders[tuple(order)] for order in halves.argsort().argsort().tolist()]
    cubes = samples("corners")
    first, second = (cubes[:, :32:4] >> 2).reshape(-1, 2, 4).transpose(1, 0, 2) @ octal
    table["eight"][table["half_rank"][first], table["half_order"][second]] = coordinates_of(cubes)["corners"]


SHORTCUTS = Table(
    "shortcuts",
    1,
    layout(
        slopes=(np.int64, (2**_BITS,)),
        quad_distance=(np.uint8, (3, QUADS)),  # the moves that bring each four edges home
        half_rank=(np.uint16, (8**4,)),
        half_order=(np.uint8, (8**4,)),
        eight=(np.uint16, (8 * 7 * 6 * 5, ORDERS)),
    ),
    _fill,
)
