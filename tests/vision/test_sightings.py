"""Faces that were seen together."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, State
from cubebot.cube.geometry import orientations
from cubebot.support import InputError
from cubebot.vision import Face, Reading, scan_readings
from cubebot.vision.reading import Side
from cubebot.vision.rendered import Pose, RenderedCamera
from cubebot.vision.sampling import read_faces

CUBE, POCKET = State.random(Random(1)), State.random(Random(2), 2)
NEAR = State.from_scramble("R")  # its faces fit together in several ways


@pytest.fixture(scope="module")
def sight(sense):
    """The readings of pictures that each show these faces of the cube, each with the cube held another way."""

    def readings(state, pictures, seed=0, mirrored=False):
        size, rng, found = state.size, Random(seed), []
        for number, faces in enumerate(pictures.split()):
            hold = np.reshape(rng.choice(orientations(size)), (6, size, size))
            if mirrored:
                hold = hold[[FACES.index(side) for side in "ULFDRB"], :, ::-1]
            rgb = np.array(sense(state, 100 * seed + number))
            for face in faces:
                side = next(side for side in range(6) if FACES[hold[side, 0, 0] // size**2] == face)
                reading = Reading.from_rgb(rgb[hold[side].ravel()] * rng.uniform(0.6, 1))
                found.append(replace(reading, side=Side(f"{seed}-{number}", FACES[side])) if faces[1:] else reading)
        return found

    return readings


def is_held_somehow(scan, state):
    return str(scan.state) in {"".join(str(state)[at] for at in hold) for hold in orientations(state.size)}


@pytest.mark.parametrize("pictures", ["URF DLB", "URFDLB", "UF UR DB DL", "URF UBL DF", "FR BL U D", "UFR FRD DBL BLU"])
@pytest.mark.parametrize("state", [CUBE, POCKET, State.solved()], ids=["3x3", "2x2", "solved"])
def test_any_pictures_that_cover_the_cube_are_a_scan(sight, state, pictures):
    mirrored = len(pictures) % 2 == 1
    scan = scan_readings(sight(state, pictures, len(pictures), mirrored))
    assert scan.sure
    assert scan.mirrored == mirrored or state.is_solved  # plain faces may not show it
    assert is_held_somehow(scan, state)


@pytest.mark.parametrize("pictures", ["URF DLB", "UF RU FD DL LB BR"])
def test_shared_edges_break_a_tie(sight, pictures):
    readings = sight(NEAR, pictures)
    assert not scan_readings(replace(each, side=None) for each in readings).sure
    scan = scan_readings(readings)
    assert (scan.state, scan.sure) == (NEAR, True)


def test_two_sides_of_one_sighting_are_never_one_face(sense):
    red = Reading.from_rgb(sense(State.solved())[9:18])
    assert len(scan_readings([replace(red, side=Side("one", name)) for name in "UF"]).missing) == 4


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("state", [CUBE, POCKET, State.solved()], ids=["3x3", "2x2", "solved"])
def test_a_partial_scan_shows_which_sides_of_a_sighting_are_unseen(sight, state, mirrored):
    whole = sight(state, "URFDLB", 3, mirrored)
    readings = whole[:3] + sight(state, "UFL", 4, mirrored)
    scan = scan_readings(readings)
    holds = np.argsort(orientations(state.size), axis=1).reshape(24, 6, -1)
    placed = [(FACES.index(each.side.name), at.stickers) for each, at in zip(whole[:3], scan.placements, strict=False)]
    (hold,) = [hold for hold in holds if all(tuple(hold[side]) == stickers for side, stickers in placed)]
    unseen = {side for side, stickers in zip(FACES, hold, strict=True) if scan.colours[stickers[0]] is None}
    assert (unseen, len(scan.missing)) == ({whole[3].side.name, whole[5].side.name}, 2)


def test_sightings_that_cannot_be_one_cube_are_a_doubt(sight):
    readings = sight(CUBE, "URF DLB UF")
    readings[-1] = replace(sight(CUBE, "D")[0], side=readings[-1].side)  # D beside U
    assert not scan_readings(readings).sure


@pytest.mark.parametrize("turn", ["U", "R'", "F2"])
@pytest.mark.parametrize("state", [CUBE, POCKET], ids=["3x3", "2x2"])
def test_a_layer_turned_between_two_corners_is_a_doubt(sight, state, turn):
    assert not scan_readings(sight(state, "URF") + sight(state.apply(turn), "DLB", 1)).sure


def test_misread_slanted_faces_do_not_spoil_six_good_pictures(sight):
    readings, rng = sight(CUBE, "UF RU FD DL LB BR"), np.random.default_rng(0)
    for at in (1, 5, 7):
        readings[at] = replace(Reading.from_rgb(rng.uniform(20, 90, (9, 3))), side=readings[at].side)
    scan = scan_readings(readings)
    assert (scan.state, scan.sure) == (CUBE, True)


def test_the_limit_is_on_pictures_and_not_on_faces(sight):
    assert scan_readings(sight(CUBE, "URF " + "URFDLB " * 10)).state == CUBE
    with pytest.raises(InputError, match="60 pictures, not 61"):
        scan_readings(sight(CUBE, "UF " * 61))


def test_two_rendered_corners_are_read():
    camera, readings = RenderedCamera(3, style="black"), []
    for sides, pose in (("FUL", Pose.facing("F", pitch=33, yaw=40)), ("BDR", Pose.facing("B", pitch=-33, yaw=40))):
        pose = replace(pose, fill=0.4)
        faces = [Face(3, camera.outline(pose, side), side=side) for side in sides]
        readings += read_faces(camera.picture(CUBE, pose), faces)
    scan = scan_readings(readings)
    assert (scan.colours, scan.sure) == (STANDARD_SCHEME.paint(CUBE), True)
