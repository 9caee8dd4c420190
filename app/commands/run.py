"""`cubebot run`."""

from typing import Annotated

import typer

from ...cube import FACES, STANDARD_SCHEME
from ...cube.state_text import read_scheme
from ...support import InputError
from ..cube_file import read_cube
from ..options import Corrections, Json, Mirror, Order, Record, Report, Rig, Sources, Target, Yes
from ..terminal import tell


def run(
    context: typer.Context,
    sources: Sources = None,
    state: Annotated[str | None, typer.Option(help="Take this cube instead of scanning one.")] = None,
    rig: Rig = "six-motor",
    port: Annotated[
        str, typer.Option(help="auto, a device, a pyserial URL, sim://, emulator://, or none to turn by hand.")
    ] = "auto",
    target: Target = None,
    time: Annotated[float | None, typer.Option(help="Keep improving the plan for this many seconds.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Finish the run that broke off.")] = False,
    yes: Yes = False,
    mirror: Mirror = "auto",
    corrections: Corrections = None,
    report: Report = None,
    record: Record = None,
    order: Order = FACES,
    json: Json = False,
) -> None:
    """Scan a cube, plan its solution, and have the robot turn it."""
    from ...robot.planner import warm_up
    from ...robot.ports import candidates
    from ...solver import read_target
    from ..by_hand import solve_by_hand
    from ..job import Job, broken_run
    from ..job_terminal import JobView

    if state is not None and (sources or corrections or report or record):
        raise InputError("--state takes the place of a scan. Give it without a source, --set, --report or --record.")
    if resume:
        if target is not None:
            raise InputError("--resume goes on to the first run's target. Leave out --target.")
        broken = broken_run(port)
        if getattr(context.get_parameter_source("rig"), "name", "") == "DEFAULT":
            rig = str(broken.notes.get("rig", broken.rig))
    view = JobView(yes, json)
    job = Job(rig, port, view)

    if state is not None:
        cube, scheme = read_cube(state, order), read_scheme(state, order)
    elif resume and not sources:
        view.report(job, lambda: job.resume(time=time))
        return
    else:
        from ..scanning import scan_sources, settled, sure_cube

        scan = scan_sources(sources, mirror, corrections, report, record, meanwhile=lambda: warm_up(job.profile))
        scan = settled(scan)
        cube, scheme = sure_cube(scan, json), scan.scheme
        tell(f"To use this scan again: --state {''.join(colour[0].upper() for colour in scheme.paint(cube))}", "dim")

    end = None if target is None else read_target(target, cube.size, order)
    if resume:
        view.report(job, lambda: job.resume(cube, scheme, time))
    elif port == "none" or (port == "auto" and not candidates()):
        solve_by_hand(cube, scheme or STANDARD_SCHEME, end, time, json, wanted_robot=port == "auto")
    else:
        view.report(job, lambda: job.run(cube, scheme or STANDARD_SCHEME, end, time))
