"""`cubebot exhibit`."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from ...support import InputError
from ..options import Ack, Baud, Camera, Colours, Controller, Json, ListenPort, Port, Rig, Seed, Yes, given_settings
from ..terminal import tell


def exhibit(
    rig: Rig = "six-motor",
    port: Port = "auto",
    controller: Controller = None,
    baud: Baud = None,
    ack: Ack = None,
    camera: Camera = None,
    colours: Colours = None,
    rounds: Annotated[int | None, typer.Option(min=1, help="End after this many solves.")] = None,
    wait: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="SECONDS", help="How long to wait for a visitor before going on alone; 30 by default."
        ),
    ] = None,
    records: Annotated[Path | None, typer.Option(metavar="FILE", help="The CSV file to add each solve to.")] = None,
    host: Annotated[
        str | None, typer.Option(help="Show it on a page: 127.0.0.1 for this computer, or 0.0.0.0 for other devices.")
    ] = None,
    listen_port: ListenPort = None,
    seed: Seed = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Solve cubes for visitors all day, and show the times."""
    from ...calibration.colours import load_palette
    from ...support.signals import ending_gracefully
    from ..exhibition.rounds import Exhibition, Settings
    from ..job.job import Job
    from ..setup import Setup
    from ..terminal.exhibition import TerminalExhibition
    from ..terminal.operator import TerminalOperator

    settings, flags = Settings(records, wait, yes, seed), given_settings(baud=baud, ack=ack)
    if host is not None:
        if rounds or json:
            raise InputError("--rounds and --json are for an exhibition in the terminal. Leave them out, or --host.")
        from ..page.guard import Access
        from ..page.startup import Startup
        from .ui import serve

        startup = Startup(rig, port, "0", camera, load_palette(colours), controller, flags, exhibition=settings)
        serve(Access.lasting(host), listen_port, startup, opens_browser=True)
        return

    setup = Setup(rig, port, camera, controller, settings=flags)
    setup.palette = load_palette(colours)
    with closing(TerminalExhibition(json=json)) as view, ending_gracefully(), suppress(KeyboardInterrupt):
        exhibition = Exhibition(Job(), setup, TerminalOperator(yes=yes), view, settings)
        tell(f"Each solve is added to {exhibition.records.path}. Press Ctrl-C to end.", "dim")
        exhibition.hold(rounds)
