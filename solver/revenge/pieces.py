"""The 4x4 and its moves as permutations of its pieces, for numpy and the kernels.

A cube is two rows of 32 bytes, as one instruction can shuffle such a row. Each byte is the home of the piece that lies
in that slot. Centres of one colour look alike, and are numbered as they come.

    cube[CENTRES]    0 to 23: the centres of U, D, F, B, R and L, four of each     24 to 31: the corners
    cube[WINGS]      0 to 11: one wing of each edge                                16 to 27: the other wing of each
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...cube import FACES, MOVES, State
from ...cube.geometry import CORNER_STICKERS, Permutation, inner_orbits, layer_turn, orientations
from ...cube.moves import WIDE_MOVES
from ..intrinsics import LANES

CENTRES, WINGS = range(2)
CENTRE_COUNT, EDGE_COUNT = 24, 12
FIRST_CORNER, SECOND_HALF = 24, 16
CENTRE_FACES = "UDFBRL"

# Lw is Rw with the cube held another way, and the answer may leave it any way up. So three wide turns are enough.
ALL_MOVES = (*MOVES, *(move for move in WIDE_MOVES if move.face in "URF"))
MOVE_COUNT = len(ALL_MOVES)
NO_MOVE = MOVE_COUNT

# A move is its place in ALL_MOVES. The last of these sets is the 3x3's.
_HALF_TURNS_ONLY = ((), ("Uw", "Fw"), ("Uw", "Fw", "Rw", "R", "L"))
PHASES = len(_HALF_TURNS_ONLY)
PHASE_MOVES = (
    *(
        [number for number, move in enumerate(ALL_MOVES) if str(move).rstrip("'") not in names]
        for names in _HALF_TURNS_ONLY
    ),
    list(range(len(MOVES))),
)

_SOLVED = State.solved(4).facelets


def _sticker_move(number: int) -> Permutation:
    move = ALL_MOVES[number]
    return layer_turn(4, move.face, tuple(range(move.layers)), move.turns)


@cache
def _slots() -> dict[tuple[int, int], tuple[int, ...]]:
    """The stickers of each row and place."""
    centres, wings = inner_orbits(4)
    centres = sorted(centres, key=lambda slot: CENTRE_FACES.index(_SOLVED[slot[0]]))

    first_half = [wings[0]]  # the slots among which phase 3 moves this one's wing
    for slot in first_half:
        reached = {tuple(_sticker_move(move)[sticker] for sticker in slot) for move in PHASE_MOVES[2]}
        first_half += sorted(reached - set(first_half))
    by_faces = {_letters(_SOLVED, slot): slot for slot in wings}
    second_half = [by_faces[_letters(_SOLVED, slot)[::-1]] for slot in first_half]

    slots = {(CENTRES, place): slot for place, slot in enumerate([*centres, *CORNER_STICKERS[4]])}
    return slots | {
        (WINGS, place): slot for place, slot in [*enumerate(first_half), *enumerate(second_half, SECOND_HALF)]
    }


def _letters(facelets: str, slot: Sequence[int]) -> str:
    return "".join(facelets[sticker] for sticker in slot)


def sticker_homes(state: State) -> Permutation:
    """For each sticker, where it lies on the solved cube."""
    homes: dict[str, list[tuple[int, ...]]] = {}
    for slot in _slots().values():
        for twist in range(3 if len(slot) == 3 else 1):
            twisted = slot[twist:] + slot[:twist]
            homes.setdefault(_letters(_SOLVED, twisted), []).append(twisted)
    found = {}
    for slot in _slots().values():
        found.update(zip(slot, homes[_letters(state.facelets, slot)].pop(0), strict=True))
    return tuple(found[sticker] for sticker in range(len(_SOLVED)))


def cube_of(homes: Permutation) -> np.ndarray:
    """[row, place], from the home of each sticker."""
    places = {sticker: place for (_, place), slot in _slots().items() for sticker in slot}
    cube = np.tile(np.arange(LANES, dtype=np.uint8), (2, 1))
    for row_and_place, slot in _slots().items():
        cube[row_and_place] = places[homes[slot[0]]]
    return cube


def product(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One cube, followed by the moves of another or of each of many.

    With a rotation as `second`, that is the cube held another way. With one as `first`, its colours are renamed.
    """
    return first[[[CENTRES], [WINGS]], second]


@cache
def move_cubes() -> np.ndarray:
    """[move, row, place], with `NO_MOVE` last."""
    return np.array([*(cube_of(_sticker_move(move)) for move in range(MOVE_COUNT)), cube_of(orientations(4)[0])])


@cache
def rotations() -> dict[str, np.ndarray]:
    """The 24 ways to hold the solved cube, by the letters that U, R, F, D, L and B then show."""
    return {_letters(_SOLVED, held[:: len(held) // len(FACES)]): cube_of(held) for held in orientations(4)}
