import time
from contextlib import contextmanager
from random import Random

import numpy as np
import pytest

from cubebot.app.rig.scanner import Askew, RigScanner
from cubebot.app.rig.session import RigSession
from cubebot.app.setup import Setup
from cubebot.app.simulator.camera import SimulatedCamera
from cubebot.app.terminal.operator import TerminalOperator
from cubebot.calibration import save_profile
from cubebot.cube import STANDARD_SCHEME, Moves, State
from cubebot.robot import Plan, preset
from cubebot.robot.connected import ConnectedRobot
from cubebot.robot.simulator import Bench
from cubebot.vision.live.devices import Device

pytestmark = pytest.mark.slow

RIGS = ["six-motor", "five-motor", "four-gripper", "two-gripper", "flipper"]
CUBE = State.from_scramble("R U2 F' L D B2 R' U F2 D' L2 B")
NEAR = State.from_scramble("R D2")
ONE_TURN = State.from_scramble("D")
SOLVED = State.solved()


@pytest.fixture(autouse=True)
def one_view_for_each_rig(monkeypatch, views={}):  # noqa: B006
    """The simulated camera's own calibration is the same in every test, and slow."""
    learn = SimulatedCamera._find_stickers

    def remembered(self):
        key = self._bench.profile.rig, self._pose.turn.tobytes()
        return views.get(key) or views.setdefault(key, learn(self))

    monkeypatch.setattr(SimulatedCamera, "_find_stickers", remembered)


def run(cubebot, rig, options="", *more):
    return cubebot("run", "--rig", rig, "--port", f"sim://?{options}", "--camera", "sim", "--yes", "--json", *more)


def after_each_plan(monkeypatch, mischief):
    turn = ConnectedRobot.turn

    def turned(self, routine, *rest):
        seconds = turn(self, routine, *rest)
        if isinstance(routine, Plan):
            mischief(self.controller.port.bench.mechanism._body)
        return seconds

    monkeypatch.setattr(ConnectedRobot, "turn", turned)


@pytest.mark.parametrize("rig", RIGS)
def test_a_hidden_scramble_is_scanned_and_solved(cubebot, benches, rig):
    result = run(cubebot, rig)
    found = result.json
    assert (result.code, found["solved"], found["retries"]) == (0, True, 0)
    assert benches[-1].state == State(found["final_state"]) == SOLVED
    assert State(found["state"]) == State.random(Random(0))
    assert State(found["state"]).apply(Moves.parse(found["moves"])) == SOLVED
    assert found["centres_seen"] is ("motor" not in rig)


@pytest.mark.parametrize("rig", RIGS)
def test_a_slip_is_seen_and_put_right(cubebot, benches, rig):
    result = run(cubebot, rig, "slip=7")
    assert (result.code, result.json["solved"], benches[-1].state) == (0, True, SOLVED)
    assert result.json["retries"] >= 1


@contextmanager
def scanner(rig, options):
    """A rig scanner with a cube loaded, and the bench."""
    setup = Setup(rig, f"sim://?{options}", "sim")
    with RigSession(setup, TerminalOperator()) as session:
        session.load(None, STANDARD_SCHEME, setup.cameras)
        yield RigScanner(session, setup.cameras.stickers(), STANDARD_SCHEME), setup.port.bench


def test_no_slip_in_the_check_itself_goes_unseen():
    for slip in range(4, 100):
        with scanner("six-motor", f"state={SOLVED}&slip={slip}") as (scanning, bench):
            seen = scanning.check(SOLVED).now
        if bench.state == SOLVED:  # the check was over before the slip came
            break
        assert seen != SOLVED
    assert (slip > 6, seen) == (True, SOLVED)


def test_turns_that_keep_slipping_end_the_run_unsolved(cubebot, benches, monkeypatch):
    after_each_plan(monkeypatch, lambda cube: cube.turn("D", 90))
    result = run(cubebot, "flipper", f"state={NEAR}")
    assert (result.code, result.json["solved"], result.json["retries"]) == (4, False, 3)
    assert State(result.json["final_state"]) == benches[-1].state != SOLVED
    assert "keep slipping" in result.err


def test_a_layer_left_askew_stops_the_robot(cubebot, benches, monkeypatch):
    angles = {}
    after_each_plan(monkeypatch, lambda cube: (cube.turn("L", 30), angles.update(benches[-1].angles)))
    result = run(cubebot, "six-motor", f"state={NEAR}", "--state", NEAR)
    assert (result.code, result.json["solved"], result.json["final_state"]) == (4, None, None)
    assert "looks askew" in result.err
    assert benches[-1].angles == angles


@pytest.mark.parametrize(("rig", "sides"), [("six-motor", "URFDLB"), ("five-motor", "RFLB"), ("flipper", "U")])
def test_a_layer_in_view_is_askew_when_it_could_jam_and_not_within_its_play(rig, sides):
    with scanner(rig, f"state={CUBE}") as (scanning, bench):
        [camera] = scanning.session.setup.cameras
        view = camera.stickers()
        for side in sides:
            crossed = [view.crossed(camera._picture(str(CUBE), {side: angle})) for angle in (3, -3, 20, -33, 45)]
            assert list(map(bool, crossed)) == [False, False, True, True, True]
        bench.mechanism._body.turn(sides[0], 25)
        with pytest.raises(Askew):
            scanning.scan()


def test_a_solve_that_was_not_seen_is_never_claimed(cubebot, benches, monkeypatch):
    def lamp_goes_out(_):
        monkeypatch.setattr(SimulatedCamera, "_picture", lambda *_: np.full((480, 640, 3), 4, np.uint8))

    after_each_plan(monkeypatch, lamp_goes_out)
    result = run(cubebot, "flipper", f"state={NEAR}", "--state", NEAR)
    assert benches[-1].state == SOLVED
    assert (result.code, result.json["solved"], result.json["final_state"]) == (4, None, None)


def test_a_cube_loaded_another_way_up_on_hidden_centres_is_not_turned(cubebot, monkeypatch):
    put_in = Bench.put_in
    monkeypatch.setattr(Bench, "put_in", lambda self: (put_in(self), self.mechanism._body.rotate("U", 90)))
    result = run(cubebot, "six-motor", f"state={CUBE}")
    assert (result.code in (2, 3), result.json["moves"]) == (True, None)
    assert "white up and green in front" in result.err


def test_a_typed_cube_that_was_not_the_one_loaded_still_ends_at_its_target(cubebot, benches):
    result = run(cubebot, "two-gripper", f"state={NEAR}", "--state", SOLVED, "--target", ONE_TURN)
    assert (result.code, result.json["retries"], benches[-1].state) == (0, 1, ONE_TURN)


def test_a_solved_cube_is_only_looked_at(cubebot):
    found = run(cubebot, "flipper", f"state={SOLVED}").json
    assert (found["moves"], found["robot_seconds"], found["solved"]) == ("", 0, True)


def test_the_result_says_that_hidden_centres_were_not_seen_whatever_their_colours(cubebot):
    result = cubebot(
        "run",
        "--state",
        NEAR.facelets.translate(str.maketrans("URFDLB", "WRGBOY")),
        "--port",
        "sim://",
        "--camera",
        "sim",
    )
    assert "centres were not seen" in result.out


def test_resume_looks_instead_of_asking(cubebot, benches):
    save_profile("mine", preset("flipper"))
    broken = run(cubebot, "mine", f"state={CUBE}&reset=25", "--target", ONE_TURN)
    assert (broken.code, "--resume" in broken.err) == (4, True)
    left = NEAR  # no cube that the journal could name: somebody has played with it since
    result = cubebot("run", "--resume", "--port", f"sim://?state={left}", "--json")
    assert (result.code, State(result.json["state"]), benches[-1].state) == (0, left, ONE_TURN)


def test_a_fault_while_scanning_can_be_resumed_as_it_says(cubebot):
    broken = run(cubebot, "flipper", "reset=2", "--target", ONE_TURN)
    command = broken.err.rpartition("cubebot ")[2].split()
    assert (broken.code, command[-4:-2]) == (4, ["--camera", "sim"])
    resumed = cubebot(*command, "--port", f"sim://?state={NEAR}", "--json").json
    assert (resumed["solved"], resumed["final_state"]) == (True, str(ONE_TURN))


@pytest.mark.parametrize(
    ("port", "camera", "said"),
    [
        ("loop://", "sim", "only a simulated rig"),
        ("sim://", "0", "cannot see a simulated"),
        ("loop://", "0", "calibrate"),
    ],
)
def test_a_camera_that_cannot_see_this_rig_is_refused(cubebot, port, camera, said):
    result = cubebot("run", "--port", port, "--camera", camera, "--yes")
    assert (result.code, said in result.err) == (2, True)


def test_a_real_camera_is_read_as_a_stream_of_frames(cubebot, real_robot, monkeypatch):
    robot = real_robot(NEAR, rig="five-motor")

    class Webcam(Device):
        def __init__(self, source):
            self.name, self.live, self.camera = source, True, SimulatedCamera(robot.bench)

        def read(self):
            time.sleep(0.02)
            return self.camera.grab() if robot.bench.mechanism.loaded else self.camera._camera.room

        def close(self):
            pass

    view = SimulatedCamera(robot.bench).stickers()
    path = save_profile("mine", robot.bench.profile, view.model_copy(update={"source": "7", "delay": 0}))
    before = path.read_bytes()
    for name in (), ("--name", path):
        result = cubebot("calibrate", "camera", "--rig", "mine", "--port", "sim://", *name)
        assert (result.code, path.read_bytes()) == (2, before)
    monkeypatch.setattr("cubebot.vision.live.devices.open_device", Webcam)
    found = cubebot("run", "--rig", "mine", "--port", robot.port, "--yes", "--json").json
    assert (State(found["state"]), found["solved"], robot.cube()) == (NEAR, True, SOLVED)


def test_the_stopwatch_counts_the_scan_the_plan_and_every_turn_to_look(cubebot, monkeypatch):
    made, make = [], ConnectedRobot.make
    monkeypatch.setattr(ConnectedRobot, "make", lambda self, steps: (made.extend(steps), make(self, steps)))
    found = run(cubebot, "six-motor", f"state={CUBE}").json
    parts = found["total_parts"]
    assert found["looking_turns"] == sum(len(step.turns) for step in made) > 0
    assert found["total_seconds"] == pytest.approx(sum(parts.values()))
    assert (parts["load"], parts["plan"] > 0, parts["turn"] >= found["elapsed_seconds"]) == (0, True, True)
    motors = sum(preset("six-motor").time(step, {}) for step in made)
    assert parts["scan"] + parts["check"] > motors
