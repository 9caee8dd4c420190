"""A cube that can be held any way, and is turned by the words that a learner reads."""

import re

import pytest

from cubebot.cube import STANDARD_SCHEME
from cubebot.cube.geometry import sticker_points

SIDES = {
    "top": (0, 1, 0), "bottom": (0, -1, 0), "right": (1, 0, 0), "left": (-1, 0, 0),
    "front": (0, 0, 1), "back": (0, 0, -1),
}  # fmt: skip
SIDE = "|".join(SIDES)
COLOUR = "white|yellow|red|orange|green|blue"


def height(point, side):
    return sum(a * b for a, b in zip(point, SIDES[side], strict=True))


def clockwise(point, side):
    (x, y, z), (a, b, c), along = point, SIDES[side], height(point, side)
    return (y * c - z * b + a * along, z * a - x * c + b * along, x * b - y * a + c * along)


class CubeInHand:
    """Coloured points in space. It knows the sides as the holder sees them, and no faces or notation."""

    def __init__(self, state):
        self.size = state.size
        self.stickers = dict(zip(sticker_points(state.size), STANDARD_SCHEME.paint(state), strict=True))

    def turn(self, side, quarters=1, whole=False):
        for _ in range(quarters % 4):
            self.stickers = {
                clockwise(point, side) if whole or height(point, side) >= self.size - 1 else point: colour
                for point, colour in self.stickers.items()
            }

    def colour(self, on, *beside):
        steps = [(on, self.size), *((side, self.size - 1) for side in beside)]
        return self.stickers[tuple(sum(SIDES[side][axis] * far for side, far in steps) for axis in range(3))]

    def piece(self, *sides):
        return {self.colour(on, *(side for side in sides if side != on)) for on in sides}

    def rotate_until(self, holds):
        for tip in ("right", "right", "right", "front", "front front", ""):  # each face comes to the top once
            for _ in range(4):
                if holds():
                    return
                self.turn("top", whole=True)
            for side in tip.split():
                self.turn(side, whole=True)
        pytest.fail("The cube cannot be held like that.")

    def hold(self, line):
        if told := re.search(rf"the ({COLOUR}) centre on top, and the ({COLOUR}) one facing you", line):
            self.rotate_until(lambda: (self.colour("top"), self.colour("front")) == told.groups())
        elif told := re.search(r"(?:Keep|Begin with) the (.+?) corner at the (\w+ \w+ \w+), with (\w+)", line):
            colours, sides = set(re.findall(COLOUR, told[1])), told[2].split()
            self.rotate_until(lambda: self.piece(*sides) == colours and self.colour(*sides) == told[3])

    def check_claims(self, line):
        """What a step says of its piece is true."""
        if told := re.search(r"The ([a-z, ]+?) (corner|edge) is (.*?)\.", line):
            colours, where = set(re.findall(COLOUR, told[1])), told[3]
            level = ["top"] if where.startswith("above") else []
            place = re.search(rf"at the ((?:(?:{SIDE}) ?)+)", where)
            assert self.piece(*level, *(place[1].split() if place else ["front"])) == colours, line

    def read_turn(self, text):
        """The side and the clockwise quarters. What the words add, of its centre and its motion, is true."""
        side, how = re.search(rf"Turn the ({SIDE}) face (half a turn|a quarter turn \w+)", text).groups()
        quarters = 2 if "half" in how else -1 if "anticlockwise" in how else 1
        if centre := re.search(rf"({COLOUR}) centre[).]", text[text.index(how) :].lower()):
            assert self.colour(side) == centre[1]
        if motion := re.search(rf"its ({SIDE}) goes (?:to the )?(\w+)", text):
            goes, towards = clockwise(SIDES[motion[1]], side), {"up": "top", "down": "bottom"}.get(motion[2], motion[2])
            assert tuple(quarters * each for each in goes) == SIDES[towards]
        return side, quarters

    @property
    def colours(self):
        return [self.stickers[point] for point in sticker_points(self.size)]

    @property
    def is_solved(self):
        faces = ({colour for at, colour in self.stickers.items() if height(at, side) == self.size} for side in SIDES)
        return all(len(face) == 1 for face in faces)
