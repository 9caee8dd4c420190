"""`cubebot calibrate camera`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ....support import InputError, PersonNeeded, atomic_write
from ...options import Camera, Colours, Name, Port, Rig, Yes
from ...terminal import tell

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np

    from ....calibration.sight import Tour
    from ....vision.fixed import FixedView

Points = dict[str, tuple[float, float]]


def camera(
    rig: Rig = "six-motor",
    name: Name = None,
    port: Port = "auto",
    camera: Camera = None,
    click: Annotated[bool, typer.Option("--click", help="Point the stickers out yourself, in a window.")] = False,
    at: Annotated[
        list[str] | None, typer.Option(metavar="F1=X,Y", help="A sticker's pixel, in place of a click. Repeat it.")
    ] = None,
    colours: Colours = None,
    yes: Yes = False,
) -> None:
    """Find the stickers that a camera fixed on the rig sees, so that `run` needs no hands."""
    from ....calibration.camera import locate, trial
    from ....calibration.colours import load_palette
    from ....calibration.profiles import load_rig, profile_path, save_profile
    from ....calibration.sight import Sight, Tour
    from ....cube import STANDARD_SCHEME, State
    from ....robot import Robot
    from ...job.rig_camera import SIMULATED, camera_to_calibrate
    from ...job.true_rig import true_rig
    from ...job.view import questions
    from ...terminal.job_view import JobView
    from ...terminal.scanning import show_scan
    from .saving import destination, saved

    (profile, earlier), palette, points = load_rig(rig), load_palette(colours), _points(at or [])
    eye, scheme = camera_to_calibrate(rig, port, camera), palette.scheme if palette else STANDARD_SCHEME
    name = destination(rig, name)
    loses_camera = earlier and earlier.source != SIMULATED == eye.source
    if loses_camera and profile_path(name).resolve() == profile_path(rig).resolve():
        raise InputError(f"That would replace the real camera of {rig} with a simulated one. Give another --name.")
    snapshot = profile_path(name).with_suffix(".camera.png")
    with Robot(port, profile, bench=true_rig(port, profile)) as robot, eye.opened(robot, scheme) as grab:
        if robot.bench:
            robot.bench.cube = robot.bench.cube or State.solved()
        tell("A solved cube is best: its stickers are found from any angle. With any other, a whole face must show.")
        robot.load(questions(JobView(yes), rig, port, profile, None, scheme))
        tour, view = Tour(robot, grab), None
        try:
            if not (click or points):
                tell("Turning the cube, and watching what changes.")
                if not (view := locate(tour, eye.source, scheme, palette)):
                    tell("The stickers were not found by watching, so they must be pointed out.", "yellow")
            view = view or _pointed_out(tour, eye.source, points, snapshot)
            view = view.model_copy(update={"delay": eye.view.delay}) if eye.view else view
            tell(f"Trying a scan with {len(view.stickers)} stickers: {' '.join(view.stickers)}")
            scan = trial(Sight(robot, grab, view, scheme, palette))
        except (InputError, PersonNeeded):
            tour.let_go()
            raise
        picture = view.drawn(grab())
        tour.let_go()
    show_scan(scan)
    path = save_profile(name, profile, view)
    _save_picture(snapshot, picture)
    tell(f"The stickers are marked in {snapshot}.")
    saved(path, f"cubebot run --rig {name}")


def _points(texts: Sequence[str]) -> Points:
    points = {}
    for text in texts:
        if not (match := re.fullmatch(r"([URFDLB][1-9])=([0-9]{1,5}),([0-9]{1,5})", text.upper().replace(" ", ""))):
            raise InputError(f"{text[:40]!r} is not a sticker and its pixel. Write it as F1=120,85.")
        points[match[1]] = float(match[2]), float(match[3])
    return points


def _pointed_out(tour: Tour, source: str, points: Points, snapshot: Path) -> FixedView:
    from ....vision.fixed.locating import of_clicks
    from ...window.clicks import ask_for_clicks
    from ...window.pane import why_no_window

    tour.make(tour.routes.to_show(tour.stance.pose))
    picture = tour.grab()
    if not points and (reason := why_no_window()):
        _save_picture(snapshot, picture)
        raise PersonNeeded(
            f"{reason}, so nothing can be clicked. Open {snapshot}, and give each sticker's pixel, as in --at F1=120,85"
        )
    points = points or ask_for_clicks(picture, tour.robot.profile.mechanics.camera)
    height, width = picture.shape[:2]
    if outside := [name for name, (x, y) in points.items() if x >= width or y >= height]:
        raise InputError(f"{outside[0]} lies outside the picture, which is {width}x{height}. Check its pixel.")
    if not (view := of_clicks(source, picture, points)):
        raise InputError(
            "The camera must see at least one corner sticker and one edge sticker, each plain and free of glare. "
            "Point at the middle of every sticker that is in full view."
        )
    for stop in tour.routes.wander(tour.stance, 3):  # a solved cube would pass its trial with any names on its stickers
        tour.make(stop.steps)
    return view


def _save_picture(path: Path, picture: np.ndarray) -> None:
    import cv2

    with atomic_write(path) as file:
        file.write(cv2.imencode(".png", picture)[1].tobytes())
