from dataclasses import replace
from random import Random

import numpy as np
import pytest

from cubebot.cube import COLOURS, FACES, STANDARD_SCHEME, Scheme, State
from cubebot.cube.geometry import CORNER_STICKERS, EDGE_STICKERS, orientations, sticker_name
from cubebot.support import InputError
from cubebot.vision import Reading, scan_readings, scan_rgb

CUBE = State.random(Random(1))
JAPANESE = Scheme(("white", "red", "green", "blue", "orange", "yellow"))
SKIN = (220, 165, 135)


def cycled(state, stickers):
    letters = list(str(state))
    for to, letter in zip(stickers, np.roll([letters[at] for at in stickers], 1), strict=True):
        letters[to] = letter
    return "".join(letters)


@pytest.mark.parametrize("seed", range(6))
def test_faces_in_any_order_and_rotation_come_out_white_up_and_green_front(sense, show, seed):
    state, mirrored = State.random(Random(seed)), seed % 2 == 1
    scan = scan_readings(show(sense(state, seed), seed, mirrored))
    assert (scan.state, scan.sure, scan.mirrored, scan.doubtful) == (state, True, mirrored, ())
    assert scan.colours == STANDARD_SCHEME.paint(state)
    assert any("mirrored" in note for note in scan.notes) == mirrored


def test_placements_say_where_each_sticker_shown_lies_in_the_net(sense, show):
    rgb = sense(CUBE)
    scan = scan_readings(show(rgb, 3, mirrored=True))
    for reading, placement in zip(scan.readings, scan.placements, strict=True):
        assert np.array_equal(reading.rgb, [rgb[sticker] for sticker in placement.stickers])
        assert {FACES[sticker // 9] for sticker in placement.stickers} == {placement.face}


@pytest.mark.parametrize("mirrored", [False, True])
def test_names_say_how_the_cube_is_held(sense, show, mirrored):
    held = Scheme(("yellow", "blue", "orange", "white", "green", "red"))
    scan = scan_readings(show(sense(CUBE, scheme=held), mirrored=mirrored))
    assert (scan.state, scan.scheme, scan.sure, scan.mirrored) == (CUBE, held, True, mirrored)


def test_names_that_do_not_fit_are_ignored(sense, show):
    scan = scan_readings(replace(each, name=name) for each, name in zip(show(sense(CUBE)), "RUFDLB", strict=True))
    assert (scan.state, scan.sure) == (CUBE, True)
    assert "names were ignored" in scan.notes[0]


def test_another_scheme_is_taken_as_not_mirrored_unless_told(sense, show):
    scan = scan_readings(show(sense(CUBE, scheme=JAPANESE), 1))
    assert (scan.state, scan.scheme, scan.sure) == (CUBE, JAPANESE, True)
    assert "not mirrored" in scan.notes[0]
    told = scan_readings(show(sense(CUBE, scheme=JAPANESE), 1, mirrored=True), mirror=True)
    assert (told.state, told.scheme, told.sure) == (CUBE, JAPANESE, True)


def test_mirror_no_reads_the_mirror_image_of_the_standard_scheme(sense, show):
    scheme = Scheme(("white", "orange", "green", "yellow", "red", "blue"))
    scan = scan_readings(show(sense(CUBE, scheme=scheme), 1), mirror=False)
    assert (scan.state, scan.scheme, scan.sure) == (CUBE, scheme, True)


@pytest.mark.parametrize(
    "paints",
    [
        {"red": (225, 30, 120), "orange": (245, 60, 40), "yellow": (200, 240, 40)},
        {"red": (115, 20, 20), "orange": (225, 95, 90)},
        {"white": (25, 25, 28)},
        {"orange": (120, 50, 160)},
    ],
    ids=["neon", "salmon", "black for white", "purple for orange"],
)
def test_no_colour_has_a_fixed_range(sense, paints):
    scan = scan_rgb(sense(CUBE, paints=paints))
    assert (scan.state, scan.sure) == (CUBE, True)


@pytest.mark.parametrize("scale", [1 / 255, 0.2, 257])
def test_a_sensor_may_have_any_scale(sense, scale):
    scan = scan_rgb(np.array(sense(CUBE)) * scale)
    assert (scan.state, scan.sure) == (CUBE, True)


@pytest.mark.parametrize("gain", [1.3, 1.6])
def test_clipped_channels_do_not_hide_a_colour(sense, show, gain):
    scan = scan_readings(show((np.array(sense(CUBE)) * gain).clip(max=255), 1))
    assert (scan.state, scan.sure, scan.mirrored) == (CUBE, True, False)


def test_a_2x2_is_read(sense, show):
    state = State.random(Random(2), 2)
    assert scan_rgb(sense(state)).state == state
    scan = scan_readings(show(sense(state), 5))
    assert scan.sure
    assert str(scan.state) in {"".join(str(state)[at] for at in hold) for hold in orientations(2)}


def test_a_solved_cube_is_sure_however_it_is_shown(sense, show):
    scan = scan_readings(show(sense(State.solved()), 2))
    assert (scan.state, scan.sure) == (State.solved(), True)


def test_a_tie_gives_its_candidates_and_is_settled_by_names_or_a_correction(sense, show):
    state = State.from_scramble("R")
    readings = show(sense(state))
    assert scan_readings(readings).sure
    tie = scan_readings(replace(reading, name=None) for reading in readings)
    assert (tie.sure, tie.retake) == (False, None)
    assert state in tie.candidates
    for candidate in tie.candidates:
        colours = STANDARD_SCHEME.paint(candidate)
        settled = tie.corrected({sticker_name(at, 3): colours[at] for at in (0, 2, 18, 20)})
        assert (settled.state, settled.sure) == (candidate, True)


@pytest.mark.parametrize("cover", [SKIN, (255, 255, 255), (10, 10, 10), None])
def test_a_covered_sticker_is_inferred(sense, show, cover):
    rgb, at = sense(CUBE), str(CUBE).index("B")
    rgb[at] = cover
    scan = scan_readings(show(rgb, 4))
    assert (scan.state, scan.sure, scan.inferred) == (CUBE, True, (sticker_name(at, 3),))


def unclear_edges(rgb):
    """Three edges of the solved cube that differ only on top lose their other stickers, so they could be cycled."""
    return [None if at in (10, 19, 37) else each for at, each in enumerate(rgb)]


def test_doubt_names_its_stickers_and_a_retake_or_a_correction_ends_it(sense, show):
    rgb = sense(State.solved())
    scan = scan_rgb(unclear_edges(rgb))
    assert (scan.sure, scan.doubtful, len(scan.candidates)) == (False, ("R2", "F2", "L2"), 3)
    assert f"show the {scan.scheme[scan.retake]} centre again" in scan.problem
    retaken = scan
    for left_in_doubt in (2, 0):  # the last two edges could still have been swapped by hand
        retaken = scan_readings([*retaken.readings, show(sense(State.solved(), 1))[FACES.index(retaken.retake)]])
        assert len(retaken.doubtful) == left_in_doubt
    assert (retaken.state, retaken.sure) == (State.solved(), True)
    assert scan.corrected({"F2": "green", "R2": "red"}).sure  # as they were guessed, which settles the third
    begun = scan.corrected({"f2": "Red"})
    assert ([begun.colours[at] for at in (10, 19, 37)], begun.sure) == (["red", "red", "orange"], False)
    fixed = begun.corrected({"R2": "orange", "L2": "green"})
    assert fixed.sure
    assert [fixed.colours[at] for at in (10, 19, 37)] == ["orange", "red", "green"]
    assert scan_readings(fixed.readings).state == fixed.state


def test_a_correction_is_obeyed_even_when_it_is_wrong(sense):
    wrong = next(colour for colour in COLOURS if colour != STANDARD_SCHEME[str(CUBE)[2]])
    scan = scan_rgb(sense(CUBE), corrections={"U3": wrong})
    assert (scan.colours[2], scan.sure) == (wrong, False)


@pytest.mark.parametrize(
    ("letters", "words"),
    [
        (cycled(CUBE, CORNER_STICKERS[3][2]), "corner is twisted"),
        (cycled(CUBE, EDGE_STICKERS[5]), "edge is flipped"),
        (cycled(cycled(CUBE, (5, 7)), (10, 19)), "pieces are swapped"),
        (cycled(State.solved(), (0, 22 + 1)), "does not exist"),
        (cycled(State.random(Random(3), 2), CORNER_STICKERS[2][0]), "corner is twisted"),
    ],
)
def test_an_impossible_cube_is_never_bent_into_a_legal_one(sense, letters, words):
    scan = scan_rgb(sense(letters))
    assert (scan.impossible, scan.sure, scan.state) == (True, False, None)
    assert words in scan.problem
    assert scan.colours == STANDARD_SCHEME.paint(letters)


@pytest.mark.parametrize("seed", range(8))
def test_nothing_unclear_or_impossible_is_sure_and_wrong(sense, show, seed):
    rng, state = Random(seed), State.random(Random(seed))
    rgb = sense(state, seed, paints={"red": (200, 50, 35), "orange": (215, 66, 35)}, noise=7)
    for at in rng.sample(range(54), seed):
        rgb[at] = SKIN
    scan = scan_readings(show(rgb, seed))
    assert not scan.sure or scan.state == state
    swapped = cycled(state, [rng.choice([at for at in range(54) if str(state)[at] == face]) for face in "RL"])
    assert not scan_readings(show(sense(swapped, seed), seed)).sure


@pytest.mark.parametrize("count", [1, 3, 5])
def test_fewer_faces_get_their_colours_and_the_missing_are_named(sense, show, count):
    scan = scan_readings(replace(reading, name=None) for reading in show(sense(CUBE))[:count])
    assert (scan.state, scan.sure, scan.impossible, scan.missing) == (None, False, False, tuple(FACES[count:]))
    assert scan.colours == STANDARD_SCHEME.paint(CUBE)[: 9 * count] + (None,) * (54 - 9 * count)
    assert "blue centre" in scan.problem


@pytest.mark.parametrize("state", [CUBE, State.solved()])
def test_a_face_shown_twice_in_place_of_another_is_named(sense, show, state):
    readings = show(sense(state))
    readings[4] = show(sense(state, 1))[1]
    scan = scan_readings(replace(each, name=None, source=f"{at}.jpg") for at, each in enumerate(readings))
    assert scan.missing == ("L",)
    assert "same face is in 1.jpg and 4.jpg" in scan.problem
    assert "orange centre" in scan.problem


def test_repeats_are_merged_and_a_strange_face_is_named(sense, show):
    readings = show(sense(CUBE), 1) + show(sense(CUBE, 1), 2)[:3]
    scan = scan_readings(readings)
    assert (scan.state, scan.sure) == (CUBE, True)
    stranger = replace(show(sense(State.random(Random(9))), 1)[0], source="other.jpg")
    scan = scan_readings([stranger, *readings])
    assert (scan.state, scan.sure, scan.placements[0]) == (CUBE, False, None)
    assert "other.jpg" in scan.problem


@pytest.mark.parametrize("centre", [None, (30, 30, 30)])
@pytest.mark.parametrize("state", [CUBE, State.solved(), State.from_scramble("R U")])
def test_a_cube_without_centres_is_read_from_named_faces(sense, show, state, centre):
    readings = show([centre if at % 9 == 4 else each for at, each in enumerate(sense(state))])
    for fixed in (False, True):
        scan = scan_readings(replace(reading, fixed=fixed) for reading in readings)
        assert (scan.state, scan.sure) == (state, True)
        assert "centres were not seen" in scan.notes[0]


def test_without_centres_or_names_the_hold_is_open(sense, show):
    scan = scan_readings(show([None if at % 9 == 4 else each for at, each in enumerate(sense(CUBE))], 1))
    assert (scan.sure, scan.retake) == (False, None)
    assert CUBE in scan.candidates


def test_a_cube_without_centres_that_is_held_another_way_is_not_called_impossible(sense, show):
    rgb = sense(CUBE, scheme=Scheme(("white", "blue", "red", "yellow", "green", "orange")))
    scan = scan_readings(show([None if at % 9 == 4 else each for at, each in enumerate(rgb)]))
    assert (scan.sure, scan.impossible) == (False, False)
    settled = scan.corrected({"U5": "white", "F5": "red"})
    assert (settled.state, settled.sure) == (CUBE, True)


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_never_a_sure_cube(seed):
    assert not scan_rgb(np.random.default_rng(seed).integers(0, 256, (24 if seed else 54, 3))).sure


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda rgb: scan_rgb(rgb[:50]), "Got 50 readings"),
        (lambda rgb: scan_rgb([(1, 2), *rgb[1:]]), "three numbers"),
        (lambda rgb: scan_rgb([(1, 2, float("nan")), *rgb[1:]]), "three numbers"),
        (lambda rgb: scan_rgb([(-1, 2, 3), *rgb[1:]]), "three numbers"),
        (lambda rgb: scan_rgb([(0, 0, 0)] * 54), "no colour"),
        (lambda rgb: scan_rgb([None] * 54), "no colour"),
        (lambda rgb: scan_rgb(rgb, corrections={"U10": "red"}), "U1 to B9"),
        (lambda rgb: scan_rgb(rgb, corrections={"U1": "pink"}), "not a colour"),
        (lambda rgb: scan_readings([Reading.from_rgb(rgb[:9], "U")], corrections={"R1": "red"}), "not been seen"),
        (lambda rgb: scan_readings([]), "from 1 to 60"),
        (lambda rgb: scan_readings([Reading.from_rgb(rgb[:9]), Reading.from_rgb(rgb[:4])]), "one cube"),
        (lambda rgb: Reading.from_rgb(rgb[:9], "top"), "not a face"),
    ],
)
def test_bad_input_is_explained(sense, call, words):
    with pytest.raises(InputError, match=words):
        call(sense(CUBE))
