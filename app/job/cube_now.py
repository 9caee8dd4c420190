"""What is known of the real cube at this moment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from ...cube import STANDARD_SCHEME, Moves, Scheme, State
from ...robot.journal import cubes_left


@dataclass(frozen=True)
class CubeNow:
    """A cube that is known, one of a few, or (with no candidates) unknown.

    Each candidate may come with moves that are known to lead somewhere: the inverse of its scramble, or the rest of a
    solution that was under way. A new answer must be no worse than those.
    """

    candidates: Mapping[State, Moves | None] = field(default_factory=dict, hash=False)
    scheme: Scheme = STANDARD_SCHEME

    @classmethod
    def of(cls, state: State, scheme: Scheme = STANDARD_SCHEME, way_on: Moves | None = None) -> Self:
        return cls({state: way_on}, scheme)

    @classmethod
    def left_by(cls, state: State, scheme: Scheme, turns: Sequence[Moves], done: int, begun: int) -> Self:
        """After a robot has finished `done` of the actions that make these turns, and begun some more."""
        whole = Moves(move for moves in turns for move in moves)
        left = cubes_left(state, turns, done, begun)
        return cls({cube: (made.inverse() + whole).simplified() for cube, made in left.items()}, scheme)

    @property
    def state(self) -> State | None:
        return next(iter(self.candidates)) if len(self.candidates) == 1 else None

    def known_way(self, target: State | None) -> Moves | None:
        """Moves that reach the target, if any are known. A 2x2 needs none: it always gets a shortest answer."""
        if not (state := self.state) or state.size == 2 or (way := self.candidates[state]) is None:
            return None
        end = state.apply(way)
        if end == target or (end.is_solved and (not target or target.is_solved)):
            return way
        return way + _way_from_solved(target) if target and end.is_solved and end.size == 3 else None

    def colours(self) -> list[str | None]:
        """Of each sticker; None where the candidates differ."""
        return [seen[0] if len(set(seen)) == 1 else None for seen in self._colours_by_sticker()] or [None] * 54

    def telling_sticker(self) -> tuple[int, tuple[str, ...]]:
        """The sticker whose colour leaves the fewest candidates at worst, and the colours that it can have."""
        counts = [Counter(seen) for seen in self._colours_by_sticker()]
        sticker = min(range(len(counts)), key=lambda at: (sorted(counts[at].values(), reverse=True), _EASE[at // 9]))
        return sticker, tuple(counts[sticker])

    def with_colour(self, sticker: int, colour: str) -> Self:
        """The candidates that have this colour there."""
        fitting = {cube: way for cube, way in self.candidates.items() if self.scheme.paint(cube)[sticker] == colour}
        return type(self)(fitting, self.scheme)

    def _colours_by_sticker(self) -> list[tuple[str, ...]]:
        return list(zip(*map(self.scheme.paint, self.candidates), strict=True))


_EASE = (1, 2, 0, 5, 3, 4)  # by face, U R F D L B: the front is the easiest to look at, and the bottom the hardest


@lru_cache(maxsize=1)  # a file of cubes has one target
def _way_from_solved(target: State) -> Moves:
    from ...solver import solve
    from ...solver.patterns import pattern_moves

    return solve(State.solved(), target=target, known=pattern_moves(target)).moves
