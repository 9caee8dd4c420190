"""Cubes, moves and symmetries as permutations, for numpy and the kernels.

The 20 slots are the 8 corners and then the 12 edges, in the order of `cube.geometry`. Side k of slot s is facet
4 * s + k; the numbers left over never move. `cube[facet]` is the facet whose sticker lies there now, so `a[b]` is
`a` followed by `b`. `cube[::4]` describes the cube just as well: each entry is 4 * piece + how it is turned.
"""

from functools import cache
from itertools import product

import numpy as np

from ..cube import MOVES, Pieces
from ..cube.geometry import CORNER_STICKERS, EDGE_STICKERS, layer_turn, sticker_points

SLOTS, FACETS = 20, 80
FIRST_EDGE = 8
PHASE2_MOVES = tuple(move.index for move in MOVES if move.face in "UD" or move.turns == 2)
UPRIGHT = 16  # this many symmetries keep the U-D axis


def facets_of(pieces: Pieces) -> np.ndarray:
    cube = np.arange(FACETS, dtype=np.uint8)
    for first, sides, places, turns in (
        (0, 3, pieces.corners, pieces.twists),
        (FIRST_EDGE, 2, pieces.edges, pieces.flips),
    ):
        for slot, (piece, turn) in enumerate(zip(places, turns, strict=True), first):
            for side in range(sides):
                cube[4 * slot + side] = 4 * (first + piece) + (side - turn) % sides
    return cube


def _from_stickers(stickers: tuple[int, ...]) -> np.ndarray:
    slots = enumerate(CORNER_STICKERS[3] + EDGE_STICKERS)
    facet = {sticker: 4 * slot + side for slot, sides in slots for side, sticker in enumerate(sides)}
    cube = np.arange(FACETS, dtype=np.uint8)
    cube[list(facet.values())] = [facet[stickers[sticker]] for sticker in facet]
    return cube


@cache
def move_facets() -> np.ndarray:
    """The 18 moves, in the order of `MOVES`."""
    return np.array([_from_stickers(layer_turn(3, move.face, turns=move.turns)) for move in MOVES])


@cache
def symmetry_facets() -> np.ndarray:
    """The 48 rotations and reflections. Number 16 * a + s cycles the axes `a` times, then applies upright `s`."""
    points = sticker_points(3)

    def symmetry(cycles: int, swap: bool, *signs: int) -> np.ndarray:
        moved = np.roll(points, cycles, axis=1)[:, [2, 1, 0] if swap else [0, 1, 2]] * signs
        return _from_stickers(tuple(points.index(tuple(point)) for point in moved.tolist()))

    return np.array([symmetry(*how) for how in product(range(3), (False, True), (1, -1), (1, -1), (1, -1))])


def conjugate(cubes: np.ndarray, symmetry: int) -> np.ndarray:
    """Cubes (or moves) as they look through a symmetry."""
    facets = symmetry_facets()[symmetry]
    return facets[cubes[..., np.argsort(facets)]]


def _numbers(found: np.ndarray, among: np.ndarray) -> np.ndarray:
    return (found[:, None] == among).all(axis=2).argmax(axis=1).astype(np.uint8)


@cache
def move_conjugates() -> np.ndarray:
    """[symmetry, move]: the move as it looks through that symmetry."""
    return np.array([_numbers(conjugate(move_facets(), symmetry), move_facets()) for symmetry in range(48)])


@cache
def symmetry_products() -> np.ndarray:
    """[first, second]: the symmetry that looks through one and then the other."""
    return np.array([_numbers(symmetry_facets()[:, first], symmetry_facets()) for first in symmetry_facets()])
