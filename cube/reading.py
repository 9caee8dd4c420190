"""The one reader of whatever is typed or pasted for a cube. It tells a state from moves.

The two share their letters, so a state with a sticker missing is also a valid scramble, of quite another cube. Hence:

1. Text that is a legal state is that state.
2. Otherwise it is moves if it is written as no state would be: see `_is_scramble`.
3. Otherwise it is refused, with the faults of whichever it is more like.
"""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from ..support import InputError
from ..support.arguments import check_type
from .geometry import FACES
from .layouts import read_order
from .links import MovesLink, read_link
from .moves import Moves, scramble_moves
from .notation import MAX_CHARACTERS, BadMoves, is_one_move, written_moves
from .pieces import IllegalCube
from .scheme import Scheme
from .state import State
from .state_text import EXAMPLE, slips
from .stickers import OtherLayouts, Stickers, fit_layout, read_form, read_stickers

_FEW_SLIPS = 4  # stickers added, dropped or changed, within which a text is still taken for a state
_SHORTEST_STATE = 24 - _FEW_SLIPS
_ONE_FACE = 9
_EXAMPLES = f"Give a scramble such as R U2 F', or the 54 stickers of a state (24 for a 2x2), such as {EXAMPLE}."
_SMALL_LETTERS = "A small letter such as r turns two layers. To turn one face, write a capital, as in R."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GivenCube:
    """A cube as it was given."""

    state: State
    scramble: Moves | None = None  # face turns that make it from solved, if it was given by moves
    note: str = ""  # a sentence on how it was read; there is none for a state in our own layout
    scheme: Scheme | None = None  # if its stickers were named by their colours
    order: str | None = None  # the layout in which its stickers were read

    @classmethod
    def from_scramble(cls, text: str, size: int = 3) -> "GivenCube":
        scramble = scramble_moves(text, size)
        return cls(State.solved(size).apply(scramble), scramble)

    @property
    def undoing(self) -> Moves | None:
        """One way to solve it, if it was given by moves."""
        return None if self.scramble is None else self.scramble.inverse()

    def way_to(self, target: "GivenCube | None") -> Moves | None:
        """Moves from this cube to the target, or to solved, if they follow from how the two were given."""
        back = Moves() if self.state == State.solved(self.state.size) else self.undoing
        on = target.scramble if target else Moves()
        return None if back is None or on is None else back + on


class AmbiguousCube(IllegalCube):
    """Stickers whose layout the user must choose. Each of `meanings` has the `order` that selects it."""

    meanings: tuple[GivenCube, ...] = ()


class NoCube(IllegalCube):
    """Text that is nothing like a state or moves, such as a title."""


def read_cube(text: str, order: str | None = None, size: int = 3) -> GivenCube:
    """The cube in a state, a scramble or a link. `order` fixes a state's layout, and `size` is for a scramble.

    >>> given = read_cube("1. R -> U2")
    >>> str(given.scramble), given.note
    ("R U2", "Read as a scramble of 2 moves.")
    """
    check_type("The text", text, str, "a state, a scramble or a link, as a str")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters. Give one cube.")
    order = None if order is None else read_order(order)
    if order in (None, FACES):
        with suppress(IllegalCube):  # the plain form is worth a short cut: it is a tenth of a solve
            return GivenCube(State(text), order=FACES)
    if text.strip().lower() == "solved":
        return GivenCube.from_scramble("", size)
    link = read_link(text)
    given = _from_link(link, size) if isinstance(link, MovesLink) else _state_or_moves(text, order, size)
    if given.note:
        log.info("%s", given.note)
    return given


def read_scramble(text: str, order: str | None = None, size: int = 3) -> GivenCube:
    """As `read_cube`, for text that the user has called a scramble: only a whole, legal state is not taken as moves."""
    try:
        written = written_moves(text, size)
    except BadMoves as fault:
        try:
            return read_cube(text, order, size)
        except NoCube:
            raise fault from None
    given = GivenCube.from_scramble(text, size)
    if _is_scramble(written) or len(written) < _SHORTEST_STATE:
        return replace(given, note=_as_moves(given, written)) if _is_in_small_letters(written) else given
    try:
        state = _given(read_stickers(text, order))
    except OtherLayouts as fault:
        raise _ambiguous(fault) from None
    except InputError:
        return replace(given, note=_as_moves(given, written))
    return replace(
        state, note=f"These are the stickers of a cube, so they were not read as moves. {state.note}".strip()
    )


def is_like_state(text: str) -> bool:
    """Whether the text is a state, or would be but for a few slips."""
    try:
        return read_cube(text).scramble is None
    except IllegalCube as fault:
        with suppress(InputError):
            return not isinstance(fault, NoCube) and slips(read_form(text).symbols) <= _FEW_SLIPS
    except InputError:
        pass
    return False


def _state_or_moves(text: str, order: str | None, size: int) -> GivenCube:
    try:
        written, bad_moves = written_moves(text, size), None
    except BadMoves as fault:
        written, bad_moves = [], fault
    is_scramble, symbols = _is_scramble(written), ()
    try:
        form = read_form(text)
        symbols = form.symbols
        if not (is_scramble and slips(symbols)):
            return _given(fit_layout(form, order))
    except InputError as fault:
        if not is_scramble:
            raise _likeliest(fault, bad_moves, text, symbols, could_be_moves=bool(written)) from None
    given = GivenCube.from_scramble(text, size)
    return replace(given, note=_as_moves(given, written))


def _as_moves(given: GivenCube, written: Sequence[re.Match[str]]) -> str:
    count = len(given.scramble or ())
    lines = written[0].string[written[0].start() : written[-1].end()].count("\n") + 1
    moves = f"{count} move{'s' * (count != 1)}"
    note = f"Read as a scramble of {moves}." if lines == 1 else f"Read {lines} lines as one scramble of {moves}."
    return f"{note} {_SMALL_LETTERS}" if _is_in_small_letters(written) else note


def _is_in_small_letters(written: Sequence[re.Match[str]]) -> bool:
    """Whether every face is named as a wide move, which is more often a habit of typing than what was meant."""
    faces = [move[0][0] for move in written if move[0][0].upper() in FACES]
    return bool(faces) and all(map(str.islower, faces))


def _is_scramble(written: Sequence[re.Match[str]]) -> bool:
    """Whether these valid moves are surely meant as moves. A mark is a prime, an amount or the w of a wide move."""
    moves = [move[0] for move in written]
    faces = [move[0] for move in moves]
    marks = sum(not move.isalpha() for move in moves)  # an i or a w proves nothing in a word such as Lily
    is_short, is_well_marked = len(moves) < _SHORTEST_STATE, 10 * marks > len(moves)
    # A state has neighbours of one colour, and a scramble seldom turns a face twice running.
    repeats = any(first == second for first, second in pairwise(faces))
    if repeats and slips(faces) <= _FEW_SLIPS and 10 * sum(len(move) > 1 for move in moves) <= len(moves):
        return False  # a state with a stray prime or digit
    if any(first.end() == second.start() for first, second in pairwise(written)):
        if marks:
            return is_short or is_well_marked or _has_marked_word(written)
        return len(moves) < _ONE_FACE and set(moves) <= set(FACES)
    if is_short or moves != faces:
        return bool(moves)
    return slips(faces) > _FEW_SLIPS and not repeats


def _has_marked_word(written: Sequence[re.Match[str]]) -> bool:
    return any(len(word) > 1 and is_one_move(word) for word in written[0].string.split())


def _likeliest(
    fault: InputError, bad_moves: BadMoves | None, text: str, symbols: Sequence[str], could_be_moves: bool
) -> InputError:
    """The error that fits what the user meant, given why the text is no state and why it is no scramble."""
    if isinstance(fault, OtherLayouts):
        return _ambiguous(fault)
    if bad_moves and _is_like_moves(text, bad_moves):
        return bad_moves
    if not isinstance(fault, IllegalCube) or (text.strip() and not symbols and any(map(str.isalpha, text))):
        return fault  # past a limit, or in a form of its own
    if len(symbols) >= _SHORTEST_STATE and (len(set(symbols)) <= 8 or slips(symbols) <= 2 * _FEW_SLIPS):
        return fault
    if could_be_moves and text.isupper():
        return IllegalCube(f"{fault} If these are moves, put a space after each, as in R U2 F'.")
    shown = " ".join(text.split())
    what = f"{shown[:40] + '...' * (len(shown) > 40)!r} is neither moves nor a cube's stickers."
    return NoCube(f"{what if shown else 'There is no cube here.'} {_EXAMPLES}")


def _is_like_moves(text: str, fault: BadMoves) -> bool:
    """Whether most of it is moves, which are too few for a state or have marks."""
    words = re.findall(r"""[^\s,;()\[\]"]+""", text)
    moves = [word for word in words if is_one_move(word)]
    if len(fault.understood) > len(moves):  # they are run together
        return sum(not move.isalpha() for move in fault.understood) > 1
    is_marked = sum(len(move) > 1 for move in moves) > 1
    return 2 * len(moves) >= len(words) > 0 and (is_marked or len(words) < _SHORTEST_STATE)


def _ambiguous(fault: OtherLayouts) -> AmbiguousCube:
    error = AmbiguousCube(fault.problem, fault.cause)
    error.advice, error.meanings = fault.advice, tuple(map(_given, fault.fits))
    return error


def _given(stickers: Stickers) -> GivenCube:
    return GivenCube(State(stickers.facelets), None, stickers.note, stickers.scheme, stickers.order)


def _from_link(link: MovesLink, size: int) -> GivenCube:
    given = GivenCube.from_scramble(link.scramble, link.size or size)
    if link.ends_at_setup:
        return replace(given, note="Read as the case that the link's moves solve.")
    if not (link.setup and link.moves):
        return replace(given, note="Read as the moves in the link.")
    undone = " They leave it solved: for the scrambled cube, give the set-up alone." if given.state.is_solved else ""
    return replace(given, note=f"Read as the link's set-up and then its moves.{undone}")
