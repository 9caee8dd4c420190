"""What the user should show next, in words and as an arrow."""

from collections.abc import Sequence

import numpy as np

from ...cube import FACES
from ..classifier.symmetry import orientations, reflection
from ..doubts import listed
from ..pose import FittedCube
from ..pose.fitted_cube import SIDE_AXES
from ..reading import Side
from ..result import Scan

Arrow = tuple[tuple[float, float], tuple[float, float]]

_LEAST_CHANCE = 0.7  # that a side is one that is wanted, for the arrow to lead to it
_IN_FULL_VIEW = 0.85  # the cosine of the angle at which a side is seen: it need not be turned any further
_LAST_CHOICE_BONUS = 0.4  # added to that cosine
_ARROW_REACH = 0.9  # half cubes, each way from the middle
_LEANING = np.array([0.12, 0])  # keeps the arrow steady for a side that is right behind, where any way would do


def prompt_for(scan: Scan, turned: bool) -> str:
    """`turned` says that the scan has just begun again, as a layer was turned."""
    if scan.sure:
        return "The cube is read"
    if turned and scan.missing:
        return "A layer has been turned. Show the other faces again"
    by_centres = scan.size % 2 == 1 and scan.scheme.has_centres
    if scan.missing and not by_centres:
        return f"Show another face: {len(scan.missing)} to go"
    if scan.missing:
        return f"Show the {listed((scan.scheme[face] for face in scan.missing), 'or')} centre"
    if scan.retake and by_centres:
        return f"Show the {scan.scheme[scan.retake]} centre again"
    if scan.retake:
        stickers = scan.size**2
        first = FACES.index(scan.retake) * stickers
        named = scan.colours[first : first + (stickers if scan.size == 2 else scan.size)]
        return f"Show the face with {', '.join(map(str, named))}{'' if scan.size == 2 else ' in a row'} again"
    return scan.problem


def wanted_sides(scan: Scan, known: Sequence[Side | None]) -> list[str]:
    """The sides of the cube in view that the scan lacks or doubts. `known` are its sides that have been captured.

    Each way to lay that cube on the net that puts the known sides in their places has a vote. While faces are missing,
    the net does not say which way up each lies, so one side alone leaves four ways.
    """
    holds = np.argsort(orientations(scan.size), axis=1)  # [way, sticker of the cube]: where it lies in the net
    holds = (reflection(scan.size)[holds] if scan.mirrored else holds).reshape(24, 6, -1)
    faces = holds[..., 0] // scan.size**2  # [way, side]
    fits = np.ones(24, bool)
    for reading, placement in zip(scan.readings, scan.placements, strict=True):
        if reading.side and reading.side in known and placement:
            side = FACES.index(reading.side.name)
            in_place = faces[:, side] == FACES.index(placement.face)
            fits &= in_place if scan.missing else (holds[:, side] == placement.stickers).all(axis=1)
    if not fits.any():
        return []
    wanted = [FACES.index(face) for face in scan.missing or scan.retake or ()]
    chances = np.isin(faces[fits], wanted).mean(axis=0)
    return [side for side, chance in zip(FACES, chances, strict=True) if chance > _LEAST_CHANCE]


def nearest_side(cube: FittedCube, sides: Sequence[str], last: str | None) -> str | None:
    """The last choice is favoured, or the arrow would flit between sides that are about as near."""
    return max(sides, key=lambda side: cube.facing(side) + _LAST_CHOICE_BONUS * (side == last), default=None)


def arrow_towards(cube: FittedCube, side: str | None) -> Arrow | None:
    """How the near side of the cube should move, to bring this side round to the front."""
    if side is None or cube.facing(side) > _IN_FULL_VIEW:
        return None
    outwards = (cube.rotation @ SIDE_AXES[side][2])[:2] + _LEANING  # right and down, as the camera sees it
    across = np.append(outwards / (np.linalg.norm(outwards) + 1e-9), 0) @ cube.rotation * _ARROW_REACH
    (x, y), (to_x, to_y) = cube.project(np.array([across, -across])).tolist()
    return (x, y), (to_x, to_y)
