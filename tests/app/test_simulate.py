import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from cubebot.cube import State
from cubebot.firmware.emulator import EMULATOR_PACKAGES, can_emulate
from cubebot.robot import Action, Robot, RobotFault, preset, translate
from cubebot.robot.profile import with_usual_wiring

pytestmark = pytest.mark.slow

CUBE = State.from_scramble("D")


@contextmanager
def simulator(*options):
    """The running command's address, and a function that waits for its exit status and its verdict."""
    start = "import sys; from cubebot.app import main; sys.exit(main())"
    command = [sys.executable, "-c", start, "simulate", "--state", str(CUBE), "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            address = json.loads(process.stdout.readline())["address"]
            yield address, lambda: (process.wait(60), json.loads(process.stdout.read()))
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("rig", "options"), [("flipper", ["--faults", "drop=0.01"]), ("six-motor", ["--emulator", "--socket"])]
)
def test_a_client_solves_its_cube(need, rig, options):
    need("--emulator" not in options or can_emulate(), EMULATOR_PACKAGES)
    with simulator("--rig", rig, *options) as (address, verdict):
        with Robot(address, preset(rig)) as robot:
            robot.run(translate("D'", robot.profile), str)
            assert robot.state is None
        assert verdict() == (0, {"final_state": str(State.solved()), "solved": True, "fault": None})


@pytest.mark.parametrize("outlet", [[], ["--socket"]])
def test_run_needs_only_yes_on_its_address(cubebot, outlet):
    with simulator(*outlet, "--rig", "flipper", "--faults", "rig=five-motor") as (address, verdict):
        assert cubebot("run", "--state", CUBE, "--rig", "five-motor", "--port", address, "--yes").code == 0
        assert verdict()[0] == 0


def test_a_turn_is_finished_after_the_client_has_gone():
    with simulator() as (address, verdict):
        robot = Robot(address, preset("six-motor"))
        for command in "power 1", "move A6400":  # two whole turns of U
            robot.controller.link.command(command)
        robot.controller.link.port.close()
        assert verdict() == (4, {"final_state": str(CUBE), "solved": False, "fault": None})


def test_a_mechanical_fault_ends_it():
    with simulator("--socket") as (address, verdict):
        with Robot(address, preset("six-motor")) as robot, pytest.raises(RobotFault, match="broke"):
            robot.controller.perform([Action("half of R", {"R": 0.5}), Action("U", {"U": 1})])
        status, result = verdict()
    assert (status, result["final_state"], result["solved"]) == (4, None, False)
    assert "jammed" in result["fault"]


def test_bad_input_is_refused_before_it_listens(cubebot):
    for options in ["--state", str(CUBE)[1:]], ["--state", State.solved(2)], ["--state", CUBE, "--faults", "dorp=1"]:
        result = cubebot("simulate", *options)
        assert (result.code, result.out) == (2, "")


@pytest.mark.parametrize(("controller", "rig"), [("text", "six-motor"), ("maestro", "flipper"), ("gan", "five-motor")])
def test_it_offers_the_stand_in_for_each_controller(controller, rig):
    profile = with_usual_wiring(rig, controller)
    with simulator("--rig", rig, "--controller", controller, "--socket") as (address, verdict):
        with Robot(address, profile) as robot:
            robot.run(translate("D'", profile), str)
        assert verdict() == (0, {"final_state": str(State.solved()), "solved": True, "fault": None})
