"""The profile that a calibration ends in."""

from ...calibration.profiles import load_profile
from ...robot.operator import Operator
from ...robot.profile_files import is_preset, profile_path
from ...support import PersonNeeded


class ProfileExists(PersonNeeded):
    advice = "Choose that profile to build on it, or save under another name."

    def __init__(self, name: str) -> None:
        super().__init__(f"The profile {name} exists, and is left as it is.")
        self.name = name


def destination(rig: str, name: str | None, person: Operator) -> str:
    """Where a calibration of `rig` is to be saved. Another profile is replaced only if the person says so."""
    name = name or (f"my-{rig}" if is_preset(rig) else rig)
    path = profile_path(name)
    if path.exists() and (is_preset(rig) or not path.samefile(profile_path(rig))):
        load_profile(name)  # one that cannot be read cannot be saved into either, and that is better known now
        try:
            may_replace = person.confirm(f"The profile {name} exists. Replace it with one made from {rig}?")
        except PersonNeeded:
            may_replace = False
        if not may_replace:
            raise ProfileExists(name)
    return name
