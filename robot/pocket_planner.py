"""The fastest actions that solve a 2x2: a bidirectional Dijkstra search over the rig's own steps. It needs no table.

A node is the rig's pose, and the cube's stickers as they lie on the rig's sides. Its edges are the steps of that pose.

1. Recolour the cube so that the target becomes a solved cube.
2. A 2x2 is solved whichever way up it lies. So after each step its colours are renamed, until the corner at DBL reads
   D, B, L. That makes one node of 24, and leaves 3,674,160 for each pose.
3. Search forwards from the cube, and backwards from the solved cube in every pose that may end a plan.
4. Stop when the two frontiers together lie as far out as the best way found between them. No other can be faster.

Each search visits about the square root of all the nodes.
"""

import math
from collections.abc import Iterable
from functools import cache
from heapq import heappop, heappush
from operator import itemgetter
from typing import NamedTuple

from ..cube import FACES, Moves, State
from ..cube.geometry import CORNER_STICKERS, CORNERS, Permutation, compose, layer_turn, orientation, orientations
from ..cube.state import held_every_way
from .motors import Action
from .plans import Plan, Routine, Stance
from .profile import Profile
from .rigs import Pose, Step

_SOLVED = State.solved(2).facelets.encode()
_read_corner = itemgetter(*CORNER_STICKERS[2][CORNERS.index("DBL")])

Node = tuple[int, bytes]  # a pose's number, and the stickers


class _Edge(NamedTuple):
    pose: int  # that it leads to
    cost: int  # in microseconds, and one more, so that among equals the fewest actions win
    sources: bytes  # for each place, where its sticker comes from
    action: Action


class _Search:
    """One direction of Dijkstra's search."""

    def __init__(self, edges: list[list[_Edge]], starts: Iterable[Node]) -> None:
        self._edges = edges
        self.costs = dict.fromkeys(starts, 0)
        self.queue = sorted((0, node) for node in self.costs)
        self._came_by: dict[Node, tuple[Node, Action]] = {}

    def expand(self) -> list[Node]:
        """Follow the edges of the nearest node that is waiting. Returns the nodes that this brings nearer."""
        cost, node = heappop(self.queue)
        nearer = []
        if cost == self.costs[node]:
            stickers = node[1].ljust(256)  # as a table for `translate`, which is the fastest way to permute
            for edge in self._edges[node[0]]:
                after, total = (edge.pose, _renamed(edge.sources.translate(stickers))), cost + edge.cost
                if total < self.costs.get(after, math.inf):
                    self.costs[after], self._came_by[after] = total, (node, edge.action)
                    heappush(self.queue, (total, after))
                    nearer.append(after)
        return nearer

    def way_back(self, node: Node) -> list[Action]:
        actions = []
        while node in self._came_by:
            node, action = self._came_by[node]
            actions.append(action)
        return actions


def plan_pocket(state: State, target: State, profile: Profile, stance: Stance | None) -> Plan:
    """The plan's own target is `target`, held whichever way the actions leave it."""
    pose, facing = stance or Stance(profile.loaded_pose)
    difference = (target.pieces.inverse() * state.pieces).facelets.encode()
    on_the_rig = bytes(difference[source] for source in orientation(2, facing))
    actions = _fastest_actions(profile, pose, _renamed(on_the_rig))
    moves = Moves(move for turns in Routine(profile, actions, stance=stance).turns for move in turns).simplified()
    planned = Plan(profile, actions, state, state.apply(moves), moves, stance=stance)
    assert planned.target in held_every_way(target), "the stickers' own model must agree with the search's"
    planned.check()
    return planned


def held_like(cube: State, other: State) -> State:
    """The 2x2, turned in the hand until its up-right-front corner reads as the other's does."""
    corner = itemgetter(*CORNER_STICKERS[2][CORNERS.index("URF")])
    return next(held for held in held_every_way(cube) if corner(held.facelets) == corner(other.facelets))


def _fastest_actions(profile: Profile, start: Pose, stickers: bytes) -> tuple[Action, ...]:
    reached = list(profile.poses())
    poses = [pose for pose, _ in reached]
    onward: list[list[_Edge]] = [[] for _ in poses]
    back: list[list[_Edge]] = [[] for _ in poses]
    for number, (pose, steps) in enumerate(reached):
        for step in steps:
            after, sources = poses.index(step.pose_after(pose)), _permutation(step)
            cost = round(1e6 * profile.time(step, pose)) + 1
            onward[number].append(_Edge(after, cost, bytes(sources), step.action))
            back[after].append(_Edge(number, cost, bytes(map(sources.index, range(24))), step.action))

    first = poses.index(start), stickers
    ends = [(number, _SOLVED) for number, pose in enumerate(poses) if profile.mechanics.ready(pose)]
    forwards, backwards = _Search(onward, [first]), _Search(back, ends)
    best, meeting = 0 if first in ends else math.inf, first
    while forwards.queue[0][0] + backwards.queue[0][0] < best:
        search, other = sorted((forwards, backwards), key=lambda each: len(each.queue))
        for node in search.expand():
            if (total := search.costs[node] + other.costs.get(node, math.inf)) < best:
                best, meeting = total, node
    return (*reversed(forwards.way_back(meeting)), *backwards.way_back(meeting))


def _permutation(step: Step) -> Permutation:
    moved = orientations(2)[0]
    for move in step.turns:
        moved = compose(moved, layer_turn(2, move.face, (0,), move.turns))
    return compose(moved, layer_turn(2, step.rotation.face, (0, 1), step.rotation.turns)) if step.rotation else moved


def _renamed(stickers: bytes) -> bytes:
    return stickers.translate(_renamings()[_read_corner(stickers)])


@cache
def _renamings() -> dict[tuple[int, ...], bytes]:
    """By the colours at DBL. Each is the one that would make a solved cube, held that way, read U R F D L B."""
    held = (bytes(_SOLVED[source] for source in way) for way in orientations(2))
    return {_read_corner(stickers): bytes.maketrans(stickers[::4], FACES.encode()) for stickers in held}
