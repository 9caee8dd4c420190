from random import Random

import pytest

from cubebot.cube import MOVES, Moves, State


@pytest.fixture(scope="session")
def cubes():
    rng = Random(6)
    return [State.random(rng) for _ in range(200)]


@pytest.fixture(scope="session")
def scramble():
    """So many random moves, none of which cancel."""

    def make(length, seed):
        rng, moves = Random(seed), Moves()
        while len(moves) < length:
            moves = Moves((*moves, rng.choice(MOVES))).simplified()
        return moves

    return make
