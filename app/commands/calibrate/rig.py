"""`cubebot calibrate rig`."""

from typing import Annotated, Literal

import typer

from ....support import InputError
from ...options import Controller, Name, Port, Rig


def rig(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    controller: Controller = None,
    board: Annotated[
        Literal["uno", "nano", "mega", "leonardo", "r4", "esp32", "pico", "pi"] | None,
        typer.Option(help="Move a preset to this board. By default, the one connected."),
    ] = None,
    copy: Annotated[bool, typer.Option("--copy", help="Only write the profile, to edit its pins first.")] = False,
) -> None:
    """Find out how the motors are wired, by moving each and asking. Start here."""
    from ....calibration.bring_up import on_board
    from ....calibration.profiles import load_rig, save_profile
    from ....robot.profile_files import is_preset
    from ...rig.session import RigSession
    from ...setting_up.rig import calibrate_rig
    from ...setting_up.saving import destination
    from ...setup import Setup
    from ...terminal.operator import TerminalOperator
    from .saving import saved

    setup, view = Setup(rig, port, controller=controller), load_rig(rig)[1]
    if board and not is_preset(rig):
        raise InputError("--board is for a preset. In a profile, change the board and its pins in the file.")
    if board:
        setup = Setup(rig, port, profile=on_board(setup.profile, board))
    person = TerminalOperator(has_yes_flag=False)
    profile, name = setup.profile, destination(rig, name, person)
    if copy:
        saved(save_profile(name, profile, view), f"edit its pins, then run: cubebot calibrate rig --rig {name}")
        return
    path = calibrate_rig(RigSession(setup, person), name, follow_the_board=is_preset(rig) and not board)
    saved(path, f'cubebot run --rig {name} --moves "R U"')
