"""What every rig says about itself.

A rig's sides are called U R F D L B, after the faces that lie there when the cube is loaded. The sides stay where
they are when the cube is turned over.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from ...cube import Move, Moves
from ..motors import Action, Motors

Pose = Mapping[str, str]  # the named position of each motor that has any


class Step(NamedTuple):
    """An action, and what it does to the cube."""

    action: Action
    kind: str  # steps of one kind take equally long, so a profile holds one measured time for them
    turns: tuple[Move, ...] = ()  # of the layers on one side, or on two opposite sides
    rotation: Move | None = None  # of the whole cube, about a side
    stepper_positions: tuple[tuple[str, str], ...] = ()  # where it leaves them: the action says only how far they go
    other_ways: tuple[Action, ...] = ()  # that do just the same: a half turn can go anticlockwise

    def is_made_by(self, action: Action) -> bool:
        return action == self.action or action in self.other_ways

    def pose_after(self, pose: Pose) -> Pose:
        servos = {servo: str(position) for servo, position in self.action.positions.items()}
        return {**pose, **servos, **dict(self.stepper_positions)}


class Rig(ABC):
    """Which actions a kind of robot allows, and what each does to the cube. It knows no pin, board or protocol."""

    preset: ClassVar[Motors]  # its motors, as they are until a profile says otherwise
    loading: str  # tells a person how the cube goes in; {U} and {F} stand for those faces' colours
    camera: str = "F"  # the side that a fixed camera sees best
    cube_sizes: ClassVar[tuple[int, ...]] = (3,)  # that a rig of this kind can be built for
    can_overlap: ClassVar[bool] = False  # whether each side has a stepper of its own, which never lets go

    start: tuple[Action, ...] = ()  # one servo each, in an order that is safe from any pose of the empty rig
    load: tuple[Action, ...] = ()  # take hold of the cube
    release: tuple[Action, ...] = ()  # let go of it, from any pose that is `ready`

    # A stepper does not know where it is, so those three never move one. A person sets it while it is free.
    set_by_hand: Pose = MappingProxyType({})  # where `loading` has them put the steppers
    clearing = ""  # tells them how to get the steppers' parts out of the way of `start`

    def __init__(self, wiring: Motors) -> None:
        self.wiring = wiring  # the motors of this very robot

    @classmethod
    def variant(cls, motors: Collection[str]) -> Motors:
        """The preset for a profile that names these motors, where the rig can be built in more than one way."""
        return cls.preset

    @classmethod
    def axes(cls, motors: Collection[str]) -> Mapping[str, tuple[str, ...]]:
        """The motors of that variant which may be steppers or servos, each with all the positions that it may have."""
        return {}

    @abstractmethod
    def steps(self, pose: Pose) -> Iterator[Step]:
        """All that is allowed in this pose, with a cube in the rig."""

    def ready(self, pose: Pose) -> bool:
        """Whether a plan may end here."""
        return True

    def shows(self, pose: Pose) -> bool:
        """Whether no moving part hides the cube from the camera."""
        return True

    def rewrite(self, moves: Moves) -> Moves:
        """The same effect, without any move that this rig can never make."""
        return moves
