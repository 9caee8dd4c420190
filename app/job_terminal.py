"""The job as a terminal shows it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from ..cube import Scheme, State
from ..robot import Plan, RobotFault
from ..robot.journal import journal_path, unfinished
from ..support import CubebotError, DeviceError, PersonNeeded
from .job import MAX_RETRIES, Job, Outcome
from .loading import show_loading
from .terminal import confirm, messages, pick_net, print_json, tell

if TYPE_CHECKING:
    from ..vision import Scan

_OR_YES = "Run this in a terminal, or add --yes once the rig is ready."


class JobView:
    def __init__(self, yes: bool, json: bool) -> None:
        self._yes, self._json = yes, json
        columns = TextColumn("{task.description:<16}", markup=False), BarColumn(), MofNCompleteColumn()
        self._bar = Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)
        self._task = self._bar.add_task("")

    def report(self, job: Job, work: Callable[[], Outcome]) -> None:
        """Do the work and say how it ended. The JSON is printed after a fault too."""
        try:
            with closing(self):
                outcome = work()
            if outcome.solved is False and outcome.retries == MAX_RETRIES:
                raise DeviceError(
                    f"Not solved after {MAX_RETRIES} more tries: the cube ended as {outcome.final_state}. Turns keep "
                    "slipping. Tighten the couplers or grips, or find a safe speed: cubebot calibrate timing --faster"
                )
            if outcome.solved is False:
                raise DeviceError(
                    f"Not solved: the cube ended as {outcome.final_state}. It was not the cube that was planned for, "
                    "or was loaded another way up, or a turn slipped. Scan it again."
                )
        except CubebotError as error:
            if isinstance(error, RobotFault) and error.begun and (command := _resumption(job)):
                error.args = (f"{error} To finish, run: {command}",)
            if self._json:
                print_json(outcome_fields(job.outcome) | {"error": str(error)})
            raise
        took = f"The robot took {outcome.elapsed_seconds:.2f} s (predicted: {outcome.robot_seconds:.2f} s)"
        if self._json:
            print_json(outcome_fields(outcome))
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

    def ask_bare_preset(self, rig: str) -> None:
        tell(
            f"{rig} is a bare preset: it has not been checked against your wiring. A swapped or reversed motor, or a "
            f"servo's end point, can jam the cube or strain the rig. To check them: cubebot calibrate rig --rig {rig}",
            "yellow",
        )
        self._insist("Use the preset as it is?")

    def ask_hands_clear(self) -> None:
        tell("The servos are about to start, and each jumps at first.")
        self._insist("Is the rig empty, and are all hands clear?")

    def ask_to_load(self, state: State | None, scheme: Scheme, how: str) -> None:
        if state:
            show_loading(state, scheme)
        tell(how)
        self._insist("Is the cube loaded, and are all hands clear?")

    def progress(self, done: int) -> None:
        self._bar.update(self._task, completed=done, total=len(self._actions), description=str(self._actions[done - 1]))
        if done < len(self._actions):
            self._bar.start()
        else:
            self.close()

    def pick_cube(self, report: str, candidates: Sequence[State], scheme: Scheme) -> State:
        tell(f"{report} Take the cube out, and turn any crooked layer square.")
        tell("If servos still grip it, hold it and switch their supply off for a moment.", "dim")
        again = "Scan it instead: cubebot run --resume 0 (a camera's number, photos, or --state STATE)."
        if len(candidates) == 1 and self._yes:
            return candidates[0]
        question = f"With {scheme['U']} up and {scheme['F']} in front, which is your cube?"
        if (pick := pick_net(question, [scheme.paint(state) for state in candidates], again)) is None:
            raise PersonNeeded(again)
        return candidates[pick]

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def _insist(self, question: str) -> None:
        if not self._yes and not confirm(question, _OR_YES):
            raise PersonNeeded("The cube was not turned. Run this again when the rig is ready.")


def _resumption(job: Job) -> str | None:
    """A fault while the rig was showing the cube to its camera leaves no journal to name the rig and the target."""
    command = f"cubebot run --resume --port {job.port.partition('?')[0]}"
    if unfinished(journal_path(job.port)):
        return command
    if not job.camera:
        return None
    target = f" --target {job.target}" if job.target and not job.target.is_solved else ""
    return f"{command} --rig {job.rig}{' --camera sim' * bool(job.bench)}{target}"


def outcome_fields(outcome: Outcome) -> dict[str, object]:
    return {**vars(outcome), "moves": None if outcome.moves is None else str(outcome.moves)}
