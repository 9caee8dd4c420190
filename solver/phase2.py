"""Phase 2 of the two-phase search: solving a cube with U, D, R2, L2, F2 and B2, in fewer moves than the best answer.

Nearly every leaf of phase 1 fails here, so the cheapest tests come first. With a best answer of 20 and a leaf at depth
12, for example, the limit is 7 moves:

1. Work out the leaf's corners and slice_perm. Give up if their pruning table says more than 7.
2. Work out its ud_edges. Give up if the table of corners and edges says more than 7.
3. Search depth first, dropping each move after which either table says more than is left.
4. Keep any answer, lower the limit to one less than it took, and search again.

See two_phase.py for the method and its sources.
"""

import numpy as np

from .coordinates import (
    D_CORNERS,
    D_EDGES,
    NO_FACE,
    PERMS_OF_8,
    SLICE_EDGES,
    U_CORNERS,
    U_EDGES,
    class_of,
    symmetry_of,
)
from .facelets import PHASE2_MOVES, face_of
from .intrinsics import atomic_min, lowest_bit
from .kernels import Array, accessor, inline, int64
from .nodes import NO_MOVES, PRE_MOVES, STATUS, depth_of, direction_of, trace_group, write_answer
from .problem import LONGEST
from .pruning import nibble
from .store import Record

_LONGEST_PHASE2 = 11  # longer ones cost more to look for than they give
_MOVES = np.array(PHASE2_MOVES, np.uint8)
_NOT_FOUND = -1

# Phase 2's part of two_phase.SEARCHER.
PHASE2_FIELDS = {
    # What `trace_group` found in the U and D layers' corner or edge slots, and in the middle layer's: [variant].
    "u_layer": (np.int64, (2,)),
    "d_layer": (np.int64, (2,)),
    "middle_layer": (np.int64, (2,)),
    # The stack of the depth-first search, by level.
    "children": (np.int64, (_LONGEST_PHASE2 + 1, len(PHASE2_MOVES))),
    "symmetries": (np.uint8, (_LONGEST_PHASE2 + 1,)),
    "moves_to_try": (np.int64, (_LONGEST_PHASE2 + 1,)),  # a bit for each
    "phase2_moves": (np.uint8, (_LONGEST_PHASE2 + 1,)),
    "phase2_nodes": (np.int64, (LONGEST,)),  # by the limit on their phase 2
    # This thread's best answer, and how it is made up.
    "answer_direction": np.int64,
    "answer_pre_moves": np.int64,  # packed
    "answer_phase2_length": np.int64,
    "answer_length": np.int64,
    "answer": (np.uint8, (LONGEST,)),
}


# A phase-2 position is packed like one of phase 1, and all but its symmetry is 0 on a solved cube:
#
#     bits 32-43      16-31                      8-12                         0-3
#     corners class   the conjugate's ud_edges   the conjugate's slice_perm   the symmetry
@inline
def _position(coords: Record, corners_sym: int, ud_edges: int, slice_perm: int, symmetry: int) -> int:
    """`symmetry` is the one by which these coordinates are conjugated already."""
    further = symmetry_of(corners_sym)
    ud_edges, slice_perm = coords.ud_edges_conj[ud_edges, further], coords.slice_perm_conj[slice_perm, further]
    packed = (class_of(corners_sym) << 32) | (ud_edges << 16) | (slice_perm << 8)
    return int64(packed | coords.symmetry_product[symmetry, further])


@accessor
def _unpack(position: int) -> tuple[int, int, int, int]:
    """Its corners class, ud_edges, slice_perm and symmetry."""
    return (position >> 32) & 0xFFF, (position >> 16) & 0xFFFF, (position >> 8) & 31, position & 15


@accessor
def _is_solved(position: int) -> bool:
    return position >> 8 == 0


@inline
def _lower_bound(phase2: Record, position: int) -> int:
    corners_class, ud_edges, slice_perm, _ = _unpack(position)
    by_edges = nibble(phase2.corners_edges, corners_class * PERMS_OF_8 + ud_edges)
    return max(by_edges, phase2.corners_slice[corners_class, slice_perm])


@inline
def try_phase2(coords: Record, phase2: Record, problem: Record, searcher: Record, leaf: Array) -> None:
    """Keep the best answer through a leaf of phase 1, if it beats the best so far."""
    trace_group(coords, problem, leaf, U_CORNERS, searcher.u_layer)
    trace_group(coords, problem, leaf, D_CORNERS, searcher.d_layer)
    trace_group(coords, problem, leaf, SLICE_EDGES, searcher.middle_layer)
    corners = _rank_of_eight(coords, searcher, 0), _rank_of_eight(coords, searcher, 1)
    for variant in range(2 if leaf[PRE_MOVES] > NO_MOVES else 1):
        corners_sym = coords.corners_sym[corners[variant]]
        slice_perm = coords.four_order[searcher.middle_layer[variant]]
        limit = min(problem.best_length[0] - 1 - depth_of(leaf[STATUS]), _LONGEST_PHASE2)
        conj_slice_perm = coords.slice_perm_conj[slice_perm, symmetry_of(corners_sym)]
        if phase2.corners_slice[class_of(corners_sym), conj_slice_perm] > limit:
            continue
        trace_group(coords, problem, leaf, U_EDGES, searcher.u_layer)
        trace_group(coords, problem, leaf, D_EDGES, searcher.d_layer)
        start = _position(coords, corners_sym, _rank_of_eight(coords, searcher, variant), slice_perm, 0)
        while limit >= 0:
            length = _depth_first(coords, phase2, searcher, start, limit)
            if length != _NOT_FOUND:
                moves = searcher.phase2_moves
                searcher.answer_length = write_answer(coords, leaf, variant, moves, length, searcher.answer)
                searcher.answer_direction = direction_of(leaf[STATUS])
                searcher.answer_pre_moves, searcher.answer_phase2_length = leaf[PRE_MOVES], length
                atomic_min(problem.best_length, searcher.answer_length)
            limit = length - 1


@accessor
def _rank_of_eight(coords: Record, searcher: Record, variant: int) -> int:
    """The coordinate corners or ud_edges, whichever was traced last."""
    return coords.eight_rank[coords.four_rank[searcher.u_layer[variant]], coords.four_order[searcher.d_layer[variant]]]


@inline
def _depth_first(coords: Record, phase2: Record, searcher: Record, position: int, limit: int) -> int:
    """The length of a phase 2 within `limit`, whose moves are left in `searcher.phase2_moves`."""
    level, last_face = 0, NO_FACE
    searcher.work += 3
    if _lower_bound(phase2, position) > limit:
        return _NOT_FOUND
    while not _is_solved(position):
        searcher.work += 5
        searcher.phase2_nodes[limit] += 1
        # Look all the children up before choosing one, so that their waits for memory overlap.
        corners_class, ud_edges, slice_perm, symmetry = _unpack(position)
        allowed, to_try = coords.may_follow_in_phase2[symmetry, last_face], 0
        while allowed:
            conj_move = lowest_bit(allowed)  # as a place in PHASE2_MOVES
            allowed &= allowed - 1
            child = searcher.children[level, conj_move] = _position(
                coords,
                coords.corners_class_move[corners_class, conj_move],
                coords.ud_edges_move[ud_edges, conj_move],
                coords.slice_perm_move[slice_perm, conj_move],
                symmetry,
            )
            to_try |= (_lower_bound(phase2, child) < limit - level) << conj_move
        searcher.symmetries[level] = symmetry

        while not to_try:  # go back up to the nearest level that has a move left
            level -= 1
            if level < 0:
                return _NOT_FOUND
            to_try = searcher.moves_to_try[level]
        conj_move = lowest_bit(to_try)
        searcher.moves_to_try[level] = to_try & (to_try - 1)
        move = coords.move_inverse_conj[searcher.symmetries[level], _MOVES[conj_move]]
        searcher.phase2_moves[level] = move
        position, last_face = searcher.children[level, conj_move], face_of(move)
        level += 1
    return level
