"""The least price of finishing phase 2, charted by walking back from its goal with the machine's own prices.

An entry does not say which state the machine is in, and only the cheapest walk to it goes on. So it is an estimate,
good to about one NAT, and one table serves all six directions, as the usual machines cost the same run backwards.
"""

from collections.abc import Sequence

import numpy as np

from ..coordinates import CORNER_CLASSES
from ..facets import UPRIGHT
from ..kernels import Array, kernel
from ..store import Record, layout
from .letters import LETTERS, NO_MOVE, PHASE2_LETTERS
from .tariff import BACKWARDS

FOLD = 1 << 23
GRAIN = 2  # a chart holds prices divided by this, to fit a byte
_SLICE = 200_000  # nodes for one call of the kernel
_NODE = layout(row=np.uint16, column=np.uint16, state=np.uint16, frame=np.uint8, spent=np.int16)


def chart(
    c: Record, guide: Record, move: np.ndarray, seen: np.ndarray, reaches: Sequence[int], enough: float
) -> tuple[np.ndarray, int]:
    """[corner class, column]: the price in GRAINs, up to the first reach that takes in enough entries; and that reach.

    `move` and `seen` are the tables of the columns' coordinate, as in `distances`.
    """
    table = np.full((CORNER_CLASSES, len(move)), reaches[-1] // GRAIN, np.uint8)
    stack, reach = np.zeros(reaches[-1] * LETTERS, _NODE), 0
    # Each pass leaves its prices one too high, so that in the next only the cheapest walks get through.
    for reach in reaches:
        table += 1
        table[0, 0], stack[:3], height = 0, 0, 3
        stack["frame"][:3] = range(0, 48, UPRIGHT)
        while height:
            height = _walk(c, guide, table, move, seen, stack, height, reach)
        if sum(np.count_nonzero(rows < reach // GRAIN) for rows in np.array_split(table, 64)) >= enough:
            break
    return np.minimum(table, reach // GRAIN, out=table), reach


@kernel
def _walk(
    c: Record, guide: Record, table: Array, move: Array, seen: Array, stack: Array, height: int, reach: int
) -> int:
    node = stack[-1]
    for _ in range(_SLICE):
        if not height:
            break
        height -= 1
        stack[-1], first = stack[height], height
        for letter in PHASE2_LETTERS:
            own = guide.letter_unseen[node.frame, letter]
            spent = np.int64(node.spent) + guide.price[BACKWARDS, node.state, own]
            if spent < reach and height < len(stack) - 1:
                child, height = stack[height], height + 1
                entry, column = np.int64(node.row) << 4, node.column
                frame = c.symmetry_product[guide.reframe[BACKWARDS, node.state, own], node.frame]
                for part in range(2):
                    if guide.letter_moves[letter, part] != NO_MOVE:
                        step = guide.phase2_turn[c.move_seen[entry & 15, guide.letter_moves[letter, part]]]
                        entry = np.int64(c.corners_class_move[entry >> 4, step])
                        column, frame = seen[move[column, step], entry & 15], c.symmetry_product[frame, entry & 15]
                child.row, child.column, child.frame, child.spent = entry >> 4, column, frame, spent
                child.state = guide.following[BACKWARDS, node.state, own]
        # Apart from the loop above, so that the look-ups in the big table overlap.
        last, height = height, first
        for at in range(first, last):
            child = stack[at]
            known, price = table[child.row, child.column], child.spent // GRAIN
            table[child.row, child.column] = min(known, price)
            stack[height] = child
            keeping = c.corners_keeping[child.row]
            if keeping != 1 and price < known:  # a symmetric class holds one cube in several columns
                for symmetry in range(UPRIGHT):
                    if keeping >> symmetry & 1:
                        table[child.row, seen[child.column, symmetry]] = price
            height += (price < known) & (child.spent + guide.cheapest[BACKWARDS, child.state] < reach)
    return height
