"""`cubebot calibrate timing`."""

from typing import Annotated

import typer

from ....support import InputError
from ...options import Name, Port, Rig, Yes
from ...terminal import tell


def timing(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    faster: Annotated[bool, typer.Option("--faster", help="First raise the steppers' speed until they slip.")] = False,
    yes: Yes = False,
) -> None:
    """Measure how long each action takes, so that plans are the fastest for your rig."""
    from ....calibration.profiles import load_rig, save_profile
    from ....calibration.timing import find_speeds, measure
    from ....cube import State
    from ....robot import Robot
    from ...job.true_rig import true_rig
    from ...job.view import check_preset
    from ...terminal.job_view import JobView
    from ...terminal.person import TerminalPerson
    from .saving import destination, saved

    profile, view = load_rig(rig)
    if faster and not profile.wiring.steppers:
        raise InputError("--faster is for steppers. A servo has its own top speed: set `speed` in the profile to that.")
    name = destination(rig, name)
    with Robot(port, profile, bench=true_rig(port, profile)) as robot:
        check_preset(JobView(yes), rig, port)
        if faster:
            if robot.bench:
                robot.bench.cube = robot.bench.cube or State.solved()
            find_speeds(robot, TerminalPerson(robot.bench))  # hands go in between the trials, so --yes has no say
        profile = measure(robot, TerminalPerson(robot.bench, yes=yes and not faster))
    for kind, seconds in profile.seconds.items():
        tell(f"  {kind.replace('_', ' '):<16}{seconds:6.3f} s")
    saved(save_profile(name, profile, view), f"cubebot run --rig {name}")
