"""What an exhibition needs of the terminal or the page, beside the view of each run."""

from typing import Literal, NamedTuple, Protocol

from ...support import CubebotError
from ..job.outcome import Outcome
from ..job.view import RunView
from .records import Tally


class Notice(NamedTuple):
    """What visitors read. The `title` and `text` tell what has happened, and the `prompt` what to do."""

    tone: Literal["plain", "solved", "fault", "warning"]
    title: str
    text: str = ""
    prompt: str = ""


class ExhibitionView(RunView, Protocol):
    has_start_button: bool  # a key or a tap

    def announce(self, notice: Notice, tally: Tally) -> None: ...

    def start_pressed(self, seconds: float) -> bool:
        """Whether it was since the last call, or is within these seconds."""
        ...

    def round_ended(self, outcome: Outcome, error: CubebotError | None) -> None: ...

    def worded(self, error: CubebotError) -> str: ...
