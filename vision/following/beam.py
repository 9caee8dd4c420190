"""The likeliest stories of what has happened to the cube: Viterbi's algorithm, pruned to a beam.

A hypothesis is a view (see holds.py), and perhaps one layer that is part of the way round. Its cost is minus the log
of its chance. With each reading:

1. Every hypothesis takes every step: nothing, the start of a turn, a whole turn, or a rotation of the cube.
2. Each result pays for that step, and for the stickers that disagree with it. Stickers on a turning layer could show
   anything, and pay a small flat rate.
3. Of results that are alike the cheapest is kept, and of those the cheapest hundred or so.

A fingertip that passes for an orange sticker does so in frame after frame. So a disagreement is paid for once, when it
begins, and costs little while it lasts. Otherwise any finger would in time outweigh the cost of a false turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from math import isqrt
from typing import NamedTuple, Self

import numpy as np

from ...cube import COLOURS, FACES, Move
from .colours import MOST_COST
from .holds import AT_REST, HOLDS, ROTATIONS, Step, hold_stickers, possible_steps, real_move, short_sequences

_WIDTH = 120
_ALWAYS_KEPT = 12  # the best so many may always stay as they are, however badly one picture fits them
_COST_RANGE = 22  # above the best
_TURNS_AROUND = 3  # about 3,500 cubes
_IS_MIRRORED = np.arange(len(HOLDS)) >= ROTATIONS

# The costs of steps.
_BEGINNING, _STILL_TURNING, _ENDING, _TURNING_BACK = 2.5, 0.2, 2.5, 2.0
_WHOLE_TURN = 5.5
_UNSEEN_TURN = 4.0  # while the cube was out of sight
_LAYER_HELD_STILL = 1.0  # more, if it is the rest of the cube that has moved
_ROTATION, _ROTATION_WHILE_UNTRACKED = 6.0, 2.0
_TIE_BREAK = 0.01  # so that of two cubes that look alike, the one that was given first is taken
_MIRRORED = 2.5  # at the start, if nobody has said

# The costs of stickers.
_ON_A_TURNING_LAYER = 0.3
_PAID_AT_ONCE = 0.5  # the share of a new disagreement. So a fault in one frame alone costs half.
_PAID_IN_FULL = 3  # readings, near enough
_WHILE_IT_LASTS = 0.06
_KEPT_WHILE_HIDDEN = 0.9


class Evidence(NamedTuple):
    """What one frame shows."""

    stickers: np.ndarray  # their places in a view
    costs: np.ndarray  # [sticker, colour]

    @property
    def clarity(self) -> np.ndarray:
        """For each sticker, from 0 if it is covered to 1 if it can only be one colour."""
        return 1 - np.log(np.exp(-self.costs).sum(axis=1)) / np.log(len(COLOURS))

    @property
    def is_one_colour(self) -> bool:
        return bool(self.costs.max(axis=0).min() < MOST_COST / 2)


@dataclass(frozen=True, eq=False)
class Beam:
    """Each array has a row for each hypothesis, the cheapest first."""

    costs: np.ndarray
    views: np.ndarray  # [hypothesis, sticker]
    holds: np.ndarray
    turning: np.ndarray
    origins: np.ndarray  # which of the cubes it started as
    moves: np.ndarray  # of tuples: the real cube's turns since
    paid: np.ndarray  # [hypothesis, sticker]: the disagreement at each place that has been paid for
    confirmed: np.ndarray  # [hypothesis, sticker]: from 0 to 1, how clearly each was ever seen to be as expected

    @classmethod
    def of(cls, cubes: np.ndarray, evidence: Evidence, mirror: bool | None) -> Self:
        """These cubes [cube, sticker], in the holds that fit best. The evidence is not yet paid for."""
        priors = _MIRRORED * _IS_MIRRORED if mirror is None else np.where(mirror == _IS_MIRRORED, 0, np.inf)
        return cls._best_of(cubes, priors + np.linspace(0, _TIE_BREAK, len(cubes))[:, None], evidence)

    @classmethod
    def around(cls, cube: np.ndarray, hold: int, evidence: Evidence) -> Self:
        """As `of`, for every cube within a few turns of one that was last seen in this hold."""
        sequences, sources = short_sequences(_size(cube[None]), _TURNS_AROUND)
        rotating = np.where(_IS_MIRRORED[hold] == _IS_MIRRORED, _ROTATION_WHILE_UNTRACKED, np.inf)
        rotating[hold] = 0
        turning = _UNSEEN_TURN * np.array([len(moves) for moves in sequences])
        beam = cls._best_of(cube[sources], turning[:, None] + rotating, evidence)
        moves = np.fromiter((sequences[origin] for origin in beam.origins), object)
        return replace(beam, origins=np.zeros_like(beam.origins), moves=moves)

    @classmethod
    def _best_of(cls, cubes: np.ndarray, priors: np.ndarray, evidence: Evidence) -> Self:
        """`priors` is the cost of each [cube, hold]."""
        stickers = hold_stickers(_size(cubes))
        costs = np.zeros((*stickers.shape, len(COLOURS)), np.float32)  # [hold, sticker of the real cube, colour]
        costs[np.arange(len(HOLDS))[:, None], stickers[:, evidence.stickers]] = evidence.costs
        has_colour = np.eye(len(COLOURS), dtype=np.float32).take(cubes, axis=0)
        totals = priors + has_colour.reshape(len(cubes), -1) @ costs.reshape(len(HOLDS), -1).T
        near = np.flatnonzero(totals < totals.min() + _COST_RANGE)
        origins, holds = np.unravel_index(near[totals.take(near).argsort(kind="stable")[:_WIDTH]], totals.shape)
        views = cubes[origins[:, None], stickers[holds]]
        moves = np.fromiter([()] * len(views), object)
        nothing = np.zeros(views.shape, np.float32)
        return cls(priors[origins, holds], views, holds, np.full(len(views), AT_REST), origins, moves, nothing, nothing)

    def after(self, evidence: Evidence, steps: int = 1, tracked: bool = True) -> Self:
        """After up to so many steps, and then this evidence. `tracked` is false if the sides may have new names."""
        beam = self if tracked else replace(self, paid=np.zeros_like(self.paid))
        ahead = beam
        for _ in range(steps):
            ahead = ahead._stepped(evidence, tracked)
        return ahead._joined(beam._rows(np.arange(min(_ALWAYS_KEPT, len(beam.costs)))))._charged(evidence)

    def settled(self, evidence: Evidence) -> Self:
        """After this evidence, seen so often that it is paid for, and with no step taken."""
        beam = self
        for _ in range(_PAID_IN_FULL):
            beam = beam._charged(evidence)
        return beam

    def disagreement(self, evidence: Evidence) -> tuple[float, float]:
        """How many stickers disagree with the best hypothesis, and how many agree. Unclear ones count in part."""
        costs = evidence.costs[np.arange(len(evidence.stickers)), self.views[0, evidence.stickers]]
        is_still = ~possible_steps(_size(self.views)).is_moving[self.turning[0], evidence.stickers]
        return float(costs @ is_still / MOST_COST), float((evidence.clarity * np.exp(-costs)) @ is_still)

    def cubes_within(self, margin: float) -> list[int]:
        """The best hypothesis for each cube at rest that costs no more than this above the best of all."""
        rows = np.flatnonzero((self.costs <= self.costs[0] + margin) & (self.turning == AT_REST))
        return rows[_first_of_each(cube_keys(self.views[rows]))].tolist()

    def _stepped(self, evidence: Evidence, tracked: bool) -> Self:
        """Steps 1 to 3. The evidence chooses the survivors, but is not added to their costs."""
        table = possible_steps(_size(self.views))
        charges = _charges(evidence.costs, self.paid[:, evidence.stickers, None])  # [hypothesis, sticker, colour]
        firsts = np.arange(0, charges.size, len(COLOURS)).reshape(len(charges), 1, -1)
        each = charges.take(firsts + self.views[:, table.sources[:, evidence.stickers]])  # [hypothesis, step, sticker]
        is_moving = table.is_moving[table.turning][:, evidence.stickers]
        costs = self.costs[:, None] + _step_costs(_size(self.views), tracked)[self.turning]
        totals = costs + np.einsum("hsn,sn->hs", each, ~is_moving) + _ON_A_TURNING_LAYER * is_moving @ evidence.clarity

        best = np.flatnonzero(totals < totals.min() + _COST_RANGE)
        parents, steps = np.unravel_index(best[totals.take(best).argsort()[: 3 * _WIDTH]], totals.shape)
        views = self.views[parents[:, None], table.sources[steps]]
        kept = _first_of_each(_keys(views, table.turning[steps]))[:_WIDTH]
        parents, steps, beam = parents[kept], steps[kept], self._rows(parents[kept])
        made = zip(beam.moves, beam.holds.tolist(), steps.tolist(), strict=True)
        return replace(
            beam,
            costs=costs[parents, steps],
            views=views[kept],
            holds=table.holds[beam.holds, steps],
            turning=table.turning[steps],
            moves=np.fromiter((_with(moves, table.steps[step].move, hold) for moves, hold, step in made), object),
            confirmed=np.take_along_axis(beam.confirmed, table.sources[steps], axis=1),
        )

    def _charged(self, evidence: Evidence) -> Self:
        stickers, clarity = evidence.stickers, evidence.clarity
        is_moving = possible_steps(_size(self.views)).is_moving[self.turning][:, stickers]
        wrong = evidence.costs[np.arange(len(stickers)), self.views[:, stickers]]
        before = self.paid[:, stickers]
        costs = self.costs + np.where(is_moving, _ON_A_TURNING_LAYER * clarity, _charges(wrong, before)).sum(axis=1)

        paid, confirmed = self.paid * _KEPT_WHILE_HIDDEN, self.confirmed.copy()
        paid[:, stickers] = before + _PAID_AT_ONCE * (wrong * ~is_moving - before)
        confirmed[:, stickers] = np.maximum(confirmed[:, stickers], clarity * np.exp(-wrong) * ~is_moving)
        order = costs.argsort(kind="stable")
        order = order[_first_of_each(_keys(self.views[order], self.turning[order]))]
        return replace(self, costs=costs - costs.min(), paid=paid, confirmed=confirmed)._rows(order)

    def _rows(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def _joined(self, other: Self) -> Self:
        return type(self)(*(np.concatenate([getattr(self, f.name), getattr(other, f.name)]) for f in fields(self)))


def cube_keys(views: np.ndarray) -> np.ndarray:
    """A number for each view that is the same for one cube, however it is held."""
    return (views[:, hold_stickers(_size(views))] @ _HASH[: views.shape[1]]).min(axis=1)


_HASH = np.random.default_rng(0).integers(2**52, size=54)


def _keys(views: np.ndarray, turning: np.ndarray) -> np.ndarray:
    return views @ _HASH[: views.shape[1]] + turning


def _first_of_each(keys: np.ndarray) -> np.ndarray:
    return np.sort(np.unique(keys, return_index=True)[1])


def _size(views: np.ndarray) -> int:
    return isqrt(views.shape[1] // len(FACES))


def _charges(wrong: np.ndarray, paid: np.ndarray) -> np.ndarray:
    return _PAID_AT_ONCE * (wrong - paid).clip(0) + _WHILE_IT_LASTS * wrong


def _with(moves: Sequence[Move], move: Move | None, hold: int) -> Sequence[Move]:
    return (*moves, real_move(move, hold)) if move else moves


@cache
def _step_costs(size: int, tracked: bool) -> np.ndarray:
    """[the layer that was turning, step]"""

    def cost(turning: int, step: Step) -> float:
        if step.move:
            ends = turning == FACES.index(step.move.face)
            return (_ENDING if ends else _WHOLE_TURN + leaving(turning)) + _LAYER_HELD_STILL * bool(step.rotation)
        if step.turning != AT_REST:
            return _STILL_TURNING if step.turning == turning else _BEGINNING + leaving(turning)
        return leaving(turning) + (_ROTATION if tracked else _ROTATION_WHILE_UNTRACKED) * bool(step.rotation)

    def leaving(turning: int) -> float:
        return 0 if turning == AT_REST else _TURNING_BACK

    return np.array([[cost(turning, step) for step in possible_steps(size).steps] for turning in range(AT_REST + 1)])
