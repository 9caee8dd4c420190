"""What a search returns, and the two ways in which it can end short of what was asked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Self, overload

from ..cube import Move, Moves, State
from ..cube.moves import MovesLike
from ..cube.notebook import counted, paragraphs, small_nets
from ..support import InputError
from .reports import SearchReport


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

    @property
    def report(self) -> SearchReport:
        """The nodes, depths and phases of the search that found it."""
        return self.__dict__.get("_reporter", SearchReport)()

    def _found(self, start: State, reporter: Callable[[], SearchReport] = SearchReport) -> Self:
        """Keep where it came from, outside the fields. Few callers want a report, so it is made only when asked for."""
        self.__dict__.update(_start=start, _reporter=reporter)
        return self

    def inverse(self) -> Moves:
        """The moves that undo it."""
        return self.moves.inverse()

    def __add__(self, other: MovesLike) -> Moves:
        return self.moves + other

    def __iter__(self) -> Iterator[Move]:
        return iter(self.moves)

    @overload
    def __getitem__(self, at: int) -> Move: ...
    @overload
    def __getitem__(self, at: slice) -> Moves: ...
    def __getitem__(self, at: int | slice) -> Move | Moves:
        return self.moves[at]

    def __len__(self) -> int:
        return len(self.moves)

    def __str__(self) -> str:
        return str(self.moves)

    def _repr_html_(self) -> str:
        summary = counted(len(self), "move") + ", the fewest possible" * self.shortest
        text = paragraphs(f"{summary}: {self}" if self.moves else "No moves are needed.")
        if (start := self.__dict__.get("_start")) is None:
            return text
        captions = ["Start", *(f"{number}. {move}" for number, move in enumerate(self, 1))]
        return text + small_nets(zip(captions, accumulate(self, State.apply, initial=start), strict=True))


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
