"""From a cube to a robot's actions, and from there to its motors."""

from .errors import CannotConnect, RobotFault
from .planner import plan, translate
from .plans import Plan
from .profile import Profile, preset
from .robot import Robot
from .wiring import Action

__all__ = ["Action", "CannotConnect", "Plan", "Profile", "Robot", "RobotFault", "plan", "preset", "translate"]
