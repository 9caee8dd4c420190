"""Pairing the wings, with a table of the moves that this takes.

Phase 3's moves never take a wing out of its *half*, which is 12 of the 24 slots, one at each edge. So phase 2 must
leave the two wings of every edge in different halves. Then all that matters is where each wing's partner is: a
permutation of 12, which phase 2 has made even. The table has all 239,500,800 of them, at four bits each.

It is filled by breadth-first search to `_DEEPEST` moves. All the rest count as one move more, which nearly all are.
"""

from math import factorial

import numpy as np

from ..intrinsics import LANES, permute, prefetch
from ..kernels import Array, inline, int64, kernel
from ..store import Progress, Record, Table, layout
from .pieces import EDGE_COUNT, MOVE_COUNT, PHASE_MOVES, SECOND_HALF, WINGS, move_cubes

PAIRINGS = factorial(EDGE_COUNT) // 2
_DEEPEST = 10
FARTHEST = _DEEPEST + 1  # an entry is this less the distance, so that an empty one needs no filling
_EDGE = SECOND_HALF - 1  # the bits of a wing's number that say which edge it is part of
_COUNTING = 0xBA9876543210  # twelve numbers of four bits each
_ONES = 0x111111111111
_PIECES_OF_WORK = 50  # in each round of the search, so that Ctrl-C is heard


@inline
def can_be_paired(wings: Array) -> bool:
    """The wings' part of phase 2's goal. An odd number in the wrong half would leave one edge flipped."""
    edges = misplaced = 0
    for slot in range(EDGE_COUNT):
        edges |= 1 << int64(wings[slot] & _EDGE)
        misplaced ^= int64(wings[slot])
    return edges == (1 << EDGE_COUNT) - 1 and misplaced < SECOND_HALF


@inline
def pairing_index(wings: Array) -> int:
    """The Lehmer code of the partners' places: each digit is a place's rank among those not used yet."""
    places = 0
    for slot in range(EDGE_COUNT):
        places |= slot << 4 * int64(wings[SECOND_HALF + slot] & _EDGE)
    index, ranks = 0, _COUNTING
    for slot in range(EDGE_COUNT - 2):  # parity settles the last two
        place = (places >> 4 * int64(wings[slot] & _EDGE)) & 15
        index = index * (EDGE_COUNT - slot) + ((ranks >> 4 * place) & 15)
        ranks -= _ONES << 4 * (place + 1)
    return index


@inline
def _set_wings(wings: Array, index: int) -> None:
    """The reverse of `pairing_index`."""
    digits = total = 0
    for base in range(3, EDGE_COUNT + 1):
        digits, total, index = digits << 4 | index % base, total + index % base, index // base
    digits |= (total & 1) << 4 * (EDGE_COUNT - 2)
    unused = _COUNTING
    for slot in range(EDGE_COUNT):
        at = 4 * ((digits >> 4 * slot) & 15)
        wings[slot] = wings[SECOND_HALF + ((unused >> at) & 15)] = slot
        unused = unused & ((1 << at) - 1) | (unused >> (at + 4)) << at


@inline
def pairing_distance(table: Record, index: int) -> int:
    return FARTHEST - ((table.entries[index >> 1] >> 4 * (index & 1)) & 15)


@inline
def ask_for_pairing(table: Record, index: int) -> None:
    prefetch(table.entries, index >> 1)


@kernel
def _expand(tables: Array, moves: Array, rooms: Array, distance: int, start: int, end: int) -> None:
    """Give the next distance to each new neighbour of the pairings that have this one."""
    table, room = tables[0], rooms[0]
    for index in range(start, end):
        if pairing_distance(table, index) != distance:
            continue
        _set_wings(room.before, index)
        for move in range(len(moves)):
            permute(room.after, room.before, moves[move])
            room.indices[move] = pairing_index(room.after)
            ask_for_pairing(table, room.indices[move])
        for move in range(len(moves)):
            neighbour = room.indices[move]
            if pairing_distance(table, neighbour) == FARTHEST:
                table.entries[neighbour >> 1] |= (FARTHEST - distance - 1) << 4 * (neighbour & 1)


_ROOM = layout(before=(np.uint8, (LANES,)), after=(np.uint8, (LANES,)), indices=(np.int64, (MOVE_COUNT,)))


def _fill(table: Record, progress: Progress) -> None:
    table["entries"][0] = FARTHEST  # the paired wings
    tables, moves, room = table["entries"].view(_FIELDS), move_cubes()[PHASE_MOVES[2], WINGS], np.zeros(1, _ROOM)
    each = PAIRINGS // _PIECES_OF_WORK
    for distance in range(_DEEPEST):
        for start in range(0, PAIRINGS, each):
            _expand(tables, moves, room, distance, start, start + each)
            progress(3 ** (distance + (start + each) / PAIRINGS - _DEEPEST))  # each round takes longer than the last


_FIELDS = layout(entries=(np.uint8, (PAIRINGS // 2,)))
PAIRING_TABLE = Table("4x4-wings", 1, _FIELDS, _fill)
