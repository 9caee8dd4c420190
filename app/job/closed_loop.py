"""With a camera on the rig: turn and look until the target is seen, or too much has gone wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from ...cube import Moves, State
from ...robot import Plan
from ...support import CubebotError, DeviceError, InputError, PersonNeeded
from ..rig.session import RigSession
from .cube_now import CubeNow
from .holding import held_as
from .job import Job
from .outcome import MAX_RETRIES, Outcome
from .view import RunView

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ...vision import Scan
    from ...vision.fixed import FixedViews
    from ..rig.scanner import RigScan


class LoadedRun(Protocol):
    """What the loop needs of a `Run`, whose robot holds the cube."""

    job: Job
    session: RigSession
    view: RunView
    outcome: Outcome
    target: State
    has_moved: bool

    def plan(self, target: State | None) -> Plan: ...
    def turn(self, planned: Plan) -> None: ...


def closed_loop(run: LoadedRun, stickers: FixedViews, first: Plan | None) -> None:
    """Fills the run's outcome in as it goes. Without a `first` plan, it begins with a scan."""
    loop = _Loop(run, stickers)
    last = loop.repeat(first)
    run.session.let_go()
    if not last.sure:
        raise loop.unseen(last)


class _Loop:
    def __init__(self, run: LoadedRun, stickers: FixedViews) -> None:
        from ..rig.scanner import RigScanner

        self._run, self._outcome = run, run.outcome
        self._scanner = RigScanner(run.session, stickers, run.job.cube.scheme, run.session.setup.palette)
        run.session.robot.journal.unlink(missing_ok=True)  # looking turns the cube, so an earlier record would lie
        run.outcome.centres_seen = self._scanner.sees_centres
        run.outcome.witness = f"as the rig's camera{'s' * (len(stickers) > 1)} saw"

    def repeat(self, planned: Plan | None) -> Scan:
        """Returns the last scan."""
        run, outcome = self._run, self._outcome
        if not planned:
            run.session.let_cameras_catch_up()
        while True:
            seen = self._turn_and_check(planned) if planned else self._scan()
            cube, has_turned = seen.now, outcome.elapsed_seconds is not None
            goal = held_as(run.target, self._scanner.loaded, seen.scan.scheme)[0]
            arrived = cube == goal and not seen.moves
            if cube:
                run.job.cube = CubeNow.of(cube, seen.scan.scheme)
            if cube and (arrived or has_turned):
                outcome.final_state, outcome.solved = cube, arrived
                outcome.elapsed_seconds = outcome.elapsed_seconds or 0
            if arrived:
                if not run.session.stopwatch.splits:  # nothing had to move
                    run.session.stopwatch.split()
                return seen.scan
            if planned or not cube:
                if outcome.retries == MAX_RETRIES:
                    return seen.scan
                outcome.retries += 1
                trouble = "The cube is not as planned: a turn has slipped" if cube else "The camera is not sure"
                run.view.looking(f"{trouble}. Trying again ({outcome.retries} of {MAX_RETRIES}).")
            planned = run.plan(goal) if cube else None
            if planned:
                if not has_turned:
                    outcome.moves = Moves((*seen.moves, *planned.moves))
                outcome.robot_seconds = (outcome.robot_seconds or 0) + planned.seconds

    def _begin_looking(self, why: str) -> None:
        """A motor rig turns layers to show them, with no journal. So until the scan ends, the cube is unknown."""
        self._run.job.cube, self._run.has_moved = CubeNow(scheme=self._run.job.cube.scheme), True
        self._run.view.looking(why)

    def _scan(self) -> RigScan:
        self._begin_looking("Scanning the cube.")
        self._run.session.stopwatch.begin("scan")
        seen, outcome = self._scanner.scan(), self._outcome
        if seen.now and not outcome.state:
            self._run.view.scanned(seen.scan)
            outcome.state, outcome.moves, outcome.robot_seconds = seen.scan.state, Moves(), 0
        return seen

    def _turn_and_check(self, planned: Plan) -> RigScan:
        self._outcome.final_state = self._outcome.solved = None
        self._run.turn(planned)
        self._run.session.stopwatch.begin("check")
        self._begin_looking("Checking the cube.")
        return self._scanner.check(planned.target)

    def unseen(self, scan: Scan) -> CubebotError:
        loading = f"that it went in with {scan.scheme['U']} up and {scan.scheme['F']} in front, "
        which = "possible" if scan.impossible else "sure"
        several = len(self._scanner.views) > 1
        swapped = "that the cameras have not swapped numbers, " * several
        kind = DeviceError if self._outcome.moves is not None else InputError if scan.impossible else PersonNeeded
        return kind(
            f"The camera{'s' * several} saw no {which} cube, after {MAX_RETRIES} more tries. "
            f"Check {'' if self._scanner.sees_centres else loading}{swapped}that no piece is twisted, and that no "
            "turn slips. If a camera or the lamp has moved, run `cubebot calibrate camera`; for a cube with other "
            "colours, `cubebot calibrate colours`."
        )
