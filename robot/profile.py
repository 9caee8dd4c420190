"""One particular robot: its kind of rig, its controller, its motors and its measured times."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, ValidationError, ValidationInfo, field_validator, model_validator

from ..cube import State
from ..support import InputError
from ..support.settings import Settings, spelt
from .controllers import CONTROLLERS, NATIVE
from .motors import Motors
from .overlap import overlaps, why_no_overlap
from .rigs import RIGS, Pose, Rig, Step

_LONGEST_STEP_SECONDS = 30


class Profile(Settings):
    """`wiring` holds the motors, along with whatever the controller needs to know, such as their pins.

    `seconds` holds measured times by kind of step. Any other step takes what its motors need at their speeds.
    `cube_size` is the one size that it was built for, if its kind of rig comes in more.
    """

    rig: str
    controller: str = NATIVE
    wiring: SerializeAsAny[Motors]
    seconds: dict[str, Annotated[float, Field(ge=0, le=_LONGEST_STEP_SECONDS)]] = Field(default={})
    cube_size: Literal[2, 3] | None = None

    _known_rig = field_validator("rig")(lambda name: RIGS.name(name))
    _known_controller = field_validator("controller")(lambda name: CONTROLLERS.name(name))

    @field_validator("wiring", mode="before")
    @classmethod
    def _as_the_controller_wants_it(cls, wiring: Any, info: ValidationInfo) -> Motors:  # noqa: ANN401
        return CONTROLLERS[info.data.get("controller", NATIVE)].wiring_model.model_validate(wiring)

    @model_validator(mode="after")
    def _can_make_every_step(self) -> Self:
        rig, pose = self.mechanics, {}
        if self.cube_size and self.cube_size not in rig.cube_sizes:
            raise ValueError(f"cube_size: the {self.rig} rig cannot hold a {self.cube_size}x{self.cube_size}")
        if overlaps(self.wiring) and (reason := why_no_overlap(rig)):
            raise ValueError(f"overlap: {reason}")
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
    def cube_sizes(self) -> tuple[int, ...]:
        """Those that it can hold. The first is meant where only moves are given."""
        return (self.cube_size,) if self.cube_size else RIGS[self.rig].cube_sizes

    def check_holds(self, cube: State) -> None:
        if cube.size not in self.cube_sizes:
            raise InputError(
                f"This {self.rig} rig cannot hold a {cube.size}x{cube.size}. "
                "`cubebot solve` gives the moves to make by hand."
            )

    @property
    def loaded_pose(self) -> Pose:
        """Where the motors stand once the rig has taken hold of the cube."""
        rig = self.mechanics
        servos = {servo: str(at) for action in (*rig.start, *rig.load) for servo, at in action.positions.items()}
        return {**servos, **rig.set_by_hand}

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

    def with_wiring(self, wiring: Motors) -> "Profile":
        """The same robot with other settings, checked afresh. Its measured times are kept only if none has changed."""
        if wiring == self.wiring:
            return self
        return Profile.model_validate(self.model_dump() | {"wiring": wiring.model_dump(), "seconds": {}})

    def time(self, step: Step, pose: Pose) -> float:
        """The predicted seconds for a step from this pose."""
        return self.seconds[step.kind] if step.kind in self.seconds else self.wiring.seconds(step.action, pose)


def preset(rig: str) -> Profile:
    """The profile of a kind of rig, wired to its usual board as the manual shows, or that of a well-known robot."""
    name = spelt(rig, preset_names())
    if name in RIGS:
        return with_usual_wiring(name, NATIVE)
    if name not in _robots():
        raise InputError(f"There is no rig called {rig!r:.70}. Choose one of {', '.join(preset_names())}.")
    return _robot(name)


def preset_names() -> list[str]:
    """The kinds of rig, then the well-known robots."""
    return list(dict.fromkeys([*RIGS, *_robots()]))


@cache
def _robots() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("presets.toml").read_text(encoding="utf-8"))


@cache
def _robot(name: str) -> Profile:
    values = _robots()[name]
    wiring = values["wiring"]
    usual = RIGS[values["rig"]].variant([*wiring.get("steppers", ()), *wiring.get("servos", ())])
    conflicts = (*usual.conflicts, *wiring.get("conflicts", ()))
    return Profile.model_validate(values | {"wiring": wiring | {"conflicts": conflicts}})


def with_usual_wiring(rig: str, controller: str, motors: Motors | None = None) -> Profile:
    """A rig on a controller, with that controller's default settings. Without `motors`, it has the rig's own."""
    rig, controller = RIGS.name(rig), CONTROLLERS.name(controller)
    try:
        wiring = CONTROLLERS[controller].usual_wiring(motors or RIGS[rig].preset)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"The controller {controller} has no usual settings for the rig {rig} "
            f"({'.'.join(map(str, first['loc']))}: {first['msg']}). Give them in a profile."
        ) from None
    return Profile.model_construct(rig=rig, controller=controller, wiring=wiring)
