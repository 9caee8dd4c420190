"""What a person who follows a guide may have done instead."""

from collections.abc import Iterator, Sequence

from ...cube import MOVES, Move, Moves
from ...cube.moves import WIDE_MOVES
from .guide import Guide, Slip

LATELY = 5  # turns
_LONGER_AGO = 10  # turns: more than the longest sequence has


def likely_slips(guide: Guide, made: int) -> Iterator[Slip]:
    """None at all, or one wrong, missed or doubled turn among the last few. The latest come first."""
    yield Slip(made, Moves())
    for at in _last(LATELY, made):
        yield from _one_turn_wrong(guide, at, made)


def rarer_slips(guide: Guide, made: int) -> Iterator[Slip]:
    """A change of hold that was missed, one turn too many, or a wrong turn longer ago."""
    for at in _last(_LONGER_AGO, made):
        if at and guide.changes_hold(at):
            yield _played(guide, at, made, [guide.turns[at].held], in_the_old_hold=True)
    for at in _last(LATELY, made):
        yield from (_played(guide, at, made, [extra, guide.turns[at].held]) for extra in _turns(guide))
    for at in _last(_LONGER_AGO, made)[LATELY:]:
        yield from _one_turn_wrong(guide, at, made)


def _turns(guide: Guide) -> tuple[Move, ...]:
    return MOVES + WIDE_MOVES if guide.state.size > 3 else MOVES


def _last(count: int, made: int) -> range:
    return range(made)[::-1][:count]


def _one_turn_wrong(guide: Guide, at: int, made: int) -> Iterator[Slip]:
    """To double a quarter turn is to make a half turn instead, and to double a half turn is to miss it."""
    yield _played(guide, at, made, [])
    yield from (_played(guide, at, made, [wrong]) for wrong in _turns(guide) if wrong != guide.turns[at].held)


def _played(guide: Guide, at: int, made: int, instead: Sequence[Move], *, in_the_old_hold: bool = False) -> Slip:
    """With other turns of the sides for number `at`, and then all as the guide says.

    A cube with no centres is held by a corner. If the slip has moved that, each new hold differs from the guide's.
    A 4x4 only goes by one corner after another, and is never turned in the hands.
    """
    hold = guide.hold(at - 1 if in_the_old_hold else at)
    moves = hold.on_faces(instead)
    for later in range(at + 1, made):
        if guide.changes_hold(later) and guide.state.size < 4:
            hold = guide.hold(later).taken_on(guide.states[at].apply(moves))
        moves += hold.on_faces([guide.turns[later].held])
    return Slip(at, moves)
