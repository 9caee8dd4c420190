"""Finding the stickers in a fixed camera's pictures, by how they change as the rig turns the cube."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from ..finder import find_face
from .looks import Looks, drifts, hues
from .view import FLOOR, PLACE_NAMES, SEAM, FixedView, Spot, shows_enough

_SHARE_OF_PITCH = 0.25  # a spot's radius: room for a layer's play on one side, and a seam is still noticed on the other
_SLIVER = 0.45  # of the widest spot
_FAINTEST_SEAM = 0.08
_RIM = [0, 1, 2, 3, 5, 6, 7, 8]
_WIDTH = 320
_UNEXPLAINED = 0.1  # the share of a pixel's changes that its sticker's colours may leave over
_CHANGING = 0.15**2

Pictures = Sequence[np.ndarray]
Held = Sequence[Sequence[int]]


def of_known_cube(source: str, pictures: Pictures, held: Held, colours: Sequence[str]) -> FixedView | None:
    """From any angle: a pixel belongs to the place whose colours, picture by picture, explain its own."""
    labels = np.array(list(colours))[np.array(held)]
    scale = min(1.0, _WIDTH / pictures[0].shape[1])
    small = np.array([cv2.resize(each, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for each in pictures])
    logs = np.log(small / drifts(pictures)[:, None, None, ::-1].astype(np.float32) + np.float32(FLOOR))
    logs -= logs.mean(0)
    changes = (logs**2).sum((0, 3))
    changing = changes > _CHANGING * len(pictures)
    pixels = logs[:, changing].reshape(len(pictures), -1)
    left = np.empty((54, changing.sum()), np.float32)
    for place in range(54):
        groups = (np.unique(labels[:, place])[:, None] == labels[:, place]).astype(np.float32)
        explained = ((groups / np.sqrt(groups.sum(1, keepdims=True)) @ pixels) ** 2).sum(0).reshape(-1, 3).sum(1)
        left[place] = 1 - explained / changes[changing]
    # Opposite centres change in step, so the rest of their sides must say which of the two is in view.
    support = (left < _UNEXPLAINED).reshape(6, 9, -1)[:, _RIM].sum((1, 2))
    left[4::9][support <= np.roll(support, 3)] = 1
    best, rival = np.sort(left, 0)[:2]
    owners = np.full(changing.shape, -1)
    owners[changing] = np.where((best < _UNEXPLAINED) & (rival > 2 * best), left.argmin(0), -1)

    discs = {PLACE_NAMES[at]: _inner_disc(owners == at, filled=at % 9 == 4) for at in np.unique(owners[owners >= 0])}
    widest = max((radius for name, (_, radius) in discs.items() if name[1] != "5"), default=0)
    # A layer's play moves every sticker by about the same number of pixels, so a sliver has no room for a spot.
    spots = {
        name: _spot((point + 0.5) / scale - 0.5, radius / scale)
        for name, (point, radius) in discs.items()
        if radius >= max(1.5, _SLIVER * widest)
    }
    view = _view(source, pictures[0], _smooth(spots, pictures))
    return view and _levelled(view, pictures, held, colours)


def _inner_disc(region: np.ndarray, *, filled: bool) -> tuple[np.ndarray, float]:
    """Where a spot goes, and its radius. A centre is filled in, because its logo turns and so matches nothing."""
    solid = cv2.morphologyEx(region.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    if filled:
        outline = max(cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
        cv2.fillConvexPoly(solid, cv2.convexHull(outline), 1)
    depth = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]
    y, x = np.unravel_index(cv2.GaussianBlur(depth, (0, 0), 2).argmax(), depth.shape)
    return np.array([x, y]), float(depth[y, x]) * (0.85 if filled else 0.52)


def of_whole_face(source: str, pictures: Pictures, held: Held) -> FixedView | None:
    """For any cube. The side, and the way round, are those by which a sticker that comes back looks the same."""
    faces = [face for picture in pictures if (face := find_face(picture, 3))]
    if len(faces) < len(pictures) / 3:
        return None
    outlines = np.array([face.centres for face in faces])
    points = outlines[np.abs(outlines[:, None] - outlines).sum((1, 2, 3)).argmin()]
    if (points < 0).any() or (points >= pictures[0].shape[1::-1]).any():
        return None
    spots = list(_from_points(dict(zip(PLACE_NAMES, points, strict=False))).values())
    seen = hues(
        np.array([[spot.colour(each) for spot in spots] for each in pictures]) / drifts(pictures, spots)[:, None]
    )
    apart = np.linalg.norm(seen[:, _RIM].reshape(-1, 1, 3) - seen[:, _RIM].reshape(-1, 3), axis=2)

    def disagreement(places: np.ndarray) -> float:
        stickers = np.array(held)[:, places[_RIM]].ravel()
        return float(apart[np.triu(stickers[:, None] == stickers, 1)].mean())

    grids = [
        np.rot90(grid, turns)
        for side in np.arange(54).reshape(6, 3, 3)
        for grid in (side, side.T)
        for turns in range(4)
    ]
    best, rival = sorted((grid.ravel() for grid in grids), key=disagreement)[:2]
    if disagreement(best) > 0.6 * disagreement(rival):
        return None
    named = {PLACE_NAMES[place]: spots[at] for place, at in sorted(zip(best, range(9), strict=True))}
    return _view(source, pictures[0], _smooth(named, pictures))


def of_clicks(source: str, picture: np.ndarray, points: Mapping[str, tuple[float, float]]) -> FixedView | None:
    spots = _from_points({name: np.array(point) for name, point in points.items()}) if len(points) > 1 else {}
    return _view(source, picture, _smooth(spots, [picture]))


def _from_points(points: Mapping[str, np.ndarray]) -> dict[str, Spot]:
    """Spots of a size that goes by the distance to the nearest other."""
    every = np.array(list(points.values()))
    pitches = np.sort(np.linalg.norm(every[:, None] - every, axis=2), 1)[:, 1]
    radii = _SHARE_OF_PITCH * pitches * [1.5 if name[1] == "5" else 1 for name in points]  # to outweigh a logo
    return {name: _spot(points[name], radius) for name, radius in zip(points, radii, strict=True)}


def _spot(point: np.ndarray, radius: float) -> Spot:
    return Spot(x=round(point[0]), y=round(point[1]), radius=round(float(np.clip(radius, 2, 500)), 1))


def _smooth(spots: Mapping[str, Spot], pictures: Pictures) -> dict[str, Spot]:
    """The spots, made smaller where need be, that never come near to looking like a layer askew."""
    kept = {}
    for name, spot in spots.items():
        for share in (1, 0.75, 0.55):
            smaller = _spot(np.array([spot.x, spot.y]), share * spot.radius)
            if name[1] == "5" or max(map(smaller.roughness, pictures)) < 0.7 * SEAM:
                kept[name] = smaller
                break
    return kept


def _view(source: str, picture: np.ndarray, spots: dict[str, Spot]) -> FixedView | None:
    if not shows_enough(spots):
        return None
    return FixedView(source=source, frame=(picture.shape[1], picture.shape[0]), stickers=spots)


def _levelled(view: FixedView, pictures: Pictures, held: Held, colours: Sequence[str]) -> FixedView | None:
    """The view with each spot's share of the light, and without the spots where glare or a finger hid a colour."""
    looks = Looks(view, pictures, held)
    labels, levels = np.array(list(colours))[looks.stickers], np.log(looks.rgb.max(2) + 1)
    light = np.zeros(levels.shape[1])
    for _ in range(3):
        usual = {label: np.mean((levels - light)[labels == label]) for label in np.unique(labels)}
        light = np.mean(levels - np.vectorize(usual.get)(labels), 0)
    shares = np.exp(light - light.max()).clip(0.1).round(2).tolist()
    spots = {
        name: spot.model_copy(update={"brightness": share})
        for (name, spot), share in zip(view.stickers.items(), shares, strict=True)
    }
    odd = Looks(view.model_copy(update={"stickers": spots}), pictures, held).at_odds(colours)
    spots = {name: spot for name, spot in spots.items() if name not in odd}
    usual = max(
        (spot.roughness(each) for name, spot in spots.items() if name[1] != "5" for each in pictures), default=0
    )
    kept = _view(view.source, pictures[0], spots)
    return kept and kept.model_copy(update={"seam": round(float(np.clip(3 * usual, _FAINTEST_SEAM, SEAM)), 2)})
