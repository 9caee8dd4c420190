"""Cubes as people have pasted them into other solvers' bug reports, and the ways to hand one to a command."""

from random import Random
from urllib.parse import parse_qs, urlsplit

import cv2
import pytest

from cubebot.cube import State
from cubebot.solver import read_target
from cubebot.vision.rendered import render_faces

CUBE, SOLVED = State.random(Random(1)), State.solved()
TWO_WAYS = "OOOOOOOOOYYYWWWGGGBBBYYYWWWGGGBBBYYYWWWGGGBBBRRRRRRRRR"
TWENTY = "R U2 F' D L2 B U R2 F D' L B2 U' R F D L' B U R"


def from_ulfrbd(text):
    return State.from_colours("".join(text[9 * face : 9 * face + 9] for face in (0, 3, 2, 5, 1, 4)))


def test_stickers_that_fit_two_layouts_offer_both(cubebot):
    result = cubebot("solve", TWO_WAYS)
    assert (result.code, result.out) == (2, "")
    assert "With --order rows:" in result.err
    assert "With --order ULFRBD:" in result.err
    assert cubebot("solve", TWO_WAYS, "--order", "rows", "--json").json["state"] == str(SOLVED)
    assert cubebot("solve", TWO_WAYS, "--order", "ULFRBD", "--json").json["length"] == 2


def test_a_net_on_one_line(cubebot):
    result = cubebot("solve", "wwwowwwwwgbgrrrbbbooogggrrrbbyooogggrrrbbbowoyyyyyyygy", "--json")
    assert result.json["length"] == 10
    assert "Read as a net, row by row." in result.err


DIGITS = "111111121222222212353333333444444444555556555666366666"
COLOURS = "bwrryoryroyywbrrogbgwgrboyoggbygwbrgwbygoryogwowwwbybo"


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (f"https://rubiks-cube-solver.com/solution.php?cube=0{DIGITS}", from_ulfrbd(DIGITS)),
        (COLOURS, from_ulfrbd(COLOURS)),
        (str(CUBE).replace("B", "d"), CUBE),
        ("UF UR FL FD BR BU DB DL FR RD LU BL UFR FUL FLD FDR BUR BRD DLB BLU", read_target("cube-in-cube")),
        ("UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR", SOLVED),
        (
            '{"cp":[3,0,1,2,4,5,6,7],"co":[0,0,0,0,0,0,0,0],'
            '"ep":[3,0,1,2,4,5,6,7,8,9,10,11],"eo":[0,0,0,0,0,0,0,0,0,0,0,0]}',
            SOLVED.apply("U"),
        ),
        ("['D', 'B', 'Di']", SOLVED.apply("D B D'")),
        ("R -> L -> U2", SOLVED.apply("R L U2")),
        ("1. R U F2", SOLVED.apply("R U F2")),
        ("L'/*0*/ R'/*304*/", SOLVED.apply("L' R'")),
        ("R@0 U@46", SOLVED.apply("R U")),
        ("U2 L3 D1 (3f)", SOLVED.apply("U2 L' D")),
        ("(U D') F' (3)", SOLVED.apply("U D' F'")),
        ("https://alg.cubing.net/?setup=R_U-&alg=%5BR,_U%5D", SOLVED.apply("R U' R U R' U'")),
        (TWENTY, SOLVED.apply(TWENTY)),
    ],
)
def test_a_reported_cube_is_solved_as_an_argument_on_a_pipe_in_a_file_and_as_a_target(cubebot, text, state):
    for arguments in ([text], [], ["--scramble", "-"], ["--file", "-"]):
        result = cubebot("solve", *arguments, "--json", input=text)
        assert (result.code, result.json["state"]) == (0, str(state))
        assert state.apply(result.json["moves"]).is_solved
        assert "does not exist" not in result.err
    assert SOLVED.apply(cubebot("solve", "solved", "--target", text).out) == state


def test_moves_with_amounts_and_no_spaces(cubebot):
    result = cubebot("solve", "--scramble", "D3F3D3L1B3L3D2F2L1F1U3R1U1F2L3", "--json").json
    assert result["length"] <= 15
    assert SOLVED.apply("D' F' D' L B' L' D2 F2 L F U' R U F2 L'").apply(result["moves"]).is_solved


def test_a_solver_named_l_is_no_move(cubebot):
    result = cubebot("solve", "--file", "-", input="scramble;solver\nR U2 F;L\n").json
    assert (result["moves"], result["columns"]) == ("F' U2 R'", {"solver": "L"})


@pytest.mark.parametrize(
    "text",
    [
        "FFFFFFFFFFFFFFFFLLLLLLLLLLLLLLLLUUUUUUUUUUUUUUUUBBBBBBBBBBBBBBBBRRRRRRRRRRRRRRRRDDDDDDDDDDDDDDDD",
        "DFFBUUUDFUUDFRUFDLLUBRRUBRRULRFBRFBLRFFLRFFLURRURUDBFDDDDDDULDDDRBDDFLLBRLLBFBUFRRLBLBBLLBBULFBU",
    ],
)
def test_a_4x4_is_solved(cubebot, text):
    moves = cubebot("solve", text, "--json").json["moves"]
    assert State(text).apply(moves).is_solved
    assert bool(moves) != State(text).is_solved


@pytest.mark.parametrize("size", [2, 4])
def test_a_scramble_makes_the_state_that_is_shown_with_it(cubebot, size):
    result = cubebot("scramble", "--size", size, "--seed", 1, "--json").json
    assert cubebot("solve", result["moves"], "--size", size, "--json").json["state"] == result["state"]


def test_a_file_may_hold_cubes_of_every_size(cubebot):
    lines = "".join(f"{State.random(size, size)}\n" for size in (2, 3, 4, 5))
    result = cubebot("solve", "--file", "-", "--threads", 2, input=lines)
    assert result.out.count('"moves"') == 3
    assert "it is a 5x5" in result.out


def test_wrong_stickers_are_drawn(cubebot):
    result = cubebot("solve", "R" + str(SOLVED)[1:])
    assert result.code == 2
    assert "A ? marks each sticker to check" in result.err


def test_a_list_or_a_path_in_place_of_a_cube_points_to_the_option(cubebot, tmp_path):
    for result in (cubebot("solve", input=f"{CUBE}\n{SOLVED}\n"), cubebot("solve", tmp_path)):
        assert (result.code, result.out) == (2, "")
        assert "--file PATH" in result.err
    assert "Read 2 lines as one scramble" in cubebot("solve", input="R U2\nF L'\n").err


@pytest.mark.parametrize("arguments", [["R U2 x F"], [CUBE], [CUBE, "--target", "tetris"], ["R U2", "--size", 2]])
def test_a_link_plays_the_answer_on_the_given_cube(cubebot, arguments):
    moves, link = cubebot("solve", *arguments, "--link").out.splitlines()
    answer, fields = cubebot("solve", *arguments, "--link", "--json").json, parse_qs(urlsplit(link).query)
    size = int(fields.get("puzzle", ["3x3x3"])[0][0])
    assert (link, fields["alg"]) == (answer["link"], [moves])
    assert str(State.from_scramble(fields["setup-alg"][0], size)) == answer["state"]


def test_a_random_target_is_named_and_reached(cubebot):
    results = [cubebot("solve", "solved", "--target", "random") for _ in range(2)]
    assert results[0].out != results[1].out
    assert all(f"The random cube is {SOLVED.apply(result.out)}." in result.err for result in results)


@pytest.mark.parametrize("target", ["R U R' U'", "random"])
def test_a_robot_sets_up_a_case(cubebot, target):
    result = cubebot("run", "--state", "solved", "--target", target, "--port", "sim://", "--json")
    reached = result.json["final_state"]
    assert result.code == 0
    assert (
        f"The random cube is {reached}." in result.err if target == "random" else reached == str(SOLVED.apply(target))
    )


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_scan_is_piped_to_the_solver(cubebot, tmp_path, options):
    for face, picture in zip("URFDLB", render_faces(CUBE, seed=2, style="black"), strict=True):
        cv2.imwrite(str(tmp_path / f"{face}.jpg"), picture)
    assert CUBE.apply(cubebot("solve", input=cubebot("scan", tmp_path, *options).out).out).is_solved
