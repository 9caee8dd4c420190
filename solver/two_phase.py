"""Kociemba's search: try every first phase, shortest first, and keep each answer that phase 2 makes better.

A short first phase leaves room for a long second one, so the search gains by having many short ones to try:

- Directions: the cube and its inverse, on each of three axes.
- Pre-moves: moves put before the scramble, which come back at the end of the answer. The inner one, next to phase 2,
  is a quarter turn of R, F, L or B, as any other would belong to phase 2. Its two ways round differ by a phase-2 move,
  so they share one tree, and both are tried at each leaf.

A job is one depth (pre-moves and first phase together), one number of pre-moves and one direction.

The search is depth first, but a branch waits in a short queue between the stack and its visit, while the memory that
it needs is fetched.
"""

import numpy as np

from .branches import DEPTH, DIRECTION, DISTANCE, FACE, FETCHED, LEFT
from .coordinates import NO_FACE
from .distances import phase1_distance, phase1_index, phase1_node, phase1_step
from .facets import SLOTS
from .kernels import Array, atomic_add, inline, kernel, lowest_bit, prefetch
from .phase2 import FINISH_FIELDS, finish
from .problem import DIRECTIONS, LONGEST, Tables
from .shortcuts import NEAR, home_of, near_slopes, slopes_by_distance
from .store import Record, layout

_MOST_PREMOVES = 5
_SHORTEST_TREE = 8  # too few cubes finish phase 1 sooner to pay for looking at them
_QUEUE = 16
_RUNNING_LOW = 4  # a longer queue takes no new tree, so that short trees are finished first
_CROWDED = 200  # past this the queue takes one branch at a time, which bounds the stack

SEARCHER = layout(
    work=np.int64,
    depth=np.int64,
    premoves=np.int64,
    direction=np.int64,
    choices=np.int64,  # how many choices of the outer pre-moves are still to try
    outer=(np.uint8, (SLOTS,)),  # the cube behind the outer pre-moves
    slots=(np.uint8, (SLOTS,)),
    height=np.int64,
    taken=np.int64,
    queued=np.int64,
    queue=(np.int64, (_QUEUE, 4)),
    stack=(np.int64, (_CROWDED + 18 * (_QUEUE + LONGEST), 4)),
    **FINISH_FIELDS,
)


@inline
def _plant_roots(c: Record, phase1: Record, problem: Record, s: Record) -> int:
    """Take the next choice of outer pre-moves, and stack each inner one that leaves phase 1 within reach."""
    while not s.choices:
        job = atomic_add(problem.next_tree, 1)
        s.direction, s.premoves = job % DIRECTIONS, job // DIRECTIONS % (_MOST_PREMOVES + 1)
        s.depth = job // DIRECTIONS // (_MOST_PREMOVES + 1)
        if s.premoves <= max(s.depth - _SHORTEST_TREE, 0):
            s.choices = 1
            for _ in range(1, s.premoves):
                s.choices *= 18
    s.choices -= 1
    for slot in range(SLOTS):
        s.outer[slot] = problem.slots[s.direction, slot]
    digits, outer, shift, move = s.choices, 0, 0, 0
    for _ in range(1, s.premoves):
        later, move, digits = move, digits % 18, digits // 18
        if shift and not c.may_follow[0, move // 3] >> later & 1:
            return 0
        outer, shift = outer | move << shift, shift + 5
        for slot in range(SLOTS):
            s.outer[slot] = c.move_facets[move, s.outer[slot]]
    faces = 0b110110 if s.premoves else 1
    if shift:  # on one axis: not the same face, one order only, and no half turn, which phase 2 could make
        faces &= ~(0b1001 << move // 3 % 3) if move < 9 or move % 3 == 1 else ~(1 << move // 3)
    height, left = 0, s.depth - s.premoves
    fields = left << LEFT | NO_FACE << FACE | s.direction << DIRECTION | s.depth << DEPTH
    while faces:
        inner = 3 * lowest_bit(faces)
        faces &= faces - 1
        for slot in range(SLOTS):
            s.slots[slot] = c.move_facets[inner, s.outer[slot]] if inner else s.outer[slot]
        node = phase1_node(c, s.slots)
        distance = phase1_distance(phase1, node)
        root = s.stack[height]
        root[0], root[1], root[2] = node | distance << DISTANCE | fields, 1, 1
        root[3] = (32 | inner) << shift | outer if inner else 1
        height += distance <= left
    s.work += 5
    return height


@inline
def _branch_out(c: Record, phase1: Record, shortcuts: Record, s: Record, branch: Array, height: int) -> int:
    """Stack the branches on which phase 1 can still end with the last move. Returns the stack's new height."""
    node, first, second = branch[0], branch[1], branch[2]
    distance, left = node >> DISTANCE & 31, (node >> LEFT & 31) - 1
    turns = c.may_follow[node & 63, node >> FACE & 7]
    if distance <= NEAR:
        slopes = near_slopes(shortcuts, node)
    else:
        slopes = slopes_by_distance(c, phase1, node, distance, turns)
        s.work += 2
    if distance >= left:
        turns &= slopes | (slopes >> 18 if distance == left else 0)
    while turns:
        turn = lowest_bit(turns)
        turns &= turns - 1
        after = distance + 1 - 2 * (slopes >> turn & 1) - (slopes >> 18 + turn & 1)
        if (after == 0 and 0 < left < 5) or (after == 1 and left == 2):
            continue  # to end early and come back in so few moves only repeats what phase 2 tries
        move, child = c.move_unseen[node & 63, turn], s.stack[height]
        fields = node >> DIRECTION << DIRECTION | move // 3 << FACE | left << LEFT | after << DISTANCE
        child[0], child[3] = fields | phase1_step(c, node, turn), branch[3]
        child[1], child[2] = (first, second << 5 | move) if first >> 60 else (first << 5 | move, second)
        height += 1
    return height


@inline
def _fetch_children(c: Record, phase1: Record, node: int) -> None:
    turns = c.may_follow[node & 63, node >> FACE & 7]
    while turns:
        prefetch(phase1.distance, phase1_index(phase1_step(c, node, lowest_bit(turns))) >> 1)
        turns &= turns - 1


@kernel
def improve(tables: Tables, problems: Array, searchers: Array, enough: int, budget: int) -> int:
    """Search each cube for about `budget` nodes, or until an answer is as short as `enough`. Returns all the nodes."""
    work = 0
    for at in range(len(problems)):
        work += _improve(tables, problems[at], searchers[at], enough, budget)
    return work


@inline
def _improve(tables: Tables, problem: Record, s: Record, enough: int, budget: int) -> int:
    c, phase1, phase2, shortcuts = tables[0][0], tables[1][0], tables[2][0], tables[3][0]
    s.work, height, taken, queued = 0, s.height, s.taken, s.queued
    while s.work < budget and problem.best[0] > enough:
        last = s.queue[queued & _QUEUE - 1]
        if height and queued - taken < (_QUEUE if height < _CROWDED else 1):
            height, queued = height - 1, queued + 1
            for word in range(4):
                last[word] = s.stack[height, word]
            prefetch(shortcuts.slopes, home_of(last[0]))
            for turn in (0, 17):
                prefetch(c.flip_slice_class_move, 18 * (last[0] >> 18 & 0xFFFF) + turn)
        elif not height and queued - taken < _RUNNING_LOW and s.depth < problem.best[0]:
            height = _plant_roots(c, phase1, problem, s)
        elif queued == taken:
            break
        else:
            branch = s.queue[taken & _QUEUE - 1]
            taken, s.work = taken + 1, s.work + 1
            if not branch[0] >> LEFT & 31:
                finish(c, phase2, shortcuts, problem, s, branch)
            elif branch[0] >> DISTANCE & 31 <= NEAR or branch[0] >> FETCHED & 1:
                height = _branch_out(c, phase1, shortcuts, s, branch, height)
            else:  # it needs its children's distances, so it waits a second time
                _fetch_children(c, phase1, branch[0])
                for word in range(4):
                    last[word] = branch[word]
                last[0] |= 1 << FETCHED
                queued += 1
    s.height, s.taken, s.queued = height, taken, queued
    return s.work
