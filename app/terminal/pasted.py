"""A cube or a target that is given to a command, with a word on how it was read, or a picture of what is wrong."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...cube import STANDARD_SCHEME, AmbiguousCube, GivenCube, read_cube
from ...cube.reading import MAX_CHARACTERS, NoCube, is_like_state, read_scramble
from ...cube.stickers import WrongStickers
from ...support import InputError, read_text
from . import has_person, show_net, tell


def check_one_source(
    words: Sequence[str] | None, scramble: str | None, file: str | None, has_table_options: bool
) -> None:
    if bool(words) + (scramble is not None) + (file is not None) > 1:
        raise InputError("Give one of these, and no more: a cube, --scramble MOVES or --file PATH.")
    if has_table_options and file is None:
        raise InputError("--column and --csv are for a file of cubes. Add --file PATH, or leave them out.")


def given_cube(words: Sequence[str] | None, scramble: str | None, order: str | None, size: int) -> GivenCube:
    """The cube in a command's arguments or its --scramble. With `-` for either, or with neither, stdin has it."""
    text = " ".join(words or ["-"]) if scramble is None else scramble
    if text == "-":
        text = _piped(was_asked=bool(words or scramble))
    try:
        with _faults_drawn():
            given = read_cube(text, order, size) if scramble is None else read_scramble(text, order, size)
    except InputError:
        if os.path.exists(text):  # noqa: PTH110  Path.exists raises on a long name
            raise NoCube(f"{text} is a file or a folder. {_FOR_A_PATH}") from None
        if sum(map(is_like_state, text.splitlines()[:20])) > 1:
            raise NoCube(f"This is more than one cube. {_FOR_A_LIST}") from None
        raise
    if given.note:
        tell(given.note)
    if scramble is None and given.scramble and "\n" in text.strip():
        tell(_FOR_A_LIST)
    return given


def given_target(text: str | None, order: str | None, size: int) -> GivenCube | None:
    if text is None:
        return None

    from ...solver.patterns import read_given_target

    with _faults_drawn():
        target = read_given_target(text, size, order)
    if target.note:
        tell(f"Target: {target.note}")
    return target


def refuse_cube_as_source(sources: Sequence[str]) -> None:
    """A cube that is typed where a camera or photos belong would be taken for a path, and its link for a stream."""
    if any(map(os.path.exists, sources)):
        return
    try:
        read_cube(" ".join(sources))
    except InputError:
        return
    raise InputError(
        "This reads as a cube, and no file or folder has that name. For the robot to solve it, put --state before it, "
        'as in `cubebot run --state "R U2"`. For its moves, use `cubebot solve`.'
    )


_FOR_A_LIST = "For a list or a table of cubes, use `cubebot solve --file PATH`, where the path - is stdin."
_FOR_A_PATH = "For a list of cubes, use `cubebot solve --file PATH`. For photos, use `cubebot scan PATH`."


def _piped(was_asked: bool) -> str:
    if sys.stdin is None or (has_person() and not was_asked):
        text = ""
    else:
        if has_person():
            tell(f"Paste the cube. Then press Enter and {'Ctrl-Z, Enter' if sys.platform == 'win32' else 'Ctrl-D'}.")
        text = read_text("-", MAX_CHARACTERS)
    if not text.strip():
        raise NoCube(
            'No cube was given. Give one of these: a state, a scramble in quotes such as "R U2 F\'", a link, '
            "the word solved, or --file PATH."
        )
    return text


@contextmanager
def _faults_drawn() -> Iterator[None]:
    try:
        yield
    except WrongStickers as error:
        tell("This is what was read" + (". A ? marks each sticker to check:" if error.stickers else ":"))
        show_net(error.colours, error.stickers)
        raise
    except AmbiguousCube as error:
        for meaning in error.meanings:
            tell(f"With --order {meaning.order}:", "bold")
            show_net((meaning.scheme or STANDARD_SCHEME).paint(meaning.state))
        raise
