"""Answering each cube of a file, as JSON lines or as CSV."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ...cube import GivenCube, Moves, State, read_cube
from ...cube.layouts import read_order
from ...cube.reading import NoCube
from ...support import InputError, open_text
from ..in_order import in_order
from ..terminal import messages, print_json, tell
from .entries import Entry, read_entries
from .spreadsheet import Spreadsheet
from .table import Table

Result = Mapping[str, object]
Answer = Callable[[GivenCube], Result]
# Is shown the cubes that its answer will be asked for, and a function that says whether to give up.
Answerer = Callable[[list[State], Callable[[], bool]], Answer]


def known_way(cube: GivenCube, target: GivenCube | None) -> Moves | None:
    """Moves that undo the scramble and then make the target, so that no answer need be longer."""
    if cube.undoing is None or target is None or target.scramble is not None:
        return cube.way_to(target)

    from ..job.cube_now import CubeNow

    return CubeNow.of(cube.state, way_on=cube.undoing).known_way(target.state)


class CubeFile(NamedTuple):
    """A file, and what the command's options say of it."""

    path: str
    order: str | None
    size: int
    column: str | None
    csv_fields: Sequence[str]  # of each answer, to print as CSV; with none, all are printed as JSON


def answer_file(source: CubeFile, answerer: Answerer, *, threads: int = 1, batch: int = 1) -> int:
    """Print each cube's answer, or its line's `error`. Returns the number of bad lines."""
    if source.order is not None:
        read_order(source.order)  # a bad order is no fault of each line
    done = bad = 0

    def work(entries: list[Entry], cancelled: Callable[[], bool]) -> Iterator[tuple[Entry, Result]]:
        cubes = [_read(entry, source) for entry in entries]
        answer = answerer([cube.state for cube in cubes if isinstance(cube, GivenCube)], cancelled)
        for entry, cube in zip(entries, cubes, strict=True):
            try:
                fields = {**answer(cube), **_given(note=cube.note)} if isinstance(cube, GivenCube) else {"error": cube}
            except InputError as error:
                fields = {"error": str(error)}
            yield entry, fields

    def show(results: list[tuple[Entry, Result]]) -> None:
        nonlocal done, bad
        if sheet:
            sheet.write([_csv_header(table, source.csv_fields)] * (not done))
            sheet.write(_csv_row(table, source.csv_fields, *result) for result in results)
        else:
            print_json(*({"line": entry.line, **fields, **_given(columns=entry.columns)} for entry, fields in results))
        done, bad = done + len(results), bad + sum("error" in fields for _, fields in results)

    with open_text(source.path) as file:
        table, entries = read_entries(file, source.column)
        sheet = Spreadsheet(table.separator.replace("|", ",") if table else ",") if source.csv_fields else None
        with _counter(lambda: done):
            if threads == 1:
                for entry in entries:
                    show([*work([entry], lambda: False)])
            else:
                in_order(entries, work, show, threads, batch)
    if not done:
        name = "The input" if source.path == "-" else source.path
        raise InputError(f"{name} holds no cube. Give one state or scramble a line.")
    if bad:
        tell(f"{bad:,} of {done:,} lines got no answer: see `error` in their output.", "red")
    return bad


def _read(entry: Entry, source: CubeFile) -> GivenCube | str:
    """The cube, or what is wrong with it."""
    try:
        return entry.fault or read_cube(entry.text, source.order, source.size)
    except InputError as error:
        is_title = entry.line == 1 and isinstance(error, NoCube)
        return str(error) + " If this line is a title, start it with #." * is_title


def _given(**fields: object) -> Result:
    return {name: value for name, value in fields.items() if value}


def _csv_header(table: Table | None, names: Sequence[str]) -> list[str]:
    return [*(table.names if table else ["cube"]), *names, "note", "error"]


def _csv_row(table: Table | None, names: Sequence[str], entry: Entry, fields: Result) -> list[object]:
    given = [entry.columns.get(name, entry.text) for name in table.names] if table else [entry.text]
    return [*given, *(fields.get(name, "") for name in (*names, "note", "error"))]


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
