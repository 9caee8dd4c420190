import os
import shlex
import subprocess
import sys
from random import Random

import kociemba
import pytest

from cubebot.calibration import save_profile
from cubebot.cube import State
from cubebot.robot import ports, preset
from cubebot.robot.journal import journal_path

SOLVED = str(State.solved())
CUBE, OTHER = (str(State.random(Random(seed))) for seed in (1, 2))
NEAR = str(State.from_scramble("R U F"))


@pytest.fixture
def as_a_real_port(monkeypatch):
    """`sim://`, but with the questions that a real port asks."""
    monkeypatch.setattr("cubebot.app.job.view.is_simulated", lambda port: False)


def test_real_photos_end_as_a_solved_cube(cubebot, shared):
    result = cubebot("run", shared / "photos/sets/dwalton-a01", "--port", "sim://")
    assert result.code == 0
    assert "The cube is solved" in result.out


def test_the_demo_reads_and_solves_the_cube_of_its_seed(cubebot):
    result = cubebot("demo", "--seed", 1, "--json")
    assert (result.code, result.json["state"], result.json["final_state"]) == (0, CUBE, SOLVED)
    assert result.json["solved"] is True
    assert State(CUBE).apply(result.json["moves"]).is_solved


def test_a_misread_in_the_demo_ends_unsolved(cubebot, monkeypatch):
    from cubebot.vision import rendered

    render = rendered.render_faces
    monkeypatch.setattr(rendered, "render_faces", lambda state, seed: render(state.apply("R"), seed=seed))
    result = cubebot("demo", "--seed", 1, "--json")
    assert (result.code, result.json["solved"]) == (4, False)


def test_another_cube_in_the_rig_ends_unsolved(cubebot):
    result = cubebot("run", "--state", CUBE, "--port", f"sim://?state={OTHER}", "--json")
    assert (result.code, result.json["solved"]) == (4, False)
    assert result.json["final_state"] == str(State(OTHER).apply(result.json["moves"]))
    assert "Not solved" in result.err


def test_a_solved_cube_gets_no_moves(cubebot):
    result = cubebot("run", "--state", SOLVED, "--port", "sim://?reset=1", "--json")
    assert (result.code, result.json["moves"], result.json["elapsed_seconds"]) == (0, "", 0)


def test_an_illegal_cube_is_refused_before_the_port_is_opened(cubebot):
    result = cubebot("run", "--state", "BDUUUUULFRRRRRBDRDFFDBFDRDFFLLBDBLFBLFLULLUDUBFDUBLRRB", "--port", "absent")
    assert result.code == 2
    assert "corner is twisted" in result.err


def test_a_target_is_reached(cubebot):
    result = cubebot("run", "--state", CUBE, "--port", "sim://", "--target", "checkerboard", "--json")
    assert result.json["final_state"] == "UDUDUDUDURLRLRLRLRFBFBFBFBFDUDUDUDUDLRLRLRLRLBFBFBFBFB"
    assert result.json["solved"] is True


def test_the_loading_direction_is_given_in_the_cubes_own_colours(cubebot, as_a_real_port):
    blue_up = NEAR.translate(str.maketrans("URFDLB", "BWOGYR"))
    result = cubebot("run", "--state", blue_up, "--port", "sim://", typed="y\n\ny\n")
    assert result.code == 0
    assert "blue up and orange towards the F motor" in result.err
    assert result.err.count("Is the cube loaded") == 2  # a bare Enter is no yes


@pytest.mark.parametrize("typed", [None, "n\n", "y\nn\n"])
def test_nothing_moves_until_the_cube_is_loaded(cubebot, as_a_real_port, typed):
    result = cubebot("run", "--state", NEAR, "--port", "sim://", "--json", typed=typed)
    assert (result.code, result.json["moves"], result.json["solved"]) == (3, "F' U' R'", None)
    assert cubebot("run", "--resume", "--port", "sim://").code == 2  # no action was even journalled


def test_where_nothing_sees_the_cube_no_solve_is_claimed(cubebot, monkeypatch):
    monkeypatch.setattr("cubebot.robot.Robot.state", None)
    assert "moves done, not checked" in cubebot("run", "--state", NEAR, "--port", "sim://").out
    result = cubebot("run", "--state", NEAR, "--port", "sim://", "--json")
    assert (result.code, result.json["final_state"], result.json["solved"]) == (0, None, None)


@pytest.mark.parametrize("fault", ["reset", "unplug"])
def test_a_broken_run_is_resumed_from_the_cube_that_is_picked(cubebot, fault):
    broken = cubebot("run", "--state", NEAR, "--port", f"sim://?{fault}=2", "--json")
    assert (broken.code, broken.json["solved"]) == (4, None)
    assert "Actions done: 1 of 3" in broken.err
    assert "--resume" in broken.err
    assert cubebot("run", "--resume", "--port", "sim://", "--yes").code == 3  # --yes picks no cube
    left = State.from_scramble("R U")
    resumed = cubebot("run", "--resume", "--port", f"sim://?state={left}", "--json", typed="1\n")
    assert (resumed.code, resumed.json["moves"], resumed.json["solved"]) == (0, "U' R'", True)
    assert "no unfinished run" in cubebot("run", "--resume", "--port", "sim://").err


def test_a_resumed_run_keeps_its_rig_and_target_when_the_cube_is_given_anew(cubebot, as_a_real_port):
    first = "--state", SOLVED, "--target", NEAR, "--rig", "five-motor", "--port", "sim://?reset=2", "--yes"
    assert cubebot("run", *first, typed="y\n").code == 4
    yellow_up = SOLVED.translate(str.maketrans("URFDLB", "YOGWRB"))
    resumed = cubebot("run", "--resume", "--state", yellow_up, "--port", "sim://", "--json", "--yes", typed="y\n")
    assert resumed.json["final_state"] == NEAR
    assert "white up" in resumed.err
    assert "U" not in resumed.json["moves"]


def test_damaged_notes_in_the_journal_are_refused(cubebot):
    assert cubebot("run", "--state", NEAR, "--port", "sim://?reset=2").code == 4
    path = journal_path("sim://")
    whole = path.read_text()
    for old, new in ('"white"', '"pink"'), ('"camera": null', '"camera": [1]'):
        path.write_text(whole.replace(old, new))
        result = cubebot("run", "--resume", "--port", "sim://", typed="1\n")
        assert (result.code, "damaged" in result.err) == (2, True)


def test_the_command_to_resume_can_be_pasted(cubebot, tmp_path):
    rig = save_profile(tmp_path / "my rig.toml", preset("flipper"))
    broken = cubebot("run", "--rig", rig, "--port", "sim://?reset=1", "--camera", "sim")
    assert str(rig) in shlex.split(broken.err.rpartition("cubebot ")[2])


def test_words_may_be_in_either_case(cubebot):
    result = cubebot(
        "Run", "--state", NEAR, "--rig", "Five-Motor", "--port", "SIM://?Seed=1", "--camera", "NONE", "--JSON"
    )
    assert result.json["solved"] is True
    assert cubebot("run", "--state", NEAR, "--port", "None", "--mirror", "NO").code == 0


@pytest.mark.parametrize("options", ["[", "?seed=-1", "?state=U", "?slip=1&slip=2"])
def test_a_simulators_bad_url_is_refused(cubebot, options):
    result = cubebot("run", "--state", NEAR, "--port", f"sim://{options}")
    assert (result.code, "URL" in result.err or options in result.err) == (2, True)


def test_a_console_that_lacks_a_letter_still_gets_the_result(tmp_path):
    command = "import sys, cubebot.app; sys.exit(cubebot.app.main())"
    arguments = "calibrate", "rig", "--copy", "--name", tmp_path / "\u0141\u00f3d\u017a.toml"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([sys.executable, "-c", command, *arguments], env=environment, capture_output=True)
    assert (result.returncode, result.stdout.strip().endswith(b".toml")) == (0, True)


def test_with_no_robot_a_person_is_led_through_the_moves(cubebot, monkeypatch):
    monkeypatch.setattr(ports, "candidates", list)
    result = cubebot("run", "--state", NEAR, typed="\nb\ns\n\n\n\n")
    assert (result.code, result.out) == (0, "F' U' R'\n")
    assert "No Arduino" in result.err
    assert result.err.count("F'  Turn the front face a quarter turn anticlockwise (green centre).") == 3
    assert cubebot("run", "--state", NEAR).code == 4
    assert cubebot("run", "--state", NEAR, "--port", "none").code == 0


def test_a_2x2_is_refused_by_the_rig_but_solved_by_hand(cubebot):
    small = State.from_scramble("R U", 2)
    assert "cannot hold a 2x2" in cubebot("run", "--state", small, "--port", "sim://").err
    assert small.apply(cubebot("run", "--state", small, "--port", "none").out).is_solved


def test_a_scramble_repeats_with_its_seed_and_leads_to_its_state(cubebot):
    result = cubebot("scramble", "--seed", 1, "--json").json
    assert result["state"] == CUBE
    assert State.from_scramble(result["moves"]).apply(kociemba.solve(CUBE)).is_solved
    assert cubebot("scramble").out != cubebot("scramble").out


def test_the_robot_scrambles_a_solved_cube(cubebot):
    result = cubebot("scramble", "--seed", 1, "--port", f"sim://?state={SOLVED}", "--json")
    assert (result.code, result.json["final_state"]) == (0, CUBE)
