"""A rig's profile as a file."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from ..robot import Profile, preset
from ..robot.rigs import RIGS
from ..robot.wiring import Board, Servo, Stepper, Wiring
from ..support import InputError
from . import documents
from .documents import BadKey, check_keys, checking, spelt

if TYPE_CHECKING:
    from ..vision.fixed import FixedView

_FOLDER = "rigs"
_HEADING = """A cubebot rig. Edit it freely: your comments survive `cubebot calibrate`, and `cubebot doctor` checks it.
For a stop button between a pin and ground, add a line such as: stop_pin = "A4"
"""
_COMMENTS = {
    "rig": ", ".join(RIGS),
    "board": "uno or mega",
    "enable_high": "true for stepper drivers that are on when EN is high",
    "conflicts": "motors that must never move together",
    "step": 'the driver\'s STEP, DIR and EN pins, such as 2 or "A0"',
    "reversed": "true if it turns its face anticlockwise when DIR is high",
    "full_steps": "in one turn of the face, gears included",
    "microsteps": "as the driver's jumpers are set",
    "steppers.speed": "degrees a second",
    "acceleration": "degrees a second squared",
    "steppers.overshoot": "degrees past the goal and back, against backlash",
    "positions": "microseconds of pulse: about ten make a degree",
    "limits": "no pulse is ever sent outside these",
    "servos.speed": "microseconds a second",
    "servos.overshoot": "microseconds past the goal and back, against backlash",
    "settle": "seconds for the horn to catch up",
    "seconds": "measured by `cubebot calibrate timing`: measure again after changing a speed",
    "camera": "found by `cubebot calibrate camera`: run that again if the camera moves",
    "source": "a camera's number, picamera, or a stream's URL",
    "delay": "seconds from the end of a move until the picture shows it",
    "seam": "a line of this contrast across a sticker means a layer is askew: raise it for worn stickers",
    "stickers": "in pixels, by the rig's side and the place on it",
}


def rig_names() -> list[str]:
    """The presets, then the saved profiles."""
    return list(dict.fromkeys([*RIGS, *documents.saved_names(_FOLDER)]))


def is_preset(name: str | Path) -> bool:
    return spelt(name, RIGS) in RIGS


def profile_path(name_or_path: str | Path) -> Path:
    if is_preset(name_or_path):
        raise InputError(f"{name_or_path} is a preset, which cannot be changed. Choose another name for the profile.")
    return documents.locate(name_or_path, _FOLDER)


def load_profile(name_or_path: str | Path) -> Profile:
    """A preset, or a saved profile by its name or path. An InputError names the file and the key at fault."""
    return load_rig(name_or_path)[0]


def load_rig(name_or_path: str | Path) -> tuple[Profile, FixedView | None]:
    """The profile, and what its camera sees if it has one."""
    if is_preset(name_or_path):
        return preset(str(name_or_path)), None
    path = profile_path(name_or_path)
    if not path.exists():
        raise InputError(
            f"There is no rig called {str(name_or_path)!r}. Choose one of {', '.join(rig_names())}, "
            "or make a profile with `cubebot calibrate rig`."
        )
    values = documents.read(path)
    with checking(path):
        check_keys(values, ["rig", *Wiring.model_fields, "seconds", "camera"], required=["rig", "board"])
        camera = values.pop("camera", None)
        profile = _profile(values)
    with checking(path, "camera"):
        return profile, None if camera is None else _camera(camera)


def save_profile(name_or_path: str | Path, profile: Profile, camera: FixedView | None = None) -> Path:
    """Write the file whole or not at all. It keeps its comments, and its camera unless another is given."""
    path, wiring = profile_path(name_or_path), profile.wiring.model_dump(mode="json")
    tables = {key: wiring.pop(key) or None for key in ("steppers", "servos")}
    values = {"rig": profile.rig, **wiring, **tables, "seconds": profile.seconds}
    if camera:
        values["camera"] = camera.model_dump(mode="json")
    documents.write(path, values, _HEADING, _comment)
    return path


def _comment(key: tuple[str, ...]) -> str | None:
    return _COMMENTS.get(f"{key[0]}.{key[-1]}") or _COMMENTS.get(key[-1])


def _profile(values: dict[str, Any]) -> Profile:
    rig, seconds = spelt(values.pop("rig"), RIGS), values.pop("seconds", {})
    if not isinstance(rig, str) or rig not in RIGS:
        raise BadKey("rig", f"it must be one of {', '.join(RIGS)}, not {rig!r:.40}")
    usual = RIGS[rig].preset
    _check_motors(values.get("steppers", {}), values.get("servos", {}), usual, lever=rig == "flipper")
    if isinstance(seconds, dict):
        seconds = {kind.lower(): each for kind, each in seconds.items()}
    values["board"] = spelt(values["board"], get_args(Board))
    if "conflicts" in values:
        values["conflicts"] = _respelt(values["conflicts"], [*values.get("steppers", ()), *values.get("servos", ())])
    return Profile(rig=rig, wiring=Wiring.model_validate({"conflicts": usual.conflicts} | values), seconds=seconds)


def _respelt(value: object, known: list[str]) -> object:
    return [_respelt(each, known) for each in value] if isinstance(value, list) else spelt(value, known)


def _camera(values: dict[str, Any]) -> FixedView:
    from ..vision.fixed import FixedView, Spot  # OpenCV loads only for a rig that has a camera
    from ..vision.fixed.view import PLACE_NAMES

    check_keys(values, FixedView.model_fields, "camera", required=["stickers"])
    check_keys(values["stickers"], PLACE_NAMES, "camera.stickers")
    for name, spot in values["stickers"].items():
        check_keys(spot, Spot.model_fields, f"camera.stickers.{name}")
    if "source" in values:
        values["source"] = spelt(values["source"], ["sim", "picamera"])
    return FixedView.model_validate(values)


def _check_motors(steppers: Mapping[str, Any], servos: Mapping[str, Any], usual: Wiring, *, lever: bool) -> None:
    """The names of motors and positions are keys too."""
    check_keys(steppers, usual.steppers, "steppers", required=usual.steppers)
    for name, stepper in steppers.items():
        check_keys(stepper, Stepper.model_fields, f"steppers.{name}")
    check_keys(servos, [*usual.servos, *["lever"] * lever], "servos", required=usual.servos)
    positions = {name: list(servo.positions) for name, servo in usual.servos.items()}
    if "lever" in servos:
        positions |= {"cover": ["closed", "open"], "lever": ["down", "flip"]}
    for name, servo in servos.items():
        check_keys(servo, Servo.model_fields, f"servos.{name}", required=["positions"])
        check_keys(servo["positions"], positions[name], f"servos.{name}.positions", required=positions[name])
