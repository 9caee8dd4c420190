"""Measuring how long each action takes."""

from pathlib import Path

from ...calibration.overlap import find_overlap
from ...calibration.profiles import load_rig, save_profile
from ...calibration.timing import find_speeds, measure
from ...robot import Profile
from ...support import InputError
from ..rig.session import RigSession


def calibrate_timing(session: RigSession, name: str, *, faster: bool) -> tuple[Path, Profile]:
    """With `faster`, the steppers' speed is first raised until they slip, and then the overlap of their turns."""
    setup = session.setup
    if faster and not setup.profile.wiring.steppers:
        raise InputError(
            "Only steppers can be sped up. A servo has its own top speed: set `speed` in the profile to that."
        )
    if faster and setup.profile.mechanics.set_by_hand:
        raise InputError(
            "Only steppers on the centres can be sped up, as a slip could wreck a gripper or a cover. "
            "Raise `speed` in the profile a little at a time instead."
        )
    with session:
        session.check_wiring()
        if faster:
            find_speeds(session.robot, session.operator)
            find_overlap(session.robot, session.operator)
        profile = measure(session.robot, session.operator)
    for kind, seconds in profile.seconds.items():
        session.operator.tell(f"  {kind.replace('_', ' '):<16}{seconds:6.3f} s")
    return save_profile(name, profile, load_rig(setup.rig)[1]), profile
