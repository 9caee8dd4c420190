"""How many legal 3x3 cubes have certain stickers, by plain backtracking that shares nothing with the classifier."""

from collections import Counter
from itertools import combinations

from cubebot.cube import FACES
from cubebot.cube.geometry import CORNER_STICKERS, EDGE_STICKERS

HIDDEN = "?"


def count_legal_cubes(letters):
    """`letters` are those of a state, with HIDDEN for each sticker that may have any colour."""
    corners, edges = (_fillings_by_parity(letters, slots) for slots in (CORNER_STICKERS[3], EDGE_STICKERS))
    return sum(corners[parity] * edges[parity] for parity in (0, 1))


def _fillings_by_parity(letters, slots):
    """The number of ways to fill these slots whose twists cancel out, for even and for odd permutations."""
    sides = len(slots[0])
    pieces = [[FACES[sticker // 9] for sticker in slot] for slot in slots]

    def fits(slot, piece, twist):
        return all(letters[at] in (HIDDEN, pieces[piece][(side + twist) % sides]) for side, at in enumerate(slot))

    fillings = [((), 0)]  # the pieces so far, and their total twist
    for slot in slots:
        options = [(piece, twist) for piece in range(len(pieces)) for twist in range(sides) if fits(slot, piece, twist)]
        fillings = [
            ((*placed, piece), total + twist)
            for placed, total in fillings
            for piece, twist in options
            if piece not in placed
        ]
    return Counter(
        sum(first > second for first, second in combinations(placed, 2)) % 2
        for placed, total in fillings
        if total % sides == 0
    )
