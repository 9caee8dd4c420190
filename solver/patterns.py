"""Named patterns, and reading a target."""

import re
from functools import lru_cache

from ..cube import GivenCube, Moves, State, read_cube
from ..cube.arguments import StateLike, as_given
from ..cube.reading import NoCube
from ..support import InputError

# By size: the moves that make each pattern from solved.
PATTERNS = {
    3: {
        "solved": "",
        "checkerboard": "U2 D2 F2 B2 L2 R2",
        "superflip": "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2",
        "cube-in-cube": "F L F U' R U F2 L2 U' L' B D' B' L2 U",
        "cube-in-cube-in-cube": "U' L' U' F' R2 B' R F U B2 U B' L U' F U R F'",
        "four-spots": "F2 B2 U D' R2 L2 U D'",
        "six-spots": "U D' R L' F B' U D'",
        "crosses": "U F B' L2 U2 L2 F' B U2 L2 U",
        "stripes": "F U F R L2 B D' R D2 L D' B R2 L F U F",
        "tetris": "L R F B U' D' L' R'",
        "anaconda": "L U B' U' R L' B R' F B' D R D' F'",
        "python": "F2 R' B' U R' L F' L F' B D' R B L2",
    },
    2: {
        "solved": "",
        "checkerboard": "R2 F2 R2 U2",
        "cube-in-cube": "R F U' R2 U F' R U F2 R2",
    },
}


def read_target(target: StateLike, size: int = 3, order: str | None = None) -> State:
    """The state that a target stands for: a pattern's name, `random`, a state, or moves that make it from solved."""
    return read_given_target(target, size, order).state


def read_given_target(target: StateLike, size: int = 3, order: str | None = None) -> GivenCube:
    if not isinstance(target, str):
        given = as_given(target, size, "The target")
    elif target.strip().lower() == "random":
        state = State.random(size=size)
        given = GivenCube(state, note=f"The random cube is {state}.")
    else:
        given = _read(target, size, order)
    if given.state.size != size:
        raise InputError(f"The cube is a {size}x{size}, and the target is not. Give a target of the same size.")
    return given


def pattern_moves(state: State) -> Moves | None:
    """The moves that make this state from solved, if it is one of the named patterns."""
    sequences = map(Moves.parse, patterns_for(state.size).values())
    return next((moves for moves in sequences if State.solved(state.size).apply(moves) == state), None)


def patterns_for(size: int) -> dict[str, str]:
    return PATTERNS.get(size, {"solved": ""})


@lru_cache(maxsize=8)  # a program may solve many cubes for one target
def _read(text: str, size: int, order: str | None) -> GivenCube:
    name = re.sub(r"[\s_-]", "", text).lower()
    for known, moves in patterns_for(size).items():
        if name == known.replace("-", ""):
            return GivenCube.from_scramble(moves, size)
    try:
        return read_cube(text, order, size)
    except NoCube:
        raise InputError(
            f"The {size}x{size} has no pattern {text.strip()[:40]!r}. "
            f"Give a state, moves such as R U2 F', random, or one of: {', '.join(patterns_for(size))}."
        ) from None
    except InputError as fault:
        fault.args = (f"In the target: {fault.problem}",)
        raise
