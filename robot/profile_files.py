"""Finding a rig's profile by its name, and reading its file. calibration/profiles.py writes it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import field_validator

from ..support import InputError, documents
from ..support.arguments import wrong_type
from ..support.documents import OpenSettings, checked, table_of
from ..support.settings import Settings, spelt
from .controllers import CONTROLLERS, NATIVE
from .motors import Motors
from .profile import Profile, preset, preset_names
from .rigs import RIGS

_FOLDER = "rigs"

ProfileLike = Profile | str | Path


def as_profile(given: ProfileLike) -> Profile:
    """A profile, or the one that `--rig` would find by this name or path."""
    return given if isinstance(given, Profile) else read_profile(given)[0]


def read_profile(name_or_path: str | Path) -> tuple[Profile, object]:
    """The profile, and the unchecked table of its camera, or None."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise wrong_type("The rig", name_or_path, 'a name such as "six-motor", or the path of a profile')
    if is_preset(name_or_path):
        return preset(str(name_or_path)), None
    path = profile_path(name_or_path)
    if not path.exists():
        raise InputError(
            f"There is no rig called {str(name_or_path)!r}. Choose one of {', '.join(rig_names())}, "
            "or make a profile with `cubebot calibrate rig`."
        )
    file = checked(_File, documents.read(path), path)
    return _profile(file, path), file.camera


def rig_names() -> list[str]:
    """The presets, then the saved profiles."""
    return list(dict.fromkeys([*preset_names(), *documents.saved_names(_FOLDER)]))


def is_preset(name: str | Path) -> bool:
    """A profile that its owner has named after a well-known robot comes before that robot's preset."""
    if spelt(name, RIGS) in RIGS:
        return True
    return spelt(name, preset_names()) in preset_names() and not profile_path(name).exists()


def profile_path(name_or_path: str | Path) -> Path:
    if spelt(name_or_path, RIGS) in RIGS:
        raise InputError(f"{name_or_path} is a preset, which cannot be changed. Choose another name for the profile.")
    return documents.locate(name_or_path, _FOLDER)


def lasting_name(name_or_path: str | Path) -> str:
    """What a profile is called from any folder, and however it was typed."""
    if is_preset(name_or_path):
        return spelt(str(name_or_path), preset_names())
    return str(profile_path(name_or_path).resolve())


class _File(OpenSettings):
    """The keys that every profile may have. Any others are its controller's."""

    rig: str
    controller: str = NATIVE
    steppers: dict[str, Any] | None = None
    servos: dict[str, Any] | None = None
    conflicts: Any = None
    seconds: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies it
    cube_size: Any = None
    camera: Any = None

    _known_controller = field_validator("controller")(lambda name: CONTROLLERS.name(name))

    @field_validator("rig")
    @classmethod
    def _a_kind_of_rig(cls, name: str) -> str:
        if (robot := spelt(name, preset_names())) in preset_names() and robot not in RIGS:
            raise ValueError(
                f"{robot} is a whole robot, whose kind of rig is {preset(robot).rig}. "
                f"For a file to start from, run `cubebot calibrate rig --rig {robot} --copy`"
            )
        return RIGS.name(name)


def _profile(file: _File, path: Path) -> Profile:
    """Where the file leaves out the motors or their conflicts, they are the rig's usual ones."""
    rig, named = RIGS[file.rig], [*(file.steppers or ()), *(file.servos or ())]
    usual, axes = rig.variant(named).bare(), rig.axes(named)
    given = usual.model_dump()
    for name in file.steppers or ():
        given["servos"].pop(spelt(name, axes), None)
    given |= file.model_dump(include=set(Motors.model_fields), exclude_none=True)
    motors = checked(_motors_model(usual, axes), given, path).model_dump(by_alias=True, exclude_unset=True)
    if missing := [name for name in axes if name not in motors["steppers"] | motors["servos"]]:
        raise InputError(f"{path}: servos.{missing[0]}: it is missing, and is no stepper either. Correct the file.")
    wiring = checked(CONTROLLERS[file.controller].wiring_model, motors | (file.model_extra or {}), path)
    seconds = {kind.lower(): each for kind, each in file.seconds.items()}
    values = {"rig": file.rig, "controller": file.controller, "wiring": wiring, "seconds": seconds}
    return checked(Profile, values | {"cube_size": file.cube_size}, path)


def _motors_model(usual: Motors, axes: Mapping[str, tuple[str, ...]]) -> type[Settings]:
    """The names of a rig's motors, and of their positions, are keys too. The rig itself says what an axis lacks."""
    steppers: dict[str, Any] = dict.fromkeys(usual.steppers, Any)
    servos = {
        name: table_of({"positions": table_of(dict.fromkeys(servo.positions, Any))}, open_ended=True)
        for name, servo in usual.servos.items()
    }
    for name, known in axes.items():
        positions = table_of(dict.fromkeys(known, Any), optional=known)
        steppers[name] = servos[name] = table_of({"positions": positions}, open_ended=True, optional=["positions"])
    tables = {"steppers": table_of(steppers, optional=axes), "servos": table_of(servos, optional=axes)}
    return table_of(tables, open_ended=True)
