"""From a cube to its lesson, by the rules in method.py.

1. Choose the colour to begin with: white, unless more stages are finished on another.
2. A 2x2 has no centres, so choose one corner of that colour to count as finished. It says where the others belong.
3. In each stage, work out the steps for every piece that is left, and take the piece that needs the fewest turns.
   In the top layer's stages, follow the first case that fits until the goal is reached.
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from ...cube import FACES, STANDARD_SCHEME, Move, Moves, Scheme, State
from ...cube.arguments import StateLike, as_state
from ...cube.geometry import FACINGS
from ...support import CubebotError, InputError
from .holds import Hold, listed, stickers_at
from .lesson import Lesson, Piece, Stage, Step
from .method import STAGES, PieceCase, StageRules

FIRST_COLOUR = "white"
_TOP_TURNS = (Moves(), *(Moves([Move("U", turns)]) for turns in (1, 3, 2)))


def check_teachable(size: int) -> None:
    if size not in STAGES:
        raise InputError(f"The beginner's method is for a 3x3 or a 2x2, and this is a {size}x{size}. Use the quickest.")


def teach(state: StateLike, scheme: Scheme = STANDARD_SCHEME) -> Lesson:
    """The layer-by-layer solution of a 3x3 or a 2x2, in stages and steps for a person to follow.

    `scheme` gives the colours for its words.
    """
    state = as_state(state)
    check_teachable(state.size)
    starts = list(_starts(state, scheme))
    furthest = max(start.head_start() for start in starts)
    lessons = [Lesson(state, scheme, tuple(_stages(start))) for start in starts if start.head_start() == furthest]
    lesson = min(lessons, key=len)
    if not state.apply(lesson.moves).is_solved:
        raise CubebotError(f"The lesson for {state} is wrong. Please report this, and use the quickest method for now.")
    return lesson


class _InHand(NamedTuple):
    """A cube as the learner holds it. Places and pieces are named by sides, as in method.py."""

    state: State
    scheme: Scheme
    facing: str  # the faces that lie on the sides U R F D L B
    belonging: str  # the letters of the state that belong on those sides. On a 3x3, they are the faces' own.
    anchor: Piece = ()  # the corner that a 2x2 is built on, and held by

    def look(self, place: str) -> str:
        stickers = stickers_at(_pick(self.facing, place), self.state.size)
        return _sides_of(self.belonging, "".join([self.state.facelets[sticker] for sticker in stickers]))

    def colours(self, piece: str) -> Piece:
        """The first colour comes first, as people say it."""
        return tuple(self.scheme[self.belonging[FACES.index(side)]] for side in sorted(piece, key="DUFBRL".index))

    def from_each_side(self) -> Iterator["_InHand"]:
        """The same way up. This hold comes first, so the cube is not turned round without need."""
        for sides in ("URFDLB", "UBRDFL", "UFLDBR", "ULBDRF"):
            facing, belonging = (_pick(letters, sides) for letters in (self.facing, self.belonging))
            yield _InHand(self.state, self.scheme, facing, belonging, self.anchor)

    def after(self, moves: Moves) -> "_InHand":
        state = self.state.apply(Move(_pick(self.facing, move.face), move.turns) for move in moves)
        return _InHand(state, self.scheme, self.facing, self.belonging, self.anchor)

    def unfinished(self, rules: StageRules) -> list[str]:
        compared = slice(1 if rules.only_facing_up else None)
        return [piece for piece in rules.pieces if self.look(piece)[compared] != piece[compared]]

    def head_start(self) -> tuple[int, bool, int]:
        """The more, the better to begin here: finished stages, then the usual colour, then finished pieces."""
        stages = STAGES[self.state.size]
        finished = len(list(takewhile(lambda rules: not self.unfinished(rules), stages)))
        return finished, self.colours("D") == (FIRST_COLOUR,), -len(self.unfinished(stages[0]))

    def say(self, words: str, **more: str) -> str:
        return words.format(**{side: self.colours(side)[0] for side in FACES}, **more)

    def hold(self, turns: Moves) -> Hold:
        corners = (corner for corner in ("DBL", "DRB", "DFR", "DLF") if set(self.colours(corner)) == set(self.anchor))
        return Hold.of(self.state, self.scheme, self.facing, turns, next(corners, ""))


@cache
def _pick(letters: str, sides: str) -> str:
    return sides.translate(str.maketrans(FACES, letters))


@cache
def _sides_of(letters: str, picked: str) -> str:
    """The reverse of `_pick`."""
    return picked.translate(str.maketrans(letters, FACES))


def _starts(state: State, scheme: Scheme) -> Iterator[_InHand]:
    """A 3x3 with each face underneath. A 2x2 with each sticker of each corner underneath, at the back left."""
    if state.size == 3:
        for facing in {facing[3]: facing for facing in reversed(FACINGS)}.values():
            yield _InHand(state, scheme, facing, facing)
        return
    for facing in FACINGS:
        corner = "".join(state.facelets[sticker] for sticker in stickers_at(_pick(facing, "DBL"), 2))
        belonging = next(letters for letters in FACINGS if _pick(letters, "DBL") == corner)
        yield _InHand(state, scheme, facing, belonging, tuple(scheme[letter] for letter in corner))


def _stages(cube: _InHand) -> Iterator[Stage]:
    for rules in STAGES[cube.state.size]:
        steps: list[Step] = []
        while cube.unfinished(rules):
            more, cube = _easiest_piece(cube, rules) if rules.piece_cases else _top_step(cube, rules)
            steps += more
        yield Stage(cube.say(rules.name).capitalize(), cube.say(rules.goal), tuple(steps))


def _top_step(cube: _InHand, rules: StageRules) -> tuple[list[Step], _InHand]:
    case, cube = next(
        (case, held) for case in rules.top_cases for held in cube.from_each_side() if case.fits(held.look)
    )
    moves, name = case.sequence
    pieces = _with_centres(cube, *rules.pieces, centres="U" if rules.only_facing_up else "UFRBL")
    step = Step(cube.hold(moves), cube.say(case.words), moves, case.times, name, pieces)
    return [step], cube.after(Moves(moves * case.times))


def _easiest_piece(cube: _InHand, rules: StageRules) -> tuple[list[Step], _InHand]:
    pieces = cube.unfinished(rules)
    if cube.anchor:  # with no centres to go by, a corner's place is known from a finished neighbour
        finished = set(rules.pieces) - set(pieces)
        pieces = [piece for piece in pieces if any(len({*piece} & {*other}) == 2 for other in finished)]
    ways = [_put_in(cube, cube.colours(piece), rules) for piece in pieces]
    return min(ways, key=lambda way: sum(len(step.sequence) * step.times for step in way[0]))


def _put_in(cube: _InHand, colours: Piece, rules: StageRules) -> tuple[list[Step], _InHand]:
    """The steps that take one piece home, and the cube after them."""
    steps = []
    while True:
        case, cube, top = _case_for(cube, colours, rules)
        piece = cube.after(top).look(case.place)
        say = partial(cube.say, piece=listed(colours), home=_home_in_words(cube, piece))
        pieces = _with_centres(cube, piece, centres=piece)
        if top:
            steps.append(Step(cube.hold(top), say(case.line_up), top, pieces=pieces))
            cube = cube.after(top)
        moves, name = case.sequence
        steps.append(Step(cube.hold(moves), say(case.words), moves, case.times, name, pieces))
        cube = cube.after(Moves(moves * case.times))
        if cube.look(piece) == piece:
            return steps, cube


def _case_for(cube: _InHand, colours: Piece, rules: StageRules) -> tuple[PieceCase, _InHand, Moves]:
    """The case that this piece is in, the hold for it, and any turn of the top that must come first."""
    holds = list(cube.from_each_side())
    states = [cube.after(top).state for top in _TOP_TURNS]  # the top is the same in every hold
    for case in rules.piece_cases:
        for held in holds:
            for top, state in zip(_TOP_TURNS if case.line_up else _TOP_TURNS[:1], states, strict=False):
                piece = held._replace(state=state).look(case.place)
                fits = all(wanted in ("?", side) for wanted, side in zip(case.shows, piece, strict=True))
                if fits and set(held.colours(piece)) == set(colours):
                    return case, held, top
    raise AssertionError(f"The cases of {rules.name} leave out a place of {colours}.")


def _home_in_words(cube: _InHand, piece: str) -> str:
    if not cube.anchor:
        return f"at the bottom, between the {listed(cube.colours(piece.replace('D', '')))} centres"
    side = "right" if "R" in piece else "left"
    return f"at the bottom front {side}, beside a finished corner that shares two of its colours"


def _with_centres(cube: _InHand, *pieces: str, centres: str) -> tuple[Piece, ...]:
    """The pieces, and what they are lined up with: some centres, or the finished corners of a 2x2."""
    guides = [corner for corner in STAGES[2][0].pieces if cube.look(corner) == corner] if cube.anchor else centres
    return tuple(map(cube.colours, (*pieces, *guides)))
