"""Each solve of an exhibition, as a row of a CSV file, and the day's best."""

import csv
import io
import os
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from ...support import InputError
from ...support.files import open_text
from ..job.outcome import Outcome

COLUMNS = ["date", "time", "total_seconds", "elapsed_seconds", "length", "checked", "retries", "state", "moves"]
FEWEST_MOVES = {2: 7, 3: 15}  # for the day's best, by size. Nearly every well scrambled cube needs this many.


class Tally(NamedTuple):
    """Of one day."""

    count: int = 0
    best: float | None = None

    def after(self, seconds: float, length: int, size: int) -> "Tally":
        is_best = length >= FEWEST_MOVES[size] and (self.best is None or seconds < self.best)
        return Tally(self.count + 1, seconds if is_best else self.best)


class Records:
    """Rows are only ever added, each in one write, so a kill or a power cut leaves the earlier ones whole."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._day, self._tally = date.today(), Tally()
        self._unsaved: list[list[object]] = []
        if path.exists():
            self._read()
        try:
            self._save()  # now, rather than after the first solve
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Close it, or name another file.") from error

    @property
    def today(self) -> Tally:
        if self._day != date.today():
            self._day, self._tally = date.today(), Tally()
        return self._tally

    def add(self, outcome: Outcome) -> None:
        """After an OSError the row is kept, and is saved with the next. A spreadsheet may have locked the file."""
        assert outcome.state and outcome.moves and outcome.total_seconds is not None
        now, seconds, length = datetime.now(), round(outcome.total_seconds, 3), len(outcome.moves)
        self._tally = self.today.after(seconds, length, outcome.state.size)
        figures = [seconds, round(outcome.elapsed_seconds or 0, 3), length, "yes" if outcome.solved else "no"]
        self._unsaved.append([now.date(), f"{now:%H:%M:%S}", *figures, outcome.retries, outcome.state, outcome.moves])
        self._save()

    def _save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            text = io.StringIO()
            if not file.tell():
                csv.writer(text).writerow(COLUMNS)
            else:
                file.seek(-1, os.SEEK_END)
                text.write("" if file.read() == b"\n" else "\r\n")  # an editor or a power cut left the last row open
            csv.writer(text).writerows(self._unsaved)
            file.write(text.getvalue().encode())
            file.flush()
            self._unsaved.clear()
            os.fsync(file.fileno())

    def _read(self) -> None:
        with open_text(self.path) as file:
            rows = csv.reader(line.replace("\0", "") for line in file)
            try:
                if next(rows, COLUMNS) != COLUMNS or str(file.encoding).startswith(("utf-16", "utf-32")):
                    raise ValueError("its first line is not our header, with commas, in UTF-8")
                for row in rows:
                    if len(row) >= len(COLUMNS) and any(row):  # a shorter one was cut off by a power cut
                        self._count(dict(zip(COLUMNS, row, strict=False)), rows.line_num)
            except (ValueError, csv.Error) as error:
                raise InputError(
                    f"Cannot add to {self.path}: {error}. A spreadsheet may have saved it in its own way. "
                    "Rename it, or name another file."
                ) from None

    def _count(self, row: dict[str, str], line: int) -> None:
        try:
            day, seconds, length = date.fromisoformat(row["date"]), float(row["total_seconds"]), int(row["length"])
        except ValueError:
            raise ValueError(f"line {line} does not have a date such as {self._day}, a time and a length") from None
        if day == self._day:
            self._tally = self._tally.after(seconds, length, 2 if len(row["state"]) == 24 else 3)
