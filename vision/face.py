"""Where a face of a cube lies in a picture."""

from dataclasses import dataclass, field

import cv2
import numpy as np

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)  # clockwise from the top left
_MOST_OVERSAMPLING = 4  # times the size asked for, when a face is flattened


def project(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Where a homography takes these points, as rows of x and y."""
    return cv2.perspectiveTransform(np.asarray(points, float).reshape(1, -1, 2), homography)[0]


def side_length(corners: np.ndarray) -> float:
    """Of a face with these corners, in pixels, going by its diagonal."""
    return float(np.linalg.norm(corners[2] - corners[0]) / 2**0.5)


@dataclass(frozen=True, eq=False)
class Face:
    """A square of `size` by `size` stickers, seen in perspective."""

    size: int
    corners: np.ndarray  # 4 x 2 pixels, clockwise from the top left as shown; they may lie outside the picture
    score: float = 1.0  # 0 to 1: the chance that this is a whole face, with its layers lined up
    side: str = "F"  # of the cube that was fitted to its picture: see pose/fitted_cube.py
    # For each sticker, 0 to 1: whether it shows, and is not a finger or a sliver. None if nothing speaks against any.
    clarity: np.ndarray | None = field(default=None, repr=False)

    @property
    def homography(self) -> np.ndarray:
        """From the unit square to the picture."""
        return cv2.getPerspectiveTransform(UNIT_SQUARE, np.asarray(self.corners, np.float32))

    @property
    def centres(self) -> np.ndarray:
        """The middle of each sticker in the picture, row by row."""
        along = (np.arange(self.size) + 0.5) / self.size
        return project(self.homography, np.dstack(np.meshgrid(along, along)))

    def flatten(self, image: np.ndarray, pixels: int) -> np.ndarray:
        """The face as an upright square, `pixels` wide. What lies outside the picture is black."""
        # A warp picks single pixels, with all their noise. So warp to about the face's own size, and then average.
        fine = pixels * int(np.clip(round(side_length(self.corners) / pixels), 1, _MOST_OVERSAMPLING))
        to_square = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, fine]]) / fine  # from the middle of each pixel
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        flat = cv2.warpPerspective(image, self.homography @ to_square, (fine, fine), flags=flags)
        return cv2.resize(flat, (pixels, pixels), interpolation=cv2.INTER_AREA)
