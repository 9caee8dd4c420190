"""The ways to rotate a face, to place six faces, and to colour, orient and mirror a cube, as arrays of indexes.

Faces are numbered in the order U R F D L B. As in cube/geometry.py, a permutation `p` says where each thing comes
from: `after = before[p]`.
"""

from functools import cache
from itertools import permutations

import numpy as np

from ...cube import COLOURS, FACES, Scheme, geometry

U, R, F, D, L, B = range(len(FACES))
MIRRORED_FACES = [U, L, F, D, R, B]  # a mirror exchanges left and right

# Of a 3x3, the only cube that is scanned with its centre caps off.
CENTRE = 4  # its place on a face
CENTRES = geometry.fixed_centres(3)

# The colour that should be in front once white is up, the first that is not opposite white.
_FRONT_PREFERENCE = [COLOURS.index(colour) for colour in ("green", "red", "yellow", "orange", "blue")]


@cache
def face_rotations(size: int) -> np.ndarray:
    """[quarter turns clockwise, place]: the permutations that rotate the picture of one face."""
    places = np.arange(size * size).reshape(size, size)
    return np.array([np.rot90(places, -turns).ravel() for turns in range(4)])


@cache
def sticker_kinds(size: int) -> np.ndarray:
    """[place]: the same number for the places that rotating a face exchanges, such as its four corners.

    No turn changes a sticker's kind. So a cube has as many of a kind in each colour as it has on each face.
    """
    return np.unique(face_rotations(size).min(axis=0), return_inverse=True)[1]


@cache
def all_schemes() -> np.ndarray:
    """[scheme, face]: the 720 ways to give each face of the net its own colour."""
    return np.array(list(permutations(range(6))))


def scheme_index(colours: np.ndarray) -> int:
    """Where these colours of the six faces are in `all_schemes`."""
    return int((all_schemes() == colours).all(axis=1).argmax())


def colours_of(scheme: Scheme) -> np.ndarray:
    return np.array([COLOURS.index(colour) for colour in scheme.colours])


@cache
def layouts() -> np.ndarray:
    """[layout, face of the net]: which of the six faces as shown goes there. The first layout is the order given.

    Of the 720 orders, each 24 are one cube in its 24 orientations, so 30 are enough. Any cube can be oriented so that
    the first face shown is up, and the third is in front. If the third is down instead, the second is put on the right.
    """
    first, second, third = range(3)
    return np.array([
        order
        for order in permutations(range(6))
        if order[U] == first and (order[F] == third or (order[D] == third and order[R] == second))
    ])  # fmt: skip


@cache
def orientations(size: int) -> np.ndarray:
    """[orientation, sticker]: the 24 ways to hold a cube, the unchanged one first."""
    return np.array(geometry.orientations(size))


@cache
def face_orientations() -> np.ndarray:
    """[orientation, face]: the same, as permutations of the faces."""
    stickers_per_face = 4  # of a 2x2, whose first sticker on each face stands for that face
    return orientations(2)[:, ::stickers_per_face] // stickers_per_face


def usual_orientation(scheme: np.ndarray) -> int:
    """The orientation that has white up and green in front, or red in front where green is opposite white."""
    held = scheme[face_orientations()].tolist()
    white_up = [orientation for orientation, faces in enumerate(held) if faces[U] == COLOURS.index("white")]
    return min(white_up, key=lambda orientation: _FRONT_PREFERENCE.index(held[orientation][F]))


@cache
def reflection(size: int) -> np.ndarray:
    """The permutation of the stickers that exchanges left and right."""
    points = geometry.sticker_points(size)
    return np.array([points.index((-x, y, z)) for x, y, z in points])
