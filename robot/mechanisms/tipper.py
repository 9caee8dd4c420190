"""A base under the bottom layer, a cover over the top two, and a lever that lifts the back edge."""

from .body import PLAY, Body, MechanicalFault, off_square
from .mechanism import Mechanism

# Shares of the way from open to closed, and from lowered to raised.
_TOUCHING, _HOLDING = 0.3, 0.7
_LIFTING, _TOPPLING = 0.3, 0.9


class Tipper(Mechanism):
    _toppled = False  # by the stroke that the lever is on

    def _closure(self) -> float:
        return self._between("cover", "open", "closed")

    def _lift(self) -> float:
        if "lever" in self._servos:
            return self._between("lever", "down", "flip")
        return self._between("cover", "open", "flip")

    def _obstacle(self) -> str | None:
        if self._closure() > _TOUCHING or self._lift() > _LIFTING:
            return "the cover or the lever is in the way"
        return "the base is not square" if off_square(self._swing("base")) else None

    def _move(self, cube: Body) -> None:
        closure, lift = self._closure(), self._lift()
        if closure > _HOLDING:
            cube.turn("D", self._swung("base"))
            if abs(cube.angles["D"]) > PLAY:
                self._need_power("cover")
        else:
            cube.rotate("D", self._swung("base"))
        if closure > _TOUCHING and cube.tilted:
            raise MechanicalFault("The cover struck a cube that was not square. Check the base's positions.")
        if lift <= _LIFTING:
            self._toppled = False
        elif closure > _TOUCHING:
            raise MechanicalFault("The lever tried to flip the cube under the closed cover. Open the cover first.")
        elif cube.askew or off_square(self._swing("base")):
            raise MechanicalFault("The lever threw out a cube that was not square. Check the base's positions.")
        elif lift > _TOPPLING and not self._toppled:
            self._toppled = True
            cube.square_up()
            cube.rotate("R", -90)
