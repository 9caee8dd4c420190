import json
import sys

import cv2
import numpy as np
import pytest

from cubebot.app.job.cube_now import CubeNow
from cubebot.app.job.job import Job
from cubebot.app.job.watching import Watch
from cubebot.app.window.following import paint
from cubebot.cube import FACES, State
from cubebot.vision.drawing import GOOD, WARNING
from cubebot.vision.rendered import Light, Pose, RenderedCamera

SCRAMBLE = "R U F2 D' L B R2 U' F D2 L' B2 U R' F'"
CUBE = State.from_scramble(SCRAMBLE)
OTHER = CUBE.apply(SCRAMBLE)
CAMERA = RenderedCamera(1, style="black", frame=(400, 300))
CORNER = Pose.facing("F", pitch=28, yaw=-35, fill=0.42)
BLANK = np.zeros((300, 400, 3), np.uint8)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)


def held(state, frames=8, pose=CORNER):
    return [CAMERA.picture(state, pose, light=Light())] * frames


@pytest.fixture
def video(tmp_path):
    def write(pictures):
        writer = cv2.VideoWriter(str(tmp_path / "turns.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (400, 300))
        for picture in pictures:
            writer.write(picture)
        writer.release()
        return tmp_path / "turns.avi"

    return write


def test_a_typed_cube_is_followed_to_its_last_state(cubebot, video):
    path = video(held(CUBE) + held(CUBE.apply("R")) + held(CUBE.apply("R U'")))
    result = cubebot("scan", path, "--follow", "--cube", SCRAMBLE)
    assert (result.code, result.out.strip()) == (0, str(CUBE.apply("R U'")))
    assert "Turns seen: R U'" in result.err


def test_a_scan_goes_on_to_follow_in_the_same_video(cubebot, video):
    faces = [frame for face in FACES for frame in held(CUBE, 6, Pose.facing(face, spin=5, pitch=8))]
    result = cubebot("scan", video(faces + held(CUBE, 12) + held(CUBE.apply("F2"))), "--follow", "--json")
    scan, *changes = map(json.loads, result.out.splitlines())
    assert (result.code, scan["state"]) == (0, str(CUBE))
    assert [change["turns"] for change in changes if change["turns"]] == ["F2"]
    assert (changes[-1]["state"], changes[-1]["sure"]) == (str(CUBE.apply("F2")), True)


@pytest.mark.parametrize(("ending", "words"), [(held(OTHER, 22), "was lost"), ([BLANK] * 6, "not in clear view")])
def test_no_state_is_printed_unless_it_is_sure(cubebot, video, ending, words):
    result = cubebot("scan", video(held(CUBE) + ending), "--follow", "--cube", CUBE)
    assert (result.code, result.out) == (3, "")
    assert words in result.err
    assert f"last known: {CUBE}" in result.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["turns.avi", "--cube", "R"], "Add --follow"),
        (["photo.jpg", "--follow"], "needs one camera"),
        (["turns.avi", "--follow", "--cube", "R", "--set", "U1=red"], "are for a scan"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(cubebot, arguments, words):
    result = cubebot("scan", *arguments)
    assert result.code == 2
    assert words in result.err


def test_the_job_and_the_window_keep_up_with_the_cube():
    job = Job(CubeNow.of(CUBE))
    watch, clock = Watch(job), iter(np.arange(0, 60, 0.1))

    def prompt_colours_after(pictures):
        for picture in pictures:
            assert watch.feed(picture, next(clock))
        return set(map(tuple, paint(picture, watch)[540:, :720].reshape(-1, 3).tolist()))

    assert GOOD in prompt_colours_after(held(CUBE) + held(CUBE.apply("U")))
    assert job.state == CUBE.apply("U")
    assert WARNING in prompt_colours_after(held(OTHER, 22))
    assert not job.cube.candidates
    prompt_colours_after(held(CUBE))
    assert job.state == CUBE
    assert not watch.feed(BLANK, 600)
