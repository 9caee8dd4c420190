"""Where a whole cube lies in a picture."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...cube.geometry import NORMALS, RIGHT_AND_BELOW
from ..face import Face

# For each side as it lies in the net, the rows are the directions right, down and out.
SIDE_AXES = {
    side: np.array([NORMALS[right], NORMALS[below], NORMALS[side]], float)
    for side, (right, below) in RIGHT_AND_BELOW.items()
}
CORNERS = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)], float)  # of a side, clockwise from the top left


@dataclass(frozen=True, eq=False)
class FittedCube:
    """A cube that spans -1 to 1, with its side R along x, U along y and F along z.

    Which side is called what has nothing to do with its colours. When a cube is first found, F is the side that faces
    the camera most. The names then stay on the plastic for as long as the cube is tracked.
    """

    size: int
    rotation: np.ndarray  # from the cube's axes to the camera's, which are OpenCV's: right, down and away
    camera: np.ndarray  # the 3x4 projection matrix, from the cube's axes to pixels
    faces: tuple[Face, ...] = ()  # those that can be read, the most face-on first, each upright as in the net
    tracked: bool = False  # the sides have the names that they had in the frame before
    track: Any = field(default=None, repr=False)  # what tracking.py keeps for the next frame

    def project(self, points: np.ndarray) -> np.ndarray:
        """The pixels of these points, as rows."""
        seen = points @ self.camera[:, :3].T + self.camera[:, 3]
        return seen[..., :2] / seen[..., 2:]

    def outline(self, side: str) -> np.ndarray:
        """The corners of a side in the picture, clockwise from its first sticker."""
        return self.project(CORNERS @ SIDE_AXES[side])

    def facing(self, side: str) -> float:
        """The cosine of the angle at which a side is seen: 1 is face on, 0 is edge on, and less is out of sight."""
        normal = SIDE_AXES[side][2]
        to_lens = -np.linalg.solve(self.camera[:, :3], self.camera[:, 3]) - normal
        return float(to_lens @ normal / np.linalg.norm(to_lens))
