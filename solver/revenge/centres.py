"""What each phase asks of the centres and of parity, with an exact table of the moves that this takes.

A phase tells only two kinds of centre apart, marked and unmarked, so its centres are a *pattern* of 24 bits. A 25th
bit is its parity. Some moves always change that bit, and the others never do.

    phase   marked colours   parity                                      patterns
    1       R and L          none                                        735,471
    2       U, D and R       of the wings                                1,801,800
    3       U, F and R       of the corners and the edges together       117,600

For each pattern the table has its distance from the goal, and which moves lower it or leave it level. So the search
never looks at a child that the centres rule out.
"""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from ..intrinsics import LANES
from ..kernels import Array, accessor, inline, int64, kernel
from ..store import Progress, Record, Table, layout
from .pieces import (
    CENTRE_COUNT,
    CENTRE_FACES,
    CENTRES,
    EDGE_COUNT,
    FIRST_CORNER,
    MOVE_COUNT,
    PHASE_MOVES,
    PHASES,
    SECOND_HALF,
    WINGS,
    move_cubes,
    rotations,
)

# For each phase, a bit for each centre that it marks.
_MARKED = tuple(sum(0b1111 << 4 * CENTRE_FACES.index(face) for face in faces) for faces in ("RL", "UDR", "UFR"))
_PARITY_BIT = CENTRE_COUNT
_LOW_BITS = 16  # those of U, D, F and B
_MOST_PATTERNS = comb(16, 8) * comb(8, 4) * 2

# The fields of an entry. The first two are sets of moves.
_LEVEL, _DISTANCE = MOVE_COUNT, 2 * MOVE_COUNT
_EVERY_MOVE = (1 << MOVE_COUNT) - 1


@inline
def pattern_of(phase: int, cube: Array) -> int:
    pattern = parity = 0
    for slot in range(CENTRE_COUNT):
        pattern |= ((_MARKED[phase] >> int64(cube[CENTRES, slot])) & 1) << slot
    if phase == 1:
        parity = _parity(cube[WINGS], 0, LANES, LANES)
    elif phase == 2:
        parity = _parity(cube[CENTRES], FIRST_CORNER, LANES, LANES) ^ _parity(cube[WINGS], 0, EDGE_COUNT, SECOND_HALF)
    return pattern | parity << _PARITY_BIT


@inline
def _parity(row: Array, start: int, end: int, modulus: int) -> int:
    """Of the number of pairs that are out of order."""
    parity = 0
    for later in range(start, end):
        for earlier in range(start, later):
            parity ^= int64(row[earlier] & (modulus - 1) > row[later] & (modulus - 1))
    return parity


@accessor
def moved(moves: Array, phase: int, pattern: int, move: int) -> int:
    """The table's `moves` has what a move makes of each of a pattern's three bytes, with the parity in the last."""
    low, middle, high = pattern & 255, (pattern >> 8) & 255, pattern >> 16
    return moves[phase, move, 0, low] + moves[phase, move, 1, middle] + moves[phase, move, 2, high]


@accessor
def _index(starts: Array, ranks: Array, phase: int, pattern: int) -> int:
    return starts[phase, pattern >> _LOW_BITS] + ranks[pattern & ((1 << _LOW_BITS) - 1)]


@inline
def centre_distance(table: Record, phase: int, pattern: int) -> int:
    return table.entries[phase, _index(table.starts, table.ranks, phase, pattern)] >> _DISTANCE


@inline
def moves_within_reach(table: Record, phase: int, pattern: int, moves_left: int) -> int:
    """The set of moves after which the goal is at most `moves_left` away."""
    entry = table.entries[phase, _index(table.starts, table.ranks, phase, pattern)]
    distance, lowering, level = entry >> _DISTANCE, entry & _EVERY_MOVE, (entry >> _LEVEL) & _EVERY_MOVE
    if distance > moves_left:
        return lowering
    return lowering | level if distance == moves_left else _EVERY_MOVE


@kernel
def _pattern_of(phase: int, cube: Array) -> int:
    return pattern_of(phase, cube)


def _fill(table: Record, progress: Progress) -> None:
    marks = np.array([low.bit_count() for low in range(1 << _LOW_BITS)])
    for count in range(_LOW_BITS + 1):
        table["ranks"][marks == count] = range(comb(_LOW_BITS, count))
    for phase in range(PHASES):
        _fill_starts(table["starts"][phase], phase)
        _fill_moves(table["moves"][phase], phase)
        _fill_entries(table, phase)
        progress((phase + 1) / PHASES)


def _fill_starts(starts: np.ndarray, phase: int) -> None:
    """Patterns that share their high bits are numbered together. After phase 1, R and L always hold four marks."""
    count = 0
    for high in range(len(starts) if phase else 256):
        marks = (high & 255).bit_count()
        if not phase or marks == 4:
            starts[high] = count
            count += comb(_LOW_BITS, _MARKED[phase].bit_count() - marks)


def _fill_moves(moves: np.ndarray, phase: int) -> None:
    values = np.arange(moves.shape[-1])
    for move in PHASE_MOVES[phase]:
        cube = move_cubes()[move]
        for slot, source in enumerate(cube[CENTRES, :CENTRE_COUNT].tolist()):
            moves[move, source // 8] |= ((values >> source % 8) & 1) << slot
        moves[move, 2] |= ((values >> 8) ^ (_pattern_of(phase, cube) >> _PARITY_BIT)) << _PARITY_BIT


def _fill_entries(table: Record, phase: int) -> None:
    # The goal is whatever the next phase's moves make of the solved cube, held in any way that this phase allows.
    upright = (cube for faces, cube in rotations().items() if faces[1] in "RL" and (phase < 2 or faces[0] in "UD"))
    solved = np.array([_pattern_of(phase, cube) for cube in upright])
    goals = np.concatenate([*_levels(table, phase, solved, [*{*PHASE_MOVES[phase + 1]} & {*PHASE_MOVES[phase]}])])

    levels = [*_levels(table, phase, goals, PHASE_MOVES[phase])]
    distances = np.zeros(_MOST_PATTERNS, np.uint8)
    for distance, patterns in enumerate(levels):
        distances[_indices(table, phase, patterns)] = distance
    for distance, patterns in enumerate(levels):
        entries = np.full(len(patterns), distance << _DISTANCE)
        for move in PHASE_MOVES[phase]:
            after = distances[_indices(table, phase, moved(table["moves"], phase, patterns, move))]
            entries[after < distance] |= 1 << move
            entries[after == distance] |= 1 << (_LEVEL + move)
        table["entries"][phase, _indices(table, phase, patterns)] = entries


def _levels(table: Record, phase: int, patterns: np.ndarray, moves: Sequence[int]) -> Iterator[np.ndarray]:
    """Breadth-first search: the patterns that are 0, 1, 2 and more moves from these."""
    seen, patterns = np.zeros(_MOST_PATTERNS, bool), np.unique(patterns)
    seen[_indices(table, phase, patterns)] = True
    while len(patterns):
        yield patterns
        found = []
        for move in moves:
            after = moved(table["moves"], phase, patterns, move)
            indices = _indices(table, phase, after)
            found.append(after[~seen[indices]])
            seen[indices] = True
        patterns = np.concatenate(found)


def _indices(table: Record, phase: int, patterns: np.ndarray) -> np.ndarray:
    return _index(table["starts"], table["ranks"], phase, patterns)


_FIELDS = layout(
    moves=(np.int64, (PHASES, MOVE_COUNT, 3, 512)),
    starts=(np.int64, (PHASES, 512)),  # the first index of the patterns that have these high bits
    ranks=(np.uint16, (1 << _LOW_BITS,)),  # of the low bits, among all that have as many marks
    entries=(np.int64, (PHASES, _MOST_PATTERNS)),
)
CENTRE_TABLE = Table("4x4-centres", 1, _FIELDS, _fill, scratch=80_000_000)
