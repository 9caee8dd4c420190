"""Python takes what a student would pass, and says plainly what is wrong with anything else."""

import pickle
from dataclasses import replace
from importlib.metadata import version
from random import Random

import numpy as np
import pytest

import cubebot
from cubebot.calibration import load_profile, save_profile
from cubebot.cube import AmbiguousCube, Move, Moves, State, read_cube
from cubebot.robot import Robot, plan, preset, translate
from cubebot.robot.simulator import Bench
from cubebot.solver import compat, solve
from cubebot.solver.puzzles import Sliding, a_star
from cubebot.support import InputError, PersonNeeded
from cubebot.vision import learn_palette, load_image, render_faces, scan_images, scan_readings, scan_rgb, write_report
from cubebot.vision.live import LiveScan

CUBE = State.from_scramble("R U2 F'")
BOARD = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@pytest.fixture(scope="module")
def scan():
    return scan_images(render_faces(CUBE, seed=2, style="black"))


def test_the_version_is_the_installed_one(need):
    need(cubebot.__file__, "--editable . again, as this install is from before the package had a file", "pip install")
    assert cubebot.__version__ == version("cubebot")


def test_a_scan_does_for_its_state(scan):
    assert str(solve(scan)) == compat.solve(scan) == "F U2 R'"
    assert str(solve("solved", target=scan)) == "R U2 F'"
    assert plan(scan, "six-motor", may_build=False).state == Bench("flipper", scan).cube == CUBE
    assert np.array_equal(render_faces(scan)[0], render_faces(CUBE)[0])


def test_a_scan_in_doubt_is_never_taken_for_a_cube(scan):
    doubtful = replace(scan, problem="U3 could be red.")
    for use in solve, lambda cube: plan(cube, "six-motor"), lambda cube: translate("R", "six-motor", cube):
        with pytest.raises(PersonNeeded, match=r"U3 could be red.*confirmed"):
            use(doubtful)
    assert len(solve(doubtful.confirmed())) == 3


def test_a_solution_does_for_its_moves():
    solution = solve(CUBE)
    assert CUBE.apply(solution).is_solved
    assert translate(solution, "flipper").state == State.from_scramble(solution.inverse()) == CUBE
    assert solve(CUBE, known=solution).moves == Moves(solution) == Moves(list(solution))
    assert (solution[0], str(solution[1:]), str(solution + "D")) == (Move("F", 1), "U2 R'", "F U2 R' D")


def test_lists_and_arrays_do_for_a_cube(scan):
    stickers = np.array(list(str(CUBE))).reshape(6, 3, 3)
    for given in ["R", "U2", "F'"], Moves("R U2 F'"), scan.colours, stickers, stickers.tolist(), CUBE.pieces:
        assert str(solve(given)) == "F U2 R'"


def test_a_name_or_a_path_does_for_a_profile():
    path = save_profile("mine", "flipper")
    assert load_profile("mine") == preset("flipper")
    for rig in "flipper", "mine", path:
        with Robot("sim://", rig) as robot:
            robot.run(translate("R U", rig), ask=print)
            assert robot.state.is_solved and robot.profile == preset("flipper")


def test_a_number_is_a_seed():
    assert State.random(0) == State.random(np.int64(0)) == State.random(Random(0)) != State.random(1)


def test_slices_sums_and_repeats_of_moves_are_moves():
    moves = Moves("R U2 F'")
    made = [moves[1:], moves[::-1], moves[:0], moves + "D", moves[:1] * 2, 2 * moves[:1]]
    assert [str(each) for each in made] == ["U2 F'", "F' U2 R", "", "R U2 F' D", "R R", "R R"]
    assert pickle.loads(pickle.dumps(moves)) == moves


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(None), "The cube cannot be None"),
        (lambda: solve(State.random), "the function random itself"),
        (lambda: solve(translate("R", "flipper")), "type Plan"),
        (lambda: solve(CUBE, target=3), "The target cannot be the int 3"),
        (lambda: solve(CUBE, time="1"), "The time cannot be the str '1'"),
        (lambda: solve(CUBE, max_length="20"), "The length"),
        (lambda: solve(CUBE, threads="2"), "The threads"),
        (lambda: CUBE.apply(CUBE), "The moves cannot be of the type State"),
        (lambda: CUBE.apply({"R", "U"}), "the set"),
        (lambda: State.random("a"), "The seed"),
        (lambda: State.from_colours(3), "The colours"),
        (lambda: read_cube(3), "The text"),
        (lambda: plan("six-motor", CUBE), "The rig cannot be of the type State"),
        (lambda: Robot(preset("flipper"), "sim://"), "The port"),
        (lambda: scan_images(None), "The pictures"),
        (lambda: scan_readings([3]), "A reading"),
        (lambda: scan_rgb(3), "The readings"),
        (lambda: load_image(3), "The path"),
        (lambda: learn_palette(CUBE), "The scan"),
        (lambda: write_report("report.png", CUBE), "The scan"),
        (lambda: LiveScan().feed(None, 0), "The frame cannot be None"),
        (lambda: a_star(Sliding, BOARD, BOARD), "the class Sliding itself"),
        (lambda: a_star(Sliding(), "123405786", BOARD), "`read` makes from text"),
    ],
)
def test_a_wrong_type_is_named_with_what_to_give(call, message):
    with pytest.raises(InputError, match=message) as error:
        call()
    assert isinstance(error.value, TypeError) and ". Give " in str(error.value)


def test_a_robot_given_the_wrong_things_does_not_move():
    with Robot("sim://", "six-motor", bench=(bench := Bench("six-motor", CUBE))) as robot:
        with pytest.raises(TypeError, match="The plan cannot be of the type Solution"):
            robot.run(solve(CUBE), print)
        with pytest.raises(TypeError, match="`ask` cannot be the bool True"):
            robot.run(translate("F U2 R'", "six-motor"), True)
    assert bench.take_out() == CUBE


@pytest.mark.parametrize(
    ("pasted", "moves"),
    [
        (["D", "B", "Di"], "D B D'"),
        ("['D', 'B', 'Di']", "D B D'"),
        ("R -> L -> U2", "R L U2"),
        ("1. R U F2", "R U F2"),
        ("L'/*0*/ R'/*304*/", "L' R'"),
        ("R@0 U@46", "R U"),
        ("U2 L3 D1 (3f)", "U2 L' D"),
        ("(U D') F' (3)", "U D' F'"),
    ],
)
def test_moves_in_other_tools_spellings(pasted, moves):
    assert str(Moves(pasted)) == moves
    assert State.from_scramble(moves).apply(solve(pasted)).is_solved
    assert str(translate(pasted, "six-motor").moves) == moves


CUBEJS = {"cp": [3, 0, 1, 2, 4, 5, 6, 7], "co": [0] * 8, "ep": [3, 0, 1, 2, *range(4, 12)], "eo": [0] * 12}
TWENTY_FOUR_MARKS = "R U2 F' D L2 B U R2 F D' L B2 U' R F D L' B U R"


@pytest.mark.parametrize(
    ("pasted", "scramble"),
    [
        (CUBEJS, "U"),
        (str(CUBEJS).replace("'", '"'), "U"),
        ("https://alg.cubing.net/?setup=R_U-&alg=%5BR,_U%5D", "R U' R U R' U'"),
        ("D3F3D3L1B3L3D2F2L1F1U3R1U1F2L3", "D' F' D' L B' L' D2 F2 L F U' R U F2 L'"),
        (TWENTY_FOUR_MARKS, TWENTY_FOUR_MARKS),
        (str(CUBE).translate(str.maketrans("URFDLB", "dDabce")), "R U2 F'"),
    ],
)
def test_a_pasted_cube_takes_no_more_moves_than_made_it(pasted, scramble):
    solution = solve(pasted)
    assert State.from_scramble(scramble).apply(solution).is_solved
    assert len(solution) <= len(Moves(scramble))


def test_piece_notation_is_read():
    pasted = "UF UR FL FD BR BU DB DL FR RD LU BL UFR FUL FLD FDR BUR BRD DLB BLU"
    cube = Bench("six-motor", pasted).cube
    # A cube in a cube: each face has a block of four, and five stickers of one other colour.
    faces = [str(cube)[at : at + 9] for at in range(0, 54, 9)]
    assert all(sorted(map(face.count, set(face))) == [4, 5] for face in faces)
    assert cube.apply(solve(pasted)).is_solved


def test_a_net_read_row_by_row_is_read():
    assert len(solve("wwwowwwwwgbgrrrbbbooogggrrrbbyooogggrrrbbbowoyyyyyyygy")) == 10


@pytest.mark.parametrize(
    "pasted",
    [
        "https://rubiks-cube-solver.com/solution.php?cube=0111111121222222212353333333444444444555556555666366666",
        "bwrryoryroyywbrrogbgwgrboyoggbygwbrgwbygoryogwowwwbybo",
    ],
)
def test_the_order_ulfrbd_is_read(pasted):
    faces = dict(zip("ULFRBD", (pasted[-54:][at : at + 9] for at in range(0, 54, 9)), strict=True))
    assert State.from_colours("".join(faces[face] for face in "URFDLB")).apply(solve(pasted)).is_solved


def test_text_that_fits_two_layouts_offers_both():
    with pytest.raises(AmbiguousCube) as error:
        solve("OOOOOOOOOYYYWWWGGGBBBYYYWWWGGGBBBYYYWWWGGGBBBRRRRRRRRR")
    assert sorted(len(solve(meaning)) for meaning in error.value.meanings) == [0, 2]


def test_a_solved_4x4_needs_no_moves_and_a_5x5_is_refused_as_one():
    assert not solve("".join(face * 16 for face in "FLUBRD")).moves
    with pytest.raises(InputError, match="5x5"):
        solve(State.solved(5))
