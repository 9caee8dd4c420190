"""From the frames of a video to the turns that were made, or to the admission that the cube is lost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...cube import COLOURS, FACES, MOVES, STANDARD_SCHEME, Move, Moves, Scheme, State
from ...support import InputError
from ..pose import FittedCube, find_cube
from ..reading import Reading
from ..sampling import read_faces
from .arrows import turn_arrow
from .beam import Beam, Evidence, cube_keys
from .colours import Shades
from .holds import AT_REST, HOLDS, ROTATIONS, hold_stickers, nearest_rotation, real_move

# Seconds.
_READ_EVERY = 0.06  # at most: the costs in beam.py are for about 15 readings a second
_SEARCH_EVERY = 0.25
_GAP = 0.4  # with no reading that fits, in which more than one thing may have happened
_LONG_TURN = 0.7  # a layer that seems to turn for longer may only be a way to excuse a misfit
_LONG_GAP = 2.5  # after which the cube has to be found again
_LOST_AFTER = 1.5  # of readings that fit nothing
_LONGEST_TURN = 4.0
_LONGEST_READING = 0.2

_LOOKS = 8  # at a single picture, as if it were held still, which lets the shades be learnt
_MOST_STEPS = 3  # between two readings

# A reading fits a hypothesis unless more stickers disagree than this many, and this share of those that agree.
_FEW_WRONG, _WRONG_SHARE = 0.6, 0.2
_TWO_WRONG = 1.5  # a cube is not believed with so many: a finger may pass for one sticker, but seldom for two
_FEWEST_CLEAR = 2.5  # stickers, in a reading that is of any use

# A turn is reported once the cube that it leads to has been ahead of all others by this cost, for so many seconds.
_LEAD, _IN_THE_LEAD = 2.0, 0.11
_MOST_TURNS_AT_ONCE = 4  # enough turns would explain anything
_CANDIDATE_MARGIN = 7.0  # a little more than a turn costs, so that one which would not show leaves a candidate

# The cube is found when the odds against a chance likeness reach this. All are logs.
_FOUND, _RECOVERED = 6.0, 4.0
_FOUND_UNEXPECTEDLY = 12.0  # if it was lost or has been turned: among many views of another 2x2, one may look like it
_EACH_CONFIRMED, _EACH_WRONG, _EACH_TURN = np.log(6), 2.5, np.log(15)


@dataclass(frozen=True)
class Following:
    """What is known after a frame.

    The follower is `looking` until it has found the cube, and again when it has not seen it for some seconds. It is
    `lost` once it sees a cube that it cannot account for, until it finds it again.
    """

    status: Literal["looking", "following", "lost"] = "looking"
    state: State | None = None  # after the last turn that was seen. None if lost, or not yet found among several.
    scheme: Scheme = STANDARD_SCHEME
    turns: Moves = Moves()  # noqa: RUF009  # new in this frame, from the state before. A half turn may come as two.
    # The cubes that fit this moment, `state` first. There are several if a turn could have been made unseen, as with
    # one face in view, and none if the cube is lost, out of sight or in the middle of a turn.
    candidates: tuple[State, ...] = ()
    cube: FittedCube | None = None  # where it is in the picture

    @property
    def sure(self) -> bool:
        return len(self.candidates) == 1


def can_follow(size: int) -> bool:
    """Only outer turns are looked for, and a bigger cube has others."""
    return size <= 3


def check_followable(size: int) -> None:
    if not can_follow(size):
        raise InputError(
            f"The camera can follow the turns of a 3x3 or a 2x2, but not of a {size}x{size}. "
            "Go on without it, and scan the cube again if you lose your place."
        )


class TurnFollower:
    """Watches a known cube, or one of a few, and reports its turns.

    >>> follower = TurnFollower(scan.state, scan.scheme)
    >>> for picture, seconds in frames:
    ...     print(*follower.feed(picture, seconds).turns)

    With no scheme, the cube has the usual colours, and any of them may be the one that its letters call U. A 2x2 has
    no centres, so its state is only known up to a rotation: a turn of L may be reported as one of R.
    """

    def __init__(
        self, cubes: State | Iterable[State], scheme: Scheme | None = None, *, mirror: bool | None = None
    ) -> None:
        self._mirror, self._schemes = mirror, [scheme] if scheme else _standard_schemes()
        self._shades = Shades.typical()
        self._cube: FittedCube | None = None  # as last read
        self._naming = 0  # the hold that keeps the sides' names when the tracker starts again
        self._is_tracked = False  # ever since the last reading that fitted
        self._last_reading = self._last_fit = self._last_rest = self._last_search = -np.inf
        self.look_for(cubes)

    def look_for(self, cubes: State | Iterable[State]) -> None:
        """Start again from one of these cubes, or from one that is a turn or two away from them."""
        states = [cubes] if isinstance(cubes, State) else list(dict.fromkeys(cubes))
        if len({state.size for state in states}) != 1:
            raise InputError("There is no cube to follow. Give one state, or several of one size.")
        check_followable(states[0].size)
        self._size = states[0].size
        self._search_from(states)
        self._last_known: tuple[State, int] | None = None  # with its hold
        self._misfit_seconds = 0.0
        self.now = Following(state=states[0] if len(states) == 1 else None, scheme=self._schemes[0])

    def feed(self, picture: np.ndarray, seconds: float) -> Following:
        """Take in the next BGR frame, with its time."""
        cube = find_cube(picture, self._size, near=self.now.cube)
        is_due = not 0 <= seconds - self._last_reading < _READ_EVERY
        return self.see(cube, read_faces(picture, cube.faces) if cube and cube.faces and is_due else [], seconds)

    def see(self, cube: FittedCube | None, readings: Sequence[Reading], seconds: float) -> Following:
        """As `feed`, for a frame in which the cube has been found, and its faces read."""
        self.now = replace(self.now, turns=Moves(), cube=cube)
        if seconds < self._last_reading:  # a video that has started again
            self._last_reading = self._last_fit = self._last_rest = self._last_search = -np.inf
        if seconds - self._last_fit > _LONG_GAP and self.now.status == "following":
            self._let_go("looking")
        self._is_tracked = self._is_tracked and bool(cube and cube.tracked)
        if cube and readings:
            self._naming, self._cube = self._naming_of(cube), cube
            self._read(cube, readings, seconds)
        if seconds - self._last_fit > _GAP:
            self.now = replace(self.now, candidates=())
        return self.now

    def arrow(self, move: Move, state: State | None = None) -> np.ndarray | None:
        """The pixels of an arrow for this turn in the last frame, from its tail to its head, if the cube is followed.

        The turn is one of `state`, which must be the cube in view. On a 2x2 it may be held in any way.
        """
        state = state or self.now.state
        if not (self.now.status == "following" and self.now.cube and self._beam and state):
            return None
        held = _colours(state, self.now.scheme)[hold_stickers(self._size)]
        naming = self._naming_of(self.now.cube)
        for hold in np.flatnonzero((held == self._beam.views[0]).all(axis=1)):
            shown = next(each for each in MOVES if real_move(real_move(each, naming), int(hold)) == move)
            return turn_arrow(self.now.cube, shown)
        return None

    def _search_from(self, states: Sequence[State]) -> None:
        self._origins = [(state, scheme) for state in states for scheme in self._schemes]
        self._origin_colours = np.array([_colours(*origin) for origin in self._origins])
        self._beam: Beam | None = None
        self._moves: Sequence[Move] = ()  # since the origin, as reported
        self._reported = self._leader = None  # keys of cubes
        self._led_since = np.inf

    def _let_go(self, status: Literal["looking", "lost"]) -> None:
        if self.now.status == "following" and self.now.state:
            self._search_from([self.now.state])
        self.now = replace(self.now, status=status, state=None if status == "lost" else self.now.state, candidates=())

    def _naming_of(self, cube: FittedCube) -> int:
        """The tracker may give the sides new names, but the cube has hardly been rotated since it was last read."""
        return nearest_rotation(HOLDS[self._naming] @ self._cube.rotation.T @ cube.rotation) if self._cube else 0

    def _read(self, cube: FittedCube, readings: Sequence[Reading], seconds: float) -> None:
        lasted, self._last_reading = min(seconds - self._last_reading, _LONGEST_READING), seconds
        by_side = hold_stickers(self._size)[self._naming].reshape(len(FACES), -1)
        stickers = by_side[[FACES.index(face.side) for face in cube.faces]].ravel()
        match = self._shades.match(readings)
        is_capless = (stickers % 9 == 4) & (self._size == 3 and not self.now.scheme.has_centres)
        evidence = Evidence(stickers, match.costs * ~is_capless[:, None])
        if evidence.clarity.sum() < _FEWEST_CLEAR:
            return
        if len(readings) == 1 and not self._is_tracked and evidence.is_one_colour:  # it may be a patch of the wall
            return

        beam = self._advanced(evidence, after_a_gap=seconds - self._last_fit > _GAP)
        is_stuck = not beam or (beam.turning[0] != AT_REST and seconds - self._last_rest > _LONG_TURN)
        if is_stuck and seconds - self._last_search >= _SEARCH_EVERY:
            beam, self._last_search = self._recovered(evidence) or beam or self._searched(evidence), seconds
        if beam:
            self._beam, self._last_fit, self._is_tracked = beam, seconds, True
            if beam.turning[0] == AT_REST:
                self._shades, self._last_rest = self._shades.learnt(match, beam.views[0, stickers]), seconds
            self._report(beam, evidence, seconds)
        if not beam or not _is_believed(beam, evidence):
            self._misfit_seconds += lasted
        elif beam.turning[0] != AT_REST:  # a turning layer excuses any stickers, but not for ever
            self._misfit_seconds += lasted * _LOST_AFTER / _LONGEST_TURN
        if self._misfit_seconds > _LOST_AFTER:
            self._let_go("lost")

    def _advanced(self, evidence: Evidence, after_a_gap: bool) -> Beam | None:
        """The beam after this evidence, or None if nothing fits it, as when the grid has slipped."""
        for steps in [_MOST_STEPS] if after_a_gap else [1, _MOST_STEPS]:
            beam = self._beam and self._beam.after(evidence, steps, self._is_tracked and not after_a_gap)
            if beam and _fits(beam, evidence) and len(self._new_turns(beam)) <= _MOST_TURNS_AT_ONCE:
                return beam
        return None

    def _recovered(self, evidence: Evidence) -> Beam | None:
        """Start again from the cube that was last known, in case a slipped grid has led the beam astray since."""
        if not self._last_known:
            return None
        state, hold = self._last_known
        beam = Beam.around(_colours(state, self.now.scheme), hold, evidence).settled(evidence)
        tried = _EACH_TURN * len(beam.moves[0]) + np.log(ROTATIONS) * (beam.holds[0] != hold)
        if not (_is_believed(beam, evidence) and _odds(beam, evidence) - tried > _RECOVERED):
            return None
        self._search_from([state])
        return beam

    def _searched(self, evidence: Evidence) -> Beam | None:
        if self.now.status == "following":
            return None
        beam = Beam.of(self._origin_colours, evidence, self._mirror).after(evidence, _MOST_STEPS)
        return beam if _fits(beam, evidence) else None

    def _new_turns(self, beam: Beam) -> Moves:
        return (Moves(self._moves).inverse() + beam.moves[0]).simplified()

    def _report(self, beam: Beam, evidence: Evidence, seconds: float) -> None:
        key = cube_keys(beam.views[:1])[0] if beam.turning[0] == AT_REST and _is_believed(beam, evidence) else None
        self._leader, self._led_since = key, min(self._led_since, seconds) if key == self._leader else seconds
        is_clear = key is not None and seconds - self._led_since >= _IN_THE_LEAD and len(beam.cubes_within(_LEAD)) == 1
        if is_clear and key != self._reported and (self.now.status == "following" or self._is_found(beam, evidence)):
            state, scheme = self._origins[beam.origins[0]]
            turns = self._new_turns(beam) if self.now.state or self._last_known else Moves()
            self.now = replace(
                self.now, status="following", state=state.apply(beam.moves[0]), scheme=scheme, turns=turns
            )
            self._moves, self._reported, self._schemes = beam.moves[0], key, [scheme]

        candidates: tuple[State, ...] = ()
        if self.now.state and key is not None and key == self._reported:
            self._misfit_seconds, self._last_known = 0, (self.now.state, int(beam.holds[0]))
            rivals = beam.cubes_within(_CANDIDATE_MARGIN)[1:]
            candidates = (
                self.now.state,
                *(self._origins[beam.origins[row]][0].apply(beam.moves[row]) for row in rivals),
            )
        self.now = replace(self.now, candidates=candidates)

    def _is_found(self, beam: Beam, evidence: Evidence) -> bool:
        tried = np.log(len(self._origins) * len(HOLDS)) + _EACH_TURN * len(beam.moves[0])
        is_expected = self.now.status != "lost" and not beam.moves[0]
        return _odds(beam, evidence) - tried > (_FOUND if is_expected else _FOUND_UNEXPECTEDLY)


def find_among(
    picture: np.ndarray, cubes: Iterable[State], scheme: Scheme | None = None, *, mirror: bool | None = None
) -> list[State]:
    """Those of the cubes that one picture may show, the likeliest first. A corner view usually leaves one, or none."""
    cubes = list(cubes)
    follower = TurnFollower(cubes, scheme, mirror=mirror)
    cube = find_cube(picture, cubes[0].size)
    readings = read_faces(picture, cube.faces) if cube and cube.faces else []
    for look in range(_LOOKS):
        follower.see(cube and replace(cube, tracked=True), readings, look * _READ_EVERY)
    return [state for state in follower.now.candidates if state in cubes]


def _odds(beam: Beam, evidence: Evidence) -> float:
    """The log of the odds against a cube that is taken at random fitting as well as the best hypothesis."""
    return _EACH_CONFIRMED * beam.confirmed[0].sum() - _EACH_WRONG * beam.disagreement(evidence)[0]


def _fits(beam: Beam, evidence: Evidence) -> bool:
    wrong, right = beam.disagreement(evidence)
    return wrong <= _FEW_WRONG + _WRONG_SHARE * right


def _is_believed(beam: Beam, evidence: Evidence) -> bool:
    """Stricter than fitting: a whole sequence that was made out of sight may have moved only three pieces."""
    return beam.disagreement(evidence)[0] < _TWO_WRONG


def _colours(state: State, scheme: Scheme) -> np.ndarray:
    numbers = {face: COLOURS.index(colour) for face, colour in scheme.items()}
    return np.array([numbers[face] for face in state.facelets], np.int8)


def _standard_schemes() -> list[Scheme]:
    return [Scheme(tuple(COLOURS[centre // 9] for centre in order[4::9])) for order in hold_stickers(3)[:ROTATIONS]]
