"""`cubebot scramble`."""

from random import Random
from typing import Annotated

import typer

from ...cube import STANDARD_SCHEME, State
from ..options import Ack, Baud, Controller, Json, Rig, Seed, Yes, given_settings, keyword, robot_option
from ..terminal import print_json, show_net, tell


def scramble(
    seed: Seed = None,
    size: Annotated[int, typer.Option(min=2, max=4, help="2 for a 2x2, 3 for a 3x3, 4 for a 4x4.")] = 3,
    port: Annotated[
        str | None, robot_option(help="Have the robot on this port scramble a solved cube.", callback=keyword)
    ] = None,
    rig: Rig = "six-motor",
    controller: Controller = None,
    baud: Baud = None,
    ack: Ack = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Print a random scramble, or have the robot make it."""
    from ...solver import solve

    state = State.random(Random(seed), size)
    if port and port != "none":
        from ..job.cube_now import CubeNow
        from ..job.job import Job
        from ..setup import Setup
        from ..terminal.run_view import run_in_terminal

        job = Job(CubeNow.of(State.solved(size)))
        setup = Setup(rig, port, "none", controller, settings=given_settings(baud=baud, ack=ack))
        tell(f"The cube will become {state}")
        run_in_terminal(job, setup, lambda run: run.start(state), yes=yes, json=json)
        return
    moves = solve(state).moves.inverse()
    state = State.solved(size).apply(moves)  # without fixed centres, they may give the colours other places
    if json:
        print_json({"state": state, "moves": str(moves)})
    else:
        show_net(STANDARD_SCHEME.paint(state))
        tell(str(state))
        print(moves)
