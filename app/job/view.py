"""How a job reaches its user."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from ...calibration.profiles import is_preset
from ...cube import Scheme, State
from ...robot import Plan, Profile
from ...robot.ports import is_simulated
from ...robot.robot import Ask, Question

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ...vision import Scan


class View(Protocol):
    """A question returns once the answer is yes, and raises to give up."""

    def planned(self, plan: Plan, scheme: Scheme) -> None: ...
    def ask_bare_preset(self, rig: str, port: str) -> None: ...
    def ask_hands_clear(self) -> None: ...
    def ask_to_load(self, state: State | None, scheme: Scheme, how: str) -> None: ...
    def progress(self, done: int) -> None: ...
    def pick_cube(self, report: str, candidates: Sequence[State], scheme: Scheme) -> State: ...

    # Only with a camera on the rig, where `planned` comes again after a slip:
    def scanned(self, scan: Scan) -> None: ...
    def note(self, text: str) -> None: ...


def check_preset(view: View, rig: str, port: str) -> None:
    if is_preset(rig) and not is_simulated(port):
        view.ask_bare_preset(rig, port)


def questions(view: View, rig: str, port: str, profile: Profile, state: State | None, scheme: Scheme) -> Ask:
    """What a robot must ask while it loads this cube. A simulated one asks nothing."""
    first = True

    def ask(question: Question) -> None:
        nonlocal first
        if is_simulated(port):
            return
        if first:
            check_preset(view, rig, port)
            first = False
        if question == "hands clear":
            view.ask_hands_clear()
        else:
            view.ask_to_load(state, scheme, profile.mechanics.loading.format_map(scheme))

    return ask
