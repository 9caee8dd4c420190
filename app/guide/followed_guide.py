"""A guide that a camera moves on: from the cube that the camera sees, to the person's place in the guide."""

from collections.abc import Iterator
from itertools import chain, product
from typing import Literal

import numpy as np

from ...cube import MOVES, Move, Moves, State
from ...cube.geometry import orientations
from ...vision.following import Following, TurnFollower
from .guide import Guide, Slip
from .lost import Lost

_AHEAD = 4  # turns that a quick hand may make between two sightings
_MOST_WRONG = 3  # turns that are looked for between two sightings

# "unseen": no cube is in the picture. "searching": one is, but it has not been recognised yet. "unknown": it is none of
# those that were thought likely. "unsure": a turn may have been made out of sight.
Sight = Literal["unseen", "searching", "unknown", "unsure", "following"]


class FollowedGuide:
    """It begins by finding the cube among the likely slips, so one view also rescues somebody who is lost.

    After a wrong turn, `guide` is a new one that begins with the way back.
    """

    def __init__(self, guide: Guide, made: int) -> None:
        self.guide, self.made = guide, made
        self.sight: Sight = "unseen"
        self.halfway: Move | None = None  # the first quarter of a half turn, once it is made
        self._seen: State | None = None  # the follower's cube when it was last placed
        self._sought = _likely_cubes(guide, made)  # empty once the cube is found
        self._follower = TurnFollower(self._sought, guide.scheme)

    @property
    def is_found(self) -> bool:
        return not self._sought

    def feed(self, picture: np.ndarray, seconds: float) -> None:
        self.see(self._follower.feed(picture, seconds))

    def see(self, now: Following) -> None:
        self.sight = self._sight_after(now)
        if self.sight == "unknown" and self.is_found:
            self._seen, self._sought = None, _likely_cubes(self.guide, self.made)
            self._follower.look_for(self._sought)

    def arrow(self) -> np.ndarray | None:
        """Pixels of the last picture, from the tail to the head, for the turn to make now."""
        if self.sight != "following" or self.made == len(self.guide.turns):
            return None
        if self.halfway:
            return self._follower.arrow(self.halfway, self.guide.states[self.made].apply([self.halfway]))
        return self._follower.arrow(self.guide.moves[self.made], self.guide.states[self.made])

    def _sight_after(self, now: Following) -> Sight:
        if not now.cube:
            return "unseen"
        if now.status != "following" or not now.state:
            return "unknown" if now.status == "lost" or self.sight == "unknown" else "searching"
        return "following" if now.state == self._seen else self._place(now.state, now.candidates)

    def _place(self, cube: State, candidates: tuple[State, ...]) -> Sight:
        on_the_way = list(self._on_the_way())
        slip = self._first_to_make(cube, chain(on_the_way, self._sought.values(), self._wrong_turns()))
        if not slip:
            return "unknown"
        if slip in on_the_way or not slip.instead:
            self.made, self.halfway = slip.right, next(iter(slip.instead), None)
        elif any(self._first_to_make(other, iter(on_the_way)) for other in candidates):
            return "unsure"  # nobody is told off while they may be right
        else:
            self.guide, self.made, self.halfway = self.guide.after(slip), 0, None
        self._seen, self._sought = cube, {}
        return "following"

    def _on_the_way(self) -> Iterator[Slip]:
        """The nearest first. Many people make a half turn as two quarters."""
        moves = self.guide.moves
        for made in range(self.made, min(self.made + _AHEAD, len(moves)) + 1):
            yield Slip(made, Moves())
            if made < len(moves) and moves[made].turns == 2:
                yield from (Slip(made, Moves([Move(moves[made].face, turns)])) for turns in (1, 3))

    def _wrong_turns(self) -> Iterator[Slip]:
        """The fewest first. Some right turns may have come before them."""
        for count in range(1, _MOST_WRONG + 1):
            for made in range(self.made, min(self.made + _MOST_WRONG - count, len(self.guide.turns)) + 1):
                yield from (Slip(made, Moves(wrong)) for wrong in product(MOVES, repeat=count))

    def _first_to_make(self, cube: State, slips: Iterator[Slip]) -> Slip | None:
        """A 2x2 has no centres to name its faces, so it is the same cube however it is held."""
        ways = orientations(2) if cube.size == 2 else [range(len(cube.facelets))]
        same = {"".join(cube.facelets[source] for source in way) for way in ways}
        return next((slip for slip in slips if self.guide.cube_after(slip).facelets in same), None)


def _likely_cubes(guide: Guide, made: int) -> dict[State, Slip]:
    """The slips of "I'm lost", and the cube of somebody who is a few turns behind or ahead, or has only watched."""
    near = range(max(0, made - _AHEAD), min(made + _AHEAD, len(guide.turns)) + 1)
    places = sorted({0, *near}, key=lambda place: abs(place - made))
    cubes: dict[State, Slip] = {}
    for slip in (*(Slip(place, Moves()) for place in places), *(each.slip for each in Lost.at(guide, made).candidates)):
        cubes.setdefault(guide.cube_after(slip), slip)
    return cubes
