"""Pictures that are not all of one real cube must not give a sure answer, and a solved cube should."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, State
from cubebot.cube.geometry import EDGE_STICKERS, sticker_name
from cubebot.vision import Reading, scan_readings, scan_rgb
from cubebot.vision.classifier.mirrors import fits_with_some_faces_flipped

CUBE, SOLVED = State.random(Random(1)), State.solved()
SKIN = (220, 165, 135)


def codes(scan):
    return [doubt.code for doubt in scan.doubts]


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_a_layer_turned_before_the_last_face_is_never_sure_of_other_stickers(sense, size, seed):
    before = State.random(Random(seed), size)
    shown = str(before)[: 5 * size**2] + str(before.apply("U"))[5 * size**2 :]
    scan = scan_rgb(sense(shown, seed))
    read = tuple(scan.colours[sticker] for placement in scan.placements for sticker in placement.stickers)
    assert not scan.sure or read == STANDARD_SCHEME.paint(shown)  # a 2x2's faces may still fit, with some rotated
    assert not scan.inferred


def test_a_turn_is_called_one(sense):
    scan = scan_rgb(sense(str(CUBE)[:27] + str(CUBE.apply("U"))[27:]))
    assert codes(scan) == ["cube-turned"]
    assert "without turning a layer" in scan.problem


def test_a_later_picture_of_a_turned_cube_is_not_outvoted(sense, show):
    later = show(sense(CUBE.apply("U"), 1))[FACES.index("F")]
    assert not scan_readings([*show(sense(CUBE)), *show(sense(CUBE, 2)), later]).sure


def test_a_strange_face_is_not_made_to_fit_by_an_odd_light(sense):
    state = next(each for seed in range(500) if sorted(str(each := State.random(Random(seed), 2))[:4]) == list("LUUU"))
    rgb = np.array(sense(state))
    rgb[:4] *= (1, 0.95, 0.3)  # its whites are now the yellows of another cube, and its orange is still orange
    assert not scan_rgb(rgb).sure


@pytest.mark.parametrize(("cover", "is_sure"), [(None, True), ((20, 20, 20), True), ((190, 215, 0), False)])
def test_a_2x2_has_a_hidden_sticker_inferred_but_not_one_of_another_colour(sense, cover, is_sure):
    state = State.random(Random(2), 2)
    rgb = sense(state)
    rgb[str(state).index("B")] = cover
    assert scan_rgb(rgb).sure == is_sure


def test_fingers_on_both_sides_of_an_edge_could_hide_a_flip(sense):
    rgb, edge = sense(CUBE), EDGE_STICKERS[5]
    rgb[edge[0]] = SKIN
    assert scan_rgb(rgb).sure
    rgb[edge[1]] = SKIN
    scan = scan_rgb(rgb)
    assert (scan.state, scan.sure, set(scan.doubtful)) == (CUBE, False, {sticker_name(at, 3) for at in edge})


def test_a_face_that_is_mostly_inferred_is_not_sure(sense):
    scan = scan_rgb([None if at in (0, 1, 2, 6, 8) else each for at, each in enumerate(sense(CUBE))])
    assert (scan.state, codes(scan), scan.retake) == (CUBE, ["too-little-seen"], "U")


def test_a_sticker_in_an_odd_shade_was_still_seen(sense):
    rgb = sense(CUBE)
    rgb[str(CUBE).index("F")] = (0, 200, 5)
    scan = scan_rgb(rgb)
    assert (scan.state, scan.sure, scan.inferred) == (CUBE, True, ())


def test_a_mirror_is_doubted_if_mirroring_only_some_pictures_fits_too(sense, show):
    state = next(each for seed in range(500) if fits_with_some_faces_flipped(each := State.random(Random(seed))))
    readings = [replace(each, source=f"{at}.jpg") for at, each in enumerate(show(sense(state), 1, mirrored=True))]
    assert codes(scan_readings(readings)) == ["mirror-mixed"]
    told = scan_readings(readings, mirror=True)
    assert (told.state, told.sure) == (state, True)


@pytest.mark.parametrize("named", [True, False])
def test_a_lamp_that_burns_out_orange_and_yellow_alike_does_not_make_them_one_face(sense, show, named):
    readings, lamp = show(sense(SOLVED)), np.array([1, 1, 1, 1.6, 1, 1, 1.6, 1.5, 1])[:, None]
    readings[3] = Reading.from_rgb((lamp * (300, 235, 35)).clip(max=255), "D")
    readings[4] = Reading.from_rgb((lamp * (300, 160, 15)).clip(max=255), "L")
    scan = scan_readings(each if named else replace(each, name=None) for each in readings)
    assert (scan.state, scan.missing) == (SOLVED, ())


@pytest.mark.parametrize("scramble", ["", "U R2 U2 R2 U2 R2 U2 U'", "F2 U2 F2 U2 F2 U2"])
def test_red_that_is_much_like_orange_does_not_hide_a_nearly_solved_cube(sense, scramble):
    state = State.from_scramble(scramble)
    scan = scan_rgb(sense(state, paints={"red": (205, 48, 35), "orange": (220, 68, 35)}))
    assert scan.state == state
    assert scan.sure or scramble
