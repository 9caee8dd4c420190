"""Pasted text as a cube on the page. The reading itself is done by cube/reading.py, as for the commands."""

from collections.abc import Callable
from dataclasses import replace

from ...cube import STANDARD_SCHEME, GivenCube, read_cube
from ...cube.reading import AmbiguousCube, read_scramble
from ...cube.stickers import WrongStickers
from ...support import InputError
from ..job.cube_now import CubeNow
from .editable_cube import EditableCube


def pasted(text: str, size: int) -> EditableCube:
    """A state, moves or a link. `size` is that of the cube that moves are made on."""
    return _shown(lambda: read_cube(text, size=size))


def pasted_scramble(text: str, size: int) -> EditableCube:
    if not text.strip():
        raise InputError("There are no moves here. Write a scramble such as R U2 F'.")
    return _shown(lambda: read_scramble(text, size=size))


def pasted_state(text: str) -> EditableCube:
    def read() -> GivenCube:
        if (given := read_cube(text)).scramble is not None:
            raise InputError("This reads as moves. A state has 54 stickers (24 for a 2x2, 96 for a 4x4).")
        return given

    return _shown(read)


def _shown(read: Callable[[], GivenCube]) -> EditableCube:
    """Even an impossible or an ambiguous cube is shown, since the net is the best place to settle it."""
    try:
        return _of(read())
    except AmbiguousCube as doubt:
        meanings = tuple(map(_of, doubt.meanings))
        return EditableCube(meanings[0].colours, meanings=meanings)
    except WrongStickers as fault:
        return EditableCube(fault.colours, note=str(fault) if None in fault.colours else fault.note)


def _of(given: GivenCube) -> EditableCube:
    if given.scramble is None:
        return EditableCube((given.scheme or STANDARD_SCHEME).paint(given.state), note=given.note)
    return replace(EditableCube.of_job(CubeNow.of(given.state, way_on=given.undoing)), note=given.note)
