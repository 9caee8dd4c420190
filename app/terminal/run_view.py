"""A robot's run as a terminal shows it."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from ...cube import Scheme
from ...robot import Plan, RobotFault
from ...robot.controllers import NATIVE
from ...robot.errors import RobotInterrupted
from ...solver.beginner.lesson import Stage
from ...support import CubebotError, DeviceError, PersonNeeded
from ...support.signals import Terminated, ending_gracefully
from ..job.job import Job
from ..job.outcome import Outcome
from ..job.run import Run
from ..job.staged_run import StagedRun
from ..setup import Setup
from . import confirm, has_person, messages, print_json, tell
from .operator import TerminalOperator
from .wording import worded

if TYPE_CHECKING:
    from ...vision import Scan


class Reported(CubebotError):
    """An error in its final words."""

    def __init__(self, message: str, exit_status: int) -> None:
        super().__init__(message)
        self.exit_status = exit_status


def run_in_terminal(
    job: Job,
    setup: Setup,
    work: Callable[[Run], Outcome],
    *,
    yes: bool,
    json: bool,
    time: float | None = None,
    teaches: bool = False,
    scan_began: float | None = None,
) -> None:
    """Do the work and say how it ended. However that is, the JSON is printed, and the way to go on is given.

    `scan_began` is the `perf_counter` from the start of a scan by hand.
    """
    view, person = TerminalRunView(), TerminalOperator(yes=yes)
    before_stage = partial(_announce_stage, job, waits=has_person() and not yes)
    run = StagedRun(job, setup, person, view, before_stage) if teaches else Run(job, setup, person, view, time)
    if run.cameras:
        import_module(".scanning", __package__)  # which shows the scan, by when the stopwatch is running
    if scan_began is not None:
        run.session.stopwatch.begin("scan", since=scan_began)
    try:
        with closing(view), ending_gracefully():
            outcome = work(run)
        if outcome.solved is False:
            raise DeviceError(
                f"Not solved: the cube ended as {outcome.final_state}. {outcome.why_unsolved} Scan it again."
            )
    except (CubebotError, OSError, KeyboardInterrupt) as raised:
        error = _as_ours(raised)
        command = _resumption(run)
        message = worded(error) + (f" To finish, run: {command}" if command else "")
        if json:
            cause = error.cause if isinstance(error, RobotFault) else None
            print_json(run.outcome.fields() | {"error": message, "cause": cause})
        raise Reported(message, error.exit_status) from raised
    if json:
        print_json(outcome.fields())
    else:
        print(_verdict(outcome))
        if run.cameras and outcome.total_parts:
            tell(_times(outcome))


class TerminalRunView:
    def __init__(self) -> None:
        columns = TextColumn("{task.description:<16}", markup=False), BarColumn(), MofNCompleteColumn()
        self._bar = Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)
        self._task = self._bar.add_task("")

    def planned(self, plan: Plan, scheme: Scheme) -> None:
        self._actions = plan.actions
        if plan.actions:
            tell(f"{len(plan.moves)} moves in {len(plan.actions)} actions, about {plan.seconds:.2f} s: {plan.moves}")
        else:
            tell("No moves are needed.")

    def could_be_faster(self, rig: str) -> None:
        tell(f"For plans that take this rig less time, run once: cubebot tables build --rig {_quoted(rig)}", "dim")

    def turning(self) -> None:
        pass

    def progress(self, done: int) -> None:
        self._bar.update(self._task, completed=done, total=len(self._actions), description=str(self._actions[done - 1]))
        if done < len(self._actions):
            self._bar.start()
        else:
            self.close()

    def looking(self, why: str) -> None:
        tell(why)

    def scanned(self, scan: Scan) -> None:
        from .scanning import show_scan

        show_scan(scan)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


def _announce_stage(job: Job, stage: Stage, is_later: bool, *, waits: bool) -> None:
    """A teacher has time to explain each stage before the robot makes it."""
    tell(f"\n{stage.name}", "bold")
    tell(stage.goal)
    if is_later and waits and not confirm("Shall the robot go on, and are all hands clear?"):
        initials = "".join(colour[0].upper() for colour in job.cube.scheme.paint(job.state))
        raise PersonNeeded(f"The robot stopped between two stages. To go on, run it again with --state {initials}")


def _as_ours(error: CubebotError | OSError | KeyboardInterrupt) -> CubebotError:
    if isinstance(error, KeyboardInterrupt):
        number = error.number if isinstance(error, Terminated) else signal.SIGINT
        return RobotInterrupted("The run was interrupted.", "halted", number=number)
    if isinstance(error, OSError):
        return DeviceError(f"{error}. Check that the path exists, that you may use it, and that the disk has room.")
    return error


def _verdict(outcome: Outcome) -> str:
    took = f"The robot took {outcome.elapsed_seconds:.2f} s (predicted: {outcome.robot_seconds:.2f} s)"
    if not outcome.confirmed:
        took = f"Sending took {outcome.elapsed_seconds:.2f} s"
    if outcome.final_state is None:
        return f"{took}: moves {'done' if outcome.confirmed else 'sent'}, not checked."
    end = "is solved" if outcome.final_state.is_solved else "has reached its target"
    unseen = " Its centres were not seen: they are taken to be as it was loaded." * (outcome.centres_seen is False)
    return f"{took}. The cube {end}, {outcome.witness}.{unseen}"


def _times(outcome: Outcome) -> str:
    parts = ", ".join(f"{part} {seconds:.2f}" for part, seconds in (outcome.total_parts or {}).items() if seconds)
    turns = f"{outcome.looking_turns or 'no'} turn{'s' * (outcome.looking_turns != 1)}"
    return f"In all it took {outcome.total_seconds:.2f} s ({parts}), with {turns} to look."


def _resumption(run: Run) -> str | None:
    """The command that finishes a run which has left the cube part of the way."""
    setup, cube = run.setup, run.job.cube
    if not run.has_moved or cube.state == run.target or run.outcome.solved is not None:
        return None
    command = f"cubebot run --resume --port {_quoted(setup.port.name_to_resume)}"
    if run.session.robot.journal.exists() and (cube.candidates or not run.cameras):
        return command
    # The rig was showing the cube to its camera, so no journal names the rig and the target.
    sources = run.cameras.sources if run.cameras and run.cameras.sources != setup.own_cameras else []
    camera = "".join(f" --camera {_quoted(source)}" for source in sources)
    target = "" if run.target.is_solved else f" --target {run.target}"
    flags = {"controller": setup.profile.controller} if setup.profile.controller != NATIVE else {}
    driver = "".join(f" --{name} {_quoted(str(value))}" for name, value in (flags | setup.settings).items())
    return f"{command} --rig {_quoted(setup.name)}{driver}{camera}{target}"


def _quoted(word: str) -> str:
    """In double quotes, which Windows' shells take too."""
    return f'"{word}"' if re.search(r"[\s?&()'*]", word) else word
