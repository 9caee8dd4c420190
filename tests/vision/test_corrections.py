"""A person's correction is law: it changes what they changed, and nothing else."""

from dataclasses import replace
from random import Random

import pytest

from cubebot.cube import COLOURS, FACES, STANDARD_SCHEME, State
from cubebot.cube.geometry import EDGE_STICKERS, sticker_name
from cubebot.support import InputError
from cubebot.vision import render_faces, retake_face, scan_images, scan_readings, scan_rgb
from cubebot.vision.retaking import continued, with_sticker, without_face

CUBE, POCKET = State.random(Random(11)), State.random(Random(12), 2)


def changes(before, after):
    return [at for at, colour in enumerate(before.colours) if after.colours[at] != colour]


def readings_of(scan, face):
    return [reading for reading, place in zip(scan.readings, scan.placements, strict=True) if place.face == face]


@pytest.mark.parametrize("state", [CUBE, State.solved(), POCKET], ids=["scrambled", "solved", "2x2"])
def test_any_sticker_takes_any_colour_alone_and_can_be_painted_back(sense, show, state):
    scan = scan_readings(show(sense(state), 1))
    assert scan.sure
    for at, was in enumerate(scan.colours):
        name = sticker_name(at, scan.size)
        for colour in set(COLOURS) - {was}:
            wrong = scan.corrected({name: colour})
            assert (changes(scan, wrong), wrong.colours[at], wrong.impossible) == ([at], colour, True)
        back = wrong.corrected({name: was})
        assert (back.colours, back.state, back.sure) == (scan.colours, scan.state, True)


def test_a_sticker_that_is_confirmed_loses_its_doubt_and_the_others_keep_theirs(sense):
    hidden = (10, 19, 37, 16, 25, 43)  # three edges of the top could be cycled, and so could three of the bottom
    scan = scan_rgb([None if at in hidden else rgb for at, rgb in enumerate(sense(State.solved()))])
    confirmed = scan.corrected({"F2": "green"})
    assert (changes(scan, confirmed), confirmed.sure) == ([], False)
    assert "F2" in set(scan.doubtful) - set(confirmed.doubtful)
    assert "F8" in confirmed.doubtful


@pytest.mark.parametrize(("state", "mirrored"), [(CUBE, False), (CUBE, True), (POCKET, False)])
def test_a_retake_leaves_the_other_faces_as_they_were(sense, show, state, mirrored):
    scan = scan_readings(show(sense(state), 1, mirrored))
    for number, face in enumerate(FACES):
        own = list(range(number * scan.size**2, (number + 1) * scan.size**2))
        blank = without_face(scan, face)
        assert (changes(scan, blank), blank.missing) == (own, (face,))
        for at in own:
            blank = with_sticker(blank, at, scan.colours[at])
        assert (blank.colours, blank.sure) == (scan.colours, True)
        [old] = readings_of(scan, face)
        retaken = retake_face(scan, face, replace(old, samples=0.9 * old.samples[::-1]))  # darker, and upside down
        assert (retaken.colours, retaken.sure) == (scan.colours, True)


def test_two_faces_are_retaken_one_after_the_other(sense, show):
    scan = scan_readings(show(sense(CUBE), 1))
    now = without_face(without_face(scan, "U"), "R")
    for face in "RU":
        now = continued(now, scan_readings([*now.readings, *readings_of(scan, face)]))
        assert now.colours[18:] == scan.colours[18:]
    assert (now.colours, now.sure) == (scan.colours, True)


def test_a_retake_from_another_cube_bends_no_other_face(sense, show):
    scan = scan_readings(show(sense(CUBE), 1))
    retaken = retake_face(scan, "F", replace(show(sense(CUBE.apply("U")))[2], name=None))
    assert retaken.impossible
    assert set(changes(scan, retaken)) <= set(range(18, 27))


def test_a_correction_outlasts_the_retake_of_another_face(sense, show):
    scan = scan_readings(show(sense(CUBE), 1))
    wrong = scan.corrected({"U5": "yellow"})
    assert retake_face(wrong, "F", readings_of(scan, "F")[0]).colours == wrong.colours


def test_a_retake_mends_a_cube_that_was_misread(sense, show):
    rgb = sense(CUBE)
    first, second = EDGE_STICKERS[0][0], EDGE_STICKERS[1][0]
    spoilt = [rgb[second] if at == first else rgb[first] if at == second else each for at, each in enumerate(rgb)]
    scan = scan_readings(show(spoilt, 1))
    assert not scan.sure
    retaken = retake_face(scan, "U", replace(show(rgb)[0], name=None))
    assert (retaken.state, retaken.sure) == (CUBE, True)


def test_a_sixth_face_can_be_painted_beside_five_that_lie_any_way_up(sense, show):
    true = STANDARD_SCHEME.paint(CUBE)
    whole = scan_readings(show(sense(CUBE), 2))
    scan = scan_readings(reading for face in "URFDL" for reading in readings_of(whole, face))
    assert scan.colours[:45] != true[:45]
    for at in range(45, 54):
        scan = with_sticker(scan, at, true[at])
    assert (scan.colours, scan.sure) == (true, True)


def test_a_face_is_retaken_from_a_photo():
    photos = render_faces(CUBE, seed=1, style="black")
    scan = scan_images(photos)
    assert retake_face(scan, "R", photos[1][::-1, ::-1]).state == CUBE
    with pytest.raises(InputError, match="not a face"):
        retake_face(scan, "red", photos[1])
