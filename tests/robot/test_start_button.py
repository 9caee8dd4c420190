import pytest

from cubebot.firmware.cubebot_board import commands
from cubebot.robot import Profile, Robot, preset, translate
from cubebot.robot.simulator import Bench


def with_button(profile, pin=17):
    return Profile(rig=profile.rig, wiring=profile.wiring.model_dump() | {"start_pin": pin})


def pressed(robot):
    """How many of the next calls tell of a press."""
    return sum(robot.controller.start_pressed() for _ in range(10))


def hold(robot, pin, seconds):
    link = robot.controller.link
    link.port.board.ground(pin)
    until = link.clock() + seconds
    while link.clock() < until:
        link.pump()


def test_each_press_is_told_once(tuned, back_end):
    url, board = back_end
    bench = Bench(profile := with_button(tuned(board)))
    with Robot(f"{url}?repeat=0.3&drop=0.01", profile, bench=bench) as robot:
        for _ in range(3):
            assert pressed(robot) == 0
            bench.press_start()
            assert pressed(robot) == 1


def test_a_bounce_is_no_press_and_a_long_press_is_one(tuned, back_end):
    url, board = back_end
    with Robot(url, with_button(tuned(board))) as robot:
        hold(robot, None, 0.1)
        for pin in (17, None) * 3:
            hold(robot, pin, 0.005)
        assert pressed(robot) == 0
        hold(robot, 17, 0.1)
        assert pressed(robot) == 1
        hold(robot, 17, 0.1)
        hold(robot, None, 0.1)
        assert pressed(robot) == 0


def test_a_stuck_button_is_no_press(tuned, back_end):
    url, board = back_end
    with Robot(url, profile := with_button(tuned(board))) as robot:
        hold(robot, 17, 0.1)
        robot.controller.rewire(profile.wiring)
        hold(robot, 17, 0.1)
        assert pressed(robot) == 0


@pytest.mark.parametrize("seed", range(5))
def test_an_older_firmware_works_without_the_button_and_says_so(monkeypatch, seed):
    monkeypatch.delitem(commands._SET_UP, "start")
    with Robot(f"sim://?repeat=0.5&seed={seed}", profile := with_button(preset("six-motor"))) as robot:
        assert "the start button does nothing" in robot.controller.caveats()[0]
        robot.run(translate("R U", profile), str)
        assert robot.state.is_solved


def test_its_pin_must_be_free(tuned):
    with pytest.raises(ValueError, match="start_pin: pin 18 is already used by stop_pin"):
        with_button(tuned(), 18)
