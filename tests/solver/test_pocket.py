from random import Random

import numpy as np
import pytest

from cubebot.cube import MOVES, State
from cubebot.cube.state import held_every_way
from cubebot.solver import PATTERNS, LengthNotMet, read_target, solve
from cubebot.solver.pocket import POCKET

PUBLISHED = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]


def test_the_table_has_the_published_count_at_every_distance():
    assert np.bincount(POCKET.load()["distance"].ravel()).tolist() == PUBLISHED


def test_answers_are_as_short_as_a_search_of_all_six_faces_finds():
    seen = layer = set(held_every_way(State.solved(2)))
    for distance in (1, 2):
        layer = {cube.apply([move]) for cube in layer for move in MOVES} - seen
        seen = seen | layer
        assert {len(solve(cube)) for cube in layer} == {distance}


def test_a_cube_is_solved_held_any_way_up():
    for seed in range(5):
        solutions = {held: solve(str(held)) for held in held_every_way(State.random(Random(seed), 2))}
        assert all(held.apply(solution.moves).is_solved and solution.shortest for held, solution in solutions.items())
        assert len({len(solution) for solution in solutions.values()}) == 1
    assert len(solve(State.from_scramble("R L'", 2))) == 0


def test_targets_are_reached_held_any_way_up():
    rng = Random(2)
    for target in [*PATTERNS[2], *(State.random(rng, 2) for _ in range(10))]:
        cube = State.random(rng, 2)
        assert cube.apply(solve(cube, target=target).moves) in held_every_way(read_target(target, 2))


def test_patterns_look_like_their_names():
    def faces(name):
        return [str(read_target(name, 2))[at : at + 4] for at in range(0, 24, 4)]

    assert all(sorted(map(face.count, face)) == [1, 3, 3, 3] for face in faces("cube-in-cube"))
    assert sum(face == face[::-1] and face[0] != face[1] for face in faces("checkerboard")) >= 4


def test_max_length_holds():
    with pytest.raises(LengthNotMet, match="at least 3"):
        solve(State.from_scramble("R U F", 2), max_length=2)
