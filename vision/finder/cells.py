"""A close look at the cells of a lattice: where each one's edges are, and how much it looks like a sticker."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from .colours import vividness
from .pyramid import Pyramid, largest_channel, shift

_CELL = 20  # pixels, once flattened
_STRIP = 4  # each side of a cell is crossed by three strips this wide
_STEPS = np.arange(3, 14)  # pixels from a cell's middle at which each strip is read
_DEPTHS = (_STEPS[1:-1] + 0.5) / _CELL
_OUTWARDS = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
_STIFFNESS = np.diag([0.3, 0.3, 0.05, 0.3, 0.3, 0.05, 5, 5, 0.3])  # holds what the edges leave open


@dataclass(frozen=True)
class Cells:
    """A square of cells. Edges are indexed [row, column, side, strip], with sides left, right, top and bottom."""

    lattice: np.ndarray
    half_width: float  # of a sticker, in cells
    depth: np.ndarray  # how far each edge is from the middle of its cell
    strength: np.ndarray  # 0 to 1: how clearly it stands out from the cell's own grain
    seen: np.ndarray  # whether it is inside the picture
    notched: np.ndarray  # [row, column, side], 0 to 1: whether the colour stops at both ends of the side
    colour: np.ndarray  # [row, column, channel]
    plain: np.ndarray  # 0 to 1: how even the cell is, and how like a sticker's its colour

    @classmethod
    def measure(cls, pyramid: Pyramid, lattice: np.ndarray, count: int, half_width: float = 0.42) -> "Cells":
        flat = pyramid.flatten(lattice, count, _CELL, _STRIP)
        coarse = cv2.resize(flat, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32)
        colour, spread, grain, seam = _middles(coarse, count)
        scale = largest_channel(colour) + 0.15 * pyramid.white  # contrast counts in proportion to brightness
        depth, contrast = _first_edges(_profiles(flat.astype(np.float32), count), scale)
        clear = (contrast - 0.03 - 2 * (grain / scale).clip(0, 0.08)[..., None, None]).clip(0)
        seen = pyramid.holds(lattice, _edge_points(count))
        notched = _notched(coarse, colour, scale, spread, pyramid.holds(lattice, _corner_points(count)))
        uneven = (spread / scale / 0.2) ** 2 + ((seam - grain).clip(0) / scale / 0.08) ** 2
        plain = vividness(colour, pyramid.white) / (1 + uneven)
        return cls(lattice, half_width, depth, seen * clear / (clear + 0.06), seen, notched, colour, plain)

    def window(self, row: int, column: int, count: int) -> "Cells":
        part = np.s_[row : row + count, column : column + count]
        arrays = (self.depth, self.strength, self.seen, self.notched, self.colour, self.plain)
        return Cells(self.lattice @ shift(column, row), self.half_width, *(array[part] for array in arrays))

    def refitted(self, pyramid: Pyramid, trust: np.ndarray, margin: int) -> "Cells":
        """Measured again, with a margin of more cells, on the lattice that best fits the trusted cells' edges."""
        count = len(self.plain)
        terms = _edge_terms(count)
        depth = offsets = self.depth.ravel() - self.half_width
        weights = base = (self.strength * trust[..., None, None]).ravel()
        change = np.zeros(9)
        for tolerance in (0.08, 0.05, 0.04, 0.04):  # stray edges count for less each time
            weighted = terms.T * weights
            change = np.linalg.solve(weighted @ terms + _STIFFNESS, weighted @ offsets)
            # A sticker of the body's own colour shows no edge until its piece ends.
            rim = max(0, 0.49 - self.half_width - change[8])
            offsets = depth - rim * (depth - terms @ change > max(0.05, 0.7 * rim))
            weights = base / (1 + ((offsets - terms @ change) / tolerance) ** 2) ** 2
        middle = (count - 1) / 2
        correction = np.eye(3) + np.append(change[:8], 0).reshape(3, 3)
        lattice = self.lattice @ shift(middle, middle) @ correction @ shift(-middle - margin, -middle - margin)
        return self.measure(pyramid, lattice, count + 2 * margin, self.half_width + change[8])

    def placed(self, tolerance: float) -> np.ndarray:
        """The strength of each edge, so far as it lies where a sticker or its piece should end."""
        miss = self.depth - self.depth.clip(self.half_width, max(self.half_width, 0.48))
        return self.strength * np.exp(-0.5 * (miss / tolerance) ** 2)

    def stickers(self, tolerance: float) -> np.ndarray:
        """For each cell, 0 to 1: is it a plain patch with an edge on every side? A side out of sight may have one."""
        edges = self.placed(tolerance) + 0.6 * self.notched[..., None] * (self.seen - self.strength)
        strips = self.seen @ np.ones(3)
        sides = edges @ np.ones(3) / strips.clip(1)
        in_sight = np.count_nonzero(strips, axis=2, keepdims=True)
        sides = np.where(strips, sides, 0.85 * sides.sum(2, keepdims=True) / in_sight.clip(1))
        enclosed = np.sort(sides) @ (0.25, 0.35, 0.3, 0.1)  # anything beside a cube has one good side
        return enclosed * self.plain * (in_sight[..., 0] >= 2)


def _first_edges(profiles: np.ndarray, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Depth and contrast of the first edge on each strip. A stronger one beyond it is the next sticker's."""
    slopes = largest_channel(abs(profiles[2:] - profiles[:-2])) / scale[..., None, None]
    slopes = (slopes - 1.5 * slopes[:4].min(0)).clip(0)  # glare and shade slope all the way
    edges = slopes / (slopes + 0.4)
    edges[2:] /= 1 + np.cumsum(slopes[:-2], 0) / 0.2
    peak = edges.max(0)
    weights = (edges - 0.7 * peak).clip(0) + 1e-9
    return np.tensordot(_DEPTHS, weights, 1) / weights.sum(0), peak


def _notched(
    coarse: np.ndarray, colour: np.ndarray, scale: np.ndarray, spread: np.ndarray, seen: np.ndarray
) -> np.ndarray:
    """Two pieces of one colour may meet without a seam, but their rounded corners leave a hole where four meet."""
    count = len(colour)
    corners = coarse.reshape(-1, 3).take(_corner_index(count), 0)
    cut = ((largest_channel(abs(corners - colour)) - 0.08 * scale - 4 * spread) / (0.15 * scale)).clip(0, 1)
    cut *= seen
    holes = np.zeros((count + 1, count + 1))
    meeting = [cut[:, 3, :-1, :-1], cut[:, 2, :-1, 1:], cut[:, 1, 1:, :-1], cut[:, 0, 1:, 1:]]
    holes[1:-1, 1:-1] = np.min(meeting, 0).max(0)  # one pixel that is unlike all four
    hole = np.stack([holes[:-1, :-1], holes[:-1, 1:], holes[1:, :-1], holes[1:, 1:]])
    cut = np.where(seen, cut.max(0), 1)
    start, end = [0, 1, 0, 2], [2, 3, 1, 3]
    return (np.minimum(cut[start], cut[end]) * np.maximum(hole[start], hole[end])).transpose(1, 2, 0)


def _middles(coarse: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """Each cell's colour, how far it strays from that, how far from one pixel to the next, and its deepest seam."""
    inner = coarse[2:-2, 2:-2].reshape(count, 10, count, 10, 3)[:, 2:8, :, 2:8]
    inner = np.ascontiguousarray(inner.transpose(4, 0, 2, 1, 3))
    samples = inner.reshape(3, count, count, 36)
    colour = np.sort(samples)[..., 18]
    strays = samples - colour[..., None]
    spread = np.sort(abs(strays - 0.7 * strays.mean(0)).max(0))[..., 22]  # glare adds to all channels alike
    grain = np.sort(abs(inner[..., 1:, 1:] - inner[..., :-1, :-1]).max(0).reshape(count, count, 25))[..., 12]
    # A side of the cube, seen at a slant, can fill a cell as a sticker does. But dark lines run right across it.
    value = inner.max(0)
    lines = np.sort(np.stack([value, value.swapaxes(2, 3)]))[..., 4]
    banks = np.minimum(np.maximum.accumulate(lines, 3), np.maximum.accumulate(lines[..., ::-1], 3)[..., ::-1])
    return colour.transpose(1, 2, 0), spread, grain, (banks - lines).max((0, 3))


def _profiles(flat: np.ndarray, count: int) -> np.ndarray:
    """The colours outwards along each strip: [step, row, column, side, strip, channel]."""
    shape = (len(flat), len(flat) // _STRIP)
    strips = [cv2.resize(view, shape, interpolation=cv2.INTER_AREA) for view in (flat, cv2.transpose(flat))]
    return np.stack(strips).reshape(-1, 3).take(_profile_index(count), 0)


@cache
def _profile_index(count: int) -> np.ndarray:
    width = count * _CELL + 2 * _STRIP
    step, row, column, side, strip = np.meshgrid(_STEPS, *map(np.arange, (count, count, 4, 3)), indexing="ij")
    upright = side // 2
    across, along = np.where(upright, row, column), np.where(upright, column, row)
    pixel = _STRIP + across * _CELL + _CELL // 2 + np.where(side % 2, step, -1 - step)
    return (upright * (width // _STRIP) + 2 + along * (_CELL // _STRIP) + strip) * width + pixel


@cache
def _corner_index(count: int) -> np.ndarray:
    """The four coarse pixels around each corner of each cell: [pixel, corner, row, column]."""
    pixel, corner, row, column = np.indices((4, 4, count, count))
    y, x = 10 * (row + corner // 2) + 1 + pixel // 2, 10 * (column + corner % 2) + 1 + pixel % 2
    return y * (10 * count + 4) + x


@cache
def _corner_points(count: int) -> np.ndarray:
    corner, row, column = np.indices((4, count, count))
    return np.stack([column + corner % 2, row + corner // 2], -1) - 0.5


@cache
def _edge_points(count: int) -> np.ndarray:
    """Where each strip crosses the border of its cell."""
    cells = np.dstack(np.meshgrid(np.arange(count), np.arange(count)))
    along = np.array([[-1], [0], [1]]) * _STRIP / _CELL
    return cells[:, :, None, None] + 0.5 * _OUTWARDS[:, None] + abs(_OUTWARDS[:, None, ::-1]) * along


@cache
def _edge_terms(count: int) -> np.ndarray:
    """How far each edge moves outwards for a small change in each entry of the homography, and in sticker width."""
    points = _edge_points(count) - (count - 1) / 2
    x, y = points.reshape(-1, 2).T
    right, down = np.broadcast_to(_OUTWARDS[:, None], points.shape).reshape(-1, 2).T
    out = right * x + down * y
    return np.column_stack([right * x, right * y, right, down * x, down * y, down, -out * x, -out * y, np.ones_like(x)])
