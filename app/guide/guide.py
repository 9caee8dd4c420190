"""A solution as a person is led through it, turn by turn, and led back to it after a slip."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self

from ...cube import FACES, Move, Moves, Scheme, State
from ...solver.beginner.holds import Hold, places, which_way
from ...solver.beginner.lesson import Lesson, Stage, Step


@dataclass(frozen=True)
class Turn:
    """One turn, and where in its lesson it comes. All counts begin at 0."""

    held: Move  # as the cube is held
    hold: Hold
    stage: int
    step: Step
    repeat: int  # of the step's sequence
    place: int  # in that sequence
    mends: bool = False  # it leads back to the lesson after a slip

    @property
    def move(self) -> Move:
        """Of the cube as it was given."""
        return self.hold.on_faces([self.held])[0]

    @property
    def centre(self) -> str | None:
        """The colour in the middle of the face that turns, if the cube has centres."""
        return self.hold.centre(self.held.face)


class Slip(NamedTuple):
    """After `right` turns of a guide, the person made the moves `instead`, on the cube as it was given."""

    right: int
    instead: Moves


@dataclass(frozen=True)
class Guide:
    """The turns that are to be made on `state`. A place in them is given as `made`, the number that are behind."""

    state: State
    scheme: Scheme
    stages: tuple[Stage, ...]
    turns: tuple[Turn, ...]

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        steps = ((number, step) for number, stage in enumerate(lesson.stages) for step in stage.steps)
        turns = (turn for number, step in steps for turn in _turns_of(step, number))
        return cls(lesson.state, lesson.scheme, lesson.stages, tuple(turns))

    @cached_property
    def moves(self) -> Moves:
        return Moves(turn.move for turn in self.turns)

    @cached_property
    def states(self) -> tuple[State, ...]:
        """The cube after no turn, one turn, and so on. Its faces keep their names however it is held."""
        return tuple(accumulate(([move] for move in self.moves), State.apply, initial=self.state))

    def hold(self, made: int) -> Hold:
        """For the next turn or, at the end, for the last."""
        if not self.turns:
            return Hold.of(self.state, self.scheme, FACES)
        return self.turns[min(made, len(self.turns) - 1)].hold

    def begins_stage(self, made: int) -> bool:
        return made == 0 or self.turns[made].stage != self.turns[made - 1].stage

    def begins_step(self, made: int) -> bool:
        return made == 0 or self.turns[made].step is not self.turns[made - 1].step

    def changes_hold(self, made: int) -> bool:
        return made == 0 or self.hold(made) != self.hold(made - 1)

    def which_way(self, made: int) -> str:
        return which_way(self.turns[made].held, self.state.size)

    def stickers_that_matter(self, made: int) -> list[int]:
        """Those of the next step's pieces, numbered as the cube is held."""
        wanted = set(map(frozenset, self.turns[made].step.pieces))
        colours = self.hold(made).in_hand(self.scheme.paint(self.states[made]))
        pieces = places(self.state.size).values()
        return sorted(at for piece in pieces if {colours[at] for at in piece} in wanted for at in piece)

    def cube_after(self, slip: Slip) -> State:
        return self.states[slip.right].apply(slip.instead)

    def after(self, slip: Slip) -> "Guide":
        """From the cube as the slip has left it: the shortest way back to these turns, and then the rest of them.

        Solving that cube afresh would often begin at the first stage, as a sequence takes finished layers apart.
        """
        places_near = range(slip.right, min(slip.right + len(slip.instead), len(self.turns)) + 1)
        ways = {end: (slip.instead.inverse() + self.moves[slip.right : end]).simplified() for end in places_near}
        end = min(ways, key=lambda end: len(ways[end]) - end)
        state, turns = self.cube_after(slip), self._from(end)
        if ways[end]:
            there = self.turns[min(slip.right, len(self.turns) - 1)]
            sequence = there.hold.on_sides(ways[end])
            hold = Hold.of(state, self.scheme, there.hold.facing, sequence)
            turns = (*_turns_of(Step(hold, "", sequence), there.stage, mends=True), *turns)
        return Guide(state, self.scheme, self.stages, turns)

    def _from(self, made: int) -> tuple[Turn, ...]:
        """In the middle of a step, the corner that the cube was to be held by may have moved."""
        rest = self.turns[made:]
        if not rest or self.begins_step(made):
            return rest
        begun = [turn for turn in rest if turn.step is rest[0].step]
        hold = Hold.of(self.states[made], self.scheme, rest[0].hold.facing, Moves(turn.held for turn in begun))
        return (*(replace(turn, hold=hold) for turn in begun), *rest[len(begun) :])


def _turns_of(step: Step, stage: int, *, mends: bool = False) -> Iterator[Turn]:
    for repeat in range(step.times):
        for place, held in enumerate(step.sequence):
            yield Turn(held, step.hold, stage, step, repeat, place, mends)
