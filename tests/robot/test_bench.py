"""The bench and the URLs. That the bench can fail is what gives the other tests their worth."""

import pytest
import serial

from cubebot.cube import State
from cubebot.robot import Action, Robot, RobotFault, preset, translate
from cubebot.robot.controllers.native.protocol import frame
from cubebot.robot.joining import join
from cubebot.robot.mechanisms import MechanicalFault
from cubebot.robot.simulator import Bench
from cubebot.support import InputError


def rewired(profile, name, **changes):
    steppers = profile.wiring.steppers | {name: profile.wiring.steppers[name].model_copy(update=changes)}
    return profile.model_copy(update={"wiring": profile.wiring.model_copy(update={"steppers": steppers})})


@pytest.mark.parametrize(
    ("direction_at", "width", "words"),
    [(0.5, 1.5e-6, "too short"), (1 - 3e-7, 3e-6, "too close"), (1 + 1e-6, 3e-6, "DIR")],
)
def test_signals_too_quick_for_a_driver_are_faults(tuned, direction_at, width, words):
    bench = Bench(tuned())
    bench.levels(0, {2: False, 5: False, 8: False})
    with pytest.raises(MechanicalFault, match=words):
        for seconds, pin, level in sorted([(direction_at, 5, True), (1, 2, True), (1 + width, 2, False)]):
            bench.edge(seconds, pin, level)


@pytest.mark.parametrize(
    ("changes", "words"), [({"enable": 9}, "unpowered motor U"), ({"full_steps": 400}, "jammed"), ({"step": 9}, None)]
)
def test_a_rig_that_is_not_as_the_host_believes_fails(back_end, tuned, changes, words):
    url, board = back_end
    plan = translate("R U R", tuned(board))
    with Robot(url, plan.profile, bench=Bench(rewired(plan.profile, "U", **changes))) as robot:
        if words:
            with pytest.raises(RobotFault, match=words) as fault:
                robot.run(plan, str)
            assert fault.value.cause == "mechanism"
        else:
            robot.run(plan, str)
            assert robot.state == plan.state.apply("R2")


def test_a_layer_left_off_its_angle_has_no_verdict(tuned):
    with Robot(f"sim://?state={State.solved()}", tuned()) as robot:
        robot.load(str)
        robot.controller.perform([Action("most of R", {"R": 0.8})])
        with pytest.raises(MechanicalFault, match="off square"):
            assert robot.state
        assert robot.controller.port.bench.take_out() == State.from_scramble("R")


@pytest.mark.parametrize(("stall", "whole"), [(1700, True), (1500, False)])
def test_a_stepper_loses_steps_above_its_stall_speed(back_end, tuned, stall, whole):
    with Robot(f"{back_end[0]}?stall={stall}", tuned(back_end[1])) as robot:
        robot.controller.perform([Action("R", {"R": 1})])
        assert (robot.controller.port.bench.angles["R"] == pytest.approx(90)) == whole


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("sim://?dorp=0.1", "dorp in .* no such option"),
        ("sim://?drop=2", "less than or equal to 1"),
        ("sim://?reset=0", "reset in"),
        ("sim://?seed=", "seed in"),
        ("sim://drop=0.1", r"needs a \?"),
        ("sim://?rig=seven-motor", "no rig called"),
        (f"sim://?state={State.solved().facelets[1:]}", "54"),
        (f"sim://?state={State.solved(2)}", "2x2"),
        ("sim://?button=1", "stop_pin"),
        ("simm://", "is no port"),
    ],
)
def test_a_bad_url_is_bad_input(url, words):
    with pytest.raises(InputError, match=words):
        join(url, preset("six-motor")).open_serial()


def test_any_pyserial_client_can_use_the_url(monkeypatch):
    monkeypatch.setattr(serial, "protocol_handler_packages", ["cubebot.robot.simulator"])
    with serial.serial_for_url(f"sim://?rig=five-motor&state={State.from_scramble('R')}", timeout=1) as port:
        port.dtr = False
        assert port.readline().startswith(b"cubebot 1 mega")
        port.write(frame("status"))
        while not port.in_waiting:
            pass
        assert port.readline() == frame("new 0 0 0 0")
        assert port.bench.state == State.from_scramble("R")
