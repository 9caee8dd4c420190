"""`scan --follow`: a cube's turns as they are made, in a window or, with no display, in the terminal."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from rich.console import Group
from rich.text import Text

from ...cube import STANDARD_SCHEME, GivenCube, State
from ...cube.net import net_markup
from ...support import InputError, PersonNeeded
from ...vision import Scan
from ...vision.following import Following
from ...vision.live import FrameSource
from ...vision.live.devices import is_moving_source
from ..job.cube_now import CubeNow
from ..job.job import Job
from ..job.watching import Watch
from ..window.following import FollowingWindow
from ..window.pane import why_no_window
from . import messages, print_json, show_net, tell
from .live_view import RedrawnView

_LONGEST_PAUSE = 0.2  # seconds between two frames of a video


def frames_to_follow(sources: Sequence[str] | None, record: Path | None) -> FrameSource:
    first, *others = sources or ["0"]
    if others or not is_moving_source(first):
        raise InputError(
            "--follow needs one camera, stream or video. For a cube in photos, scan them first, "
            "and give the state with --cube."
        )
    return FrameSource(first, record=record)


def follow_scanned(state: State, scan: Scan, frames: FrameSource, json: bool) -> State:
    return _follow(Watch(Job(CubeNow.of(state, scan.scheme)), mirror=scan.mirrored), frames, json)


def follow_typed(given: GivenCube, mirror: bool | None, frames: FrameSource, json: bool) -> State:
    job = Job(CubeNow.of(given.state, given.scheme or STANDARD_SCHEME))
    return _follow(Watch(job, colours_known=given.scheme is not None, mirror=mirror), frames, json)


def _follow(watch: Watch, frames: FrameSource, json: bool) -> State:
    """Until the frames end or the user has finished. Returns the cube as it is then, if that is sure."""
    if reason := why_no_window():
        tell(f"{reason}, so the turns are shown here. Ctrl-C finishes.", "dim")
    try:
        with suppress(KeyboardInterrupt), _TerminalView(watch) if reason else FollowingWindow(watch) as view:
            told, start = None, None
            for picture, seconds in frames:
                wants_more = watch.feed(picture, seconds)
                if told != (news := (watch.now.status, watch.job.cube)) or watch.now.turns:
                    told = news
                    if json:
                        _print_change(watch.now, seconds)
                start = start or time.monotonic() - seconds
                early = 0 if frames.live else start + seconds - time.monotonic()  # a video plays at its own pace
                if not (view.show(picture, min(early, _LONGEST_PAUSE)) and wants_more):
                    break
    finally:  # a camera that fails does not take the turns with it
        tell(f"Turns seen: {watch.moves or 'none'}")
        if watch.now.sure:
            show_net(watch.colours)
        elif watch.last_state:
            tell(f"The cube as it was last known: {watch.last_state}")
    if not watch.now.sure:
        raise PersonNeeded(_why_not_sure(watch))
    return watch.job.state


def _print_change(now: Following, seconds: float) -> None:
    fields = {"status": now.status, "turns": str(now.turns), "state": now.state, "sure": now.sure}
    print_json({"seconds": round(seconds, 2)} | fields)


def _why_not_sure(watch: Watch) -> str:
    if watch.now.status == "lost":
        return "The cube was lost: the one in view is not the one that was being followed. Scan it again."
    return (
        "The cube was not in clear view at the end, so a turn may have been missed. "
        "Scan it again, or give it with --cube, and finish with a corner towards the camera."
    )


class _TerminalView(RedrawnView):
    """Into a file or a pipe, it prints each turn and each change of status."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._status = watch, ""
        super().__init__(self._draw)

    def show(self, picture: np.ndarray, pause: float) -> bool:
        now = self._watch.now
        if not messages.is_interactive:
            if now.status != self._status:
                tell(self._watch.prompt)
            if now.turns:
                tell(str(now.turns))
        self._status = now.status
        return True

    def _draw(self) -> Group:
        watch = self._watch
        prompt = Text(watch.prompt, "bold yellow" if watch.now.status == "lost" else "bold")
        return Group(Text.from_markup(net_markup(watch.colours)), Text(str(watch.moves)), prompt)
