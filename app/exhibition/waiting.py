"""Between two rounds: waiting for the start button, for a visitor's cube, or for nobody to come."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum, auto
from time import monotonic

import numpy as np

from ...support import PersonNeeded
from ..rig.session import RigSession
from .view import ExhibitionView

_POLL = 0.05  # seconds
_STILL = 1.0  # seconds for which a new cube must lie still, so that the hands are likely to be away

# Whether two looks differ. Colours are compared as logarithms, less what the light has done to them all.
_DARK = 15  # levels added first, as a dark channel is mostly noise
_OTHER_COLOUR = 0.5
_FEWEST_CHANGED = 2  # stickers
_COLOURED, _FEWEST_COLOURED = 0.5, 1 / 3  # the spread of a sticker's channels, and the share that a cube has of such


class Cue(Enum):
    PRESS = auto()
    NEW_CUBE = auto()
    NOBODY = auto()


class NoStartButton(PersonNeeded):
    advice = "Run this in a terminal or on a page, or wire one to the board. To begin unattended, add --yes."

    def __init__(self) -> None:
        super().__init__("The robot must wait until somebody presses start, and there is no button for that.")


class Waiting:
    """For one connection. Nothing moves meanwhile, and asking the board for its button also watches the cable."""

    def __init__(self, session: RigSession, view: ExhibitionView, wait: float, warning: float) -> None:
        """`wait` is the seconds that visitors get, and `warning` those for which the robot warns before it moves."""
        self._session, self._view, self._wait, self._warning = session, view, wait, warning
        self.has_changed = False  # whether the camera has seen somebody touch the cube, in the last wait

    def for_a_press(self) -> None:
        self.for_a_cue(None, by_itself=False)

    def for_a_cue(self, warn: Callable[[int], None] | None, *, by_itself: bool) -> Cue:
        """Without `warn`, only a press will do. It is told the seconds that are left, or 0 if hands come back."""
        setup = self._session.setup
        has_button = self._view.has_start_button or getattr(setup.profile.wiring, "start_pin", None)
        if not (has_button or (warn and (by_itself or setup.cameras))):
            raise NoStartButton
        self._is_pressed(0)  # a press during the last round does not count
        first = last = self._look() if warn else None
        still_since, left, self.has_changed = monotonic(), 0, False
        while True:
            self._session.check_not_stopped()
            if warn:
                due = self._wait if by_itself else math.inf
                if self.has_changed and not _shows_a_cube(last):
                    due = math.inf  # a visitor has it, and may put it back at any moment
                elif _differ(first, last):
                    due = _STILL
                to_go = still_since + due + self._warning - monotonic()
                if to_go <= 0:
                    return Cue.NEW_CUBE if self.has_changed else Cue.NOBODY
                if left != (left := math.ceil(to_go) if to_go <= self._warning else 0):
                    warn(left)
            if self._is_pressed(_POLL):
                return Cue.PRESS
            if warn and _differ(last, now := self._look()):
                last, still_since, self.has_changed = now, monotonic(), True

    def _is_pressed(self, seconds: float) -> bool:
        return any([self._session.robot.controller.start_pressed(), self._view.start_pressed(seconds)])

    def _look(self) -> np.ndarray | None:
        """[sticker, channel]"""
        cameras = self._session.setup.cameras
        return np.log(cameras.stickers().colours(self._session.grab()) + _DARK) if cameras else None


def _differ(before: np.ndarray | None, now: np.ndarray | None) -> bool:
    if before is None or now is None:
        return False
    change = now - before
    change -= np.median(change, axis=0)
    return bool((np.linalg.norm(change, axis=1) > _OTHER_COLOUR).sum() >= _FEWEST_CHANGED)


def _shows_a_cube(look: np.ndarray | None) -> bool:
    return look is not None and bool((np.ptp(look, axis=1) > _COLOURED).mean() >= _FEWEST_COLOURED)
