"""Pictures from a rig's fixed cameras, taken at one look or as it moved the cube about, put together into one scan.

The rig knows its own moves, so it knows which sticker lay under each spot in each picture. Each sticker takes the
median of all its observations, and the classifier then gets six faces that are certainly named and upright. It infers
any sticker that was never in view from the rest of its piece.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...cube import FACES, Scheme
from ..classifier.symmetry import CENTRE
from ..palette import Palette
from ..reading import Reading, Side
from ..result import Scan
from ..scan import scan_readings
from .exposure import hues, matched, spot_colours
from .plain_cube import plain_scan
from .view import FixedView, is_centre
from .views import Look

# An observation is at odds with its sticker's colour if it is further from that than both of these.
_TIMES_NEAREST = 1.8  # its distance from the nearest colour
_TIMES_USUAL = 3  # the median distance of all observations from their own colours


class RigObservations:
    """`held` tells, for each look, which of the cube's stickers lay at each place."""

    def __init__(self, views: Sequence[FixedView], looks: Sequence[Look], held: Sequence[Sequence[int]]) -> None:
        self.names = [name for view in views for name in view.stickers]  # of each spot's place
        self.cameras = np.array([number for number, view in enumerate(views) for _ in view.stickers])  # [spot]
        self.stickers = np.array(held)[:, [place for view in views for place in view.places]]  # [look, spot]
        by_camera = [
            spot_colours(pictures, list(view.stickers.values()))
            for view, pictures in zip(views, zip(*looks, strict=True), strict=True)
            if view.stickers
        ]
        self.rgb = matched(np.concatenate(by_camera, axis=1), self.cameras, self.stickers)  # [look, spot, RGB]

    def scan(self, loaded: Scheme, palette: Palette | None = None) -> Scan:
        """The cube as it was before the first move. Centres that were never seen are taken to be as `loaded`."""
        readings = [self._reading(face, loaded) for face in FACES]
        if all(reading.known for reading in readings) and (scan := plain_scan(readings, loaded)):
            return scan
        return replace(scan_readings(readings, mirror=False, palette=palette), notes=())  # they are for a scan by hand

    def _reading(self, face: str, loaded: Scheme) -> Reading:
        index = FACES.index(face)
        observed = [self.rgb[self.stickers == sticker] for sticker in range(9 * index, 9 * index + 9)]
        rgb = [np.median(colours, axis=0) if len(colours) else None for colours in observed]
        reading = Reading.from_rgb(rgb, face, fixed=True)
        if len(self.rgb) == 1:  # the faces that one camera sees in one look share its exposure and white balance
            camera = np.bincount(self.cameras[self.stickers[0] // 9 == index], minlength=1).argmax()
            reading = replace(reading, side=Side(f"camera {camera + 1}", face))
        return replace(reading, known={CENTRE: loaded[face]}) if rgb[CENTRE] is None else reading

    def labels(self, colours: Sequence[str | None]) -> np.ndarray:
        """[look, spot]: the colour that lay there, on a cube of these colours. They are numbered from 0."""
        names = np.array(list(colours), str)[self.stickers]
        return np.unique(names, return_inverse=True)[1].reshape(names.shape)

    def at_odds(self, colours: Sequence[str | None]) -> list[str]:
        """The places that, in some picture, plainly showed another colour than a cube of these would have."""
        labels, seen = self.labels(colours), hues(self.rgb)
        shades = np.array([np.median(seen[labels == label], axis=0) for label in range(labels.max() + 1)])
        distances = np.linalg.norm(seen[:, :, None] - shades, axis=3)  # [look, spot, colour]
        own = np.linalg.norm(seen - shades[labels], axis=2)
        wrong = (own > _TIMES_NEAREST * distances.min(axis=2)) & (own > _TIMES_USUAL * np.median(own))
        return [name for spot, name in enumerate(self.names) if wrong[:, spot].any() and not is_centre(name)]
