"""A legal cube, as its stickers."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from numbers import Integral
from random import Random

from ..support import InputError
from ..support.arguments import check_type
from . import notebook
from .geometry import FACES, SIZES, fixed_centres, inner_orbits, layer_turn, orientations
from .moves import Moves, MovesLike, as_written, moves_for, scramble_moves
from .pieces import IllegalCube, Pieces, is_odd, read_pieces
from .scheme import STANDARD_SCHEME
from .state_text import name_faces, size_of
from .stickers import read_stickers


@dataclass(frozen=True)
class State:
    """A letter for each sticker of a 2x2 to 5x5: the faces U R F D L B, each row by row. It can always be solved.

    >>> State.from_scramble("R U").apply("U' R'").is_solved
    True
    """

    facelets: str

    def __post_init__(self) -> None:
        check_type("A state's stickers", self.facelets, str, "text of 54 letters, or a list to State.from_colours")
        if self.facelets[fixed_centres(size_of(self.facelets))] not in ("", FACES):
            raise IllegalCube(f"The centres must read {FACES}. State.parse takes other symbols.", "centres")
        self.__dict__["pieces"] = read_pieces(self.facelets)

    @classmethod
    def parse(cls, text: str, order: str | None = None) -> "State":
        """Read a state in any written form, in the layout `order` or else the one that fits. Moves are refused."""
        check_type("The text", text, str, "text of 54 letters, or a list to State.from_colours")
        if order in (None, FACES):
            with suppress(IllegalCube):  # the plain form is worth a short cut: it is a tenth of a solve
                return cls(text)
        return cls._trusted(read_stickers(text, order).facelets)

    @classmethod
    def from_colours(cls, colours: Sequence[str]) -> "State":
        """The cube with these stickers, whatever its colours are called. Faces are known by their centres."""
        check_type("The colours", colours, Collection, "a list of 54 names, such as a scan's `colours`")
        names = name_faces(colours)
        faces = {colour: face for face, colour in names.items()}
        facelets = "".join(faces[colour] for colour in colours)
        read_pieces(facelets, names)
        return cls._trusted(facelets)

    @classmethod
    def from_scramble(cls, text: MovesLike, size: int = 3) -> "State":
        """A solved cube after these moves, held as they leave it."""
        return cls.solved(size).apply(scramble_moves(as_written(text), size))

    @classmethod
    def from_pieces(cls, pieces: Pieces) -> "State":
        return cls(pieces.facelets)

    @classmethod
    def solved(cls, size: int = 3) -> "State":
        check_type("The size", size, Integral, "a number, such as 3 for a 3x3")
        return cls("".join(face * size * size for face in FACES))

    @classmethod
    def random(cls, rng: Random | int | None = None, size: int = 3) -> "State":
        """Every legal cube is as likely as any other. A number is a seed: it gives the same cube every time."""
        if rng is not None and not hasattr(rng, "randrange"):
            check_type("The seed", rng, Integral, "a whole number, or a random.Random")
        rng = Random(int(rng)) if isinstance(rng, Integral | int) else rng or Random()

        def turns(count: int, ways: int) -> tuple[int, ...]:
            free = [rng.randrange(ways) for _ in range(count - 1)]
            return (*free, -sum(free) % ways)

        pieces = Pieces(tuple(rng.sample(range(8), 8)), turns(8, 3))
        solved = cls.solved(size).facelets
        if size % 2:
            edges = rng.sample(range(12), 12)
            if is_odd(edges) != is_odd(pieces.corners):
                edges[0], edges[1] = edges[1], edges[0]
            pieces = pieces._replace(edges=tuple(edges), flips=turns(12, 2))
        letters = pieces.letters(size)
        for slots in inner_orbits(size):  # like centres hide any parity, so every order of these can be reached
            for slot, home in zip(slots, rng.sample(slots, len(slots)), strict=True):
                for sticker, source in zip(slot, home, strict=True):
                    letters[sticker] = solved[source]
        return cls("".join(letters))

    @classmethod
    def _trusted(cls, facelets: str) -> "State":
        state = object.__new__(cls)
        state.__dict__["facelets"] = facelets
        return state

    @property
    def size(self) -> int:
        return SIZES[len(self.facelets)]

    @cached_property
    def pieces(self) -> Pieces:
        """Those that a 3x3 has too."""
        return read_pieces(self.facelets)

    @property
    def is_solved(self) -> bool:
        """Whether each face has one colour; a cube of even size may be held any way up."""
        each = self.size**2
        return self.facelets == "".join(letter * each for letter in self.facelets[::each])

    def apply(self, moves: MovesLike) -> "State":
        stickers, size = self.facelets.encode(), self.size
        for move in moves if isinstance(moves, Moves) else moves_for(moves, size):
            # translate looks each source up among the stickers, several times as fast as indexing does
            stickers = _sources(size, move.face, move.turns, move.layers).translate(stickers.ljust(256))
        return self._trusted(stickers.decode())

    def __str__(self) -> str:
        return self.facelets

    def _repr_html_(self) -> str:
        return notebook.net(STANDARD_SCHEME.paint(self))


@lru_cache(maxsize=4)
def held_every_way(state: State) -> tuple[State, ...]:
    """The same 2x2 or 4x4 in each of its 24 orientations."""
    return tuple(State("".join(state.facelets[sticker] for sticker in held)) for held in orientations(state.size))


@cache
def _sources(size: int, face: str, turns: int, layers: int) -> bytes:
    if 2 * layers > size:
        raise InputError(
            f"These moves are for a bigger cube than a {size}x{size}, as they turn {layers} layers at once."
        )
    return bytes(layer_turn(size, face, tuple(range(layers)), turns))
