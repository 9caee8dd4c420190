"""From a cube to the actions that solve it soonest on one robot.

`translate` finds the fastest actions that make given moves. `plan` also chooses the moves, by a search in the robot's
own seconds (solver/weighted/). That search needs a large table for each rig and timing, which takes up to a minute to
build, so whatever has a person waiting beside a robot plans with `may_build=False`.
"""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from time import perf_counter
from typing import TYPE_CHECKING

from ..cube import FACES, Move, Moves, State
from ..cube.arguments import StateLike, as_given, as_state
from ..cube.moves import MovesLike
from ..support import CubebotError, InputError
from .motors import Action
from .overlap import overlapped_edges, overlaps
from .plans import Plan, Stance, on_faces
from .pocket_planner import plan_pocket
from .profile import Profile
from .profile_files import ProfileLike, as_profile
from .rigs import Pose

if TYPE_CHECKING:
    from ..solver.store import Table
    from ..solver.weighted import CheapestSearch

MAX_MOVES = 1000
# The default search, in nodes: it takes about a tenth of the time that it saves.
_STEPPER_WORK, _SERVO_WORK = 1_000_000, 50_000_000
_TOO_FEW_TO_BEAT = 2  # moves
_ANY_CUBE = State.from_scramble("R D F")  # one move more, so that planning for it uses every part


def plan(
    state: StateLike,
    profile: ProfileLike,
    *,
    target: StateLike | None = None,
    time: float | None = None,
    stance: Stance | None = None,
    known: MovesLike | None = None,
    may_build: bool = True,
) -> Plan:
    """The fastest actions found that solve a cube, or turn it into `target`: a state or the name of a pattern.

    With `time` the search goes on for that many seconds, on up to six cores. Without, it does a fixed amount of work,
    and repeats exactly.
    With `stance` the rig holds the cube already, in that way.
    `known` is moves that reach the target, such as the inverse of the scramble. The plan is never slower than those.
    Without `may_build`, a rig whose tables are not built yet gets the fastest translation of several short answers.

    >>> [action.name for action in plan(State.from_scramble("U2 R L'"), "six-motor").actions]
    ["R' L", 'U2']
    """
    from ..solver import read_target, solve
    from ..solver.search import check_time
    from ..solver.solving import other_answers

    profile = as_profile(profile)
    given = as_given(state, profile.cube_sizes[0])
    state = _held(given, profile)
    check_time(time)
    if state.size == 2:
        return plan_pocket(state, State.solved(2) if target is None else read_target(target, 2), profile, stance)
    if known is not None:
        known = Moves(known)
    elif target is None:
        known = given.undoing
    facing = stance.facing if stance else FACES

    def for_this_rig(moves: Moves) -> Moves:
        """The same effect, without the moves that the rig lacks."""
        return on_faces(profile.mechanics.rewrite(_on_sides(moves, facing)).simplified(), facing)

    def fastest(answers: Iterable[Moves], *plans: Plan) -> Plan:
        translations = [translate(moves, profile, state, stance=stance) for moves in answers if len(moves) <= MAX_MOVES]
        return min([*plans, *translations], key=lambda each: each.seconds)

    short = solve(state, target=target, known=known)
    answers = [for_this_rig(short.moves)]
    is_trivial = len(answers[0]) <= _TOO_FEW_TO_BEAT
    if known is not None:
        answers += [for_this_rig(known), known]
    if is_trivial:
        return fastest(answers)

    # Loading and building do not count against the time.
    search = _graph_of(profile).search if may_build or has_rig_tables(profile) else None
    began = perf_counter()
    best = fastest(dict.fromkeys(answers))
    # The last translation will take about as long as these did, so that much time is kept back for it.
    deadline = math.inf if time is None else began + time - short.seconds - (perf_counter() - began)

    if search is None:
        others = other_answers(state, best.target)
        while perf_counter() < deadline and (moves := next(others, None)) is not None:
            best = fastest([for_this_rig(moves)], best)
        return best

    to_beat = _on_sides(best.moves.simplified(), facing)
    if time is None:
        cheaper = search.cheaper(to_beat, work=_SERVO_WORK if profile.loaded_pose else _STEPPER_WORK)
    else:
        cheaper = search.cheaper(to_beat, seconds=deadline - perf_counter())
    if cheaper is None:
        return best
    if state.apply(on_faces(cheaper, facing)) != best.target:
        raise CubebotError(f"The planner's answer for {state} is wrong. Run `cubebot tables clear`, and try again.")
    return fastest([on_faces(cheaper, facing)], best)


def has_rig_tables(profile: Profile) -> bool:
    """Whether the cache holds sound tables for this rig and its timing. It never waits for a build."""
    return _graph_of(profile).table.load_if_built() is not None


def build_rig_tables(profile: Profile) -> None:
    """Build whatever `plan` needs for this rig and its timing, unless it is in the cache."""
    if 3 in profile.cube_sizes:  # a 2x2 needs none
        plan(_ANY_CUBE, profile)


def warm_up(profile: Profile) -> None:
    """Load what planning needs, so that the next plan starts at once. It builds the solver's tables, but no rig's."""
    if 3 in profile.cube_sizes:
        plan(_ANY_CUBE, profile, time=0, may_build=False)


def translate(
    moves: MovesLike, profile: ProfileLike, state: StateLike | None = None, *, stance: Stance | None = None
) -> Plan:
    """The fastest actions that make these moves, on `state` or else on the cube that they solve."""
    moves, profile = Moves(moves), as_profile(profile)
    if len(moves) > MAX_MOVES:
        raise InputError(f"{len(moves):,} moves are past the limit of {MAX_MOVES:,} for one plan. Split them.")
    state = State.solved(profile.cube_sizes[0]).apply(moves.inverse()) if state is None else _held(state, profile)
    pose, facing = stance or Stance(profile.loaded_pose)
    on_sides = profile.mechanics.rewrite(_on_sides(moves, facing))
    actions = _graph_of(profile).actions(on_sides, pose)
    planned = Plan(profile, actions, state, state.apply(moves), on_faces(on_sides, facing), stance=stance)
    planned.check()
    return planned


def _held(state: StateLike, profile: Profile) -> State:
    state = as_state(state, profile.cube_sizes[0])
    profile.check_holds(state)
    return state


def _on_sides(moves: Moves, facing: str) -> Moves:
    return Moves(Move(FACES[facing.index(move.face)], move.turns) for move in moves)


class _PoseGraph:
    """A robot as the solver sees it: numbered poses, and an edge for each step."""

    def __init__(self, profile: Profile) -> None:
        from ..solver.weighted import Edge, Machine

        rig, reached = profile.mechanics, list(profile.poses())
        self._poses = {frozenset(pose.items()): number for number, (pose, _) in enumerate(reached)}
        if overlaps(profile.wiring):
            [(pose, steps)] = reached
            timed = [(step, profile.time(step, pose)) for step in steps]
            edges, self._actions = zip(*overlapped_edges(profile.wiring, timed), strict=True)
            self.machine = Machine(edges, [0], {edge.target for edge in edges}, whole_moves=True)
            return
        self._actions = [step.action for _, steps in reached for step in steps]
        edges = [
            Edge(number, self._number(step.pose_after(pose)), profile.time(step, pose), step.turns, step.rotation)
            for number, (pose, steps) in enumerate(reached)
            for step in steps
        ]
        self.machine = Machine(edges, [0], [self._number(pose) for pose, _ in reached if rig.ready(pose)])

    @cached_property
    def table(self) -> "Table":
        from ..solver.weighted import tables_for

        return tables_for(self.machine)

    @cached_property
    def search(self) -> "CheapestSearch":
        from ..solver.weighted import CheapestSearch

        return CheapestSearch(self.table)

    def _number(self, pose: Pose) -> int:
        return self._poses[frozenset(pose.items())]

    def actions(self, moves: Moves, pose: Pose) -> tuple[Action, ...]:
        path = self.machine.cheapest_path(moves, self._number(pose))
        return tuple(action for edge in path if (action := self._actions[edge]))


def _graph_of(profile: Profile) -> _PoseGraph:
    return _graph_of_json(profile.model_dump_json())  # a profile itself cannot be hashed


@lru_cache(maxsize=8)
def _graph_of_json(profile: str) -> _PoseGraph:
    return _PoseGraph(Profile.model_validate_json(profile))
