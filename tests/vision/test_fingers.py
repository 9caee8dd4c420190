from random import Random

import numpy as np
import pytest

from cubebot.cube import State
from cubebot.vision import find_faces, scan_images
from cubebot.vision.rendered import STYLES, Pose, RenderedCamera
from cubebot.vision.scan import read_pictures

FRONT = Pose.facing("F", pitch=30, yaw=-38, fill=0.42)  # shows U, R and F
BACK = Pose.facing("B", pitch=-30, yaw=-38, fill=0.42)  # shows D, L and B


def front_reading(style, fingertip):
    picture = RenderedCamera(5, style=style).picture(State.solved(3), FRONT, fingertips=[np.array(fingertip)])
    readings, _ = read_pictures([(picture, "")])
    return next(reading for reading in readings if reading.side.name == "F")


@pytest.mark.parametrize("style", STYLES)
def test_the_part_of_a_sticker_beside_a_finger_is_read(style):
    reading = front_reading(style, (-0.95, -0.25, 1))
    assert reading.face.clarity[3] < 0.5
    assert reading.trust[3] > 0.4
    assert np.allclose(reading.rgb[3], reading.rgb[4], atol=25)


@pytest.mark.parametrize("style", STYLES)
def test_a_finger_over_a_whole_sticker_is_not_believed(style):
    assert front_reading(style, (-0.55, -0.55, 1)).trust[6] < 0.3


def test_a_third_side_is_read_though_it_is_a_sliver():
    pose = Pose.facing("F", pitch=14, yaw=-40, fill=0.5)
    assert len(find_faces(RenderedCamera(1, style="black").picture(State.random(Random(1)), pose))) == 3


def test_an_edge_with_both_stickers_covered_is_named_as_it_might_be_flipped():
    state, camera = State.random(Random(2)), RenderedCamera(5, style="black")
    on_front = [np.array([-0.6, y, 1]) for y in (-0.12, 0.12)]
    on_left = [np.array([-1, y, 0.6]) for y in (-0.12, 0.12)]
    scan = scan_images(
        [camera.picture(state, FRONT, fingertips=on_front), camera.picture(state, BACK, fingertips=on_left)]
    )
    assert not scan.sure
    assert set(scan.doubtful) == {"F4", "L6"}
    assert "again (picture" in scan.problem
