"""A guess at the cube, held against the picture: how much each cell of each side in view looks like a sticker."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..face import UNIT_SQUARE, Face, project
from ..finder.cells import Cells
from ..finder.edges import BOTTOM, LEFT, RIGHT, TOP
from ..finder.pyramid import Pyramid, shift
from .adjustment import fitted_to_edges
from .projection import Projection

# The cosine of the angle at which a side is seen.
_BARELY_IN_VIEW = 0.1  # 84 degrees: too narrow to help the fit, but its colours may still be told
_IN_VIEW = 0.15  # 81 degrees: its stickers are slivers
_WELL_IN_VIEW = 0.4  # 66 degrees: it counts in full
_STEEP = 0.5  # 60 degrees: it is no wider than one or two rows of a face
_READABLE = 0.18
_PARTLY_READABLE = 0.3  # 73 degrees: its clear stickers are worth having, even if the rest are hidden

# Cells by which an edge may miss its place.
_ROUGH_TOLERANCE, _TOLERANCE = 0.12, 0.07

# Sticker scores.
_BREAK_EVEN = 0.22  # a cell below this counts against the cube
_LEAST_MEAN = 0.3  # of a side that can be read,
_LEAST_IN_EACH_LINE = 0.22  # and of the best cell in each of its rows and columns
_LINED_UP_SCORE = 0.08  # of a side's worst line, at which its layers are as likely lined up as not,
_LOG_ODDS_PER_SCORE = 15  # and how fast that changes

# Shares of a typical sticker's score. On rendered cubes, a finger leaves about a quarter.
_HIDDEN, _CLEAR = 0.3, 0.6  # a sticker's clarity rises from 0 to 1 between these

_FEWEST_CLEAR = 0.3  # the share of a partly hidden side's stickers that must be clear
_LEAST_SEAMS = 0.15  # the strength of its seams each way, for a side to be read at a steep slant
_SLIVER_CLARITY = 0.6  # of a side that is barely in view, which mirrors the room


@dataclass(frozen=True, eq=False)
class MeasuredCube:
    projection: Projection
    cells: dict[str, Cells]  # of each side in view, the most face-on first

    @classmethod
    def of(
        cls, pyramid: Pyramid, projection: Projection, half_width: float, least_facing: float = _IN_VIEW
    ) -> "MeasuredCube":
        facing, size = projection.facing, projection.size
        sides = sorted((side for side in facing if facing[side] > least_facing), key=lambda side: -facing[side])
        grids = projection.nudged_grids(sides)[0] @ shift((1 - size) / 2, (1 - size) / 2)
        cells = (Cells.measure(pyramid, grid, size, half_width) for grid in grids)
        return cls(projection, dict(zip(sides, cells, strict=True)))

    def renamed(self, pyramid: Pyramid, projection: Projection) -> "MeasuredCube":
        """For a projection that differs from this one only in the names of its sides."""
        return MeasuredCube.of(pyramid, projection, self.half_width)

    def with_slivers(self, pyramid: Pyramid) -> "MeasuredCube":
        """Measured also on a side that is barely in view."""
        return MeasuredCube.of(pyramid, self.projection, self.half_width, _BARELY_IN_VIEW)

    def refined(self, pyramid: Pyramid) -> "MeasuredCube":
        """Measured again, on a projection that has been fitted to these edges."""
        trust = {
            side: self._weight(side) * cells.evenness * np.sqrt(self._rough_scores[side])
            for side, cells in self.cells.items()
        }
        return MeasuredCube.of(pyramid, *fitted_to_edges(self.projection, self.cells, trust))

    def face(self, side: str, pyramid: Pyramid) -> Face:
        """A side, in the pixels of the original picture."""
        size, scores = self.projection.size, self.scores[side].copy()
        corners = project(pyramid.to_picture @ self.projection.grid(side), UNIT_SQUARE * size - 0.5)
        if size % 2:  # a logo or a missing cap may spoil the centre, whose colour still shows
            scores[size // 2, size // 2] = max(scores[size // 2, size // 2], scores.mean())
        typical = _typical(scores)
        if side in self.faint:  # its own best cells may be fingers
            typical = max(typical, _CLEAR * min(_typical(self.scores[other]) for other in self.readable))
        shows = np.interp(scores.ravel() / typical, (_HIDDEN, _CLEAR), (0, 1))
        is_wide = np.interp(self.projection.facing[side], (_IN_VIEW, _WELL_IN_VIEW), (_SLIVER_CLARITY, 1))
        worst_line = min(scores.mean(axis=0).min(), scores.mean(axis=1).min())
        score = float(1 / (1 + np.exp(_LOG_ODDS_PER_SCORE * (_LINED_UP_SCORE - worst_line))))
        return Face(size, corners, score, side, shows * is_wide)

    @property
    def half_width(self) -> float:
        return next(iter(self.cells.values())).half_width

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        return {side: cells.sticker_scores(_TOLERANCE) for side, cells in self.cells.items()}

    @cached_property
    def _rough_scores(self) -> dict[str, np.ndarray]:
        return {side: cells.sticker_scores(_ROUGH_TOLERANCE) for side, cells in self.cells.items()}

    @cached_property
    def evidence(self) -> float:
        """About half for each clear sticker, less a little for each cell that should be one and is not."""
        return self._total(self.scores)

    @property
    def promise(self) -> float:
        """The evidence, with allowance for a projection that is still rough."""
        return self._total(self._rough_scores)

    @cached_property
    def readable(self) -> list[str]:
        """The sides that clearly lie where the projection has them."""
        return [
            side
            for side, scores in self.scores.items()
            if self.projection.facing[side] > _READABLE
            and scores.mean() > _LEAST_MEAN
            and (self.projection.facing[side] > _STEEP or _seams(self.cells[side]) > _LEAST_SEAMS)
            and min(scores.max(axis=0).min(), scores.max(axis=1).min()) > _LEAST_IN_EACH_LINE
        ]

    @property
    def shown(self) -> list[str]:
        """The readable sides. Two of them fix where the third lies, so it is then read even if fingers hide much."""
        if len(self.readable) < 2:
            return self.readable
        clear = _CLEAR * min(_typical(self.scores[side]) for side in self.readable)
        return [
            side
            for side, scores in self.scores.items()
            if side in self.readable
            or (self.projection.facing[side] > _PARTLY_READABLE and (scores > clear).mean() > _FEWEST_CLEAR)
        ]

    @property
    def faint(self) -> list[str]:
        """The third side, if two others fix where it lies, but it is too narrow, dim or covered to prove itself."""
        shown = self.shown
        return [side for side in self.cells if side not in shown] if len(shown) == 2 else []

    def _weight(self, side: str) -> float:
        return min(1, (self.projection.facing[side] / _WELL_IN_VIEW) ** 2)

    def _total(self, scores: dict[str, np.ndarray]) -> float:
        return sum(self._weight(side) * float((each - _BREAK_EVEN).sum()) for side, each in scores.items())


def _typical(scores: np.ndarray) -> float:
    """The score of a sticker of this side that nothing hides."""
    return float(np.percentile(scores, 75))


def _seams(cells: Cells) -> float:
    """How clearly the rows are parted, or the columns if that is less.

    One row of a flat face can pass for a whole side seen at a slant, as each cell then has three edges of the four.
    """
    edges = cells.edges_in_place(_TOLERANCE).mean(axis=3)
    between_columns = edges[:, :-1, RIGHT] + edges[:, 1:, LEFT]
    between_rows = edges[:-1, :, BOTTOM] + edges[1:, :, TOP]
    return min(between_columns.mean(), between_rows.mean()) / 2
