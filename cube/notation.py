"""Scrambles as people type them, reduced to face turns and, on a 4x4 or bigger, wide turns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..support import InputError
from .geometry import FACES, OPPOSITE, face_after_rotation

MAX_CHARACTERS = 100_000
MAX_MOVES = 10_000
MAX_NESTING = 50

_PRIME = "['`\u00b4\u2018\u2019\u2032\u02b9\u02bc]"
_BLANK = r"[\s\ufeff\u200b\"\u201c\u201d]"
_COMMENT = r"//.*|#.*|/\*[\s\S]*?\*/"
_ARROW = r"(?:->|-->|=>|[>|\u2192\u21d2\u2794\u27a1\ufe0f])"
_TIME_STAMP = r"@ ?[0-9][0-9:.-]*s?(?: [0-9]+:[0-9:]+)?|\[[0-9]+[:.][0-9:.]+\]"  # R@46, a timer's date, [00:01.5]
_SKIPPED = re.compile(rf"(?:{_BLANK}|{_COMMENT}|{_ARROW}|{_TIME_STAMP})*")
_HEADING = re.compile(rf"{_BLANK}*(?:scramble|solution|set-?up|moves|alg|algorithm) ?[0-9]* ?[:=]", re.IGNORECASE)
_TIMED = r"(?:DNF)?\([0-9]+[.:][0-9.:]+\+?\)"  # a timer brackets the times that its average leaves out
_NUMBERS_BEFORE_A_LINE = re.compile(rf"(?:(?:[0-9][0-9.:]*[)+]?|{_TIMED})[ \t]+)+|[0-9]+[.):]")  # its number, a time
_STEP_NUMBER = re.compile(r"([0-9]{1,5})[.):]")
_COUNT = re.compile(  # as solvers end their answers: (3f), (20f*), (3), (12 moves)
    rf"\( ?([0-9]{{1,5}}) ?(f|q|s|[hqs]tm|moves?|)\*?(?:, ?[0-9]+[fqs]\*?)* ?\)(?=[ \t\r\"]*(?:{_COMMENT}|$))",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(r""""[^"\n]*"|'[^\n]*?'(?=\s*[,\])]|\s+['"]|\s*$)""")
_LIST_PUNCTUATION = re.compile(r"\s*[\[(]?[\s,]*(?:[\])]\s*)?")
_MOVE = re.compile(rf"([URFDLB]w|[URFDLBurfdlbMESxyzXYZ])({_PRIME}?)([0-9\u00b2]*)({_PRIME}|i|)")
_INNER_LAYER = re.compile(r"(?<!\S)[2-9][URFDLB]w?")
_LAYER_NUMBER = re.compile(r"[2-9](?=[URFDLBurfdlb])")
_REPEAT = re.compile(rf"({_PRIME}?)(?:(?:x|\s*[*\u00d7]\s*)?([0-9]+))?({_PRIME}?)")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_HOW_TO_WRITE = "Write each move as U, R, F, D, L or B, with ' to turn it backwards or 2 for twice, as in R U2 F'"
_FOLLOWS = {"M": "L", "E": "D", "S": "F", "X": "R", "Y": "U", "Z": "F"}


class _Step(NamedTuple):
    """A turn of a face and up to half of the layers, or of the whole cube. All other moves are made of these."""

    face: str
    turns: int
    layers: int = 1
    whole_cube: bool = False


class BadMoves(InputError):
    """Moves with a fault at the character `at`. `understood` is the moves before it, as they were written."""

    def __init__(self, message: str, at: int = 0, understood: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.at, self.understood = at, tuple(understood)


def written_moves(text: str, size: int = 3) -> list[re.Match[str]]:
    """Each move where it stands in `text`, which must be a scramble. A repeated move is there once."""
    reader = _Reader(text, size)
    reader.whole()
    return reader.written


def is_one_move(word: str) -> bool:
    return bool(_MOVE.fullmatch(word))


def read_turns(text: str, size: int = 3) -> tuple[list[tuple[str, int, int]], dict[str, str]]:
    """Each turn's face, amount and layers, as the cube was first held, and where those faces point at the end."""
    steps = _Reader(text, size).whole()
    turns, pointing = [], {face: face for face in FACES}
    for step in steps:
        if step.whole_cube:
            for _ in range(step.turns % 4):
                pointing = {face: face_after_rotation(now, step.face) for face, now in pointing.items()}
        else:
            face = next(face for face, now in pointing.items() if now == step.face)
            turns.append((face, step.turns % 4, step.layers))
    return turns, pointing


def _steps_of(name: str, turns: int, size: int, number: int | None) -> list[_Step]:
    """`number` stood before the name: 2R is the second layer alone, and 3Rw is three layers together."""
    letter = name[0].upper()
    face = _FOLLOWS.get(letter, letter)
    if letter in "XYZ":
        still, deepest = 0, size
    elif letter in "MES":
        still, deepest = (size - 1) // 2, size // 2 + 1
    elif name in FACES:
        still, deepest = (number or 1) - 1, number or 1
    else:
        still, deepest = 0, number or 2
    return _outer_layers(face, -turns, still, size) + _outer_layers(face, turns, deepest, size)


def _outer_layers(face: str, turns: int, layers: int, size: int) -> list[_Step]:
    """To turn most of a cube is to turn the rest from the other side, and then hold it another way."""
    if 2 * layers > size:
        return [*_outer_layers(OPPOSITE[face], turns, size - layers, size), _Step(face, turns, whole_cube=True)]
    return [_Step(face, turns, layers)] if layers else []


def _undone(steps: list[_Step]) -> list[_Step]:
    return [step._replace(turns=-step.turns) for step in reversed(steps)]


def _without_quotes(text: str) -> str:
    """A program's list of strings, with blanks for its punctuation. Any other text comes back as it is."""
    spelt, at = "", 0
    while (gap := _LIST_PUNCTUATION.match(text, at)) and (string := _QUOTED.match(text, gap.end())):
        spelt += " " * len(gap[0]) + f" {string[0][1:-1]} ".replace("\\'", "' ")
        at = string.end()
    return spelt if spelt and _LIST_PUNCTUATION.fullmatch(text, at) else text


class _Reader:
    """Recursive descent: a sequence is moves and groups, and a group is a sequence in brackets."""

    def __init__(self, text: str, size: int) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"The moves are longer than the limit of {MAX_CHARACTERS:,} characters. Give fewer.")
        self.text = _without_quotes(text)
        self.size = max(size, 3)  # a 2x2 takes a 3x3's scrambles
        self.at = 0
        self.written: list[re.Match[str]] = []
        self._step_number = 0

    def whole(self) -> list[_Step]:
        self._take(_HEADING)
        steps = self.sequence(depth=0, until="")
        if self._step_number and not self.written:
            raise self._error(0, "There are numbers here, and no moves", _HOW_TO_WRITE)
        return steps

    def sequence(self, depth: int, until: str) -> list[_Step]:
        """Steps up to the end of the text or one of the characters in `until`, which is left unread."""
        steps: list[_Step] = []
        while True:
            is_first = self.at == 0
            skipped = self._take(_SKIPPED)
            start, character = self.at, self.text[self.at : self.at + 1]
            if not character or character in until:
                return steps
            gap = skipped[0] if skipped else ""
            if character in ",;.":
                self.at += 1
            elif character.isdigit() and not depth and self._numbering(starts_line=is_first or "\n" in gap):
                continue
            elif (is_first or gap) and (count := self._take(_COUNT)):
                self._check_count(count, steps)
            else:
                steps += self._group(depth + 1) if character in _BRACKETS else self._move()
                self._check_length(len(steps), start)

    def _numbering(self, starts_line: bool) -> bool:
        """Pass over a line's or a step's number. Within a line they must count up, or `R 2.` would lose its 2."""
        number = _STEP_NUMBER.match(self.text, self.at)
        if starts_line and self._take(_NUMBERS_BEFORE_A_LINE):
            self._step_number = int(number[1]) if number else -1
        elif number and int(number[1]) == self._step_number + 1 > 1:
            self.at, self._step_number = number.end(), self._step_number + 1
        else:
            return False
        return True

    def _check_count(self, count: re.Match[str], steps: list[_Step]) -> None:
        """Solvers count in several ways, but a count that none of them reaches means that moves were lost."""
        turns = [step.turns for step in steps if not step.whole_cube]
        most = len(turns) + (0 if count[2] == "f" else sum(turn % 4 == 2 for turn in turns))
        if int(count[1]) > most:
            cause = f"The count says {int(count[1])} moves, and {len(turns)} came before it"
            raise self._error(count.start(), cause, "Copy all of the moves, or take the count out")

    def _move(self) -> list[_Step]:
        start = self.at
        number = self._take(_LAYER_NUMBER) if self.size > 3 else None
        if number and int(number[0]) > self.size:
            raise self._error(start, f"A {self.size}x{self.size} has no layer {number[0]}", "Check the cube's size")
        if not (move := self._take(_MOVE)):
            if inner := _INNER_LAYER.match(self.text, start):
                advice = f"For a 4x4, give its size. For half a turn, put the 2 last, as in {inner[0][1]}2"
                raise self._error(start, f"{inner[0]} is a move of a 4x4 or a bigger cube", advice)
            raise self._error(start, f"{self.text[start]!r} is not a move", _HOW_TO_WRITE)
        name, early_prime, amount, prime = move.groups()
        amount = amount.replace("\u00b2", "2") or "1"
        if amount not in ("1", "2", "3") or (early_prime and prime):
            raise self._error(start, f"{move[0][:9]} is not a move", f"Write {name}, {name}2 or {name}'")
        self.written.append(move)
        turns = -int(amount) if early_prime or prime else int(amount)
        return _steps_of(name, turns, self.size, int(number[0]) if number else None)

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
            if mark == "," and self.text.startswith(",", self.at):  # no commutator has three parts: it is a list
                steps += second + self.sequence(depth, "]")
            else:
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

    def _error(self, at: int, cause: str, advice: str) -> BadMoves:
        before = self.text[:at].rpartition("\n")[2][-30:].expandtabs(1)
        after = self.text[at:].partition("\n")[0][:30].rstrip()
        understood = [move[0] for move in self.written]
        message = f"{cause} (character {at + 1}). {advice}.\n  {before}{after}\n  {' ' * len(before)}^"
        return BadMoves(message, at, understood)
