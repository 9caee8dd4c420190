"""Steppers whose shafts are fixed to the centres."""

from ...cube.geometry import OPPOSITE
from .body import PLAY, Body
from .mechanism import Mechanism


class Shafts(Mechanism):
    _cuts_corners = True

    def _move(self, cube: Body) -> None:
        # A layer that is leaving square goes first, so that it meets its neighbour where that was, and not further on.
        for side in sorted(self._angles, key=lambda side: abs(cube.angles[side])):
            if (angle := self._angles[side]) != self._before[side]:
                cube.drive(side, angle - self._before[side])
                if abs(cube.angles[side]) > PLAY:  # a free neighbour would be dragged out of line
                    for neighbour in sorted(self._angles.keys() - {side, OPPOSITE[side]}):
                        self._need_power(neighbour)
