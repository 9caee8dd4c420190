"""One run as the page shows it: its questions, its progress and its end."""

import threading
import time
from collections.abc import Callable

from ...cube import Scheme
from ...robot import Plan, RobotFault
from ...robot.pace import Pace
from ...vision import Scan
from ..job.job import Job
from ..job.outcome import Outcome
from ..job.run import Run
from ..setup import Setup
from . import drawing
from .questions import Card, GivenUp, PageOperator
from .state_store import StateStore
from .wording import worded


class PageRun:
    """`stop` comes from another thread than the run's."""

    def __init__(self, store: StateStore, job: Job, setup: Setup, goal: str) -> None:
        self.operator = PageOperator(self._show, goal)
        self.run = Run(job, setup, self.operator, self)
        self._store = store
        self._stopping = threading.Event()
        self._done, self._pace = 0, Pace()
        self._began: float | None = None  # the turning of the latest plan
        self._tip = ""
        self._ending = Card("fault", "Something went wrong", "cubebot has failed. Please report that.")
        self._result: dict[str, object] = {}

    def begin(self) -> None:
        self._show(Card("busy", "Planning…", "The very first plan takes longest, while the solver builds its tables."))

    def perform(self, work: Callable[[Run], Outcome]) -> None:
        try:
            outcome = work(self.run)
        except GivenUp:
            self._ending = Card("stopped", "Stopped", "The cube was not turned.")
        except Exception as error:
            if isinstance(error, RobotFault) and error.cause == "stopped":
                self._ending = Card("stopped", "Stopped", worded(error))
            else:
                title = "The robot had a problem" if self.run.has_moved else "The robot cannot start"
                self._ending = Card("fault", title, worded(error))
        else:
            self._ending = self._verdict(outcome)
            self._result = {"seconds": outcome.elapsed_seconds or None, "predicted": outcome.robot_seconds}
            if outcome.final_state:
                self._result["colours"] = self.run.job.cube.scheme.paint(outcome.final_state)

    def end(self) -> None:
        in_doubt = not self.run.job.cube.state or (self.run.has_moved and self._ending.phase != "finished")
        self._show(self._ending, active=False, scan_again=in_doubt, **self._result)

    def stop(self, *, at_once: bool = True) -> None:
        (self.run.session.stop if at_once else self.run.session.halt)()
        self._stopping.set()
        self.operator.give_up()

    def planned(self, plan: Plan, scheme: Scheme) -> None:
        self._done, self._began, self._pace = 0, None, self.run.setup.port.pace(plan.times)
        steps = [
            drawing.step(str(action), moves, after, scheme)
            for action, moves, after in zip(plan.actions, plan.turns, plan.states[1:], strict=True)
        ]
        self._store.post(plan={"colours": scheme.paint(plan.state), "steps": steps, "seconds": plan.seconds})
        if not self.run.has_moved:
            self._show(Card("busy", "Connecting…", "Looking for the robot."))

    def could_be_faster(self, rig: str) -> None:
        self._tip = f"\nFor plans that take this rig less time, run once: cubebot tables build --rig {rig}"

    def turning(self) -> None:
        self._began = time.monotonic()
        self._show_turning()

    def progress(self, done: int) -> None:
        self._keep_pace(done)
        self._done = done
        self._show_turning()

    def looking(self, why: str) -> None:
        self._show(Card("busy", "Looking…", why))

    def scanned(self, scan: Scan) -> None:
        """The plan that follows shows the cube."""

    def _keep_pace(self, done: int) -> None:
        self._stopping.wait((self._began or 0) + self._pace.seconds_until(done) - time.monotonic())

    def _show_turning(self) -> None:
        slowness = self._pace.slowness
        slowed = f"Shown {slowness:.1f} times slower than the rig would go."
        self._show(Card("turning", "Turning…", slowed if slowness > 1.05 else "Keep your hands clear."))

    def _show(self, card: Card, **more: object) -> None:
        if card.cube:
            self._done = 0
            self._store.post(plan={"colours": card.cube, "steps": [], "seconds": 0})
        slowness = self._pace.slowness
        run = {"active": True, "phase": card.phase, "title": card.title, "message": card.text, "done": self._done}
        run |= {"seconds": self._began and (time.monotonic() - self._began) / slowness, "slowness": slowness}
        self._store.post(run=run | ({"question": card.question} if card.question else {}) | more)

    def _verdict(self, outcome: Outcome) -> Card:
        if not outcome.moves and outcome.solved is not False:
            return Card("finished", "Nothing to do", "The cube needs no moves, so no motor stirred.")
        if outcome.final_state is None:
            text = "Not checked: nothing can see the cube. Take it out and have a look."
            return Card("finished", "Moves done" if outcome.confirmed else "Moves sent", text + self._tip)
        if not outcome.solved:
            return Card("fault", "Not solved", f"The cube ended as shown. {outcome.why_unsolved}")
        title = "Solved!" if outcome.final_state.is_solved else "Pattern made!"
        unseen = " It cannot see the centres, which are taken as loaded." if outcome.centres_seen is False else ""
        retries = f" It took {outcome.retries + 1} tries." if outcome.retries else ""
        return Card("finished", title, f"That is the cube {outcome.witness}.{unseen}{retries}{self._tip}")
