"""`cubebot plan`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from ...cube import GivenCube
from ...support import InputError
from ..cube_file.answering import CubeFile, answer_file, known_way
from ..options import Column, Csv, Cube, File, Json, Order, PlanTime, Rig, Scramble, Target
from ..terminal import print_json, tell
from ..terminal.pasted import check_one_source, given_cube, given_target

if TYPE_CHECKING:
    from ...robot import Action, Plan


def plan(
    state: Cube = None,
    rig: Rig = "six-motor",
    scramble: Scramble = None,
    file: File = None,
    column: Column = None,
    csv: Csv = False,
    moves: Annotated[str | None, typer.Option(help="Do not solve: plan just these moves.")] = None,
    target: Target = None,
    time: PlanTime = None,
    order: Order = None,
    json: Json = False,
) -> None:
    """Print a rig's fastest actions for a cube, and their times. Nothing moves."""
    check_one_source(state, scramble, file, has_table_options=csv or column is not None)
    if moves is not None and (target, time, file) != (None, None, None):
        raise InputError("--moves makes no search, so it takes no --target, --time or --file. Leave one side out.")

    from ...calibration import load_profile
    from ...robot import planner
    from ...solver.search import check_time

    profile = load_profile(rig)
    cube, size = None, profile.cube_sizes[0]
    if state or scramble is not None or (file, moves) == (None, None):
        cube = given_cube(state, scramble, order, size)
    check_time(time)  # a bad time is no fault of each line of a file
    goal = given_target(target, order, cube.state.size if cube else size)

    def search(cube: GivenCube) -> "Plan":
        return planner.plan(cube.state, profile, target=goal and goal.state, time=time, known=known_way(cube, goal))

    if file is not None:
        source = CubeFile(file, order, size, column, ["moves", "robot_seconds"] if csv else [])
        failed = answer_file(source, lambda *_: lambda cube: _fields(search(cube)))
        raise typer.Exit(2 if failed else 0)
    if cube and moves is None:
        planned = search(cube)
    else:
        planned = planner.translate(moves or "", profile, cube.state if cube else None)
    if json:
        print_json(_fields(planned))
    else:
        _show(planned)


def _fields(planned: "Plan") -> dict[str, object]:
    timed = zip(_motions(planned.actions), planned.turns, planned.times, strict=True)
    return {
        "state": planned.state,
        "target": planned.target,
        "rig": planned.profile.rig,
        "moves": str(planned.moves),
        "robot_seconds": planned.seconds,
        "start": _motions(planned.start),
        "load": _motions(planned.load),
        "actions": [{**motion, "moves": str(moves), "seconds": seconds} for motion, moves, seconds in timed],
        "release": _motions(planned.release),
    }


def _motions(actions: Iterable["Action"]) -> list[dict[str, object]]:
    return [{"name": each.name, "turns": dict(each.turns), "positions": dict(each.positions)} for each in actions]


def _show(planned: "Plan") -> None:
    if not planned.actions:
        tell("No actions are needed.")
        return
    tell(planned.profile.mechanics.loading.format(U="its U face", F="its F face"))
    width = max(len(action.name) for action in planned.actions)
    for action, moves, seconds in zip(planned.actions, planned.turns, planned.times, strict=True):
        made = "" if str(moves) == action.name else moves
        print(f"{action.name:{width}}  {seconds:.3f} s  {made}".rstrip(), flush=True)
    tell(f"Moves: {planned.moves}")
    tell(f"{len(planned.actions)} action{'s' * (len(planned.actions) != 1)}, in {planned.seconds:.2f} s.")
