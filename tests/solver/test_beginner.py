import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from cubebot.cube import Moves, State
from cubebot.solver.beginner import teach

faults = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/beginner.py"))["faults"]


def begun(lesson):
    return [stage.name for stage in lesson.stages if stage.steps]


@pytest.mark.parametrize("size", [3, 2])
def test_each_stage_reaches_its_goal_and_keeps_the_earlier_ones(size):
    rng = Random(size)
    for _ in range(25):
        lesson = teach(State.random(rng, size))
        assert lesson.stages[0].name.startswith("White") and list(faults(lesson)) == []


@pytest.mark.parametrize("size", [3, 2])
def test_the_check_notices_any_stage_that_is_left_out(size):
    lesson = next(
        lesson
        for lesson in (teach(State.random(Random(seed), size)) for seed in range(20))
        if all(stage.steps for stage in lesson.stages)
    )
    for at, stage in enumerate(lesson.stages):
        stages = (*lesson.stages[:at], replace(stage, steps=()), *lesson.stages[at + 1 :])
        assert next(faults(replace(lesson, stages=stages))) == stage.name


@pytest.mark.parametrize("size", [3, 2])
def test_a_half_solved_cube_starts_at_its_own_stage(size):
    whole = teach(state := State.random(Random(8), size))
    for at, stage in enumerate(whole.stages):
        state = state.apply(stage.moves)
        assert not {stage.name for stage in whole.stages[: at + 1]} & set(begun(teach(state)))
    assert teach(state).moves == Moves()


def test_layers_that_were_finished_on_another_colour_are_kept():
    lesson = teach(State.from_scramble("R U R' U R U2 R'"))  # only the white layer is disturbed
    assert (lesson.stages[0].name, begun(lesson)[0]) == ("Yellow cross", "White face")
    assert list(faults(lesson)) == []


def test_it_loads_no_numba_and_needs_no_table(tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEBOT_CACHE", str(tmp_path / "cache"))
    program = (
        "import sys; from cubebot.cube import State; from cubebot.solver.beginner import teach;"
        "print(len(teach(State.random())) > 20, 'numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "True False\n"
    assert not (tmp_path / "cache").exists()
