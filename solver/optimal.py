"""The proof that an answer is shortest: IDA*, bounded by the phase-1 distance on all three axes.

That bound is blind to half turns, so the distance of each four edges bounds the search as well.

A job is one length and one first move. Jobs are taken in order, so every length below those in hand is ruled out.
"""

import numpy as np

from .distances import phase1_distance, phase1_step
from .facets import SLOTS
from .kernels import Array, atomic_add, atomic_min, inline, kernel, lowest_bit
from .problem import LONGEST, Tables
from .store import Record, layout

PROVER = layout(
    length=np.int64,  # of the job in hand
    height=np.int64,  # of the stack; 0 between jobs
    nodes=(np.int64, (LONGEST, 3)),
    quads=(np.int64, (LONGEST, 3)),
    todo=(np.int64, (LONGEST,)),  # a bit for each move still to try
    path=(np.uint8, (LONGEST,)),
    found=np.int64,
    answer=(np.uint8, (LONGEST,)),
)


@inline
def _promising(c: Record, phase1: Record, nodes: Array, moves: int, left: int) -> int:
    """Those of `moves` after which `left` more could solve the cube.

    A last move is a phase-2 move on its own axis, so on some axis phase 1 must end a move early.
    """
    early = 0
    for axis in range(3):
        node, rest, moves = nodes[axis], moves, 0
        while rest:
            move = lowest_bit(rest)
            rest &= rest - 1
            distance = phase1_distance(phase1, phase1_step(c, node, c.move_seen[node & 63, move]))
            moves |= (distance <= left) << move
            early |= (distance < left) << move
    return moves & early if left else moves


@inline
def _solves(c: Record, problem: Record, path: Array, length: int) -> bool:
    for slot in range(SLOTS):
        facet = 4 * slot
        for step in range(length):
            facet = c.move_facets[path[length - 1 - step], facet]
        if problem.facets[0, facet] != 4 * slot:
            return False
    return True


@kernel
def prove(tables: Tables, problems: Array, provers: Array, longest: int, budget: int) -> int:
    """Search lengths up to `longest` for about `budget` nodes. Returns the nodes visited."""
    c, phase1, shortcuts, problem, prover = tables[0][0], tables[1][0], tables[3][0], problems[0], provers[0]
    work, height = 0, prover.height
    while work < budget:
        work += 4  # a node here takes as long as four of the two-phase search
        if height == 0:
            job = atomic_add(problem.next_proof, 1)
            prover.length, moves = job // 18, 1 << job % 18
            for axis in range(3):
                prover.nodes[0, axis], prover.quads[0, axis] = problem.axis_nodes[axis], problem.quads[axis]
        elif prover.length > longest or prover.length >= problem.best[0]:
            break
        else:
            while height and not prover.todo[height - 1]:
                height -= 1
            if height == 0:
                continue
            move = prover.path[height - 1] = lowest_bit(prover.todo[height - 1])
            prover.todo[height - 1] ^= 1 << move
            needed = 0
            for quad in range(3):
                prover.quads[height, quad] = c.quad_move[prover.quads[height - 1, quad], move]
                needed = max(needed, shortcuts.quad_distance[quad, prover.quads[height, quad]])
            if height + needed > prover.length:
                continue
            if height == prover.length:
                if _solves(c, problem, prover.path, height):
                    for step in range(height):
                        prover.answer[step] = prover.path[step]
                    prover.found = height
                    atomic_min(problem.best, height)
                continue
            for axis in range(3):
                node = prover.nodes[height - 1, axis]
                prover.nodes[height, axis] = phase1_step(c, node, c.move_seen[node & 63, move])
            moves = c.may_follow[0, move // 3]
        prover.todo[height] = _promising(c, phase1, prover.nodes[height], moves, prover.length - height - 1)
        height += 1
    prover.height = height
    return work
