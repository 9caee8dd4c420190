from dataclasses import replace
from random import Random

import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, State
from cubebot.cube.geometry import EDGE_STICKERS
from cubebot.support import InputError
from cubebot.vision import Scan, doubts, scan_images, scan_readings, scan_rgb
from cubebot.vision.rendered import Pose, RenderedCamera

CUBE = State.random(Random(1))


def without(rgb, stickers):
    return [None if at in stickers else each for at, each in enumerate(rgb)]


@pytest.fixture(scope="module")
def tie(sense, show):
    return scan_readings(show(sense(State.from_scramble("R")), 1))


def test_every_kind_has_a_code_of_its_own():
    codes = [kind.code for kind in doubts.Doubt.__subclasses__()]
    assert len(set(codes)) == len(codes) > 10


def test_a_sure_scan_has_no_doubts(sense):
    scan = scan_rgb(sense(CUBE))
    assert (scan.sure, scan.doubts, scan.problem) == (True, (), "")


def test_missing_faces_come_after_their_likely_causes():
    photos = [RenderedCamera(1, style="black").picture(CUBE, Pose.facing(face)) for face in "URFD"]
    scan = scan_images([*photos, photos[0], np.full_like(photos[0], 120)])
    assert scan.doubts == (
        doubts.NoFaceInPicture("picture 6", 3),
        doubts.SameFaceTwice(("picture 1", "picture 5")),
        doubts.FacesMissing(("L", "B"), ("orange", "blue")),
    )
    assert scan.problem.endswith("picture 5. Not seen yet: the orange and blue centres. Show every face.")


def test_unclear_stickers_are_named_with_the_face_to_retake(sense):
    scan = scan_rgb(without(sense(State.solved()), (10, 19, 37)))
    assert scan.doubts == (doubts.UnclearStickers(("R2", "F2", "L2"), doubts.Retake("R", "red")),)
    assert scan.doubts[0].what == "Not sure of R2, F2 and L2."
    assert scan.doubts[0].advice == "Correct what is wrong, or show the red centre again."


def test_an_impossible_cube_has_its_cause_and_cannot_be_confirmed(sense):
    rgb, (first, second) = sense(CUBE), EDGE_STICKERS[5]
    rgb[first], rgb[second] = rgb[second], rgb[first]
    scan = scan_rgb(rgb)
    assert [(doubt.code, doubt.cause) for doubt in scan.doubts] == [("impossible-cube", "flip")]
    with pytest.raises(InputError, match="no such cube"):
        scan.confirmed()


def test_ties_say_which_kind_they_are(tie, sense, show):
    assert tie.doubts == (doubts.SeveralFits(named=False),)
    assert scan_readings(show(without(sense(CUBE), range(4, 54, 9)), 1)).doubts == (doubts.CentresUnseen(),)


def test_a_face_of_another_cube_is_named(sense, show):
    stranger = replace(show(sense(State.random(Random(9))), 1)[0], source="other.jpg")
    assert scan_readings([stranger, *show(sense(CUBE), 1)]).doubts == (doubts.TooManyFaces(("other.jpg",)),)


def test_a_view_can_put_a_doubt_in_front(tie):
    scan = tie.with_doubt(doubts.VideoEnded())
    assert scan.doubts == (doubts.VideoEnded(), *tie.doubts)
    assert scan.problem == f"The video ends too early. {tie.problem}"
    assert replace(scan, notes=("a note",)).doubts == scan.doubts


def test_a_person_confirms_the_net_as_shown(tie):
    scan = tie.confirmed()
    assert (scan.sure, scan.state, scan.problem, scan.doubtful, scan.candidates) == (True, tie.state, "", (), ())


def test_a_person_chooses_a_candidate_and_the_readings_then_lie_where_it_has_them(tie):
    def colours_as_shown(scan):
        return [[scan.colours[sticker] for sticker in placement.stickers] for placement in scan.placements]

    assert len(tie.candidates) > 1
    for index, state in enumerate(tie.candidates):
        scan = tie.confirmed(index)
        assert (scan.sure, scan.state, scan.colours) == (True, state, tie.scheme.paint(state))
        assert colours_as_shown(scan) == colours_as_shown(tie)
    for index in (-1, len(tie.candidates)):
        with pytest.raises(InputError, match="no such cube"):
            tie.confirmed(index)


def test_a_program_may_still_set_or_clear_the_problem_itself(tie):
    assert replace(tie, problem="").sure
    assert replace(tie, problem="Too dark.").doubts == (doubts.OtherDoubt("Too dark."),)
    made = Scan(3, (None,) * 54, STANDARD_SCHEME, (), (), problem="No camera.", missing=tuple(FACES))
    assert (made.sure, made.problem, made.doubts[0].code) == (False, "No camera.", "other")
