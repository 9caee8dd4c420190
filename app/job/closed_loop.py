"""With a camera on the rig: turn and look until the target is seen, or too much has gone wrong."""

from dataclasses import dataclass

from ...calibration.sight import Sight, Sighting
from ...cube import Moves, Scheme, State
from ...robot import Plan, plan
from ...support import CubebotError, DeviceError, InputError, PersonNeeded
from ...vision import Scan
from .holding import held_as
from .notes import Notes
from .outcome import MAX_RETRIES, Outcome
from .view import View


@dataclass
class ClosedLoop:
    """For a robot that holds the cube. It fills `outcome` in as it goes."""

    sight: Sight
    view: View
    outcome: Outcome
    notes: Notes

    def run(self, first: Plan | None, target: State, time: float | None) -> None:
        """Without a `first` plan, it begins with a scan."""
        sight, outcome = self.sight, self.outcome
        sight.robot.journal.unlink(missing_ok=True)  # looking turns the cube, so an earlier run's record would lie
        outcome.centres_seen = sight.sees_centres
        last = self._repeat(first, target, time)
        sight.let_go()
        # A simulator knows better than its camera, so that a misread cannot pass for a solve.
        if (truth := sight.robot.state) and outcome.solved and truth != outcome.final_state:
            outcome.final_state, outcome.solved = truth, False
        if not last.sure:
            raise self._unseen(last)

    def _repeat(self, planned: Plan | None, target: State, time: float | None) -> Scan:
        """Returns the last scan."""
        sight, outcome, scheme = self.sight, self.outcome, self.sight.loaded
        while True:
            sighting = self._turn_and_check(planned, scheme) if planned else self._scan()
            scan, cube, turned = sighting.scan, sighting.now, outcome.elapsed_seconds is not None
            goal = held_as(target, sight.loaded, scan.scheme)[0]
            arrived = cube == goal and not sighting.moves
            if cube and (arrived or turned):
                outcome.final_state, outcome.solved = cube, arrived
                outcome.elapsed_seconds = outcome.elapsed_seconds or 0
            if arrived or ((planned or not cube) and not self._may_retry(slipped=bool(cube))):
                return scan
            planned = cube and plan(cube, sight.robot.profile, target=goal, time=time, stance=sight.stance)
            if planned:
                if not turned:
                    outcome.moves = Moves((*sighting.moves, *planned.moves))
                outcome.robot_seconds = (outcome.robot_seconds or 0) + planned.seconds
                self.view.planned(planned, scheme := scan.scheme)

    def _scan(self) -> Sighting:
        self.view.note("Scanning the cube.")
        sighting, outcome = self.sight.scan(), self.outcome
        if sighting.now and not outcome.state:
            self.view.scanned(sighting.scan)
            outcome.state, outcome.moves, outcome.robot_seconds = sighting.scan.state, Moves(), 0
        return sighting

    def _turn_and_check(self, planned: Plan, scheme: Scheme) -> Sighting:
        self.outcome.final_state = self.outcome.solved = None
        notes = self.notes.model_dump() | {"scheme": scheme.colours}
        seconds = self.sight.robot.turn(planned, self.view.progress, notes)
        self.outcome.elapsed_seconds = (self.outcome.elapsed_seconds or 0) + seconds
        self.view.note("Checking the cube.")
        return self.sight.check(planned.target)

    def _may_retry(self, *, slipped: bool) -> bool:
        if self.outcome.retries == MAX_RETRIES:
            return False
        self.outcome.retries += 1
        trouble = "The cube is not as planned: a turn has slipped" if slipped else "The camera is not sure"
        self.view.note(f"{trouble}. Trying again ({self.outcome.retries} of {MAX_RETRIES}).")
        return True

    def _unseen(self, scan: Scan) -> CubebotError:
        loading = f"that it went in with {scan.scheme['U']} up and {scan.scheme['F']} in front, "
        kind = DeviceError if self.outcome.moves is not None else InputError if scan.impossible else PersonNeeded
        return kind(
            f"The camera saw no {'possible' if scan.impossible else 'sure'} cube, after {MAX_RETRIES} more tries. "
            f"Check {'' if self.sight.sees_centres else loading}that no piece is twisted, and that no turn slips. If "
            "the camera or the lamp has moved, run `cubebot calibrate camera`; for a cube with other colours, "
            "`cubebot calibrate colours`."
        )
