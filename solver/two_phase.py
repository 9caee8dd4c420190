"""Kociemba's two-phase search, which finds short answers quickly. This file is phase 1, and phase2.py the rest.

                 phase 1: any moves                          phase 2: U, D, R2, L2, F2, B2
    scrambled  ---------------------->  no twist, no flip,  ------------------------------->  solved
                                        middle edges in
                                        the middle layer

The shortest phase 1 seldom leads to a short phase 2. So the search tries every phase 1, the shortest first, and keeps
each answer that beats the best so far. It gains by having many short ones to try, and gets them in two ways:

- Directions: the cube and its inverse, on each of three axes (see problem.py).
- Pre-moves: if A solves "P, then the scramble", then A P solves the scramble. So each choice of pre-moves P gives a
  new cube to try, for the cost of P at the end of the answer:

      answer  =  phase 1   phase 2   inner pre-move   outer pre-moves

  The inner one is a quarter turn of R, F, L or B, as any other would belong to phase 2. Clockwise and anticlockwise
  differ by a phase-2 move, so those two variants share one phase 1, and both are tried at each leaf.

The search is iterative deepening (IDA*). A pruning table gives each cube's distance, the fewest moves that end its
phase 1 (pruning.py), and a branch is followed only while that fits in the moves it has left. The steps:

1. Take the next job: a depth (pre-moves and phase 1 together), a number of pre-moves and a direction. Jobs come in
   order of depth, and threads share them out. `_push_roots`
2. For each choice of that many pre-moves, put a root node on the stack. `_push_roots`
3. Take a node off the stack, and put on it each child that can still end phase 1 in the moves left. `_push_children`
4. At a leaf, where no moves are left, try phase 2. `phase2.try_phase2`

Between the stack and its visit, a node waits in a short queue while the processor fetches the memory that it will
need. That is only for speed. So are two more things that you will meet:

- A node is four numbers with packed fields, which nodes.py names.
- The tables hold only one of each 16 cubes that are rotations or mirror images of each other. So a node stands for its
  cube by such a conjugate, and a `conj_move` is a move with its face renamed to suit. `coords` holds the tables for
  that, and for making moves (coordinates.py).

The three constants at the top decide which first phases are tried. benchmarks/solver.py shows what a change does.

The method is Herbert Kociemba's (solver.py in https://github.com/hkociemba/RubiksCube-TwophaseSolver), with the
pre-moves of min2phase (Algorithm.md in https://github.com/cs0x7f/min2phase).
"""

import numpy as np

from .coordinates import NO_FACE
from .facelets import MOVE_COUNT, SLOTS, face_of
from .intrinsics import atomic_add, lowest_bit, prefetch
from .kernels import Array, inline, kernel
from .move_masks import NEAR, first_bucket, level_moves, look_up_masks, lowering_moves, work_out_masks
from .nodes import (
    EARLY_MOVES,
    FULL_SEQUENCE,
    LATE_MOVES,
    MOVE_BITS,
    NO_MOVES,
    NODE_WORDS,
    PRE_MOVES,
    PREFETCHED,
    STATUS,
    depth_of,
    direction_of,
    distance_of,
    last_face_of,
    moves_left_of,
    pack_status,
    with_move,
)
from .phase2 import PHASE2_FIELDS, try_phase2
from .problem import COORDS, DIRECTIONS, LONGEST, MASKS, PRUNING1, PRUNING2, Tables
from .pruning import phase1_distance, phase1_index, phase1_position, phase1_step, position_class, position_symmetry
from .store import Record, layout

_MOST_PRE_MOVES = 5
_SHORTEST_PHASE1 = 8  # behind pre-moves: too few cubes end phase 1 sooner to pay for looking at them
_SHORTEST_DETOUR = 5  # to leave the goal of phase 1 and come back in fewer moves only repeats what phase 2 tries

_QUEUE_SIZE = 16  # a power of two
_QUEUE_RUNNING_LOW = 4  # a longer queue takes no new roots, so that the shorter jobs are finished first
_STACK_CROWDED = 200  # past this height the queue holds one node at a time, which bounds the stack

# Sets of faces, with a bit for each of U R F D L B, U lowest.
_SIDE_FACES = 0b110110
_U_AND_D = 0b001001
_NO_INNER_MOVE = 0b000001  # U is never an inner pre-move, so its bit stands for none

# One thread's search, which goes on from one call to the next.
SEARCHER = layout(
    work=np.int64,  # in this call, counted so that a unit takes about as long as visiting one node
    phase1_nodes=(np.int64, (LONGEST,)),  # by the depth of their job
    # The job in hand.
    depth=np.int64,
    pre_move_count=np.int64,
    direction=np.int64,
    choices_left=np.int64,  # of outer pre-moves
    # Room to work out a root in.
    behind_outer=(np.uint8, (SLOTS,)),  # the cubies with the outer pre-moves in front
    behind_all=(np.uint8, (SLOTS,)),  # and with the inner one in front of those
    height=np.int64,  # of the stack
    taken=np.int64,  # nodes that have left the queue, which is a ring
    queued=np.int64,  # nodes that have entered it
    queue=(np.int64, (_QUEUE_SIZE, NODE_WORDS)),
    stack=(np.int64, (_STACK_CROWDED + MOVE_COUNT * (_QUEUE_SIZE + LONGEST), NODE_WORDS)),
    **PHASE2_FIELDS,
)


@kernel
def improve(tables: Tables, problems: Array, searchers: Array, enough: int, budget: int) -> int:
    """Search each cube for about `budget` work, or until an answer has only `enough` moves. Returns the work done."""
    work = 0
    for at in range(len(problems)):
        work += _improve(tables, problems[at], searchers[at], enough, budget)
    return work


@inline
def _improve(tables: Tables, problem: Record, searcher: Record, enough: int, budget: int) -> int:
    """Each pass of the loop does one thing: it fills the queue, refills the stack, or visits the queue's first node."""
    coords, phase1, phase2, masks = tables[COORDS][0], tables[PRUNING1][0], tables[PRUNING2][0], tables[MASKS][0]
    height, taken, queued = searcher.height, searcher.taken, searcher.queued
    searcher.work = 0
    while searcher.work < budget and problem.best_length[0] > enough:
        waiting, end_of_queue = queued - taken, searcher.queue[queued & (_QUEUE_SIZE - 1)]
        if height and waiting < (_QUEUE_SIZE if height < _STACK_CROWDED else 1):
            # Move a node from the stack to the queue, and ask for its move masks and its row of the move table.
            height -= 1
            queued += 1
            for word in range(NODE_WORDS):
                end_of_queue[word] = searcher.stack[height, word]
            row = MOVE_COUNT * position_class(end_of_queue[STATUS])
            prefetch(masks.entries, first_bucket(end_of_queue[STATUS]))
            prefetch(coords.flipslice_class_move, row)
            prefetch(coords.flipslice_class_move, row + MOVE_COUNT - 1)
        elif not height and waiting < _QUEUE_RUNNING_LOW and searcher.depth < problem.best_length[0]:
            height = _push_roots(coords, phase1, problem, searcher)
        elif not waiting:
            break  # no job is left that could beat the best answer
        else:
            node = searcher.queue[taken & (_QUEUE_SIZE - 1)]
            taken += 1
            searcher.work += 1
            if moves_left_of(node[STATUS]) == 0:
                searcher.phase1_nodes[depth_of(node[STATUS])] += 1
                try_phase2(coords, phase2, problem, searcher, node)
            elif distance_of(node[STATUS]) <= NEAR or node[STATUS] & PREFETCHED:
                searcher.phase1_nodes[depth_of(node[STATUS])] += 1
                height = _push_children(coords, phase1, masks, searcher, node, height)
            else:
                # It is too far for the table of masks. Ask for its children's distances, and queue it once more.
                _prefetch_children(coords, phase1, node[STATUS])
                for word in range(NODE_WORDS):
                    end_of_queue[word] = node[word]
                end_of_queue[STATUS] |= PREFETCHED
                queued += 1
    searcher.height, searcher.taken, searcher.queued = height, taken, queued
    return searcher.work


@inline
def _push_roots(coords: Record, phase1: Record, problem: Record, searcher: Record) -> int:
    """Fill the empty stack with the roots of the next choice of outer pre-moves. Returns the stack's height."""
    while not searcher.choices_left:
        job = atomic_add(problem.next_two_phase_job, 1)  # the direction changes fastest, and the depth slowest
        searcher.direction = job % DIRECTIONS
        searcher.pre_move_count = job // DIRECTIONS % (_MOST_PRE_MOVES + 1)
        searcher.depth = job // DIRECTIONS // (_MOST_PRE_MOVES + 1)
        if searcher.pre_move_count <= max(searcher.depth - _SHORTEST_PHASE1, 0):
            searcher.choices_left = 1
            for _ in range(searcher.pre_move_count - 1):
                searcher.choices_left *= MOVE_COUNT
    searcher.choices_left -= 1

    # The digits of the choice's number, in base 18, are the outer pre-moves, from the answer's last move backwards.
    for slot in range(SLOTS):
        searcher.behind_outer[slot] = problem.cubies[searcher.direction, slot]
    digits, outer_moves, outer_bits, move = searcher.choices_left, 0, 0, 0
    for _ in range(searcher.pre_move_count - 1):
        following = move
        move, digits = digits % MOVE_COUNT, digits // MOVE_COUNT
        if outer_bits and not coords.may_follow[0, face_of(move)] & (1 << following):
            return 0  # such as R R': this choice gives no roots
        outer_moves |= move << outer_bits
        outer_bits += MOVE_BITS
        for slot in range(SLOTS):
            searcher.behind_outer[slot] = coords.move_facelets[move, searcher.behind_outer[slot]]

    inner_faces = _SIDE_FACES if searcher.pre_move_count else _NO_INNER_MOVE
    if outer_bits:
        # The inner pre-move comes just before `move`, and never on its face. It may turn the opposite face in one
        # order only (R L, never L R), and not before a half turn, which could change places with it and join phase 2.
        face = face_of(move)
        is_u_r_or_f, is_half_turn = face < 3, move % 3 == 1
        both_faces_of_axis = _U_AND_D << (face % 3)
        inner_faces &= ~both_faces_of_axis if is_u_r_or_f or is_half_turn else ~(1 << face)

    height, moves_left = 0, searcher.depth - searcher.pre_move_count
    while inner_faces:
        inner = 3 * lowest_bit(inner_faces)  # that face's clockwise turn
        inner_faces &= inner_faces - 1
        for slot in range(SLOTS):
            facelet = searcher.behind_outer[slot]
            searcher.behind_all[slot] = coords.move_facelets[inner, facelet] if inner else facelet
        position = phase1_position(coords, searcher.behind_all)
        distance = phase1_distance(phase1, position)
        root = searcher.stack[height]
        root[STATUS] = pack_status(position, distance, moves_left, NO_FACE, searcher.direction, searcher.depth)
        root[EARLY_MOVES] = root[LATE_MOVES] = NO_MOVES
        root[PRE_MOVES] = ((with_move(NO_MOVES, inner) << outer_bits) | outer_moves) if inner else NO_MOVES
        height += distance <= moves_left  # otherwise the next root overwrites it
    searcher.work += 5
    return height


@inline
def _push_children(coords: Record, phase1: Record, table: Record, searcher: Record, node: Array, height: int) -> int:
    """Push the children that can end phase 1 with exactly their last move. Returns the stack's new height."""
    status, early, late = node[STATUS], node[EARLY_MOVES], node[LATE_MOVES]
    distance, symmetry = distance_of(status), position_symmetry(status)
    moves_left = moves_left_of(status) - 1  # for the children
    conj_moves = coords.may_follow[symmetry, last_face_of(status)]
    # Sets of moves have a bit for each. Find which moves lower the distance and which leave it level (move_masks.py).
    if distance <= NEAR:
        masks = look_up_masks(table, status)
    else:
        masks = work_out_masks(coords, phase1, status, distance, conj_moves)
        searcher.work += 2
    lowering, level = lowering_moves(masks), level_moves(masks)
    if distance > moves_left:
        conj_moves &= lowering
    elif distance == moves_left:
        conj_moves &= lowering | level

    while conj_moves:
        conj_move = lowest_bit(conj_moves)
        conj_moves &= conj_moves - 1
        lowers, is_level = (lowering >> conj_move) & 1, (level >> conj_move) & 1
        new_distance = distance + 1 - 2 * lowers - is_level  # one less, the same, or else one more
        if (new_distance == 0 and 0 < moves_left < _SHORTEST_DETOUR) or (new_distance == 1 and moves_left == 2):
            continue  # it would end phase 1 too early, and then only repeat what phase 2 tries
        move, position = coords.move_inverse_conj[symmetry, conj_move], phase1_step(coords, status, conj_move)
        child = searcher.stack[height]
        child[STATUS] = pack_status(
            position, new_distance, moves_left, face_of(move), direction_of(status), depth_of(status)
        )
        child[PRE_MOVES] = node[PRE_MOVES]
        if early >= FULL_SEQUENCE:
            child[EARLY_MOVES], child[LATE_MOVES] = early, with_move(late, move)
        else:
            child[EARLY_MOVES], child[LATE_MOVES] = with_move(early, move), late
        height += 1
    return height


@inline
def _prefetch_children(coords: Record, phase1: Record, status: int) -> None:
    conj_moves = coords.may_follow[position_symmetry(status), last_face_of(status)]
    while conj_moves:
        child = phase1_step(coords, status, lowest_bit(conj_moves))
        conj_moves &= conj_moves - 1
        prefetch(phase1.distance, phase1_index(child) >> 1)  # two entries to a byte
