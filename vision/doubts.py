"""The reasons why a scan may not be sure, as values that a program can branch on.

Each doubt has a `code`, its particulars as fields, and two default sentences. `what` says what is wrong, and is true
in any view. `advice` says what to do, and a view may put its own in its place, naming its own flags or buttons:

    for doubt in scan.doubts:
        advice = "Add --mirror yes or --mirror no." if isinstance(doubt, MirrorUnknown) else doubt.advice
        print(doubt.what, advice)
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from ..cube.geometry import FACE_WORDS

_MOST_LISTED = 8  # more stickers than this are counted, as nobody reads a longer list


class Doubt(ABC):
    """One reason not to trust a scan. `str(doubt)` gives both of its sentences."""

    code: ClassVar[str]

    @property
    @abstractmethod
    def what(self) -> str:
        """What is wrong."""

    @property
    def advice(self) -> str:
        """What to do about it. It is empty if the doubt only explains the one that follows it."""
        return ""

    def __str__(self) -> str:
        return f"{self.what} {self.advice}" if self.advice else self.what


@dataclass(frozen=True)
class Retake:
    """The face that a new picture would help most. As text it reads "the red centre again (R.jpg)"."""

    face: str  # its letter in the net
    centre: str | None = None  # the colour of its centre; a 2x2 or a 4x4 has none
    source: str = ""  # the picture that shows it now

    def __str__(self) -> str:
        which = f"the {self.centre} centre" if self.centre else f"the {FACE_WORDS[self.face]} face"
        return f"{which} again ({self.source})" if self.source else f"{which} again"


@dataclass(frozen=True)
class FacesMissing(Doubt):
    code = "faces-missing"
    faces: tuple[str, ...]  # their letters in the net
    centres: tuple[str, ...] = ()  # their colours, on a cube whose centres can be seen
    named: bool = False  # the pictures are named for their faces, so the letters mean something to the user

    @property
    def what(self) -> str:
        if self.centres:
            return f"Not seen yet: the {listed(self.centres)} {'centres' if len(self.centres) > 1 else 'centre'}."
        return f"Not seen yet: {listed(self.faces) if self.named else f'{len(self.faces)} of the six faces'}."

    @property
    def advice(self) -> str:
        return "Show every face."


@dataclass(frozen=True)
class NoFaceInPicture(Doubt):
    """It comes before `FacesMissing`, as a likely cause."""

    code = "no-face-in-picture"
    source: str
    size: int

    @property
    def what(self) -> str:
        return f"No face of a {self.size}x{self.size} cube was found in {self.source}."


@dataclass(frozen=True)
class SameFaceTwice(Doubt):
    """It comes before `FacesMissing`, as a likely cause."""

    code = "same-face-twice"
    sources: tuple[str, ...]

    @property
    def what(self) -> str:
        return f"The same face is in {listed(self.sources)}."


@dataclass(frozen=True)
class VideoEnded(Doubt):
    """Whoever feeds a live scan puts this before `FacesMissing`."""

    code = "video-ended"

    @property
    def what(self) -> str:
        return "The video ends too early."


@dataclass(frozen=True)
class NothingNewShown(Doubt):
    """Whoever feeds a live scan puts this before `FacesMissing`, on giving up a camera."""

    code = "nothing-new-shown"
    minutes: float

    @property
    def what(self) -> str:
        return f"Nothing new was shown for {self.minutes:g} minutes."


@dataclass(frozen=True)
class TooManyFaces(Doubt):
    code = "too-many-faces"
    sources: tuple[str, ...]  # the pictures that are no part of the cube

    @property
    def what(self) -> str:
        return f"There are more than six faces: {listed(self.sources)} did not fit."

    @property
    def advice(self) -> str:
        return "Give the pictures of one cube only."


@dataclass(frozen=True)
class UnclearStickers(Doubt):
    """Other colours for these stickers would explain the pictures nearly as well."""

    code = "unclear-stickers"
    stickers: tuple[str, ...]  # such as "U3"
    retake: Retake

    @property
    def what(self) -> str:
        few = len(self.stickers) <= _MOST_LISTED
        return f"Not sure of {listed(self.stickers) if few else f'{len(self.stickers)} stickers'}."

    @property
    def advice(self) -> str:
        return f"Correct what is wrong, or show {self.retake}."


@dataclass(frozen=True)
class TooLittleSeen(Doubt):
    """Only one cube fits, but too much of it was worked out rather than seen."""

    code = "too-little-seen"
    stickers: tuple[str, ...]  # those that were not seen
    retake: Retake | None = None  # None for a rig's own camera, to which nobody shows anything

    @property
    def what(self) -> str:
        return "Too many stickers are unclear."

    @property
    def advice(self) -> str:
        return f"In even light, show {self.retake}." if self.retake else ""


@dataclass(frozen=True)
class ImpossibleCube(Doubt):
    """All six faces were seen, and no turning of a real cube gives them."""

    code = "impossible-cube"
    cause: str  # as in `IllegalCube`: "twist", "flip", "swap" and so on
    explanation: str  # the cube model's own words for it
    stickers: tuple[str, ...] = ()  # those at fault or in doubt
    retake: Retake | None = None

    @property
    def what(self) -> str:
        return self.explanation

    @property
    def advice(self) -> str:
        return f"If the cube is not like that, show {self.retake}." if self.retake else ""


@dataclass(frozen=True)
class CubeTurned(Doubt):
    """The pictures are clear, but are not all of one cube in one state."""

    code = "cube-turned"
    stickers: tuple[str, ...] = ()  # those that were seen in another colour than the nearest real cube has
    retake: Retake | None = None

    @property
    def what(self) -> str:
        return "The faces do not fit together, as if a layer had been turned between the pictures."

    @property
    def advice(self) -> str:
        other = f" If none was, show {self.retake}." if self.retake else ""
        return f"Scan the cube again without turning a layer.{other}"


@dataclass(frozen=True)
class CentresUnseen(Doubt):
    code = "centres-unseen"

    @property
    def what(self) -> str:
        return "The centres were not seen, so the cube could be held in several ways."

    @property
    def advice(self) -> str:
        return (
            "Name the pictures U R F D L B, where U is the side that should be white and F the one that should be "
            "green. Or set the colours of two centres."
        )


@dataclass(frozen=True)
class MirrorUnknown(Doubt):
    code = "mirror-unknown"

    @property
    def what(self) -> str:
        return "The pictures could be mirrored or not."

    @property
    def advice(self) -> str:
        return "Say whether they are, or choose among the candidates."


@dataclass(frozen=True)
class MirrorMixed(Doubt):
    """The faces make one cube if all the pictures are mirrored, and another if only some are."""

    code = "mirror-mixed"

    @property
    def what(self) -> str:
        return "Some of the pictures are mirrored, but perhaps not all."

    @property
    def advice(self) -> str:
        return "If all are, say so. If not, take them again with one camera."


@dataclass(frozen=True)
class SeveralFits(Doubt):
    """Every colour is clear, but the faces can be put together as more than one cube: see `Scan.candidates`."""

    code = "several-fits"
    named: bool = False  # the pictures are already named for their faces

    @property
    def what(self) -> str:
        return "The faces fit together in more than one way."

    @property
    def advice(self) -> str:
        other = "turn each picture upright, as in the net" if self.named else "name the upright pictures U R F D L B"
        return f"Choose among the candidates, or {other}."


@dataclass(frozen=True)
class PicturesDisagree(Doubt):
    """A rig's camera saw the same sticker in two colours."""

    code = "pictures-disagree"

    @property
    def what(self) -> str:
        return "The pictures do not agree with each other, as if a turn had slipped."


@dataclass(frozen=True)
class OtherDoubt(Doubt):
    """A sentence that a program gave as `Scan(problem=...)`."""

    code = "other"
    sentence: str

    @property
    def what(self) -> str:
        return self.sentence


def worded(doubts: Iterable[Doubt]) -> str:
    """The default sentences of these doubts, one after another."""
    return " ".join(map(str, doubts))


def listed(words: Iterable[str], joint: str = "and") -> str:
    """As in "red, green and blue"."""
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last
