"""Each solve of an exhibition, as a row of a CSV file, and the day's best."""

import csv
import io
import os
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from ...solver import solve
from ...support import InputError
from ...support.files import open_text
from ..job.outcome import Outcome

COLUMNS = ["date", "time", "total_seconds", "elapsed_seconds", "well_scrambled", "checked", "retries", "state", "moves"]
_NEAR_SOLVED = {2: 6, 3: 10}  # moves, by size. The solver gives such a cube its shortest answer.


@dataclass(frozen=True)
class Tally:
    """Of one day."""

    count: int = 0
    best: float | None = None

    def after(self, seconds: float, *, is_well_scrambled: bool) -> "Tally":
        is_best = is_well_scrambled and (self.best is None or seconds < self.best)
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
        now, seconds = datetime.now(), round(outcome.total_seconds, 3)
        is_well_scrambled = len(solve(outcome.state)) > _NEAR_SOLVED[outcome.state.size]
        self._tally = self.today.after(seconds, is_well_scrambled=is_well_scrambled)
        times = [now.date(), f"{now:%H:%M:%S}", seconds, round(outcome.elapsed_seconds or 0, 3)]
        marks = ["yes" if mark else "no" for mark in (is_well_scrambled, outcome.solved)]
        self._unsaved.append([*times, *marks, outcome.retries, outcome.state, outcome.moves])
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
            day, seconds = date.fromisoformat(row["date"]), float(row["total_seconds"])
        except ValueError:
            raise ValueError(f"line {line} does not have a date such as {self._day} and a number of seconds") from None
        if day == self._day:
            self._tally = self._tally.after(seconds, is_well_scrambled=row["well_scrambled"] == "yes")
