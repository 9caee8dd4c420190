"""From a cube to the actions that solve it soonest on one robot."""

from functools import cached_property, lru_cache
from time import perf_counter
from typing import TYPE_CHECKING

from ..cube import FACES, Move, Moves, State
from ..support import CubebotError, InputError
from .plans import Plan, Stance, on_faces
from .profile import Profile
from .rigs import Pose
from .wiring import Action

if TYPE_CHECKING:
    from ..solver.weighted import Search

MAX_MOVES = 1000
# The default search, in nodes: it takes about a tenth of the time that it saves.
_STEPPER_WORK, _SERVO_WORK = 1_000_000, 50_000_000


def plan(
    state: State | str,
    profile: Profile,
    *,
    target: State | str | None = None,
    time: float | None = None,
    stance: Stance | None = None,
) -> Plan:
    """The fastest actions found that solve a cube, or turn it into `target`: a state or the name of a pattern.

    With `time` the search goes on for that many seconds, on up to six cores. Without, it does a fixed amount of work,
    and repeats exactly.
    With `stance` the rig holds the cube already, in that way.

    >>> [action.name for action in plan(State.from_scramble("U2 R L'"), preset("six-motor")).actions]
    ["R' L", 'U2']
    """
    from ..solver import solve
    from ..solver.search import Goal

    state, goal = _held(state, profile), Goal(time=time)
    short = solve(state, target=target)
    facing = stance.facing if stance else FACES
    on_sides = profile.mechanics.rewrite(_on_sides(short.moves, facing)).simplified()
    if len(on_sides) <= 2:  # nothing beats so few, and no table is needed
        return translate(on_faces(on_sides, facing), profile, state, stance=stance)
    search, began = _chart(profile.model_dump_json()).search, perf_counter()
    plain = translate(on_faces(on_sides, facing), profile, state, stance=stance)
    if goal.time is None:
        cheaper = search.cheaper(on_sides, work=_SERVO_WORK if profile.wiring.servos else _STEPPER_WORK)
    else:  # the second translation will take as long as the first
        cheaper = search.cheaper(on_sides, seconds=goal.time - short.seconds - 2 * (perf_counter() - began))
    if cheaper is None:
        return plain
    planned = translate(on_faces(cheaper, facing), profile, state, stance=stance)
    if planned.target != plain.target:
        raise CubebotError(f"The planner's answer for {state} is wrong. Run `cubebot tables clear`, and try again.")
    return min(plain, planned, key=lambda each: each.seconds)


def translate(
    moves: Moves | str, profile: Profile, state: State | str | None = None, *, stance: Stance | None = None
) -> Plan:
    """The fastest actions that make these moves, on `state` or else on the cube that they solve."""
    moves = Moves.parse(moves) if isinstance(moves, str) else moves
    if len(moves) > MAX_MOVES:
        raise InputError(f"{len(moves):,} moves are past the limit of {MAX_MOVES:,} for one plan. Split them.")
    state = State.solved().apply(moves.inverse()) if state is None else _held(state, profile)
    pose, facing = stance or Stance(profile.loaded_pose)
    on_sides = profile.mechanics.rewrite(_on_sides(moves, facing))
    actions = _chart(profile.model_dump_json()).actions(on_sides, pose)
    planned = Plan(profile, actions, state, state.apply(moves), on_faces(on_sides, facing), stance=stance)
    planned.check()
    return planned


def warm_up(profile: Profile) -> None:
    """Load all that planning needs, and build what is missing."""
    plan(State.from_scramble("R D F"), profile)


def _held(state: State | str, profile: Profile) -> State:
    state = State.parse(state) if isinstance(state, str) else state
    if state.size != 3:
        raise InputError(f"The {profile.rig} rig cannot hold a 2x2. `cubebot solve` gives the moves to make by hand.")
    return state


def _on_sides(moves: Moves, facing: str) -> Moves:
    return Moves(Move(FACES[facing.index(move.face)], move.turns) for move in moves)


class _Chart:
    """A robot as the solver sees it: numbered poses, and an edge for each step."""

    def __init__(self, profile: Profile) -> None:
        from ..solver.weighted import Edge, Machine

        rig, reached = profile.mechanics, list(profile.poses())
        self._poses = {frozenset(pose.items()): number for number, (pose, _) in enumerate(reached)}
        self._actions = [step.action for _, steps in reached for step in steps]
        edges = [
            Edge(number, self._number(step.pose_after(pose)), profile.time(step, pose), step.turns, step.rotation)
            for number, (pose, steps) in enumerate(reached)
            for step in steps
        ]
        self.machine = Machine(edges, [0], [self._number(pose) for pose, _ in reached if rig.ready(pose)])

    @cached_property
    def search(self) -> "Search":
        from ..solver.weighted import Search

        return Search(self.machine)

    def _number(self, pose: Pose) -> int:
        return self._poses[frozenset(pose.items())]

    def actions(self, moves: Moves, pose: Pose) -> tuple[Action, ...]:
        return tuple(self._actions[edge] for edge in self.machine.cheapest_path(moves, self._number(pose)))


@lru_cache(maxsize=8)
def _chart(profile: str) -> _Chart:
    return _Chart(Profile.model_validate_json(profile))
