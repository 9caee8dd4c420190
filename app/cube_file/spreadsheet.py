"""Answers as CSV, for a spreadsheet."""

import codecs
import csv
import re
import sys
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")


class Spreadsheet:
    """Writes to stdout in UTF-8, with the byte-order mark without which Excel garbles accents."""

    def __init__(self, separator: str) -> None:
        self._writer = csv.writer(codecs.getwriter("utf-8-sig")(sys.stdout.buffer), delimiter=separator)

    def write(self, rows: Iterable[Sequence[object]]) -> None:
        self._writer.writerows(map(_as_text, row) for row in rows)
        sys.stdout.buffer.flush()


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
