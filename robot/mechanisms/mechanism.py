"""What all simulated mechanisms share: shafts and servo horns that move through every angle on their way."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from random import Random

from ...cube import State
from ..motors import Motors
from .body import CUT, REVERSE_CUT, Body, MechanicalFault

_STRIDE = 5.0  # degrees: less than a cube's play, so that no collision falls between two looks
_JITTER = 2.0  # degrees of noise in a servo's pulses
_END_STOP, _CABLE_SLACK = 15.0, 60.0  # degrees that a stepper has past its last position: a slide's, and a wrist's
_STOPS = {"ccw2": -180, "ccw": -90, "home": 0, "cw": 90, "cw2": 180}


def _degrees(pulse: int) -> float:
    return (pulse - 1500) / 10


class Mechanism(ABC):
    """A rig's moving parts, built as `wiring` says: its motors' named positions and limits are where things truly are.

    It has no mass and no friction, so it cannot tell whether a speed is too high.
    """

    _cuts_corners = False  # fingers or a cover leave the pieces no room to give way

    def __init__(self, wiring: Motors, seed: int = 0) -> None:
        self._servos, self._steppers = wiring.servos, wiring.steppers
        self._marks = {name: dict(stepper.positions) for name, stepper in wiring.steppers.items()}  # in degrees
        for name, servo in wiring.servos.items():
            self._marks[name] = {position: _degrees(pulse) for position, pulse in servo.positions.items()}
        self.backlash = 0.0  # degrees, for the next cube that is loaded
        self.cut, self.reverse_cut = CUT, REVERSE_CUT  # likewise
        self._cube: Body | None = None
        self._powered: Collection[str] = ()
        rng = Random(seed)
        while True:  # servos are wherever they were left, though not inside one another
            self._turned_by_hand = dict.fromkeys(wiring.steppers, 0.0)  # degrees, which no step count knows of
            self._angles = dict.fromkeys(wiring.steppers, 0.0)
            self._angles |= {name: _degrees(rng.randint(*servo.limits)) for name, servo in wiring.servos.items()}
            self._set_by_hand(self._cleared())
            if not self._collision():
                break

    def update(self, angles: Mapping[str, float], powered: Collection[str]) -> None:
        """Move the motors together to these degrees: a stepper's by its step count, a servo's from a 1500 us pulse."""
        self._powered = powered
        start = self._angles
        angles = {name: angle + self._turned_by_hand.get(name, 0) for name, angle in angles.items()}
        travel = {name: angle - start[name] for name, angle in angles.items() if abs(angle - start[name]) > 1e-9}
        strides = math.ceil(max(map(abs, travel.values()), default=0) / _STRIDE)
        for stride in range(1, strides + 1):
            self._before = self._angles
            self._angles = start | {name: angles[name] - way * (1 - stride / strides) for name, way in travel.items()}
            for name in travel:
                self._check_range(name)
            if collision := self._collision():
                raise MechanicalFault(f"{collision} Check the servos' positions.")
            if self._cube:
                try:
                    self._move(self._cube)
                except MechanicalFault:
                    self._angles = start | angles  # the motors skip the rest, so it must not reach the next cube
                    raise

    def _check_range(self, motor: str) -> None:
        angle, marks = self._angles[motor], self._marks[motor]
        if motor in self._servos:
            low, high = map(_degrees, self._servos[motor].limits)
            if not low - _JITTER <= angle <= high + _JITTER:
                raise MechanicalFault(f"The servo {motor} was driven past its range. Narrow its limits.")
        elif marks:
            room = _CABLE_SLACK if "home" in marks else _END_STOP
            if not min(marks.values()) - room <= angle <= max(marks.values()) + room:
                raise MechanicalFault(f"The stepper {motor} ran past its last position. Check its direction.")

    def load(self, state: State) -> None:
        """A hand sets the steppers, which cannot know where they are, and puts the cube in."""
        self._set_by_hand(self._cleared() | self._holding())
        if obstacle := self._obstacle():
            raise MechanicalFault(f"The cube cannot go in: {obstacle}. Run the rig's start actions first.")
        self._cube = Body(state, self.backlash, (self.cut, self.reverse_cut) if self._cuts_corners else None)

    def unload(self) -> None:
        """A hand takes the cube out, and moves the steppers' parts out of the way."""
        self._cube = None
        self._set_by_hand(self._cleared())

    def centre_steppers(self) -> None:
        """A hand sets each stepper half way along its travel, unless it is a wrist's or a base's."""
        travels = {name: self._marks[name].values() for name in self._steppers if "home" not in self._marks[name]}
        self._set_by_hand({name: (min(marks) + max(marks)) / 2 for name, marks in travels.items() if marks})

    def _set_by_hand(self, angles: Mapping[str, float]) -> None:
        for name in angles.keys() & self._steppers.keys():
            self._turned_by_hand[name] += angles[name] - self._angles[name]
            self._angles = self._angles | {name: angles[name]}
        self._before = self._angles

    def slip(self) -> None:
        """The next quarter turn of a layer is lost: its motor moves, and the layer stays."""
        self._body.slipping = True

    @property
    def loaded(self) -> bool:
        return self._cube is not None

    @property
    def state(self) -> State:
        """The cube, whichever way it now faces. A fault if a layer is askew."""
        return self._body.state

    @property
    def squared(self) -> State:
        """The cube once a hand has turned any askew layer to the nearest square."""
        return self._body.squared

    @property
    def stickers(self) -> str:
        """The face letters as they lie on the rig's sides, for a camera."""
        return self._body.stickers

    @property
    def askew(self) -> dict[str, float]:
        """Clockwise degrees by side, of the layers that are not square."""
        return self._body.askew

    @property
    def off_square(self) -> float:
        """The degrees of the most crooked layer, however few."""
        return max(map(abs, self._body.angles.values()))

    def position(self, motor: str) -> float:
        """Where a motor truly is, in the units of its positions: a servo's pulse, or a stepper's degrees."""
        return self._angles[motor] if motor in self._steppers else 1500 + 10 * self._angles[motor]

    def hidden(self) -> list[int]:
        """The stickers that a part of the rig is in front of, numbered from 0 on the side that a camera faces."""
        return []

    @property
    def _body(self) -> Body:
        if self._cube is None:
            raise MechanicalFault("There is no cube in the rig. Load one first.")
        return self._cube

    @abstractmethod
    def _move(self, cube: Body) -> None:
        """Pass the last stride on to the cube."""

    def _collision(self) -> str | None:
        """A sentence on parts of the rig that have run into each other."""
        return None

    def _obstacle(self) -> str | None:
        """What keeps a hand from putting the cube in."""
        return None

    def _cleared(self) -> dict[str, float]:
        """The degrees at which a hand leaves the motors of an empty rig. It can set only the steppers."""
        return {}

    def _holding(self) -> dict[str, float]:
        """Likewise, for those that it then closes on the cube."""
        return {}

    def _need_power(self, motor: str) -> None:
        if motor not in self._powered:
            raise MechanicalFault(f"A layer turned beside the unpowered motor {motor}. Check its wiring.")

    def _between(self, motor: str, start: str, end: str) -> float:
        """How far a motor has come: 0 at one position and 1 at the other."""
        zero, one = self._marks[motor][start], self._marks[motor][end]
        return (self._angles[motor] - zero) / (one - zero)

    def _swing(self, motor: str, angles: Mapping[str, float] | None = None) -> float:
        """The clockwise degrees of a wrist or a base. A servo's follow a straight line from each stop to the next."""
        angle = (angles or self._angles)[motor]
        if motor in self._steppers:
            return angle
        stops = sorted((at, _STOPS[stop]) for stop, at in self._marks[motor].items() if stop in _STOPS)
        below = sum(at < angle for at, _ in stops[1:-1])
        (first, first_degrees), (second, second_degrees) = stops[below : below + 2]
        return first_degrees + (second_degrees - first_degrees) * (angle - first) / (second - first)

    def _swung(self, motor: str) -> float:
        return self._swing(motor) - self._swing(motor, self._before)
