"""Reading the part of a sticker that shows beside a finger.

A sticker that has lost its outline has a low `Face.clarity`, and is not believed. But a fingertip seldom covers all of
it, and in a photo there is no later frame to wait for. So such stickers are sampled again:

1. Find the fingers' colour in this picture. It is the one that is common on the unclear pieces and rare on the clear
   ones, so no skin tone is assumed, and a glove does as well.
2. Mask that colour, and a margin round it where the lens has mixed it with the sticker's.
3. Sample what is left of each unclear piece. The less there is, the less it is trusted.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from .face import Face
from .reading import Reading
from .sampling import dark_floor, piece_radii, pieces_of, sample_piece

_UNCLEAR = 0.5  # a piece with less clarity is sampled again
_MOST_TRUST = 0.7  # in what is found there, which may yet be a nail, a shadow or the cube's body
_RADIUS = 0.4  # piece widths: as near to a sticker's rim as is safe
_MARGIN = np.ones((3, 3), np.uint8)  # pixels of the flattened piece

# Distances between pixels, in log colour.
_SHADING_DISCOUNT = 0.75  # the share of a difference in brightness that is ignored, as a finger is round
_BANDWIDTH = 0.06
_FINGER_RADIUS = 0.15
_MOST_PIXELS = 300  # of each kind, that the densities are estimated from


def read_beside_fingers(image: np.ndarray, faces: Sequence[Face], readings: Sequence[Reading]) -> list[Reading]:
    """The readings of one picture's faces, with their unclear stickers sampled again."""
    clarity = np.array([np.ones(face.size**2) if face.clarity is None else face.clarity for face in faces])
    unclear = clarity < _UNCLEAR  # [face, piece]
    if not unclear.any() or unclear.all():
        return list(readings)
    pieces, in_frame = map(np.array, zip(*(pieces_of(image, face) for face in faces), strict=True))
    middle = piece_radii() < _RADIUS
    usable = in_frame & middle  # [face, piece, y, x]
    if not usable[unclear].any() or not usable[~unclear].any():
        return list(readings)

    floor = dark_floor(pieces)
    logs = np.log(pieces + floor)
    logs -= _SHADING_DISCOUNT * logs.mean(axis=-1, keepdims=True)
    finger = _finger_colour(logs[unclear][usable[unclear]], logs[~unclear][usable[~unclear]])
    is_finger = np.linalg.norm(logs - finger, axis=-1) < _FINGER_RADIUS

    samples, chances = np.array([each.samples for each in readings]), np.array([each.chances for each in readings])
    for face, place in np.argwhere(unclear):
        uncovered = usable[face, place] & (cv2.dilate(is_finger[face, place].astype(np.uint8), _MARGIN) == 0)
        colours, their_chances = sample_piece(pieces[face, place], uncovered / middle.sum(), floor, is_centre=False)
        if _MOST_TRUST * their_chances.sum() > chances[face, place].sum():
            samples[face, place], chances[face, place] = colours, _MOST_TRUST * their_chances
    return [replace(each, samples=samples[at], chances=chances[at]) for at, each in enumerate(readings)]


def _finger_colour(unclear: np.ndarray, clear: np.ndarray) -> np.ndarray:
    """Step 1, from the pixels [pixel, channel] of both kinds of piece."""
    unclear, clear = (each[:: 1 + len(each) // _MOST_PIXELS] for each in (unclear, clear))

    def density(pixels: np.ndarray) -> np.ndarray:
        squared_distances = ((unclear[:, None] - pixels) ** 2).sum(axis=2)
        return np.exp(squared_distances / (-2 * _BANDWIDTH**2)).mean(axis=1)

    return unclear[(density(unclear) - density(clear)).argmax()]
