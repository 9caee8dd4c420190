"""One particular robot: its kind of rig, its wiring and its measured times."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from ..support import InputError
from .rigs import RIGS, Pose, Rig, Step
from .wiring import MAX_ACTION_MS, Settings, Wiring


class Profile(Settings):
    """`seconds` holds measured times by kind of step. Any other step takes what the firmware needs for it."""

    rig: str
    wiring: Wiring
    seconds: dict[str, Annotated[float, Field(ge=0, le=MAX_ACTION_MS / 1000)]] = Field(default={})

    @field_validator("rig")
    @classmethod
    def _known(cls, rig: str) -> str:
        if (name := next((name for name in RIGS if name.lower() == rig.lower()), None)) is None:
            raise InputError(f"There is no rig called {rig!r:.70}. Choose one of {', '.join(RIGS)}.")
        return name

    @model_validator(mode="after")
    def _can_make_every_step(self) -> Self:
        rig, pose = self.mechanics, {}
        for action in (*rig.start, *rig.load, *rig.release):
            self.wiring.seconds(action, pose)
            pose |= action.positions
        kinds = set()
        for pose, steps in self.poses():
            for step in steps:
                self.wiring.seconds(step.action, pose)
                kinds.add(step.kind)
        if unknown := self.seconds.keys() - kinds:
            raise ValueError(f"seconds.{min(unknown)} is no step of this rig: use {', '.join(sorted(kinds))}")
        return self

    @property
    def mechanics(self) -> Rig:
        return RIGS[self.rig](self.wiring)

    @property
    def loaded_pose(self) -> Pose:
        """Where the servos stand once the rig has taken hold of the cube."""
        rig = self.mechanics
        return {servo: str(at) for action in (*rig.start, *rig.load) for servo, at in action.positions.items()}

    def poses(self) -> Iterator[tuple[Pose, list[Step]]]:
        """Every pose that the rig can reach, the loaded one first, with the steps that it allows."""
        rig, found = self.mechanics, [self.loaded_pose]
        seen = {tuple(found[0].values())}
        for pose in found:
            steps = list(rig.steps(pose))
            yield pose, steps
            for step in steps:
                if (key := tuple((after := step.pose_after(pose)).values())) not in seen:
                    seen.add(key)
                    found.append(after)

    def time(self, step: Step, pose: Pose) -> float:
        """The predicted seconds for a step from this pose."""
        return self.seconds[step.kind] if step.kind in self.seconds else self.wiring.seconds(step.action, pose)


def preset(rig: str) -> Profile:
    """The profile of a rig that is wired to its usual board as the manual shows."""
    rig = Profile._known(rig)
    return Profile.model_construct(rig=rig, wiring=RIGS[rig].preset)
