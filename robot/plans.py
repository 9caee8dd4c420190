"""Actions for one robot, and what they will do to the cube."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..cube import FACES, Move, Moves, State, notebook
from ..cube.geometry import face_after_rotation
from ..support import InputError
from .motors import Action
from .overlap import lead
from .profile import Profile
from .rigs import Pose, Step


class Stance(NamedTuple):
    """How a rig holds the cube between two actions."""

    pose: Pose
    facing: str = FACES  # the cube's faces that lie on the rig's sides U R F D L B

    def after(self, step: Step) -> "Stance":
        return Stance(step.pose_after(self.pose), rotated(self.facing, step.rotation))


def rotated(facing: str, rotation: Move | None) -> str:
    if rotation is None:
        return facing
    for _ in range(rotation.turns):
        moved = {face_after_rotation(side, rotation.face): face for side, face in zip(FACES, facing, strict=True)}
        facing = "".join(moved[side] for side in FACES)
    return facing


def on_faces(turns: Iterable[Move], facing: str) -> Moves:
    """Turns on the rig's sides, as moves of the faces that lie there."""
    return Moves(Move(facing[FACES.index(turn.face)], turn.turns) for turn in turns)


class _Played(NamedTuple):
    seconds: float
    moves: Moves
    stance: Stance


@dataclass(frozen=True)
class Routine:
    """Actions that begin with loading the cube or, given a `stance`, with the cube already held in that way."""

    profile: Profile = field(repr=False)
    actions: tuple[Action, ...]
    stance: Stance | None = field(default=None, kw_only=True)

    @property
    def start(self) -> tuple[Action, ...]:
        """Wakes the servos of the empty rig, one by one."""
        return self.profile.mechanics.start if self.actions and not self.stance else ()

    @property
    def load(self) -> tuple[Action, ...]:
        """Takes hold of the cube, once a person has put it in."""
        return self.profile.mechanics.load if self.actions and not self.stance else ()

    @property
    def release(self) -> tuple[Action, ...]:
        """Lets a person take the cube out."""
        return self.profile.mechanics.release if self.actions or self.stance else ()

    @cached_property
    def times(self) -> tuple[float, ...]:
        """The predicted seconds of each action: where two overlap, from the end of one to the end of the next."""
        leads = [0, *(lead(self.profile.wiring, *pair) for pair in pairwise(self.actions))]
        times = zip(self._played[1:], leads, strict=False)
        return tuple(max(0, round(played.seconds - early, 6)) for played, early in times)

    @property
    def seconds(self) -> float:
        """The predicted time, without loading and releasing."""
        return round(sum(self.times), 6)

    @property
    def end(self) -> Stance:
        return self._played[-1].stance

    @property
    def turns(self) -> tuple[Moves, ...]:
        """The moves that each action makes, named by the cube's own faces."""
        return tuple(played.moves for played in self._played[1:])

    @cached_property
    def _played(self) -> list[_Played]:
        """The stance at the beginning, then each action as the rig's rules have it."""
        rig, stance = self.profile.mechanics, self.stance or Stance(self.profile.loaded_pose)
        played = [_Played(0, Moves(), stance)]
        for number, action in enumerate(self.actions, 1):
            step = next((step for step in rig.steps(stance.pose) if step.is_made_by(action)), None)
            if step is None:
                raise InputError(f"Action {number}, {action}, is not allowed at that point on this rig. Plan again.")
            self.profile.wiring.seconds(action, stance.pose)
            seconds, moves = self.profile.time(step, stance.pose), on_faces(step.turns, stance.facing)
            played.append(_Played(seconds, moves, stance := stance.after(step)))
        return played


@dataclass(frozen=True)
class Plan(Routine):
    """The actions that turn `state` into `target`, by way of `moves`."""

    state: State
    target: State
    moves: Moves

    @cached_property
    def states(self) -> tuple[State, ...]:
        """The cube after no action, one action, and so on. Its faces keep their names however it is held."""
        return tuple(accumulate(self.turns, State.apply, initial=self.state))

    def check(self) -> None:
        """An InputError unless the rig and its controller allow each action, and together they reach the target."""
        if self.states[-1] != self.target or self.state.apply(self.moves) != self.target:
            raise InputError("These actions do not lead to the plan's target. Plan again.")
        if not self.profile.mechanics.ready(self.end.pose):
            raise InputError("These actions end where the rig cannot let go of the cube. Plan again.")

    def _repr_html_(self) -> str:
        actions = notebook.counted(len(self.actions), "action")
        summary = f"{actions} in {self.seconds:.2f} s on the {self.profile.rig} rig, for the moves: {self.moves}"
        ends = zip(self.actions, accumulate(self.times), strict=True)
        captions = ["Start", *(f"{number}. {action} ({end:.2f}\xa0s)" for number, (action, end) in enumerate(ends, 1))]
        nets = notebook.small_nets(zip(captions, self.states, strict=True))
        return notebook.paragraphs(summary if self.actions else "No actions are needed.") + nets
