"""Phase 2 by price: finishing a cube that has reached it, and pricing the whole answer."""

import numpy as np

from ..coordinates import PERMUTATIONS, joined
from ..facets import UPRIGHT
from ..kernels import LANES, Array, inline
from ..store import Record, layout
from .bounds import FOLD, GRAIN
from .letters import HALVES, NO_MOVE, PHASE2_LETTERS
from .tariff import FORBIDDEN

MAX_LETTERS = 36
SLACK = 18  # two stretches priced apart can come to more than they do when joined

# A node holds its whole history, so a stack of them is all that a search needs to go on.
NODE = layout(
    cube=np.int64,  # in phase 1, as `phase1_node` has it; in phase 2, the edges
    corners=np.uint16,
    quad=np.uint16,  # of the middle-layer edges
    u_quad=np.uint16,
    d_quad=np.uint16,
    state=np.uint16,
    spent=np.int16,
    is_new=np.bool_,  # a start of phase 1 that no earlier round has tried
    alike=np.uint16,  # in listing tails: a bit for each symmetry that keeps its path as it is
    frame=np.uint8,  # the symmetry that takes a letter from the state's frame to the search's
    length=np.int8,
    pre_length=np.int8,  # the path begins with this many pre-moves, as the opposite tariff met them
    surcharge=(np.uint8, (len(HALVES),)),  # for adding half turns to the last pre-move
    pieces=(np.uint8, (LANES,)),  # at the start of phase 1
    path=(np.uint8, (MAX_LETTERS,)),
)

SEARCH = layout(
    direction=np.int64,  # 2 * axis, plus 1 for the inverse cube, which the backward tariff prices
    limit=np.int64,  # on the price of pre-moves and head together
    floor=np.int64,  # the last round's limit
    work=np.int64,
    height=np.int64,
    pre_height=np.int64,
    best=np.int64,
    answer=(np.uint8, (MAX_LETTERS,)),  # ends at the first 0
)


@inline
def pay(c: Record, guide: Record, tariff: int, node: Record, letter: int) -> None:
    """Add a letter, given in the search's frame, to a node's path and price."""
    state, own = node.state, guide.letter_unseen[node.frame, letter]
    node.spent += guide.price[tariff, state, own]
    node.state = guide.following[tariff, state, own]
    node.frame = c.symmetry_product[guide.reframe[tariff, state, own], node.frame]
    node.path[node.length] = letter
    node.length += 1


@inline
def turned(guide: Record, table: Array, value: int, letter: int) -> int:
    first, second = guide.letter_moves[letter, 0], guide.letter_moves[letter, 1]
    return table[value, first] if second == NO_MOVE else table[table[value, first], second]


@inline
def _edges_turned(c: Record, guide: Record, edges: int, letter: int) -> int:
    first, second = guide.letter_moves[letter, 0], guide.letter_moves[letter, 1]
    edges = c.edges_move[edges, guide.phase2_turn[first]]
    return edges if second == NO_MOVE else c.edges_move[edges, guide.phase2_turn[second]]


@inline
def begin(node: Record, direction: int) -> None:
    node.state, node.frame = 0, UPRIGHT * (direction >> 1)


@inline
def _within(c: Record, guide: Record, corners: int, order: int, room: int) -> bool:
    entry = c.corners_class[corners]
    return GRAIN * guide.by_order[entry >> 4, c.order_seen[order, entry & 15]] <= room


@inline
def _edges_within(c: Record, guide: Record, corners: int, edges: int, room: int) -> bool:
    entry = c.corners_class[corners]
    return GRAIN * guide.by_edges[PERMUTATIONS * (entry >> 4) + c.edges_seen[edges, entry & 15] & FOLD - 1] <= room


@inline
def finish(c: Record, guide: Record, search: Record, leaf: Record, stack: Array) -> None:
    """Try for a better answer from the end of phase 1, with each variant of the last pre-move."""
    last = max(leaf.pre_length - 1, 0)
    axis = leaf.path[last] >> 4
    for half in range(len(HALVES)):
        spent = leaf.spent + leaf.surcharge[half]
        room = min(search.best + SLACK - spent, guide.phase2_reach - 1)
        corners, order = guide.corners_behind[axis, half, leaf.corners], guide.order_behind[axis, half, leaf.quad]
        if leaf.surcharge[half] != FORBIDDEN and _within(c, guide, corners, order, room):
            edges = guide.edges_behind[axis, half, joined(leaf.u_quad, leaf.d_quad)]
            if _edges_within(c, guide, corners, edges, room):
                stack[0] = leaf
                root = stack[0]
                root.path[last] ^= HALVES[half]
                root.corners, root.quad, root.cube, root.spent = corners, order, edges, spent
                _solve(c, guide, search, stack)


@inline
def _solve(c: Record, guide: Record, search: Record, stack: Array) -> None:
    node, height = stack[-1], 1
    tariff, most = search.direction & 1, stack[0].spent + guide.phase2_reach - 1
    while height:
        height -= 1
        stack[-1] = stack[height]
        search.work += len(PHASE2_LETTERS)
        if node.corners == 0 and node.cube == 0 and node.quad == 0:
            _offer(c, guide, search, node, stack[-2])
        elif node.length < MAX_LETTERS:
            left = min(search.best + SLACK, most) - node.spent
            for letter in PHASE2_LETTERS:
                price = guide.price[tariff, node.state, guide.letter_unseen[node.frame, letter]]
                room = left - price
                if room < 0 or price == FORBIDDEN:
                    continue
                corners = turned(guide, c.corners_move, node.corners, letter)
                order = turned(guide, c.quad_move, node.quad, letter)
                if _within(c, guide, corners, order, room):
                    edges = _edges_turned(c, guide, node.cube, letter)
                    if _edges_within(c, guide, corners, edges, room):
                        stack[height] = node
                        child, height = stack[height], height + 1
                        pay(c, guide, tariff, child, letter)
                        child.corners, child.quad, child.cube = corners, order, edges


@inline
def _offer(c: Record, guide: Record, search: Record, node: Record, answer: Record) -> None:
    """Put the letters in the order of the real answer, price them from its start, and keep them if they are best."""
    answer.spent = answer.length = 0
    begin(answer, search.direction)
    turns = node.length - node.pre_length
    for step in range(node.length):
        at = node.length - 1 - step if search.direction & 1 else step
        letter = node.path[node.pre_length + at] if at < turns else guide.inverse[node.path[node.length - 1 - at]]
        letter = guide.inverse[letter] if search.direction & 1 else letter
        if guide.price[0, answer.state, guide.letter_unseen[answer.frame, letter]] == FORBIDDEN:
            return
        pay(c, guide, 0, answer, letter)
    if answer.spent + guide.closing[0, answer.state] < search.best:
        search.best = answer.spent + guide.closing[0, answer.state]
        for at in range(MAX_LETTERS):
            letter = answer.path[at] if at < answer.length else 0
            search.answer[at] = guide.letter_unseen[UPRIGHT * (search.direction >> 1), letter]
