"""Everything around the rendered cube: the light, the cluttered room behind it and the hand that holds it."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from .plastic import GAMMA

_SKINS = ((150, 175, 225), (125, 155, 210), (95, 130, 185), (60, 85, 130))


@dataclass(frozen=True)
class Light:
    """The lamp, and what the camera's automatic settings make of it. The default is even, neutral and sharp."""

    exposure: float = 1.0
    balance: tuple[float, float, float] = (1.0, 1.0, 1.0)  # blue, green and red gain
    lamp: tuple[float, float, float] = (-8.0, 12.0, 16.0)  # right of, above and behind the camera, in half cubes
    ambient: float = 0.6  # the share of the light that comes from all around
    glare: float = 0.0  # the lamp's reflection; from about 1 it burns a glossy sticker out
    veil: float = 0.004  # light scattered in the lens, which lifts the blacks
    saturation: float = 1.0
    blur: float = 0.5  # pixels
    noise: float = 1.0  # grey levels

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        """Anything from a warm bulb to a blue window, through a good or a cheap camera."""
        warmth, tint = rng.normal(0, 0.2), rng.normal(0, 0.05)
        return cls(
            exposure=float(np.exp(rng.uniform(-0.9, 0.4))),
            balance=(np.exp(-warmth), np.exp(tint), np.exp(warmth * 0.7)),
            lamp=(rng.normal(0, 9), rng.normal(6, 8), rng.uniform(-2, 14)),
            ambient=rng.uniform(0.25, 0.7),
            glare=rng.uniform(0, 1.6),
            veil=0.002 + rng.exponential(0.008),
            saturation=rng.uniform(0.8, 1.1),
            blur=rng.uniform(0.4, 1.4),
            noise=rng.uniform(1, 6),
        )

    def drifted(self, rng: np.random.Generator, amount: float = 1.0) -> Self:
        """The same lamp, after the camera has chosen its exposure and white balance again."""
        gain, warmth, tint = np.exp(rng.normal(0, [0.22, 0.09, 0.03]) * amount)
        blue, green, red = self.balance
        return replace(self, exposure=self.exposure * gain, balance=(blue / warmth, green * tint, red * warmth))

    def develop(self, linear: np.ndarray) -> np.ndarray:
        """Light as the camera records it, 0 to 255. Each channel clips alone, so that bright colours shift in hue."""
        mix = self.saturation * np.eye(3) + (1 - self.saturation) * np.array([0.15, 0.55, 0.3])
        exposed = cv2.transform(linear + np.float32(self.veil), mix * self.balance * self.exposure * 1.25)
        return cv2.pow(exposed.clip(1e-5, 1), 1 / GAMMA) * 255

    def expose(self, picture: np.ndarray) -> np.ndarray:
        """A picture taken in neutral light, as it looks in this one."""
        levels = (np.arange(256, dtype=np.float32) / 255) ** GAMMA
        return cv2.LUT(picture, self.develop(levels.reshape(1, 256, 1).repeat(3, 2)).astype(np.uint8))


def clutter(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    """A wall, a table and things on them, with tiles or keys whose grid could be taken for a cube's."""

    def paint() -> list[float]:
        return (rng.uniform(20, 215) + rng.normal(0, rng.choice([6, 20, 60]), 3)).clip(0, 255).tolist()

    def box(centre: np.ndarray, sides: np.ndarray, angle: float, colour: list[float]) -> None:
        corners = cv2.boxPoints((centre.tolist(), sides.tolist(), angle))
        cv2.fillConvexPoly(room, corners.astype(np.int32), colour, cv2.LINE_AA)

    frame = np.array([width, height])
    room = np.full((height, width, 3), paint(), np.uint8)
    box(frame * (0.5, rng.uniform(0.9, 1.3)), frame * (2, 1), rng.normal(0, 6), paint())
    if rng.random() < 0.4:
        pitch, start, colour = height * rng.uniform(0.04, 0.16), frame * rng.uniform(-0.1, 0.7, 2), paint()
        for tile in np.ndindex(rng.integers(5, 12), rng.integers(4, 7)):
            box(start + np.multiply(tile, pitch), np.full(2, pitch * 0.87), 0, colour)
    for _ in range(rng.integers(3, 30)):
        centre, sides = frame * rng.random(2), height * rng.uniform(0.1, 0.6, 2) ** 2
        if rng.random() < 0.3:
            cv2.circle(room, centre.astype(int).tolist(), int(sides[0] / 2), paint(), -1, cv2.LINE_AA)
        else:
            box(centre, sides, rng.normal(0, 25), paint())
    shade = np.ones((height, width), np.float32)
    for cells, spread in ((3, 0.18), (12, 0.05), (90, 0.05 * rng.random())):  # shadows, then grain
        field = rng.normal(1, spread, (cells, cells)).astype(np.float32)
        shade *= cv2.resize(field, (width, height), interpolation=cv2.INTER_CUBIC)
    room = (room * shade[..., None]).clip(0, 255).astype(np.uint8)
    return cv2.GaussianBlur(room, (0, 0), rng.uniform(0.5, 2.5))


def random_skin(rng: np.random.Generator) -> np.ndarray:
    return ((np.array(_SKINS[rng.integers(len(_SKINS))], np.float32) / 255) ** GAMMA).reshape(1, 1, 3)


def draw_rod(picture: np.ndarray, tip: np.ndarray, root: np.ndarray, width: float, colour: np.ndarray) -> None:
    """A finger or a shaft: round at the ends, and darker towards its sides."""
    ends = [(end * 16).astype(int).tolist() for end in (tip, root)]
    for share in np.linspace(1, 0.2, 8):
        shaded = colour.ravel() * (1 - 0.3 * share**3)
        cv2.line(picture, ends[0], ends[1], shaded.tolist(), max(1, round(width * share)), cv2.LINE_AA, 4)
