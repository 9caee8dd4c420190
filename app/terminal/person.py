"""The person who answers a calibration's questions at a terminal."""

import re
from collections.abc import Sequence

import typer

from ...calibration.person import Key, gave_up
from ...robot.simulator import Bench
from ...support import PersonNeeded
from . import choose, confirm, has_person, messages, tell

# Arrow keys as a Unix terminal sends them, in either mode, and as the Windows console does.
_ARROWS: dict[Key, tuple[str, str]] = {
    "less": ("D", "K"),
    "more": ("C", "M"),
    "much less": ("B", "P"),
    "much more": ("A", "H"),
}
_KEYS: dict[str, Key] = {
    **{start + unix: key for key, (unix, _) in _ARROWS.items() for start in ("\x1b[", "\x1bO")},
    **{start + windows: key for key, (_, windows) in _ARROWS.items() for start in "\x00\xe0"},
    **{"-": "less", "+": "more", "=": "more", "[": "much less", "]": "much more"},
    **{"w": "widen", "\r": "accept", "\n": "accept"},
}
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|[\x00\xe0].|.", re.DOTALL)


class TerminalPerson:
    """Nobody can watch a simulated rig, so before each question this says what there was to see."""

    def __init__(self, bench: Bench | None, *, yes: bool = False) -> None:
        self._bench, self._yes = bench, yes
        self._angles: dict[str, float] = {}
        self._keys: list[str] = []

    def tell(self, text: str) -> None:
        tell(text)

    def ready(self, question: str) -> None:
        if not (self._yes or self._bench or confirm(question, "Run this in a terminal, once the rig is ready.")):
            raise gave_up()

    def confirm(self, question: str) -> bool:
        self._describe()
        return confirm(question)

    def choose(self, question: str, options: Sequence[str]) -> int:
        self._describe()
        return choose(question, options)

    def press(self, prompt: str) -> Key:
        if not has_person():
            raise PersonNeeded("Nobody is there to jog the servos. Run this in a terminal.")
        while True:
            if not self._keys:
                print(f"\r{prompt:<79}", end="", file=messages.file, flush=True)
                try:
                    self._keys = _KEY.findall(typer.getchar()) or ["q"]
                except EOFError:
                    self._keys = ["q"]
            if (typed := self._keys.pop(0)) in ("q", "\x1b"):
                tell("")
                raise gave_up()
            if key := _KEYS.get(typed):
                if key == "accept":
                    tell("")
                return key

    def _describe(self) -> None:
        if not (bench := self._bench):
            return
        steppers = bench.profile.wiring.steppers
        for name, angle in bench.angles.items():
            if name not in steppers:
                if name not in self._angles:
                    tell(f"(The simulated {name} has started.)", "cyan")
            elif turned := angle - self._angles.get(name, 0):
                way = f"{abs(turned):.0f} degrees {'anti' * (turned < 0)}clockwise"
                tell(f"(The simulated shaft {name} turned {way}.)", "cyan")
        self._angles = dict(bench.angles)
