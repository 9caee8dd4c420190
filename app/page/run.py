"""One run of the job as the page shows it: its questions, its progress and its end."""

import queue
import re
import secrets
import threading
import time
from collections.abc import Callable, Sequence

from ...cube import Scheme, State
from ...robot import Plan, RobotFault
from ...robot.ports import is_simulated
from ...support import CubebotError
from ...vision import Palette, Scan
from ..job.job import Job
from ..job.outcome import Outcome
from ..job.rig_camera import RigCamera
from . import drawing
from .bulletin import Bulletin
from .draft import Draft

WATCHABLE_SECONDS = 0.3  # for the average simulated action: time to follow it, and to press Stop
_FLAG = re.compile(r" \(--[^)]*\)")  # how a message names the flag for what the page has a control for
_Choice = dict[str, object]


class _GivenUp(Exception):
    """The user has stopped the run at a question."""


class Run:
    """The job's view. `answer` and `stop` come from other threads than the job's."""

    def __init__(
        self, bulletin: Bulletin, rig: str, port: str, camera: RigCamera | None, palette: Palette | None
    ) -> None:
        self.job = Job(rig, port, self, camera, palette)
        self._bulletin, self._simulated = bulletin, is_simulated(port)
        self._stopping = threading.Event()
        self._questions: dict[str, int] = {}  # the open one, with its number of choices
        self._answers: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        self._done, self._slowness = 0, 1.0
        self._began: float | None = None  # the turning of the latest plan
        self._loaded, self._note = False, ""
        self._ending = "fault", "Something went wrong", "cubebot failed. Its terminal shows why; please report that."
        self._result: dict[str, object] = {}

    def begin(self) -> None:
        self._post("busy", "Planning…", "The first plan for a rig takes longest: its tables are built then.")

    def perform(self, work: Callable[[Job], Outcome]) -> None:
        try:
            outcome = work(self.job)
        except _GivenUp:
            self._ending = "stopped", "Stopped", "The cube was not solved."
        except (CubebotError, OSError) as error:
            stopped = isinstance(error, RobotFault) and error.cause == "stopped"
            title = "The robot had a problem" if self._loaded else "The robot cannot start"
            text = _FLAG.sub("", str(error))
            self._ending = ("stopped", "Stopped", text) if stopped else ("fault", title, text)
        else:
            self._ending = self._verdict(outcome)
            self._result = {"seconds": outcome.elapsed_seconds or None, "predicted": outcome.robot_seconds}
            if outcome.final_state:
                self._result["colours"] = self._scheme.paint(outcome.final_state)

    def end(self) -> None:
        self._post(*self._ending, active=False, **self._result)

    def answer(self, question: str, choice: int) -> bool:
        """Each question takes one answer, so a late or double click cannot answer the next."""
        if choice < self._questions.get(question, 0) and self._questions.pop(question, 0):
            self._answers.put(choice)
            return True
        return False

    def stop(self, *, at_once: bool = True) -> None:
        (self.job.stop if at_once else self.job.halt)()
        self._stopping.set()
        self._answers.put(None)

    def planned(self, plan: Plan, scheme: Scheme) -> None:
        self._plan, self._scheme, self._done = plan, scheme, 0
        steps = [
            drawing.step(str(action), moves, after, scheme)
            for action, moves, after in zip(plan.actions, plan.turns, plan.states[1:], strict=True)
        ]
        self._bulletin.post(plan={"colours": scheme.paint(plan.state), "steps": steps, "seconds": plan.seconds})
        if self._simulated and plan.actions:
            self._slowness = max(1, WATCHABLE_SECONDS * len(plan.actions) / max(plan.seconds, 0.001))
            if not self._loaded:  # the job asks nothing of a simulator, but a person wants to see it start
                how = plan.profile.mechanics.loading.format_map(scheme)
                self._load("Ready to go", f"The simulator loads its own cube. For a real rig:\n{how}", "Start")
                if self.job.camera:
                    self._post("busy", "Setting up…", "The simulated camera is finding its stickers.")
                    return
        if self._loaded:
            self._begin_turning()
        else:
            self._post("busy", "Connecting…", "Looking for the robot.")

    def scanned(self, scan: Scan) -> None:
        self._scheme = scan.scheme

    def note(self, text: str) -> None:
        self._note = text
        self._post("busy", "Looking…", text)

    def ask_bare_preset(self, rig: str, port: str) -> None:
        text = (
            f"{rig} is a bare preset, not checked against your wiring. A swapped or reversed motor can jam the cube or "
            f"strain the rig. To check it, stop and run: cubebot calibrate rig --rig {rig}"
        )
        self._ask("asking", "Is it wired as the manual shows?", text, [{"label": "Use the preset as it is"}])

    def ask_hands_clear(self) -> None:
        text = "Take any cube out of the rig. The servos are about to start, and each jumps at first."
        self._ask("asking", "Hands clear?", text, [{"label": "It is empty, and hands are clear"}])
        self._post("busy", "Waking the servos…", "Keep your hands clear.")

    def ask_to_load(self, state: State | None, scheme: Scheme, how: str) -> None:
        if not state:
            self._bulletin.post(plan={"colours": Draft.blank(3, scheme).colours, "steps": [], "seconds": 0})
        self._load("Load the cube", f"{self._note} {how} Then take your hands away.".strip(), "It is loaded: start")
        if state:
            self._begin_turning()
        else:
            self._post("busy", "Taking hold…", "Keep your hands clear.")

    def pick_cube(self, report: str, candidates: Sequence[State], scheme: Scheme) -> State:
        # Nobody else can look at a simulated cube.
        if self._simulated and self.job.bench and (seen := self.job.bench.take_out()):
            return seen
        servos = self.job.profile.wiring.servos
        grip = " If the servos still grip it, hold it and switch their supply off for a moment." if servos else ""
        text = (
            f"{report} Take the cube out, and turn any crooked layer square.{grip}\n"
            f"Hold it with {scheme['U']} on top and {scheme['F']} facing you. If none fits, stop and scan it again."
        )
        choices: list[_Choice] = [{"label": "This is mine", "colours": scheme.paint(state)} for state in candidates]
        picked = candidates[self._ask("asking", "Which cube is yours?", text, choices)]
        self._post("busy", "Planning…", "")
        return picked

    def progress(self, done: int) -> None:
        if done == 1:  # only now is it known when the rig had taken hold and begun
            self._began = max(self._began or 0, time.monotonic() - self._slowness * self._plan.times[0])
        if self._simulated:
            self._keep_pace(done)
        self._done = done
        self._post_turning()

    def _keep_pace(self, done: int) -> None:
        """A simulator's clock runs as fast as it is let, so hold it back to the wall's."""
        self._stopping.wait((self._began or 0) + self._slowness * sum(self._plan.times[:done]) - time.monotonic())

    def _load(self, title: str, text: str, label: str) -> None:
        self._ask("loading", title, text, [{"label": label}])
        self._loaded, self._note = True, ""

    def _begin_turning(self) -> None:
        self._began = time.monotonic()
        self._post_turning()

    def _ask(self, phase: str, title: str, text: str, choices: list[_Choice]) -> int:
        name = secrets.token_hex(8)
        self._questions[name] = len(choices)
        self._post(phase, title, text, question={"id": name, "choices": choices})
        choice = self._answers.get()
        self._questions.clear()
        if choice is None or self._stopping.is_set():
            raise _GivenUp
        return choice

    def _post_turning(self) -> None:
        slowed = f"Shown {self._slowness:.1f} times slower than the rig would go." if self._slowness > 1.05 else ""
        self._post("turning", "Turning…", slowed if self._simulated else "Keep your hands clear.")

    def _post(self, phase: str, title: str, message: str, **more: object) -> None:
        seconds = self._began and (time.monotonic() - self._began) / self._slowness
        run = {"active": True, "phase": phase, "title": title, "message": message, "done": self._done}
        self._bulletin.post(run=run | {"seconds": seconds, "slowness": self._slowness} | more)

    def _verdict(self, outcome: Outcome) -> tuple[str, str, str]:
        if not outcome.moves and outcome.solved is not False:
            return "finished", "Nothing to do", "The cube needs no moves, so no motor stirred."
        if outcome.final_state is None:
            return "finished", "Moves done", "Not checked: nothing can see the cube. Take it out and have a look."
        if not outcome.solved:
            return "fault", "Not solved", f"The cube ended as shown. {outcome.why_unsolved}"
        title = "Solved!" if outcome.final_state.is_solved else "Pattern made!"
        if not self.job.camera:
            return "finished", title, "That is the cube as read off the simulated mechanism."
        retries = f" It took {outcome.retries + 1} tries." if outcome.retries else ""
        unseen = "" if outcome.centres_seen else " It cannot see the centres, which are taken as loaded."
        return "finished", title, f"That is the cube as the rig's camera saw it.{unseen}{retries}"
