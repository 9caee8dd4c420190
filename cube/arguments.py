"""Whatever a program passes for a cube, as that cube. `Moves(...)` does the same for moves."""

import json
from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from ..support import PersonNeeded
from ..support.arguments import wrong_type
from .geometry import SIZES
from .moves import Move, Moves, MovesLike
from .pieces import Pieces
from .reading import GivenCube, read_cube
from .state import State


@runtime_checkable
class Scanned(Protocol):
    """A `vision.Scan`, which this package may not import."""

    @property
    def state(self) -> State | None: ...

    @property
    def sure(self) -> bool: ...

    @property
    def problem(self) -> str: ...


StateLike = State | Scanned | GivenCube | MovesLike | Sequence[Any]


def as_state(given: StateLike, size: int = 3, what: str = "The cube") -> State:
    """`size` is for a scramble, and `what` begins the message about a wrong type."""
    return given if isinstance(given, State) else as_given(given, size, what).state


def as_given(given: StateLike, size: int = 3, what: str = "The cube") -> GivenCube:
    """As `as_state`, along with the scramble if it was one."""
    if isinstance(given, State):
        return GivenCube(given)
    if isinstance(given, str):
        return read_cube(given, size=size)
    if isinstance(given, Pieces):
        return GivenCube(State.from_pieces(given))
    if isinstance(given, GivenCube):
        return given
    if isinstance(given, Scanned):
        if not given.sure or given.state is None:  # a guess must never reach a robot unasked
            way_out = " If the scan is right, pass `scan.confirmed()`." if given.state else ""
            raise PersonNeeded(f"The scan is not sure. {given.problem}{way_out}")
        return GivenCube(given.state)
    moves = getattr(given, "moves", given)
    if isinstance(moves, Move | Moves) and not hasattr(given, "state"):  # a plan has both, so it could mean either
        return GivenCube(State.solved(size).apply(moves), Moves(moves))
    is_array_of_stickers = hasattr(given, "tolist") and getattr(given, "size", None) in SIZES
    if is_array_of_stickers or isinstance(given, list | tuple | dict):
        return read_cube(json.dumps(given, default=_plain, ensure_ascii=False, skipkeys=True), size=size)
    raise wrong_type(what, given, 'a State, a Scan, or text such as the scramble "R U2 F\'"')


def _plain(value: Any) -> object:  # noqa: ANN401
    return value.tolist() if hasattr(value, "tolist") else str(value)
