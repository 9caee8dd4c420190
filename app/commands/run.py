"""`cubebot run`."""

from functools import partial
from time import perf_counter
from typing import Annotated

import typer

from ...cube import STANDARD_SCHEME, GivenCube, Moves
from ...support import InputError
from ..options import (
    BEGINNER,
    QUICKEST,
    Ack,
    Baud,
    Camera,
    Colours,
    Controller,
    Corrections,
    Json,
    Method,
    Mirror,
    Order,
    PlanTime,
    Record,
    Report,
    Rig,
    Scramble,
    Sources,
    Target,
    Yes,
    given_settings,
    keyword,
    robot_option,
)
from ..terminal import tell
from ..terminal.pasted import given_cube, given_target


def run(
    context: typer.Context,
    sources: Sources = None,
    state: Annotated[
        str | None, typer.Option(metavar="CUBE", help="A state, a scramble or a link, in place of a scan.")
    ] = None,
    scramble: Scramble = None,
    moves: Annotated[str | None, typer.Option(help="Do not solve: make just these moves, as a first test.")] = None,
    rig: Rig = "six-motor",
    port: Annotated[
        str,
        robot_option(
            help="auto, a device, a pyserial URL, sim://, emulator://, or none to turn by hand.", callback=keyword
        ),
    ] = "auto",
    controller: Controller = None,
    baud: Baud = None,
    ack: Ack = None,
    camera: Camera = None,
    target: Target = None,
    method: Method = QUICKEST,
    time: PlanTime = None,
    resume: Annotated[bool, robot_option("--resume", help="Finish the run that broke off.")] = False,
    yes: Yes = False,
    mirror: Mirror = "auto",
    colours: Colours = None,
    corrections: Corrections = None,
    report: Report = None,
    record: Record = None,
    order: Order = None,
    json: Json = False,
) -> None:
    """Scan a cube, plan its solution, and have the robot turn it."""
    from ...robot.controllers import NATIVE
    from ...robot.planner import warm_up
    from ..job.choosing import choose_robot
    from ..job.cube_now import CubeNow
    from ..job.job import Job
    from ..terminal.by_hand import solve_by_hand
    from ..terminal.lesson import refuse_with_beginner
    from ..terminal.lost import Rescue
    from ..terminal.operator import TerminalOperator
    from ..terminal.run_view import run_in_terminal

    scan_options, typed = corrections or report or record, (state, scramble, moves) != (None, None, None)
    if typed and (sources or scan_options):
        raise InputError(
            "--state, --scramble and --moves replace a scan. Leave out any source, --set, --report and --record."
        )
    if state is not None and scramble is not None:
        raise InputError("--state and --scramble each give the cube. Leave one of them out.")
    if moves is not None and (resume or port == "none" or (target, time) != (None, None)):
        raise InputError(
            "--moves has a robot make just those moves. Leave out --resume, --target, --time and --port none."
        )
    if resume and port == "none":
        raise InputError("--resume needs the robot. To finish by hand, leave it out, and scan the cube again.")
    if teaches := method == BEGINNER:
        refuse_with_beginner(moves=moves, target=target, time=time)
    is_default = getattr(context.get_parameter_source("rig"), "name", "") == "DEFAULT"
    named = None if is_default else rig
    settings = given_settings(baud=baud, ack=ack)
    setup, broken = choose_robot(named, port, camera, controller, settings, resume=resume, person=TerminalOperator())
    if broken and target is not None:
        raise InputError("--resume goes on to the first run's target. Leave out --target.")
    has_camera = port != "none" and setup.cameras is not None
    if has_camera or not typed:
        from ...calibration.colours import load_palette

        setup.palette = load_palette(colours)

    job, given, scheme, scan_began = Job(), None, None, None
    if typed:
        size = setup.profile.cube_sizes[0]
        given = given_cube([state or ""], (scramble or "") if state is None else None, order, size)
        scheme = given.scheme
        usual = setup.palette.scheme if setup.palette else STANDARD_SCHEME
        job.cube = CubeNow.of(given.state, scheme or usual, given.undoing)
    elif sources or not (broken or has_camera):
        from ..terminal.scanning import scan_sources, settled, sure_cube

        prepare, scan_began = partial(warm_up, setup.profile), perf_counter()
        scan = settled(scan_sources(sources, mirror, corrections, report, record, prepare, setup.palette))
        job.cube, scheme = CubeNow.of(sure_cube(scan, json), scan.scheme), scan.scheme
        initials = "".join(colour[0].upper() for colour in scheme.paint(job.state))
        tell(f"To use this scan again: --state {initials}", "dim")
    elif scan_options:
        raise InputError("--set, --report and --record are for a scan by hand. Name its source, or leave them out.")

    cube = job.cube.state
    goal = given_target(target, order, cube.size if cube else 3)
    end = goal and goal.state
    if cube and goal and (way := (given or GivenCube(cube)).way_to(goal)) is not None:
        job.cube = CubeNow.of(cube, job.cube.scheme, way)
    in_terminal = partial(
        run_in_terminal, job, setup, yes=yes, json=json, time=time, teaches=teaches, scan_began=scan_began
    )
    if moves is not None:
        test = Moves.parse(moves)
        in_terminal(lambda run: run.make(test))
    elif broken:
        in_terminal(lambda run: run.resume(broken, cube, scheme))
    elif cube and not resume and (port == "none" or (setup.profile.controller == NATIVE and setup.finds_no_robot)):
        rescue = Rescue(sources or (), mirror, colours)
        solve_by_hand(job, end, time, json, wanted_robot=port != "none", teaches=teaches, rescue=rescue)
    else:
        in_terminal(lambda run: run.start(end))
