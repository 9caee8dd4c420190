"""Finding a whole cube in a picture."""

import cv2
import numpy as np

from ..face import Face
from ..finder import find_face
from .fitted_cube import FittedCube

_FRONT = np.array([(-1, 1, 1), (1, 1, 1), (1, -1, 1), (-1, -1, 1)], float)


def find_faces(image: np.ndarray, size: int | None = None) -> list[Face]:
    """Every face of a cube that can be read in this BGR picture, the most face-on first."""
    cube = find_cube(image, size)
    return list(cube.faces) if cube else []


def find_cube(image: np.ndarray, size: int | None = None, *, near: FittedCube | None = None) -> FittedCube | None:
    """`near` is the cube in the frame before, from which it is tracked."""
    if not (face := find_face(image, size, near=near.faces[0] if near else None)):
        return None
    height, width = image.shape[:2]
    lens = np.array([[max(width, height), 0, width / 2], [0, max(width, height), height / 2], [0, 0, 1]])
    _, turn, place = cv2.solvePnP(_FRONT, face.corners.astype(float), lens, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    rotation = cv2.Rodrigues(turn)[0]
    return FittedCube(face.size, rotation, lens @ np.column_stack([rotation, place]), (face,))
