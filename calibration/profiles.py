"""A rig's profile as a file, with its cameras. robot/profile_files.py finds the file and reads the rig."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..robot import Profile
from ..robot.controllers import NATIVE
from ..robot.profile_files import ProfileLike, as_profile, profile_path, read_profile
from ..support import InputError, documents
from ..support.documents import checked

if TYPE_CHECKING:
    from ..vision.fixed import FixedView

MAX_CAMERAS = 6

_HEADING = """A cubebot rig. Edit it freely: your comments survive `cubebot calibrate`, and `cubebot doctor` checks it.
For a stop button between a pin and ground, add a line such as: stop_pin = "A4"
"""
_COMMENTS = {
    "rig": "six-motor, five-motor, four-gripper, two-gripper or flipper",
    "cube_size": "2 for a 2x2, or 3 for a 3x3",
    "controller": "how actions reach the motors",
    "board": "uno, nano, mega, leonardo, r4, esp32, pico or pi",
    "enable_high": "true for stepper drivers that are on when EN is high",
    "overlap": "degrees before its neighbour's end at which a turn may start",
    "reverse_overlap": "the same, for a turn that pushes its neighbour back",
    "conflicts": "motors that must never move together",
    "step": 'the driver\'s STEP, DIR and EN pins, such as 2 or "A0"',
    "reversed": "true if it turns its face anticlockwise when DIR is high",
    "full_steps": "in one turn of the face, gears included",
    "microsteps": "as the driver's jumpers are set",
    "steppers.speed": "degrees a second",
    "acceleration": "degrees a second squared",
    "steppers.overshoot": "degrees past the goal and back, against backlash",
    "steppers.positions": "degrees of its shaft, after any gears",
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


def load_profile(name_or_path: str | Path) -> Profile:
    """A preset, or a saved profile by its name or path. An InputError names the file and the key at fault."""
    return load_rig(name_or_path)[0]


def load_rig(name_or_path: str | Path) -> tuple[Profile, tuple[FixedView, ...]]:
    """The profile, and what each of its cameras sees. The file has one `[camera]`, or several `[[camera]]`."""
    profile, tables = read_profile(name_or_path)
    if tables is None:
        return profile, ()

    from ..vision.fixed import FixedView  # OpenCV loads only for a rig that has a camera

    path = profile_path(name_or_path)
    if not isinstance(tables, list):
        return profile, (checked(FixedView, tables, path, "camera"),)
    if len(tables) > MAX_CAMERAS:
        raise InputError(f"{path}: camera: a rig can have up to {MAX_CAMERAS}, not {len(tables)}. Correct the file.")
    return profile, tuple(checked(FixedView, each, path, f"camera {number}") for number, each in enumerate(tables, 1))


def save_profile(
    name_or_path: str | Path, profile: ProfileLike, camera: FixedView | Sequence[FixedView] | None = None
) -> Path:
    """Write the file whole or not at all. It keeps its comments, and its cameras unless others are given."""
    profile = as_profile(profile)
    path, wiring = profile_path(name_or_path), profile.wiring.model_dump(mode="json")
    motors = {key: wiring.pop(key) or None for key in ("conflicts", "steppers", "servos")}
    motors["conflicts"] = motors["conflicts"] or []  # left out, they would be the rig's usual ones
    controller = None if profile.controller == NATIVE else profile.controller
    kind = {"rig": profile.rig, "cube_size": profile.cube_size, "controller": controller}
    values = {**kind, **wiring, **motors, "seconds": profile.seconds}
    if camera:
        tables = [view.model_dump(mode="json") for view in (camera if isinstance(camera, Sequence) else [camera])]
        values["camera"] = tables if len(tables) > 1 else tables[0]
    documents.write(path, values, _HEADING, _comment)
    return path


def _comment(key: tuple[str, ...]) -> str | None:
    return _COMMENTS.get(f"{key[0]}.{key[-1]}") or _COMMENTS.get(key[-1])
