"""What the threads of one search share: the cube from six directions, the best length so far, and the next jobs."""

import numpy as np

from .coordinates import U_EDGES, quad_of
from .distances import phase1_distance, phase1_node
from .facets import FACETS, FIRST_EDGE, SLOTS, UPRIGHT
from .kernels import Array, inline
from .store import layout

DIRECTIONS = 6  # 2 * axis, plus 1 for the inverse cube, whose answers are read backwards
LONGEST = 31  # more than both phases can need together

# Coordinates, phase 1, phase 2 and shortcuts. The search's kernels take each record inside an array of one: numba
# spends 40 microseconds on the way in with a bare record of many fields.
Tables = tuple[Array, Array, Array, Array]

PROBLEM = layout(
    pieces=(np.uint8, (2 * SLOTS,)),  # the fields of `Pieces`, end to end
    facets=(np.uint8, (2, FACETS)),
    slots=(np.uint8, (DIRECTIONS, SLOTS)),
    axis_nodes=(np.int64, (3,)),
    quads=(np.int64, (3,)),
    best=(np.int64, (1,)),
    next_tree=(np.int64, (1,)),
    next_proof=(np.int64, (1,)),
)


@inline
def prepare(tables: Tables, problems: Array) -> None:
    """Fill in a problem from its pieces."""
    c, phase1, problem = tables[0][0], tables[1][0], problems[0]
    for slot in range(SLOTS):
        is_edge = slot >= FIRST_EDGE
        at = slot + FIRST_EDGE * is_edge
        piece, turn = problem.pieces[at] + FIRST_EDGE * is_edge, problem.pieces[at + 8 + 4 * is_edge]
        sides = 3 - is_edge
        for side in range(sides):
            here, home = 4 * slot + side, 4 * piece + (side - turn) % sides
            problem.facets[0, here], problem.facets[1, home] = home, here
    bound = 1
    for direction in range(DIRECTIONS):
        symmetry = UPRIGHT * (direction >> 1)
        there, back = c.symmetry_facets[symmetry], c.symmetry_facets[(48 - symmetry) % 48]
        for slot in range(SLOTS):
            problem.slots[direction, slot] = there[problem.facets[direction & 1, back[4 * slot]]]
        node = phase1_node(c, problem.slots[direction])
        bound = max(bound, phase1_distance(phase1, node))
        if not direction & 1:
            problem.axis_nodes[direction >> 1] = node & ~63 | c.symmetry_product[symmetry, node & 63]
    for quad in range(3):
        problem.quads[quad] = quad_of(problem.slots[0], U_EDGES + 4 * quad)
    problem.best[0], problem.next_proof[0] = LONGEST, 18 * bound
