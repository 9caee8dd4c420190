"""An exhibition as a terminal shows it. Enter is its start button."""

import select
import sys
import time

from ...robot import RobotFault
from ...support import CubebotError
from ..exhibition.records import Tally
from ..exhibition.view import Notice
from ..job.outcome import Outcome
from . import has_person, messages, print_json, tell
from .run_view import TerminalRunView
from .wording import worded

_STYLES = {"plain": "bold", "solved": "bold green", "fault": "bold red", "warning": "bold yellow"}


class TerminalExhibition(TerminalRunView):
    def __init__(self, *, json: bool) -> None:
        super().__init__()
        self.has_start_button = has_person()
        self._json = json
        self._shown = Notice("plain", "")

    def announce(self, notice: Notice, tally: Tally) -> None:
        self.close()
        if notice._replace(prompt="") != self._shown._replace(prompt=""):
            tell(f"\n{notice.title}", _STYLES[notice.tone])
            if notice.text:
                tell(notice.text)
            if notice.tone == "solved":
                tell(f"Today: {tally.count} solved" + (f", the best in {tally.best:.2f} s." if tally.best else "."))
        if notice.prompt and notice != self._shown:
            tell(notice.prompt.replace("ress start", "ress Enter") if self.has_start_button else notice.prompt)
            if notice.tone == "warning":
                messages.bell()
        self._shown = notice

    def start_pressed(self, seconds: float) -> bool:
        if self.has_start_button:
            return _entered(seconds)
        time.sleep(seconds)
        return False

    def round_ended(self, outcome: Outcome, error: CubebotError | None) -> None:
        if self._json:
            cause = error.cause if isinstance(error, RobotFault) else None
            print_json(outcome.fields() | ({"error": worded(error), "cause": cause} if error else {}))

    def worded(self, error: CubebotError) -> str:
        return worded(error)

    def could_be_faster(self, rig: str) -> None:
        if self._shown.title in ("", "Ready"):  # once is enough
            super().could_be_faster(rig)


def _entered(seconds: float) -> bool:
    """Takes all that has been typed, so that several presses count as one."""
    typed = ""
    if sys.platform == "win32":
        import msvcrt

        time.sleep(seconds)
        while msvcrt.kbhit():
            typed += msvcrt.getwch()
        return "\r" in typed
    while select.select([sys.stdin], [], [], 0 if typed else seconds)[0] and (line := sys.stdin.readline()):
        typed += line
    return bool(typed)
