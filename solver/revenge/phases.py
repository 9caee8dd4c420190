"""One phase's search: every way to take a candidate to the phase's goal, with exactly so many moves in all.

It is one round of IDA*, and the same for each phase. The centres' table says which moves are worth trying. Phase 2 then
tests the wings after its last move, and phase 3 asks their table after every move.
"""

from functools import cache

import numpy as np

from ..intrinsics import LANES, lowest_bit, permute
from ..kernels import Array, inline, int64, kernel
from ..store import Record, blank, layout
from .centres import centre_distance, moved, moves_within_reach, pattern_of
from .pairing import FARTHEST, ask_for_pairing, can_be_paired, pairing_distance, pairing_index
from .pieces import ALL_MOVES, CENTRES, MOVE_COUNT, NO_MOVE, PHASE_MOVES, PHASES, WINGS, move_cubes

LONGEST = 40  # more moves than the three phases can need together

# A cube on its way through the phases.
CANDIDATE = layout(
    cube=(np.uint8, (2, LANES)),
    moves=(np.uint8, (LONGEST,)),
    length=np.uint8,
    ends=(np.uint8, (PHASES,)),  # its length after each phase
    bound=np.uint8,  # the least length at which it could end its next phase
    start=np.uint8,  # how the cube was held: see search.py
)

# A level of the stack is a node on the way from the candidate.
STACK = layout(
    nodes=np.int64,
    patterns=(np.int64, (LONGEST,)),
    wings=(np.uint8, (LONGEST, LANES)),
    to_try=(np.int64, (LONGEST,)),  # sets of moves, with a bit for each
    moves=(np.int64, (LONGEST,)),
    # Room for a node's children.
    child=(np.uint8, (LANES,)),
    indices=(np.int64, (MOVE_COUNT,)),
)

_RULES = layout(
    cubes=(np.uint8, (MOVE_COUNT + 1, 2, LANES)),
    may_follow=(np.int64, (PHASES, MOVE_COUNT + 1)),
    may_end=(np.int64, (PHASES,)),
)

Tables = tuple[Array, Array, Array]  # the move rules, the centres and the pairings, each inside an array of one


@cache
def move_rules() -> Array:
    """Turns about one axis can be made in any order, so only one order is tried."""
    rules = blank(_RULES)
    rules["cubes"] = move_cubes()
    axes = ["URFDLB".index(move.face) % 3 for move in ALL_MOVES] + [None]
    for phase, moves in enumerate(PHASE_MOVES[:PHASES]):
        for last, axis in enumerate(axes):
            following = (move for move in moves if axes[move] != axis or move // 3 > last // 3)
            rules["may_follow"][phase, last] = sum(1 << move for move in following)
        # A last move that the next phase can make is left to that phase.
        rules["may_end"][phase] = sum(1 << move for move in moves if move not in PHASE_MOVES[phase + 1])
    return rules.base


@kernel
def set_bounds(tables: Tables, phase: int, candidates: Array) -> None:
    for number in range(len(candidates)):
        candidate = candidates[number]
        distance = centre_distance(tables[1][0], phase, pattern_of(phase, candidate.cube))
        if phase == 2:
            distance = max(distance, pairing_distance(tables[2][0], pairing_index(candidate.cube[WINGS])))
        candidate.bound = candidate.length + distance


@kernel
def extend(tables: Tables, phase: int, candidates: Array, length: int, stacks: Array, found: Array) -> int:
    """Fill `found` with what becomes of these candidates, none of whose bounds is over `length`. Returns how many."""
    rules, centres, stack, count = tables[0][0], tables[1][0], stacks[0], 0
    for number in range(len(candidates)):
        candidate = candidates[number]
        first = level = int64(candidate.length)
        if first == length:
            if count < len(found) and (phase != 1 or can_be_paired(candidate.cube[WINGS])):
                _record(rules, phase, candidate, stack, length, found[count])
                count += 1
            continue

        stack.patterns[first] = pattern_of(phase, candidate.cube)
        permute(stack.wings[first], candidate.cube[WINGS], rules.cubes[NO_MOVE, WINGS])
        last_move = int64(candidate.moves[first - 1]) if first else NO_MOVE
        stack.to_try[first] = _moves_to_try(tables, phase, stack, first, length - first - 1, last_move)
        while level >= first and count < len(found):
            if not stack.to_try[level]:
                level -= 1
                continue
            move = stack.moves[level] = lowest_bit(stack.to_try[level])
            stack.to_try[level] &= stack.to_try[level] - 1
            if level + 1 == length:
                _record(rules, phase, candidate, stack, length, found[count])
                count += 1
                continue
            stack.patterns[level + 1] = moved(centres.moves, phase, stack.patterns[level], move)
            permute(stack.wings[level + 1], stack.wings[level], rules.cubes[move, WINGS])
            level += 1
            stack.to_try[level] = _moves_to_try(tables, phase, stack, level, length - level - 1, move)
    return count


@inline
def _moves_to_try(tables: Tables, phase: int, stack: Record, level: int, moves_left: int, last_move: int) -> int:
    """Those after which the goal may be `moves_left` away. If that is none, they do reach it."""
    rules, centres, pairings = tables[0][0], tables[1][0], tables[2][0]
    stack.nodes += 1
    moves = rules.may_follow[phase, last_move] & moves_within_reach(centres, phase, stack.patterns[level], moves_left)
    if not moves_left:
        moves &= rules.may_end[phase]

    if phase == 1 and not moves_left:
        rest = moves
        while rest:
            move, rest = lowest_bit(rest), rest & (rest - 1)
            permute(stack.child, stack.wings[level], rules.cubes[move, WINGS])
            if not can_be_paired(stack.child):
                moves ^= 1 << move
    elif phase == 2 and moves_left < FARTHEST:
        rest = moves
        while rest:  # the entries lie far apart, so all are asked for before any is read
            move, rest = lowest_bit(rest), rest & (rest - 1)
            permute(stack.child, stack.wings[level], rules.cubes[move, WINGS])
            stack.indices[move] = pairing_index(stack.child)
            ask_for_pairing(pairings, stack.indices[move])
        rest = moves
        while rest:
            move, rest = lowest_bit(rest), rest & (rest - 1)
            if pairing_distance(pairings, stack.indices[move]) > moves_left:
                moves ^= 1 << move
    return moves


@inline
def _record(rules: Record, phase: int, candidate: Record, stack: Record, length: int, result: Record) -> None:
    """The candidate, after the moves on the stack."""
    for row in (CENTRES, WINGS):
        permute(result.cube[row], candidate.cube[row], rules.cubes[NO_MOVE, row])
        for level in range(candidate.length, length):
            permute(result.cube[row], result.cube[row], rules.cubes[stack.moves[level], row])
    for level in range(length):
        result.moves[level] = int64(candidate.moves[level]) if level < candidate.length else stack.moves[level]
    for each in range(PHASES):
        result.ends[each] = int64(candidate.ends[each]) if each < phase else length
    result.length, result.start = length, candidate.start
