"""`cubebot calibrate`, and its `rig` and `timing`."""

from contextlib import closing
from typing import Annotated, Literal

import typer

from ...support import InputError
from ..options import Name, Port, Rig, Yes
from ..terminal import tell
from .calibrate_camera import camera
from .calibrate_colours import colours

calibrate = typer.Typer(no_args_is_help=True, help="Measure your rig, its speed, its camera or your cube's colours.")


def rig(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    board: Annotated[
        Literal["uno", "mega"] | None, typer.Option(help="Move a preset to this board. By default, the one connected.")
    ] = None,
    copy: Annotated[bool, typer.Option("--copy", help="Only write the profile, to edit its pins first.")] = False,
) -> None:
    """Find out how the motors are wired, by moving each and asking. Start here."""
    from ...calibration import is_preset, save_profile
    from ...calibration.bring_up import bring_up, on_board
    from ...calibration.profiles import load_rig
    from ...robot.driver import Driver
    from ...robot.ports import connect
    from ..calibrating import TerminalPerson, destination, saved
    from ..true_rig import set_by_hand, true_rig

    profile, view = load_rig(rig)
    if board and not is_preset(rig):
        raise InputError("--board is for a preset. In a profile, change the board and its pins in the file.")
    profile, name = on_board(profile, board) if board else profile, destination(rig, name)
    if copy:
        saved(save_profile(name, profile, view), f"edit its pins, then run: cubebot calibrate rig --rig {name}")
        return
    bench = true_rig(port, profile)
    link, greeting = connect(port, profile, bench)
    with closing(link.port):
        if is_preset(rig) and not board and greeting.board in ("uno", "mega"):
            profile = on_board(profile, greeting.board)
        if bench:
            set_by_hand(bench)
        profile = bring_up(Driver(link, greeting, profile.wiring), profile, TerminalPerson(bench))
    saved(save_profile(name, profile, view), f"cubebot run --rig {name}")


def timing(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    faster: Annotated[bool, typer.Option("--faster", help="First raise the steppers' speed until they slip.")] = False,
    yes: Yes = False,
) -> None:
    """Measure how long each action takes, so that plans are the fastest for your rig."""
    from ...calibration import save_profile
    from ...calibration.profiles import load_rig
    from ...calibration.timing import find_speeds, measure
    from ...cube import State
    from ...robot import Robot
    from ..calibrating import TerminalPerson, check_preset, destination, saved
    from ..true_rig import true_rig

    profile, view = load_rig(rig)
    if faster and not profile.wiring.steppers:
        raise InputError("--faster is for steppers. A servo has its own top speed: set `speed` in the profile to that.")
    name = destination(rig, name)
    with Robot(port, profile, bench=true_rig(port, profile)) as robot:
        check_preset(robot, rig, yes=yes)
        if faster:
            if robot.bench:
                robot.bench.cube = robot.bench.cube or State.solved()
            find_speeds(robot, TerminalPerson(robot.bench))  # hands go in between the trials, so --yes has no say
        profile = measure(robot, TerminalPerson(robot.bench, yes=yes and not faster))
    for kind, seconds in profile.seconds.items():
        tell(f"  {kind.replace('_', ' '):<16}{seconds:6.3f} s")
    saved(save_profile(name, profile, view), f"cubebot run --rig {name}")


for command in (rig, timing, colours, camera):
    calibrate.command()(command)
