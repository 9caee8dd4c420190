"""How a cube's faces fall on the picture, for a camera of which nothing is known.

The focal length is not known, and a cropped photo has lost its middle too. So the camera is described from the cube
outwards. First comes a pinhole camera that looks straight at the cube's middle, from `1 / nearness` half cubes away:

    q = rotation @ point            (u, v) = (q.x, q.y) / (1 + nearness * q.z)

Then (u, v) is scaled and moved to its pixel. A cube off the lens's axis is also a little stretched and keystoned. That
makes the eleven degrees of freedom of any projection matrix, in a form in which each has a usual value and a range.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ...cube import FACES
from ..face import project
from ..finder.pyramid import shift
from .fitted_cube import CORNERS, SIDE_AXES

# The unknowns of a fit. The first three are a small turn of the cube, in radians about the camera's axes.
X, Y, LOG_SCALE, NEARNESS = 3, 4, 5, 6
STRETCH, SHEAR, KEYSTONE_X, KEYSTONE_Y = 7, 8, 9, 10
RIM = 11  # half cubes by which a face stands out beyond its neighbours' outer pieces, as edges are rounded
UNKNOWNS = 12

# Priors: the usual value of each unknown, and its standard deviation.
USUAL, DEVIATION = np.zeros(UNKNOWNS), np.full(UNKNOWNS, np.inf)
USUAL[NEARNESS], DEVIATION[NEARNESS] = 0.12, 0.07
USUAL[RIM], DEVIATION[RIM] = 0.01, 0.02
DEVIATION[[STRETCH, SHEAR]] = 0.015
DEVIATION[[KEYSTONE_X, KEYSTONE_Y]] = 0.015

_NEARNESS_LIMITS = (0.01, 0.42)  # from far off to a lens that is less than a cube's width from the nearest corner
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).swapaxes(1, 2)  # [axis]: the matrix of a cross product with it
_AXES = np.array([SIDE_AXES[side] for side in FACES])
_FRONT_CORNERS = CORNERS @ SIDE_AXES["F"]
_SYMMETRIES = np.array([  # the 24 ways to hold a cube
    np.column_stack([right, up, np.cross(right, up)]) for right in _AXES[:, 2] for up in _AXES[:, 2] if right @ up == 0
])  # fmt: skip

NUDGE = 1e-5  # for derivatives by finite differences
NUDGES = np.vstack([np.zeros(UNKNOWNS), NUDGE * np.eye(UNKNOWNS)])


@dataclass(frozen=True, eq=False)
class Projection:
    """A cube of some size, as it lies in the first level of a pyramid."""

    size: int
    rotation: np.ndarray
    unknowns: np.ndarray  # with the turn at zero, as it is in `rotation`

    @classmethod
    def of_front(cls, grid: np.ndarray, size: int, leans: Sequence[int] = (1, -1)) -> list["Projection"]:
        """The two cubes whose front has this grid, but for perspective: a square leant towards the lens or away.

        Seen from afar, the front's right and down axes are two columns of a rotation with their last row lost. The
        longer singular value of what is left gives the scale, and the shorter the lean. A 0 among `leans` asks
        for the nearest cube that is face on.
        """
        middle = (size - 1) / 2
        ends = project(grid, middle + size / 2 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (0, 0)]))
        axes = (ends[:2] - ends[2:4]).T / 2
        ways, (scale, shorter), directions = np.linalg.svd(axes)
        depths = directions[1] * np.sqrt(1 - (shorter / scale) ** 2)
        cubes = []
        for sign in leans:
            right, down = np.vstack([axes / scale if sign else ways @ directions, sign * depths]).T
            out = np.cross(down, right)
            unknowns = USUAL.copy()
            unknowns[[X, Y]] = ends[4] - scale * out[:2]
            unknowns[LOG_SCALE] = np.log(scale * (1 + USUAL[NEARNESS] * out[2]))
            cubes.append(cls(size, np.column_stack([right, -down, out]), unknowns))
        return cubes

    def changed(self, change: np.ndarray) -> "Projection":
        unknowns = self.unknowns + change
        unknowns[:3], unknowns[NEARNESS] = 0, np.clip(unknowns[NEARNESS], *_NEARNESS_LIMITS)
        return Projection(self.size, cv2.Rodrigues(change[:3])[0] @ self.rotation, unknowns)

    def moved(self, cells: np.ndarray, size: int) -> "Projection":
        """A cube with the same pitch and of this size, whose middle lies so many cells along the cube's own axes."""
        middle = cells * 2 / self.size
        seen = self.cameras[0] @ (*middle, 1)
        growth = size / self.size / (1 + self.unknowns[NEARNESS] * (self.rotation @ middle)[2])
        unknowns = self.unknowns.copy()
        unknowns[[X, Y]] = seen[:2] / seen[2]
        unknowns[LOG_SCALE] += np.log(growth)
        unknowns[NEARNESS] *= growth
        # The lens now looks at the new middle, and so sees the cube a little turned.
        aside = self.unknowns[NEARNESS] * (self.rotation @ middle)
        return Projection(size, self.rotation, unknowns).changed(np.array([aside[1], -aside[0], *[0] * (UNKNOWNS - 2)]))

    def named_as(self, other: "Projection") -> tuple["Projection", float]:
        """The same cube in the same place, with its front named as the side of `other` that lies there.

        Also gives the miss between the corners of those two, in half cubes. Their rotations are no guide, as one side
        alone fits two leans that are far apart.
        """
        corners = np.column_stack([_FRONT_CORNERS, np.ones(4)]) @ self.cameras[0].T
        others = (_FRONT_CORNERS @ _SYMMETRIES) @ other.cameras[0][:, :3].T + other.cameras[0][:, 3]
        misses = np.linalg.norm(others[..., :2] / others[..., 2:] - corners[:, :2] / corners[:, 2:], axis=2).mean(
            axis=1
        )
        renamed = Projection(self.size, self.rotation @ _SYMMETRIES[misses.argmin()], self.unknowns)
        return renamed, float(misses.min() / np.exp(other.unknowns[LOG_SCALE]))

    def upright(self) -> "Projection":
        """With its most face-on side named F, and the rows of that side running most nearly to the right."""
        options = self.rotation @ _SYMMETRIES
        options = options[np.argsort(options[:, 2, 2])[:4]]
        return Projection(self.size, options[options[:, 0, 0].argmax()], self.unknowns)

    def grid(self, side: str) -> np.ndarray:
        """As the finder has them, with its origin on the first sticker."""
        return self.nudged_grids([side])[0, 0] @ shift((1 - self.size) / 2, (1 - self.size) / 2)

    @cached_property
    def facing(self) -> dict[str, float]:
        """The cosine of the angle at which each side is seen."""
        normals = _AXES[:, 2] @ self.rotation.T
        to_lens = (0, 0, -1) - self.unknowns[NEARNESS] * normals
        cosines = (normals * to_lens).sum(axis=1) / np.linalg.norm(to_lens, axis=1)
        return dict(zip(FACES, cosines.tolist(), strict=True))

    @cached_property
    def cameras(self) -> np.ndarray:
        """[nudge, 3, 4]: the projection matrix, and then what it would be with each unknown nudged."""
        unknowns = self.unknowns + NUDGES
        pinhole = np.zeros((len(NUDGES), 3, 4))
        pinhole[..., :3] = (np.eye(3) + np.tensordot(unknowns[:, :3], _CROSS, 1)) @ self.rotation
        pinhole[:, 2] *= unknowns[:, [NEARNESS]]
        pinhole[:, 2, 3] = 1

        scale = np.exp(unknowns[:, LOG_SCALE])
        to_pixels = np.zeros((len(NUDGES), 3, 3))
        to_pixels[:, 0, 0], to_pixels[:, 1, 1] = scale * (1 + unknowns[:, STRETCH]), scale * (1 - unknowns[:, STRETCH])
        to_pixels[:, 0, 1] = to_pixels[:, 1, 0] = scale * unknowns[:, SHEAR]
        to_pixels[:, 2, :2], to_pixels[:, 2, 2] = unknowns[:, [KEYSTONE_X, KEYSTONE_Y]], 1
        to_pixels[:, :2] += unknowns[:, [X, Y], None] * to_pixels[:, None, 2]
        return to_pixels @ pinhole

    def nudged_grids(self, sides: Sequence[str]) -> np.ndarray:
        """[nudge, side, 3, 3]: the grid of each side, as the finder has them, with its origin in the side's middle."""
        axes = _AXES[[FACES.index(side) for side in sides]]
        planes = np.zeros((len(NUDGES), len(sides), 4, 3))  # from a side's cells to the cube's axes
        planes[..., :3, :] = axes.swapaxes(1, 2) * (2 / self.size, 2 / self.size, 1)
        planes[..., :3, 2] *= 1 + (self.unknowns + NUDGES)[:, RIM, None, None]
        planes[..., 3, 2] = 1
        return self.cameras[:, None] @ planes
