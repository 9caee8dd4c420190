from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.text import Text

from cubebot.cube import MOVES, STANDARD_SCHEME, IllegalCube, Moves, State, read_cube
from cubebot.cube.geometry import compose, orientations
from cubebot.cube.net import net_markup
from cubebot.support import InputError

seeds = st.integers(0, 10**6)
cubes = seeds.map(lambda seed: State.random(Random(seed)))
CUBE = State.random(Random(1))
TEXT = str(CUBE)
BY_FACE = dict(zip("URFDLB", (TEXT[at : at + 9] for at in range(0, 54, 9)), strict=True))


def in_symbols(state, symbols):
    return [symbols["URFDLB".index(face)] for face in str(state)]


def repainted(**stickers):
    letters = list(str(State.solved()))
    for name, letter in stickers.items():
        letters[9 * "URFDLB".index(name[0]) + int(name[1]) - 1] = letter
    return "".join(letters)


@pytest.mark.parametrize("seed", range(10))
def test_kociembas_answers_solve_our_model(kociemba, seed):
    state = State.random(Random(seed))
    assert state.apply(kociemba.solve(str(state))).is_solved


@pytest.mark.parametrize(
    ("size", "moves", "counts"), [(3, MOVES, [18, 243, 3240]), (2, MOVES[:9], [9, 54, 321, 1847])], ids=["3x3", "2x2"]
)
def test_the_published_number_of_cubes_lies_at_each_distance(size, moves, counts):
    seen = edge = {State.solved(size)}
    for count in counts:
        edge = {state.apply([move]) for state in edge for move in moves} - seen
        seen = seen | edge
        assert len(edge) == count


@given(cubes, st.lists(st.sampled_from(MOVES), max_size=10).map(Moves))
def test_pieces_multiply_as_stickers_move(state, moves):
    assert State.from_pieces(state.pieces * State.solved().apply(moves).pieces) == state.apply(moves)
    assert State.from_pieces(state.pieces * state.pieces.inverse()).is_solved


def test_random_cubes_are_even_handed():
    rng = Random(0)
    drawn = [State.random(rng).pieces for _ in range(4800)]
    for slot in (0, -1):
        for places in (
            Counter((pieces.corners[slot], pieces.twists[slot]) for pieces in drawn),
            Counter((pieces.edges[slot], pieces.flips[slot]) for pieces in drawn),
        ):
            assert len(places) == 24
            assert sum((count - 200) ** 2 / 200 for count in places.values()) < 49.7  # chi-squared at p = 0.001


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.lower(),
        f' "{TEXT}"\r\n',
        " ".join(BY_FACE.values()),
        "\n".join(BY_FACE.values()) + "  # my cube",
        ", ".join(TEXT),
        str(list(TEXT)),
        "|".join(in_symbols(CUBE, "WRGYOB")),
        "".join(in_symbols(CUBE, "byrgwo")),
        "".join(in_symbols(CUBE, "012345")),
        "".join(in_symbols(CUBE, "#*+-.:")),
        "".join(in_symbols(CUBE, ["\u2b1c\ufe0f", *"\U0001f7e5\U0001f7e9\U0001f7e8\U0001f7e7\U0001f7e6"])),
        " ".join(STANDARD_SCHEME.paint(CUBE)),
        "\n".join(f"{face}: {BY_FACE[face]}" for face in "FBUDLR"),
    ],
)
def test_typed_forms(typed):
    assert State.parse(typed) == CUBE


def test_a_state_in_colours_tells_its_scheme():
    assert read_cube("".join(in_symbols(CUBE, "byrgwo"))).scheme["U"] == "blue"
    assert read_cube(" ".join(STANDARD_SCHEME.paint(CUBE))).scheme == STANDARD_SCHEME
    assert read_cube(TEXT).scheme is None


def test_a_pasted_net():
    net = """
              +-------+
              | W W G |
              | W W G |
              | W W G |
      +-------+-------+-------+-------+
      | O O O | G G Y | R R R | W B B |
      | O O O | G G Y | R R R | W B B |
      | O O O | G G Y | R R R | W B B |
      +-------+-------+-------+-------+
              | Y Y B |
              | Y Y B |
              | Y Y B |
              +-------+"""
    assert State.parse(net) == State.from_scramble("R")


@given(seeds, st.sampled_from([2, 3]))
def test_the_printed_net_reads_back(seed, size):
    state = State.random(Random(seed), size)
    assert State.parse(Text.from_markup(net_markup(STANDARD_SCHEME.paint(state))).plain) == state


def test_another_face_order_is_found_unless_one_is_asked_for():
    text = "".join(BY_FACE[face] for face in "ULFRBD")
    assert State.parse(text, order="ulfrbd") == State.parse(text) == CUBE
    with pytest.raises(IllegalCube, match="--order ULFRBD"):
        State.parse(text, order="URFDLB")
    with pytest.raises(IllegalCube, match="--order URFDLB"):
        State.parse(TEXT, order="ULFRBD")
    with pytest.raises(InputError, match="not a face order"):
        State.parse(TEXT, order="UUFRBD")


@given(st.lists(st.sampled_from(MOVES)).map(Moves), st.permutations("abcdef"))
def test_a_2x2_in_any_symbols_is_solved_by_undoing_its_scramble(moves, symbols):
    assert State.parse("".join(in_symbols(State.solved(2).apply(moves), symbols))).apply(moves.inverse()).is_solved


def test_a_2x2_is_solved_any_way_up():
    held = {"".join(compose(str(State.solved(2)), way)) for way in orientations(2)}
    assert len(held) == 24
    assert all(State(text).is_solved for text in held)


@pytest.mark.parametrize(
    ("text", "cause", "words"),
    [
        (TEXT[:-1], "length", "this has 53"),
        ("", "length", "this has 0"),
        (repainted(U1="R"), "count", r"10 of R, 8 of U.*\(U1 L1 B3\)"),
        (repainted(U1="X"), "count", "1 of X"),
        (repainted(U5="R", R1="U"), "centres", "centres must differ"),
        (repainted(F2="D", D2="F"), "no such piece", r"edge at up-front \(U8 F2\) reads U-D"),
        (repainted(R1="F", F3="R"), "no such piece", "corner at up-right-front"),
        (repainted(F2="R", R8="F"), "repeated piece", r"U-R edge is there twice: at up-right .* and at up-front"),
        (repainted(U9="F", R1="U", F3="R"), "twist", "twisted.* turn anticlockwise"),
        (repainted(U9="R", R1="F", F3="U"), "twist", "twisted.* turn clockwise"),
        ("BDUUUUULFRRRRRBDRDFFDBFDRDFFLLBDBLFBLFLULLUDUBFDUBLRRB", "twist", "corner is twisted"),
        (repainted(U8="F", F2="U"), "flip", "edge is flipped"),
        (repainted(F2="R", R2="F"), "swap", "pieces are swapped"),
        (repainted(U8="F", F2="U", U9="F", R1="U", F3="R"), "twist", "twisted.*flipped"),
        ("UUUFURRRFRFFDDDDLLLLBBBB", "twist", "twisted"),
    ],
)
def test_an_illegal_cube_is_refused_with_its_own_cause(text, cause, words):
    with pytest.raises(IllegalCube, match=words) as refusal:
        State.parse(text)
    assert refusal.value.cause == cause


def test_a_refusal_speaks_in_the_users_symbols():
    with pytest.raises(IllegalCube, match="reads W-Y") as refusal:
        State.parse("".join(in_symbols(repainted(F2="D", D2="F"), "WRGYOB")))
    assert refusal.value.stickers == (7, 19, 25, 28)


@given(cubes, st.integers(0, 53), st.integers(0, 53))
def test_a_cube_with_two_stickers_exchanged_is_refused_unless_it_can_be_solved(kociemba, state, first, second):
    letters = list(str(state))
    letters[first], letters[second] = letters[second], letters[first]
    try:
        changed = State.parse("".join(letters))
    except IllegalCube:
        assert letters[first] != letters[second]
    else:
        assert changed.apply(kociemba.solve(str(changed))).is_solved


def test_a_huge_text_is_refused():
    with pytest.raises(InputError, match="limit"):
        State.parse("U" * 20_000)
