"""Finding where a fixed camera sees the stickers, in three ways. Each gives None if it finds too few.

The first two watch how the picture changes while the rig turns the cube. Every place then shows its own sequence of
colours, which marks its pixels as a bar code would:

    picture       1 2 3 4 5 6
    place F1      g g r r w b
    place F2      g y y r r r
    some pixel    g g r r w b      so this pixel shows F1
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ..classifier.symmetry import CENTRE, CENTRES, orientations, reflection
from ..pose import find_cube
from ..reading import DARK_LEVELS
from .exposure import camera_gains, hues, shrunk, spot_colours
from .spots import disc_within, spot_at, spots_at, tuned, view_of
from .view import PLACE_NAMES, FixedView, Spot, is_centre

Pictures = Sequence[np.ndarray]
Held = Sequence[Sequence[int]]

_AROUND_CENTRE = [place for place in range(9) if place != CENTRE]

# With a known cube.
_WIDTH = 320  # pixels, to which the pictures are scaled down
_LEAST_CHANGE = 0.15  # a standard deviation of log colour: a pixel that changes less shows no sticker
_MOST_UNEXPLAINED = 0.1  # the share of a pixel's variance that its place's colours may leave over
_RIVAL_FACTOR = 2  # and any other place must leave this many times more
_SMALLEST_RADIUS = 1.5  # pixels at that width
_SLIVER = 0.45  # of the widest spot. A layer's play moves all stickers alike, so a sliver has no room for a spot.

# With any cube.
_FITS = 10  # pictures to which a cube is fitted
_LEAST_SHARE_FOUND = 1 / 4  # of those must show it; a gripper may hide it in the others
_FEWEST_TELLING = 4  # stickers, to tell the ways apart
_LEAD = 0.6  # the best way to name the spots must have at most this share of the next one's disagreement


def of_known_cube(source: str, pictures: Pictures, held: Held, colours: Sequence[str]) -> FixedView | None:
    """From any angle, when the `colours` of the cube's stickers are known."""
    scale = min(1.0, _WIDTH / pictures[0].shape[1])
    owners = _owners(pictures, scale, np.array(list(colours))[np.array(held)])
    discs = {
        PLACE_NAMES[place]: disc_within(owners == place, centre=is_centre(PLACE_NAMES[place]))
        for place in np.unique(owners[owners >= 0])
    }
    widest = max((radius for name, (_, radius) in discs.items() if not is_centre(name)), default=0)
    spots = {
        name: spot_at((point + 0.5) / scale - 0.5, radius / scale)
        for name, (point, radius) in discs.items()
        if radius >= max(_SMALLEST_RADIUS, _SLIVER * widest)
    }
    view = view_of(source, spots, pictures)
    return tuned(view, pictures, held, colours) if view else None


def _owners(pictures: Pictures, scale: float, colour_at: np.ndarray) -> np.ndarray:
    """[y, x]: the place that each pixel of the scaled pictures shows, or -1. `colour_at` is [picture, place].

    It is an analysis of variance. Group the pictures by the colour that a place had in them. If a pixel shows that
    place, it is steady within each group, and the groups' means explain nearly all of its variance.
    """
    gains = camera_gains(pictures)[:, None, None, ::-1].astype(np.float32)
    logs = np.log(shrunk(pictures, scale) / gains + np.float32(DARK_LEVELS))  # [picture, y, x, channel]
    logs -= logs.mean(axis=0)
    total_squares = (logs**2).sum(axis=(0, 3))
    changing = total_squares > _LEAST_CHANGE**2 * len(pictures)
    values = logs[:, changing].reshape(len(pictures), -1)  # [picture, each channel of each changing pixel]

    unexplained = np.empty((len(PLACE_NAMES), changing.sum()), np.float32)  # [place, pixel]: a share
    for place, sequence in enumerate(colour_at.T):
        in_group = (np.unique(sequence)[:, None] == sequence).astype(np.float32)  # [colour, picture]
        scaled_sums = in_group / np.sqrt(in_group.sum(axis=1, keepdims=True)) @ values
        explained = (scaled_sums**2).sum(axis=0).reshape(-1, 3).sum(axis=1)
        unexplained[place] = 1 - explained / total_squares[changing]

    # Opposite centres change in step, so the rest of their sides must say which of the two is in view.
    pixels_of_side = (unexplained < _MOST_UNEXPLAINED).reshape(6, 9, -1)[:, _AROUND_CENTRE].sum(axis=(1, 2))
    pixels_of_opposite = np.roll(pixels_of_side, 3)  # in U R F D L B, each side is three from its opposite
    unexplained[CENTRES][pixels_of_side <= pixels_of_opposite] = 1

    best, rival = np.sort(unexplained, axis=0)[:2]
    is_clear = (best < _MOST_UNEXPLAINED) & (rival > _RIVAL_FACTOR * best)
    owners = np.full(changing.shape, -1)
    owners[changing] = np.where(is_clear, unexplained.argmin(axis=0), -1)
    return owners


def of_shape(source: str, pictures: Pictures, held: Held) -> FixedView | None:
    """For any cube, by fitting a cube's shape to the pictures.

    That gives the stickers of up to three sides, but not which sides they are, which way up, or whether in a mirror.
    All 48 ways are tried. In the right one, a sticker that comes back into view looks as it did before.
    """
    if not (spots := spots_of_shape(pictures[:: max(1, len(pictures) // _FITS)])):
        return None
    seen = hues(spot_colours(pictures, list(spots.values())))  # [picture, spot, channel]
    changes = np.linalg.norm(seen.std(axis=0), axis=1) > _LEAST_CHANGE  # or else a shaft lies before it
    places = np.array([PLACE_NAMES.index(name) for name in spots])
    telling = changes & (places % 9 != CENTRE)
    if telling.sum() < _FEWEST_TELLING:
        return None
    observations = seen[:, telling].reshape(-1, 3)
    distances = np.linalg.norm(observations[:, None] - observations, axis=2)

    def disagreement(way: np.ndarray) -> float:
        """The mean distance between two observations of one sticker, if the fitted cube's places are these."""
        stickers = np.array(held)[:, way[places[telling]]].ravel()
        return float(distances[np.triu(stickers[:, None] == stickers, 1)].mean())

    best, rival = sorted([*orientations(3), *orientations(3)[:, reflection(3)]], key=disagreement)[:2]
    if disagreement(best) > _LEAD * disagreement(rival):
        return None
    named = {place: spot for place, spot, shows in zip(best[places], spots.values(), changes, strict=True) if shows}
    return view_of(source, {PLACE_NAMES[place]: named[place] for place in sorted(named)}, pictures)


def spots_of_shape(pictures: Pictures) -> dict[str, Spot]:
    """A spot on each sticker of the sides in view, named as on the fitted cube. The most typical fit is taken."""
    cubes = [cube for picture in pictures if (cube := find_cube(picture, 3)) and cube.faces]
    if len(cubes) < _LEAST_SHARE_FOUND * len(pictures):
        return {}
    fits = [np.concatenate([face.centres for face in cube.faces]) for cube in cubes]
    apart = np.array(
        [[np.linalg.norm(one[:, None] - other, axis=2).min(axis=1).mean() for other in fits] for one in fits]
    )
    typical = cubes[(apart + apart.T).sum(axis=1).argmin()]
    height, width = pictures[0].shape[:2]
    points = {
        f"{face.side}{number}": point
        for face in typical.faces
        for number, point in enumerate(face.centres, 1)
        if 0 <= point[0] <= width - 1 and 0 <= point[1] <= height - 1
    }
    return spots_at(points) if len(points) >= _FEWEST_TELLING else {}


def of_clicks(source: str, picture: np.ndarray, points: Mapping[str, tuple[float, float]]) -> FixedView | None:
    """From the points that a person has clicked, by the names of their places."""
    if len(points) < 2:
        return None
    return view_of(source, spots_at({name: np.array(point) for name, point in points.items()}), [picture])
