"""`cubebot calibrate timing`."""

from typing import Annotated

import typer

from ...options import Ack, Baud, Controller, Name, Port, Rig, Yes, given_settings


def timing(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    controller: Controller = None,
    baud: Baud = None,
    ack: Ack = None,
    faster: Annotated[bool, typer.Option("--faster", help="First find a safe speed, and overlap of turns.")] = False,
    yes: Yes = False,
) -> None:
    """Measure how long each action takes, so that plans are the fastest for your rig."""
    from ....robot.planner import build_rig_tables
    from ...rig.session import RigSession
    from ...setting_up.saving import destination
    from ...setting_up.timing import calibrate_timing
    from ...setup import Setup
    from ...terminal.operator import TerminalOperator
    from .saving import saved

    # With --faster hands go in between the trials, so --yes has no say.
    person = TerminalOperator(yes=yes and not faster, has_yes_flag=not faster)
    setup = Setup(rig, port, controller=controller, settings=given_settings(baud=baud, ack=ack))
    session, name = RigSession(setup, person), destination(rig, name, person)
    path, profile = calibrate_timing(session, name, faster=faster)
    saved(path, f"cubebot run --rig {name}")
    build_rig_tables(profile)  # last, so that Ctrl-C during this minute loses no measurement
