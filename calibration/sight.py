"""A robot that shows the cube to its own camera."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..cube import Moves, Scheme, State
from ..robot import Robot
from ..robot.plans import Routine, Stance
from ..robot.rigs import Step
from ..support import DeviceError, InputError
from ..vision import Palette, Scan
from ..vision.fixed import FixedView, Looks
from .tours import CENTRES, Routes, Stop, telling

Grab = Callable[[], np.ndarray]  # a picture taken after the rig has come to rest
_MOST_UNCLEAR = 6  # stickers known only from the others, beyond which a cube has not been seen


class Askew(DeviceError):
    """Another turn could jam the cube, so nothing more may move."""


class Sighting(NamedTuple):
    scan: Scan  # of the cube as it was before the rig moved it
    moves: Moves  # that the rig has made since

    @property
    def now(self) -> State | None:
        return self.scan.state.apply(self.moves) if self.scan.state and self.scan.sure else None


class Tour:
    """Takes a robot that holds a cube from stop to stop."""

    def __init__(self, robot: Robot, grab: Grab) -> None:
        self.robot, self.grab, self.routes = robot, grab, Routes(robot.profile)

    @property
    def stance(self) -> Stance:
        if not self.robot.stance:
            raise InputError("The robot holds no cube. Load one first.")
        return self.robot.stance

    @property
    def here(self) -> Stop:
        return Stop.first(self.stance)

    def make(self, steps: Sequence[Step]) -> None:
        self.robot.turn(Routine(self.robot.profile, tuple(step.action for step in steps), stance=self.stance))

    def picture_at(self, stop: Stop) -> np.ndarray:
        self.make(stop.steps)
        return self.grab()

    def let_go(self) -> None:
        self.make(self.routes.nearest(self.stance.pose, self.robot.profile.mechanics.ready, turning=False) or ())
        self.robot.release()


class Sight(Tour):
    """Every look is also a check that the layers are square."""

    def __init__(
        self, robot: Robot, grab: Grab, view: FixedView, loaded: Scheme, palette: Palette | None = None
    ) -> None:
        """`loaded` has the colour that each side's centre was given when the cube went in."""
        super().__init__(robot, grab)
        if not self.routes.rotates:  # what lies there is a shaft
            view = view.model_copy(
                update={"stickers": {at: spot for at, spot in view.stickers.items() if at[1] != "5"}}
            )
        self.view, self.loaded, self.palette = view, loaded, palette
        self.sees_centres = not CENTRES.isdisjoint(view.places)

    def scan(self) -> Sighting:
        stops = self.routes.survey(self.stance, self.view.places)
        return self._judged(stops, self._pictures(stops))

    def check(self, expected: State) -> Sighting:
        """A scan that, if it finds the cube expected, undoes its own turns and watches each of those too."""
        out, back = self.routes.inspection(self.stance, self.view.places, expected)
        pictures = self._pictures(out)
        sighting = self._judged(out, pictures)
        if not (back and sighting.scan.sure and sighting.scan.state == expected):
            return sighting
        stops = [*out, *back]
        looks = Looks(self.view, [*pictures, *self._pictures(back)], [stop.held for stop in stops])
        return Sighting(self._consistent(sighting.scan, looks), Moves())

    def _pictures(self, stops: Sequence[Stop]) -> list[np.ndarray]:
        pictures = []
        for stop in stops:
            picture = self.view.fitted(self.picture_at(stop))
            if self.view.crossed(picture) and (crossed := self.view.crossed(picture := self.view.fitted(self.grab()))):
                raise Askew(
                    f"A layer looks askew at {' '.join(crossed)}: the robot stopped. Square it and resume (--resume). "
                    "If it is square and nothing hides it, the camera has moved: run `cubebot calibrate camera`."
                )
            pictures.append(picture)
        return pictures

    def _judged(self, stops: Sequence[Stop], pictures: Sequence[np.ndarray]) -> Sighting:
        looks = Looks(self.view, pictures, [stop.held for stop in stops])
        try:
            scan = looks.scan(self.loaded, self.palette)
        except InputError as error:
            raise DeviceError("The rig's camera sees no colours. Check the lamp, and that the cube is in.") from error
        if not self.sees_centres:
            scan = replace(scan, inferred=tuple(name for name in scan.inferred if name[1] != "5"))
        if scan.sure and len(scan.inferred) > _MOST_UNCLEAR:
            scan = replace(scan, problem="Too many stickers were unclear.", doubtful=scan.inferred, inferred=())
        return Sighting(self._consistent(scan, looks), Moves(move for stop in stops for move in stop.moves))

    def _consistent(self, scan: Scan, looks: Looks) -> Scan:
        if scan.sure and len(looks.at_odds(scan.colours)) >= telling(len(self.view.stickers)):
            return replace(scan, problem="The pictures do not agree with each other, as if a turn had slipped.")
        return scan
