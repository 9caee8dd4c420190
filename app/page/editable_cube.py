"""The cube on the page while it is being scanned, painted or corrected."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...cube import FACES, STANDARD_SCHEME, GivenCube, IllegalCube, Scheme, State
from ...cube.geometry import FACE_WORDS, SIZES, sticker_name
from ...cube.state_text import NET_ORDER, name_faces, read_scheme, read_symbols
from ...support import InputError
from ...vision import Scan
from ..job.cube_now import CubeNow
from ..scan.session import ScanSession
from .wording import worded_doubt


@dataclass(frozen=True, eq=False)
class EditableCube:
    """Stickers that need not make a cube yet. With a `scan`, that judges them; without, the cube's own rules do."""

    colours: tuple[str | None, ...] = (None,) * 54
    scan: Scan | None = None
    note: str = ""
    has_centres: bool = True
    from_job: CubeNow | None = None  # where it came from there, along with what more the job knows of it
    followed: int = 0  # moves of a solution that are taken to have been made by hand, to get here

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
    def of_scramble(cls, text: str, size: int) -> Self:
        if not text.strip():
            raise InputError("There are no moves here. Write a scramble such as R U2 F'.")
        given = GivenCube.from_scramble(text, size)
        return cls.of_job(CubeNow.of(given.state, way_on=given.undoing))

    @classmethod
    def of_scan(cls, scanning: ScanSession) -> Self:
        if not (scan := scanning.scan):
            return cls()
        readings = tuple(replace(reading, image=None) for reading in scan.readings)  # undo would hoard the pictures
        return cls(scan.colours, replace(scan, readings=readings), " ".join(scanning.remarks), scan.scheme.has_centres)

    @classmethod
    def of_job(cls, cube: CubeNow, followed: int = 0) -> Self:
        note = "" if cube.state else "The robot has turned the cube, and the blank stickers are not known."
        return cls(
            tuple(cube.colours()), note=note, has_centres=cube.scheme.has_centres, from_job=cube, followed=followed
        )

    @classmethod
    def of_text(cls, text: str) -> Self:
        """A pasted state, even an impossible one, since the net is the best place to see what is wrong."""
        given = cls(_colours_in(text, FACES))
        if not given.state:
            with suppress(IllegalCube):
                other = cls(_colours_in(text, NET_ORDER), note=f"Its faces were read in the order {NET_ORDER}.")
                return other if other.state else given
        return given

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

    def painted(self, sticker: int, colour: str) -> "EditableCube":
        if sticker >= len(self.colours):
            raise InputError("This cube has no such sticker. Reload the page.")
        if self.scan and FACES[sticker // self.size**2] not in self.scan.missing:
            scanning = ScanSession(self.scan)
            scanning.paint(sticker, colour)
            return self.of_scan(scanning)
        colours = (*self.colours[:sticker], colour, *self.colours[sticker + 1 :])
        return EditableCube(colours, note=self.note if None in colours else "", has_centres=self.has_centres)

    def accepted(self, candidate: int | None) -> "EditableCube":
        """The user confirms a scan, as it is shown or as one of its candidates. The pictures have no more say."""
        if not self.scan:
            raise InputError("There is no such cube to confirm. Correct the stickers first.")
        return EditableCube(ScanSession(self.scan).confirm(candidate).colours, has_centres=self.has_centres)

    def view(self) -> dict[str, object]:
        scan, fault = self.scan, self._verdict if isinstance(self._verdict, IllegalCube) else None
        blanks = self.colours.count(None)
        problem = f"{blanks} sticker{' is' if blanks == 1 else 's are'} still blank." if blanks else str(fault or "")
        names = [sticker_name(at, self.size) for at in range(len(self.colours))]
        candidates = ScanSession(scan).candidates_to_choose_from
        return {
            "colours": self.colours,
            "begun": any(self.colours),
            "ready": self.state is not None,
            "problem": " ".join(map(worded_doubt, scan.doubts)) if scan else problem,
            "notes": [self.note, *(scan.notes if scan else ())],
            "faulty": fault.stickers if fault and not (scan and scan.state) else (),
            "doubtful": [names.index(name) for name in scan.doubtful] if scan else [],
            "unfinished": self.unfinished,
            "seen_whole": bool(scan and not scan.missing),
            "can_accept": bool(scan and scan.state and not scan.sure),
            "candidates": [scan.scheme.paint(state) for state in candidates] if scan else [],
            "capless": self.size == 3 and not self.has_centres and not (scan and scan.missing),
            "followed": self.followed,
            "retake": scan and scan.retake,
            "faces": _faces_seen(scan) if scan else [],
        }


def _faces_seen(scan: Scan) -> list[dict[str, str]]:
    called = scan.scheme if scan.size == 3 and scan.scheme.has_centres else FACE_WORDS
    return [{"value": face, "label": f"{called[face].title()} face"} for face in FACES if face not in scan.missing]


def _colours_in(text: str, order: str) -> tuple[str, ...]:
    """Symbols that name colours keep them. Any others take the standard ones."""
    symbols, scheme = read_symbols(text, order), read_scheme(text, order) or STANDARD_SCHEME
    colour_of = {symbol: scheme[face] for face, symbol in name_faces(symbols).items()}
    return tuple(colour_of[symbol] for symbol in symbols)
