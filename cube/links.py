"""Links that carry a cube. They are taken apart as text, and never fetched."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from ..support import InputError
from .geometry import SIZES
from .state_text import other_puzzle

_LINK = re.compile(
    r"""[\s\ufeff"'<]*(?:https?://|(?=[\w.-]+\.(?:net|com)/))(?:www\.)?(?P<host>[\w.-]+)[^?\s]*\??(?P<query>.*)""",
    re.IGNORECASE,
)
_SITES = "alg.cubing.net, Twizzle and rubiks-cube-solver.com"


class StickersLink(NamedTuple):
    """54 digits, with the faces in the order ULFRBD."""

    digits: str


class MovesLink(NamedTuple):
    """A player's set-up and moves. `size` is None where the link names no puzzle."""

    setup: str
    moves: str
    ends_at_setup: bool  # the player starts from the case that the moves solve
    size: int | None

    @property
    def scramble(self) -> str:
        return f"{self.setup}\n({self.moves}\n)'" if self.ends_at_setup else f"{self.setup}\n{self.moves}"


def read_link(text: str) -> StickersLink | MovesLink | None:
    """What a link holds, or None if the text is no link."""
    if not (link := _LINK.match(text)):
        return None
    if text[link.end() :].strip():
        raise InputError("There is more after the link. Give the link alone, on one line.")
    host, query = link["host"].lower(), link["query"].partition("#")[0].strip().rstrip('">')
    if text.lstrip().startswith("'"):  # Windows leaves these quotes on; without the first, the last is a prime
        query = query.removesuffix("'")
    fields = dict(parse_qsl(query.replace("&amp;", "&")))
    if host == "rubiks-cube-solver.com":
        if not re.fullmatch("0[0-9]+", digits := fields.get("cube", "")):
            raise InputError("This link holds no cube. Copy the whole link, in which cube=0 is followed by 54 digits.")
        return StickersLink(digits[1:])
    if host == "alg.cubing.net":
        setup, moves = (_unescaped(fields.get(name, "")) for name in ("setup", "alg"))
        ends_at_setup = fields.get("type") in ("alg", "reconstruction-end-with-setup")
    elif host == "twizzle.net" or host.endswith(".twizzle.net"):
        setup, moves = fields.get("setup-alg", ""), fields.get("alg", "")
        ends_at_setup = fields.get("setup-anchor") == "end"
    else:
        raise InputError(f"Links to {host[:60]} are not read, only those to {_SITES}. Copy the cube's moves instead.")
    if not (setup + moves).strip():
        raise InputError("This link holds no moves. Copy the whole link, and put it in quotes on a command line.")
    return MovesLink(setup, moves, ends_at_setup, _size(fields.get("puzzle") or fields.get("puzzle-description")))


def player_link(setup: str, moves: str, size: int) -> str:
    """A link to Twizzle that plays `moves` on the cube that `setup` makes."""
    puzzle = {} if size == 3 else {"puzzle": f"{size}x{size}x{size}"}
    return "https://alpha.twizzle.net/edit/?" + urlencode({**puzzle, "setup-alg": setup, "alg": moves})


def _unescaped(moves: str) -> str:
    """alg.cubing.net writes `_` for a space and `-` for a prime. Its other escapes can only be in comments."""
    return moves.replace("_", " ").replace("-", "'")


def _size(puzzle: str | None) -> int | None:
    sizes = {f"{size}x{size}x{size}": size for size in SIZES.values()}
    if puzzle and puzzle not in sizes:
        raise other_puzzle(f"This link is for another puzzle, the {puzzle[:30]}.")
    return sizes.get(puzzle or "")
