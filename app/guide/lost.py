"""For "I'm lost": which of the likely slips was it? The colours of a few stickers tell.

The questions are a decision tree. A sticker is asked only if, whatever its colour, the questions that are left will
still do. That is found by a depth-first search, which tries the stickers that split the cubes most evenly.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from ...cube import FACES
from ...solver.beginner.holds import SIDE_WORDS, Hold, listed, sides_towards
from .guide import Guide, Slip
from .slips import likely_slips, rarer_slips

MAX_QUESTIONS = 4  # for any of the likely slips
_IN_SIGHT = "UFR"  # the sides that can be seen without tipping the cube
_TRIED = 8  # stickers at each step of the search: so many that are in sight, and then so many of all
# How likely a slip is. People who are lost may or may not have made the turn that is on show.
_LIKELY, _ONE_TURN_ON, _RARE = range(3)

_Colours = tuple[str | None, ...]
_Split = tuple[int, list[list[_Colours]]]  # a sticker, and the cubes by their colour there, the largest group first


class Candidate(NamedTuple):
    colours: _Colours  # as the cube is held for the questions
    slip: Slip
    rarity: int


@dataclass(frozen=True)
class Lost:
    """Either there is a `sticker` to ask about, or a cube is `found` for the person to confirm, or a scan is needed."""

    guide: Guide
    hold: Hold  # for the questions
    candidates: tuple[Candidate, ...]  # those that fit the answers so far, the likeliest first
    asked: int = 0

    @classmethod
    def at(cls, guide: Guide, made: int) -> Self:
        hold = Hold.of(guide.states[made], guide.scheme, guide.hold(made).facing, corner="URF")
        further = min(made + 1, len(guide.turns))
        by_rarity = {
            _LIKELY: likely_slips(guide, made),
            _ONE_TURN_ON: likely_slips(guide, further),
            _RARE: (*rarer_slips(guide, made), *rarer_slips(guide, further)),
        }
        by_looks: dict[_Colours, Candidate] = {}
        for rarity, slips in by_rarity.items():
            for slip in slips:
                cube = guide.cube_after(slip)
                colours = hold.taken_on(cube).colours(cube)
                by_looks.setdefault(colours, Candidate(colours, slip, rarity))
        return cls(guide, hold, tuple(by_looks.values()))

    @cached_property
    def sticker(self) -> int | None:
        """The one to ask about next, numbered as the cube is held."""
        likely, plausible = (self._up_to(rarity) for rarity in (_LIKELY, _ONE_TURN_ON))
        left, cubes = MAX_QUESTIONS - self.asked, plausible or self._up_to(_RARE)
        if len(cubes) < 2 or (left <= 0 and len(likely) == 1):
            return None
        plans = (_first_question(group, left) for group in (plausible, likely) if len(group) > 1)
        return next((sticker for sticker in plans if sticker is not None), _by_evenness(cubes)[0][0])

    @property
    def found(self) -> Candidate | None:
        return self.candidates[0] if self.candidates and self.sticker is None else None

    @property
    def question(self) -> str:
        """It names the sticker by the faces around it, so that it is found however the cube is tipped to look."""
        assert self.sticker is not None, "there is nothing to ask"
        size = self.guide.state.size
        touched, nearer = sides_towards(self.sticker, size)
        kind = ("centre", "edge", "corner")[len(touched)]
        where = listed(
            f"{how} the {listed(map(self._named, sides))} face{'s' * (len(sides) > 1)}"
            for how, sides in (("beside", touched), ("towards", nearer))
            if sides
        )
        return f"On the {self._named(FACES[self.sticker // size**2])} face, what colour is the {kind} sticker {where}?"

    def answered(self, colour: str) -> Self:
        assert self.sticker is not None, "nothing was asked"
        fitting = tuple(each for each in self.candidates if each.colours[self.sticker] == colour)
        return replace(self, candidates=fitting, asked=self.asked + 1)

    def denied(self) -> Self:
        """The cube that was found is not the person's."""
        return replace(self, candidates=self.candidates[1:])

    def _up_to(self, rarity: int) -> list[_Colours]:
        return [each.colours for each in self.candidates if each.rarity <= rarity]

    def _named(self, side: str) -> str:
        centre = self.hold.centre(side)
        return f"{SIDE_WORDS[side]} ({centre})" if centre else SIDE_WORDS[side]


def _first_question(cubes: Sequence[_Colours], questions: int) -> int | None:
    """A sticker after which so many questions in all are sure to leave one of these cubes, if any is found."""
    if len(cubes) > len(FACES) ** questions:
        return None
    splits, per_side = _by_evenness(cubes), len(cubes[0]) // len(FACES)
    in_sight = [split for split in splits if FACES[split[0] // per_side] in _IN_SIGHT]
    for sticker, groups in dict(in_sight[:_TRIED] + splits[:_TRIED]).items():
        if all(len(group) == 1 or _first_question(group, questions - 1) is not None for group in groups):
            return sticker
    return None


def _by_evenness(cubes: Sequence[_Colours]) -> list[_Split]:
    splits = [(sticker, _grouped(cubes, sticker)) for sticker in range(len(cubes[0]))]
    return sorted((split for split in splits if len(split[1]) > 1), key=lambda split: list(map(len, split[1])))


def _grouped(cubes: Iterable[_Colours], sticker: int) -> list[list[_Colours]]:
    groups = defaultdict(list)
    for cube in cubes:
        groups[cube[sticker]].append(cube)
    return sorted(groups.values(), key=len, reverse=True)
