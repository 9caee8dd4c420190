"""Undoing a camera's automatic exposure and white balance, which change whenever the rig shows it other colours.

Two cameras also differ from each other, and are matched here.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from ..reading import log_levels
from .view import Spot

_THUMBNAIL_WIDTH = 160  # pixels
_STICKER_REACH = 3  # radii of a spot: what lies further out is taken to be the surroundings
_DARKEST, _BRIGHTEST = 20, 240  # grey levels between which a pixel follows the camera's gain
_LEAST_USABLE = 0.02  # the share of the surroundings that must lie between them
_BRIGHTNESS_DISCOUNT = 0.6  # the share of a difference in brightness alone that is put down to shade
_RIDGE = 60  # grey levels: no correction counts as much as one sticker this bright in each channel


def camera_gains(pictures: Sequence[np.ndarray], spots: Sequence[Spot] = ()) -> np.ndarray:
    """[picture, RGB]: the gains that the camera chose for itself, read off the surroundings, which stay the same."""
    scale = _THUMBNAIL_WIDTH / pictures[0].shape[1]
    small = shrunk(pictures, scale)
    surroundings = np.ones(small.shape[1:3], np.uint8)
    for spot in spots:
        centre = round(spot.x * scale), round(spot.y * scale)
        cv2.circle(surroundings, centre, round(_STICKER_REACH * spot.radius * scale), 0, cv2.FILLED)
    pixels = small[:, surroundings > 0, ::-1]  # [picture, pixel, RGB]
    usable = ((pixels > _DARKEST) & (pixels < _BRIGHTEST)).all(axis=(0, 2))
    if not usable.size or usable.mean() < _LEAST_USABLE:  # as in a black box
        return np.ones((len(pictures), 3))
    logs = np.log(pixels[:, usable].astype(np.float32))
    above_usual = logs - np.median(logs, axis=0)
    return np.exp(np.median(above_usual, axis=1))


def spot_colours(pictures: Sequence[np.ndarray], spots: Sequence[Spot]) -> np.ndarray:
    """[picture, spot, RGB], as if the camera had kept its settings."""
    seen = np.array([[spot.colour(picture) for spot in spots] for picture in pictures])
    return seen / camera_gains(pictures, spots)[:, None]


def matched(rgb: np.ndarray, cameras: np.ndarray, stickers: np.ndarray) -> np.ndarray:
    """[look, spot, RGB], with each camera given the colours of those before it, as told by the stickers that both saw.

    Gains match their exposure and white balance. Then a colour correction matrix matches their saturation. It is fitted
    by ridge regression, so that it leaves alone the colours which those stickers lack.
    `cameras` [spot] has the number of each spot's camera, and `stickers` [look, spot] what lay there.
    """
    rgb = rgb.copy()
    for camera in np.unique(cameras)[1:]:
        own, earlier = cameras == camera, cameras < camera
        in_own, in_earlier = np.nonzero(stickers[:, own].reshape(-1, 1) == stickers[:, earlier].ravel())
        if len(in_own):
            ours, theirs = rgb[:, own].reshape(-1, 3)[in_own], rgb[:, earlier].reshape(-1, 3)[in_earlier]
            gains = (theirs.sum(axis=0) + 1) / (ours.sum(axis=0) + 1)
            ours = ours * gains
            correction = np.linalg.solve(ours.T @ ours + _RIDGE**2 * np.eye(3), ours.T @ (theirs - ours))
            rgb[:, own] = (rgb[:, own] * gains @ (np.eye(3) + correction)).clip(0)
    return rgb


def hues(rgb: np.ndarray) -> np.ndarray:
    """Log colour, with brightness counting for less."""
    logs = log_levels(rgb)
    return logs - _BRIGHTNESS_DISCOUNT * logs.mean(axis=-1, keepdims=True)


def shrunk(pictures: Sequence[np.ndarray], scale: float) -> np.ndarray:
    """[picture, y, x, BGR]"""
    return np.array([cv2.resize(each, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for each in pictures])
