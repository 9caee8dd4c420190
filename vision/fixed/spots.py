"""Placing a spot on each sticker that a fixed camera sees, and making a view of those spots.

A spot must stay on its sticker in spite of a layer's play. It should also be wide enough that a seam crosses it when a
layer is left askew, as that is how the rig knows to stop.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from .rig_observations import RigObservations
from .view import DIMMEST, LARGEST_RADIUS, SEAM, FixedView, Spot, is_centre, shows_enough

# A spot's radius. A centre's is wider, so that its median outweighs a logo.
_SHARE_OF_PITCH, _CENTRE_SHARE_OF_PITCH = 0.25, 0.375  # of the distance to the nearest other spot
_SHARE_OF_ROOM, _CENTRE_SHARE_OF_ROOM = 0.52, 0.85  # of the distance to its sticker's edge
_SMALLEST_RADIUS = 2  # pixels
_SHRINKINGS = (1, 0.75, 0.55)  # shares of it that are tried, if a seam or a scratch comes into it
_MOST_ROUGHNESS = 0.7 * SEAM

_ROOM_BLUR = 2  # pixels: in a long sticker many points have the most room, and this picks the middle one
_LIGHT_ROUNDS = 3
_SEAM_OVER_USUAL = 3  # a layer is askew when a spot is this many times rougher than any was during calibration,
_FAINTEST_SEAM = 0.08  # and at least this rough


def spot_at(point: np.ndarray, radius: float) -> Spot:
    radius = float(np.clip(radius, _SMALLEST_RADIUS, LARGEST_RADIUS))
    return Spot(x=round(point[0]), y=round(point[1]), radius=round(radius, 1))


def spots_at(points: Mapping[str, np.ndarray]) -> dict[str, Spot]:
    """Spots on these points, by their places' names, each of a size that goes by the distance to its neighbour."""
    every = np.array(list(points.values()))
    pitches = np.sort(np.linalg.norm(every[:, None] - every, axis=2), axis=1)[:, 1]  # the first is its own, of 0
    return {
        name: spot_at(point, pitch * (_CENTRE_SHARE_OF_PITCH if is_centre(name) else _SHARE_OF_PITCH))
        for (name, point), pitch in zip(points.items(), pitches, strict=True)
    }


def disc_within(region: np.ndarray, *, centre: bool) -> tuple[np.ndarray, float]:
    """The point of a sticker's mask that has the most room, by a distance transform, and the radius for a spot."""
    solid = cv2.morphologyEx(region.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    if centre:  # its logo turns, and so leaves a hole in the mask
        contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        cv2.fillConvexPoly(solid, cv2.convexHull(max(contours, key=cv2.contourArea)), 1)
    room = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]
    y, x = np.unravel_index(cv2.GaussianBlur(room, (0, 0), _ROOM_BLUR).argmax(), room.shape)
    return np.array([x, y]), float(room[y, x]) * (_CENTRE_SHARE_OF_ROOM if centre else _SHARE_OF_ROOM)


def view_of(source: str, spots: Mapping[str, Spot], pictures: Sequence[np.ndarray]) -> FixedView | None:
    """A view with the spots that never come near to looking like a layer askew, made smaller where that helps."""
    smooth = {}
    for name, spot in spots.items():
        for share in _SHRINKINGS:
            smaller = spot_at(np.array([spot.x, spot.y]), share * spot.radius)
            if is_centre(name) or max(map(smaller.roughness, pictures)) < _MOST_ROUGHNESS:
                smooth[name] = smaller
                break
    if not shows_enough(smooth):
        return None
    height, width = pictures[0].shape[:2]
    return FixedView(source=source, frame=(width, height), stickers=smooth)


def tuned(
    view: FixedView, pictures: Sequence[np.ndarray], held: Sequence[Sequence[int]], colours: Sequence[str]
) -> FixedView | None:
    """What a known cube adds to a view: the light on each spot, which spots to drop, and how rough a seam is."""
    looks = [[picture] for picture in pictures]
    shares = _light_shares(RigObservations([view], looks, held), colours)
    spots = {
        name: spot.model_copy(update={"brightness": share})
        for (name, spot), share in zip(view.stickers.items(), shares, strict=True)
    }
    evenly_lit = view.model_copy(update={"stickers": spots})
    spoilt = RigObservations([evenly_lit], looks, held).at_odds(colours)  # by glare or a finger
    spots = {name: spot for name, spot in spots.items() if name not in spoilt}
    if not shows_enough(spots):
        return None
    usual = max(spot.roughness(picture) for name, spot in spots.items() if not is_centre(name) for picture in pictures)
    seam = round(float(np.clip(_SEAM_OVER_USUAL * usual, _FAINTEST_SEAM, SEAM)), 2)
    return view.model_copy(update={"stickers": spots, "seam": seam})


def _light_shares(observations: RigObservations, colours: Sequence[str]) -> list[float]:
    """The light on each spot, as a share of the best lit one's.

    A log brightness is its colour's plus its spot's. Each is found in turn from the other (alternating least squares).
    """
    labels = observations.labels(colours)
    levels = np.log(observations.rgb.max(axis=2) + 1)  # [picture, spot]
    of_spot = np.zeros(levels.shape[1])
    for _ in range(_LIGHT_ROUNDS):
        of_colour = np.array([np.mean((levels - of_spot)[labels == label]) for label in range(labels.max() + 1)])
        of_spot = np.mean(levels - of_colour[labels], axis=0)
    return np.exp(of_spot - of_spot.max()).clip(DIMMEST).round(2).tolist()
