"""A file of cubes, one a line, answered as a stream of JSON lines in the same order."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TextIO

from ..cube import FACES, GivenCube, IllegalCube, Moves, State, read_cube
from ..support import InputError, open_text
from .in_order import in_order
from .terminal import messages, print_json, tell

MAX_LINE = 10_000
_MAX_SKIPPED = 10_000_000  # characters of one line, past which the file is taken for something else
_NO_CUBE = re.compile(r"[\s\ufeff\"',;]*(#|//|$)")

Line = tuple[int, str]  # its number and its text
Result = Mapping[str, object]
Answer = Callable[[GivenCube], Result]
# Is shown the cubes that its answer will be asked for, and a function that says whether to give up.
Answerer = Callable[[list[State], Callable[[], bool]], Answer]


def known_way(cube: GivenCube, target: GivenCube | None) -> Moves | None:
    """Moves that undo the scramble and then make the target, so that no answer need be longer."""
    if cube.undoing is None or target is None or target.scramble is not None:
        return cube.way_to(target)

    from .job.cube_now import CubeNow

    return CubeNow.of(cube.state, way_on=cube.undoing).known_way(target.state)


def answer_file(
    path: str, answerer: Answerer, *, order: str | None, size: int, threads: int = 1, batch: int = 1
) -> int:
    """Print each cube's answer, or its line's `error`. Returns the number of bad lines."""
    State.parse("".join(face * 9 for face in FACES), order)  # a bad order is no fault of each line
    done = bad = 0

    def work(lines: list[Line], cancelled: Callable[[], bool]) -> Iterator[Result]:
        cubes = [_read_line(line, order, size) for line in lines]
        answer = answerer([cube.state for cube in cubes if isinstance(cube, GivenCube)], cancelled)
        for (number, _), cube in zip(lines, cubes, strict=True):
            try:
                fields = answer(cube) if isinstance(cube, GivenCube) else {"error": cube}
            except InputError as error:
                fields = {"error": str(error)}
            yield {"line": number, **fields}

    def show(results: list[Result]) -> None:
        nonlocal done, bad
        done, bad = done + len(results), bad + sum("error" in result for result in results)
        print_json(*results)

    with open_text(path) as file, _counter(lambda: done):
        if threads == 1:
            for line in _lines(file):
                show([*work([line], lambda: False)])
        else:
            in_order(_lines(file), work, show, threads, batch)
    if not done:
        raise InputError(f"{'The input' if path == '-' else path} holds no cube. Give one state a line.")
    if bad:
        tell(f"{bad:,} of {done:,} lines got no answer: see `error` in their output.", "red")
    return bad


def _read_line(line: Line, order: str | None, size: int) -> GivenCube | str:
    """The cube, or what is wrong with it."""
    number, text = line
    if len(text) > MAX_LINE:
        return f"The line is longer than the limit of {MAX_LINE:,} characters. Give one cube a line."
    try:
        return read_cube(text, order, size)
    except InputError as error:
        is_title = number == 1 and isinstance(error, IllegalCube) and error.cause == "length"
        return str(error) + " If this line is a title, start it with #." * is_title


def _lines(file: TextIO) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), ""), 1):
        if not _NO_CUBE.match(line):
            yield number, line.rstrip("\n")
        if line[-1] != "\n" and len(line) > MAX_LINE + 1 and len(file.readline(_MAX_SKIPPED)) == _MAX_SKIPPED:
            tell(f"Line {number} never seems to end, so the rest was not read. Check that it is the right file.", "red")
            return


@contextmanager
def _counter(count: Callable[[], int]) -> Iterator[None]:
    """Count the cubes on a terminal, unless the answers themselves are scrolling by there."""
    from rich.live import Live

    if messages.is_terminal and not sys.stdout.isatty():
        live = Live(get_renderable=lambda: f"{count():,} cubes done", console=messages, redirect_stdout=False)
        with live:
            yield
    else:
        yield
