"""A branch of the phase-1 search. It carries all that is known of it, so that branches can be visited in any order.

word 0     its phase-1 node, and above that the fields at the shifts below
word 1, 2  its first twelve moves and any more, five bits each under a leading 1, the latest lowest
word 3     its pre-moves likewise, as they stand in an answer
"""

from .facets import UPRIGHT
from .kernels import Array, inline
from .store import Record

DISTANCE = 34  # to the end of phase 1
LEFT = 39  # the moves that phase 1 must still take
FACE = 44  # of the last move
FETCHED = 47  # whether its children's distances have been asked for
DIRECTION = 48
DEPTH = 51


@inline
def trace_four(c: Record, problem: Record, branch: Array, slot: int, pieces: Array) -> None:
    """The pieces in four slots at a leaf, as octal digits, for each way round of the inner pre-move.

    Following four slots back through the moves reads only tiny tables, so it beats carrying coordinates along.
    """
    p, q, r, t = 4 * slot, 4 * slot + 4, 4 * slot + 8, 4 * slot + 12
    moves, later = branch[2], branch[1]
    for _ in range(2):
        while moves > 1:
            to = c.move_facets[moves & 31]
            p, q, r, t, moves = to[p], to[q], to[r], to[t], moves >> 5
        moves = later
    to = problem.slots[branch[0] >> DIRECTION & 7]
    p, q, r, t, moves, inner = to[p >> 2], to[q >> 2], to[r >> 2], to[t >> 2], branch[3], 0
    while moves > 1:
        inner = moves & 31
        to = c.move_facets[inner]
        p, q, r, t, moves = to[p], to[q], to[r], to[t], moves >> 5
    to = c.move_facets[inner + 1]  # a half turn more
    for way in range(2):
        pieces[way] = (p & 28) << 7 | (q & 28) << 4 | (r & 28) << 1 | (t & 28) >> 2
        p, q, r, t = to[p], to[q], to[r], to[t]


@inline
def write_answer(c: Record, branch: Array, way: int, second_phase: Array, ending: int, answer: Array) -> int:
    """Spell out a leaf and its `ending` moves of phase 2, last move first, as moves of the cube that was given."""
    direction, length = branch[0] >> DIRECTION & 7, (branch[0] >> DEPTH) + ending
    before, second, first = branch[3], branch[2], branch[1]
    for at in range(length):
        if before > 1:
            move, before = (before & 31) + 2 * way * (before < 64), before >> 5
        elif ending:
            move, ending = second_phase[ending - 1], ending - 1
        elif second > 1:
            move, second = second & 31, second >> 5
        else:
            move, first = first & 31, first >> 5
        move = c.move_unseen[UPRIGHT * (direction >> 1), move]
        if direction & 1:
            answer[at] = move + 2 - 2 * (move % 3)
        else:
            answer[length - 1 - at] = move
    return length
