"""What a cube is made of: the colour, relief and outline of each point of a face, before any light falls on it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import cv2
import numpy as np

Style = Literal["black", "white", "stickerless"]
Centres = Literal["caps", "off", "shafts"]
STYLES: tuple[Style, ...] = ("black", "white", "stickerless")
GAMMA = 2.2

_NAMES = ("white", "yellow", "orange", "red", "green", "blue")
_BRANDS = (  # sRGB under neutral light: classic, bright, fluorescent, and dyed plastic
    ((235, 235, 228), (245, 205, 20), (250, 105, 20), (185, 25, 40), (15, 145, 75), (15, 70, 165)),
    ((240, 240, 240), (230, 235, 45), (255, 125, 30), (220, 35, 35), (55, 190, 60), (25, 105, 210)),
    ((232, 236, 242), (215, 240, 65), (255, 115, 60), (205, 30, 60), (75, 210, 70), (25, 130, 210)),
    ((238, 234, 222), (248, 222, 50), (255, 135, 40), (225, 45, 48), (35, 175, 70), (30, 90, 195)),
)


@dataclass(frozen=True)
class Surface:
    """One face, as square maps."""

    colour: np.ndarray  # linear BGR reflectance
    slope: np.ndarray  # how far the normal leans to the right and down
    solid: np.ndarray  # 0 where the rounded pieces leave a notch in the cube's outline


@dataclass(frozen=True)
class Plastic:
    """One make of cube. Lengths are in piece widths."""

    style: Style
    centres: Centres
    shades: tuple[tuple[float, ...], ...]
    seam: float
    margin: float  # from a piece's edge to its sticker
    corner: float
    inner_corner: float  # speed cubes round off the corners that meet the centre piece
    gloss: float
    logo: bool
    seed: int

    @classmethod
    def random(cls, rng: np.random.Generator, style: Style | None, centres: Centres) -> Self:
        chosen = STYLES[rng.integers(3)]
        brand = np.array(_BRANDS[rng.integers(len(_BRANDS))])[:, ::-1] + rng.normal(0, 5, (6, 3))
        corner = rng.uniform(0.05, 0.13)
        speed_cube = rng.random() < (0.9 if (style or chosen) == "stickerless" else 0.4)
        return cls(
            style=style or chosen,
            centres=centres,
            shades=tuple(map(tuple, (brand.clip(5, 255) / 255) ** GAMMA * 0.85)),
            seam=rng.uniform(0.006, 0.02),
            margin=rng.uniform(0.04, 0.09),
            corner=corner,
            inner_corner=max(corner, rng.uniform(0.2, 0.36) * speed_cube),
            gloss=rng.uniform(0.2, 1),
            logo=rng.random() < 0.6,
            seed=int(rng.integers(2**31)),
        )

    @property
    def body(self) -> float:
        """The reflectance of the plastic that carries no colour."""
        return {"black": 0.012, "white": 0.66, "stickerless": 0.2}[self.style]


@lru_cache(maxsize=16)
def surface(plastic: Plastic, colours: tuple[str, ...], cell: int) -> Surface:
    """The face with these colour names, row by row, `cell` pixels to a piece."""
    size = math.isqrt(len(colours))
    rng = np.random.default_rng([plastic.seed, *(_NAMES.index(name) for name in colours)])
    along = (np.arange(size * cell, dtype=np.float32) + 0.5) / cell
    x, y = np.meshgrid(along, along)

    def each_piece(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float32).reshape(size, size, -1).repeat(cell, 0).repeat(cell, 1)

    def coverage(depth: np.ndarray) -> np.ndarray:
        return (depth * cell + 0.5).clip(0, 1)[..., None]

    # Depth inside a rounded square, whose radius depends on the corner of the grid that is nearest.
    inner = (np.minimum(x, size - x) > 0.5) & (np.minimum(y, size - y) > 0.5)
    corner_piece = (np.minimum(x, size - x) < 1) & (np.minimum(y, size - y) < 1)
    radius = np.where(inner & ~(corner_piece & (size > 2)), plastic.inner_corner, plastic.corner).astype(np.float32)
    u, v = x % 1 - 0.5, y % 1 - 0.5

    def depth_inside(inset: float) -> np.ndarray:
        du, dv = abs(u) - 0.5 + inset + radius, abs(v) - 0.5 + inset + radius
        return radius - np.hypot(du.clip(0), dv.clip(0)) - np.maximum(du, dv).clip(max=0)

    shades = np.array([plastic.shades[_NAMES.index(name)] for name in colours])
    colour = each_piece(shades * rng.normal(1, 0.025, (size * size, 1)))
    if size % 2:
        middle = slice(size // 2 * cell, (size // 2 + 1) * cell)
        _mark_centre(colour[middle, middle], plastic, colours[size * size // 2], rng)
    if plastic.style != "stickerless":
        colour += (plastic.body - colour) * (1 - coverage(depth_inside(plastic.seam + plastic.margin)))

    depth = depth_inside(plastic.seam)
    rim = np.minimum(np.minimum(x, size - x), np.minimum(y, size - y))
    depth = np.where(rim < 0.06, np.maximum(depth, np.minimum(depth_inside(0), 0.06)), depth)  # no seam at the rim
    colour *= (0.72 + 0.28 * (depth / 0.04).clip(0, 1) - 0.69 * (-depth / 0.03 + 0.3).clip(0, 1))[..., None]

    height = -0.018 * (1 - (depth / 0.05).clip(0, 1)) ** 2 - 0.02 * (u * u + v * v)  # a bevel and a slight dome
    slope = -np.dstack([np.gradient(height, 1 / cell, axis=axis) for axis in (1, 0)])
    slope += each_piece(rng.normal(0, 0.012, (size * size, 2)))
    solid = np.maximum(coverage(depth_inside(0)), coverage(rim - 0.07))[..., 0]
    return Surface(colour, slope.astype(np.float32), solid)


def _mark_centre(piece: np.ndarray, plastic: Plastic, colour: str, rng: np.random.Generator) -> None:
    cell = len(piece)
    middle = (cell // 2, cell // 2)
    if plastic.centres != "caps":  # the hollow under the cap, and its screw
        piece[:] = plastic.body * 0.7
        cv2.circle(piece, middle, round(cell * 0.33), (plastic.body * 0.2,) * 3, -1)
        cv2.circle(piece, middle, round(cell * 0.17), (0.3, 0.3, 0.3), -1)
        cv2.drawMarker(piece, middle, (0.03, 0.03, 0.03), cv2.MARKER_CROSS, cell // 5, max(1, cell // 24))
    elif plastic.logo and colour == "white":
        for _ in range(rng.integers(2, 5)):
            ink = (*plastic.shades[2:], (0.02, 0.02, 0.02))[rng.integers(5)]
            stroke = (rng.uniform(0.24, 0.76, (4, 2)) * cell).astype(np.int32)
            cv2.polylines(piece, [stroke], False, ink, max(1, round(cell * rng.uniform(0.03, 0.08))))
