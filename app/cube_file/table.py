"""Finding a table's separator, header and column of cubes, from a file's first lines.

Moves and stickers may have commas between them too, and a name such as L is also a move. So lines are only taken for a
table if they have a header, or if a cell is a cube by itself; and where two columns could be the cubes, the user picks.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ...cube import read_cube
from ...cube.reading import NoCube
from ...support import InputError

SEPARATORS = "\t;,|"
MAX_LINE = 10_000

_CUBES = r"(?:scrambles?|states?|cubes?|cubestrings?|facelets?|stickers|set-?ups?|links?)"
_NAMES_CUBES = re.compile(rf"(?<![a-z]){_CUBES}(?![a-z])", re.IGNORECASE)
_ONLY_NAMES_CUBES = re.compile(rf"\W*(?:cube[ _-]?)?(?:{_CUBES}|moves)\W*", re.IGNORECASE)
_COMMENT = re.compile(r"""[\s\ufeff"',;]*(//|```|#(?![\d,;\t"]|N/A|[A-Z/0]+[!?]))""")  # but not a cell: #, #1, #REF!
_END_COMMENT = re.compile(r"\s(#|//).*")

Line = tuple[int, str]  # its number and its text


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""


class _Holds(IntEnum):
    OTHER_TEXT = 0
    ONE_MOVE = 1  # or an initial, or a mark
    FAULTY_CUBE = 2
    CUBE = 3


@dataclass(frozen=True)
class Table:
    separator: str
    names: tuple[str, ...]  # of the columns, all different
    column: int  # of the cubes
    top: int  # the first line after the header and any titles


def rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """The rows that have anything in them. A cell in quotes may go on for several lines."""
    taken: list[Line] = []

    def texts() -> Iterator[str]:
        for line in lines:
            if taken or not _COMMENT.match(line[1]):
                taken.append(line)
                yield line[1] + "\n"

    reader = csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            lost = "it was" if len(taken) == 1 else f"lines {taken[0][0]} to {taken[-1][0]} were"
            yield Row(taken[0][0], [], f'The quotes (") in this row do not pair up, so {lost} not read. Check them.')
            continue
        if any(len(text) > MAX_LINE for _, text in taken):
            yield Row(taken[0][0], [], f"The row is longer than the limit of {MAX_LINE:,} characters. Shorten it.")
        elif any(map(str.isalnum, "".join(cells))) or any(_holds(cell) is _Holds.CUBE for cell in cells):
            yield Row(taken[0][0], cells)


def find_table(head: Sequence[Line], column: str | None = None) -> Table | None:
    """None if the lines are a plain list. `column` is the name or number of the cubes' column, if the user gave it."""
    found = [(*table, each) for each in SEPARATORS if (table := _split(head, each, insist=column is not None))]
    if not found:
        if column not in (None, "1") and not lone_header(head):
            raise InputError("This file has no columns, so --column has nothing to choose. Leave it out.")
        return None
    # A comma may also be in a name or a decimal, but a header that names the cubes is seldom split by chance.
    header, body, separator = max(found, key=lambda each: (bool(each[0]), _has_cube(each[1])))
    width = len(header.cells) if header else max(len(row.cells) for row in body)
    names = _names(header.cells if header else [], width)
    at = _cubes_column(names, body) if column is None else _chosen_column(names, column)
    return Table(separator, names, at, header.line + 1 if header else _below_titles(head, separator))


def lone_header(head: Sequence[Line]) -> int:
    """The line of a word such as `scramble` that heads a plain list, or 0."""
    for number, text in head:
        if _ONLY_NAMES_CUBES.fullmatch(text):
            return number
        if _holds(text) is _Holds.CUBE:
            break
    return 0


def names_cubes(text: str) -> bool:
    """Whether a line may be a header."""
    return any(_ONLY_NAMES_CUBES.fullmatch(cell) for cell in re.split(f"[{SEPARATORS}]", text))


def has_columns(text: str) -> bool:
    return any(each in text and _is_row(text, each) for each in SEPARATORS)


def has_groups(text: str) -> bool:
    """Whether a line is one scramble, with commas that might have been meant to part two."""
    return sum(_holds(group) is _Holds.CUBE for group in re.split("[,;] ", text)) > 1 and _holds(text) is _Holds.CUBE


def _below_titles(head: Sequence[Line], separator: str) -> int:
    """The first line of a table that has no header."""
    return next((row.line for row in rows(head, separator) if _filled(row) != 1 or any(map(_holds, row.cells))), 1)


def _split(head: Sequence[Line], separator: str, insist: bool) -> tuple[Row | None, list[Row]] | None:
    """The header and the rows under it, if this separator makes a table."""
    if not any(separator in text for _, text in head):
        return None
    texts, found = dict(head), [row for row in rows(head, separator) if row.cells]
    first = next((at for at, row in enumerate(found) if _starts_body(row, texts[row.line])), len(found))
    above = [row for row in found[:first] if len(row.cells) > 1 and (_filled(row) > 1 or names_cubes(texts[row.line]))]
    header = max(above, key=_likeness_to_header, default=None)
    body = [row for row in found if row.line > header.line] if header else found[first:]
    if header and names_cubes(texts[header.line]) and _filled(header) > 1:
        return header, body
    if insist:
        table_rows = sum(len(row.cells) > 1 for row in body)
    elif header:
        table_rows = sum(len(row.cells) > 1 and max(map(_holds, row.cells)) > 0 for row in body)
        table_rows -= sum(_is_state(texts[row.line]) for row in body)
    else:
        table_rows = sum(_is_row(texts[row.line], separator) for row in body)
    return (header, body) if body and 2 * table_rows >= len(body) else None


def _starts_body(row: Row, text: str) -> bool:
    return not names_cubes(text) and (max(map(_holds, row.cells)) >= _Holds.FAULTY_CUBE or _holds(text) is _Holds.CUBE)


def _likeness_to_header(row: Row) -> tuple[bool, int, bool, int]:
    named = any(map(_NAMES_CUBES.search, row.cells)) and _filled(row) > 1
    return named, _filled(row), not any(map(_holds, row.cells)), row.line


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _has_cube(body: Sequence[Row]) -> bool:
    return any(_holds(cell) is _Holds.CUBE for row in body for cell in row.cells)


def _is_row(text: str, separator: str) -> bool:
    """Whether a line with no header above it is a cube and something else."""
    text = _END_COMMENT.sub("", text)
    if len(text) > MAX_LINE or text.lstrip().startswith("{") or _is_state(text):
        return False
    cells = [cell for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True), []) if cell.strip()]
    held = [_holds(cell) for cell in cells]
    if len(cells) < 2 or _Holds.CUBE not in held:
        return False
    if _holds(text) is not _Holds.CUBE:
        return True
    in_brackets = any(len(re.findall(r"[(\[]", cell)) != len(re.findall(r"[)\]]", cell)) for cell in cells)
    in_groups = f"{separator} " in text and held.count(_Holds.CUBE) > 1  # as in R U R' U', F2 D
    return not (in_brackets or in_groups)


def _is_state(text: str) -> bool:
    try:
        return _holds(text) is _Holds.CUBE and read_cube(text).scramble is None
    except InputError:
        return False


@lru_cache(maxsize=1024)  # each separator asks again
def _holds(cell: str) -> _Holds:
    if len(cell.strip()) < 2:
        return _Holds.ONE_MOVE if cell.strip() and cell.strip() in "URFDLB" else _Holds.OTHER_TEXT
    try:
        scramble = read_cube(cell).scramble
    except NoCube:
        return _Holds.OTHER_TEXT
    except InputError:
        return _Holds.FAULTY_CUBE if len(cell) > 4 and not _NAMES_CUBES.search(cell) else _Holds.OTHER_TEXT
    if scramble is None or (len(scramble) > 1 and len(cell.strip()) > 2):
        return _Holds.CUBE
    return _Holds.ONE_MOVE


def _names(header: Sequence[str], width: int) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate([*header, *[""] * width][:width], 1):
        name = cell.strip("\ufeff").strip() or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return tuple(names)


def _cubes_column(names: Sequence[str], body: Sequence[Row]) -> int:
    named = {at for at, name in enumerate(names) if _NAMES_CUBES.search(name)}
    likely, whole = set(), set()  # the columns that are mostly moves or cubes, and those with a whole cube
    for at in range(len(names)):
        held = [_holds(row.cells[at]) for row in body if at < len(row.cells) and row.cells[at].strip()]
        if _Holds.CUBE in held:
            whole.add(at)
        if held and 2 * sum(map(bool, held)) >= len(held):
            likely.add(at)
    # A column that is called `scramble` and holds none must not pass its place to the solutions beside it.
    surely_named = {at for at in named if _ONLY_NAMES_CUBES.fullmatch(names[at]) and "scramble" in names[at].lower()}
    fits = sorted(named & whole or (named & likely) | surely_named | whole or likely or named)
    if len(fits) == 1:
        return fits[0]
    if not fits:
        raise InputError(f"No column of this table seems to hold cubes. {_how_to_choose(names, range(len(names)))}")
    raise InputError(f"More than one column of this table could be the cubes. {_how_to_choose(names, fits)}")


def _chosen_column(names: Sequence[str], column: str) -> int:
    for choices in ([name.casefold() for name in names], [str(at + 1) for at in range(len(names))]):
        if column.strip().casefold() in choices:
            return choices.index(column.strip().casefold())
    raise InputError(f"This table has no column {column[:40]!r}. {_how_to_choose(names, range(len(names)))}")


def _how_to_choose(names: Sequence[str], columns: Sequence[int]) -> str:
    return "Choose one: " + ", or ".join(f"--column {at + 1} for {names[at][:40]!r}" for at in columns[:12]) + "."
