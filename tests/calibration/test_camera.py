import itertools
from pathlib import Path

import cv2
import numpy as np
import pytest

from cubebot.app.rig.camera import _after
from cubebot.app.setting_up.clicks import Clicks
from cubebot.app.simulator.camera import SimulatedCamera
from cubebot.app.window.clicks import press
from cubebot.calibration.profiles import load_rig
from cubebot.cube import State
from cubebot.robot import preset
from cubebot.robot.plans import Stance
from cubebot.robot.profile_files import rig_names
from cubebot.robot.scan_paths import ScanPaths
from cubebot.robot.simulator import Bench
from cubebot.support import DeviceError, PersonNeeded
from cubebot.vision.face import Face
from cubebot.vision.fixed import FixedView, Spot

CUBE = State.from_scramble("R U2 F' L D B2 R' U F2 D' L2 B")


def true_point(rig, name):
    """From the renderer's own geometry."""
    camera = SimulatedCamera(Bench(preset(rig)))
    return Face(3, camera._camera.outline(camera._pose, name[0])).centres[int(name[1]) - 1]


def test_a_solved_cube_shows_three_faces_between_the_shafts(cubebot):
    result = cubebot("calibrate", "camera", "--port", "sim://", "--camera", "sim")
    view = load_rig("my-six-motor")[1][0]
    assert (result.code, {name[0] for name in view.stickers}) == (0, {"U", "R", "F"})
    assert len(view.stickers) >= 18
    assert not [name for name in view.stickers if name[1] == "5"]
    for name, spot in view.stickers.items():
        assert np.linalg.norm(true_point("six-motor", name) - (spot.x, spot.y)) < 14
    assert cv2.imread(str(Path(result.out.strip()).with_suffix(".camera.png"))).shape == (480, 640, 3)

    found = cubebot("run", "--rig", "my-six-motor", "--port", f"sim://?state={CUBE}", "--json").json
    assert (State(found["state"]), found["solved"], found["centres_seen"]) == (CUBE, True, False)


def test_a_scrambled_cube_shows_a_whole_face_to_a_camera_that_is_on_its_side_and_mirrors(cubebot, monkeypatch):
    grab = SimulatedCamera.grab
    monkeypatch.setattr(SimulatedCamera, "grab", lambda self: np.ascontiguousarray(grab(self).swapaxes(0, 1)))
    assert cubebot("calibrate", "camera", "--rig", "flipper", "--port", f"sim://?state={CUBE}").code == 0
    stickers = load_rig("my-flipper")[1][0].stickers
    assert {f"U{place}" for place in range(1, 10)} <= set(stickers)
    for name, spot in stickers.items():
        assert np.linalg.norm(true_point("flipper", name) - (spot.y, spot.x)) < 14


def test_a_few_stickers_that_are_pointed_out_are_enough_for_a_run(cubebot):
    names = ["F2", "F3", "F6", "R1", "R2", "R4", "U9"]
    points = [
        each for name in names for each in ("--at", "{}={:.0f},{:.0f}".format(name, *true_point("six-motor", name)))
    ]
    assert cubebot("calibrate", "camera", "--port", f"sim://?state={CUBE}", *points).code == 0
    assert list(load_rig("my-six-motor")[1][0].stickers) == names
    found = cubebot("run", "--rig", "my-six-motor", "--port", f"sim://?state={CUBE}", "--json").json
    assert (State(found["state"]), found["solved"]) == (CUBE, True)


def test_stickers_pointed_out_wrongly_are_not_saved(cubebot):
    pairs = zip("1234567", "3214769", strict=True)
    points = [f"--at=U{name}={x:.0f},{y:.0f}" for name, at in pairs for x, y in [true_point("flipper", f"U{at}")]]
    result = cubebot("calibrate", "camera", "--rig", "flipper", "--port", "sim://", *points)
    assert (result.code, "my-flipper" in rig_names()) == (4, False)


@pytest.mark.parametrize(
    ("points", "said"),
    [(["F1"], "as F1=120,85"), (["F1=700,5", "F2=9,9"], "outside the picture"), (["F3=300,240"], "one edge sticker")],
)
def test_bad_points_are_refused(cubebot, points, said):
    result = cubebot("calibrate", "camera", "--port", "sim://", *(f"--at={point}" for point in points))
    assert (result.code, said in result.err) == (2, True)


def test_a_camera_that_misses_the_cube_falls_back_on_clicks(cubebot, monkeypatch):
    monkeypatch.setattr(SimulatedCamera, "grab", lambda self: self._camera.room[:120, :160].copy())
    monkeypatch.setattr("cubebot.app.window.pane.why_no_window", lambda: "There is no display")
    result = cubebot("calibrate", "camera", "--port", "sim://")
    assert (result.code, "--at F1=" in result.err, "my-six-motor" in rig_names()) == (3, True, False)


def test_clicks_can_be_skipped_and_undone():
    clicks = Clicks("F")
    assert clicks.prompt == "Click F1: front side, next to up and left"
    clicks.click(10, 11)
    clicks.click(10, 11)
    press(clicks, " ")
    clicks.click(99, 99)
    press(clicks, "\b")
    clicks.click(30, 31)
    press(clicks, "n")
    assert clicks.prompt == "Click U1: up side, next to left and back"
    clicks.click(50, 51)
    press(clicks, "\r")
    assert (clicks.done, clicks.points) == (True, {"F1": (10, 11), "F3": (30, 31), "U1": (50, 51)})
    with pytest.raises(PersonNeeded):
        press(clicks, "q")


@pytest.mark.parametrize("rig", ["six-motor", "two-gripper", "flipper"])
def test_one_corner_and_one_edge_in_view_are_enough_to_see_every_sticker(rig):
    profile, seen = preset(rig), [8, 7]
    stops = ScanPaths(profile).covering(Stance(profile.loaded_pose), seen)
    assert {stop.held[place] for stop in stops for place in seen} == set(range(54)) - set(range(4, 54, 9))


@pytest.mark.parametrize("rig", ["four-gripper", "two-gripper", "flipper"])
def test_a_rig_that_can_present_the_faces_turns_no_layer(rig):
    profile = preset(rig)
    stops = ScanPaths(profile).covering(Stance(profile.loaded_pose), range(18, 27))
    assert [len(stop.moves) for stop in stops] == [0] * 6


def test_a_picture_of_another_size_is_scaled_and_of_another_shape_refused():
    spots = {"F1": Spot(x=10, y=10, radius=3), "F2": Spot(x=30, y=10, radius=3)}
    view = FixedView(source="0", frame=(64, 48), stickers=spots)
    assert view.fitted(np.zeros((96, 128, 3), np.uint8)).shape == (48, 64, 3)
    with pytest.raises(DeviceError, match="calibrated at 64x48"):
        view.fitted(np.zeros((72, 128, 3), np.uint8))


def test_a_real_cameras_look_waits_out_its_delay():
    assert _after(((frame, 5 + frame / 8) for frame in itertools.count()), 0.3) == 3
