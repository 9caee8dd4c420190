"""How many moves each phase needs: exact for phase 1, and two lower bounds for phase 2.

Phase 1 brings twist, flip and slice to 0, which is the group <U, D, R2, L2, F2, B2>. Phase 2 solves the cube inside it.
Each table has a row for each class, and a column for a second coordinate as seen through the class's symmetry.
"""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .coordinates import (
    COORDINATES,
    CORNER_CLASSES,
    FLIP_SLICE_CLASSES,
    FLIPS,
    ORDERS,
    PERMUTATIONS,
    SLICE_EDGES,
    TWISTS,
    flip_of,
    places_of,
    twist_of,
)
from .facets import UPRIGHT
from .kernels import Array, inline, kernel
from .store import Record, Report, Table, layout

PHASE1_DEPTH = 12  # no cube needs more
PHASE2_DEPTH = 12  # the table is exact this far, which is further than a search pays
_UNKNOWN = 15
_CHUNK = 4_000_000  # entries for one call of the kernel


@inline
def nibble(packed: Array, index: int) -> int:
    return packed[index >> 1] >> 4 * (index & 1) & 15


@inline
def phase1_node(c: Record, slots: Array) -> int:
    """A cube as phase 1 sees it, in one number: its flip-slice class, its twist as seen, and the symmetry."""
    entry = c.flip_slice_class[FLIPS * places_of(slots, SLICE_EDGES) + flip_of(slots)]
    return entry >> 4 << 18 | c.twist_seen[twist_of(slots), entry & 15] << 6 | entry & 15


@inline
def phase1_index(node: int) -> int:
    return (node >> 18 & 0xFFFF) * TWISTS + (node >> 6 & 0xFFF)


@inline
def phase1_distance(phase1: Record, node: int) -> int:
    return nibble(phase1.distance, phase1_index(node))


@inline
def phase1_step(c: Record, node: int, turn: int) -> int:
    """The node after a move, which is given as seen through the node's symmetry.

    A search never leaves the classes' first values, so the moves of a node lie side by side in memory.
    """
    entry = c.flip_slice_class_move[node >> 18 & 0xFFFF, turn]
    twist = c.twist_seen[c.twist_move[node >> 6 & 0xFFF, turn], entry & 15]
    return entry >> 4 << 18 | twist << 6 | c.symmetry_product[node & 63, entry & 15]


@kernel
def _spread(
    table: Array,
    start: int,
    stop: int,
    depth: int,
    backwards: bool,
    class_move: Array,
    move: Array,
    seen: Array,
    todo: Array,
) -> int:
    """Mark the neighbours of the entries at `depth`, or, backwards, the unknown entries that have one there."""
    wanted, total = _UNKNOWN if backwards else depth, 0
    for row in range(start, stop):
        entries, count = table[row], 0
        for column in range(len(entries)):
            todo[count] = column
            count += entries[column] == wanted
        total += count
        for turn in range(class_move.shape[1]):
            others, through = table[class_move[row, turn] >> 4], seen[class_move[row, turn] & 15]
            turned, left = move[turn], 0
            for at in range(count):
                column = todo[at]
                other = through[turned[column]]
                if backwards:
                    near = others[other] == depth
                    entries[column] = depth + 1 if near else _UNKNOWN
                    todo[left] = column
                    left += not near
                elif others[other] == _UNKNOWN:
                    others[other] = depth + 1
            if backwards:
                count = left
    return total


def breadth_first(
    class_move: np.ndarray, keeping: np.ndarray, move: np.ndarray, seen: np.ndarray, limit: int, report: Report
) -> np.ndarray:
    """[class, column]: the moves from entry [0, 0], or `limit` where there are more. Each move needs its inverse."""
    table = np.full((len(class_move), len(move)), _UNKNOWN, np.uint8)
    table[0, 0] = 0
    steps = np.array(class_move, np.uint32), np.array(move.T, order="C"), np.array(seen.T, order="C")
    rows = _CHUNK // len(move)
    reached = 1

    def spread(start: int) -> int:
        todo = np.zeros(len(move) + 1, np.uint16)
        return _spread(table, start, min(start + rows, len(table)), depth, backwards, *steps, todo)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for depth in range(limit - 1):
            backwards = reached > table.size // 50  # as of the last depth; the next holds several times more
            count = sum(pool.map(spread, range(0, len(table), rows)))
            if not backwards:
                reached += count
                for symmetry in range(1, UPRIGHT):  # a symmetric class holds one cube in several columns
                    same = np.flatnonzero(keeping >> symmetry & 1)
                    table[same] = np.minimum(table[same], table[same][:, seen[:, symmetry]])
            report((depth + 1) ** 2 / limit**2)
    return np.minimum(table, limit, out=table)


def _pack(table: np.ndarray, packed: np.ndarray) -> None:
    """Two entries to a byte, as `nibble` reads them."""
    np.left_shift(table.ravel()[1::2], 4, out=packed)
    packed |= table.ravel()[::2]


def _fill_phase1(table: Record, report: Report) -> None:
    c = COORDINATES.load()
    steps = c["flip_slice_class_move"], c["flip_slice_keeping"], c["twist_move"], c["twist_seen"]
    _pack(breadth_first(*steps, PHASE1_DEPTH, report), table["distance"])


def _fill_phase2(table: Record, report: Report) -> None:
    c = COORDINATES.load()
    classes = c["corners_class_move"], c["corners_keeping"]
    _pack(breadth_first(*classes, c["edges_move"], c["edges_seen"], PHASE2_DEPTH + 1, report), table["by_edges"])
    table["by_order"] = breadth_first(*classes, c["order_move"], c["order_seen"], _UNKNOWN, lambda share: None)


_PHASE1_SIZE, _PHASE2_SIZE = FLIP_SLICE_CLASSES * TWISTS, CORNER_CLASSES * PERMUTATIONS
PHASE1 = Table("phase-1", 1, layout(distance=(np.uint8, (_PHASE1_SIZE // 2,))), _fill_phase1, _PHASE1_SIZE)
PHASE2 = Table(
    "phase-2",
    1,
    layout(by_edges=(np.uint8, (_PHASE2_SIZE // 2,)), by_order=(np.uint8, (CORNER_CLASSES, ORDERS))),
    _fill_phase2,
    _PHASE2_SIZE,
)
