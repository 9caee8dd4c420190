"""An exhibition as the page shows it: the robot's step on the whole screen, with a start button and the figures."""

import threading
from dataclasses import asdict

from ...support import CubebotError
from ..exhibition.records import Tally
from ..exhibition.rounds import Exhibition, Settings
from ..exhibition.view import Notice
from ..job.job import Job
from ..job.outcome import Outcome
from ..job.run import Run
from ..setup import Setup
from .questions import Card
from .run_view import PageRun
from .state_store import StateStore
from .wording import worded

_PHASES = {"plain": "waiting", "solved": "finished", "fault": "fault", "warning": "warning"}


class PageExhibition(PageRun):
    has_start_button = True

    def __init__(self, store: StateStore, job: Job, setup: Setup, settings: Settings) -> None:
        super().__init__(store, job, setup, "a solved cube")
        self._exhibition = Exhibition(job, setup, self.operator, self, settings)
        self.run.session = self._exhibition.session  # which is what Stop stops
        self._pressed = threading.Event()
        self._figures: dict[str, object] = asdict(self._exhibition.records.today)

    def hold(self, _: Run) -> Outcome:
        """It ends only by an error, of which Stop is one."""
        self._exhibition.hold()
        return Outcome()

    def press(self) -> None:
        self._pressed.set()

    def announce(self, notice: Notice, tally: Tally) -> None:
        self._began, self._figures = None, asdict(tally)
        cube = self.run.job.cube
        self._show(Card(_PHASES[notice.tone], notice.title, notice.text, cube=tuple(cube.colours())), notice.prompt)

    def start_pressed(self, seconds: float) -> bool:
        if is_pressed := self._pressed.wait(seconds):
            self._pressed.clear()
        return is_pressed

    def round_ended(self, outcome: Outcome, error: CubebotError | None) -> None:
        """The notice that follows tells of it."""

    def worded(self, error: CubebotError) -> str:
        return worded(error)

    def end(self) -> None:
        if self._ending.phase == "stopped":
            self._ending = Card(
                "stopped", "The exhibition has ended", f"Its solves are in {self._exhibition.records.path}."
            )
        super()._show(self._ending, active=False, scan_again=not self.run.job.cube.state)

    def _show(self, card: Card, prompt: str = "", **more: object) -> None:
        super()._show(card, exhibition=self._figures | {"prompt": prompt}, **more)
