"""A robot performs the beginner's method, one stage at a time."""

from collections.abc import Callable
from typing import NamedTuple

from ...cube import Moves, State
from ...robot import Plan
from ...robot.operator import Operator
from ...robot.planner import translate
from ...solver.beginner import teach
from ...solver.beginner.lesson import Stage
from ..setup import Setup
from .job import Job
from .run import Run
from .view import RunView


class _PlannedStage(NamedTuple):
    stage: Stage
    plan: Plan


class StagedRun(Run):
    """Each stage is a plan of its own, so the robot stands still between two. All are checked before the first."""

    in_stages = True

    def __init__(
        self, job: Job, setup: Setup, person: Operator, view: RunView, before_stage: Callable[[Stage, bool], None]
    ) -> None:
        """`before_stage` is also told whether an earlier one was made. It may wait, or raise to end the run there."""
        super().__init__(job, setup, person, view)
        self._before_stage = before_stage
        self._stages: list[_PlannedStage] = []

    def plan(self, target: State | None) -> Plan:
        """The method has no target but the solved cube."""
        profile, start = self.setup.profile, self.job.state
        state, stance, self._stages = start, self.session.stance, []
        profile.check_holds(start)
        for stage in teach(start, self.job.cube.scheme).stages:
            if stage.steps:
                planned = translate(stage.moves, profile, state, stance=stance)
                self._stages.append(_PlannedStage(stage, planned))
                state, stance = planned.target, planned.end
        actions = tuple(action for _, planned in self._stages for action in planned.actions)
        moves = Moves(move for _, planned in self._stages for move in planned.moves)
        whole = Plan(profile, actions, start, state, moves, stance=self.session.stance)
        whole.check()
        if not actions:
            self.view.planned(whole, self.job.cube.scheme)
        return whole

    def turn(self, planned: Plan) -> None:
        for number, (stage, part) in enumerate(self._stages):
            try:
                self._before_stage(stage, number > 0)
            except BaseException:
                self.target = self.job.state  # no plan is unfinished, so there is none to resume
                raise
            self.view.planned(part, self.job.cube.scheme)
            super().turn(part)
