import re

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.cube import Moves, State
from cubebot.firmware.cubebot_board import commands
from cubebot.robot import Profile, preset, translate
from cubebot.robot.profile_files import rig_names

pytestmark = pytest.mark.slow

CUBE = State.from_scramble("R U2 F' L D B2 R2 L' U D")


@pytest.fixture(autouse=True)
def tables_built(monkeypatch):
    """Each new set of timings would take a minute, and 270 MB."""
    built = []
    monkeypatch.setattr("cubebot.robot.planner.build_rig_tables", built.append)
    return built


def watcher(benches, slips):
    """Looks at the cube after each trial, and notes the speeds at which it was not as it should be."""
    before = [State.solved()]

    def answer(question, options):
        mechanism, sides = benches[-1].mechanism, re.findall(r"\b[URFDLB]\b", question)
        expected = before.pop().apply(Moves.parse(" ".join(f"{side}2" for side in sides)))
        before.append(State.solved())
        if not mechanism.askew and mechanism.state == expected:
            before[0] = expected
            return options[0]
        slips.setdefault(question[0], int(re.search(r"\d+", question)[0]))
        benches[-1].take_out()
        benches[-1].cube = State.solved()
        return options[2]

    return answer


@pytest.mark.parametrize(("rig", "stall"), [("six-motor", 1100), ("five-motor", 300)])
def test_the_speed_settles_under_the_hidden_stall_speed(cubebot, converse, benches, rig, stall):
    port, slips = f"sim://?stall={stall}", {}
    code, shown = converse(
        "calibrate", "timing", "--rig", rig, "--port", port, "--faster", answer=watcher(benches, slips)
    )
    assert code == 0, shown
    speeds = {side: stepper.speed for side, stepper in load_profile(f"my-{rig}").wiring.steppers.items()}
    assert len(slips) == 3
    assert all(speeds[side] <= 0.7 * slip + 1 for side, slip in slips.items())
    assert all(0.6 * stall < speed < 0.9 * stall for speed in speeds.values())
    result = cubebot("run", "--state", CUBE, "--rig", f"my-{rig}", "--port", port, "--json")
    assert result.json["solved"] is True


def content(question, options):
    """With the first speed of each axis, and with every overlap that the simulator lets pass."""
    return options[1 if "a second" in question else 0]


@pytest.mark.parametrize(
    ("rig", "cube", "found"),
    [
        ("six-motor", "cut=27&reverse_cut=13", (21, 10)),
        ("five-motor", "cut=17", (14, None)),
        ("six-motor", "", (24, None)),
    ],
)
def test_the_overlap_settles_under_the_hidden_tolerance(cubebot, converse, rig, cube, found):
    port = f"sim://?{cube}"
    code, shown = converse("calibrate", "timing", "--rig", rig, "--port", port, "--faster", answer=content)
    assert code == 0, shown
    profile = load_profile(f"my-{rig}")
    assert (profile.wiring.overlap, profile.wiring.reverse_overlap) == found
    result = cubebot("run", "--state", CUBE, "--rig", f"my-{rig}", "--port", port, "--json").json
    assert result["solved"] is True
    assert result["elapsed_seconds"] == pytest.approx(result["robot_seconds"], rel=0.02)


@pytest.mark.parametrize(("question", "choice"), [("Try overlapped", 1), ("Corner cuts of 5", 2)])
def test_a_refusal_or_a_stiff_cube_ends_an_earlier_overlap(converse, question, choice):
    save_profile("mine", Profile(rig="six-motor", wiring=preset("six-motor").wiring.model_dump() | {"overlap": 20}))

    def answer(asked, options):
        return options[choice] if question in asked else content(asked, options)

    assert converse("calibrate", "timing", "--rig", "mine", "--port", "sim://", "--faster", answer=answer)[0] == 0
    assert load_profile("mine").wiring.overlap is None


def test_an_older_firmware_gets_no_overlap_that_was_never_tried(converse, monkeypatch):
    monkeypatch.delitem(commands._SET_UP, "overlap")
    code, shown = converse("calibrate", "timing", "--port", "sim://", "--faster", answer=content)
    assert (code, "too old" in shown, load_profile("my-six-motor").wiring.overlap) == (0, True, None)


def test_motors_that_never_slip_stay_within_the_firmware(converse, benches):
    code, shown = converse("calibrate", "timing", "--port", "sim://", "--faster", answer=watcher(benches, {}))
    assert (code, "can step no faster" in shown) == (0, True)
    assert 1300 < load_profile("my-six-motor").wiring.steppers["U"].speed < 2250


def test_a_slower_board_is_never_asked_for_more_than_it_can_step(cubebot, converse, benches):
    cubebot("calibrate", "rig", "--copy", "--board", "r4", "--name", "mine")
    command = "calibrate", "timing", "--rig", "mine", "--port", "sim://", "--faster"
    code, shown = converse(*command, answer=watcher(benches, {}))
    assert (code, "can step no faster" in shown) == (0, True)
    assert 300 < load_profile("mine").wiring.steppers["U"].speed <= 450


def test_motors_that_always_slip_change_nothing(converse, benches):
    code, shown = converse("calibrate", "timing", "--port", "sim://?stall=15", "--faster", answer=watcher(benches, {}))
    assert (code, "even at a crawl" in shown) == (4, True)
    assert "my-six-motor" not in rig_names()


@pytest.mark.parametrize("rig", ["six-motor", "five-motor", "four-gripper", "two-gripper", "flipper"])
def test_every_kind_of_step_is_measured(cubebot, rig, tables_built):
    assert cubebot("calibrate", "timing", "--rig", rig, "--port", "sim://").code == 0
    usual, measured = preset(rig), load_profile(f"my-{rig}")
    assert tables_built == [measured]
    for pose, steps in usual.poses():
        for step in steps:
            assert measured.seconds[step.kind] == pytest.approx(usual.time(step, pose), abs=0.02)


def test_the_planner_uses_what_was_measured_in_place_of_what_was_believed(cubebot):
    save_profile("mine", preset("six-motor").model_copy(update={"seconds": {"turn": 9.0}}))
    assert translate("R", load_profile("mine")).seconds == 9
    cubebot("calibrate", "timing", "--rig", "mine", "--port", "sim://?drop=0.02&seed=1")
    noisy = translate("R", load_profile("mine")).seconds
    cubebot("calibrate", "timing", "--rig", "mine", "--port", "sim://")
    assert 0.3 <= translate("R", load_profile("mine")).seconds < noisy < 1


def test_speed_trials_need_steppers_and_a_person(cubebot):
    assert cubebot("calibrate", "timing", "--rig", "flipper", "--port", "sim://", "--faster").code == 2
    assert cubebot("calibrate", "timing", "--port", "sim://", "--faster", "--yes").code == 3
