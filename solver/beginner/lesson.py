"""A solution as it is taught: stages, and their steps."""

from dataclasses import dataclass
from functools import cached_property

from ...cube import FACES, Moves, Scheme, State
from .holds import Hold, while_a_corner_stays

Piece = tuple[str, ...]  # its colours: three for a corner, two for an edge, one for a centre

_TIMES = {2: "twice", 3: "three times"}


@dataclass(frozen=True)
class Step:
    """One thing to do in one hold: a sequence, perhaps several times over."""

    hold: Hold
    words: str  # which piece it is about, and why these turns
    sequence: Moves  # as the cube is held
    times: int = 1
    name: str = ""  # of a sequence that is worth learning by heart
    pieces: tuple[Piece, ...] = ()  # those that matter; none if all do

    @property
    def moves(self) -> Moves:
        """Of the cube as it was given."""
        return self.hold.on_faces(self.sequence * self.times)

    @property
    def title(self) -> str:
        """As in "The right loop, three times". Plain turns have none."""
        return ", ".join(filter(None, [self.name.capitalize(), _TIMES.get(self.times)]))

    @property
    def recipe(self) -> str:
        """As in "The right loop, three times: R U R' U'"."""
        return f"{self.title}: {self.sequence}" if self.title else str(self.sequence)


@dataclass(frozen=True)
class Stage:
    name: str
    goal: str
    steps: tuple[Step, ...]  # none if the cube has reached the goal already

    @property
    def moves(self) -> Moves:
        """Of the cube as it was given."""
        return Moves(move for step in self.steps for move in step.moves)


@dataclass(frozen=True)
class Lesson:
    state: State
    scheme: Scheme
    stages: tuple[Stage, ...]

    @classmethod
    def of_moves(cls, state: State, scheme: Scheme, moves: Moves) -> "Lesson":
        """Any solution, such as the quickest, with the cube held as it was given.

        It is one step, except on a 4x4. That has no fixed centres and its answer moves every corner, so a new step
        begins whenever the corner that it is held by has to move.
        """
        steps, cube = [], state
        for turns in while_a_corner_stays(moves) if state.size == 4 else filter(None, [moves]):
            steps.append(Step(Hold.of(cube, scheme, FACES, turns), "", turns))
            cube = cube.apply(turns)
        return cls(state, scheme, (Stage("", "", tuple(steps)),))

    @cached_property
    def moves(self) -> Moves:
        """Of the cube as it was given. No two are joined, so these are just the turns that a learner makes."""
        return Moves(move for stage in self.stages for move in stage.moves)

    def __len__(self) -> int:
        return len(self.moves)

    def __str__(self) -> str:
        return str(self.moves)
