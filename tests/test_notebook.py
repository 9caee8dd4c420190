"""Values draw themselves in a notebook."""

import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from cubebot.cube import State
from cubebot.cube.scheme import DISPLAY_RGB
from cubebot.robot import translate
from cubebot.solver import Solution, solve
from cubebot.vision import render_faces, scan_images

FILLS = {f"#{bytes(rgb).hex()}": colour[0] for colour, rgb in DISPLAY_RGB.items()}
AFTER_R = "wwg wwg wwg oooggyrrrwbb oooggyrrrwbb oooggyrrrwbb yyb yyb yyb"


def pictures(value):
    return [ElementTree.fromstring(b64decode(each)) for each in re.findall(r'base64,(.*?)"', value._repr_html_())]


def rows(picture):
    """The initials of the colours that are painted, row by row."""
    squares = sorted(
        (int(y), int(x), FILLS.get(path.get("fill"), "."))
        for path in picture.findall("{*}path")
        for x, y in re.findall(r"M(\d+) (\d+)", path.get("d"))
    )
    return " ".join("".join(fill for y, _, fill in squares if y == top) for top in sorted({y for y, *_ in squares}))


def test_a_state_is_drawn_as_its_net():
    assert [*map(rows, pictures(State.from_scramble("R")))] == [AFTER_R]
    assert [*map(rows, pictures(State.solved(2)))] == ["ww ww ooggrrbb ooggrrbb yy yy"]


@pytest.mark.parametrize("make", [solve, lambda cube: translate("R' U'", "six-motor", cube)], ids=["solution", "plan"])
def test_each_step_is_drawn(make):
    cube = State.from_scramble("U R")
    steps = [cube, State.from_scramble("U"), State.solved()]
    assert [*map(rows, pictures(make(cube)))] == [rows(*pictures(step)) for step in steps]


def test_a_solution_that_knows_no_cube_shows_its_moves():
    assert "1 move: R" in Solution(solve("R'").moves, 0, 0.0)._repr_html_()
    assert "No moves" in solve("solved")._repr_html_()


def test_a_scan_shows_its_doubts_and_keeps_a_files_name_as_text():
    scan = scan_images(render_faces("R", seed=2, style="black")[:4])
    scan = replace(scan, doubtful=("U3",), notes=("<b>.jpg has no face.",))
    (picture,) = pictures(scan)
    assert rows(picture).count(".") == scan.colours.count(None) >= 9
    assert sum(text.text.endswith("?") for text in picture.findall("{*}text")) == 1
    assert "&lt;b&gt;.jpg" in scan._repr_html_()
