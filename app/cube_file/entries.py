"""A file's cubes as texts: one a line, one a row of a table, or one a paragraph, as nets are."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple, TextIO

from ...cube.reading import is_like_state
from ...support import InputError
from ..terminal import tell
from .table import MAX_LINE, Line, Table, find_table, has_columns, has_groups, lone_header, names_cubes, rows

_HEAD = 60  # lines that tell what kind of file it is
_NET_HEIGHTS = (9, 6)  # in lines: a 3x3's, and a 2x2's or a face a line
_MAX_PARAGRAPH = 540  # more lines than any cube has, and a whole number of nets
_MAX_SKIPPED = 10_000_000  # characters of one line, past which the file is taken for something else
_NO_CUBE = re.compile(r"[\s\ufeff\"',;]*(#|//|```|$)")
_ZIP = "PK\x03\x04"  # which is what .xlsx and .ods files are


class Entry(NamedTuple):
    line: int
    text: str
    columns: Mapping[str, str] = {}  # the rest of its row
    fault: str = ""


def read_entries(file: TextIO, column: str | None) -> tuple[Table | None, Iterator[Entry]]:
    at_hand, lines = _lines_at_hand(file), _lines(file)
    head = [*islice(lines, at_hand)]
    if head and names_cubes(head[-1][1]):  # a header has no answer, so nothing is waiting for one
        head += islice(lines, 1)
    if head and head[0][1].startswith(_ZIP):
        raise InputError("This is a workbook or a zip, and not text. In the spreadsheet, save it as CSV UTF-8.")
    lines = chain(head, lines)
    if column is None and _has_net(head):
        return None, chain.from_iterable(map(_cubes_in, _paragraphs(lines)))
    if table := find_table(head, column):
        tell(f"The cubes are read from {table.names[table.column]!r}, starting at line {table.top}.")
        return table, _cells(lines, table)
    header = lone_header(head)
    if grouped := next((number for number, text in head if has_groups(text)), None):
        tell(f"Line {grouped} is read as one scramble. If its parts are columns, add --column 1.", "yellow")
    return None, (_whole_line(*line) for line in lines if line[0] > header and not _NO_CUBE.match(line[1]))


def _lines_at_hand(file: TextIO) -> int:
    """A program on a pipe may wait for each answer before it sends more, so look no further than what has come."""
    if file.seekable() or not isinstance(file.buffer, io.BufferedReader):
        return _HEAD
    return min(max(file.buffer.peek(1).count(b"\n"), 1), _HEAD)


def _lines(file: TextIO) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), ""), 1):
        yield number, line.rstrip("\n")
        if line[-1] != "\n" and len(line) > MAX_LINE + 1 and len(file.readline(_MAX_SKIPPED)) == _MAX_SKIPPED:
            tell(f"Line {number} never seems to end, so the rest was not read. Check that it is the right file.", "red")
            return


def _whole_line(number: int, text: str) -> Entry:
    if len(text) > MAX_LINE:
        fault = f"The line is longer than the limit of {MAX_LINE:,} characters. Give one cube a line."
    elif has_columns(text):
        fault = "This line has columns, and the first lines do not. Give the file a header, or take the others out."
    else:
        fault = ""
    return Entry(number, text, fault=fault)


def _cells(lines: Iterable[Line], table: Table) -> Iterator[Entry]:
    name, width, warned = table.names[table.column], len(table.names), False
    for line, cells, fault in rows(lines, table.separator):
        if line < table.top:
            continue
        if any(map(str.strip, cells[width:])):  # its cells may have shifted, or the cube be cut in two
            fault = f"This row has more than {width} cells. Put quotes round any cell with {table.separator!r} in it."
        columns = dict(zip(table.names, chain(cells, [""] * width), strict=False))
        if not warned and (warned := "\ufffd" in "".join([*cells, *table.names])):
            tell(f"Some letters were lost by line {line}. To keep them, save the table as CSV UTF-8.", "yellow")
        text = columns.pop(name)
        if not (fault or text.strip()):
            fault = f"This row has nothing in {name!r}. Fill its cube in, or take the row out."
        yield Entry(line, text, columns, fault)


def _paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    for is_gap, group in groupby(lines, key=lambda line: bool(_NO_CUBE.match(line[1]))):
        while not is_gap and (paragraph := [*islice(group, _MAX_PARAGRAPH)]):
            yield paragraph


def _cubes_in(paragraph: list[Line]) -> Iterator[Entry]:
    """A paragraph may be nets with no gap between them, or a list. Anything else stays whole, to be judged as one."""
    while height := _net_height(paragraph):
        yield Entry(paragraph[0][0], _joined(paragraph[:height]))
        paragraph = paragraph[height:]
    if all("'" in text or re.search("[URFDLB]2", text) or is_like_state(text) for _, text in paragraph):
        yield from (_whole_line(*line) for line in paragraph)
    else:
        yield Entry(paragraph[0][0], _joined(paragraph))


def _has_net(head: Iterable[Line]) -> bool:
    """Taken one by one, the rows of a net would pass for scrambles. A title may stand above it."""
    return any(_net_height(paragraph) or _net_height(paragraph[1:]) for paragraph in _paragraphs(head))


def _net_height(lines: Sequence[Line]) -> int:
    """How many of the first lines are one state together, or 0."""
    for height in (len(lines), *_NET_HEIGHTS):
        net = lines[:height]
        if len(net) > 1 and is_like_state(_joined(net)) and not any(is_like_state(text) for _, text in net):
            return len(net)
    return 0


def _joined(lines: Iterable[Line]) -> str:
    return "\n".join(text for _, text in lines)
