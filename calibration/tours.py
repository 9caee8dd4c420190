"""Walks through a rig's poses that bring stickers before a fixed camera.

A place is where a sticker can lie on the rig's sides, numbered as in a state.
"""

import heapq
import math
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache, reduce
from itertools import count, pairwise
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypeVar

from ..cube import FACES, Move, Moves, State
from ..cube.geometry import Permutation, compose, layer_turn, orientations
from ..robot import Profile, translate
from ..robot.plans import Stance, on_faces
from ..robot.rigs import Pose, Step
from ..support import InputError

PLACES: Permutation = tuple(range(54))
CENTRES = frozenset(PLACES[4::9])
_A_LOOK = 0.3  # seconds
_NEEDLESS_TURN = 5.0  # seconds added to a layer's turn on a rig that can turn the whole cube, which cannot slip
_MOST_NODES = 1500  # once something has been found
_ATTEMPTS = 30

Leg = tuple[Step, ...]  # from one look to the next
Marks = tuple[bool, ...]  # by place
Carried = TypeVar("Carried", bound=Hashable)


def carries(step: Step) -> Permutation:
    """Where each place gets its sticker from."""
    return _carries(step.turns, step.rotation)


@cache
def _carries(turns: tuple[Move, ...], rotation: Move | None) -> Permutation:
    moved = PLACES
    for move in turns:
        moved = compose(moved, layer_turn(3, move.face, (0,), move.turns))
    return compose(moved, layer_turn(3, rotation.face, (0, 1, 2), rotation.turns)) if rotation else moved


class Stop(NamedTuple):
    """Where a look is taken, and the steps that lead there from the last one."""

    steps: Leg
    moves: Moves  # that those steps make
    stance: Stance
    held: Permutation  # for each place, which sticker lies there, by its number when the walk began

    @classmethod
    def first(cls, stance: Stance) -> "Stop":
        held = next(way for way in orientations(3) if "".join(FACES[at // 9] for at in way[4::9]) == stance.facing)
        return cls((), Moves(), stance, held)

    def then(self, steps: Leg) -> "Stop":
        moves, stance, held = [], self.stance, self.held
        for step in steps:
            moves += on_faces(step.turns, stance.facing)
            stance, held = stance.after(step), compose(held, carries(step))
        return Stop(steps, Moves(moves), stance, held)


class Routes:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._rig = profile, profile.mechanics
        self._steps = {
            _key(pose): [(step, profile.time(step, pose), step.pose_after(pose)) for step in steps]
            for pose, steps in profile.poses()
        }
        self.rotates = any(step.rotation for steps in self._steps.values() for step, _, _ in steps)

    def steps(self, pose: Pose) -> list[Step]:
        return [step for step, _, _ in self._steps[_key(pose)]]

    def nearest(self, pose: Pose, goal: Callable[[Pose], bool], *, turning: bool = True) -> Leg | None:
        """The quickest way to a pose that meets the goal."""
        ways = self._ways(pose, None, lambda _, __: None, lambda step: turning or not step.turns)
        return next((leg for _, leg, there, _ in ways if goal(there)), None)

    def to_show(self, pose: Pose) -> Leg:
        """Takes the rig's own parts out of the picture, without turning a layer."""
        return self.nearest(pose, self._rig.shows, turning=False) or ()

    def survey(self, stance: Stance, seen: Collection[int], rng: Random | None = None) -> list[Stop]:
        """Stops that bring every sticker to one of the places `seen`, but for centres that no move can show.

        With `rng` they are good ones, rather than the best.
        """
        centres = self.rotates and not CENTRES.isdisjoint(seen)
        unseen = tuple(centres or place not in CENTRES for place in PLACES)
        stops = [Stop.first(stance)]
        while any(unseen):
            leg, unseen = self._best_leg(stops[-1].stance.pose, unseen, seen, rng)
            unseen = tuple(mark and place not in seen for place, mark in enumerate(unseen))
            stops.append(stops[-1].then(leg))
        return stops[1:]

    def inspection(self, stance: Stance, seen: Collection[int], cube: State) -> tuple[list[Stop], list[Stop]]:
        """A survey of a cube that is expected, and the way back from it, on which no turn could slip unseen."""
        for attempt in range(_ATTEMPTS):
            out = self.survey(stance, seen, Random(attempt) if attempt else None)
            back = [out[-1]]
            for stop in reversed(out):
                if stop.moves:
                    back.append(self.after_moves(back[-1], stop.moves.inverse()))
            if _shows_every_slip([*out, *back[1:]], Stop.first(stance), seen, cube):
                return out, back[1:]
        raise InputError("The camera sees too few stickers to check the robot's work. Calibrate it on more of them.")

    def wander(self, stance: Stance, looks: int) -> list[Stop]:
        """Stops with a few turns between each, which differ in what they bring to every place."""
        rng, stops = Random(0), [Stop.first(stance)]
        faces = "".join(self._profile.wiring.steppers) or FACES
        for _ in range(looks):
            moves = Moves(Move(face, rng.choice((1, 3))) for face in rng.sample(faces, 2 if self.rotates else 4))
            stops.append(self.after_moves(stops[-1], moves))
        return stops[1:]

    def after_moves(self, stop: Stop, moves: Moves) -> Stop:
        pose, leg = stop.stance.pose, []
        for action in translate(moves, self._profile, stance=stop.stance).actions:
            leg.append(next(step for step in self.steps(pose) if step.action == action))
            pose = leg[-1].pose_after(pose)
        return stop.then((*leg, *self.to_show(pose)))

    def _best_leg(self, pose: Pose, unseen: Marks, seen: Collection[int], rng: Random | None) -> tuple[Leg, Marks]:
        """Of the nearest ways to see something new, the one that shows the most for its time."""
        found, limit = [], math.inf
        ways = self._ways(pose, unseen, lambda marks, step: itemgetter(*carries(step))(marks), bool)
        for node, (seconds, leg, there, marks) in enumerate(ways):
            if found and (seconds > limit or node > _MOST_NODES):
                break
            if self._rig.shows(there) and (gain := sum(marks[place] for place in seen)):
                found.append((gain / (seconds + _A_LOOK) * (rng.uniform(0.4, 1) if rng else 1), leg, marks))
                limit = min(limit, 2 * seconds if seconds < _NEEDLESS_TURN else seconds + 1)
        return max(found, key=itemgetter(0))[1:]

    def _ways(
        self, pose: Pose, carried: Carried, move: Callable[[Carried, Step], Carried], allowed: Callable[[Step], bool]
    ) -> Iterator[tuple[float, Leg, Pose, Carried]]:
        """Dijkstra's search over poses and whatever the steps carry along, the nearest first."""
        ties, done = count(1), set()
        queue: list[tuple[float, int, Leg, Pose, Carried]] = [(0.0, 0, (), pose, carried)]
        while queue:
            seconds, _, leg, pose, carried = heapq.heappop(queue)
            carried = move(carried, leg[-1]) if leg else carried
            if (node := (_key(pose), carried)) in done:
                continue
            done.add(node)
            yield seconds, leg, pose, carried
            for step, cost, after in self._steps[_key(pose)]:
                if allowed(step):
                    cost += _NEEDLESS_TURN * (self.rotates and bool(step.turns))
                    heapq.heappush(queue, (seconds + cost, next(ties), (*leg, step), after, carried))


def _key(pose: Pose) -> frozenset[tuple[str, str]]:
    return frozenset(pose.items())


def _shows_every_slip(stops: Sequence[Stop], first: Stop, seen: Collection[int], cube: State) -> bool:
    """Whether any one layer that falls a quarter short would put other colours before the camera."""
    for index, (before, stop) in enumerate(pairwise([first, *stops])):
        for number, step in enumerate(stop.steps, 1):
            for move in step.turns:
                for lost in {1, 3} if move.turns == 2 else {move.turns}:
                    held = compose(before.then(stop.steps[:number]).held, layer_turn(3, move.face, (0,), 4 - lost))
                    legs = [stop.steps[number:], *(later.steps for later in stops[index + 1 :])]
                    wrong: set[int] = set()
                    for leg, planned in zip(legs, stops[index:], strict=True):
                        held = reduce(compose, map(carries, leg), held)
                        wrong.update(at for at in seen if cube.facelets[held[at]] != cube.facelets[planned.held[at]])
                        if len(wrong) >= telling(len(seen)):
                            break
                    else:
                        return False
    return True


def telling(spots: int) -> int:
    """At how many places the wrong colour must show, to mean a slip. One alone could be a glint."""
    return 2 if spots >= 6 else 1
