"""The 4x4's solver. Its answers are replayed on the magiccube package, which shares nothing with our model."""

from itertools import permutations
from random import Random

import magiccube
import numpy as np
import pytest

from cubebot.cube import FACES, MOVES, Moves, State
from cubebot.cube.moves import WIDE_MOVES
from cubebot.solver import Interrupted, LengthNotMet, solve, solve_optimally
from cubebot.solver.revenge.phases import CANDIDATE, set_bounds
from cubebot.solver.revenge.pieces import ALL_MOVES, PHASE_MOVES, cube_of, sticker_homes
from cubebot.solver.revenge.search import ready_tables
from cubebot.solver.search import StopRule
from cubebot.solver.solving import find
from cubebot.support import InputError

SOLVED, CUBE = State.solved(4), State.random(1, size=4)
FLIPPED_EDGE = "Rw2 B2 U2 Lw U2 Rw' U2 Rw U2 F2 Rw F2 Lw' B2 Rw2"
SWAPPED_EDGES = "2R2 U2 2R2 Uw2 2R2 2U2"


def replayed(state, moves):
    colours = state.facelets.translate(str.maketrans(FACES, "WRGYOB"))
    cube = magiccube.Cube(4, "".join(colours[16 * FACES.index(face) :][:16] for face in "ULFRBD"))
    cube.rotate(str(moves))
    return cube


@pytest.mark.parametrize("seed", range(8))
def test_a_random_cube_is_solved_in_outer_and_wide_turns(seed):
    cube = State.random(seed, size=4)
    answer = solve(cube)
    assert replayed(cube, answer).is_done()
    assert len(answer) <= 47 and set(answer) <= {*MOVES, *WIDE_MOVES}
    assert [phase.name for phase in answer.report.phases] == ["phase 1", "phase 2", "phase 3", "3x3"]
    assert sum((phase.moves for phase in answer.report.phases), Moves()).simplified() == answer.moves


@pytest.mark.parametrize("scramble", [FLIPPED_EDGE, SWAPPED_EDGES, f"{FLIPPED_EDGE} {SWAPPED_EDGES}"])
def test_both_parities(scramble):
    cube = State.from_scramble(scramble, 4)
    assert replayed(cube, solve(cube)).is_done()


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5, 6])
def test_a_cube_near_solved_gets_an_answer_no_longer_than_its_scramble(length):
    for seed in range(3):
        cube = SOLVED.apply(Random(seed).choices(MOVES + WIDE_MOVES, k=length))
        assert len(solve(cube)) <= length


def test_a_solved_cube_may_be_held_any_way_up():
    assert not solve("".join(face * 16 for face in "FLUBRD")).moves


def test_a_target_is_reached_held_some_way():
    target = State.random(2, size=4)
    reached = replayed(CUBE, solve(CUBE, target=target))
    ways = [f"{top} {spin}" for top in ("x x'", "x", "x2", "x'", "z", "z'") for spin in ("y y'", "y", "y2", "y'")]
    assert reached.get() in {replayed(target, way).get() for way in ways}
    assert str(solve(SOLVED, target="Rw U")) == "Rw U"


def test_threads_change_no_reduction():
    alone, together = (solve(CUBE, threads=threads).report.phases[:3] for threads in (1, 2))
    assert [phase.moves for phase in alone] == [phase.moves for phase in together]


def test_a_length_is_sought_for_as_long_as_it_may_be():
    first = solve(CUBE)
    assert len(solve(CUBE, time=0)) == len(first)
    assert len(solve(CUBE, max_length=len(first) - 1)) < len(first)
    with pytest.raises(LengthNotMet, match="No answer of at most 20 moves was found"):
        solve(CUBE, max_length=20, time=0.1)


def test_a_cancelled_search_keeps_its_best_answer():
    answers = []
    with pytest.raises(Interrupted) as stop:
        find(CUBE, None, StopRule(time=1000), answers.append, cancelled=lambda: bool(answers))
    assert replayed(CUBE, stop.value.best).is_done()


def test_what_cannot_be_done_is_refused_by_name():
    with pytest.raises(InputError, match="it is a 5x5"):
        solve(State.random(1, size=5))
    with pytest.raises(InputError, match="prove a 4x4's shortest answer"):
        solve_optimally(CUBE)


@pytest.mark.parametrize("phase", range(3))
def test_no_table_claims_more_moves_than_were_made(phase):
    rng, cubes, made = Random(phase), np.zeros(120, CANDIDATE), np.arange(120) % 12
    for number, length in enumerate(made):
        moves = [ALL_MOVES[move] for move in rng.choices(PHASE_MOVES[phase], k=length)]
        cubes["cube"][number] = cube_of(sticker_homes(SOLVED.apply(moves)))
    set_bounds(ready_tables(), phase, cubes)
    assert (cubes["bound"] <= made).all() and cubes["bound"].max() >= 4


def test_any_naming_of_the_colours_gives_a_cube_that_is_solved():
    for names in list(permutations("abcdef"))[::240]:
        text = CUBE.facelets.translate(str.maketrans(FACES, "".join(names)))
        assert replayed(CUBE, solve(text)).is_done()
