"""Patches of even colour that are shaped like a sticker. A few of a face's stickers are enough."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from .colours import vividness

_SMALLEST_AREA = 40
_MOST_PATCHES = 150
_BOX = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Patches:
    """Parallelograms, the most promising first."""

    centres: np.ndarray  # n x 2
    sides: np.ndarray  # n x 2 x 2: each column is one side, and the second is clockwise from the first
    widths: np.ndarray
    colours: np.ndarray  # n x 3
    quality: np.ndarray  # near 1 for a sharp-cornered patch of a colour that a sticker could have


def find_patches(image: np.ndarray, white: float, contrasts: tuple[int, ...]) -> Patches:
    contrast = _contrast(image)
    largest = 0.95 * contrast.size
    found = []
    for limit in contrasts:
        even = cv2.morphologyEx((contrast <= limit).view(np.uint8), cv2.MORPH_OPEN, _BOX)
        for outline in cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = -cv2.contourArea(outline, oriented=True)  # holes run the other way round
            if _SMALLEST_AREA < area < largest and (shape := _parallelogram(outline, area)):
                found.append(shape)
    shapes = np.array(sorted(found, reverse=True)[: 4 * _MOST_PATCHES]).reshape(-1, 7)
    quality, centres, sides = shapes[:, 0], shapes[:, 1:3], shapes[:, 3:].reshape(-1, 2, 2)
    widths = np.sqrt(np.linalg.det(sides))
    places, sizes = centres @ (1, 1j), np.log(widths)
    same = (abs(places[:, None] - places) < 0.25 * widths) & (abs(sizes[:, None] - sizes) < 0.35)  # at two contrasts
    keep = ~np.triu(same, 1).any(0)
    x, y = centres.clip(0, np.subtract(image.shape[1::-1], 1)).astype(int).T
    colours = image[y, x].astype(np.float32)
    quality = quality * (0.3 + 0.7 * vividness(colours, white))
    keep = np.flatnonzero(keep)[np.argsort(-quality[keep] * widths[keep] ** 0.25)][:_MOST_PATCHES]
    return Patches(centres[keep], sides[keep], widths[keep], colours[keep], quality[keep])


def _contrast(image: np.ndarray) -> np.ndarray:
    """The largest change of any channel around each pixel, in per cent of the brightness there."""
    smooth = cv2.GaussianBlur(image, (3, 3), 0.6)
    top = cv2.dilate(smooth, _BOX)
    change, brightness = (_largest_channel(layer) for layer in (cv2.subtract(top, cv2.erode(smooth, _BOX)), top))
    return cv2.divide(change, cv2.convertScaleAbs(brightness, alpha=0.8, beta=40), scale=100)


def _largest_channel(image: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(image)
    return cv2.max(cv2.max(blue, green), red)


def _parallelogram(outline: np.ndarray, area: float) -> tuple[float, ...] | None:
    """Quality, centre and sides. Undoing the outline's own stretch turns any parallelogram into a square."""
    hull = cv2.convexHull(outline)
    if area < 0.75 * cv2.contourArea(hull):
        return None
    moments = cv2.moments(hull)
    xx, xy, yy = moments["mu20"], moments["mu11"], moments["mu02"]
    spread = (xx * yy - xy * xy) ** 0.5
    if xx + yy > 2.7 * spread:  # over 2.3 times as long as wide
        return None
    norm = (spread * (xx + yy + 2 * spread)) ** 0.5
    a, b, d = (xx + spread) / norm, xy / norm, (yy + spread) / norm  # the stretch, [[a, b], [b, d]], which keeps area
    undone = cv2.transform(hull.astype(np.float32), np.array(((d, -b), (-b, a))))
    (x, y), (width, height), degrees = cv2.minAreaRect(undone)
    fill = area / (width * height)
    if fill < 0.7:
        return None
    heading = cmath.rect(1, math.radians(degrees))
    across, down = (width + 3) * heading, (height + 3) * heading * 1j  # the edge itself took 3 pixels off the patch
    return (
        *(fill, a * x + b * y, b * x + d * y),
        *(a * across.real + b * across.imag, a * down.real + b * down.imag),
        *(b * across.real + d * across.imag, b * down.real + d * down.imag),
    )
