"""Cubes are written here as other tools write them, by code that shares nothing with the reader."""

import json
from contextlib import suppress
from random import Random
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubebot.cube import MOVES, AmbiguousCube, IllegalCube, Moves, State, read_cube
from cubebot.cube.reading import read_scramble
from cubebot.support import InputError

states = st.integers(0, 10**9).map(lambda seed: State.random(Random(seed)))
scrambles = st.lists(st.sampled_from([str(move) for move in MOVES]), min_size=1, max_size=30)

# Each slot's stickers, as Kociemba numbers them.
EDGES = "U6R2 U8F2 U4L2 U2B2 D6R8 D2F8 D4L8 D8B8 F6R4 F4L6 B6L4 B4R6"
CORNERS = "U9R1F3 U7F1L3 U1L1B3 U3B1R3 D3F9R7 D1L9F7 D7B9L7 D9R9B7"
SINGMASTER = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR"


def faces(state):
    each = state.size**2
    return {face: str(state)[each * at : each * at + each] for at, face in enumerate("URFDLB")}


def in_order(state, order):
    return "".join(faces(state)[face] for face in order)


def net_rows(state):
    size, face = state.size, faces(state)
    bands = ("U", "LFRB", "D")
    return [" ".join(face[name][size * row :][:size] for name in band) for band in bands for row in range(size)]


def painted(text, symbols):
    return text.translate(str.maketrans(dict(zip("URFDLB", symbols, strict=True))))


def piece(state, slot, sides):
    return "".join(faces(state)[side][int(slot[slot.index(side) + 1]) - 1] for side in sides)


def piece_notation(state):
    slots = {frozenset(slot[::2]): slot for slot in f"{EDGES} {CORNERS}".split()}
    return " ".join(piece(state, slots[frozenset(sides)], sides) for sides in SINGMASTER.split())


def cubejs(state):
    arrays = {}
    for kind, slots in (("c", CORNERS.split()), ("e", EDGES.split())):
        homes = [slot[::2] for slot in slots]
        seen = [piece(state, slot, slot[::2]) for slot in slots]
        arrays[f"{kind}p"] = places = [[set(home) for home in homes].index(set(each)) for each in seen]
        arrays[f"{kind}o"] = [each.index(homes[place][0]) for each, place in zip(seen, places, strict=True)]
    return arrays


STATE_FORMS = {
    "ours": str,
    "small letters with spaces": lambda state: " ".join(str(state).lower()),
    "words": lambda state: painted(str(state), ["white,", "red,", "green,", "yellow,", "orange,", "blue,"]),
    "marks that differ in case": lambda state: painted(str(state), "dDaAxy"),
    "ULFRBD": lambda state: painted(in_order(state, "ULFRBD"), "wrgyob"),
    "a net": lambda state: "\n".join(net_rows(state)),
    "a net on one line": lambda state: painted("".join(net_rows(state)).replace(" ", ""), "OGWRYB"),
    "labels": lambda state: "\n".join(f"{name}: {faces(state)[name]}" for name in "FBUDLR"),
    "a list": lambda state: str(list(str(state))),
    "pieces": piece_notation,
    "cubejs": lambda state: json.dumps(cubejs(state)),
    "cubejs, indented": lambda state: json.dumps({"center": [*range(6)], **cubejs(state)}, indent=2),
    "our JSON": lambda state: json.dumps({"state": str(state), "sure": True}),
    "a link": lambda state: (
        "https://rubiks-cube-solver.com/solution.php?cube=0" + painted(in_order(state, "ULFRBD"), "143625")
    ),
}


def amounts(moves):
    return [move[0] + {"": "1", "2": "2", "'": "3"}[move[1:]] for move in moves]


def cubing_net(moves):
    return quote("_".join(moves).replace("'", "-"))


MOVE_FORMS = {
    "ours": " ".join,
    "commas": ", ".join,
    "a list": str,
    "a list with i": lambda moves: str([move.replace("'", "i") for move in moves]),
    "JSON": json.dumps,
    "arrows": " -> ".join,
    "typographic primes": lambda moves: " ".join(moves).replace("'", "\u2019"),
    "a line number": lambda moves: "12. " + " ".join(moves),
    "a numbered line each": lambda moves: "\n".join(f"{at}. {move}" for at, move in enumerate(moves, 1)),
    "a timer's line": lambda moves: "3. (12.34)   " + " ".join(moves) + "   @2024-05-06 07:08:09",
    "time stamps": lambda moves: " ".join(f"{move}@{46 * at}" for at, move in enumerate(moves)),
    "block comments": lambda moves: " ".join(f"{move}/*{304 * at}*/" for at, move in enumerate(moves)),
    "amounts and a count": lambda moves: " ".join(amounts(moves)) + f" ({len(moves)}f)",
    "amounts run together": lambda moves: "".join(amounts(moves)),
    "brackets and a count": lambda moves: f"({' '.join(moves[:2])}) {' '.join(moves[2:])} ({len(moves)})",
    "alg.cubing.net": lambda moves: (
        f"https://alg.cubing.net/?setup={cubing_net(moves[:3])}&alg={cubing_net(moves[3:])}"
    ),
    "Twizzle": lambda moves: "https://alpha.twizzle.net/edit/?alg=" + quote_plus(" ".join(moves)),
}


def turned(moves, size=3):
    """Without the parser."""
    return State.solved(size).apply(map({str(move): move for move in MOVES}.get, moves))


@pytest.mark.parametrize("form", STATE_FORMS)
@settings(max_examples=30)
@given(states)
def test_a_state_comes_back_from_each_form(form, state):
    read = read_cube(STATE_FORMS[form](state))
    assert (read.state, read.scramble) == (state, None)


@pytest.mark.parametrize("form", MOVE_FORMS)
@settings(max_examples=30)
@given(st.integers(0, 10**9), st.integers(1, 30))
def test_a_scramble_comes_back_from_each_form(form, seed, length):
    moves = scramble(Random(seed), length)
    assert read_cube(MOVE_FORMS[form](moves)).state == turned(moves)


def scramble(rng, length):
    """As scramblers make them, with no face turned twice running."""
    moves = []
    while len(moves) < length:
        if (move := str(rng.choice(MOVES)))[0] != "".join(moves[-1:])[:1]:
            moves.append(move)
    return moves


def test_ten_thousand_scrambles_are_all_read_as_their_moves():
    rng = Random(0)
    for count in range(10_000):
        moves = scramble(rng, 1 + count % 30)
        read = read_cube(" ".join(moves))
        assert (read.state, str(read.scramble)) == (turned(moves), " ".join(moves))


@given(scrambles, st.sampled_from(["", " "]))
def test_any_moves_are_read_right_or_refused(moves, gap):
    with suppress(IllegalCube):
        assert read_cube(gap.join(moves)).state == turned(moves)
    assert read_scramble(gap.join(moves)).state == turned(moves)


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("gap", ["", " "])
@given(st.randoms(), st.sampled_from(["", "'", "2", "UU"]))
def test_a_state_with_a_slip_is_never_taken_for_moves(size, gap, rng, slip):
    stickers = list(str(State.random(Random(rng.random()), size)))
    stickers[rng.randrange(1, len(stickers))] = slip
    with pytest.raises(InputError):
        read_cube(gap.join(stickers))


@given(states)
def test_a_state_that_is_called_a_scramble_is_still_that_state(state):
    assert read_scramble(str(state)).state == state


@pytest.mark.parametrize("form", ["ULFRBD", "a net on one line"])
def test_near_solved_another_layout_gives_the_cube_or_offers_it_unless_ours_is_legal(form):
    for moves in [[], *([str(first), str(second)] for first in MOVES for second in MOVES)]:
        text = STATE_FORMS[form](turned(moves))
        try:
            read = read_cube(text)
        except AmbiguousCube as error:
            assert turned(moves) in [meaning.state for meaning in error.meanings]
            assert all(read_cube(text, meaning.order).state == meaning.state for meaning in error.meanings)
        else:
            assert read.state == turned(moves) or read.state == State.from_colours(text)


def test_a_slip_in_another_layout_shows_only_its_own_faults():
    stickers = list(in_order(State.random(Random(5)), "ULFRBD"))
    stickers[7], stickers[19] = stickers[19], stickers[7]  # the two sides of one edge
    with pytest.raises(IllegalCube, match=r"order ULFRBD.*flipped") as refusal:
        read_cube("".join(stickers))
    assert "does not exist" not in str(refusal.value)


def test_small_letters_are_wide_moves_and_the_note_says_so():
    for read in read_cube, read_scramble:
        assert read("r u r'").state == State.from_scramble("Rw Uw Rw'")
        assert "two layers" in read("r u r'").note
        assert "two layers" not in read("r U r'").note


def test_a_link_may_name_the_puzzle_and_end_at_its_set_up():
    assert read_cube("https://alg.cubing.net/?puzzle=2x2x2&alg=R_U").state == turned(["R", "U"], 2)
    for link in ("alg.cubing.net/?alg=R_U&type=alg", "https://alpha.twizzle.net/edit/?alg=R+U&setup-anchor=end"):
        assert read_cube(link).scramble == Moves.parse("U' R'")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("R U2 Q F", r"'Q' is not a move.*as in R U2 F'.\n  R U2 Q F\n       \^"),
        ("R U2 (20f)", "count says 20 moves, and 2 came"),
        ("R 3Rw U'", "3Rw is a move of a 4x4"),
        ("hello", "neither moves nor a cube's stickers. Give a scramble such as"),
        (SINGMASTER[3:], "names 20 pieces, and it has 19"),
        (SINGMASTER.replace("DB ", "DX "), "Piece 7, DX, is not an edge"),
        ('{"cp": [0, 1]}', '"cp" must be 8 numbers'),
        ("https://example.com/?alg=R", "Links to example.com are not read"),
        ("https://alg.cubing.net/?puzzle=6x6x6&alg=R", "another puzzle, the 6x6x6"),
        ("https://alg.cubing.net/", "holds no moves"),
        (json.dumps({"state": str(State.solved()), "sure": False}), "not sure"),
    ],
)
def test_a_refusal_says_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        read_cube(text)


@given(st.text("URFDw123'()[]{}\",:.@/*-> \n", max_size=40))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert read_cube(text).state.size in (2, 3)
