"""A 4x4 in the terminal and in Python: the guide, and all that cannot take its size."""

import re
from itertools import product

import cv2
import magiccube
import pytest

from cubebot.app.guide.guide import Guide
from cubebot.app.guide.lost import Lost
from cubebot.cube import STANDARD_SCHEME, Moves, State
from cubebot.robot import plan, translate
from cubebot.solver.beginner import Lesson, teach
from cubebot.support import InputError
from cubebot.vision import render_faces
from cubebot.vision.following import TurnFollower

SCRAMBLE = Moves.parse("Rw U2 L' Fw D B' Uw2 R F2 Rw' D' L2 B U", size=4)
CUBE = State.solved(4).apply(SCRAMBLE)
GUIDE = Guide.of(Lesson.of_moves(CUBE, STANDARD_SCHEME, SCRAMBLE.inverse()))
INITIALS = str.maketrans("URFDLB", "WRGYOB")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("4x4")
    for face, picture in zip("URFDLB", render_faces(CUBE, seed=3, style="black"), strict=True):
        cv2.imwrite(str(folder / f"{face}.png"), picture)
    return folder


def test_scan_prints_the_net_and_the_state(cubebot, photos):
    result = cubebot("scan", photos)
    assert (result.code, result.out.strip()) == (0, str(CUBE))
    assert "  ".join(str(CUBE)[:4].translate(INITIALS)) in result.err


def test_the_guide_solves_another_model_and_each_corner_that_it_names_stays_put(cubebot, photos):
    result, other = cubebot("run", photos, "--port", "none"), magiccube.Cube(4)
    other.rotate(str(SCRAMBLE))
    checked = []
    for line in result.err.splitlines():
        if hold := re.match(r"Keep the (\w+), (\w+) and (\w+) corner at the (\w+) (\w+) (\w+), with (\w+)", line):
            *colours, height, depth, side, upright = hold.groups()
            place = 3 * (side == "right"), 3 * (height == "top"), 3 * (depth == "front")
        elif turn := re.match(r" *\d+/\d+  (\S+) +Turn the \w+ (face|two layers)", line):
            assert ("w" in turn[1]) == (turn[2] == "two layers")
            other.rotate(turn[1])
            seen = other.get_piece(place).get_piece_colors_str()  # by axis
            assert (set(seen), seen[1]) == ({colour[0].upper() for colour in colours}, upright[0].upper())
            checked.append(turn[1])
    assert checked == result.out.split()
    assert other.is_done()


@pytest.mark.parametrize(("at", "instead"), [(4, "R"), (5, "Fw2"), (7, "")])
def test_questions_find_a_slip(at, instead):
    made = 8
    cube = GUIDE.states[at].apply(instead).apply(GUIDE.moves[at + 1 : made])
    lost = Lost.at(GUIDE, made)
    colours = lost.hold.taken_on(cube).colours(cube)
    while not lost.found:
        lost = lost.answered(colours[lost.sticker])
    assert lost.asked <= 4
    assert lost.found.colours == colours
    assert cube.apply(GUIDE.after(lost.found.slip).moves).is_solved


def test_each_sticker_has_a_question_of_its_own():
    questions = []
    for face, place in product(range(6), range(16)):
        lost = Lost(GUIDE, GUIDE.hold(0), ())
        vars(lost)["sticker"] = 16 * face + place
        questions.append(lost.question)
    assert len(set(questions)) == 96
    assert questions[33].endswith("is the edge sticker beside the top face and towards the left face?")
    assert questions[42] == "On the front face, what colour is the centre sticker towards the bottom and right faces?"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["plan", CUBE, "--rig", "flipper"], "flipper rig cannot hold a 4x4"),
        (["run", "--state", CUBE, "--port", "sim://"], "six-motor rig cannot hold a 4x4"),
        (["run", "--state", CUBE, "--port", "sim://", "--moves", "R"], "six-motor rig cannot hold a 4x4"),
        (["run", "--state", CUBE, "--port", "sim://", "--method", "beginner"], "six-motor rig cannot hold a 4x4"),
        (["run", "--state", CUBE, "--port", "none", "--method", "beginner"], "this is a 4x4"),
        (["solve", CUBE, "--method", "beginner"], "this is a 4x4"),
        (["run", "--state", State.random(1, 5), "--port", "none"], "it is a 5x5"),
    ],
)
def test_a_command_that_cannot_take_the_size_says_so_and_asks_nothing(cubebot, arguments, words):
    result = cubebot(*arguments)
    assert (result.code, result.out) == (2, "")
    assert words in " ".join(result.err.split())
    assert "?" not in result.err


@pytest.mark.parametrize(
    "call",
    [
        lambda: plan(CUBE, "six-motor"),
        lambda: translate("R", "flipper", CUBE),
        lambda: teach(CUBE),
        lambda: TurnFollower(CUBE),
    ],
)
def test_python_names_the_size_too(call):
    with pytest.raises(InputError, match="a 4x4"):
        call()
