import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubebot.support import InputError
from cubebot.vision import find_face, load_image
from cubebot.vision.face import Face
from cubebot.vision.finder.search import find_expected_face
from cubebot.vision.rendered import STYLES, Light, Pose, RenderedCamera, random_pose

PAINTS = [(40, 40, 200), (30, 130, 245), (50, 215, 225), (70, 170, 40), (190, 90, 20), (235, 235, 235)]


def scrambled(size=3, seed=0):
    return "".join(np.random.default_rng(seed).choice(list("URFDLB"), 6 * size * size))


def solved(size=3):
    return "".join(face * size * size for face in "URFDLB")


def assert_found(face, size, corners):
    assert face is not None
    assert face.size == size
    true = Face(size, corners).centres
    misses = np.linalg.norm(true[:, None] - face.centres, axis=2).min(1)
    assert misses.max() < 0.15 * np.linalg.norm(true[1] - true[0])


def drawn(edges, paints=PAINTS, gap=3):
    """A flat grid whose lines lie at these pixels, with no renderer involved."""
    picture = np.full((480, 640, 3), 110, np.uint8)
    picture[edges[0] : edges[-1], edges[0] : edges[-1]] = 15
    for row, column in np.ndindex(len(edges) - 1, len(edges) - 1):
        cell = np.s_[edges[row] + gap : edges[row + 1] - gap, edges[column] + gap : edges[column + 1] - gap]
        picture[cell] = paints[(row * 4 + column) % len(paints)]
    return picture


def square(low, high):
    return np.array([(low, low), (high, low), (high, high), (low, high)], float)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize("style", STYLES)
def test_faces_are_found_and_sized_in_any_pose_room_and_light(style, size):
    for seed in range(4):
        camera, rng = RenderedCamera(seed, style=style), np.random.default_rng([seed, size])
        pose = random_pose(rng, "F", tilt=30, spin=180)
        face = find_face(camera.picture(scrambled(size, seed), pose, held=seed % 2))
        assert_found(face, size, camera.outline(pose, "F"))


@pytest.mark.parametrize("style", STYLES)
def test_every_face_of_a_solved_cube(style):
    for seed, name in enumerate("URFDLB"):
        camera, pose = RenderedCamera(seed, style=style), Pose.facing(name, spin=12 * seed, yaw=10)
        assert_found(find_face(camera.picture(solved(), pose)), 3, camera.outline(pose, name))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("fill", "offset"),
    [(0.13, (9, -4)), (1.1, (0, 0)), (0.7, (0, 0.7))],
    ids=["far off in a corner", "filling the frame", "a row cut by the frame"],
)
def test_any_size_and_place(style, fill, offset):
    camera = RenderedCamera(3, style=style)
    pose = replace(Pose.facing("F", fill=fill), offset=offset, distance=40)
    assert_found(find_face(camera.picture(scrambled(), pose)), 3, camera.outline(pose, "F"))


@pytest.mark.parametrize(
    "light",
    [Light(exposure=0.05, noise=3), Light(exposure=3), Light(blur=4), Light(noise=15), Light(lamp=(0, 0, 9), glare=1)],
    ids=["dark", "blown out", "blurred", "noisy", "glare"],
)
def test_poor_pictures(light):
    for style in STYLES:
        camera, pose = RenderedCamera(5, style=style), Pose.facing("F", spin=8)
        assert_found(find_face(camera.picture(scrambled(), pose, light=light)), 3, camera.outline(pose, "F"))


@pytest.mark.parametrize("centres", ["off", "shafts"])
def test_centres_without_caps(centres):
    camera, pose = RenderedCamera(2, centres=centres), Pose.facing("F", pitch=8)
    assert_found(find_face(camera.picture(scrambled(), pose)), 3, camera.outline(pose, "F"))


@pytest.mark.parametrize("cover", [(120, 150, 205), (15, 15, 15)], ids=["finger", "black"])
def test_any_one_sticker_may_be_covered(cover):
    for spot in Face(3, square(90, 390)).centres.astype(int).tolist():
        assert_found(find_face(cv2.circle(drawn([90, 190, 290, 390]), spot, 52, cover, -1)), 3, square(90, 390))


def test_a_face_with_no_seams_is_known_by_the_holes_between_its_pieces():
    picture = drawn([90, 190, 290, 390], PAINTS[:1], gap=0)
    for x, y in square(190, 290):
        cv2.fillConvexPoly(picture, np.int32([(x - 14, y), (x, y - 14), (x + 14, y), (x, y + 14)]), (15, 15, 15))
    assert_found(find_face(picture), 3, square(90, 390))


def test_a_plain_square_is_no_face():
    assert find_face(drawn([90, 390], PAINTS[:1], gap=0)) is None


@pytest.mark.parametrize("edges", [[60, 155, 230, 305, 400], [60, 135, 195, 255, 315, 390]])
def test_a_big_cube_with_wide_outer_layers_is_never_a_smaller_one(edges):
    assert find_face(drawn(edges)).size == len(edges) - 1
    assert find_face(drawn(edges), 3) is None
    assert find_face(drawn(edges), 2) is None


def test_tiles_are_no_face_and_do_not_hide_one():
    wall = drawn(list(range(0, 481, 40)), PAINTS[-1:])
    assert find_face(wall) is None
    wall[130:310, 130:310] = drawn([130, 190, 250, 310])[130:310, 130:310]
    assert_found(find_face(wall), 3, square(130, 310))


@pytest.mark.parametrize("paint", [PAINTS[0], PAINTS[-1]])
def test_a_plain_grid_is_a_solved_face_only_where_it_ends(paint):
    assert_found(find_face(drawn([120, 180, 240, 300], [paint])), 3, square(120, 300))
    assert find_face(drawn(list(range(0, 481, 60)), [paint])) is None


def test_a_cube_that_lines_up_with_the_tiles_behind_it_is_found():
    wall = drawn(list(range(0, 481, 60)), [(150, 170, 190)])
    wall[120:300, 120:300] = drawn([120, 180, 240, 300])[120:300, 120:300]
    assert_found(find_face(wall), 3, square(120, 300))


def test_a_big_face_of_mostly_one_colour_is_no_wall_with_a_cube_before_it():
    picture = drawn(list(range(60, 361, 60)), PAINTS[3:4])
    picture[120:300, 120:300] = drawn([120, 180, 240, 300])[120:300, 120:300]
    assert_found(find_face(picture), 5, square(60, 360))


def test_a_face_that_is_expected_needs_less_proof_but_still_some():
    elsewhere = [Face(3, square(100, 400))]
    lost = cv2.line(drawn([90, 190, 290, 390]), (140, 140), (340, 340), (15, 15, 15), 55)  # a cable across it
    assert find_face(lost, 3) is None
    assert_found(find_expected_face(lost, 3, elsewhere), 3, square(90, 390))
    assert find_expected_face(np.full_like(lost, 110), 3, elsewhere) is None


def test_empty_rooms_hold_no_face():
    assert [find_face(RenderedCamera(seed).room) for seed in range(12)] == [None] * 12


@pytest.mark.parametrize("style", STYLES)
def test_a_half_turned_layer_is_no_good_face_but_a_loose_one_is(style):
    camera, pose = RenderedCamera(1, style=style), Pose.facing("F")
    for layer, degrees in (("R", 20), ("U", 45), ("L", -45), ("D", 70)):
        face = find_face(camera.picture(scrambled(), pose, turned={layer: degrees}))
        assert face is None or face.score < 0.9
    assert find_face(camera.picture(scrambled(), pose, turned={"R": 3})).score > 0.9


@pytest.mark.parametrize("spin", [-40, 0, 40, 90, 200])
def test_corners_run_clockwise_from_the_top_left_as_shown(spin):
    camera, pose = RenderedCamera(0), Pose.facing("F", spin=spin)
    expected = np.roll(camera.outline(pose, "F"), round(spin / 90), 0)
    assert np.abs(find_face(camera.picture(scrambled(), pose)).corners - expected).max() < 6


@pytest.mark.parametrize("scale", [0.2, 1, 6.3])
def test_a_face_flattens_to_its_stickers_at_any_resolution(scale):
    picture = cv2.resize(drawn([90, 190, 290, 390]), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    face = find_face(picture)
    assert_found(face, 3, square(90, 390) * scale)
    middles = face.flatten(picture, 30)[5::10, 5::10].tolist()
    assert middles == [[list(PAINTS[(row * 4 + column) % 6]) for column in range(3)] for row in range(3)]


def test_near_keeps_to_the_face_it_follows_and_searches_on_when_that_has_gone():
    picture = drawn([20, 80, 140, 200])
    picture[240:420, 240:420] = picture[20:200, 20:200]
    for corners in (square(20, 200), square(240, 420)):
        assert_found(find_face(picture, near=Face(3, corners + 5)), 3, corners)
    assert_found(find_face(drawn([20, 80, 140, 200]), near=Face(2, square(300, 900))), 3, square(20, 200))


@settings(max_examples=25)
@given(st.integers(1, 900), st.integers(1, 900), st.integers(1, 40), st.integers(0, 2**32))
def test_pictures_of_any_shape_and_content_are_searched_without_a_fault(height, width, blocks, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (blocks, blocks, 3), np.uint8)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        face = find_face(cv2.resize(noise, (width, height), interpolation=cv2.INTER_NEAREST))
    assert face is None or (np.isfinite(face.corners).all() and 0.5 <= face.score <= 1)


@pytest.mark.parametrize("picture", [None, np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), "u1")])
def test_what_is_not_a_picture_is_refused(picture):
    with pytest.raises(InputError, match="BGR"):
        find_face(picture)


@pytest.mark.parametrize("folder", ["faces", "negatives", "wrong-size"])
def test_real_photos(shared, folder):
    folder = shared / "photos" / folder
    for name, truth in json.loads((folder / "truth.json").read_text()).items():
        face = find_face(load_image(folder / name))
        assert (face and face.size) == (3 if "colours" in truth else truth.get("size")), name
