"""From a cube to a robot's actions, and from there to its motors.

    State --planner.py--> Plan --connected.py--> controllers/ --ports.py--> the board

What a robot is     rigs/, motors.py, profile.py, profile_files.py, presets.toml
Planning            planner.py, plans.py, overlap.py; pocket_planner.py for a 2x2, and scan_paths.py for a camera
Running             robot.py, connected.py, operator.py, loading.py, pace.py, errors.py
Resuming            journal.py, journals.py
Connecting          joining.py, ports.py, portless.py, bluetooth.py, serial_log.py
Without hardware    simulator/, which moves mechanisms/
"""

from .controllers import Controller
from .errors import CannotConnect, RobotFault
from .motors import Action, Motors, Servo, Stepper
from .planner import plan, translate
from .plans import Plan
from .ports import Port
from .profile import Profile, preset
from .rigs import Rig, Step
from .robot import Robot

__all__ = [
    "Action",
    "CannotConnect",
    "Controller",
    "Motors",
    "Plan",
    "Port",
    "Profile",
    "Rig",
    "Robot",
    "RobotFault",
    "Servo",
    "Step",
    "Stepper",
    "plan",
    "preset",
    "translate",
]
