"""`cubebot run`."""

from typing import Annotated

import typer

from ...cube import FACES, STANDARD_SCHEME
from ...cube.state_text import read_scheme
from ...support import InputError
from ..cube_file import read_cube
from ..options import (
    Camera,
    Colours,
    Corrections,
    Json,
    Mirror,
    Order,
    Record,
    Report,
    Rig,
    Sources,
    Target,
    Yes,
    keyword,
)
from ..terminal import tell


def run(
    context: typer.Context,
    sources: Sources = None,
    state: Annotated[str | None, typer.Option(help="Take this cube instead of scanning one.")] = None,
    rig: Rig = "six-motor",
    port: Annotated[
        str,
        typer.Option(
            help="auto, a device, a pyserial URL, sim://, emulator://, or none to turn by hand.", callback=keyword
        ),
    ] = "auto",
    camera: Camera = None,
    target: Target = None,
    time: Annotated[float | None, typer.Option(help="Keep improving the plan for this many seconds.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Finish the run that broke off.")] = False,
    yes: Yes = False,
    mirror: Mirror = "auto",
    colours: Colours = None,
    corrections: Corrections = None,
    report: Report = None,
    record: Record = None,
    order: Order = FACES,
    json: Json = False,
) -> None:
    """Scan a cube, plan its solution, and have the robot turn it."""
    from ...robot.journal import journal_path, unfinished
    from ...robot.planner import warm_up
    from ...robot.ports import candidates
    from ...solver import read_target
    from ..job.job import Job
    from ..job.notes import Notes, broken_run
    from ..job.rig_camera import rig_camera
    from ..terminal.by_hand import solve_by_hand
    from ..terminal.job_view import JobView

    if state is not None and (sources or corrections or report or record):
        raise InputError("--state takes the place of a scan. Give it without a source, --set, --report or --record.")
    if resume and port == "none":
        raise InputError("--resume needs the robot. To finish by hand, leave it out, and scan the cube again.")
    if resume and (broken := unfinished(journal_path(port))):
        if target is not None:
            raise InputError("--resume goes on to the first run's target. Leave out --target.")
        notes = Notes.of(broken)
        if getattr(context.get_parameter_source("rig"), "name", "") == "DEFAULT":
            rig = notes.rig
        camera = camera or notes.camera
    eye, palette = None if port == "none" else rig_camera(rig, port, camera), None
    if resume and not eye:
        broken_run(port)
    if eye or state is None:
        from ...calibration.colours import load_palette

        palette = load_palette(colours)
    view = JobView(yes, json)
    job = Job(rig, port, view, eye, palette)

    if state is not None:
        cube, scheme = read_cube(state, order), read_scheme(state, order)
        scheme = scheme or (palette.scheme if palette and not resume else None)
    elif (resume or eye) and not sources:
        if corrections or report or record:
            raise InputError("--set, --report and --record are for a scan by hand. Name its source, or leave them out.")
        end = None if target is None else read_target(target, 3, order)
        view.report(job, lambda: job.resume(target=end, time=time) if resume else job.scan_and_run(end, time))
        return
    else:
        from ..terminal.scanning import scan_sources, settled, sure_cube

        scan = scan_sources(sources, mirror, corrections, report, record, lambda: warm_up(job.profile), palette)
        scan = settled(scan)
        cube, scheme = sure_cube(scan, json), scan.scheme
        tell(f"To use this scan again: --state {''.join(colour[0].upper() for colour in scheme.paint(cube))}", "dim")

    end = None if target is None else read_target(target, cube.size, order)
    if resume:
        view.report(job, lambda: job.resume(cube, scheme, time=time))
    elif port == "none" or (port == "auto" and not candidates()):
        solve_by_hand(cube, scheme or STANDARD_SCHEME, end, time, json, wanted_robot=port == "auto")
    else:
        view.report(job, lambda: job.run(cube, scheme or STANDARD_SCHEME, end, time))
