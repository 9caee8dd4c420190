"""Phase 2: solving a cube inside <U, D, R2, L2, F2, B2> within a limit, or showing quickly that it cannot be done."""

import numpy as np

from .coordinates import NO_FACE, PERMUTATIONS
from .distances import nibble
from .facets import PHASE2_MOVES
from .kernels import inline, lowest_bit
from .store import Record

_MOVES = np.array(PHASE2_MOVES, np.uint8)


@inline
def _node(c: Record, entry: int, edges: int, order: int) -> int:
    """A cube as phase 2 sees it, in one number: its corner class, and its edges and order as seen."""
    return entry >> 4 << 32 | c.edges_seen[edges, entry & 15] << 16 | c.order_seen[order, entry & 15] << 8


@inline
def _distance(phase2: Record, node: int) -> int:
    row = node >> 32 & 0xFFF
    by_edges = nibble(phase2.by_edges, row * PERMUTATIONS + (node >> 16 & 0xFFFF))
    return max(by_edges, phase2.by_order[row, node >> 8 & 31])


@inline
def corners_allow(c: Record, phase2: Record, corners: int, order: int, limit: int) -> bool:
    """The cheap test that most cubes fail, before their edges are worked out."""
    entry = c.corners_class[corners]
    return phase2.by_order[entry >> 4, c.order_seen[order, entry & 15]] <= limit


@inline
def solve_phase2(c: Record, phase2: Record, stack: Record, corners: int, edges: int, order: int, limit: int) -> int:
    """The length of an answer within `limit`, which is left in `stack.ending`, or -1."""
    entry = c.corners_class[corners]
    node, level, face = _node(c, entry, edges, order) | entry & 15, 0, NO_FACE
    if _distance(phase2, node) > limit:
        return -1
    while node >> 8:
        stack.work += 1
        row, edges, order, symmetry = node >> 32 & 0xFFF, node >> 16 & 0xFFFF, node >> 8 & 31, node & 15
        rest, todo = c.may_follow_in_phase2[symmetry, face], 0
        while rest:
            turn = lowest_bit(rest)
            rest &= rest - 1
            entry = c.corners_class_move[row, turn]
            child = _node(c, entry, c.edges_move[edges, turn], c.order_move[order, turn])
            stack.ending_nodes[level, turn] = child | c.symmetry_product[symmetry, entry & 15]
            todo |= (_distance(phase2, child) < limit - level) << turn
        stack.ending_symmetry[level] = symmetry
        while not todo:
            level -= 1
            if level < 0:
                return -1
            todo = stack.ending_todo[level]
        turn = lowest_bit(todo)
        stack.ending_todo[level] = todo & todo - 1
        move = stack.ending[level] = c.move_unseen[stack.ending_symmetry[level], _MOVES[turn]]
        node, level, face = stack.ending_nodes[level, turn], level + 1, move // 3
    return level
