"""Coordinates: small numbers for parts of a cube, with tables of what moves and symmetries do to them.

twist       how the corners are turned                        3^7
flip        how the edges are turned                          2^11
quad        where four edges are (24 * places + their order)  C(12, 4) * 4!
slice       the places of the four middle-layer edges: their quad // 24
flip-slice  2048 * slice + flip
corners     the order of the corners                          8!
edges       in phase 2, the order of the U and D edges        8!
order       in phase 2, the middle-layer edges' quad          4!

All are 0 on a solved cube, but for the quads of the U and D edges. Flip-slices and corners that differ only by an
upright symmetry form a class, which makes the tables over them 16 times smaller. `16 * class + symmetry` says that a
value, seen through that symmetry, is the first of that class.
"""

from collections.abc import Iterable
from itertools import combinations, permutations, product
from math import comb, factorial

import numpy as np
from numpy.typing import ArrayLike

from .facets import (
    FACETS,
    FIRST_EDGE,
    PHASE2_MOVES,
    SLOTS,
    UPRIGHT,
    conjugate,
    move_conjugates,
    move_facets,
    symmetry_facets,
    symmetry_products,
)
from .kernels import Array, inline, kernel
from .store import Record, Report, Table, layout

TWISTS, FLIPS, SLICES, ORDERS, PERMUTATIONS = 3**7, 2**11, comb(12, 4), factorial(4), factorial(8)
QUADS = SLICES * ORDERS
FLIP_SLICE_CLASSES, CORNER_CLASSES = 64_430, 2_768  # what `_classes` finds
U_EDGES, SLICE_EDGES = 8, 16  # the first pieces of two quads; the D edges lie between
NO_FACE = 6  # the last face, before the first move

_CHOOSE = np.array([[comb(n, k) for k in range(8)] for n in range(12)], np.uint16)
_FOUND = layout(**dict.fromkeys(("twist", "flip", "slice_quad", "u_quad", "d_quad", "corners", "edges"), np.int64))


@inline
def twist_of(slots: Array) -> int:
    twist = 0
    for slot in range(7):
        twist = 3 * twist + (slots[slot] & 3)
    return twist


@inline
def flip_of(slots: Array) -> int:
    flip = 0
    for slot in range(FIRST_EDGE, SLOTS - 1):
        flip = 2 * flip + (slots[slot] & 1)
    return flip


@inline
def places_of(slots: Array, first: int) -> int:
    """Which slots hold the four pieces from `first` on."""
    start = FIRST_EDGE if first >= FIRST_EDGE else 0
    rank = seen = 0
    for place in range(12):
        here = slots[start + place] >> 4 == first >> 2
        seen += here
        rank += here * _CHOOSE[place, seen & 7]
    return SLICES - 1 - rank


@inline
def quad_of(slots: Array, first: int) -> int:
    order, unseen, left = 0, 0b1111, 4
    for slot in range(SLOTS):
        if slots[slot] >> 4 == first >> 2:
            bit = 1 << (slots[slot] >> 2 & 3)
            lower = unseen & bit - 1
            order = order * left + (lower & 1) + (lower >> 1 & 1) + (lower >> 2)
            unseen, left = unseen ^ bit, left - 1
    return ORDERS * places_of(slots, first) + order


@inline
def joined(first_quad: int, second_quad: int) -> int:
    """The order of eight pieces that fill the first eight slots of their kind."""
    return ((SLICES - 1 - first_quad // ORDERS) * ORDERS + first_quad % ORDERS) * ORDERS + second_quad % ORDERS


@inline
def corners_of(slots: Array) -> int:
    return joined(quad_of(slots, np.int64(0)), quad_of(slots, np.int64(4)))  # pyright: ignore[reportArgumentType]


@kernel
def _measure(cubes: Array, found: Array) -> None:
    for row in range(len(cubes)):
        slots, values = cubes[row], found[row]
        values.twist, values.flip, values.corners = twist_of(slots), flip_of(slots), corners_of(slots)
        for first in range(U_EDGES, SLOTS, 4):  # a loop, as numba would compile `quad_of` afresh for each constant
            values.u_quad, values.d_quad, values.slice_quad = values.d_quad, values.slice_quad, quad_of(slots, first)
        values.edges = joined(values.u_quad, values.d_quad)


def coordinates_of(cubes: np.ndarray) -> np.ndarray:
    """Of one cube's facets, or an array of them: twist, flip, slice_quad, u_quad, d_quad, corners and edges."""
    slots = np.array(cubes[..., ::4].reshape(-1, SLOTS), np.uint8, order="C")
    found = np.zeros(len(slots), _FOUND)
    _measure(slots, found)
    return found.reshape(cubes.shape[:-1])


def _cubes(first: int, pieces: ArrayLike, turns: ArrayLike = 0) -> np.ndarray:
    """Cubes that differ from solved in the corners, or in the edges, from slot `first` on."""
    pieces, turns = np.broadcast_arrays(np.array(pieces), np.array(turns))
    cubes = np.tile(np.arange(FACETS, dtype=np.uint8), (len(pieces), 1))
    sides = 2 if first else 3
    for side in range(sides):
        cubes[:, 4 * first + side :: 4][:, : pieces.shape[1]] = 4 * (first + pieces) + (side + turns) % sides
    return cubes


def samples(name: str) -> np.ndarray:
    """A cube for each value of the coordinate twist, flip, slice_quad, corners or edges, in order."""
    if name in ("twist", "flip"):
        first, count, ways = (0, 8, 3) if name == "twist" else (FIRST_EDGE, 12, 2)
        cubes = _cubes(first, range(count), [(*at, -sum(at) % ways) for at in product(range(ways), repeat=count - 1)])
    elif name == "slice_quad":
        places = [order for chosen in combinations(range(12), 4) for order in permutations(chosen)]
        cubes = _cubes(FIRST_EDGE, np.argsort([(*sorted({*range(12)} - {*at}), *at) for at in places]))
    else:
        cubes = _cubes(0 if name == "corners" else FIRST_EDGE, list(permutations(range(8))))
    return cubes[np.argsort(coordinates_of(cubes)[name])]


def _moved(name: str, cubes: np.ndarray, moves: Iterable[int] = range(18)) -> np.ndarray:
    return np.stack([coordinates_of(cubes[:, move_facets()[move]])[name] for move in moves], axis=1)


def _seen(name: str, cubes: np.ndarray) -> np.ndarray:
    return np.stack([coordinates_of(conjugate(cubes, symmetry))[name] for symmetry in range(UPRIGHT)], axis=1)


def _classes(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each value's class and symmetry, each class's first value, and a mask of the symmetries that keep that value."""
    firsts, classes = np.unique(seen.min(axis=1), return_inverse=True)
    keeping = (seen[firsts] == firsts[:, None]) @ (1 << np.arange(UPRIGHT))
    return UPRIGHT * classes + seen.argmin(axis=1), firsts, keeping


def _fill(table: Record, report: Report) -> None:
    twists, flips, quads, corners, edges = map(samples, ("twist", "flip", "slice_quad", "corners", "edges"))
    report(0.4)
    table["twist_move"], table["twist_seen"] = _moved("twist", twists), _seen("twist", twists)
    table["quad_move"] = _moved("slice_quad", quads)
    table["corners_move"] = _moved("corners", corners)
    table["edges_move"], table["edges_seen"] = _moved("edges", edges, PHASE2_MOVES), _seen("edges", edges)
    table["order_move"] = table["quad_move"][:ORDERS, PHASE2_MOVES]
    table["order_seen"] = _seen("slice_quad", quads[:ORDERS])
    report(0.7)

    table["corners_class"], firsts, table["corners_keeping"] = _classes(_seen("corners", corners))
    table["corners_class_move"] = table["corners_class"][table["corners_move"][firsts][:, PHASE2_MOVES]]

    # A quarter rotation flips an edge that is in or from the middle layer, so flips and slices mix, but only by XOR.
    slices = quads[::ORDERS]
    by_slice = (FLIPS * (_seen("slice_quad", slices) // ORDERS) + _seen("flip", slices)).astype(np.int32)
    seen = (by_slice[:, None] ^ _seen("flip", flips).astype(np.int32)).reshape(-1, UPRIGHT)
    table["flip_slice_class"], firsts, table["flip_slice_keeping"] = _classes(seen)
    moved = FLIPS * (_moved("slice_quad", slices) // ORDERS)[firsts // FLIPS] + _moved("flip", flips)[firsts % FLIPS]
    table["flip_slice_class_move"] = table["flip_slice_class"][moved]

    table["move_facets"], table["symmetry_facets"] = move_facets(), symmetry_facets()
    table["move_seen"], table["move_unseen"] = move_conjugates(), np.argsort(move_conjugates())
    table["symmetry_product"] = symmetry_products()
    last, face = np.arange(NO_FACE + 1)[:, None], table["move_unseen"][:, None] // 3
    useful = (face != last) & (face + 3 != last) | (last == NO_FACE)
    table["may_follow"] = useful @ (1 << np.arange(18))
    table["may_follow_in_phase2"] = useful[:UPRIGHT, :, PHASE2_MOVES] @ (1 << np.arange(10))


# x_move[x, move] and x_seen[x, symmetry] give the new x. Tables of 10 columns take a place in PHASE2_MOVES.
# may_follow[symmetry, last face] has a bit for each move, as seen, that is worth trying next: not the same face again,
# and opposite faces in one order only.
COORDINATES = Table(
    "coordinates",
    1,
    layout(
        flip_slice_class=(np.uint32, (SLICES * FLIPS,)),
        flip_slice_class_move=(np.uint32, (FLIP_SLICE_CLASSES, 18)),
        flip_slice_keeping=(np.uint16, (FLIP_SLICE_CLASSES,)),
        twist_move=(np.uint16, (TWISTS, 18)),
        twist_seen=(np.uint16, (TWISTS, UPRIGHT)),
        quad_move=(np.uint16, (QUADS, 18)),
        corners_move=(np.uint16, (PERMUTATIONS, 18)),
        corners_class=(np.uint16, (PERMUTATIONS,)),
        corners_class_move=(np.uint16, (CORNER_CLASSES, 10)),
        corners_keeping=(np.uint16, (CORNER_CLASSES,)),
        edges_move=(np.uint16, (PERMUTATIONS, 10)),
        edges_seen=(np.uint16, (PERMUTATIONS, UPRIGHT)),
        order_move=(np.uint16, (ORDERS, 10)),
        order_seen=(np.uint16, (ORDERS, UPRIGHT)),
        move_facets=(np.uint8, (18, FACETS)),
        symmetry_facets=(np.uint8, (48, FACETS)),
        move_seen=(np.uint8, (48, 18)),
        move_unseen=(np.uint8, (48, 18)),
        symmetry_product=(np.uint8, (48, 48)),
        may_follow=(np.int64, (48, NO_FACE + 1)),
        may_follow_in_phase2=(np.int64, (UPRIGHT, NO_FACE + 1)),
    ),
    _fill,
    scratch=150_000_000,
)
