"""A pinhole camera looking at a cube. The cube spans -1 to 1 with R along x, U along y and F along z.

It is drawn by the painter's algorithm, the farthest things first: the room, the fingers behind the cube, each rigid
block of the cube, and fingers in front. Each visible face is lit as a flat texture (shading.py), and then warped into
place by a homography. Last come the lens's blur and the sensor's noise.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import cv2
import numpy as np

from ...cube import FACES, STANDARD_SCHEME, Scheme
from ...cube.arguments import StateLike, as_state
from ...cube.geometry import NORMALS, RIGHT_AND_BELOW
from .plastic import Centres, Plastic, Style, surface
from .room import SUBPIXEL_BITS, Light, clutter, draw_rod, random_skin
from .shading import paste, shine

# For each face as it lies in the net, the rows are the directions right, up and out.
_AXES = {
    face: np.array([NORMALS[right], np.negative(NORMALS[below]), NORMALS[face]], float)
    for face, (right, below) in RIGHT_AND_BELOW.items()
}
_SQUARE = np.array([(-1, 1, 1), (1, 1, 1), (1, -1, 1), (-1, -1, 1)])  # clockwise from the top left

# Lengths are in half cubes. The hand is placed in the picture, rightwards and downwards from the cube's middle.
_WRIST = (-3, 4)
_FINGERTIPS = ((-0.5, -1.1), (-1.1, -0.6), (-1.15, 0.2), (0.4, 1.15))
_FINGER_WIDTH, _THUMB_WIDTH = 0.6, 0.55
_KNUCKLE = 2.3  # from the cube's middle, of a finger that reaches round it
_SHAFT_REACH = (1, 1.3, 2.6)  # from the cube's middle to its face, to the end of the coupler, and to the shaft's end
_COUPLER, _STEEL = (0.52, 0.05), (0.24, 0.35)  # the width and the reflectance of each
_CORE, _CORE_LIGHT = 0.96, 0.4  # what shows between the pieces: its size, and its share of the body's reflectance
_EDGE_ON = 1.01  # a face is not drawn unless the eye is further out than this

# Pixels.
_TEXTURE_STEP, _TEXTURE_LIMITS = 16, (32, 112)  # across a piece. With few sizes, textures can be reused.
_NOISE_SLACK = 32  # one field of noise, shifted by up to this, serves every picture


def rotation(degrees: Sequence[float] | np.ndarray) -> np.ndarray:
    """The matrix that turns anticlockwise about this vector, by its length."""
    return cv2.Rodrigues(np.radians(np.array(degrees, float)))[0]


@dataclass(frozen=True)
class Pose:
    """Where the cube is, as seen from the camera."""

    turn: np.ndarray  # from the cube's axes to the camera's: right, up, and towards the lens
    fill: float = 0.5  # a face's width, as a share of the picture's shorter side
    offset: tuple[float, float] = (0.0, 0.0)  # right and up from the middle, in half cubes
    distance: float = 9.0  # in half cubes: the nearer, the stronger the perspective

    @classmethod
    def facing(cls, face: str, *, spin: float = 0, pitch: float = 0, yaw: float = 0, fill: float = 0.5) -> Self:
        """Upright as in the net, spun clockwise, then leant to show its top (pitch) and left (yaw). In degrees."""
        return cls(rotation((pitch, yaw, 0)) @ rotation((0, 0, -spin)) @ _AXES[face], fill)

    def towards(self, other: Self, share: float) -> Self:
        """This share of the shortest way to another pose."""
        whole_turn = np.degrees(cv2.Rodrigues(other.turn @ self.turn.T)[0].ravel())
        right, up = np.add(self.offset, share * np.subtract(other.offset, self.offset))
        return type(self)(
            rotation(share * whole_turn) @ self.turn,
            self.fill + share * (other.fill - self.fill),
            (right, up),
            self.distance + share * (other.distance - self.distance),
        )

    @property
    def eye(self) -> np.ndarray:
        """Where the lens is, in the cube's axes."""
        return -self.place(np.zeros(3)) @ self.turn

    def place(self, points: np.ndarray) -> np.ndarray:
        return points @ self.turn.T + (*self.offset, -self.distance)


class RenderedCamera:
    """One make of cube in one room, both chosen by the seed.

    >>> camera = RenderedCamera(seed=1, style="stickerless")
    >>> picture = camera.picture(State.solved(3), Pose.facing("F", pitch=25, yaw=-30), turned={"R": 20})
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        style: Style | None = None,
        scheme: Scheme = STANDARD_SCHEME,
        centres: Centres = "caps",
        frame: tuple[int, int] = (640, 480),
    ) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self.scheme, self.frame = scheme, frame
        self.plastic = Plastic.random(rng, style, centres)
        self.light = Light.random(rng)
        self.room = clutter(rng, *frame)
        self._skin = random_skin(rng)
        self._grain = rng.standard_normal((frame[1] + _NOISE_SLACK, frame[0] + _NOISE_SLACK, 3), np.float32)

    def outline(self, pose: Pose, face: str) -> np.ndarray:
        """The true corners of a face in the picture, clockwise from its first sticker."""
        return self._project(pose, _SQUARE @ _AXES[face])

    def picture(
        self,
        state: StateLike,
        pose: Pose,
        *,
        light: Light | None = None,
        turned: Mapping[str, float] | None = None,
        held: bool = False,
        thumb: tuple[float, float] | None = None,
        fingertips: Sequence[np.ndarray] = (),
        smear: Sequence[Pose] = (),
    ) -> np.ndarray:
        """A BGR picture of the cube. A string of face letters need not be legal, and may be of any size.

        `turned` has the clockwise degrees by which one layer, or two opposite ones, stand askew. `held` puts fingers
        behind the cube, and `thumb` one in front, on this pixel. `fingertips` are points of the cube's surface, in its
        own axes, that a finger covers. `smear` has further poses during the exposure.
        """
        light = light or self.light
        is_letters = isinstance(state, str) and len(state) >= 24 and set(state) <= set(FACES)
        colours = self.scheme.paint(state if is_letters else as_state(state))
        room = light.expose(self.room)
        skin = light.develop(self._skin)
        picture = room
        for count, moment in enumerate((pose, *smear), 1):
            layer = room.copy()
            middle = self._project(moment, np.zeros((1, 3)))[0]
            half = moment.fill * min(self.frame) / 2
            wrist = middle + half * np.array(_WRIST)
            if held:
                for tip in _FINGERTIPS:
                    draw_rod(layer, middle + half * np.array(tip), wrist, half * _FINGER_WIDTH, skin)
            fingers = [self._finger(moment, point) for point in fingertips]
            for tip, knuckle, _ in fingers:
                draw_rod(layer, knuckle, wrist, half * _FINGER_WIDTH, skin)
                draw_rod(layer, tip, knuckle, half * _FINGER_WIDTH, skin)
            self._draw_cube(layer, colours, moment, light, turned or {})
            for tip, knuckle, in_front in fingers:
                if in_front:
                    draw_rod(layer, tip, knuckle, half * _FINGER_WIDTH, skin)
            if thumb:
                draw_rod(layer, np.array(thumb), wrist, half * _THUMB_WIDTH, skin)
            picture = cv2.addWeighted(picture, 1 - 1 / count, layer, 1 / count, 0)
        picture = cv2.GaussianBlur(picture, (0, 0), light.blur)
        left, top = self._rng.integers(_NOISE_SLACK, size=2)
        grain = self._grain[top : top + self.frame[1], left : left + self.frame[0]]
        return cv2.addWeighted(picture, 1, grain, light.noise, 0, dtype=cv2.CV_8U)

    def _finger(self, pose: Pose, point: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
        """The pixels of its tip and its knuckle, and whether the face that it presses is in view."""
        middle, tip = self._project(pose, np.array([np.zeros(3), point]))
        outwards = (tip - middle) / (np.linalg.norm(tip - middle) + 1e-9)
        axis = abs(point).argmax()
        knuckle = middle + outwards * _KNUCKLE * pose.fill * min(self.frame) / 2
        return tip, knuckle, bool(pose.eye[axis] * point[axis] > 1)

    def _project(self, pose: Pose, points: np.ndarray) -> np.ndarray:
        seen = pose.place(points)
        focal = pose.fill * min(self.frame) / 2 * (pose.distance - 1)
        return seen[:, :2] / -seen[:, 2:] * (focal, -focal) + np.array(self.frame) / 2

    def _draw_cube(
        self, picture: np.ndarray, colours: tuple[str, ...], pose: Pose, light: Light, turned: Mapping[str, float]
    ) -> None:
        count = len(colours) // 6
        size = round(count**0.5)
        piece_pixels = pose.fill * min(self.frame) / size
        cell = int(np.clip(round(piece_pixels / _TEXTURE_STEP) * _TEXTURE_STEP, *_TEXTURE_LIMITS))
        eye = pose.eye  # this and the lamp are in the cube's axes
        lamp = eye + np.array(light.lamp) @ pose.turn
        shafts = [_AXES[face] for face in FACES] if self.plastic.centres == "shafts" else []
        self._draw_shafts(picture, pose, light, [axes for axes in shafts if eye @ axes[2] <= 1])
        for low, high, twist in _slabs(size, turned, eye):
            box = np.array([np.where(corner, high, low) for corner in np.ndindex(2, 2, 2)])
            core = self._project(pose, box.clip(-_CORE, _CORE) @ twist.T)
            inside = light.develop(np.full((1, 1, 3), self.plastic.body * _CORE_LIGHT, np.float32)).ravel().tolist()
            outline = cv2.convexHull((core * 2**SUBPIXEL_BITS).astype(np.int32))
            cv2.fillConvexPoly(picture, outline, inside, cv2.LINE_AA, SUBPIXEL_BITS)
            for index, face in enumerate(FACES):
                axes, local = _AXES[face] @ twist.T, box @ _AXES[face].T
                (left, bottom, _), (right, top, out) = local.min(0), local.max(0)
                if out < 1 or eye @ axes[2] <= _EDGE_ON:  # a cut between layers shows the core; or it faces away
                    continue
                maps = surface(self.plastic, colours[index * count : (index + 1) * count], cell)
                seen = light.develop(shine(maps, axes @ eye, axes @ lamp, light, self.plastic.gloss))
                # Only the part of the face that is on this block: its first and last rows, and then columns.
                span = (np.array([1 - top, 1 - bottom, 1 + left, 1 + right]) * size * cell / 2).round().astype(int)
                patch = np.dstack([seen, maps.solid])[span[0] : span[1], span[2] : span[3]]
                corners = np.array([(left, top, 1), (right, top, 1), (right, bottom, 1), (left, bottom, 1)])
                paste(picture, patch, self._project(pose, corners @ axes))
        self._draw_shafts(picture, pose, light, [axes for axes in shafts if eye @ axes[2] > 1])

    def _draw_shafts(self, picture: np.ndarray, pose: Pose, light: Light, shafts: list[np.ndarray]) -> None:
        half = pose.fill * min(self.frame) / 2
        for axes in shafts:
            foot, neck, end = self._project(pose, np.outer(_SHAFT_REACH, axes[2]))
            for start, tip, width, grey in ((foot, neck, *_COUPLER), (neck, end, *_STEEL)):
                draw_rod(picture, start, tip, half * width, light.develop(np.full((1, 1, 3), grey, np.float32)))


def _slabs(size: int, turned: Mapping[str, float], eye: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """The rigid blocks of the cube, farthest first: two opposite corners of each, and its rotation."""
    normals = {face: _AXES[face][2] for face, degrees in turned.items() if degrees}
    along = abs(next(iter(normals.values()), _AXES["R"][2]))
    if any(normal @ along == 0 for normal in normals.values()):
        raise ValueError(f"Layers {' and '.join(normals)} cannot both be askew: only opposite layers can.")
    twists = {normal @ along: rotation(-turned[face] * normal) for face, normal in normals.items()}
    cuts = sorted({-1, 1, *(side * (1 - 2 / size) for side in twists)})
    for start, end in sorted(pairwise(cuts), key=lambda ends: -abs(np.clip(eye @ along, *ends) - eye @ along)):
        sides = [side for side in twists if side in (start, end)]
        yield np.where(along, start, -1), np.where(along, end, 1), twists[sides[0]] if sides else np.eye(3)
