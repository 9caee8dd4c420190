"""The cube on the page while it is being scanned, painted or corrected."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from ...cube import FACES, STANDARD_SCHEME, IllegalCube, Scheme, State
from ...cube.geometry import FACE_WORDS, SIZES, sticker_name
from ...support import InputError
from ...vision import Scan
from ...vision.edits import stickers_of
from ...vision.retaking import awaited
from ..job.cube_now import CubeNow
from ..scan.session import ScanSession
from .drawing import thumbnail
from .wording import worded_doubt, worded_fault

_NOT_SCANNED: dict[str, object] = {
    "doubtful": [],
    "seen_whole": False,
    "can_accept": False,
    "retake": None,
    "faces": [],
    "awaited": [],
    "photos": [],
}


@dataclass(frozen=True, eq=False)
class EditableCube:
    """Stickers that need not make a cube yet. With a `scan`, that judges them; without, the cube's own rules do."""

    colours: tuple[str | None, ...] = (None,) * 54
    scan: Scan | None = None
    note: str = ""
    has_centres: bool = True
    from_job: CubeNow | None = None  # where it came from there, along with what more the job knows of it
    followed: int = 0  # moves of a solution that are taken to have been made by hand, to get here
    thumbnails: Mapping[str, str] = field(default_factory=dict)  # of the scan's photos, by name
    meanings: tuple["EditableCube", ...] = ()  # of a pasted text that is several cubes, until the user has chosen

    @classmethod
    def blank(cls, size: int, scheme: Scheme = STANDARD_SCHEME) -> Self:
        """Only a 3x3's centres, to show which way up to hold it."""
        solved = scheme.paint(State.solved(size))
        centres = tuple(colour if size == 3 and at % 9 == 4 else None for at, colour in enumerate(solved))
        return cls(centres, note="This is your cube unfolded, the front in the middle.")

    @classmethod
    def of_state(cls, state: State) -> Self:
        return cls(STANDARD_SCHEME.paint(state))

    @classmethod
    def of_job(cls, cube: CubeNow, followed: int = 0) -> Self:
        note = "" if cube.state else "The robot has turned the cube, and the blank stickers are not known."
        return cls(
            tuple(cube.colours()), note=note, has_centres=cube.scheme.has_centres, from_job=cube, followed=followed
        )

    @property
    def size(self) -> int:
        return SIZES[len(self.colours)]

    @cached_property
    def _verdict(self) -> State | IllegalCube | None:
        try:
            return None if None in self.colours else State.from_colours([str(colour) for colour in self.colours])
        except IllegalCube as fault:
            return fault

    @property
    def state(self) -> State | None:
        """The cube, once nothing about it is in doubt."""
        if self.meanings:
            return None
        if self.scan:
            return self.scan.state if self.scan.sure else None
        return self._verdict if isinstance(self._verdict, State) else None

    @cached_property
    def now(self) -> CubeNow:
        """What these stickers tell the job."""
        if self.from_job or not (state := self.state):
            return self.from_job or CubeNow()
        colour_of = dict(zip(str(state), self.colours, strict=True))
        return CubeNow.of(state, Scheme(tuple(str(colour_of[face]) for face in FACES), has_centres=self.has_centres))

    @property
    def unfinished(self) -> bool:
        """Whether more pictures would add to it. A settled cube needs none, so they begin another."""
        return bool(self.scan and not self.scan.sure)

    def rescanned(self, scanning: ScanSession) -> "EditableCube":
        """What this session has made of the scan, or the one that it has begun instead."""
        if not (scan := scanning.scan):
            return EditableCube()
        thumbnails = {}
        for name in dict.fromkeys(reading.source for reading in scan.readings if reading.source):
            own = [reading for reading in scan.readings if reading.source == name]
            photo, faces = own[0].image, [reading.face for reading in own if reading.face]
            thumbnails[name] = self.thumbnails[name] if photo is None else thumbnail(photo, faces)
        readings = tuple(replace(reading, image=None) for reading in scan.readings)  # undo would hoard the pictures
        scan, note = replace(scan, readings=readings), " ".join(scanning.remarks)
        return EditableCube(scan.colours, scan, note, scan.scheme.has_centres, thumbnails=thumbnails)

    def painted(self, sticker: int, colour: str) -> "EditableCube":
        if sticker >= len(self.colours):
            raise InputError("This cube has no such sticker. Reload the page.")
        if self.scan:
            scanning = ScanSession(self.scan)
            scanning.paint(sticker, colour)
            return self.rescanned(scanning)
        colours = (*self.colours[:sticker], colour, *self.colours[sticker + 1 :])
        return EditableCube(colours, note=self.note if None in colours else "", has_centres=self.has_centres)

    def accepted(self, candidate: int | None) -> "EditableCube":
        """The user confirms a scan, as it is shown or as one of its candidates. To do so twice is no fault."""
        if self.state:
            return self
        if candidate is not None and candidate < len(self.meanings):
            return self.meanings[candidate]
        if not self.scan:
            raise InputError("There is no such cube to confirm. Correct the stickers first.")
        scanning = ScanSession(self.scan)
        scanning.confirm(candidate)
        return self.rescanned(scanning)

    def view(self) -> dict[str, object]:
        fault = self._verdict if isinstance(self._verdict, IllegalCube) else None
        view = {
            "colours": self.colours,
            "begun": any(self.colours),
            "ready": self.state is not None,
            "problem": self._problem(),
            "notes": [self.note, *(self.scan.notes if self.scan else ())],
            "faulty": fault.stickers if fault and not (self.scan and self.scan.state) else (),
            "candidates": [meaning.colours for meaning in self.meanings],
            "unfinished": self.unfinished,
            "capless": self.size == 3 and not self.has_centres and not (self.scan and self.scan.missing),
            "followed": self.followed,
        }
        return view | (self._scan_view(self.scan) if self.scan else _NOT_SCANNED)

    def _scan_view(self, scan: Scan) -> dict[str, object]:
        used = {reading.source for reading, place in zip(scan.readings, scan.placements, strict=True) if place}
        return {
            "doubtful": [at for at in range(len(self.colours)) if sticker_name(at, self.size) in scan.doubtful],
            "seen_whole": not scan.missing,
            "can_accept": bool(scan.state and not scan.sure),
            "candidates": [scan.scheme.paint(state) for state in ScanSession(scan).candidates_to_choose_from],
            "retake": scan.retake,
            "faces": [{"value": face, "label": _label(scan, face)} for face in FACES if face not in scan.missing],
            "awaited": [
                {"label": _label(scan, face), "first": stickers_of(face, self.size).start, "colours": was}
                for face, was in awaited(scan).items()
            ],
            "photos": [{"name": name, "picture": url, "used": name in used} for name, url in self.thumbnails.items()],
        }

    def _problem(self) -> str:
        if self.meanings:
            return "Programs list a cube's stickers in different orders, and this text fits more than one."
        blanks = self.colours.count(None)
        fault = worded_fault(self._verdict, self.colours) if isinstance(self._verdict, IllegalCube) else ""
        if self.scan and blanks == len(self.scan.missing) * self.size**2:  # no blank face is being painted
            return " ".join(worded_doubt(doubt, fault) for doubt in self.scan.doubts)
        if fault:
            return fault
        return f"{blanks} sticker{' is' if blanks == 1 else 's are'} still blank." if blanks else ""


def _label(scan: Scan, face: str) -> str:
    called = scan.scheme if scan.size % 2 and scan.scheme.has_centres else FACE_WORDS
    return f"{called[face].title()} face"
