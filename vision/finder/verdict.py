"""Which square of cells is the face, and how sure that is.

The weights are log odds, set by a logistic fit to rendered cubes and rooms and to freely licensed photos.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from .cells import Cells
from .colours import sameness, saturation, unlikeness
from .pyramid import steps

_TOLERANCE = 0.06  # cells by which an edge may miss its place


@dataclass(frozen=True)
class Verdict:
    lattice: np.ndarray
    size: int
    face: float  # log odds that this is the whole face of a cube
    aligned: float  # and that none of its layers is half turned
    plain: bool  # of one colour, as tiles are too

    @property
    def odds(self) -> float:
        return min(self.face, self.aligned)


def wall_colour(colours: np.ndarray, stickers: np.ndarray) -> np.ndarray | None:
    """The colour of tiles or keys, if cells of one colour are more than a 3x3 has, and reach farther than a 5x5."""
    each = colours.reshape(-1, 1, 1, 3)
    alike = (sameness(colours, each) > 0) & (stickers > 0.4)
    commonest = alike.sum((1, 2)).argmax()
    tiles = alike[commonest]
    reach = max(np.ptp(np.flatnonzero(tiles.sum(axis) >= 2)) for axis in (0, 1)) if tiles.sum() > 9 else 0
    return each[commonest].ravel() if reach >= 5 else None


def likely_windows(
    stickers: np.ndarray, colours: np.ndarray, wall: np.ndarray | None, wanted: int | None
) -> list[tuple[int, int, int]]:
    """Row, column and size of the squares that are worth judging: also a 3x3 that stands out from a wall."""
    windows = _fullest(stickers, wanted)
    if wall is not None and wanted in (None, 3):
        windows += _fullest(np.where(sameness(colours, wall), 0.3 * stickers, stickers), 3)
    return list(dict.fromkeys(windows))


def _fullest(stickers: np.ndarray, wanted: int | None) -> list[tuple[int, int, int]]:
    """The few squares that take in the most stickers and the least else."""
    typical = np.sort(stickers, None)[-4:].mean()
    if typical < 0.5:
        return []
    sums = cv2.integral(stickers / typical - 0.52)
    options = []
    for size in (size for size in range(2, len(stickers) + 1) if wanted in (None, size)):
        gains = sums[size:, size:] - sums[size:, :-size] - sums[:-size, size:] + sums[:-size, :-size]
        unseen_rim = 0.4 * size * (size > 3)  # see _without_rim
        options.append((gains.max() + unseen_rim, *divmod(int(gains.argmax()), len(gains)), size))
    options.sort(reverse=True)
    return [option[1:] for option in options[:3] if option[0] > max(0.5, 0.6 * options[0][0])]


def judge(around: Cells, wall: np.ndarray | None) -> Verdict:
    """Judge a square of cells that was measured with a margin of one."""
    size = len(around.plain) - 2
    face = around.window(1, 1, size)
    # A cube may line up with the tiles behind it. Not so a 2x2: it might as well be part of a 3x3.
    if wall is not None and size == 3 and np.count_nonzero(sameness(face.colour, wall)) < 5:
        tiles = sameness(around.colour, wall) > 0
        tiles[1:-1, 1:-1] = False
        around = replace(around, plain=around.plain * (1 - 0.5 * tiles))
    inside = (_without_rim(around) if size > 3 else around).stickers(_TOLERANCE)[1:-1, 1:-1]
    if size % 2:  # a logo, a missing cap or a motor's shaft may hide the centre
        inside[size // 2, size // 2] = max(inside[size // 2, size // 2], inside.mean())
    inside.flat[inside.argmin()] = max(inside.min(), 0.5 * inside.mean())  # and anything may cover one sticker
    lines = np.sort(np.vstack([inside, inside.T]))
    outside = replace(around, notched=0 * around.notched).stickers(_TOLERANCE)  # the face's rim has notches too

    colours, shares = face.colour.reshape(-1, 3), inside.ravel() ** 2 + 1e-6
    shares /= shares.sum()
    one_colour = max(0, 1 - 3 * shares @ unlikeness(colours[:, None], colours) @ shares)
    matching = sameness(around.colour, np.median(colours, 0))
    long, short = np.linalg.svd(steps(face.lattice, (size - 1) / 2), compute_uv=False)

    odds = (
        {2: -12, 3: -8}.get(size, -11.5)  # four cells line up by chance; many are more often tiles or keys
        + 14 * lines.mean(1).min()  # every row and column is made of stickers,
        + 5 * lines[:, -2].min()  # though a finger may spoil one
        + 3 * shares @ saturation(colours)
        - 18 * (_ring(outside) - 0.4).clip(0).sum() / size  # the grid must not go on
        - 9 * (1 - face.seen.mean())
        - one_colour * (2.5 + 2 * (size > 3))  # a solved face, or tiles,
        - 5 * one_colour * _ring(outside * matching).sum() / size  # which have more of their own colour around them
        - 7 * max(0, 0.8 - short / long)  # of two faces in view, the one turned to the camera
    )
    return Verdict(face.lattice, size, float(odds), _aligned(around) if size <= 3 else np.inf, one_colour > 0.5)


def _ring(cells: np.ndarray) -> np.ndarray:
    """The cells that lie along the four sides of the square."""
    return np.stack([cells[0], cells[-1], cells.T[0], cells.T[-1]])[:, 1:-1]


def _without_rim(around: Cells) -> Cells:
    """The outer layers of big cubes are wider than the rest, which puts their outer edges out of a cell's reach."""
    keep = np.ones_like(around.seen)
    keep[:, 1, 0] = keep[:, -2, 1] = keep[1, :, 2] = keep[-2, :, 3] = False
    return replace(around, seen=around.seen & keep, strength=around.strength * keep)


def _aligned(around: Cells) -> float:
    """A half-turned layer is a row whose seams are out of place, and whose long edges run on past the face's end."""
    placed, roughly = around.placed(_TOLERANCE).mean(3), around.placed(0.15).mean(3)
    rows = np.stack([placed, around.strength.mean(3) - placed, roughly * around.plain[..., None]])
    columns = rows.transpose(0, 2, 1, 3)[..., [2, 3, 0, 1]]
    odds = []
    for placed, stray, roughly in (rows, rows[:, ::-1], columns, columns[:, ::-1]):  # each outer layer as row 1
        seams = stray[1:-1, 1:-1, :2]
        ends = max(placed[1, 1, 0], placed[1, -2, 1])
        overhang = roughly[1, [0, -1], 2:].min(1).max()
        odds.append(6 + 6 * ends - 25 * seams[0].mean() - 14 * seams[1:].mean() - 8.5 * overhang)
    return float(min(odds))
