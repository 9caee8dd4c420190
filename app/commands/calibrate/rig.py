"""`cubebot calibrate rig`."""

from contextlib import closing
from typing import Annotated, Literal

import typer

from ....support import InputError
from ...options import Name, Port, Rig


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
    from ....calibration.bring_up import bring_up, on_board
    from ....calibration.profiles import is_preset, load_rig, save_profile
    from ....robot.driver import Driver
    from ....robot.ports import connect
    from ...job.true_rig import set_by_hand, true_rig
    from ...terminal.person import TerminalPerson
    from .saving import destination, saved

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
