"""Following the cube from frame to frame, and reading those of its faces that show well enough."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations, product

import numpy as np

from ...cube.geometry import SIZES
from ..face import Face
from ..pose import FittedCube, find_cube
from ..pose.fitted_cube import SIDE_AXES
from ..reading import Reading
from ..sampling import read_faces
from .quality import Hint, Quality, is_dark

# Times, in seconds. The short one falls between two frames at 30 a second, so that rounding never decides.
_READING_INTERVAL = 0.055  # frames that come sooner tell the same story, and the cube is only tracked in them
_LONGEST_GAP = 0.25  # for which the cube may be lost, and still have turned too little to mistake its sides
_HINT_DELAY = 2.5  # before saying that there is no cube: longer than it takes to turn one over

_STEEP = 0.55  # the cosine of the angle at which a side is seen. A cube always has one that faces the camera more.


@dataclass(frozen=True)
class View:
    """One face in one frame."""

    side: str
    reading: Reading
    quality: Quality


@dataclass(frozen=True)
class FrameReport:
    """What one frame showed."""

    cube: FittedCube | None = None
    followed: bool = False  # its sides have the names that they had when it was last seen
    views: tuple[View, ...] = ()  # of the faces that were read
    hint: str = ""  # to be shown to the user


class CubeWatcher:
    """Turns frames into views."""

    def __init__(self) -> None:
        self._fitted: FittedCube | None = None  # in the last frame, with the tracker's own names for its sides
        self._rotation: np.ndarray | None = None  # when it was last seen, with our names
        self._seen_at: float | None = None
        self._read_at, self._hint = -np.inf, ""

    def watch(self, picture: np.ndarray, seconds: float) -> FrameReport:
        is_due = not 0 <= seconds - self._read_at < _READING_INTERVAL
        if not (is_due or self._fitted):
            return FrameReport(hint=self._hint)
        report = self._follow(picture, seconds)
        if is_due:
            report = _read(picture, report)
            self._read_at, self._hint = seconds, report.hint
        return replace(report, hint=self._hint)

    def _follow(self, picture: np.ndarray, seconds: float) -> FrameReport:
        if self._seen_at is None:
            self._seen_at = seconds
        was_in_last_frame, dark = self._fitted is not None, is_dark(picture)
        cube = None if dark else find_cube(picture, near=self._fitted)
        if cube and cube.tracked and _has_only_steep_faces(cube):
            cube = find_cube(picture) or replace(cube, faces=())
        self._fitted = cube
        if cube is None:
            return FrameReport(hint=Hint.DARK if dark else Hint.NO_FACE * (seconds - self._seen_at > _HINT_DELAY))
        followed = False
        if self._rotation is not None and (was_in_last_frame or 0 <= seconds - self._seen_at < _LONGEST_GAP):
            cube, followed = _named_as_before(cube, self._rotation), True
        self._rotation, self._seen_at = cube.rotation, seconds
        return FrameReport(cube, followed)


def _has_only_steep_faces(cube: FittedCube) -> bool:
    """The tracker may have slipped, as one row of a face can pass for a whole side seen at a slant."""
    return bool(cube.faces) and all(cube.facing(face.side) < _STEEP for face in cube.faces)


def _read(picture: np.ndarray, report: FrameReport) -> FrameReport:
    """With its views, or else with what is wrong with the most face-on of its faces."""
    if not (cube := report.cube) or not cube.faces:
        return report
    if cube.size not in SIZES.values():
        return replace(report, hint=f"That is a {cube.size}x{cube.size}, which is too big to be read")
    qualities = [Quality.measure(picture, face, cube.facing(face.side)) for face in cube.faces]
    if all(quality.fault for quality in qualities):
        return replace(report, hint=str(qualities[0].fault))
    # One face with straight seams vouches for the layers. What looks askew on another is then likelier a finger.
    good = [quality for quality in qualities if quality.fault in (None, Hint.ASKEW)]
    readings = read_faces(picture, [quality.face for quality in good])
    views = tuple(View(each.face.side, reading, each) for each, reading in zip(good, readings, strict=True))
    return replace(report, views=views, hint=Hint.GLARE.value if good[0].glare else "")


def _named_as_before(cube: FittedCube, rotation: np.ndarray) -> FittedCube:
    """The same cube with its sides renamed, in that of the 24 ways which has it turned least from this rotation."""
    turn = max(_cube_rotations(), key=lambda turn: np.vdot(cube.rotation @ turn, rotation))
    camera = np.column_stack([cube.camera[:, :3] @ turn, cube.camera[:, 3]])
    renamed = FittedCube(cube.size, cube.rotation @ turn, camera, tracked=cube.tracked)

    def upright(face: Face) -> Face:
        side = max(SIDE_AXES, key=lambda side: turn @ SIDE_AXES[side][2] @ SIDE_AXES[face.side][2])
        first = np.linalg.norm(face.corners - renamed.outline(side)[0], axis=1).argmin()
        return replace(face, side=side, corners=np.roll(face.corners, -first, axis=0))

    return replace(renamed, faces=tuple(map(upright, cube.faces)))


@cache
def _cube_rotations() -> list[np.ndarray]:
    signed_axes = product(permutations(np.eye(3)), product((1, -1), repeat=3))
    return [turn for axes, signs in signed_axes if np.linalg.det(turn := np.array(axes) * signs) > 0]
