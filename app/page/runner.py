"""The robots that the page may choose among, and its one run at a time."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ...robot.journal import Unfinished
from ...robot.journals import runs_to_resume
from ...robot.profile_files import rig_names
from ...solver import PATTERNS, read_target
from ...support import InputError
from ..exhibition.rounds import Settings
from ..job.choosing import setup_to_resume
from ..job.cube_now import CubeNow
from ..job.job import CubeUnknown
from ..job.outcome import Outcome
from ..job.run import Run
from ..setup import Setup, ports_on_offer
from .exhibition_view import PageExhibition
from .run_view import PageRun
from .session import Session
from .startup import Startup
from .wording import goal_in_words, worded


class Runner:
    def __init__(self, session: Session, startup: Startup) -> None:
        self._session, self._startup = session, startup
        self._rig, self._port = startup.rig, startup.port
        if self._new_setup().finds_no_robot:
            self._port = next(iter(ports_on_offer(None)))
        _ = self._new_setup().cameras  # a bad profile or camera is refused in the terminal, where it was typed
        self._last: PageRun | None = None
        self._left: CubeNow | None = None  # by the last run, until the user gives another
        self._thread: threading.Thread | None = None
        session.on_change.append(self._begin_afresh)
        self._begin_afresh()

    @property
    def chosen(self) -> Setup:
        return self._new_setup()

    def choose(self, rig: str | None, port: str | None) -> None:
        """Given neither, only look again for profiles and boards."""
        if rig is None and port is None:
            with self._session.lock:
                return self._post()
        with self._session.unless_running():
            if rig not in (None, *self._rigs()) or port not in (None, *self._ports()):
                raise InputError("That rig or port is not on offer. Name it with `cubebot ui --rig RIG --port PORT`.")
            self._rig, self._port = rig or self._rig, port or self._port
            return self._begin_afresh()

    def start(self) -> None:
        with self._session.unless_running():
            if not (candidates := self._session.job.cube.candidates):
                raise CubeUnknown
            target = read_target(self._session.target, next(iter(candidates)).size)
            self._launch(self._setup_for_this_cube(), self._goal(), lambda run: run.start(target))

    def scan_and_start(self) -> None:
        with self._session.unless_running():
            target = read_target(self._session.target, 3)
            self._launch(self._new_setup(), self._goal(), lambda run: run.scan_and_start(target))

    def resume(self) -> None:
        with self._session.unless_running():
            if not (broken := self._broken(self._new_setup(), self._last_setup())):
                raise InputError("There is no unfinished run on this port. Start a new one.")
            if not ((setup := self._last_setup()) and setup.name == broken.notes.get("rig")):
                setup = setup_to_resume(broken, self._port)
                setup.palette = self._startup.palette
            self._launch(setup, _goal_of(broken), lambda run: run.resume(broken))

    def exhibit(self) -> None:
        with self._session.unless_running():
            settings = self._startup.exhibition or Settings()
            page_run = PageExhibition(self._session.store, self._session.job, self._new_setup(), settings)
            self._begin(page_run, page_run.hold)

    def press_start(self) -> None:
        if not (self._session.running and isinstance(self._last, PageExhibition)):
            raise InputError("There is no exhibition just now. Start one under Robot.")
        self._last.press()

    def answer(self, question: str, choice: int) -> None:
        if not (self._last and self._last.operator.reply(question, choice)):
            raise InputError("That question is no longer open. Answer the one that the page shows now.")

    def stop(self) -> None:
        """Takes no lock and waits for nothing."""
        if self._last:
            self._last.stop()

    def interrupt(self, again: bool) -> None:
        """Ctrl-C lets the current action finish, and a second stops at once. Safe in a signal handler."""
        if self._last:
            (self._last.run.session.stop if again else self._last.run.session.halt)()

    def close(self) -> None:
        if self._last and self._thread:
            self._last.stop(at_once=False)
            self._thread.join(5)  # for the rig to come to rest

    def _new_setup(self) -> Setup:
        """With the camera from the command line where that can see this port's rig, and else with the profile's."""
        startup = self._startup
        setup = Setup(self._rig, self._port, None, startup.controller, settings=startup.settings)
        if startup.rig_camera and setup.can_be_seen_by(startup.rig_camera):
            setup = Setup(self._rig, self._port, startup.rig_camera, startup.controller, settings=startup.settings)
        setup.palette = startup.palette
        return setup

    def _last_setup(self) -> Setup | None:
        """That of the last run, if it was on the port that is chosen now."""
        return self._last.run.setup if self._last and self._last.run.setup.port.name == self._port else None

    def _setup_for_this_cube(self) -> Setup:
        """A cube that a robot has left goes back into that same robot, whatever it has truly become in there."""
        setup, last = self._new_setup(), self._last_setup()
        is_the_same = last and last.profile == setup.profile and self._session.job.cube is self._left
        return last if last and is_the_same else setup

    def _launch(self, setup: Setup, goal: str, work: Callable[[Run], Outcome]) -> None:
        self._begin(PageRun(self._session.store, self._session.job, setup, goal), work)

    def _begin(self, page_run: PageRun, work: Callable[[Run], Outcome]) -> None:
        session = self._session

        def perform() -> None:
            try:
                page_run.perform(work)
            finally:
                with session.lock:
                    session.running = False
                    session.show_what_the_robot_left()
                    self._left = session.job.cube
                    self._post()
                    page_run.end()

        session.tell_of_change()
        session.running, self._last = True, page_run
        page_run.begin()
        self._thread = threading.Thread(target=perform, name="robot", daemon=True)
        self._thread.start()

    def _begin_afresh(self) -> None:
        """The last run's ending was about another cube, goal or robot."""
        self._session.store.post(run=None, plan=None)
        self._post()

    def _goal(self) -> str:
        return goal_in_words(self._session.target)

    def _rigs(self) -> list[str]:
        return list(dict.fromkeys([*rig_names(), self._startup.rig]))

    def _ports(self) -> dict[str, str]:
        found = None
        with suppress(InputError):  # a bad profile is reported as the advice
            found = self._new_setup().found_ports()
        usual = ports_on_offer(found)
        return usual | {self._startup.port: usual.get(self._startup.port, self._startup.port)}

    def _broken(self, setup: Setup, last: Setup | None) -> Unfinished | None:
        """The run that Resume would finish."""
        if not (setup.port.keeps_cube_between_programs or last):
            return None
        with suppress(InputError, OSError):  # a damaged journal leaves scanning again, which is always on offer
            runs = runs_to_resume(setup.port)
            runs = runs if len(runs) == 1 else [run for run in runs if run.notes.get("rig") == setup.name]
            return runs[0] if len(runs) == 1 else None
        return None

    def _why_not_held(self, setup: Setup) -> str:
        if (cube := self._session.job.cube.state) and cube.size not in setup.profile.cube_sizes:
            return f"This {setup.profile.rig} rig cannot hold a {cube.size}x{cube.size}. Turn it by hand, under Solve."
        return ""

    def _post(self) -> None:
        broken, can_scan, holds_cube = None, False, True
        try:
            setup = self._new_setup()
            broken = self._broken(setup, self._last_setup())
            advice = f"The last run did not finish. {broken.report}" if broken else setup.introduction
            can_scan = setup.cameras is not None
            if not broken and (refusal := self._why_not_held(setup)):
                advice, holds_cube = refusal, False
        except InputError as error:
            advice = worded(error)
        robots = {
            "can_scan": can_scan,
            "holds_cube": holds_cube,
            "rigs": [{"value": rig, "label": rig} for rig in self._rigs()],
            "ports": [{"value": port, "label": label} for port, label in self._ports().items()],
            "rig": self._rig,
            "port": self._port,
            "advice": advice,
            "goal": self._goal(),
            "can_resume": broken is not None,
            "resumes": broken
            and {"rig": Path(str(broken.notes.get("rig", broken.rig))).stem, "goal": _goal_of(broken)},
        }
        self._session.store.post(robots=robots)


def _goal_of(broken: Unfinished) -> str:
    patterns = [name for name in PATTERNS[3] if read_target(name, 3) == broken.target]
    return goal_in_words(patterns[0]) if patterns else "the cube that it was asked for"
