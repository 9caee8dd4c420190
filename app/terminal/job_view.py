"""The job as a terminal shows it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from ...cube import Scheme, State
from ...robot import Plan, RobotFault
from ...robot.journal import journal_path, unfinished
from ...robot.ports import is_offered, is_simulated
from ...support import CubebotError, DeviceError, PersonNeeded
from ..job.job import Job
from ..job.outcome import Outcome
from . import confirm, messages, pick_net, print_json, tell
from .loading import show_loading

if TYPE_CHECKING:
    from ...vision import Scan

_OR_YES = "Run this in a terminal, or add --yes once the rig is ready."


class JobView:
    def __init__(self, yes: bool, json: bool = False) -> None:
        self._yes, self._json = yes, json
        columns = TextColumn("{task.description:<16}", markup=False), BarColumn(), MofNCompleteColumn()
        self._bar = Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)
        self._task = self._bar.add_task("")

    def report(self, job: Job, work: Callable[[], Outcome]) -> None:
        """Do the work and say how it ended. The JSON is printed after a fault too."""
        try:
            with closing(self):
                outcome = work()
            if outcome.solved is False:
                raise DeviceError(f"Not solved: the cube ended as {outcome.final_state}. {outcome.why_unsolved}")
        except CubebotError as error:
            if isinstance(error, RobotFault) and error.begun and (command := _resumption(job)):
                error.args = (f"{error} To finish, run: {command}",)
            if self._json:
                print_json(job.outcome.fields() | {"error": str(error)})
            raise
        took = f"The robot took {outcome.elapsed_seconds:.2f} s (predicted: {outcome.robot_seconds:.2f} s)"
        if self._json:
            print_json(outcome.fields())
        elif outcome.final_state is None:
            print(f"{took}: moves done, not checked.")
        else:
            end = "is solved" if outcome.final_state.is_solved else "has reached its target"
            witness = {
                None: "as read off the simulated mechanism",
                True: "as the rig's camera saw",
                False: "as the rig's camera saw. Its centres were not seen: they are taken to be as it was loaded",
            }
            print(f"{took}. The cube {end}, {witness[outcome.centres_seen]}.")

    def scanned(self, scan: Scan) -> None:
        from .scanning import show_scan

        show_scan(scan)

    def note(self, text: str) -> None:
        tell(text)

    def planned(self, plan: Plan, scheme: Scheme) -> None:
        self._actions = plan.actions
        if plan.actions:
            tell(f"{len(plan.moves)} moves in {len(plan.actions)} actions, about {plan.seconds:.2f} s: {plan.moves}")
        else:
            tell("No moves are needed.")

    def ask_bare_preset(self, rig: str, port: str) -> None:
        """--yes vouches for the cube and the hands, not for the wiring, unless there is none to harm."""
        tell(
            f"{rig} is a bare preset: it has not been checked against your wiring. A swapped or reversed motor, or a "
            f"servo's end point, can jam the cube or strain the rig. To check them: cubebot calibrate rig --rig {rig}",
            "yellow",
        )
        if not (self._yes and is_offered(port)):
            as_profile = f"To vouch for it for good, make it a profile: cubebot calibrate rig --rig {rig} --copy"
            _insist("Use the preset as it is?", as_profile)

    def ask_hands_clear(self) -> None:
        tell("The servos are about to start, and each jumps at first.")
        if not self._yes:
            _insist("Is the rig empty, and are all hands clear?")

    def ask_to_load(self, state: State | None, scheme: Scheme, how: str) -> None:
        if state:
            show_loading(state, scheme)
        tell(how)
        if not self._yes:
            _insist("Is the cube loaded, and are all hands clear?")

    def progress(self, done: int) -> None:
        self._bar.update(self._task, completed=done, total=len(self._actions), description=str(self._actions[done - 1]))
        if done < len(self._actions):
            self._bar.start()
        else:
            self.close()

    def pick_cube(self, report: str, candidates: Sequence[State], scheme: Scheme) -> State:
        tell(f"{report} Take the cube out, and turn any crooked layer square.")
        tell("If servos still grip it, hold it and switch their supply off for a moment.", "dim")
        again = "To scan it instead, add a camera's number, photos or --state STATE to this command."
        if len(candidates) == 1 and self._yes:
            return candidates[0]
        question = f"With {scheme['U']} up and {scheme['F']} in front, which is your cube?"
        if (pick := pick_net(question, [scheme.paint(state) for state in candidates], again)) is None:
            raise PersonNeeded(again)
        return candidates[pick]

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


def _insist(question: str, without_person: str = _OR_YES) -> None:
    if not confirm(question, without_person):
        raise PersonNeeded("The cube was not turned. Run this again when the rig is ready.")


def _resumption(job: Job) -> str | None:
    """A fault while the rig was showing the cube to its camera leaves no journal to name the rig and the target."""
    port = job.port.partition("?")[0] if is_simulated(job.port) else job.port  # its options would repeat the fault
    command = f"cubebot run --resume --port {_quoted(port)}"
    if unfinished(journal_path(job.port)):
        return command
    if not job.camera:
        return None
    target = f" --target {job.target}" if job.target and not job.target.is_solved else ""
    return f"{command} --rig {_quoted(job.rig)}{' --camera sim' * bool(job.bench)}{target}"


def _quoted(word: str) -> str:
    """In double quotes, which Windows' shells take too."""
    return f'"{word}"' if re.search(r"[\s?&()']", word) else word
