"""The robots that the page may choose among, and its one run at a time."""

import threading
from collections.abc import Callable
from contextlib import suppress

from ...calibration.profiles import rig_names
from ...robot.journal import Unfinished
from ...robot.ports import candidates, is_simulated
from ...solver import read_target
from ...support import InputError
from ..job.job import Job
from ..job.notes import Notes, broken_run
from ..job.outcome import Outcome
from ..job.rig_camera import NONE, SIMULATED, RigCamera, rig_camera
from .run import Run
from .session import Session
from .startup import Startup

SIMULATOR = "sim://"


class Runner:
    def __init__(self, session: Session, startup: Startup) -> None:
        self._session, self._startup = session, startup
        self._rig, self._port = startup.rig, SIMULATOR if startup.port == "auto" and not candidates() else startup.port
        self._camera(self._rig)  # a bad profile or camera is refused in the terminal, where it was typed
        self._run: Run | None = None
        self._thread: threading.Thread | None = None
        session.on_change.append(self._clear)
        self._clear()
        self._post()

    def choose(self, rig: str | None, port: str | None) -> None:
        """Given neither, only look again for profiles and boards."""
        if rig is None and port is None:
            with self._session.lock:
                return self._post()
        with self._session.unless_running():
            if rig not in (None, *self._rigs()) or port not in (None, *self._ports()):
                raise InputError("That rig or port is not on offer. Name it with `cubebot ui --rig RIG --port PORT`.")
            self._rig, self._port = rig or self._rig, port or self._port
            return self._post()

    def start(self) -> None:
        with self._session.unless_running():
            state, scheme = self._session.draft.ready()
            target = read_target(self._session.target, state.size)
            self._launch(self._new_run(self._rig, self._port), lambda job: job.run(state, scheme, target))

    def scan_and_start(self) -> None:
        with self._session.unless_running():
            target = read_target(self._session.target, 3)
            self._launch(self._new_run(self._rig, self._port), lambda job: job.scan_and_run(target))

    def resume(self) -> None:
        with self._session.unless_running():
            if not (broken := self._broken()):
                raise InputError("There is no unfinished run on this port. Start a new one.")
            simulated = is_simulated(self._port)
            # A simulated port's options would load its first cube again, and repeat its fault.
            port = self._port.partition("?")[0] if simulated else self._port
            run = self._new_run(Notes.of(broken).rig, port)
            if simulated and self._run:
                run.job.bench = self._run.job.bench
            self._launch(run, Job.resume)

    def answer(self, question: str, choice: int) -> None:
        if not (self._run and self._run.answer(question, choice)):
            raise InputError("That question is no longer open. Answer the one that the page shows now.")

    def stop(self) -> None:
        """Takes no lock and waits for nothing."""
        if self._run:
            self._run.stop()

    def interrupt(self, again: bool) -> None:
        """Ctrl-C lets the current action finish, and a second stops at once. Safe in a signal handler."""
        if self._run:
            (self._run.job.stop if again else self._run.job.halt)()

    def close(self) -> None:
        if self._run and self._thread:
            self._run.stop(at_once=False)
            self._thread.join(5)  # for the rig to come to rest; planning can be left unfinished

    def _camera(self, rig: str) -> RigCamera | None:
        """The one from the command line where it can see this port's rig, and else the profile's."""
        given = self._startup.rig_camera
        suits = given == NONE or (given == SIMULATED) == is_simulated(self._port)
        return rig_camera(rig, self._port, given if suits else None)

    def _new_run(self, rig: str, port: str) -> Run:
        return Run(self._session.bulletin, rig, port, self._camera(rig), self._startup.palette)

    def _launch(self, run: Run, work: Callable[[Job], Outcome]) -> None:
        def perform() -> None:
            try:
                run.perform(work)
            finally:
                with self._session.lock:
                    self._session.running = False
                    self._post()
                    run.end()

        self._session.tell_of_change()
        self._session.running, self._run = True, run
        run.begin()
        self._thread = threading.Thread(target=perform, name="robot", daemon=True)
        self._thread.start()

    def _clear(self) -> None:
        self._session.bulletin.post(run=None, plan=None)

    def _rigs(self) -> list[str]:
        return list(dict.fromkeys([*rig_names(), self._startup.rig]))

    def _ports(self) -> dict[str, str]:
        boards = {board.device: f"{board.device}: {board.description}" for board in candidates()}
        usual = {SIMULATOR: "Simulator", "auto": "Find my robot"} | boards
        return usual | {self._startup.port: usual.get(self._startup.port, self._startup.port)}

    def _broken(self) -> Unfinished | None:
        """A simulated run can only go on with the simulated cube that it left, which lives in this process."""
        bench = self._run.job.bench if self._run else None
        if not is_simulated(self._port) or (bench and bench.cube):
            with suppress(InputError):  # a damaged journal leaves scanning again, which is always on offer
                return broken_run(self._port)
        return None

    def _post(self) -> None:
        ports, broken = self._ports(), self._broken()
        advice = "Nothing moves until you have loaded the cube and pressed Start."
        if broken:
            advice = f"The last run did not finish. {broken.report}"
        elif is_simulated(self._port):
            advice = "The simulator needs no robot: it turns a cube of its own, and you can watch."
        try:
            can_scan = self._camera(self._rig) is not None
        except InputError as error:
            can_scan, advice = False, str(error)
        robots = {
            "can_scan": can_scan,
            "rigs": [{"value": rig, "label": rig} for rig in self._rigs()],
            "ports": [{"value": port, "label": label} for port, label in ports.items()],
            "rig": self._rig,
            "port": self._port,
            "advice": advice,
            "can_resume": broken is not None,
        }
        self._session.bulletin.post(robots=robots)
