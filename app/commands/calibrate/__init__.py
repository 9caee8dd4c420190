"""`cubebot calibrate`."""

import typer

from . import camera, colours, rig, timing

calibrate = typer.Typer(no_args_is_help=True, help="Measure your rig, its speed, its camera or your cube's colours.")
calibrate.command()(rig.rig)
calibrate.command()(timing.timing)
calibrate.command()(colours.colours)
calibrate.command()(camera.camera)
