"""Whether some of the pictures could be mirrored and the others not, as when a phone's two cameras were both used.

Such faces hardly ever make a cube, so that is a doubt already. But now and then they make one that is not the user's.
The user's is then one of the cubes that come of flipping some of its faces, and rotating any.

There are 8**6 ways to do that. They are built up face by face, and a way is dropped as soon as it has a piece that no
cube has, so that few are ever looked at.
"""

from contextlib import suppress

import numpy as np

from ...cube import FACES, IllegalCube, State
from .arrangements import joining_orbits
from .symmetry import face_rotations


def fits_with_some_faces_flipped(state: State) -> bool:
    """Whether the faces of a cube also make another cube, for which rotating them is not enough."""
    faces = np.array([FACES.index(letter) for letter in str(state)], np.int8).reshape(6, -1)
    rotations = face_rotations(state.size)
    flips = rotations.reshape(4, state.size, -1)[..., ::-1].reshape(4, -1)

    nets, flipped = np.empty((1, 0), np.int8), np.zeros(1, bool)  # [way, sticker so far], and [way]
    for face in faces:
        looks, first = np.unique(face[np.vstack([rotations, flips])], axis=0, return_index=True)
        nets = np.hstack([nets.repeat(len(looks), axis=0), np.tile(looks, (len(nets), 1))])
        flipped = (flipped[:, None] | (first >= len(rotations))).ravel()
        real = _has_real_pieces(nets, state.size)
        nets, flipped = nets[real], flipped[real]

    for net in nets[flipped]:
        with suppress(IllegalCube):
            State("".join(FACES[face] for face in net))
            return True
    return False


def _has_real_pieces(nets: np.ndarray, size: int) -> np.ndarray:
    """[way]: whether each slot that lies on the faces so far holds a piece that exists, and that no other slot does."""
    real = np.ones(len(nets), bool)
    for slots, homes in joining_orbits(size):
        sides = slots.shape[1]
        piece_with = np.full((6,) * sides, -1)  # by the homes of its stickers
        piece_with[tuple(homes.T)] = np.arange(len(homes)) * len(slots) // len(homes)
        whole_slots = slots[slots.max(axis=1) < nets.shape[1]]
        pieces = np.sort(piece_with[tuple(nets[:, whole_slots.T].swapaxes(0, 1))], axis=1)  # [way, slot]
        real &= (np.diff(pieces, axis=1, prepend=-1) > 0).all(axis=1)
    return real
