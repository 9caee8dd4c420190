"""Pre-moves: the answer's last letters, put in front of the cube, and priced by the opposite tariff.

With them, and with the six directions, the cheap stretch of phase 2 may lie anywhere in the answer.
"""

import numpy as np

from ..coordinates import U_EDGES, corners_of, quad_of
from ..distances import phase1_node
from ..facets import SLOTS
from ..kernels import Array, inline, kernel
from ..store import Record, layout
from .endgame import MAX_LETTERS, begin, pay
from .heads import MAX_HEAD
from .letters import HALVES, LETTERS
from .meeting import MEETING_FIELDS, meet
from .tails import MAX_TAIL
from .tariff import FORBIDDEN, NAT

_MAX_PRE_MOVES = MAX_LETTERS - MAX_HEAD - MAX_TAIL - 2
_LEAST_HEAD = 4 * NAT  # a start is dear to work out, so pre-moves must leave room for some heads
_NEW_STARTS = (0, 17, 20, 21, 33, 36, 37)  # no pre-move, then L, R, both, B, F and both

SCRATCH = layout(**MEETING_FIELDS, pre_slots=(np.uint8, (MAX_LETTERS * LETTERS, SLOTS)), slots=(np.uint8, (2, SLOTS)))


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
    while search.work < until:
        if search.height:
            search.height -= 1
            meet(c, guide, search, s, stack[search.height], end_stack)
        elif search.pre_height:
            _expand_pre_move(c, guide, search, s, stack, pre_stack)
        else:
            return True
    return False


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
    room = min(search.limit - _LEAST_HEAD - node.spent, FORBIDDEN - 1)
    for letter in range(LETTERS):
        if prices[own[letter]] + NAT <= room and node.length < _MAX_PRE_MOVES:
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
        root.is_new = search.floor < (root.spent + _LEAST_HEAD if letter else 0)
        begin(root, search.direction)
        root.path[node.length] = letter
        root.length = root.pre_length = node.length + (letter != 0)
        root.corners = corners_of(s.slots[1])
        for first in range(U_EDGES, SLOTS, 4):  # the three quads, through one compilation of `quad_of`
            root.u_quad, root.d_quad, root.quad = root.d_quad, root.quad, quad_of(s.slots[1], first)
        for slot in range(SLOTS):
            root.pieces[slot] = s.slots[1, slot] >> 2
        search.work += 24
        search.height += 1
