"""The kinds of rig: what each can do, when, and what that does to the cube."""

from .five_motor import FiveMotor
from .flipper import Flipper
from .four_gripper import FourGripper
from .rig import Pose, Rig, Step
from .six_motor import SixMotor
from .two_gripper import TwoGripper

RIGS: dict[str, type[Rig]] = {
    "six-motor": SixMotor,
    "five-motor": FiveMotor,
    "four-gripper": FourGripper,
    "two-gripper": TwoGripper,
    "flipper": Flipper,
}

__all__ = ["RIGS", "Pose", "Rig", "Step"]
