"""Which robot a run is for: the one that the user names, or the one that left a run unfinished."""

from collections.abc import Mapping
from datetime import datetime

from pydantic import ValidationError

from ...robot import Profile, preset
from ...robot.joining import join
from ...robot.journal import Unfinished
from ...robot.journals import all_unfinished, runs_to_resume
from ...robot.operator import Operator
from ...robot.profile_files import is_preset, lasting_name, profile_path
from ...support import InputError
from ..setup import Setup, Sources
from .notes import Notes

DEFAULT_RIG = "six-motor"


class NothingToResume(InputError):
    advice = "Start a new run."

    def __init__(self, elsewhere: list[Unfinished]) -> None:
        others = "".join(f" Another robot has one: {described(run)}." for run in elsewhere)
        super().__init__(f"There is no unfinished run of this robot to resume.{others}")
        self.elsewhere = elsewhere


def choose_robot(
    rig: str | None,
    port: str,
    camera: Sources,
    controller: str | None,
    settings: Mapping[str, object],
    *,
    resume: bool,
    person: Operator,
) -> tuple[Setup, Unfinished | None]:
    """The robot for a run and, to `resume`, the run that it left. What the user has not named is as in that run."""
    runs = runs_to_resume(join(port), rig and lasting_name(rig)) if resume else []
    if len(runs) > 1:
        person.tell("This board cannot be told from the others that have left a run unfinished.")
        runs = [runs[person.choose("Which was this robot's?", list(map(described, runs)))]]
    if runs:
        person.tell(f"Resuming {_which_run(runs[0])}. {runs[0].report}")
        return setup_to_resume(runs[0], port, rig, camera, controller, settings), runs[0]
    setup = Setup(rig or DEFAULT_RIG, port, camera, controller, settings=settings)
    if resume and not setup.cameras:  # a rig that broke off while it was looking has no journal, but can look again
        raise NothingToResume(all_unfinished(setup.port))
    return setup, None


def described(run: Unfinished) -> str:
    return f"{_which_run(run)}, with {run.done} of {len(run.actions)} actions done"


def _which_run(run: Unfinished) -> str:
    when = datetime.fromtimestamp(run.path.stat().st_mtime)
    where = f" on {run.robot.port}" if run.robot else ""
    return f"{run.notes.get('rig', run.rig)}{where} from {when:%H:%M, %d %B}"


def setup_to_resume(
    broken: Unfinished,
    port: str,
    rig: str | None = None,
    camera: Sources = None,
    controller: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Setup:
    """As it was for that run, except for what is given. The profile's file comes first, as it may have been mended."""
    notes = Notes.of(broken)
    camera, controller = camera or notes.camera, controller or notes.controller
    is_the_same_controller = (controller or "").lower() == (notes.controller or "").lower()
    settings = {**(notes.settings if is_the_same_controller else {}), **(settings or {})}
    has_file = "rig" in broken.notes and (is_preset(notes.rig) or profile_path(notes.rig).exists())
    if rig or has_file or not broken.profile:
        return Setup(rig or notes.rig, port, camera, controller, settings=settings)
    try:
        copy = Profile.model_validate(broken.profile)
    except ValidationError:
        raise InputError("Cannot resume: the journal's copy of the profile is damaged. Name the robot's rig.") from None
    # The copy has no camera's calibration, so the operator says which cube it is.
    return Setup(notes.rig, port, None, controller, None if copy == preset(copy.rig) else copy, settings)
