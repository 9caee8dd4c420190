import os
import shlex
import subprocess
import sys
from random import Random

import pytest

from cubebot.calibration import save_profile
from cubebot.cube import Moves, State
from cubebot.robot import preset, translate
from cubebot.robot.joining import join
from cubebot.robot.journals import journal_path
from cubebot.robot.planner import has_rig_tables

SOLVED = str(State.solved())
CUBE, OTHER = (str(State.random(Random(seed))) for seed in (1, 2))
NEAR = str(State.from_scramble("R U F"))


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


@pytest.mark.parametrize("words", [["R U2"], ["R", "U2"], [CUBE]])
def test_a_cube_in_place_of_a_source_is_pointed_to_its_flag(cubebot, words):
    result = cubebot("run", *words, "--port", "sim://")
    assert result.code == 2
    assert "--state" in result.err


def test_the_simulators_cube_may_be_a_scramble(cubebot):
    result = cubebot("run", "--moves", "F'", "--port", "sim://?state=R+U2+F", "--json")
    assert result.json["final_state"] == str(State.from_scramble("R U2"))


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


def test_a_scramble_is_never_solved_more_slowly_than_by_undoing_it(cubebot):
    scramble = "D' F' D' L B' L' D2 F2 L F U' R U F2 L'"
    result = cubebot("run", "--scramble", scramble, "--port", "sim://", "--json").json
    assert (result["state"], result["solved"]) == (str(State.from_scramble(scramble)), True)
    assert result["robot_seconds"] <= translate(Moves.parse(scramble).inverse(), preset("six-motor")).seconds


def test_just_some_moves_can_be_made_as_a_first_test(cubebot):
    result = cubebot("run", "--moves", "R U U", "--rig", "flipper", "--port", "sim://", "--json")
    assert (result.code, result.json["final_state"]) == (0, str(State.from_scramble("R U2")))
    assert (
        cubebot("run", "--moves", "F'", "--scramble", "F", "--port", "sim://", "--json").json["final_state"] == SOLVED
    )
    for clash in ("--target", "checkerboard"), ("--resume",), ("photos",), ("--port", "none"):
        assert cubebot("run", "--moves", "R", "--port", "sim://", *clash).code == 2


def test_a_run_builds_no_rigs_table_and_says_how_to_get_one(cubebot, tmp_path):
    profile = preset("flipper").model_copy(update={"seconds": {"flip": 7.7, "turn": 0.11}})
    rig = save_profile(tmp_path / "odd.toml", profile)
    result = cubebot("run", "--state", CUBE, "--rig", rig, "--port", "sim://")
    assert (result.code, f"cubebot tables build --rig {rig}" in result.err, has_rig_tables(profile)) == (0, True, False)


def test_the_loading_direction_is_given_in_the_cubes_own_colours(cubebot):
    blue_up = NEAR.translate(str.maketrans("URFDLB", "BWOGYR"))
    result = cubebot("run", "--state", blue_up, "--port", "sim://?ask=1", typed="y\n\ny\n")
    assert result.code == 0
    assert "blue up and orange towards the F motor" in result.err
    assert result.err.count("Is the cube loaded") == 2  # a bare Enter is no yes


@pytest.mark.parametrize("typed", [None, "n\n", "y\nn\n"])
def test_nothing_moves_until_the_cube_is_loaded(cubebot, typed):
    result = cubebot("run", "--state", NEAR, "--port", "sim://?ask=1", "--json", typed=typed)
    assert (result.code, result.json["moves"], result.json["solved"]) == (3, "F' U' R'", None)
    assert cubebot("run", "--resume", "--port", "sim://").code == 2  # no action was even journalled


def test_where_nothing_sees_the_cube_no_solve_is_claimed(cubebot, real_robot):
    robot = real_robot(State(NEAR))
    arguments = "run", "--rig", robot.rig, "--port", robot.port, "--yes", "--state"
    assert "moves done, not checked" in cubebot(*arguments, NEAR).out
    result = cubebot(*arguments, SOLVED, "--target", NEAR, "--json")
    assert (result.code, result.json["final_state"], result.json["solved"]) == (0, None, None)
    assert robot.cube() == State(NEAR)


@pytest.mark.parametrize("fault", ["reset", "unplug"])
def test_a_broken_run_is_resumed_from_the_cube_that_is_found(cubebot, fault):
    broken = cubebot("run", "--state", NEAR, "--port", f"sim://?{fault}=2", "--json")
    assert (broken.code, broken.json["solved"], broken.json["actions_done"]) == (4, None, 1)
    assert "Actions done: 1 of 3" in broken.err
    assert broken.err.rstrip().endswith("cubebot run --resume --port sim://")
    assert cubebot("run", "--resume", "--port", "sim://", "--yes").code == 3  # --yes picks no cube
    left = State.from_scramble("R U")
    resumed = cubebot("run", "--resume", "--port", f"sim://?state={left}", "--json")
    assert (resumed.code, resumed.json["moves"], resumed.json["solved"]) == (0, "U' R'", True)
    assert "no unfinished run" in cubebot("run", "--resume", "--port", "sim://").err


def test_a_resumed_run_keeps_its_rig_and_target_when_the_cube_is_given_anew(cubebot):
    first = "--state", SOLVED, "--target", NEAR, "--rig", "five-motor", "--port", "sim://?reset=2", "--yes"
    assert cubebot("run", *first, typed="y\n").code == 4
    yellow_up = SOLVED.translate(str.maketrans("URFDLB", "YOGWRB"))
    resumed = cubebot("run", "--resume", "--state", yellow_up, "--port", "sim://?ask=1", "--json", "--yes")
    assert resumed.json["final_state"] == NEAR
    assert "white up" in resumed.err
    assert "U" not in resumed.json["moves"]


def test_damaged_notes_in_the_journal_are_refused(cubebot):
    assert cubebot("run", "--state", NEAR, "--port", "sim://?reset=2").code == 4
    path = journal_path(join("sim://"), "six-motor")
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


@pytest.mark.parametrize("options", ["[", "?seed=-1", "?state=Q", "?slip=1&slip=2"])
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
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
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


def test_a_scramble_repeats_with_its_seed_and_leads_to_its_state(kociemba, cubebot):
    result = cubebot("scramble", "--seed", 1, "--json").json
    assert result["state"] == CUBE
    assert State.from_scramble(result["moves"]).apply(kociemba.solve(CUBE)).is_solved
    assert cubebot("scramble").out != cubebot("scramble").out


def test_the_robot_scrambles_a_solved_cube(cubebot):
    result = cubebot("scramble", "--seed", 1, "--port", f"sim://?state={SOLVED}", "--json")
    assert (result.code, result.json["final_state"]) == (0, CUBE)
