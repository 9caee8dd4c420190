"""`cubebot calibrate import`."""

from pathlib import Path
from typing import Annotated

import typer

from ....support import InputError, read_text
from ...options import Name


def import_settings(
    settings: Annotated[str, typer.Argument(help="Its servo settings file, or the current_settings(...) line itself.")],
    rig: Annotated[
        str | None, typer.Option(help="The preset or profile with its pins. By default, as the settings show.")
    ] = None,
    name: Name = None,
) -> None:
    """Make a profile from a CUBOTino's own settings, so that there is nothing to calibrate again."""
    from ....calibration.cubotino import MAX_CHARACTERS, read_settings
    from ....calibration.profiles import load_rig, save_profile
    from ...setting_up.saving import destination
    from ...terminal.operator import TerminalOperator
    from .saving import saved

    is_the_line = "(" in settings and settings.count(",") > 1 and "/" not in settings and "\\" not in settings
    if is_the_line:
        found = read_settings(settings)
    else:
        text = read_text(settings, MAX_CHARACTERS)
        try:
            found = read_settings(text, Path(settings).name)
        except InputError as error:
            raise InputError(f"{settings}: {error}") from None
    if not (rig := rig or found.preset):
        raise InputError(
            "The file does not say which CUBOTino it is for, and their pins differ. "
            "Add --rig cubotino-top, --rig cubotino-micro or --rig cubotino-pocket"
        )
    profile, cameras = load_rig(rig)
    profile = found.applied_to(profile)
    name = destination(rig, name, TerminalOperator(has_yes_flag=False))
    saved(save_profile(name, profile, cameras), f"cubebot run --rig {name}")
