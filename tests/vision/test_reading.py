import cv2
import numpy as np
import pytest

from cubebot.vision import read_face
from cubebot.vision.classifier.similarity import compare_faces
from cubebot.vision.face import Face
from cubebot.vision.live.merging import merge_views

RGB = np.array([(200, 30, 40), (30, 160, 70), (230, 210, 40), (25, 80, 180), (220, 220, 215), (240, 120, 30)])
RGB = RGB[[0, 1, 2, 3, 4, 5, 1, 1, 3]]
WHOLE = Face(3, np.array([(0, 0), (180, 0), (180, 180), (0, 180)], float))


@pytest.fixture
def picture():
    picture = RGB[:, ::-1].reshape(3, 3, 3).repeat(60, 0).repeat(60, 1).astype(np.uint8)
    for seam in range(0, 181, 60):
        picture[max(0, seam - 5) : seam + 5] = picture[:, max(0, seam - 5) : seam + 5] = 15
    return picture


def test_a_logo_and_glare_are_not_the_sticker(picture):
    cv2.circle(picture, (90, 90), 13, (160, 60, 20), -1)
    cv2.rectangle(picture, (5, 5), (55, 35), (255, 255, 255), -1)
    assert np.abs(read_face(picture, WHOLE).rgb - RGB).max() < 8


def test_a_logo_on_a_burnt_out_centre_is_not_its_colour(picture):
    picture[65:115, 65:115] = 255
    cv2.circle(picture, (90, 90), 13, (60, 60, 250), -1)
    assert read_face(cv2.GaussianBlur(picture, (0, 0), 2), WHOLE).rgb[4].min() > 245


def test_a_half_covered_sticker_keeps_both_colours(picture):
    cv2.rectangle(picture, (60, 120), (92, 180), (135, 165, 220), -1)
    reading = read_face(picture, WHOLE)
    assert {tuple(sample) for sample in reading.samples[7]} == {(30, 160, 70), (220, 165, 135)}
    assert reading.chances[7].min() > 0.05


def test_a_cut_row_is_read_from_what_is_left_and_a_lost_one_is_not_trusted(picture):
    cut = read_face(picture[:150], WHOLE)
    assert np.abs(cut.rgb - RGB).max() < 8
    assert cut.trust.min() > 0.9
    assert read_face(picture[:122], WHOLE).trust.round().tolist() == [1] * 6 + [0] * 3


def test_what_moves_between_frames_drops_out(picture):
    frames = [cv2.circle(picture.copy(), (x, 30), 28, (135, 165, 220), -1) for x in (30, 90, 150)]
    assert np.abs(merge_views([read_face(frame, WHOLE) for frame in frames], [1] * 3).rgb - RGB).max() < 8


def test_a_face_is_known_again_in_other_light_and_turned(picture):
    again = cv2.transform(np.rot90(picture).copy(), np.diag([0.6, 0.7, 0.8]))
    odds, turns = compare_faces(read_face(picture, WHOLE), read_face(again, WHOLE))
    assert (odds > 5, turns) == (True, 1)
    assert compare_faces(read_face(picture, WHOLE), read_face(np.roll(picture, 60, 0), WHOLE))[0] < 0
