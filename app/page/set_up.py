"""The Set up view: the same flashing, calibrations and checks as the commands have, one task at a time."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from ...calibration.errors import GaveUp
from ...firmware import toolchain
from ...robot import RobotFault
from ...robot.controllers.native import micropython, pi
from ...robot.planner import build_rig_tables
from ...robot.profile_files import is_preset
from ...support import PersonNeeded
from ..doctor import as_json, examine
from ..job.cube_now import CubeNow
from ..rig.session import RigSession
from ..setting_up.camera import calibrate_cameras
from ..setting_up.flashing import (
    NEVER_COMPILED,
    ask_which_board,
    board_on,
    device_to_flash,
    flash_arduino,
    needs_the_ide,
)
from ..setting_up.python_boards import flash_micropython, micropython_device
from ..setting_up.rig import calibrate_rig
from ..setting_up.saving import destination
from ..setting_up.timing import calibrate_timing
from ..wiring import wiring_svg
from .drawing import data_url
from .questions import Card, GivenUp
from .runner import Runner
from .session import Session
from .set_up_questions import SetUpOperator
from .startup import Startup
from .wording import worded

TaskName = Literal["flash", "rig", "timing", "faster", "camera", "clicks", "doctor"]


class SetUpView:
    """It works on the robot that the Robot step has chosen. A task keeps runs out, as a run keeps tasks out."""

    def __init__(self, session: Session, runner: Runner, startup: Startup) -> None:
        self._session, self._runner, self._startup = session, runner, startup
        self._task: _Task | None = None
        self._thread: threading.Thread | None = None
        session.store.post(set_up=None)

    def diagram(self) -> str:
        setup = self._runner.chosen
        return wiring_svg(setup.profile, Path(setup.rig).name)

    def start(self, name: TaskName) -> None:
        session = self._session
        with session.unless_running():
            task = _Task(name, self._runner, self._startup, lambda shown: session.store.post(set_up=shown))
            session.tell_of_change()
            session.running, self._task = True, task
            task.show(Card("busy", task.title, "Starting."))
            self._thread = threading.Thread(target=self._perform, args=[task], name="set-up", daemon=True)
            self._thread.start()

    def answer(self, question: str, choice: int, numbers: list[float]) -> bool:
        return bool(self._task and self._task.operator.reply(question, choice, numbers))

    def stop(self) -> None:
        """Takes no lock and waits for nothing."""
        if self._task:
            self._task.rig.stop()
            self._task.operator.give_up()

    def close(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join(5)  # for the rig to come to rest

    def _perform(self, task: "_Task") -> None:
        try:
            ending = task.perform()
        except Exception as error:
            stopped = isinstance(error, GivenUp | GaveUp) or (
                isinstance(error, RobotFault) and error.cause == "stopped"
            )
            ending = Card("stopped", "Stopped", "No profile has changed.")
            ending = ending if stopped else Card("fault", "That did not work", worded(error))
        with self._session.lock:
            self._session.running = False
            if task.turns_a_cube:  # which may well be the one that was scanned
                self._session.job.cube = CubeNow()
                self._session.show_what_the_robot_left()
            self._runner.choose(task.saved_as, None)
            task.show(ending, active=False)


class _Task:
    def __init__(self, name: TaskName, runner: Runner, startup: Startup, post: Callable[[object], None]) -> None:
        self.title, self.perform = {
            "flash": ("Putting the firmware on…", self._flash),
            "rig": ("Trying the motors…", self._rig),
            "timing": ("Timing the rig…", lambda: self._timing(faster=False)),
            "faster": ("Finding the top speed…", lambda: self._timing(faster=True)),
            "camera": ("Finding the stickers…", lambda: self._camera(by_watching=True)),
            "clicks": ("Finding the stickers…", lambda: self._camera(by_watching=False)),
            "doctor": ("Checking…", self._doctor),
        }[name]
        self.turns_a_cube = name in ("faster", "camera", "clicks")
        self._startup, self._post = startup, post
        self._setup = runner.chosen
        self.operator = SetUpOperator(self.show, self.title)
        self.rig = RigSession(self._setup, self.operator)
        self.saved_as: str | None = None
        self._results: dict[str, object] = {}

    def show(self, card: Card, *, active: bool = True) -> None:
        shown = {"active": active, "phase": card.phase, "title": card.title, "message": card.text}
        self._post(shown | self._results | ({"question": card.question} if card.question else {}))

    def _flash(self) -> Card:
        wired_for = getattr(self._setup.profile.wiring, "board", None)
        if wired_for == "pi":  # ssh asks for a password at the terminal
            raise PersonNeeded(f"Set a Raspberry Pi up in a terminal: cubebot flash --board pi --port {pi.EXAMPLE}")
        has_steppers = bool(self._setup.profile.wiring.steppers)
        if needs_the_ide(self._setup.port.name) or (wired_for in micropython.BOARDS and has_steppers):
            raise PersonNeeded(
                "This board gets the firmware from the Arduino IDE. `cubebot flash --sketch FOLDER` writes the sketch "
                f"out for it. {NEVER_COMPILED}"
            )
        if wired_for in micropython.BOARDS:
            return self._flash_micropython(micropython_device(self._setup.port.name, wired_for), wired_for)
        device = device_to_flash(self._setup.port.name)
        if board_on(device) == "pico":
            return self._flash_micropython(device, "pico")
        if not toolchain.can_flash():
            raise PersonNeeded(
                "This computer has no tools to upload the firmware. Install arduino-cli, or run `cubebot flash`, which "
                "writes the sketch out for the Arduino IDE. Uploading it replaces the program on the board."
            )
        if not (board := board_on(device)):
            board = ask_which_board(device, self.operator)
        elif not self.operator.confirm(f"Replace the program that is on the {board.title()} on {device}?"):
            raise GaveUp
        if board == "esp32":
            return self._flash_micropython(device, board)
        greeting = flash_arduino(device, board, self.operator)
        return Card("finished", "The firmware is on", f"The {greeting.board.title()} answers. Next, try the motors.")

    def _flash_micropython(self, device: str, board: str) -> Card:
        flash_micropython(device, board, self.operator)
        return Card("finished", "The firmware is on", "The board's own files are as they were. Next, try the motors.")

    def _rig(self) -> Card:
        name = destination(self._setup.rig, None, self.operator)
        calibrate_rig(self.rig, name, follow_the_board=is_preset(self._setup.rig))
        return self._saved(name, "The robot is ready to solve.")

    def _timing(self, *, faster: bool) -> Card:
        name = destination(self._setup.rig, None, self.operator)
        _, profile = calibrate_timing(self.rig, name, faster=faster)
        threading.Thread(target=build_rig_tables, args=[profile], name="tables", daemon=True).start()
        return self._saved(name, "Plans get faster in a minute or so, when its table has been built.")

    def _camera(self, *, by_watching: bool) -> Card:
        name = destination(self._setup.rig, None, self.operator)
        self._setup.usual_camera = self._startup.source
        found = calibrate_cameras(self.rig, name, self.operator.point_out, by_watching=by_watching)
        picture = found.side_by_side
        self._results["picture"] = {"url": data_url(picture), "size": picture.shape[1::-1], "points": {}}
        return self._saved(name, "The robot now scans the cube by itself, and checks its own work.")

    def _doctor(self) -> Card:
        setup, findings = self._setup, []
        camera = self._startup.source if self._startup.source != "0" else None  # by default, each is tried
        for finding in examine(setup.port.name, camera, setup.rig, self._startup.controller, setup.settings):
            self.rig.check_not_stopped()
            if finding.part == "window":  # the page needs none
                continue
            findings.append(finding._replace(text=worded(finding.fault)) if finding.fault else finding)
            self._results["findings"] = list(map(as_json, findings))
            self.show(Card("busy", self.title, ""))
        if failed := sum(each.status == "FAIL" for each in findings):
            return Card("fault", f"{failed} to mend", "Each says what to do.")
        return Card("finished", "Nothing is broken", "A note is about something that you may not need.")

    def _saved(self, name: str, next_step: str) -> Card:
        self.saved_as = name
        return Card(
            "finished", "Saved", f"Your robot is the profile {Path(name).stem}, which is now chosen. {next_step}"
        )
