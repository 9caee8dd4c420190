"""What a job adds to the robot's journal, so that another process can finish it."""

from typing import Self

from pydantic import BaseModel, ValidationError

from ...cube import COLOURS, Scheme
from ...robot.journal import Unfinished
from ...support import InputError


class Notes(BaseModel):
    rig: str  # a preset's name, or the whole path of a profile
    scheme: tuple[str, ...] = COLOURS
    has_centres: bool = True
    camera: str | list[str] | None = None  # a list if there are several
    controller: str | None = None
    settings: dict[str, object] = {}  # the controller's flags
    in_stages: bool = False  # the plan is one stage of the beginner's method, so its target is not the run's

    @classmethod
    def of(cls, broken: Unfinished) -> Self:
        """A run from Python leaves none."""
        try:
            notes = cls.model_validate({"rig": broken.rig, **broken.notes})
        except ValidationError:
            notes = None
        if not notes or sorted(notes.scheme) != sorted(COLOURS):
            raise InputError("Cannot resume: the journal's notes are damaged. Square the layers, and start a new run.")
        return notes

    @property
    def loaded(self) -> Scheme:
        return Scheme(self.scheme, has_centres=self.has_centres)
