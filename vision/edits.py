"""What follows from a net that a person has edited.

A person's correction is law. Once they have touched a net it is edited as it lies, and checked against the cube's
rules. The classifier may then lift a doubt, but it colours no sticker.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ..cube import FACES, IllegalCube, Scheme, State
from ..cube.geometry import SIZES, sticker_name
from .doubts import Doubt, FacesMissing, ImpossibleCube, Retake, TooLittleSeen, UnclearStickers

Colours = Sequence[str | None]  # of a net, with None for a blank sticker


@dataclass(frozen=True)
class Evidence:
    """What the pictures said of a net. It outlasts the edits, on whose way the cube is often impossible."""

    unclear: frozenset[int] = frozenset()  # stickers that the pictures left open, and that nobody has set since
    doubts: tuple[Doubt, ...] = ()  # those that hold whenever the net is a real cube
    was_whole: bool = True  # so its faces have been turned to fit, and do not lie as their pictures have them
    was_real: bool = True
    retaken: Mapping[str, Colours] = field(default_factory=dict)  # faces that await a new picture, as they were

    def settling(self, stickers: Iterable[int]) -> Self:
        """A doubt about stickers lasts until the last of them is settled."""
        unclear = self.unclear.difference(stickers)
        return replace(self, unclear=unclear, doubts=() if self.unclear and not unclear else self.doubts)


class Verdict(NamedTuple):
    """The fields are those of `Scan`, which explains them."""

    scheme: Scheme
    doubts: tuple[Doubt, ...]
    doubtful: tuple[str, ...]
    state: State | None = None
    missing: tuple[str, ...] = ()

    @property
    def retake(self) -> str | None:
        retakes = [retake for doubt in self.doubts if (retake := getattr(doubt, "retake", None))]
        return retakes[-1].face if retakes else None


def judge(colours: Colours, scheme: Scheme, evidence: Evidence) -> Verdict:
    size = SIZES[len(colours)]
    unclear = sticker_names(evidence.unclear, size)
    if missing := tuple(face for face in FACES if not all(colours[at] for at in stickers_of(face, size))):
        centres = tuple(scheme[face] for face in missing if size % 2 and scheme.has_centres)
        return Verdict(scheme, (FacesMissing(missing, centres, evidence.was_whole),), unclear, missing=missing)

    cube = cube_or_fault(colours, scheme)
    if isinstance(cube, IllegalCube):
        marked = evidence.unclear.union(cube.stickers)
        doubt = ImpossibleCube(cube.cause, str(cube), sticker_names(marked, size), _retake(marked, size, scheme))
        return Verdict(scheme, (doubt,), doubt.stickers)

    colour_of = dict(zip(str(cube), map(str, colours), strict=True))
    scheme = Scheme(tuple(colour_of[face] for face in FACES), has_centres=scheme.has_centres)
    doubts = evidence.doubts
    if retake := _retake(evidence.unclear, size, scheme):
        doubts = tuple(
            replace(doubt, stickers=unclear, retake=retake)
            if isinstance(doubt, UnclearStickers | TooLittleSeen)
            else doubt
            for doubt in doubts or [UnclearStickers(unclear, retake)]
        )
    return Verdict(scheme, doubts, unclear, cube)


def cube_or_fault(colours: Colours, scheme: Scheme) -> State | IllegalCube:
    """The cube that a whole net shows, or why there is none."""
    if SIZES[len(colours)] % 2 == 0:  # no fixed centres name its faces, so they keep their names if they can
        with suppress(IllegalCube):
            return State("".join(FACES[scheme.colours.index(str(colour))] for colour in colours))
    try:
        return State.from_colours([str(colour) for colour in colours])
    except IllegalCube as fault:
        return fault


def stickers_of(face: str, size: int) -> range:
    first = FACES.index(face) * size**2
    return range(first, first + size**2)


def sticker_names(stickers: Iterable[int], size: int) -> tuple[str, ...]:
    return tuple(sticker_name(sticker, size) for sticker in sorted(stickers))


def _retake(stickers: frozenset[int], size: int, scheme: Scheme) -> Retake | None:
    """The face that has most of these stickers."""
    if not stickers:
        return None
    face = max(FACES, key=lambda face: len(stickers.intersection(stickers_of(face, size))))
    return Retake(face, scheme[face] if size % 2 and scheme.has_centres else None)
