"""The scan-solve-turn-check job, and its views: the commands, the window and the page. Start with cli.py.

What the views share:

    setup.py      from the options to a rig, a controller, an operator and cameras
    job/          the cube as it is now, and a robot's run on it
    scan/, rig/   a scan of a cube that a person holds up, and a connected rig with its cameras
    guide/        leading a person through a solution, where there is no robot
    exhibition/   many runs in a row, for visitors
    setting_up/   flashing and calibrating, with wiring/ for the diagram and doctor.py for the checks

The views:

    commands/     one module for each command, with options.py, and cube_file/ for `--file`
    terminal/     what the commands print and ask
    window/       the OpenCV windows
    page/         the server behind `cubebot ui`, and its files for the browser
"""

from .cli import main

__all__ = ["main"]
