"""The optimal search, which proves an answer shortest by trying every shorter sequence that could work.

It is IDA*: depth-first search to one length after another, dropping each branch whose lower bound is more than the
moves that it has left. A solved cube has ended phase 1 on every axis, so phase 1's pruning table gives three bounds:

    phase 1 needs   on U-D: 9   on R-L: 10   on F-B: 8      so the cube needs at least 10 moves

1. Take the next job: a length and a first move. Threads share the jobs out, in order of length, so every length below
   the shortest job in hand is ruled out.
2. At each node, keep the moves after which all three bounds still fit. `_promising_moves`
3. Those bounds are blind to half turns, so also drop a node where some group of four edges is too far from home.
4. At the full length, check whether the cube is solved. `_solves`

Each further move takes about 13 times as long.

For IDA* with a pruning table that is looked up on three axes, see Tomas Rokicki's nxopt.md in
https://github.com/rokicki/cube20src.
"""

import numpy as np

from .facelets import MOVE_COUNT, SLOTS, face_of
from .intrinsics import atomic_add, atomic_min, lowest_bit
from .kernels import Array, inline, kernel
from .problem import COORDS, LONGEST, PRUNING1, Tables
from .pruning import phase1_distance, phase1_move
from .store import Record, layout

_WORK_PER_NODE = 4  # a node here takes as long as four of the two-phase search

# One thread's search, which goes on from one call to the next.
PROVER = layout(
    length=np.int64,  # of the job in hand
    height=np.int64,  # of the stack; 0 between jobs
    # The stack, by level.
    axis_positions=(np.int64, (LONGEST, 3)),
    sorted_edges=(np.int64, (LONGEST, 3)),
    moves_to_try=(np.int64, (LONGEST,)),  # a bit for each
    path=(np.uint8, (LONGEST,)),
    nodes=(np.int64, (LONGEST,)),  # by the length of their job
    # This thread's best answer.
    answer_length=np.int64,
    answer=(np.uint8, (LONGEST,)),
)


@kernel
def prove(tables: Tables, problems: Array, provers: Array, longest: int, budget: int) -> int:
    """Search lengths up to `longest` for about `budget` work. Returns the work done: less, once it is through."""
    coords, phase1, problem, prover = tables[COORDS][0], tables[PRUNING1][0], problems[0], provers[0]
    work, height = 0, prover.height
    while work < budget:
        work += _WORK_PER_NODE
        if height == 0:
            job = atomic_add(problem.next_optimal_job, 1)
            prover.length = job // MOVE_COUNT
            moves = 1 << (job % MOVE_COUNT)
            for each in range(3):
                prover.axis_positions[0, each] = problem.axis_positions[each]
                prover.sorted_edges[0, each] = problem.sorted_edges[each]
        elif prover.length > longest or prover.length >= problem.best_length[0]:
            break
        else:
            while height and not prover.moves_to_try[height - 1]:
                height -= 1
            if height == 0:
                continue
            parent = height - 1
            move = prover.path[parent] = lowest_bit(prover.moves_to_try[parent])
            prover.moves_to_try[parent] ^= 1 << move
            prover.nodes[prover.length] += 1

            needed = 0
            for group in range(3):
                prover.sorted_edges[height, group] = coords.sorted_edges_move[prover.sorted_edges[parent, group], move]
                needed = max(needed, phase1.edges_distance[group, prover.sorted_edges[height, group]])
            if height + needed > prover.length:
                continue
            if height == prover.length:
                if _solves(coords, problem, prover.path, height):
                    for step in range(height):
                        prover.answer[step] = prover.path[step]
                    prover.answer_length = height
                    atomic_min(problem.best_length, height)
                continue
            for axis in range(3):
                prover.axis_positions[height, axis] = phase1_move(coords, prover.axis_positions[parent, axis], move)
            moves = coords.may_follow[0, face_of(move)]
        moves_left = prover.length - height - 1
        prover.moves_to_try[height] = _promising_moves(coords, phase1, prover.axis_positions[height], moves, moves_left)
        height += 1
    prover.height = height
    return work


@inline
def _promising_moves(coords: Record, phase1: Record, axis_positions: Array, moves: int, moves_left: int) -> int:
    """Those of `moves`, a bit for each, after which `moves_left` more could solve the cube.

    An answer's last move is a phase-2 move on its own axis. So on some axis, phase 1 must end with a move to spare.
    """
    with_one_to_spare = 0
    for axis in range(3):
        position, untried = axis_positions[axis], moves
        moves = 0
        while untried:
            move = lowest_bit(untried)
            untried &= untried - 1
            distance = phase1_distance(phase1, phase1_move(coords, position, move))
            moves |= (distance <= moves_left) << move
            with_one_to_spare |= (distance < moves_left) << move
    return moves & with_one_to_spare if moves_left else moves


@inline
def _solves(coords: Record, problem: Record, path: Array, length: int) -> bool:
    """Follow each slot back through the path and the scramble, and see whether it holds its own cubie."""
    for slot in range(SLOTS):
        facelet = 4 * slot
        for step in range(length):
            facelet = coords.move_facelets[path[length - 1 - step], facelet]
        if problem.facelets[0, facelet] != 4 * slot:
            return False
    return True
