"""Scan paths: the steps that bring a cube's stickers before a camera that is fixed on the rig.

A place is where a sticker can lie on the rig's sides, numbered as in a state. The camera sees some of the places, and
each step permutes the stickers among them. A viewpoint is where the rig pauses for a picture.

Showing every sticker soonest is a set-cover problem, which is solved greedily:

1. From the last viewpoint, Dijkstra's search lists the nearest poses, each with where the unseen stickers then lie.
2. The one that shows the most new stickers for its time becomes the next viewpoint.
3. That repeats until none is unseen.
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
from ..cube.geometry import Permutation, compose, layer_turn, orientation
from ..support import InputError
from .planner import translate
from .plans import Stance, on_faces
from .profile import Profile
from .rigs import Pose, Step

PLACES: Permutation = tuple(range(54))
CENTRES = frozenset(PLACES[4::9])
_PICTURE_SECONDS = 0.3
_LAYER_TURN_PENALTY = 5.0  # seconds added to a layer's turn on a rig that can turn the whole cube, which cannot slip
_MOST_NODES = 1500  # once something has been found
_ATTEMPTS = 30

Steps = tuple[Step, ...]  # from one viewpoint to the next
Marks = tuple[bool, ...]  # by place
Carried = TypeVar("Carried", bound=Hashable)


def permutation_of(step: Step) -> Permutation:
    """Where each place gets its sticker from."""
    return _permutation(step.turns, step.rotation)


@cache
def _permutation(turns: tuple[Move, ...], rotation: Move | None) -> Permutation:
    moved = PLACES
    for move in turns:
        moved = compose(moved, layer_turn(3, move.face, (0,), move.turns))
    return compose(moved, layer_turn(3, rotation.face, (0, 1, 2), rotation.turns)) if rotation else moved


class Viewpoint(NamedTuple):
    """Where a picture is taken, and the steps that lead there from the last one."""

    steps: Steps
    moves: Moves  # that those steps make
    stance: Stance
    held: Permutation  # for each place, which sticker lies there, by its number when the walk began

    @classmethod
    def first(cls, stance: Stance) -> "Viewpoint":
        return cls((), Moves(), stance, orientation(3, stance.facing))

    def then(self, steps: Steps) -> "Viewpoint":
        moves, stance, held = [], self.stance, self.held
        for step in steps:
            moves += on_faces(step.turns, stance.facing)
            stance, held = stance.after(step), compose(held, permutation_of(step))
        return Viewpoint(steps, Moves(moves), stance, held)


class ScanPaths:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._rig = profile, profile.mechanics
        self._steps = {
            _key(pose): [(step, profile.time(step, pose), step.pose_after(pose)) for step in steps]
            for pose, steps in profile.poses()
        }
        self.rotates = any(step.rotation for steps in self._steps.values() for step, _, _ in steps)

    def steps(self, pose: Pose) -> list[Step]:
        return [step for step, _, _ in self._steps[_key(pose)]]

    def nearest(self, pose: Pose, goal: Callable[[Pose], bool], *, turning: bool = True) -> Steps | None:
        """The quickest way to a pose that meets the goal."""
        ways = self._dijkstra(pose, None, lambda _, __: None, lambda step: turning or not step.turns)
        return next((walk for _, walk, there, _ in ways if goal(there)), None)

    def to_show(self, pose: Pose) -> Steps:
        """Takes the rig's own parts out of the picture, without turning a layer."""
        return self.nearest(pose, self._rig.shows, turning=False) or ()

    def covering(self, stance: Stance, seen: Collection[int], rng: Random | None = None) -> list[Viewpoint]:
        """Viewpoints that bring every sticker to one of the places `seen`, but for centres that no move can show.

        With `rng` they are good ones, rather than the best.
        """
        centres = self.rotates and not CENTRES.isdisjoint(seen)
        unseen = tuple(centres or place not in CENTRES for place in PLACES)
        viewpoints = [Viewpoint.first(stance)]
        while any(unseen):
            walk, unseen = self._best_steps(viewpoints[-1].stance.pose, unseen, seen, rng)
            unseen = tuple(mark and place not in seen for place, mark in enumerate(unseen))
            viewpoints.append(viewpoints[-1].then(walk))
        return viewpoints[1:]

    def out_and_back(
        self, stance: Stance, seen: Collection[int], cube: State
    ) -> tuple[list[Viewpoint], list[Viewpoint]]:
        """A covering of a cube that is expected, and the way back from it, on which no turn could slip unseen."""
        for attempt in range(_ATTEMPTS):
            out = self.covering(stance, seen, Random(attempt) if attempt else None)
            back = [out[-1]]
            for viewpoint in reversed(out):
                if viewpoint.moves:
                    back.append(self.after_moves(back[-1], viewpoint.moves.inverse()))
            if _shows_every_slip([*out, *back[1:]], Viewpoint.first(stance), seen, cube):
                return out, back[1:]
        raise InputError("The camera sees too few stickers to check the robot's work. Calibrate it on more of them.")

    def random_walk(self, stance: Stance, pictures: int) -> list[Viewpoint]:
        """Viewpoints with a few turns between each, which differ in what they bring to every place."""
        rng, viewpoints = Random(0), [Viewpoint.first(stance)]
        faces = FACES if self.rotates else "".join(self._profile.wiring.steppers) or FACES
        for _ in range(pictures):
            moves = Moves(Move(face, rng.choice((1, 3))) for face in rng.sample(faces, 2 if self.rotates else 4))
            viewpoints.append(self.after_moves(viewpoints[-1], moves))
        return viewpoints[1:]

    def after_moves(self, viewpoint: Viewpoint, moves: Moves) -> Viewpoint:
        pose, walk = viewpoint.stance.pose, []
        for action in translate(moves, self._profile, stance=viewpoint.stance).actions:
            walk.append(next(step for step in self.steps(pose) if step.is_made_by(action)))
            pose = walk[-1].pose_after(pose)
        return viewpoint.then((*walk, *self.to_show(pose)))

    def _best_steps(self, pose: Pose, unseen: Marks, seen: Collection[int], rng: Random | None) -> tuple[Steps, Marks]:
        """Of the nearest ways to see something new, the one that shows the most for its time."""
        found, limit = [], math.inf
        ways = self._dijkstra(pose, unseen, lambda marks, step: itemgetter(*permutation_of(step))(marks), bool)
        for node, (seconds, walk, there, marks) in enumerate(ways):
            if found and (seconds > limit or node > _MOST_NODES):
                break
            if self._rig.shows(there) and (gain := sum(marks[place] for place in seen)):
                found.append((gain / (seconds + _PICTURE_SECONDS) * (rng.uniform(0.4, 1) if rng else 1), walk, marks))
                limit = min(limit, 2 * seconds if seconds < _LAYER_TURN_PENALTY else seconds + 1)
        return max(found, key=itemgetter(0))[1:]

    def _dijkstra(
        self, pose: Pose, carried: Carried, move: Callable[[Carried, Step], Carried], allowed: Callable[[Step], bool]
    ) -> Iterator[tuple[float, Steps, Pose, Carried]]:
        """Dijkstra's search over poses and whatever the steps carry along, the nearest first."""
        ties, done = count(1), set()
        queue: list[tuple[float, int, Steps, Pose, Carried]] = [(0.0, 0, (), pose, carried)]
        while queue:
            seconds, _, walk, pose, carried = heapq.heappop(queue)
            carried = move(carried, walk[-1]) if walk else carried
            if (node := (_key(pose), carried)) in done:
                continue
            done.add(node)
            yield seconds, walk, pose, carried
            for step, cost, after in self._steps[_key(pose)]:
                if allowed(step):
                    cost += _LAYER_TURN_PENALTY * (self.rotates and bool(step.turns))
                    heapq.heappush(queue, (seconds + cost, next(ties), (*walk, step), after, carried))


def _key(pose: Pose) -> frozenset[tuple[str, str]]:
    return frozenset(pose.items())


def _shows_every_slip(viewpoints: Sequence[Viewpoint], first: Viewpoint, seen: Collection[int], cube: State) -> bool:
    """Whether any one layer that falls a quarter short would put other colours before the camera."""
    for index, (before, viewpoint) in enumerate(pairwise([first, *viewpoints])):
        for number, step in enumerate(viewpoint.steps, 1):
            for move in step.turns:
                for lost in {1, 3} if move.turns == 2 else {move.turns}:
                    held = compose(before.then(viewpoint.steps[:number]).held, layer_turn(3, move.face, (0,), 4 - lost))
                    walks = [viewpoint.steps[number:], *(later.steps for later in viewpoints[index + 1 :])]
                    wrong: set[int] = set()
                    for walk, planned in zip(walks, viewpoints[index:], strict=True):
                        held = reduce(compose, map(permutation_of, walk), held)
                        wrong.update(at for at in seen if cube.facelets[held[at]] != cube.facelets[planned.held[at]])
                        if len(wrong) >= stickers_that_prove_a_slip(len(seen)):
                            break
                    else:
                        return False
    return True


def stickers_that_prove_a_slip(spots: int) -> int:
    """At how many places the wrong colour must show, to mean a slip. One alone could be a glint."""
    return 2 if spots >= 6 else 1
