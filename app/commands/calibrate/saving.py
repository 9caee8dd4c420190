"""The file that a calibration ends in."""

from pathlib import Path

from ....calibration.profiles import is_preset, load_profile, profile_path
from ....support import PersonNeeded
from ...terminal import confirm, tell


def destination(rig: str, name: str | None) -> str:
    """Where a calibration of `rig` is to be saved. Another profile is replaced only if the user says so."""
    name = name or (f"my-{rig}" if is_preset(rig) else rig)
    path = profile_path(name)
    if path.exists() and (is_preset(rig) or not path.samefile(profile_path(rig))):
        load_profile(name)  # one that cannot be read cannot be saved into either, and that is better known now
        instead = f"To build on it, use --rig {name}. To keep it, choose another --name."
        if not confirm(f"The profile {name} exists. Replace it with one made from {rig}?", instead):
            raise PersonNeeded(instead)
    return name


def saved(path: Path, next_step: str) -> None:
    print(path)
    tell(f"Saved. Next: {next_step}")
