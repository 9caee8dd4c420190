"""The cube on the page while it is being scanned, painted or corrected."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...cube import FACES, STANDARD_SCHEME, IllegalCube, Scheme, State
from ...cube.geometry import FACE_WORDS, SIZES, sticker_name
from ...cube.state_text import NET_ORDER, name_faces, read_scheme, read_symbols
from ...support import InputError
from ...vision import Scan
from ...vision.reading import Reading


@dataclass(frozen=True, eq=False)
class Draft:
    """Stickers that need not make a cube yet. With a `scan`, that judges them; without, the cube's own rules do."""

    colours: tuple[str | None, ...] = (None,) * 54
    scan: Scan | None = None
    note: str = ""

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
        return cls.of_state(State.from_scramble(text, size))

    @classmethod
    def of_scan(cls, scan: Scan, note: str = "") -> Self:
        readings = tuple(replace(reading, image=None) for reading in scan.readings)  # undo would hoard the pictures
        return cls(scan.colours, replace(scan, readings=readings), note)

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

    def ready(self) -> tuple[State, Scheme]:
        if not (state := self.state):
            raise InputError("The cube is not settled yet. Finish scanning it, or correct its stickers.")
        colour_of = dict(zip(str(state), self.colours, strict=True))
        return state, Scheme(tuple(str(colour_of[face]) for face in FACES))

    @property
    def readings(self) -> Sequence[Reading]:
        """What more pictures would add to. A settled cube needs none, so they begin another."""
        return self.scan.readings if self.scan and not self.scan.sure else ()

    def painted(self, sticker: int, colour: str) -> "Draft":
        if sticker >= len(self.colours):
            raise InputError("This cube has no such sticker. Reload the page.")
        if self.scan and FACES[sticker // self.size**2] not in self.scan.missing:
            return self.of_scan(self.scan.corrected({sticker_name(sticker, self.size): colour}))
        colours = (*self.colours[:sticker], colour, *self.colours[sticker + 1 :])
        return Draft(colours, note=self.note if None in colours else "")

    def readings_without(self, face: str) -> list[Reading]:
        if not self.scan:
            raise InputError("This cube was not scanned, so there is no face to retake. Paint the stickers instead.")
        placed = zip(self.scan.readings, self.scan.placements, strict=True)
        return [reading for reading, place in placed if place and place.face != face]

    def accepted(self, candidate: int | None) -> "Draft":
        """The user vouches for a doubtful scan, as it is shown or as one of its candidates."""
        if not self.scan or not self.scan.state or (candidate or 0) >= max(1, len(self.scan.candidates)):
            raise InputError("There is no such cube to confirm. Correct the stickers first.")
        return Draft(self.scan.scheme.paint(self.scan.state if candidate is None else self.scan.candidates[candidate]))

    def view(self) -> dict[str, object]:
        scan, fault = self.scan, self._verdict if isinstance(self._verdict, IllegalCube) else None
        blanks = self.colours.count(None)
        problem = f"{blanks} sticker{' is' if blanks == 1 else 's are'} still blank." if blanks else str(fault or "")
        names = [sticker_name(at, self.size) for at in range(len(self.colours))]
        # A few doubtful stickers are easier to fix one by one than to find in several whole nets.
        tied = scan and not scan.retake and len(scan.candidates) > 1
        return {
            "colours": self.colours,
            "begun": any(self.colours),
            "ready": self.state is not None,
            "problem": scan.problem if scan else problem,
            "notes": [self.note, *(scan.notes if scan else ())],
            "faulty": fault.stickers if fault and not (scan and scan.state) else (),
            "doubtful": [names.index(name) for name in scan.doubtful] if scan else [],
            "unfinished": bool(self.readings),
            "seen_whole": bool(scan and not scan.missing),
            "can_accept": bool(scan and scan.state and not scan.sure),
            "candidates": [scan.scheme.paint(state) for state in scan.candidates] if scan and tied else [],
            "retake": scan and scan.retake,
            "faces": _faces_seen(scan) if scan else [],
        }


def _faces_seen(scan: Scan) -> list[dict[str, str]]:
    called = scan.scheme if scan.size == 3 else FACE_WORDS
    return [{"value": face, "label": f"{called[face].title()} face"} for face in FACES if face not in scan.missing]


def _colours_in(text: str, order: str) -> tuple[str, ...]:
    """Symbols that name colours keep them. Any others take the standard ones."""
    symbols, scheme = read_symbols(text, order), read_scheme(text, order) or STANDARD_SCHEME
    colour_of = {symbol: scheme[face] for face, symbol in name_faces(symbols).items()}
    return tuple(colour_of[symbol] for symbol in symbols)
