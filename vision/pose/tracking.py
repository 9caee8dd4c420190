"""Following a cube from frame to frame, so that its sides keep their names.

1. Lucas-Kanade optical flow finds where the crossings of the last frame's seams have gone.
2. The projection is fitted to those points, and then to the stickers' edges, so that errors do not add up.
3. A side seen face on may go on to lean either way. So while only one can be read, the other lean is tried too,
   and so is none.
4. If no side can be read, and now and then anyway, the picture is searched afresh. What that finds takes the names of
   the tracked cube, if it lies in the same place.

While a hand or a turning layer spoils every side, the flow alone carries the cube for a few frames.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from ..face import Face, project
from ..finder.pyramid import Pyramid, zoom
from .adjustment import fitted_to_points
from .fitted_cube import FittedCube
from .growing import CLEAR_GAIN, best_of, settled
from .measured_cube import MeasuredCube
from .projection import Projection
from .search import Find, search

# Optical flow.
_LEVEL = 1  # of the pyramid
_WINDOW, _HALVINGS = (15, 15), 3
_ROUND_TRIP_MISS = 1.5  # pixels by which a point may miss its start, when it is tracked back again
_FEWEST_POINTS = 5
_LEAST_FACING = 0.3  # of a side whose points are tracked

_REFINEMENTS = 2
_SMALLER_GAIN = 4  # in evidence, for which the tracked cube is given up for a smaller one: more than one side of a 2x2

# Frames.
_SEARCH_EVERY = 15  # so that the tracker does not stay on something else once a cube has come
_SEARCH_EVERY_UNREAD = 3
_MOST_UNREAD = 20

_SAME_PLACE = 0.6  # half cubes: a cube that was found afresh is the tracked one if its front lies within this


@dataclass(frozen=True)
class _Track:
    cube: MeasuredCube
    grey: np.ndarray
    unread: int  # frames since a side could be read
    age: int  # frames since the picture was searched


def find_faces(image: np.ndarray, size: int | None = None) -> list[Face]:
    """Every face of a cube that can be read in this BGR picture, the most face-on first."""
    pyramid = Pyramid(image)
    if not (found := search(pyramid, size)):
        return []
    if found.only_face:
        return [found.only_face]
    cube = found.cube.with_slivers(pyramid)  # a video can wait for a better view of a side, but a photo cannot
    return [cube.face(side, pyramid) for side in cube.shown + cube.faint]


def find_cube(image: np.ndarray, size: int | None = None, *, near: FittedCube | None = None) -> FittedCube | None:
    """`near` is the cube in the frame before, from which it is tracked."""
    pyramid = Pyramid(image)
    grey = cv2.cvtColor(pyramid.levels[_LEVEL], cv2.COLOR_BGR2GRAY)
    track: _Track | None = near.track if near and size in (None, near.size) else None
    cube = _followed(pyramid, grey, track) if track and track.grey.shape == grey.shape else None
    if not track or not cube:
        found = search(pyramid, size)
        return found and _fitted(pyramid, found, _Track(found.cube, grey, 0, 0), tracked=False)

    unread, age = 0 if cube.readable else track.unread + 1, track.age + 1
    if age >= _SEARCH_EVERY or unread % _SEARCH_EVERY_UNREAD == 1:
        found, age = search(pyramid, size), 0
        same = found and _as_tracked(found.cube.projection, cube.projection)
        if found and not same:
            if _takes_over(found.cube, cube, unread):
                return _fitted(pyramid, found, _Track(found.cube, grey, 0, 0), tracked=False)
        elif found and same and found.cube.evidence > cube.evidence:
            cube = found.cube.renamed(pyramid, same)
            unread = 0 if cube.readable else unread
    if unread > _MOST_UNREAD:
        return None
    return _fitted(pyramid, Find(cube), _Track(cube, grey, unread, age), tracked=True)


def _followed(pyramid: Pyramid, grey: np.ndarray, track: _Track) -> MeasuredCube | None:
    """Steps 1 to 3."""
    if not (projection := _flowed(track.cube.projection, track.grey, grey)):
        return None
    carried = MeasuredCube.of(pyramid, projection, track.cube.half_width)
    cube = settled(pyramid, carried, _REFINEMENTS)
    if not cube.readable:
        return cube if cube.evidence > 0 else carried
    return _best_lean(pyramid, cube) if len(cube.readable) == 1 else cube


def _best_lean(pyramid: Pyramid, cube: MeasuredCube) -> MeasuredCube:
    """Step 3."""
    projection = cube.projection
    leans = Projection.of_front(projection.grid(cube.readable[0]), projection.size, (1, -1, 0))
    *leant, face_on = (each.named_as(projection)[0] for each in leans)
    other_way = max(leant, key=lambda each: np.linalg.norm(each.rotation - projection.rotation))
    other = best_of(pyramid, (other_way, face_on), cube.half_width, least_promise=cube.promise)
    return other if other.evidence > cube.evidence + CLEAR_GAIN else cube


def _flowed(projection: Projection, before: np.ndarray, now: np.ndarray) -> Projection | None:
    sides = [side for side, facing in projection.facing.items() if facing > _LEAST_FACING]
    along = np.linspace(-0.5, 0.5, projection.size + 1) * projection.size
    along[[0, -1]] *= 1 - 0.5 / projection.size  # the outer ones lie a little inside, away from the background
    places = np.dstack(np.meshgrid(along, along)).reshape(-1, 2)
    to_level = zoom(0.5**_LEVEL, 0.5**_LEVEL)
    grids = to_level @ projection.nudged_grids(sides)[0]
    starts = np.vstack([project(grid, places) for grid in grids]).astype(np.float32)

    ends, there = _flow(before, now, starts)
    returns, back = _flow(now, before, ends)
    is_good = there & back & (np.linalg.norm(returns - starts, axis=1) < _ROUND_TRIP_MISS)
    if is_good.sum() < _FEWEST_POINTS:
        return None
    pixels = np.where(is_good[:, None], project(np.linalg.inv(to_level), ends), np.nan)
    return fitted_to_points(projection, sides, places, pixels.reshape(len(sides), -1, 2))


def _flow(before: np.ndarray, now: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ends, status, _ = cv2.calcOpticalFlowPyrLK(before, now, points, points.copy(), winSize=_WINDOW, maxLevel=_HALVINGS)
    return ends, status.ravel() == 1


def _takes_over(found: MeasuredCube, tracked: MeasuredCube, unread: int) -> bool:
    if found.projection.size < tracked.projection.size:  # as fingers leave four stickers of a 3x3 showing
        return unread > _MOST_UNREAD or found.evidence > max(tracked.evidence, 0) + _SMALLER_GAIN
    return unread > 0 or found.evidence > tracked.evidence + CLEAR_GAIN


def _as_tracked(found: Projection, tracked: Projection) -> Projection | None:
    """With the tracked cube's names, if it is that cube."""
    renamed, miss = found.named_as(tracked)
    return renamed if found.size == tracked.size and miss < _SAME_PLACE else None


def _fitted(pyramid: Pyramid, found: Find, track: _Track, *, tracked: bool) -> FittedCube:
    cube, projection = found.cube, found.cube.projection
    faces = (found.only_face,) if found.only_face else tuple(cube.face(side, pyramid) for side in cube.shown)
    camera = pyramid.to_picture @ projection.cameras[0]
    return FittedCube(projection.size, projection.rotation, camera, faces, tracked, track)
