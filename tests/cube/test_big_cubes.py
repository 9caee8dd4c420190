"""The 4x4 and the 5x5, against the magiccube package, which shares nothing with our model."""

from collections import Counter
from random import Random

import magiccube
import pytest

from cubebot.cube import FACES, IllegalCube, Moves, State, read_cube
from cubebot.cube.geometry import CORNER_STICKERS, inner_orbits
from cubebot.support import InputError


def scramble(rng, size):
    names = [
        *FACES,
        *"xyz",
        *(f"{count}{face}{wide}" for count in range(2, size) for face in FACES for wide in ("", "w")),
    ]
    names += [f"{face}w" for face in FACES] + list("MES") * (size % 2)
    return " ".join(rng.choice(names) + rng.choice(["", "'", "2"]) for _ in range(25))


def rotations_of(facelets, size):
    """The same cube under the 24 namings of its colours that a rotation gives."""
    for top in ("", "x", "x2", "x'", "z", "z'"):
        for spin in ("", "y", "y2", "y'"):
            held = magiccube.Cube(size)
            held.rotate(f"{top} {spin}".strip())
            yield facelets.translate(str.maketrans(held.get_kociemba_facelet_positions()[:: size * size], FACES))


@pytest.mark.parametrize("size", [4, 5])
def test_every_kind_of_move_turns_what_it_should(size):
    for seed in range(5):
        text, other = scramble(Random(seed), size), magiccube.Cube(size)
        other.rotate(text)
        assert State.from_scramble(text, size).facelets in rotations_of(other.get_kociemba_facelet_positions(), size)


def test_wide_moves_keep_their_layers():
    moves = Moves.parse("Rw U 2F' 3Rw2 r", size=4)
    assert str(moves) == "Rw U F Fw' L2 Rw"
    assert eval(repr(moves)) == moves != Moves.parse(str(moves))
    assert str(moves.inverse()[:2] + "Uw") == "Rw' L2 Uw"
    assert str(Moves.parse("Rw R L Rw R' U Uw", size=4).simplified()) == "Rw2 L U Uw"
    assert State.solved(4).apply("Rw U") == State.solved(4).apply(moves[:2])
    with pytest.raises(InputError, match="bigger cube than a 3x3"):
        State.solved(3).apply(moves)
    with pytest.raises(InputError, match="A 4x4 has no layer 5"):
        Moves.parse("5Rw", size=4)


@pytest.mark.parametrize(("size", "stickers"), [(2, []), (3, []), (4, [1, 2]), (5, [1, 1, 2])])
def test_orbits(size, stickers):
    assert [len(orbit[0]) for orbit in inner_orbits(size)] == stickers


def test_a_random_4x4_has_any_wing_in_any_slot():
    rng, (first, second) = Random(1), inner_orbits(4)[1][0]
    states = [State.random(rng, 4).facelets for _ in range(480)]
    counts = Counter(state[first] + state[second] for state in states)
    assert len(counts) == 24 and max(counts.values()) < 40


@pytest.mark.parametrize("size", [4, 5])
def test_colours_name_the_same_cube(size):
    state = State.random(3, size)
    assert read_cube(state.facelets.translate(str.maketrans(FACES, "WRGYOB"))).state == state
    assert read_cube("Rw U 3Fw2", size=size).state == State.from_scramble("Rw U 3Fw2", size)


def exchanged(facelets, cycle):
    letters = list(facelets)
    for here, there in zip(cycle, (*cycle[1:], cycle[0]), strict=True):
        letters[here] = facelets[there]
    return "".join(letters)


@pytest.mark.parametrize(
    ("cycle", "cause", "words"),
    [
        (CORNER_STICKERS[4][0], "twist", "A corner is twisted"),
        (inner_orbits(4)[1][0], "repeated piece", "edge piece is there twice, the same way round"),
        ((5, 17), "repeated piece", "There are 5 R centres"),
    ],
)
def test_an_impossible_4x4_is_refused_with_its_cause(cycle, cause, words):
    with pytest.raises(IllegalCube, match=words) as refusal:
        State(exchanged(State.solved(4).facelets, cycle))
    assert refusal.value.cause == cause


def test_a_6x6_is_refused_by_name():
    with pytest.raises(IllegalCube, match="it is a 6x6"):
        State.solved(6)
