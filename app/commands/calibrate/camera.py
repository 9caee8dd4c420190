"""`cubebot calibrate camera`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ....support import InputError, PersonNeeded
from ...options import Ack, Baud, Camera, Colours, Controller, Name, Port, Rig, Yes, given_settings
from ...terminal import tell

if TYPE_CHECKING:
    import numpy as np

    from ...setting_up.camera import Points

_POINT = re.compile(r"(?:([1-9]):)?([URFDLB][1-9])=([0-9]{1,5}),([0-9]{1,5})")


def camera(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    controller: Controller = None,
    baud: Baud = None,
    ack: Ack = None,
    camera: Camera = None,
    click: Annotated[bool, typer.Option("--click", help="Point the stickers out yourself, in a window.")] = False,
    at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="F1=X,Y",
            help="A sticker's pixel, in place of a click. Repeat it. For the second camera, write 2:B1=X,Y.",
        ),
    ] = None,
    colours: Colours = None,
    yes: Yes = False,
) -> None:
    """Find the stickers that the cameras fixed on the rig see, so that `run` needs no hands."""
    from ....calibration.colours import load_palette
    from ...rig.session import RigSession
    from ...setting_up.camera import calibrate_cameras, save_snapshot, snapshot_path
    from ...setting_up.saving import destination
    from ...setup import Setup
    from ...terminal.operator import TerminalOperator
    from ...terminal.scanning import show_scan
    from ...window.clicks import ask_for_clicks
    from ...window.pane import why_no_window
    from .saving import saved

    setup = Setup(rig, port, camera, controller, settings=given_settings(baud=baud, ack=ack))
    person, points = TerminalOperator(yes=yes), _points(at or [])
    if max(points, default=1) > len(camera or setup.own_cameras or [setup.usual_camera]):
        raise InputError(f"--at names camera {max(points)}, but the rig has fewer. Give --camera once for each.")
    setup.palette, saved_as = load_palette(colours), destination(rig, name, person)

    def point_out(picture: np.ndarray, side: str, number: int) -> Points:
        if number not in points and (reason := why_no_window()):
            save_snapshot(saved_as, picture, number)
            raise PersonNeeded(
                f"{reason}, so nothing can be clicked. Use `cubebot ui`, or open {snapshot_path(saved_as, number)} and "
                f"give each sticker's pixel, as in --at {f'{number}:' * (number > 1)}F1=120,85"
            )
        return points.get(number) or ask_for_clicks(picture, side)

    found = calibrate_cameras(RigSession(setup, person), saved_as, point_out, by_watching=not (click or points))
    show_scan(found.trial)
    snapshots = (str(snapshot_path(saved_as, number)) for number in range(1, len(found.pictures) + 1))
    tell(f"The stickers are marked in {' and '.join(snapshots)}.")
    saved(found.profile, f"cubebot run --rig {saved_as}")


def _points(texts: Sequence[str]) -> dict[int, Points]:
    """By the camera, counted from 1."""
    points: dict[int, Points] = {}
    for text in texts:
        if not (match := _POINT.fullmatch(text.upper().replace(" ", ""))):
            raise InputError(f"{text[:40]!r} is not a sticker and its pixel. Write it as F1=120,85.")
        points.setdefault(int(match[1] or 1), {})[match[2]] = float(match[3]), float(match[4])
    return points
