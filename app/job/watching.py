"""Keeping the job's cube up to date while a camera watches somebody turn it."""

import numpy as np

from ...cube import Moves
from ...vision.following import TurnFollower
from ..scan.session import IDLE_MINUTES
from .cube_now import CubeNow
from .job import Job

_BRIEF_DOUBT = 1.5  # seconds. Nearly every turn hides a layer for a moment, and the prompt must not flicker.


class Watch:
    """While the cube is lost, the job's cube is unknown. While a turn may have been hidden, it is one of a few."""

    def __init__(self, job: Job, *, colours_known: bool = True, mirror: bool | None = None) -> None:
        """The letters of a typed cube do not say which colour is on top, so the follower has to find that out."""
        self.job = job
        self._follower = TurnFollower(job.cube.candidates, job.cube.scheme if colours_known else None, mirror=mirror)
        self.now = self._follower.now
        self.moves = Moves()  # since the start, with turns of one face joined
        self.last_state = self.now.state  # it outlasts the loss of the cube
        self._stickers = len(job.cube.colours())
        self._last_seen: float | None = None
        self._last_sure, self._is_in_doubt = -np.inf, False

    def feed(self, picture: np.ndarray, seconds: float) -> bool:
        """Take in a frame. Returns whether more are of any use."""
        self.now = now = self._follower.feed(picture, seconds)
        self.moves = (self.moves + now.turns).simplified()
        self.last_state = now.state or self.last_state
        if now.candidates or now.status == "lost":
            self.job.cube = CubeNow(dict.fromkeys(now.candidates), now.scheme)
        self._last_sure = seconds if now.sure else self._last_sure
        self._is_in_doubt = seconds - self._last_sure > _BRIEF_DOUBT
        if now.candidates or self._last_seen is None:
            self._last_seen = seconds
        return seconds - self._last_seen <= 60 * IDLE_MINUTES

    @property
    def colours(self) -> tuple[str | None, ...]:
        """The net to draw. It is blank while the cube is lost."""
        if self.now.state:
            return self.now.scheme.as_seen(self.now.state)
        return (None,) * self._stickers

    @property
    def prompt(self) -> str:
        if self.now.status == "lost":
            return "Lost. Show a corner of the cube, or take back your last turns"
        if self.now.status == "looking":
            return "Show a corner of the cube, so that three faces are in view"
        if self._is_in_doubt:
            return "Following. Show a corner, so that no turn is hidden"
        return "Solved" if self.now.sure and self.job.state.is_solved else "Following. Turn one layer at a time"
