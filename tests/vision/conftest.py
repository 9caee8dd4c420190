from dataclasses import replace

import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME
from cubebot.vision import Reading

PAINTS = {
    "white": (225, 225, 215),
    "red": (180, 30, 40),
    "green": (30, 160, 70),
    "yellow": (225, 205, 40),
    "orange": (235, 110, 30),
    "blue": (25, 80, 180),
}


@pytest.fixture(scope="session")
def sense():
    """A colour sensor's RGB for each letter of a state, with a lamp and an exposure that change from face to face."""

    def read(state, seed=0, scheme=STANDARD_SCHEME, paints=None, noise=3.0):
        rng = np.random.default_rng(seed)
        colours = np.array([(PAINTS | (paints or {}))[colour] for colour in scheme.paint(state)]).reshape(6, -1, 3)
        light = np.exp(rng.normal(0, 0.07, 3) + rng.normal(0, 0.04, (6, 1, 3)) + rng.normal(-0.1, 0.12, (6, 1, 1)))
        lit = colours * light * rng.normal(1, 0.04, (*colours.shape[:2], 1)) + rng.normal(0, noise, colours.shape)
        return list(lit.clip(0, 255).reshape(-1, 3))

    return read


@pytest.fixture(scope="session")
def show():
    """Six readings from a list of RGB: named and upright, or with a seed in any order and rotation."""

    def faces(rgb, seed=None, mirrored=False):
        each, rng = len(rgb) // 6, np.random.default_rng(seed)
        readings = []
        for at, name in enumerate(FACES):
            grid = np.arange(at * each, (at + 1) * each).reshape(round(each**0.5), -1)[:, :: -1 if mirrored else 1]
            grid = grid if seed is None else np.rot90(grid, rng.integers(4))
            readings.append(Reading.from_rgb([rgb[sticker] for sticker in grid.ravel()], name))
        return readings if seed is None else [replace(readings[at], name=None) for at in rng.permutation(6)]

    return faces
