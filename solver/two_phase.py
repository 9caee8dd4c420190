"""Kociemba's search: try every first phase, shortest first, and keep each answer that phase 2 makes better.

A short first phase leaves room for a long second one, so the search gains by having many short ones to try:

- Directions: the cube and its inverse, on each of three axes.
- Pre-moves: moves put before the scramble, which come back at the end of the answer. The one next to phase 2 is a
  quarter turn of R, F, L or B, as any other would belong to phase 2. Its two ways round differ by a phase-2 move, so
  they share one tree, and both are tried at each leaf.

A job is one depth (pre-moves and first phase together), one number of pre-moves and one direction.
"""

import numpy as np

from .coordinates import NO_FACE, U_EDGES, corners_of, joined, quad_of
from .distances import PHASE2_DEPTH, phase1_distance, phase1_node, phase1_step
from .facets import SLOTS, UPRIGHT
from .kernels import atomic_add, atomic_min, inline, kernel, lowest_bit
from .phase2 import corners_allow, solve_phase2
from .problem import DIRECTIONS, LONGEST
from .store import Record, layout

_MOST_PREMOVES = 5
_SHORTEST_TREE = 7  # too few cubes finish phase 1 sooner to pay for looking at them

SEARCHER = layout(
    work=np.int64,
    depth=np.int64,
    premoves=np.int64,
    direction=np.int64,
    choices=np.int64,  # how many choices of the outer pre-moves are still to try
    before=(np.uint8, (_MOST_PREMOVES + 1,)),  # the pre-moves, as they stand in an answer
    outer=(np.uint8, (SLOTS,)),  # the cube behind all pre-moves but the one next to phase 2
    slots=(np.uint8, (SLOTS,)),
    roots=np.int64,  # a bit for each face of that pre-move whose tree is still to search
    root_nodes=(np.int64, (6,)),
    # Phase 1. The last index of a coordinate is the way round of the pre-move.
    height=np.int64,
    nodes=(np.int64, (LONGEST,)),
    todo=(np.int64, (LONGEST,)),  # a bit for each move, as seen, still to try
    path=(np.uint8, (LONGEST,)),
    corners=(np.uint16, (LONGEST, 2)),
    root_quads=(np.uint16, (3, 2)),
    slice_quad=(np.uint16, (LONGEST, 2)),
    # Phase 2.
    ending_nodes=(np.int64, (PHASE2_DEPTH + 1, 10)),
    ending_symmetry=(np.uint8, (PHASE2_DEPTH + 1,)),
    ending_todo=(np.int64, (PHASE2_DEPTH + 1,)),
    ending=(np.uint8, (PHASE2_DEPTH + 1,)),
    found=np.int64,
    answer=(np.uint8, (LONGEST,)),
)


@inline
def _put_before(c: Record, s: Record, move: int) -> None:
    for slot in range(SLOTS):
        s.slots[slot] = c.move_facets[move, s.outer[slot]] if s.premoves else s.outer[slot]


@inline
def _find_roots(c: Record, phase1: Record, problem: Record, s: Record) -> None:
    """Take the next choice of outer pre-moves, and note which inner ones leave phase 1 within reach."""
    while not s.choices:
        job = atomic_add(problem.next_tree, 1)
        s.direction, s.premoves = job % DIRECTIONS, job // DIRECTIONS % (_MOST_PREMOVES + 1)
        s.depth = job // DIRECTIONS // (_MOST_PREMOVES + 1)
        if s.premoves <= max(s.depth - _SHORTEST_TREE, 0):
            s.choices = 1
            for _ in range(1, s.premoves):
                s.choices *= 18
    s.choices -= 1
    digits = s.choices
    for at in range(1, s.premoves):
        s.before[at], digits = digits % 18, digits // 18
        if at > 1 and not c.may_follow[0, s.before[at - 1] // 3] >> s.before[at] & 1:
            return
    for slot in range(SLOTS):
        s.outer[slot] = problem.slots[s.direction, slot]
    for at in range(s.premoves - 1, 0, -1):
        for slot in range(SLOTS):
            s.outer[slot] = c.move_facets[s.before[at], s.outer[slot]]
    faces = 0b110110 if s.premoves else 1
    if s.premoves > 1:  # on one axis: not the same face, one order only, and no half turn, which phase 2 could make
        face = s.before[1] // 3
        faces &= ~(0b1001 << face % 3) if face < 3 or s.before[1] % 3 == 1 else ~(1 << face)
    roots = 0
    while faces:
        face = lowest_bit(faces)
        faces &= faces - 1
        _put_before(c, s, 3 * face)
        s.root_nodes[face] = phase1_node(c, s.slots)
        roots |= (phase1_distance(phase1, s.root_nodes[face]) <= s.depth - s.premoves) << face
    s.roots = roots
    s.work += 1


@inline
def _enter_root(c: Record, s: Record) -> None:
    face = lowest_bit(s.roots)
    s.roots &= s.roots - 1
    s.nodes[0], s.before[0] = s.root_nodes[face], 3 * face
    for way in range(2):
        _put_before(c, s, 3 * face + 2 * way)
        s.corners[0, way] = corners_of(s.slots)
        for quad in range(3):
            s.root_quads[quad, way] = quad_of(s.slots, U_EDGES + 4 * quad)
        s.slice_quad[0, way] = s.root_quads[2, way]


@inline
def _promising(c: Record, phase1: Record, node: int, face: int, left: int) -> int:
    """The moves, as seen, after which phase 1 can end in exactly `left` more. No look-up waits for another."""
    wanted = (2 << left) - 1  # a bit for each distance
    if 0 < left < 5:  # to end early and come back in so few moves only repeats what phase 2 tries
        wanted &= ~3 if left == 2 else ~1
    rest, turns = c.may_follow[node & 63, face], 0
    while rest:
        turn = lowest_bit(rest)
        rest &= rest - 1
        turns |= (wanted >> phase1_distance(phase1, phase1_step(c, node, turn)) & 1) << turn
    return turns


@inline
def _keep(c: Record, problem: Record, s: Record, way: int, ending: int) -> None:
    """Write down an answer, as moves of the cube that was given."""
    first, length = s.depth - s.premoves, s.depth + ending
    for at in range(length):
        if at < first:
            move = s.path[at]
        elif at < first + ending:
            move = s.ending[at - first]
        else:
            move = s.before[at - first - ending] + 2 * way * (at == first + ending)
        move = c.move_unseen[UPRIGHT * (s.direction >> 1), move]
        if s.direction & 1:
            s.answer[length - 1 - at] = move + 2 - 2 * (move % 3)
        else:
            s.answer[at] = move
    s.found = length
    atomic_min(problem.best, length)


@kernel
def improve(c: Record, phase1: Record, phase2: Record, problem: Record, s: Record, enough: int, budget: int) -> int:
    """Search for about `budget` nodes, or until an answer is as short as `enough`. Returns the nodes visited."""
    s.work, height = 0, s.height
    while s.work < budget and problem.best[0] > max(enough, s.depth):
        while height and not s.todo[height - 1]:
            height -= 1
        if height:
            parent, turn = s.nodes[height - 1], lowest_bit(s.todo[height - 1])
            s.todo[height - 1] ^= 1 << turn
            move = s.path[height - 1] = c.move_unseen[parent & 63, turn]
            s.nodes[height], face = phase1_step(c, parent, turn), move // 3
            for way in range(2):
                s.corners[height, way] = c.corners_move[s.corners[height - 1, way], move]
                s.slice_quad[height, way] = c.quad_move[s.slice_quad[height - 1, way], move]
        elif s.roots:
            _enter_root(c, s)
            face = NO_FACE
        else:
            _find_roots(c, phase1, problem, s)
            continue

        s.work += 1
        if height < s.depth - s.premoves:
            s.todo[height] = _promising(c, phase1, s.nodes[height], face, s.depth - s.premoves - height - 1)
            height += 1
            continue
        for way in range(2 if s.premoves else 1):
            corners, order = s.corners[height, way], s.slice_quad[height, way]
            limit = min(problem.best[0] - 1 - s.depth, PHASE2_DEPTH)
            if not corners_allow(c, phase2, corners, order, limit):
                continue
            up, down = s.root_quads[0, way], s.root_quads[1, way]
            for step in range(height):
                up, down = c.quad_move[up, s.path[step]], c.quad_move[down, s.path[step]]
            while limit >= 0:
                ending = solve_phase2(c, phase2, s, corners, joined(up, down), order, limit)
                if ending >= 0:
                    _keep(c, problem, s, way, ending)
                limit = ending - 1
    s.height = height
    return s.work
