"""A live scan where there is no display: the net fills in the terminal."""

from collections.abc import Callable
from typing import Self

import numpy as np
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from ...cube.net import net_markup
from ...vision.live import Progress
from ..scan.session import ScanSession
from . import messages, show_net, tell


class RedrawnView:
    """On a terminal, this keeps redrawing in place, and leaves nothing behind."""

    def __init__(self, draw: Callable[[], Group]) -> None:
        self._display = Live(console=messages, get_renderable=draw, transient=True, redirect_stdout=False)

    def __enter__(self) -> Self:
        if messages.is_interactive:
            self._display.start(refresh=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._display.stop()


class TerminalView(RedrawnView):
    """Into a file or a pipe, it prints the net only when that changes."""

    def __init__(self, session: ScanSession) -> None:
        self._session = session
        self._printed: object = None
        super().__init__(self._draw)

    def show(self, picture: np.ndarray, pause: float) -> bool:
        """As the window's, but there is no picture to pause for and no key to end the scan."""
        progress = self._session.progress
        if not (messages.is_interactive or progress.done) and self._printed != (progress.missing, progress.prompt):
            self._printed = progress.missing, progress.prompt
            if any(progress.colours):
                show_net(progress.colours, progress.doubtful)
            tell(progress.prompt)
        return True

    def _draw(self) -> Group:
        progress = self._session.progress
        return Group(
            Text.from_markup(net_markup(progress.colours, progress.doubtful)),
            Text(progress.prompt, "bold"),
            Text(progress.hint, "yellow") if progress.hint else Text(_what_is_seen(progress), "dim"),
            ProgressBar(1, progress.held, width=39),
        )


def _what_is_seen(progress: Progress) -> str:
    """With the arrow in words, for a user who faces the camera, so that the picture's right is their left."""
    if not progress.faces:
        return "No cube in view"
    seen = "1 face in view" if len(progress.faces) == 1 else f"{len(progress.faces)} faces in view"
    if not progress.arrow:
        return seen
    right, down = np.subtract(progress.arrow[1], progress.arrow[0])
    sideways, upright = "to your left" if right > 0 else "to your right", "down" if down > 0 else "up"
    return f"{seen}. Turn the side that faces the camera {sideways if abs(right) > abs(down) else upright}"
