from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubebot.cube import MOVES, Move, Moves, State
from cubebot.cube.geometry import compose, layer_turn
from cubebot.support import InputError

sequences = st.lists(st.sampled_from(MOVES), max_size=25).map(Moves)
SOLVED = State.solved()


@given(sequences)
def test_moves_survive_printing(moves):
    assert Moves.parse(str(moves)) == Moves.parse(str(moves).replace(" ", "")) == moves


@given(sequences)
def test_the_inverse_undoes(moves):
    assert SOLVED.apply(moves + moves.inverse()).is_solved
    assert (moves + moves.inverse()).simplified() == ()


@given(sequences)
def test_simplifying_keeps_the_effect_and_leaves_nothing_to_join(moves):
    short = moves.simplified()
    assert SOLVED.apply(short) == SOLVED.apply(moves)
    assert all(first.face != second.face for first, second in pairwise(short))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("R2' R'2 R3 R1 R3' Ri R\u00b2", "R2 R2 R' R R R' R2"),
        ("R\u2019 U\u2032 F` D\u00b4 L\u2018", "R' U' F' D' L'"),
        ("(R U)2 (F)' (D L)2' (B)0", "R U R U F' L' D' L' D'"),
        ("((R)2 U)2", "R R U R R U"),
        ("(R U)x2 (F) * 3 [D]2 {L}", "R U R U F F F D D L"),
        ("[R, U] [F: D]", "R U R' U' F D F'"),
        ("R // first (\r\nU # second\nF, D; L.", "R U F D L"),
        ("x U y' F z2 R", "F L U"),
        ("M2 U", "L2 R2 D"),
        ("Rw U r' U", "L F L' U"),
        ("", ""),
    ],
)
def test_typed_forms(typed, plain):
    assert str(Moves.parse(typed)) == plain


LAYERS = {face: (face, (0,)) for face in "URFDLB"}
LAYERS |= {name: (face, (0, 1)) for face in "URFDLB" for name in (face.lower(), face + "w")}
LAYERS |= {"M": ("L", (1,)), "E": ("D", (1,)), "S": ("F", (1,))}
LAYERS |= {"x": ("R", (0, 1, 2)), "y": ("U", (0, 1, 2)), "z": ("F", (0, 1, 2))}


@given(st.lists(st.tuples(st.sampled_from(sorted(LAYERS)), st.integers(1, 3)), max_size=15))
def test_a_scramble_gives_the_cube_that_turning_those_layers_in_space_gives(turns):
    stickers = tuple(str(SOLVED))
    for name, amount in turns:
        stickers = compose(stickers, layer_turn(3, *LAYERS[name], amount))
    text = " ".join(name + ("", "2", "'")[amount - 1] for name, amount in turns)
    assert State.from_scramble(text) == State.from_colours(stickers)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("R U Q", r"'Q' is not a move \(character 5\).*\n  R U Q\n      \^"),
        ("R22", "R22 is not a move"),
        ("R''", "is not a move"),
        ("R (U F", r"not closed \(character 3\)"),
        ("R U)", r"'\)' is not a move"),
        ("[R: U: F]", "not closed"),
        ("Error 8: Probe limit exceeded", "is not a move"),
        ("((R U)9999)9999", "limit of 10,000 turns"),
        pytest.param("(R)" + "9" * 5000, "limit of 10,000 turns", id="huge repeat"),
        pytest.param("(" * 999, "limit of 50", id="deep"),
        pytest.param("R " * 60_000, "limit of 100,000 characters", id="long"),
    ],
)
def test_bad_moves_are_pointed_at(typed, cause):
    with pytest.raises(InputError, match=cause):
        Moves.parse(typed)


@given(st.text("URFrMxw'23()[],:* /\n\u00b2\u0663?", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        moves = Moves.parse(text)
    except InputError as error:
        assert "character" in str(error)
    else:
        assert set(moves) <= set(MOVES)


def test_a_move_must_exist():
    with pytest.raises(InputError):
        Move("R", 4)
