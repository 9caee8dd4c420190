"""Finding a whole cube in a picture, with no frame before it to go by.

The finder proposes squares of stickers, and each is grown into a cube. Two or three sides that fit one cube are proof
enough, even where none of them would convince the finder alone. A single side has to convince the finder.
"""

from typing import NamedTuple

from ..face import Face
from ..finder.detection import Detection
from ..finder.pyramid import Pyramid
from ..finder.search import FOUND, as_face, better, detections, is_certain, is_likely, rounds_of_guesses
from .growing import grown, has_slipped, resized, shifted
from .measured_cube import MeasuredCube

_WORTH_GROWING = -12  # log odds of a square. They are low for a slanted side with more stickers beyond its edges.
_LEAST_EVIDENCE = 0.35  # for each cell of one side


class Find(NamedTuple):
    cube: MeasuredCube  # with F as its most face-on side
    only_face: Face | None = None  # as the finder has it, if no other side can be read


def search(pyramid: Pyramid, size: int | None) -> Find | None:
    square: Detection | None = None
    best: MeasuredCube | None = None
    for guesses in rounds_of_guesses(pyramid):
        for detection in detections(pyramid, guesses, size):
            square = detection if is_certain(detection) else better(square or detection, detection)
            if detection.face_log_odds < _WORTH_GROWING:
                continue
            cube = grown(pyramid, detection.grid, detection.size)
            if not best or (cube.evidence > best.evidence and not has_slipped(cube, best)):
                best = cube
            # Two sides also fit a cube whose edge is a row out, so for them the other guesses are worth trying.
            if len(best.readable) == 3 or (is_certain(detection) and len(best.readable) < 2):
                break
        if best and square and (_is_solid(best) or is_likely(square)):
            break
    if not square or not best:
        return None

    if len(best.readable) == 2 or (len(best.readable) < 2 and not is_likely(square)):
        best = shifted(pyramid, best)
    if _is_solid(best):
        return _whole(pyramid, best, size)
    if square.log_odds < FOUND:
        return None
    cube = grown(pyramid, square.grid, square.size)
    return _whole(pyramid, cube, size) if _is_solid(cube) else _single(pyramid, square, cube)


def _is_solid(cube: MeasuredCube) -> bool:
    """Whether it shows more than one side, and so cannot be a flat pattern."""
    return len(cube.readable) > 1 and cube.evidence > _LEAST_EVIDENCE * cube.projection.size**2


def _whole(pyramid: Pyramid, cube: MeasuredCube, size: int | None) -> Find | None:
    cube = resized(pyramid, cube)
    if size not in (None, cube.projection.size):
        return None
    return Find(cube.renamed(pyramid, cube.projection.upright()))


def _single(pyramid: Pyramid, square: Detection, cube: MeasuredCube) -> Find:
    return Find(cube.renamed(pyramid, cube.projection.upright()), as_face(pyramid, square))
