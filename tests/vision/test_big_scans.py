"""Reading a 4x4, which has no fixed centres to place its faces by, and a 5x5."""

from itertools import permutations

import numpy as np
import pytest

from cubebot.cube import STANDARD_SCHEME, State
from cubebot.cube.geometry import CORNER_STICKERS, inner_orbits, orientations, sticker_name
from cubebot.cube.scheme import DISPLAY_RGB
from cubebot.support import InputError
from cubebot.vision import Reading, render_faces, scan_images, scan_readings, scan_rgb
from cubebot.vision.classifier.inner_pieces import fill_inner_slots, inner_rivals
from cubebot.vision.live import LiveScan
from cubebot.vision.rendered import RenderedCamera, corner_poses, render_tumble

CUBE = State.random(1, 4)
CENTRES, WINGS = inner_orbits(4)


def shows(scan, state):
    colours = np.array(STANDARD_SCHEME.paint(state))
    return any(tuple(colours[list(way)]) == scan.colours for way in orientations(state.size))


def sensed(state, hidden=()):
    return [None if at in hidden else DISPLAY_RGB[colour] for at, colour in enumerate(STANDARD_SCHEME.paint(state))]


def unnamed(rgb):
    return [Reading.from_rgb(rgb[first : first + 16]) for first in range(0, 96, 16)]


@pytest.mark.parametrize("size", [4, 5])
def test_photos_in_any_order_and_rotation(size):
    state, rng = State.random(2, size), np.random.default_rng(0)
    photos = render_faces(state, seed=1, style="stickerless")
    scan = scan_images([np.rot90(photos[at], rng.integers(4)) for at in rng.permutation(6)])
    assert scan.sure and shows(scan, state)


def test_two_corner_views():
    camera = RenderedCamera(2, style="black")
    scan = scan_images([camera.picture(CUBE, pose) for pose in corner_poses(np.random.default_rng(2))])
    assert scan.sure and shows(scan, CUBE)


def test_the_live_scan_reads_it_as_it_tumbles():
    live, state = LiveScan(), State.random(0, 4)
    for frame, picture in enumerate(render_tumble(RenderedCamera(0, style="black"), state, seconds=8, step=3)):
        if live.feed(picture, frame / 10).done:
            break
    assert live.scan.sure and shows(live.scan, state)


def test_plain_faces_with_faint_seams_are_found_once_their_size_is_known():
    scan = scan_images(render_faces(State.solved(4), seed=8, style="stickerless"))
    assert scan.sure and scan.state.is_solved


def test_mirrored_faces_give_the_true_cube():
    scan = scan_readings(unnamed(np.reshape(sensed(CUBE), (24, 4, 3))[:, ::-1].reshape(96, 3)))
    assert scan.sure and scan.mirrored and shows(scan, CUBE)


def test_a_hidden_wing_and_one_hidden_centre_are_worked_out():
    """Both are white. One of another colour could change places with a white one, as glare makes any look so."""
    hidden = [next(slot[0] for slot in orbit if CUBE.facelets[slot[0]] == "U") for orbit in (WINGS, CENTRES)]
    scan = scan_rgb(sensed(CUBE, hidden))
    assert scan.sure and scan.state == CUBE
    assert set(scan.inferred) == {sticker_name(at, 4) for at in hidden}


def test_two_hidden_centres_are_in_doubt_until_they_are_set():
    first, *others = (at for (at,) in CENTRES)
    second = next(at for at in others if at > 16 and CUBE.facelets[at] != CUBE.facelets[first])
    scan = scan_rgb(sensed(CUBE, [first, second]))
    assert not scan.sure and {sticker_name(first, 4), sticker_name(second, 4)} <= set(scan.doubtful)
    mended = scan.corrected({sticker_name(at, 4): STANDARD_SCHEME.paint(CUBE)[at] for at in (first, second)})
    assert mended.sure and mended.state == CUBE


def test_a_solved_cube_is_sure():
    scan = scan_readings(unnamed(sensed(State.solved(4))))
    assert scan.sure and scan.state.is_solved


def test_centres_that_no_edge_turns_upright_are_a_tie_unless_the_faces_are_named():
    letters = list(State.solved(4).facelets)
    letters[5], letters[37] = letters[37], letters[5]
    state = State("".join(letters))
    scan = scan_readings(unnamed(sensed(state)))
    assert not scan.sure and len(scan.candidates) > 1
    named = scan_rgb(sensed(state))
    assert named.sure and named.state == state


@pytest.mark.parametrize("turn", ["R", "Rw", "2U"])
def test_a_turn_between_the_pictures_is_never_sure(turn):
    assert not scan_readings(unnamed(sensed(CUBE)[:48] + sensed(CUBE.apply(turn))[48:])).sure


@pytest.mark.parametrize(("piece", "words"), [(CORNER_STICKERS[4][0], "twisted"), (WINGS[3], "twice")])
def test_a_piece_turned_in_its_place_is_not_mended(piece, words):
    rgb = np.array(sensed(CUBE))
    rgb[list(piece)] = rgb[np.roll(piece, 1)]
    scan = scan_readings(unnamed(rgb))
    assert scan.impossible and words in scan.problem


def test_faces_of_two_sizes_are_refused_by_name():
    with pytest.raises(InputError, match="of a 3x3 and some of a 4x4"):
        scan_readings([Reading.from_rgb([(9, 9, 9)] * count) for count in (9, 16)])


def test_the_nearest_rival_is_the_second_best_of_all_orders():
    """Four wings are unclear, so their 24 orders can be tried in full."""
    solved, open_slots = np.arange(6).repeat(16), np.array(WINGS[:24:6])
    costs = 50.0 * (solved[:, None] != np.arange(6))
    costs[open_slots] = np.random.default_rng(0).uniform(0, 3, (4, 2, 6))
    best, second, *_ = sorted(
        costs[open_slots, solved[order]].sum() for order in map(np.array, permutations(open_slots))
    )

    homes = solved[None].copy()
    fill_inner_slots(homes, costs[None], 4)
    assert costs[np.arange(96), homes[0]].sum() == pytest.approx(best)
    assert min(extra for _, extra in inner_rivals(homes[0], costs, 4)) == pytest.approx(second - best)
