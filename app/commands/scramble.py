"""`cubebot scramble`."""

from random import Random
from typing import Annotated

import typer

from ...cube import STANDARD_SCHEME, State
from ..options import Json, Seed
from ..terminal import print_json, show_net, tell


def scramble(
    seed: Seed = None,
    size: Annotated[int, typer.Option(min=2, max=3, help="3 for a 3x3, 2 for a 2x2.")] = 3,
    json: Json = False,
) -> None:
    """Pick a cube uniformly at random, and print the moves that lead to it."""
    from ...solver import solve

    state = State.random(Random(seed), size)
    moves = solve(state).moves.inverse()
    if json:
        print_json({"state": state, "moves": moves})
    else:
        show_net(STANDARD_SCHEME.paint(state))
        tell(str(state))
        print(moves)
