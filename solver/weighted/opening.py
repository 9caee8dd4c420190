"""Pre-moves and phase 1 by price.

Pre-moves are the answer's last letters, put in front of the cube; the opposite tariff prices them. With them, and with
the six directions, the cheap stretch of phase 2 may lie anywhere in the answer.
"""

import numpy as np

from ..coordinates import U_EDGES, corners_of, quad_of
from ..distances import nibble, phase1_index, phase1_node, phase1_step
from ..facets import SLOTS
from ..kernels import Array, inline, kernel
from ..store import Record, layout
from .bounds import UNCHARTED
from .endgame import MAX_LETTERS, begin, finish, pay, turned
from .guide import PHASE1_LEVEL
from .letters import HALVES, LETTERS
from .tariff import FORBIDDEN, NAT

BATCH = 16  # nodes that are expanded together, so that their look-ups in the big table overlap
_LONGEST = MAX_LETTERS - 10
# What the rest of phase 1 is taken to cost, by level. Erring high when far and low when near drops few paths midway.
_NEED = np.append(np.arange(UNCHARTED) * (PHASE1_LEVEL + 1), UNCHARTED * (PHASE1_LEVEL + 2))
_LEAST_PHASE1 = 22 * NAT  # hardly any cube has a cheaper one, so pre-moves must leave this much
_DEAREST_PAIR = 6 * NAT  # a dearer pair of turns leads to too few answers to be worth its look-up
_NEW_STARTS = (0, 17, 20, 21, 33, 36, 37)  # no pre-move, then L, R, both, B, F and both
_ARRIVED = 1 << 40  # marks a node's cube: it has just finished phase 1

SCRATCH = layout(
    child_cubes=(np.int64, (BATCH * LETTERS,)),
    child_names=(np.uint16, (BATCH * LETTERS,)),  # 64 * parent + letter
    child_levels=(np.int8, (BATCH * LETTERS,)),
    pre_slots=(np.uint8, (MAX_LETTERS * LETTERS, SLOTS)),
    slots=(np.uint8, (2, SLOTS)),
)


@kernel
def explore(
    c: Record,
    guide: Record,
    search: Record,
    s: Record,
    stack: Array,
    pre_stack: Array,
    end_stack: Array,
    until: int,
) -> bool:
    """Go on through one direction within its limit, until the work count reaches `until`. True when it is through."""
    batch = stack[-BATCH:]
    while search.work < until:
        if search.height < BATCH and search.pre_height:
            _expand_pre_move(c, guide, search, s, stack, pre_stack)
            continue
        count = min(search.height, BATCH)
        if not count:
            return True
        search.height -= count
        search.work += count
        for at in range(count):
            batch[at] = stack[search.height + at]
            if batch[at].cube & _ARRIVED:
                finish(c, guide, search, batch[at], end_stack)
        _expand(c, guide, search, s, stack, batch, count)
    return False


@inline
def _expand(c: Record, guide: Record, search: Record, s: Record, stack: Array, batch: Array, count: int) -> None:
    """List the children, then look them all up, then stack those that fit the limit."""
    tariff, children = search.direction & 1, 0
    for at in range(count):
        node = batch[at]
        room = min(search.limit - node.spent, FORBIDDEN - 1) if node.length < _LONGEST else -1
        prices, seen = guide.price[tariff, node.state], c.move_seen[c.symmetry_product[node.frame, node.cube & 63]]
        for axis in range(3):
            if axis == guide.axis[tariff, node.state]:
                continue
            for turns in range(3):
                s.child_cubes[children] = phase1_step(c, node.cube, seen[3 * axis + 9 + turns])
                s.child_names[children] = 64 * at + 16 * axis + turns + 1
                children += prices[16 * axis + turns + 1] <= room
                cube, letter = phase1_step(c, node.cube, seen[3 * axis + turns]), 16 * axis + 4 * turns + 4
                s.child_cubes[children], s.child_names[children] = cube, 64 * at + letter
                children += prices[letter] <= room
                seen_then = c.move_seen[c.symmetry_product[node.frame, cube & 63]]
                for more in range(3):
                    if prices[letter + more + 1] <= min(room, _DEAREST_PAIR):
                        s.child_cubes[children] = phase1_step(c, cube, seen_then[3 * axis + 9 + more])
                        s.child_names[children] = 64 * at + letter + more + 1
                        children += 1
    for child in range(children):
        s.child_levels[child] = _level(guide, s.child_cubes[child])
    for child in range(children):
        node, own = batch[s.child_names[child] >> 6], s.child_names[child] & 63
        if node.spent + guide.price[tariff, node.state, own] + _NEED[s.child_levels[child]] <= search.limit:
            stack[search.height] = node
            new, letter, cube = stack[search.height], guide.letter_seen[node.frame, own], s.child_cubes[child]
            search.height += 1
            pay(c, guide, tariff, new, letter)
            new.corners = turned(guide, c.corners_move, node.corners, letter)
            new.quad = turned(guide, c.quad_move, node.quad, letter)
            new.u_quad = turned(guide, c.quad_move, node.u_quad, letter)
            new.d_quad = turned(guide, c.quad_move, node.d_quad, letter)
            new.cube = cube | _ARRIVED * (cube >> 6 == 0 and node.cube >> 6 & 0xFFFFFFF != 0)


@inline
def _level(guide: Record, cube: int) -> int:
    """As `phase1_distance`, which numba warns about when it is given a second kind of record."""
    return nibble(guide.distance, phase1_index(cube))


@inline
def _put_in_front(facets: Array, slots: Array, result: Array) -> None:
    for slot in range(SLOTS):
        result[slot] = facets[slots[slot]]


@inline
def _expand_pre_move(c: Record, guide: Record, search: Record, s: Record, stack: Array, pre_stack: Array) -> None:
    """Start phase 1 behind each next pre-move, and stack those that leave room for more."""
    search.pre_height -= 1
    search.work += 1
    pre_stack[-1] = pre_stack[search.pre_height]
    node, slots, tariff = pre_stack[-1], s.slots[0], 1 - (search.direction & 1)
    for slot in range(SLOTS):
        slots[slot] = s.pre_slots[search.pre_height, slot]
    prices, own = guide.price[tariff, node.state], guide.letter_unseen[node.frame]
    room = min(search.limit - _LEAST_PHASE1 - node.spent, FORBIDDEN - 1)
    for letter in range(LETTERS):
        if prices[own[letter]] + NAT <= room and node.length < _LONGEST // 2:
            _put_in_front(guide.letter_facets[guide.inverse[letter]], slots, s.pre_slots[search.pre_height])
            pre_stack[search.pre_height] = node
            pay(c, guide, tariff, pre_stack[search.pre_height], letter)
            search.pre_height += 1
    # Letters that differ by half turns start the same phase 1, and one that phase 2 can make starts no new one.
    for letter in _NEW_STARTS:
        stack[search.height] = node
        root, price = stack[search.height], FORBIDDEN
        for half in range(len(HALVES)):
            root.surcharge[half] = prices[own[letter ^ HALVES[half]]] if letter else FORBIDDEN
            price = min(price, root.surcharge[half])
        if letter == 0 and node.length == 0:
            root.surcharge[0] = price = 0
        elif price > room:
            continue
        for half in range(len(HALVES)):
            root.surcharge[half] -= price if root.surcharge[half] < FORBIDDEN else 0
        _put_in_front(guide.letter_facets[guide.inverse[letter]], slots, s.slots[1])
        root.spent, root.cube = node.spent + price, phase1_node(c, s.slots[1])
        search.work += 1
        if root.spent + _NEED[_level(guide, root.cube)] <= search.limit:
            begin(root, search.direction)
            root.path[node.length] = letter
            root.length = root.pre_length = node.length + (letter != 0)
            root.corners = corners_of(s.slots[1])
            for first in range(U_EDGES, SLOTS, 4):  # the three quads, through one compilation of `quad_of`
                root.u_quad, root.d_quad, root.quad = root.d_quad, root.quad, quad_of(s.slots[1], first)
            root.cube |= _ARRIVED * (root.cube >> 6 == 0)
            search.height += 1
