"""A record of each action before it is sent, so that a run can be resumed even after this computer dies.

The file has one JSON object a line: the plan, then any number of {"sent": n} and {"done": n}, then perhaps
{"fault": cause, "done": n, "begun": n}.
"""

import io
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from ..cube import Move, Moves, State
from ..support import InputError, atomic_write, config_folder, read_text
from .errors import RobotFault, how_far
from .plans import Plan
from .ports import is_simulated

FORMAT = 1
MAX_CHARACTERS = 2_000_000


def journal_path(port: str) -> Path:
    """Simulated runs have a journal of their own, so that a demo cannot wipe out a real rig's."""
    return config_folder() / ("simulated-journal.jsonl" if is_simulated(port) else "journal.jsonl")


class Journal:
    def __init__(self, path: Path, plan: Plan, notes: Mapping[str, Any]) -> None:
        header = {
            "format": FORMAT,
            "rig": plan.profile.rig,
            "state": plan.state,
            "target": plan.target,
            "actions": plan.actions,
            "turns": list(map(str, plan.turns)),
            "notes": dict(notes),
        }
        with atomic_write(path) as file:
            file.write(json.dumps(header, default=str).encode() + b"\n")
        self._file = path.open("ab", buffering=0)

    def sent(self, count: int) -> None:
        self._add(sent=count)
        os.fsync(self._file.fileno())  # the one record whose loss would make the journal lie

    def done(self, count: int) -> None:
        self._add(done=count)

    def failed(self, fault: RobotFault) -> None:
        self._add(fault=fault.cause, done=fault.done, begun=fault.begun)

    def close(self) -> None:
        self._file.close()

    def _add(self, **record: object) -> None:
        self._file.write(json.dumps(record).encode() + b"\n")


@dataclass(frozen=True)
class Unfinished:
    """A run that did not end. The first `done` actions are finished, and those from there to `begun` uncertain."""

    rig: str
    state: State
    target: State
    actions: tuple[str, ...]
    turns: tuple[Moves, ...]
    notes: Mapping[str, Any]
    cause: str  # a RobotFault's, or "killed"
    done: int
    begun: int

    @property
    def report(self) -> str:
        return how_far(self.actions, self.done, self.begun)

    @property
    def candidates(self) -> list[State]:
        """Every cube that the rig can have left, once its layers are squared either way, the earliest first."""
        state = self.state.apply(move for moves in self.turns[: self.done] for move in moves)
        found = [state]
        for moves in self.turns[self.done : self.begun]:
            found += [state.apply(part) for part in _parts(moves)]
            state = state.apply(moves)
        return list(dict.fromkeys(found))


def _parts(moves: Moves) -> Iterator[list[Move]]:
    """Layers that turn together may each have got anywhere. Half way, a half turn is a quarter either way round."""
    amounts = [(0, 1, 3, 2) if move.turns == 2 else (0, move.turns) for move in moves]
    for reached in product(*amounts):
        yield [Move(move.face, turns) for move, turns in zip(moves, reached, strict=True) if turns]


def unfinished(path: Path) -> Unfinished | None:
    """The run in this journal, unless there is none or it ended well."""
    if not path.exists():
        return None
    try:
        plan, *records = _records(read_text(path, MAX_CHARACTERS)) or [{}]
        if plan["format"] != FORMAT:
            raise InputError(f"its format is {plan['format']!r:.20}, and this cubebot reads {FORMAT}")
        last = {"sent": 0, "done": 0} | {key: value for record in records for key, value in record.items()}
        run = Unfinished(
            plan["rig"],
            State(plan["state"]),
            State(plan["target"]),
            tuple(plan["actions"]),
            tuple(map(Moves.parse, plan["turns"])),
            dict(plan["notes"]),
            last.get("fault", "killed"),  # pyright: ignore[reportArgumentType]
            int(last["done"]),
            int(last.get("begun", last["sent"])),
        )
        if not 0 <= run.done <= run.begun <= len(run.actions) == len(run.turns):
            raise InputError("its counts do not fit its plan")
        if any(len(moves) > 2 for moves in run.turns):
            raise InputError("an action has more than two turns")
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"Cannot resume from {path}: {problem}. Square the layers, and scan the cube again, in a new run."
        ) from error
    return run if run.done < len(run.actions) else None


def _records(text: str) -> list[Any]:
    records = []
    for number, line in enumerate(io.StringIO(text), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except ValueError:
            if line.endswith("\n"):  # a last line that was cut short was never acted on
                raise InputError(f"line {number} is not JSON") from None
    return records
