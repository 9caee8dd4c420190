"""A close look at the cells of a lattice: where each one's edges are, and how much it looks like a sticker."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from .lattices import shift

_CELL = 20  # pixels, once flattened
_BAND = 4  # the width of the strips that are averaged along an edge
_STEPS = np.arange(3, 14)  # pixels from a cell's middle at which each strip is read
_DEPTHS = (_STEPS[1:-1] + 0.5) / _CELL
_ALONG = np.array([-1, 0, 1]) * _BAND / _CELL


class Pyramid:
    """A picture at a standard size and at halves of it."""

    def __init__(self, image: np.ndarray) -> None:
        height, width = image.shape[:2]
        scale = (640 * 480 / (width * height)) ** 0.5
        size = np.maximum(1, np.round(np.array([width, height]) * scale / 8)).astype(int) * 8
        while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
            image = _halved(image)
        self.levels = [cv2.resize(image, size.tolist())]
        for _ in range(3):
            self.levels.append(_halved(self.levels[-1]))
        self.size = size
        self.to_picture = zoom(width / size[0], height / size[1])
        self.white = float(np.percentile(self.levels[3].max(2), 98)) + 1

    def flatten(self, lattice: np.ndarray, count: int) -> np.ndarray:
        """Cells 0 to count - 1 each way, with a margin of one strip."""
        middle = lattice @ shift((count - 1) / 2, (count - 1) / 2)
        pitch = abs(np.linalg.det(middle / middle[2, 2])) ** 0.5
        level = int(np.clip(np.log2(pitch / _CELL + 1e-9) + 0.4, 0, 3))
        origin = (0.5 - _BAND) / _CELL - 0.5
        warp = (
            zoom(0.5**level, 0.5**level)
            @ lattice
            @ np.array([[1 / _CELL, 0, origin], [0, 1 / _CELL, origin], [0, 0, 1]])
        )
        side = count * _CELL + 2 * _BAND
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self.levels[level], warp, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def holds(self, lattice: np.ndarray, points: np.ndarray) -> np.ndarray:
        x, y = cv2.perspectiveTransform(points.reshape(1, -1, 2), lattice)[0].T
        return ((x >= 0) & (y >= 0) & (x < self.size[0]) & (y < self.size[1])).reshape(points.shape[:-1])


def _halved(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def zoom(x: float, y: float) -> np.ndarray:
    """From a picture's pixels to those of a resized one."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


@dataclass(frozen=True)
class Cells:
    """A square of cells. Edges are indexed [row, column, side, strip], with sides left, right, top and bottom."""

    lattice: np.ndarray
    depth: np.ndarray  # how far each edge is from the middle of its cell, in cells
    strength: np.ndarray  # 0 to 1: how clearly it stands out from the cell's own grain
    seen: np.ndarray  # whether it is inside the picture
    colour: np.ndarray  # [row, column, channel]
    plain: np.ndarray  # 0 to 1: how even the cell is, and how like a sticker's its colour

    @classmethod
    def measure(cls, pyramid: Pyramid, lattice: np.ndarray, count: int) -> "Cells":
        flat = pyramid.flatten(lattice, count).astype(np.float32)
        side = len(flat)
        strips = np.stack(
            [
                cv2.resize(view, (side, side // _BAND), interpolation=cv2.INTER_AREA)
                for view in (flat, cv2.transpose(flat))
            ]
        )
        profiles = strips.reshape(-1, 3).take(_profile_index(count), 0)  # [step, row, column, side, strip, channel]

        inner = cv2.resize(flat, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)[2:-2, 2:-2]
        inner = inner.reshape(count, 10, count, 10, 3)[:, 2:8, :, 2:8].transpose(0, 2, 4, 1, 3)
        samples = inner.reshape(count, count, 3, 36)
        colour = np.sort(samples)[..., 18]
        value = colour.max(2)
        scale = value + 0.15 * pyramid.white
        spread = np.sort(abs(samples - colour[..., None]).max(2))[..., 24] / scale
        grain = (
            np.sort((abs(inner[..., 1:, 1:] - inner[..., :-1, :-1]).max(2)).reshape(count, count, -1))[..., 12] / scale
        )

        change = _largest(abs(profiles - (profiles[0] + profiles[1]) / 2)) / scale[..., None, None]
        eased = change / (change + 0.25)  # so that the first edge counts, and not a stronger one beyond it
        rises = eased[2:] - eased[:-2]
        peak = rises.max(0)
        weights = (rises - 0.7 * peak).clip(0) + 1e-9
        depth = np.tensordot(_DEPTHS, weights, 1) / weights.sum(0)
        clear = (peak - 0.03 - 3 * grain[..., None, None].clip(0, 0.08)).clip(0)
        strength = clear / (clear + 0.04)

        saturation = 1 - colour.min(2) / (value + 1)
        vivid = value / pyramid.white * (1 + 3 * saturation**2)
        plain = 1 / (1 + (spread / 0.2) ** 2) * ((vivid - 0.15) / 0.35).clip(0, 1)
        seen = pyramid.holds(lattice, _edge_points(count))
        return cls(lattice, depth, strength * seen, seen, colour, plain)

    def window(self, row: int, column: int, count: int) -> "Cells":
        part = np.s_[row : row + count, column : column + count]
        fields = (self.depth, self.strength, self.seen, self.colour, self.plain)
        return Cells(self.lattice @ shift(column, row), *(field[part] for field in fields))

    def fit(self, trust: np.ndarray) -> tuple[np.ndarray, float]:
        """The lattice on which the trusted cells' edges agree best, and half the width of a sticker."""
        count = len(self.plain)
        terms = _edge_terms(count)
        depth, base = self.depth.ravel() - 0.43, (self.strength * trust[..., None, None]).ravel()
        weights = base
        for tolerance in (0.08, 0.05, 0.04, 0.04):
            weighted = terms.T * weights
            change = np.linalg.solve(weighted @ terms + _STIFFNESS, weighted @ depth)
            weights = base / (1 + ((depth - terms @ change) / tolerance) ** 2) ** 2
        middle = (count - 1) / 2
        correction = np.eye(3) + np.append(change[:8], 0).reshape(3, 3)
        return self.lattice @ shift(middle, middle) @ correction @ shift(-middle, -middle), 0.43 + change[8]

    def sides(self, half_width: float, tolerance: float) -> np.ndarray:
        """For each side of each cell, 0 to 1: is there an edge where the sticker or its piece should end?"""
        miss = self.depth - self.depth.clip(half_width, max(half_width, 0.47))
        found = self.strength * np.exp(-0.5 * (miss / tolerance) ** 2)
        strips = self.seen.sum(3)
        return np.where(strips, found.sum(3) / strips.clip(1), 0.6)

    def stickers(self, half_width: float, tolerance: float) -> np.ndarray:
        """For each cell, 0 to 1: is it a plain patch with an edge on every side?"""
        sides = np.sort(self.sides(half_width, tolerance))
        return sides @ (0.35, 0.35, 0.2, 0.1) * self.plain * (self.seen.any(3).sum(2) >= 2)


_STIFFNESS = np.diag([0.3, 0.3, 0.05, 0.3, 0.3, 0.05, 5, 5, 0.3])


def _largest(values: np.ndarray) -> np.ndarray:
    return np.maximum(np.maximum(values[..., 0], values[..., 1]), values[..., 2])


@cache
def _profile_index(count: int) -> np.ndarray:
    side = count * _CELL + 2 * _BAND
    step, row, column, edge, strip = np.meshgrid(_STEPS, *map(np.arange, (count, count, 4, 3)), indexing="ij")
    upright = edge // 2
    across, along = np.where(upright, row, column), np.where(upright, column, row)
    pixel = _BAND + across * _CELL + _CELL // 2 + np.where(edge % 2, step, -1 - step)
    return (upright * (side // _BAND) + 2 + along * (_CELL // _BAND) + strip) * side + pixel


_OUTWARDS = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])


@cache
def _edge_points(count: int) -> np.ndarray:
    """Where each strip crosses the border of its cell."""
    cells = np.dstack(np.meshgrid(np.arange(count), np.arange(count)))
    return cells[:, :, None, None] + 0.5 * _OUTWARDS[:, None] + abs(_OUTWARDS[:, None, ::-1]) * _ALONG[:, None]


@cache
def _edge_terms(count: int) -> np.ndarray:
    """How far each edge moves outwards for a small change in each entry of the homography, and in sticker width."""
    points = _edge_points(count) - (count - 1) / 2
    x, y = points.reshape(-1, 2).T
    right, down = np.broadcast_to(_OUTWARDS[:, None], points.shape).reshape(-1, 2).T
    out = right * x + down * y
    return np.column_stack([right * x, right * y, right, down * x, down * y, down, -out * x, -out * y, np.ones_like(x)])
