"""Tests of a robot that need no robot, to copy into your own project and run in its CI.

    pytest examples/test_my_robot.py

The simulated rig has a cube of its own, which only its motors turn. Keep the folder that CUBEBOT_CACHE names from one
CI run to the next, and the solver's tables are built only once.
"""

import pytest

from cubebot.cube import State
from cubebot.robot import Robot, RobotFault, translate
from cubebot.robot.simulator import Bench
from cubebot.solver import solve

RIG = "six-motor"  # or the path of your profile, such as "my-robot.toml"


def actions_for(cube):
    """Your own code goes here."""
    return translate(solve(cube), RIG, cube)


@pytest.mark.parametrize("port", ["sim://", "sim://?corrupt=0.01&seed=1"], ids=["a good cable", "a noisy cable"])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_cube_ends_solved(seed, port):
    cube = State.random(seed)
    with Robot(port, RIG, bench=Bench(RIG, cube)) as robot:
        robot.run(actions_for(cube), ask=print)
        assert robot.state.is_solved


def test_a_pulled_cable_is_noticed():
    cube = State.random(0)
    with pytest.raises(RobotFault) as fault, Robot("sim://?unplug=2", RIG, bench=Bench(RIG, cube)) as robot:
        robot.run(actions_for(cube), ask=print)
    assert fault.value.cause == "unplugged"
