"""How long a whole solve takes, and where the time goes."""

from collections.abc import Callable
from typing import Literal, get_args

Part = Literal["scan", "plan", "load", "turn", "check"]


class Stopwatch:
    """It never pauses, so its parts add up to the whole. `splits` has them as they stood at the latest `split`."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self._seconds: dict[Part, float] = dict.fromkeys(get_args(Part), 0.0)
        self._running: tuple[Part, float] | None = None  # and since when
        self.splits: dict[Part, float] | None = None

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def begin(self, part: Part, since: float | None = None) -> None:
        """The time counts towards this part from now on, or `since` an earlier reading of the clock."""
        now = self._clock() if since is None else since
        if self._running:
            before, began = self._running
            self._seconds[before] += now - began
        self._running = part, now

    def split(self) -> None:
        """The motors have just stopped. Unless they move again, the solve ends here."""
        if self._running:
            self.begin(self._running[0])
            self.splits = {part: round(seconds, 4) for part, seconds in self._seconds.items()}
