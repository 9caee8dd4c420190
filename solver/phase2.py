"""Phase 2: solving a cube inside <U, D, R2, L2, F2, B2> within a limit, or showing quickly that it cannot be done."""

import numpy as np

from .branches import DEPTH, trace_four, write_answer
from .coordinates import NO_FACE, PERMUTATIONS
from .distances import nibble
from .facets import PHASE2_MOVES
from .kernels import Array, atomic_min, inline, lowest_bit
from .problem import LONGEST
from .shortcuts import order_of_eight
from .store import Record

_MOST = 11  # longer second phases cost more to look for than they give
_MOVES = np.array(PHASE2_MOVES, np.uint8)

FINISH_FIELDS = {
    "fours": (np.int64, (5, 2)),  # what `trace_four` found in each four slots
    "ending_nodes": (np.int64, (_MOST + 1, 10)),
    "ending_symmetry": (np.uint8, (_MOST + 1,)),
    "ending_todo": (np.int64, (_MOST + 1,)),  # a bit for each move still to try
    "ending": (np.uint8, (_MOST + 1,)),
    "found": np.int64,
    "answer": (np.uint8, (LONGEST,)),
}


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
def _search(c: Record, phase2: Record, s: Record, entry: int, edges: int, order: int, limit: int) -> int:
    """The length of an answer within `limit`, which is left in `s.ending`, or -1."""
    node, level, face = _node(c, entry, edges, order) | entry & 15, 0, NO_FACE
    s.work += 3
    if _distance(phase2, node) > limit:
        return -1
    while node >> 8:
        s.work += 5
        row, edges, order, symmetry = node >> 32 & 0xFFF, node >> 16 & 0xFFFF, node >> 8 & 31, node & 15
        rest, todo = c.may_follow_in_phase2[symmetry, face], 0
        while rest:
            turn = lowest_bit(rest)
            rest &= rest - 1
            entry = c.corners_class_move[row, turn]
            child = _node(c, entry, c.edges_move[edges, turn], c.order_move[order, turn])
            s.ending_nodes[level, turn] = child | c.symmetry_product[symmetry, entry & 15]
            todo |= (_distance(phase2, child) < limit - level) << turn
        s.ending_symmetry[level] = symmetry
        while not todo:
            level -= 1
            if level < 0:
                return -1
            todo = s.ending_todo[level]
        turn = lowest_bit(todo)
        s.ending_todo[level] = todo & todo - 1
        move = s.ending[level] = c.move_unseen[s.ending_symmetry[level], _MOVES[turn]]
        node, level, face = s.ending_nodes[level, turn], level + 1, move // 3
    return level


@inline
def finish(c: Record, phase2: Record, shortcuts: Record, problem: Record, s: Record, leaf: Array) -> None:
    """Keep the best answer through a leaf of phase 1, if it beats the best so far."""
    for four in (0, 1, 4):
        trace_four(c, problem, leaf, 4 * four, s.fours[four])
    for way in range(2 if leaf[3] > 1 else 1):
        entry = c.corners_class[order_of_eight(shortcuts, s.fours[0, way], s.fours[1, way])]
        order = shortcuts.half_order[s.fours[4, way]]
        limit = min(problem.best[0] - 1 - (leaf[0] >> DEPTH), _MOST)
        if phase2.by_order[entry >> 4, c.order_seen[order, entry & 15]] > limit:
            continue  # most leaves fail here, before their edges are worked out
        for four in (2, 3):
            trace_four(c, problem, leaf, 4 * four, s.fours[four])
        edges = order_of_eight(shortcuts, s.fours[2, way], s.fours[3, way])
        while limit >= 0:
            ending = _search(c, phase2, s, entry, edges, order, limit)
            if ending >= 0:
                s.found = write_answer(c, leaf, way, s.ending, ending, s.answer)
                atomic_min(problem.best, s.found)
            limit = ending - 1
