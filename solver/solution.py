"""What a search returns, and the two ways in which it can end short of what was asked."""

from dataclasses import dataclass

from ..cube import Moves
from ..support import InputError


@dataclass(frozen=True)
class Solution:
    """Moves that were replayed and seen to reach the target. No answer has fewer than `lower_bound`."""

    moves: Moves
    lower_bound: int
    seconds: float

    @property
    def shortest(self) -> bool:
        """Whether it is proved that no answer is shorter."""
        return self.lower_bound >= len(self.moves)

    def __len__(self) -> int:
        return len(self.moves)

    def __str__(self) -> str:
        return str(self.moves)


class LengthNotMet(InputError):
    """No answer within `max_length` exists, or none was found in time. `best` is the shortest that was found."""

    def __init__(self, best: Solution, max_length: int) -> None:
        if best.lower_bound > max_length:
            cause = f"No answer of at most {max_length} moves exists: it takes at least {best.lower_bound}."
            advice = "Allow more moves."
        else:
            cause = f"No answer of at most {max_length} moves was found in {best.seconds:.3g} s."
            advice = "Allow more moves or more time."
        super().__init__(f"{cause} The best found has {len(best)}. {advice}")
        self.best, self._max_length = best, max_length

    def __reduce__(self) -> tuple[type, tuple[Solution, int]]:  # so that it can leave a process pool
        return type(self), (self.best, self._max_length)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search that had an answer already, which is `best`."""

    def __init__(self, best: Solution) -> None:
        super().__init__(best)
        self.best = best
