"""Grippers: two fingers on a wrist, which span the middle of one outer layer."""

from abc import abstractmethod
from itertools import combinations
from typing import ClassVar

from ...cube.geometry import OPPOSITE
from .body import PLAY, Body, MechanicalFault, off_square
from .mechanism import Mechanism

# Shares of the way from open to closed.
_TOUCHING, _HOLDING = 0.4, 0.88
_CLEARANCE = 25  # degrees from home, past which a finger is in its neighbour's path
_LAG = 20  # degrees by which one of two wrists may trail when they carry the cube


class _Grippers(Mechanism):
    sides: ClassVar[str]

    @abstractmethod
    def _carried(self, holding: list[str]) -> bool:
        """Whether these grippers are enough to carry the cube."""

    @abstractmethod
    def _cradled(self) -> bool:
        """Whether the cube can stand in the bottom gripper."""

    @abstractmethod
    def _within_reach(self, side: str) -> bool:
        """Whether a neighbour's fingers can meet this gripper's."""

    def _closure(self, side: str) -> float:
        return self._between(f"grip_{side}", "open", "closed")

    def _collision(self) -> str | None:
        out = [
            side for side in self.sides if self._within_reach(side) and abs(self._swing(f"wrist_{side}")) > _CLEARANCE
        ]
        for first, second in combinations(out, 2):
            if second != OPPOSITE[first]:
                return f"The grippers {first} and {second} collided."
        return None

    def _obstacle(self) -> str | None:
        if not self._cradled() or off_square(self._swing("wrist_D")):
            return "the bottom gripper is not ready to take it"
        closed = [side for side in self.sides if side != "D" and self._closure(side) > _TOUCHING]
        return f"the gripper {closed[0]} is in the way" if closed else None

    def _move(self, cube: Body) -> None:
        touching = [side for side in self.sides if self._closure(side) > _TOUCHING]
        holding = [side for side in touching if self._closure(side) > _HOLDING]
        if not self._carried(holding) and (cube.tilted or not self._cradled()):
            raise MechanicalFault("The cube was dropped: too few grippers held it. Check their closed positions.")
        if len({side in "UD" for side in holding}) == 2:
            self._turn_layers(cube, holding)
        elif holding:
            self._turn_cube(cube, *holding)
        for side in touching:
            if side not in holding:
                if cube.tilted or cube.askew or off_square(self._swing(f"wrist_{side}")):
                    raise MechanicalFault(f"The gripper {side} struck the cube. Check its positions.")
                cube.square_up()

    def _turn_layers(self, cube: Body, holding: list[str]) -> None:
        """Grippers at right angles keep the core still."""
        for side in holding:
            cube.turn(side, self._swung(f"wrist_{side}"))
            if abs(cube.angles[side]) > PLAY:
                for other in holding:
                    self._need_power(f"grip_{other}")
                    self._need_power(f"wrist_{other}")

    def _turn_cube(self, cube: Body, side: str, opposite: str | None = None) -> None:
        """Nothing holds the core, so it goes along with the wrists."""
        degrees = self._swung(f"wrist_{side}")
        cube.rotate(side, degrees)
        if opposite:
            cube.turn(opposite, degrees + self._swung(f"wrist_{opposite}"))
            if abs(cube.angles[opposite]) > _LAG:
                raise MechanicalFault(
                    f"The wrists {side} and {opposite} twisted the cube while nothing held its middle. "
                    "Check their directions."
                )


class FourGrippers(_Grippers):
    """The fingers are rigid, and a slide pushes them over the cube."""

    sides = "URDL"

    def _carried(self, holding: list[str]) -> bool:
        return any(OPPOSITE[side] in holding for side in holding)

    def _cradled(self) -> bool:
        return self._closure("D") > _HOLDING

    def _within_reach(self, side: str) -> bool:
        return self._closure(side) > _TOUCHING


class TwoGrippers(_Grippers):
    """The fingers pinch the cube, and stay beside it when they open."""

    sides = "DB"

    def _carried(self, holding: list[str]) -> bool:
        return bool(holding)

    def _cradled(self) -> bool:
        return self._between("grip_D", "open", "loose") > _HOLDING

    def _within_reach(self, side: str) -> bool:
        return True
