"""Scrambles as people type them, reduced to face turns."""

import re
from typing import NamedTuple

from ..support import InputError
from .geometry import FACES, OPPOSITE, face_after_rotation

MAX_CHARACTERS = 100_000
MAX_MOVES = 10_000
MAX_NESTING = 50

_PRIME = "['`\u00b4\u2018\u2019\u2032\u02b9\u02bc]"
_SKIPPED = re.compile(r"(?:\s|//.*|#.*|[\ufeff\"\u201c\u201d])*")
_MOVE = re.compile(rf"([URFDLB]w|[URFDLBurfdlbMESxyzXYZ])({_PRIME}?)([0-9\u00b2]*)({_PRIME}|i|)")
_REPEAT = re.compile(rf"({_PRIME}?)(?:(?:x|\s*[*\u00d7]\s*)?([0-9]+))?({_PRIME}?)")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_FOLLOWS = {"M": "L", "E": "D", "S": "F", "X": "R", "Y": "U", "Z": "F"}


class _Step(NamedTuple):
    """A turn of one face, or of the whole cube about it. Slice and wide moves are made of these."""

    face: str
    turns: int
    whole_cube: bool = False


def read_turns(text: str) -> tuple[list[tuple[str, int]], dict[str, str]]:
    """The face turns in `text`, named as the cube was first held, and where each of those faces points at the end."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The moves are longer than the limit of {MAX_CHARACTERS:,} characters. Give fewer.")
    reader = _Reader(text)
    steps = reader.sequence(depth=0, until="")
    turns, pointing = [], {face: face for face in FACES}
    for step in steps:
        if step.whole_cube:
            for _ in range(step.turns % 4):
                pointing = {face: face_after_rotation(now, step.face) for face, now in pointing.items()}
        else:
            turns.append((next(face for face, now in pointing.items() if now == step.face), step.turns % 4))
    return turns, pointing


def _steps_of(name: str, turns: int) -> list[_Step]:
    letter = name[0].upper()
    face = _FOLLOWS.get(letter, letter)
    if name in FACES:
        return [_Step(face, turns)]
    rotation = _Step(face, turns, whole_cube=True)
    if letter in "XYZ":
        return [rotation]
    wide = [_Step(OPPOSITE[face], turns), rotation]
    return [_Step(face, -turns), *wide] if letter in "MES" else wide


def _undone(steps: list[_Step]) -> list[_Step]:
    return [step._replace(turns=-step.turns) for step in reversed(steps)]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def sequence(self, depth: int, until: str) -> list[_Step]:
        """Steps up to the end of the text or one of the characters in `until`, which is left unread."""
        steps: list[_Step] = []
        while True:
            self._take(_SKIPPED)
            start, character = self.at, self.text[self.at : self.at + 1]
            if not character or character in until:
                return steps
            if character in ",;.":
                self.at += 1
            else:
                steps += self._group(depth + 1) if character in _BRACKETS else self._move()
                self._check_length(len(steps), start)

    def _move(self) -> list[_Step]:
        start = self.at
        if not (move := self._take(_MOVE)):
            raise self._error(start, f"{self.text[start]!r} is not a move", "Write moves such as R U2 F'")
        name, early_prime, amount, prime = move.groups()
        amount = amount.replace("\u00b2", "2") or "1"
        if amount not in ("1", "2", "3") or (early_prime and prime):
            raise self._error(start, f"{move[0][:9]} is not a move", f"Write {name}, {name}2 or {name}'")
        return _steps_of(name, -int(amount) if early_prime or prime else int(amount))

    def _group(self, depth: int) -> list[_Step]:
        start, closer = self.at, _BRACKETS[self.text[self.at]]
        if depth > MAX_NESTING:
            raise self._error(start, f"Brackets nest deeper than the limit of {MAX_NESTING}", "Use fewer")
        self.at += 1
        until = "],:" if closer == "]" else closer
        steps = self.sequence(depth, until)
        if (mark := self.text[self.at : self.at + 1]) in (",", ":"):  # a commutator or a conjugate
            self.at += 1
            second = self.sequence(depth, until)
            steps = steps + second + _undone(steps) + (_undone(second) if mark == "," else [])
        if self.text[self.at : self.at + 1] != closer:
            raise self._error(start, "This bracket is not closed", f"Add its {closer}, or take it out")
        self.at += 1
        repeat = self._take(_REPEAT)
        assert repeat  # every part of the pattern is optional
        times = int((repeat[2] or "1").lstrip("0")[:9] or "0")
        self._check_length(len(steps) * times, start)
        return (_undone(steps) if bool(repeat[1]) != bool(repeat[3]) else steps) * times

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def _check_length(self, length: int, at: int) -> None:
        if length > MAX_MOVES:
            raise self._error(at, f"The moves pass the limit of {MAX_MOVES:,} turns", "Give fewer")

    def _error(self, at: int, cause: str, advice: str) -> InputError:
        before = self.text[:at].rpartition("\n")[2][-30:].expandtabs(1)
        after = self.text[at:].partition("\n")[0][:30].rstrip()
        return InputError(f"{cause} (character {at + 1}). {advice}.\n  {before}{after}\n  {' ' * len(before)}^")
