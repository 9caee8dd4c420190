"""Letters: what one axis can do at a stroke, which is to turn each of its two faces by 0 to 3 quarters.

A letter is 16 * axis + 4 * (quarters of U, R or F) + (quarters of D, L or B). Letter 0 turns nothing. Neighbouring
letters of an answer have different axes, so `R L` and `L R` are one and the same.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from ...cube import FACES, MOVES, Move, Moves
from ..facets import move_conjugates, symmetry_products

LETTERS = 48
NO_MOVE = len(MOVES)
HALVES = (0, 2, 8, 10)  # XOR with one of these adds half turns to a letter
PHASE2_LETTERS = np.array([n for n in range(LETTERS) if n & 15 and (n < 16 or n & 15 in HALVES)], np.uint8)
INVERSE = np.array([letter & 48 | -(letter & 12) & 12 | -letter & 3 for letter in range(LETTERS)], np.uint8)


def letters_of(moves: Iterable[Move]) -> list[int]:
    """Neighbouring turns of opposite faces share a letter."""
    letters: list[int] = []
    for move in moves:
        side, axis = divmod(FACES.index(move.face), 3)
        weight = 1 if side else 4
        if not letters or letters[-1] // 16 != axis or letters[-1] // weight % 4:
            letters.append(16 * axis)
        letters[-1] += weight * move.turns
    return letters


def moves_of(letters: Iterable[int]) -> Moves:
    return Moves(
        Move(FACES[letter // 16 + side], turns)
        for letter in map(int, letters)
        for side, turns in ((0, letter // 4 % 4), (3, letter % 4))
        if turns
    )


def undoing() -> np.ndarray:
    """[symmetry]: its inverse."""
    return symmetry_products().argmin(axis=1)


@cache
def letter_conjugates() -> np.ndarray:
    """[symmetry, letter]: the letter as it looks through that symmetry."""
    spelt = [moves_of([letter]) for letter in range(LETTERS)]
    return np.array(
        [[sum(letters_of(MOVES[seen[move.index]] for move in moves)) for moves in spelt] for seen in move_conjugates()],
        np.uint8,
    )
