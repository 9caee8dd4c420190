from random import Random

import cv2
import pytest

from cubebot.cube import FACES, State
from cubebot.vision.rendered import Pose, RenderedCamera

CUBE = State.random(Random(3))
TWISTED = "BDUUUUULFRRRRRBDRDFFDBFDRDFFLLBDBLFBLFLULLUDUBFDUBLRRB"
ONE_MOVE = State.from_scramble("R")


@pytest.fixture
def photos(tmp_path):
    def take(state, names="123456", change=lambda picture: picture):
        camera = RenderedCamera(2, style="black")
        for name, face in zip(names, FACES, strict=False):
            picture = camera.picture(state, Pose.facing(face))  # square on, so that no other face shows
            cv2.imwrite(str(tmp_path / f"{name}.png"), change(picture))
        return tmp_path

    return take


def test_the_state_is_the_only_output(cubebot, photos):
    result = cubebot("scan", photos(CUBE))
    assert (result.code, result.out) == (0, f"{CUBE}\n")


def test_json_and_a_report(cubebot, photos, tmp_path):
    result = cubebot("scan", photos(CUBE), "--json", "--report", tmp_path / "seen.png").json
    assert (result["size"], result["sure"], result["doubtful"]) == (3, True, [])
    assert State.from_colours(result["colours"]) == State(result["state"]) == CUBE
    assert cv2.imread(str(tmp_path / "seen.png")) is not None


def test_a_mirror_is_found_or_overridden(cubebot, photos):
    folder = photos(CUBE, change=lambda picture: cv2.flip(picture, 1))
    found = cubebot("scan", folder, "--json").json
    assert (found["state"], found["mirrored"]) == (str(CUBE), True)
    assert cubebot("scan", folder, "--json", "--mirror", "no").json["mirrored"] is False


def test_a_missing_face_is_named(cubebot, photos):
    result = cubebot("scan", photos(CUBE, "12345"), "--json")
    assert (result.code, result.json["sure"]) == (3, False)
    assert "blue" in result.err


def test_a_tie_never_moves_the_robot_until_a_person_picks(cubebot, photos):
    folder = photos(ONE_MOVE)
    refused = cubebot("run", folder, "--port", "sim://", "--yes", "--json")
    assert (refused.code, refused.json["moves"], refused.json["final_state"]) == (3, None, None)
    number = refused.json["candidates"].index(str(ONE_MOVE)) + 1
    picked = cubebot("run", folder, "--port", f"sim://?state={ONE_MOVE}", "--json", typed=f"0\n{number}\n")
    assert (picked.code, picked.json["moves"]) == (0, "R'")


def test_an_impossible_cube_is_reported_and_can_be_corrected(cubebot, photos):
    folder = photos(TWISTED, "URFDLB")
    result = cubebot("scan", folder, "--json")
    assert (result.code, result.json["state"]) == (2, None)
    assert "twisted" in result.err
    mended = TWISTED[:8] + "RD" + TWISTED[10:20] + "F" + TWISTED[21:]  # the up-right-front corner, turned in place
    assert cubebot("scan", folder, "--set", "U9=red", "--set", "R1=yellow,F3=green").out == f"{mended}\n"
    assert cubebot("scan", folder, typed="y\nU9=pink\nU9=r R1=y F3=g\n").out == f"{mended}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no such folder"], "no such folder"),
        (["clip.mp4", "photo.png"], "only source"),
        (["photo.png", "--record", "clip.avi"], "--record"),
        (["photo.png", "--set", "U3"], "U3=red"),
    ],
)
def test_bad_usage_is_explained(cubebot, arguments, cause):
    result = cubebot("scan", *arguments)
    assert result.code == 2
    assert cause in result.err
