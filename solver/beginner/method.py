"""The method itself: its sequences, its stages, and what to do in each case. teaching.py applies it.

Everything here is as the learner holds the cube, with the first colour (white) always underneath. A place is named by
its sides, and a piece by the sides where it belongs. So the place "FU" showing "DF" is the white and front edge at the
top front, with its white sticker facing the learner.

In the words, {D} and {U} are the colours of the bottom and the top, {F} that of the front, and so on. {piece} is the
colours of the piece in hand, and {home} says where a corner belongs.
"""

from collections.abc import Callable
from typing import NamedTuple

from ...cube import Moves

Look = Callable[[str], str]  # from a place to the piece that it shows


class Sequence(NamedTuple):
    moves: Moves
    name: str = ""


def _sequence(moves: str, name: str = "") -> Sequence:
    return Sequence(Moves.parse(moves), name)


EDGE_FLIP = _sequence("U' R' F R", "the edge flip")
RIGHT_TRIGGER = _sequence("R U R'", "the right trigger")
LEFT_TRIGGER = _sequence("L' U' L", "the left trigger")
RIGHT_LOOP = _sequence("R U R' U'", "the right loop")
EDGE_TO_RIGHT = _sequence("U R U' R' U' F' U F", "edge to the right")
EDGE_TO_LEFT = _sequence("U' L' U L U F U' F'", "edge to the left")
CROSS_MAKER = _sequence("F R U R' U' F'", "the cross maker")
SUNE = _sequence("R U R' U R U2 R'", "the fish")
A_PERM = _sequence("R' F R' B2 R F' R' B2 R2", "the corner swap")
U_PERM_CLOCKWISE = _sequence("F2 U L R' F2 L' R U F2", "edges round to the left")
U_PERM_ANTICLOCKWISE = _sequence("F2 U' L R' F2 L' R U' F2", "edges round to the right")


class PieceCase(NamedTuple):
    """What to do with a piece that the learner can bring to `place` by turning the whole cube."""

    place: str
    shows: str  # a ? stands for any colour
    sequence: Sequence
    words: str
    line_up: str = ""  # if the top may be turned to bring it there, the words for that
    times: int = 1


class TopCase(NamedTuple):
    """What to do when the top layer, from one of the four sides, looks a certain way."""

    fits: Callable[[Look], bool]
    sequence: Sequence
    words: str
    times: int = 1


class StageRules(NamedTuple):
    """The first case that fits is the one to follow."""

    name: str
    goal: str
    pieces: tuple[str, ...]
    piece_cases: tuple[PieceCase, ...] = ()  # if its pieces go in one at a time
    top_cases: tuple[TopCase, ...] = ()  # if they are turned all together
    only_facing_up: bool = False  # its pieces need not be in their own places yet


_TOP_EDGES = ("UF", "UR", "UB", "UL")
_TOP_CORNERS = ("UFR", "URB", "UBL", "ULF")


def _up(look: Look, *places: str) -> int:
    """How many of these places have the top's colour on top."""
    return sum(look(place)[0] == "U" for place in places)


def _has_pair(look: Look, side: str) -> bool:
    """Whether the two top corners of the front or the back show one colour there."""
    return look(f"{side}UL")[0] == look(f"{side}UR")[0]


_ABOVE_ITS_CENTRE = "Find the {piece} edge in the top layer. Turn the top until it is above the {F} centre."
CROSS = StageRules(
    "{D} cross",
    "Make a {D} cross underneath. The other colour of each of its four edges must match the centre beside it.",
    ("DF", "DR", "DB", "DL"),
    (
        PieceCase(
            "UF", "DF", _sequence("F2"),
            "The {piece} edge is above the {F} centre, with {D} on top. Half a turn takes it down into the cross.",
            _ABOVE_ITS_CENTRE,
        ),
        PieceCase(
            "FU", "DF", EDGE_FLIP,
            "The {piece} edge is above the {F} centre, but {D} faces you. Take it down by way of the right side, "
            "which turns it over.",
            _ABOVE_ITS_CENTRE,
        ),
        PieceCase(
            "RF", "DF", _sequence("F"),
            "The {piece} edge is at the front right, and already matches the {F} centre. Turn it down into the cross.",
        ),
        PieceCase(
            "LF", "DF", _sequence("F'"),
            "The {piece} edge is at the front left, and already matches the {F} centre. Turn it down into the cross.",
        ),
        PieceCase(
            "FR", "D?", RIGHT_TRIGGER,
            "The {piece} edge is in the middle layer, at the front right, with {D} facing you. Lift it to the top. "
            "The last turn puts the bottom back as it was.",
        ),
        PieceCase(
            "FL", "D?", LEFT_TRIGGER,
            "The {piece} edge is in the middle layer, at the front left, with {D} facing you. Lift it to the top. "
            "The last turn puts the bottom back as it was.",
        ),
        PieceCase(
            "DF", "D?", _sequence("F2"),
            "The {piece} edge is at the bottom front, under the wrong centre. Bring it up to the top first.",
        ),
        PieceCase(
            "FD", "D?", _sequence("F2"),
            "The {piece} edge is at the bottom front, but {D} faces you, not down. Bring it up to the top first.",
        ),
    ),
)  # fmt: skip

_ABOVE_ITS_PLACE = "Find the {piece} corner in the top layer. It belongs {home}. Turn the top until it is above there."
CORNERS = StageRules(
    "{D} corners",
    "Put the four {D} corners in, so that the bottom is all {D} and each side of the bottom layer is one colour.",
    ("DFR", "DRB", "DBL", "DLF"),
    (
        PieceCase(
            "RFU", "DFR", RIGHT_TRIGGER,
            "The {piece} corner is above its place, at the front right. Its {D} sticker faces right, so your right "
            "hand takes it down.",
            _ABOVE_ITS_PLACE,
        ),
        PieceCase(
            "LFU", "DFL", LEFT_TRIGGER,
            "The {piece} corner is above its place, at the front left. Its {D} sticker faces left, so your left "
            "hand takes it down.",
            _ABOVE_ITS_PLACE,
        ),
        PieceCase(
            "URF", "DFR", RIGHT_LOOP,
            "The {piece} corner is above its place, at the front right, with {D} on top. Each loop moves it down or "
            "up and twists it, and after the third it is in.",
            _ABOVE_ITS_PLACE,
            times=3,
        ),
        PieceCase(
            "RDF", "D??", RIGHT_TRIGGER,
            "The {piece} corner is at the bottom front right, but {D} faces right, not down. Lift it to the top first.",
        ),
        PieceCase(
            "LDF", "D??", LEFT_TRIGGER,
            "The {piece} corner is at the bottom front left, but {D} faces left, not down. Lift it to the top first.",
        ),
        PieceCase(
            "DFR", "D??", RIGHT_TRIGGER,
            "The {piece} corner is at the bottom front right, which is not its place. Lift it to the top first.",
        ),
    ),
)  # fmt: skip

_MAKE_A_T = "Find the {piece} edge in the top layer. Turn the top until its {F} sticker meets the {F} centre."
MIDDLE = StageRules(
    "middle layer",
    "Put in the four edges that have no {U}, so that the bottom two layers are finished.",
    ("FR", "RB", "BL", "LF"),
    (
        PieceCase(
            "FU", "FR", EDGE_TO_RIGHT,
            "The {piece} edge is above the {F} centre. Its top is {R}, and the {R} centre is on the right, so it goes "
            "down to the right. A {D} corner comes out, and goes back in with it.",
            _MAKE_A_T,
        ),
        PieceCase(
            "FU", "FL", EDGE_TO_LEFT,
            "The {piece} edge is above the {F} centre. Its top is {L}, and the {L} centre is on the left, so it goes "
            "down to the left. A {D} corner comes out, and goes back in with it.",
            _MAKE_A_T,
        ),
        PieceCase(
            "FR", "??", EDGE_TO_RIGHT,
            "The {piece} edge is stuck at the front right, in the wrong place or the wrong way round. Send any top "
            "edge down there, and that pushes it out to the top.",
        ),
    ),
)  # fmt: skip

TOP_CROSS = StageRules(
    "{U} cross",
    "Make a {U} cross on top. Look only at the edges: the corners and the sides do not matter yet.",
    _TOP_EDGES,
    only_facing_up=True,
    top_cases=(
        TopCase(
            lambda look: _up(look, "UL", "UR") == 2, CROSS_MAKER,
            "The {U} edges on top make a line. Held from left to right, as it is now, it becomes the cross.",
        ),
        TopCase(
            lambda look: _up(look, "UB", "UL") == 2, CROSS_MAKER,
            "The {U} edges on top make an L. Held at the back and the left, as it is now, it becomes a line, and "
            "then the cross.",
            times=2,
        ),
        TopCase(
            lambda look: True, CROSS_MAKER,
            "No edge has {U} on top yet. From any side, this gives you two that make an L.",
        ),
    ),
)  # fmt: skip

TOP_FACE = StageRules(
    "{U} face",
    "Twist the top corners until the whole top is {U}. Their sides do not matter yet.",
    _TOP_CORNERS,
    only_facing_up=True,
    top_cases=(
        TopCase(
            lambda look: _up(look, *_TOP_CORNERS) == 1 and look("ULF")[0] == "U", SUNE,
            "One corner has {U} on top. With one, it goes at the front left, as it is now. The sequence leaves that "
            "one {U}, and twists the other three.",
        ),
        TopCase(
            lambda look: _up(look, *_TOP_CORNERS) == 0 and look("LFU")[0] == "U", SUNE,
            "No corner has {U} on top. With none, the top front left corner must show {U} on the left, as it does "
            "now. The sequence then brings one up.",
        ),
        TopCase(
            lambda look: _up(look, *_TOP_CORNERS) == 2 and look("FUL")[0] == "U", SUNE,
            "Two corners have {U} on top. With two, the top front left corner must show {U} towards you, as it does "
            "now. The sequence then leaves just one, which is nearer the goal than two.",
        ),
    ),
)  # fmt: skip

_MATCH_THE_CORNERS = "Each side's two top corners match each other. Turn the top until they match the colour below."
TOP_CORNERS = StageRules(
    "{U} corners",
    "Move the {U} corners to their own places, so that their sides match the colours below them.",
    _TOP_CORNERS,
    top_cases=(
        TopCase(lambda look: look("URB") + look("UBL") == "UFRURB", _sequence("U"), _MATCH_THE_CORNERS),
        TopCase(lambda look: look("UBL") + look("ULF") == "UFRURB", _sequence("U2"), _MATCH_THE_CORNERS),
        TopCase(lambda look: look("ULF") + look("UFR") == "UFRURB", _sequence("U'"), _MATCH_THE_CORNERS),
        TopCase(
            lambda look: _has_pair(look, "B"), A_PERM,
            "Two top corners show the same colour on one side, like headlights. They go at the back, as they are "
            "now. The sequence then gives every side its headlights.",
        ),
        TopCase(
            lambda look: True, A_PERM,
            "No side has two top corners of the same colour, like headlights. From any side, this makes one pair.",
        ),
    ),
)  # fmt: skip

TOP_EDGES = StageRules(
    "{U} edges",
    "Move the {U} edges to their own places. That solves the cube.",
    _TOP_EDGES,
    top_cases=(
        TopCase(
            lambda look: look("UB") == "UB" and look("UF") == "UL", U_PERM_CLOCKWISE,
            "The {B} side is finished, so it goes at the back. The top edge that faces you is {L}, and belongs on "
            "the left. Send the three edges round that way.",
        ),
        TopCase(
            lambda look: look("UB") == "UB" and look("UF") == "UR", U_PERM_ANTICLOCKWISE,
            "The {B} side is finished, so it goes at the back. The top edge that faces you is {R}, and belongs on "
            "the right. Send the three edges round that way.",
        ),
        TopCase(
            lambda look: True, U_PERM_CLOCKWISE,
            "None of the four top edges is in its place. From any side, this puts one there.",
        ),
    ),
)  # fmt: skip

STAGES = {
    3: (CROSS, CORNERS, MIDDLE, TOP_CROSS, TOP_FACE, TOP_CORNERS, TOP_EDGES),
    2: (CORNERS, TOP_FACE, TOP_CORNERS),  # a 2x2 is the corners of a 3x3
}
