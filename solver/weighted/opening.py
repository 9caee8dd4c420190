"""Pre-moves, and heads: the first letters of phase 1, each of which is looked up among the tails.

Pre-moves are the answer's last letters, put in front of the cube; the opposite tariff prices them. With them, and with
the six directions, the cheap stretch of phase 2 may lie anywhere in the answer.
"""

import numpy as np

from ..coordinates import U_EDGES, corners_of, quad_of
from ..distances import phase1_index, phase1_node
from ..facets import SLOTS
from ..kernels import Array, inline, kernel, prefetch
from ..store import Record, layout
from .endgame import MAX_LETTERS, SLACK, begin, finish, pay, turned, within
from .letters import HALVES, LETTERS
from .tails import MAX_TAIL, PRICE, SPELLING, letter_after, stepped
from .tariff import FORBIDDEN, NAT

BATCH = 32  # nodes that are expanded together, so that their look-ups in the big table overlap
_LONGEST = MAX_LETTERS - MAX_TAIL - 2
_LEAST_HEAD = 4 * NAT  # a start is dear to work out, so pre-moves must leave room for some heads
_NEW_STARTS = (0, 17, 20, 21, 33, 36, 37)  # no pre-move, then L, R, both, B, F and both

SCRATCH = layout(
    head_cubes=(np.int64, (BATCH * LETTERS,)),
    head_names=(np.uint16, (BATCH * LETTERS,)),  # 64 * parent + letter
    inner_cubes=(np.int64, (BATCH * LETTERS,)),
    inner_names=(np.uint16, (BATCH * LETTERS,)),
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
        for at in range(count):
            batch[at] = stack[search.height + at]
        heads, hits = _expand(c, guide, search, s, stack, batch, count), 0
        search.work += count + heads
        for head in range(heads):
            index = phase1_index(s.head_cubes[head])
            s.head_cubes[hits], s.head_names[hits] = s.head_cubes[head], s.head_names[head]
            hits += guide.blocks[index >> 5, 0] >> (index & 31) & 1 | (index == 0)
        for hit in range(hits):
            prefetch(guide.tails, guide.blocks[phase1_index(s.head_cubes[hit]) >> 5, 1])
        for hit in range(hits):
            _join(c, guide, search, batch[s.head_names[hit] >> 6], s.head_names[hit] & 63, s.head_cubes[hit], end_stack)
    return False


@inline
def _expand(c: Record, guide: Record, search: Record, s: Record, stack: Array, batch: Array, count: int) -> int:
    """List the heads that are new in this round, and stack those that leave room for more. Returns how many heads."""
    tariff, heads, inner = search.direction & 1, 0, 0
    for at in range(count):
        node = batch[at]
        if node.length == node.pre_length and node.floor < 0:
            s.head_cubes[heads], s.head_names[heads] = node.cube, 64 * at
            heads += 1
        state, seen, parent = np.int64(node.state), guide.letter_seen[node.frame], node.cube
        room, tried = min(search.limit - node.spent, FORBIDDEN - 1), node.floor - node.spent
        for own in guide.by_price[tariff, state]:
            price = np.int64(guide.price[tariff, state, own])
            if price > room:
                break
            cube = stepped(c, guide, parent, seen[own])
            s.head_cubes[heads], s.head_names[heads] = cube, 64 * at + seen[own]
            heads += price > tried
            s.inner_cubes[inner], s.inner_names[inner] = cube, 64 * at + seen[own]
            inner += price + guide.cheapest[tariff, guide.following[tariff, state, own]] <= room
    for head in range(heads):
        prefetch(guide.blocks, phase1_index(s.head_cubes[head]) >> 5 << 1)
    for at in range(inner):
        stack[search.height] = batch[s.inner_names[at] >> 6]
        node = stack[search.height]
        node.cube = s.inner_cubes[at]
        _add(c, guide, tariff, node, s.inner_names[at] & 63)
        for turn in (0, 17):
            prefetch(c.flip_slice_class_move, 18 * (node.cube >> 18) + turn)
        search.height += node.length < _LONGEST
    return heads


@inline
def _add(c: Record, guide: Record, tariff: int, node: Record, letter: int) -> None:
    pay(c, guide, tariff, node, letter)
    node.corners = turned(guide, c.corners_move, node.corners, letter)
    node.quad = turned(guide, c.quad_move, node.quad, letter)


@inline
def _join(c: Record, guide: Record, search: Record, node: Record, step: int, cube: int, end_stack: Array) -> None:
    """Try each tail of the head that is `node` and the letter `step`, if that is not 0."""
    index, tariff, unseen = phase1_index(cube), search.direction & 1, guide.letter_unseen[cube & 63]
    corners, quad, spent = node.corners, node.quad, node.spent
    if step:
        corners, quad = turned(guide, c.corners_move, corners, step), turned(guide, c.quad_move, quad, step)
        spent += guide.price[tariff, node.state, guide.letter_unseen[node.frame, step]]
    if not index:
        if not step:
            finish(c, guide, search, node, end_stack)
        return
    axis = node.path[max(node.pre_length - 1, 0)] >> 4
    for at in range(guide.blocks[index >> 5, 1], guide.blocks[(index >> 5) + 1, 1]):
        tail = guide.tails[at]
        seen, spelling = tail >> SPELLING & 63, tail >> SPELLING + 6 & 2**45 - 1
        if (tail ^ index) & 31 or (step and unseen[seen] >> 4 == step >> 4):
            continue
        search.work += 8
        near_corners, near_quad = corners, quad
        while spelling:
            near_corners = turned(guide, c.corners_move, near_corners, unseen[seen])
            near_quad = turned(guide, c.quad_move, near_quad, unseen[seen])
            seen, spelling = letter_after(seen, spelling), spelling >> 5
        for half in HALVES:
            last = unseen[seen] ^ half
            room = search.best + SLACK - spent - (tail >> PRICE & 255) - guide.alone[last]
            end_corners = turned(guide, c.corners_move, near_corners, last)
            order = turned(guide, c.quad_move, near_quad, last)
            hopeful = False
            for first in range(len(HALVES)):
                behind = guide.corners_behind[axis, first, end_corners], guide.order_behind[axis, first, order]
                hopeful |= within(c, guide, *behind, room - node.surcharge[first])
            if hopeful:
                _finish_tail(c, guide, search, node, step, unseen, tail, half, end_stack)


@inline
def _finish_tail(
    c: Record, guide: Record, search: Record, node: Record, step: int, unseen: Array, tail: int, half: int, stack: Array
) -> None:
    stack[-3] = node
    leaf, seen, spelling = stack[-3], tail >> SPELLING & 63, tail >> SPELLING + 6 & 2**45 - 1
    search.work += 8
    if step:
        _add(c, guide, search.direction & 1, leaf, step)
    while spelling:
        _add(c, guide, search.direction & 1, leaf, unseen[seen])
        seen, spelling = letter_after(seen, spelling), spelling >> 5
    _add(c, guide, search.direction & 1, leaf, unseen[seen] ^ half)
    for at in range(leaf.pre_length, leaf.length):
        leaf.u_quad = turned(guide, c.quad_move, leaf.u_quad, leaf.path[at])
        leaf.d_quad = turned(guide, c.quad_move, leaf.d_quad, leaf.path[at])
    finish(c, guide, search, leaf, stack)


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
        root.floor = search.floor if search.floor >= (root.spent + _LEAST_HEAD if letter else 0) else -1
        begin(root, search.direction)
        root.path[node.length] = letter
        root.length = root.pre_length = node.length + (letter != 0)
        root.corners = corners_of(s.slots[1])
        for first in range(U_EDGES, SLOTS, 4):  # the three quads, through one compilation of `quad_of`
            root.u_quad, root.d_quad, root.quad = root.d_quad, root.quad, quad_of(s.slots[1], first)
        search.work += 8
        search.height += 1
