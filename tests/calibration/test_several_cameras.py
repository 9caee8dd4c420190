import threading
import time
from contextlib import nullcontext
from functools import reduce
from random import Random

import cv2
import numpy as np
import pytest

from cubebot.app.rig.camera import Camera, CameraNotCalibrated, CameraSet
from cubebot.app.setting_up.camera import snapshot_path
from cubebot.app.setup import Setup
from cubebot.app.simulator.camera import SimulatedCamera
from cubebot.calibration import load_profile, save_profile
from cubebot.calibration.profiles import load_rig
from cubebot.cube import FACES, STANDARD_SCHEME, Moves, State
from cubebot.cube.geometry import compose, layer_turn
from cubebot.robot import preset
from cubebot.robot.simulator import Bench
from cubebot.support import InputError
from cubebot.vision.face import Face
from cubebot.vision.fixed import FixedView, RigObservations, Spot
from cubebot.vision.live.devices import Device

pytestmark = pytest.mark.slow

CUBE = State.random(Random(3))
SOLVED = State.solved()
TWO = "--camera", "sim", "--camera", "sim"


def true_point(corner, name):
    """From the renderer's own geometry."""
    camera = SimulatedCamera(Bench(preset("six-motor")), corner=corner)
    return Face(3, camera._camera.outline(camera._pose, name[0])).centres[int(name[1]) - 1]


@pytest.fixture
def rig(views=[]):  # noqa: B006
    """A profile with both cameras, whose calibration is the same in every test, and slow."""
    views[:] = views or Setup("six-motor", "sim://", ["sim", "sim"]).cameras.stickers()
    save_profile("mine", preset("six-motor"), views)
    return views


def run(cubebot, options="", cube=CUBE):
    return cubebot("run", "--rig", "mine", "--port", f"sim://?state={cube}&{options}", "--json")


def spoil(monkeypatch, mischief):
    grab = SimulatedCamera.grab
    monkeypatch.setattr(SimulatedCamera, "grab", lambda self: mischief(self, grab(self)))


def test_two_cameras_scan_and_check_with_no_turn_to_look(cubebot, benches, rig):
    found = run(cubebot).json
    assert (State(found["state"]), found["solved"], benches[-1].state) == (CUBE, True, SOLVED)
    assert (found["looking_turns"], found["retries"], found["total_parts"]["check"]) == (0, 0, 0)


def test_five_motors_need_no_turn_either_and_the_simulators_cameras_no_calibration(cubebot):
    found = cubebot("run", "--rig", "five-motor", "--port", f"sim://?state={CUBE}", *TWO, "--json").json
    assert (State(found["state"]), found["solved"], found["looking_turns"]) == (CUBE, True, 0)


def test_a_slip_is_seen_at_one_look_and_its_time_counts(cubebot, benches, rig):
    found = run(cubebot, "slip=5").json
    assert (found["solved"], found["retries"], found["looking_turns"], benches[-1].state) == (True, 1, 0, SOLVED)
    assert found["total_parts"]["check"] > 0


def test_a_cube_that_is_all_but_solved_is_not_taken_for_solved(cubebot, rig):
    letters = list(str(SOLVED))
    for one, other in (5, 10), (3, 37):  # UR and UL are flipped
        letters[one], letters[other] = letters[other], letters[one]
    found = run(cubebot, cube="".join(letters)).json
    assert (found["state"], found["solved"], bool(found["moves"])) == ("".join(letters), True, True)


def test_it_turns_to_look_when_glare_hides_whole_pieces(cubebot, benches, rig, monkeypatch):
    def dazzled(camera, picture):
        for name in ("U8", "F2", "U6", "R2", "F6", "R4") * (camera._number == 0):
            spot = rig[0].stickers[name]
            cv2.circle(picture, (round(spot.x), round(spot.y)), round(spot.radius) + 6, (255, 255, 255), -1)
        return picture

    spoil(monkeypatch, dazzled)
    found = run(cubebot).json
    assert (State(found["state"]), found["solved"], benches[-1].state) == (CUBE, True, SOLVED)
    assert found["looking_turns"] > 0
    assert CUBE.apply(Moves.parse(found["moves"])) == SOLVED


def test_cameras_that_have_swapped_numbers_get_no_plan(cubebot, rig):
    save_profile("mine", preset("six-motor"), rig[::-1])
    result = run(cubebot)
    assert (result.json["moves"], "swapped numbers" in result.err) == (None, True)


def test_a_run_is_resumed_with_both_cameras(cubebot, rig):
    assert cubebot("run", "--rig", "mine", "--port", f"sim://?state={CUBE}&reset=4", *TWO).code == 4
    found = cubebot("run", "--resume", "--port", f"sim://?state={CUBE}", "--json").json
    assert (found["solved"], found["looking_turns"]) == (True, 0)


def test_a_scrambled_cube_is_calibrated_by_its_shape_even_in_a_mirror(cubebot, monkeypatch):
    spoil(monkeypatch, lambda camera, picture: cv2.flip(picture, 1) if camera._number else picture)
    result = cubebot("calibrate", "camera", "--port", f"sim://?state={CUBE}", *TWO)
    assert (result.code, "no turn" in result.err) == (0, True)
    views = load_rig("my-six-motor")[1]
    assert [{name[0] for name in view.stickers} for view in views] == [set("URF"), set("DLB")]
    for corner, view in enumerate(views):
        assert (len(view.stickers) >= 21, snapshot_path("my-six-motor", corner + 1).exists()) == (True, True)
        for name, spot in view.stickers.items():
            assert np.linalg.norm(true_point(corner, name) - (639 - spot.x if corner else spot.x, spot.y)) < 14


def test_each_cameras_stickers_can_be_pointed_out(cubebot):
    names = [["F2", "F3", "F6", "R1", "R2", "R4", "U9"], ["B8", "B9", "B6", "L7", "L8", "D7"]]
    points = [
        "--at={}:{}={:.0f},{:.0f}".format(corner + 1, name, *true_point(corner, name))
        for corner in (0, 1)
        for name in names[corner]
    ]
    calibrate = "calibrate", "camera", "--port", f"sim://?state={CUBE}", *points
    assert "Give --camera once for each" in cubebot(*calibrate).err
    assert cubebot(*calibrate, *TWO).code == 0
    assert [list(view.stickers) for view in load_rig("my-six-motor")[1]] == names


def test_two_webcams_on_a_real_robot(cubebot, real_robot, rig, monkeypatch):
    robot = real_robot(State.from_scramble("R D2"), rig="six-motor")

    class Webcam(Device):
        def __init__(self, source):
            self.name, self.live, self.camera = source, True, SimulatedCamera(robot.bench, corner=int(source) // 2)

        def read(self):
            time.sleep(0.05)
            return self.camera.grab() if robot.bench.mechanism.loaded else self.camera._camera.room

        def close(self):
            pass

    monkeypatch.setattr("cubebot.vision.live.devices.open_device", Webcam)
    views = [view.model_copy(update={"source": source, "delay": 0}) for view, source in zip(rig, "02", strict=True)]
    save_profile("mine", robot.bench.profile, views)
    found = cubebot("run", "--rig", "mine", "--port", robot.port, "--camera=2", "--camera=0", "--yes", "--json").json
    assert (found["solved"], found["looking_turns"], robot.cube()) == (True, 0, SOLVED)


def observed(letters, looks=((),), wash=1.0):
    """By the two cameras, after each of some turns. The second has its colours mixed with grey, down to `wash`."""
    cameras = Setup("mine", "sim://").cameras
    held = [reduce(compose, (layer_turn(3, face, (0,), 1) for face in turns), tuple(range(54))) for turns in looks]
    pictures = [[camera._picture("".join(letters[at] for at in each), {}) for camera in cameras] for each in held]
    for look in pictures:
        look[1] = (wash * look[1] + (1 - wash) * look[1].mean(axis=2, keepdims=True)).astype(np.uint8)
    return RigObservations(cameras.stickers(), pictures, held)


@pytest.mark.parametrize("cycle", [(8, 9, 20), (2, 45, 11), (5, 10), (19, 10)])
def test_one_look_is_never_sure_of_a_twisted_a_flipped_or_a_restickered_cube(rig, cycle):
    letters = list(str(SOLVED))
    for to, sticker in zip(cycle, np.roll(cycle, 1), strict=True):
        letters[to] = str(SOLVED)[sticker]
    assert not observed(letters).scan(STANDARD_SCHEME).sure


@pytest.mark.parametrize("looks", [[""], ["", "UD", "UDRL"]])
def test_cameras_need_not_agree_on_how_vivid_the_colours_are(rig, looks):
    observations = observed(str(CUBE), looks, wash=0.6)
    scan = observations.scan(STANDARD_SCHEME)
    assert (scan.sure, scan.state, observations.at_odds(scan.colours)) == (True, CUBE, [])


def test_all_cameras_are_asked_at_the_same_moment():
    together = threading.Barrier(3, timeout=30)

    class Waiting(Camera):
        def opened(self, scheme):
            return nullcontext(lambda _: (together.wait(), self.source)[1])

    with CameraSet(Waiting(source, None) for source in "abc").opened(STANDARD_SCHEME) as look:
        assert look(False) == ["a", "b", "c"]


def view(source, side):
    spots = {f"{side}1": Spot(x=10, y=10, radius=3), f"{side}2": Spot(x=30, y=10, radius=3)}
    return FixedView(source=source, frame=(64, 48), stickers=spots)


def test_a_profile_goes_from_one_camera_to_several_and_back_and_keeps_its_comments():
    views = tuple(view(str(number), side) for number, side in enumerate(FACES))
    for count in (1, 2, 3, 1, 2):
        path = save_profile("mine", preset("six-motor"), views[:count])
        assert load_rig(path) == (preset("six-motor"), views[:count])
    path.write_text(path.read_text().replace('source = "1"', '# the lower one\nsource = "1"'))
    timed = preset("six-motor").model_copy(update={"seconds": {"turn": 0.1}})
    save_profile(path, timed, [views[0], view("1", "B")])
    save_profile(path, load_profile(path))
    assert load_rig(path) == (timed, (views[0], view("1", "B")))
    assert "# the lower one" in path.read_text()


@pytest.mark.parametrize(
    ("old", "new", "said"), [("B2 =", "B0 =", "camera 2: stickers.B0"), ('source = "2"', "source = 0", "named twice")]
)
def test_a_mistake_in_the_profile_names_its_camera(old, new, said):
    path = save_profile("mine", preset("six-motor"), [view("0", "F"), view("2", "B")])
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=said):
        _ = Setup("mine", "loop://").cameras


@pytest.mark.parametrize(
    ("named", "sides"), [(None, "FB"), (["2", "0"], "BF"), (["2"], "B"), (["4", "0"], "BF"), (["5", "7"], "FB")]
)
def test_a_camera_keeps_its_calibration_and_a_new_number_takes_the_one_left_over(named, sides):
    save_profile("mine", preset("six-motor"), [view("0", "F"), view("2", "B")])
    assert [camera.view.places[0] // 9 for camera in Setup("mine", "loop://", named).cameras] == [
        FACES.index(side) for side in sides
    ]
    with pytest.raises(CameraNotCalibrated):
        _ = Setup("mine", "loop://", ["0", "2", "4"]).cameras


@pytest.mark.parametrize(
    ("cameras", "said"),
    [(["0", "0"], "named twice"), (["sim", "None"], "no camera at all"), (["sim", "0"], "real"), (["sim"] * 7, "to 6")],
)
def test_cameras_that_make_no_sense_together_are_refused(cubebot, cameras, said):
    result = cubebot("run", "--port", "sim://", *(f"--camera={camera}" for camera in cameras))
    assert (result.code, said in result.err) == (2, True)
