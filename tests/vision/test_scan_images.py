import json
from random import Random

import cv2
import numpy as np
import pytest

from cubebot.cube import FACES, State
from cubebot.support import InputError
from cubebot.vision import render_faces, scan_images
from cubebot.vision.rendered import STYLES, Pose, RenderedCamera

NEAR = State.from_scramble("R")  # its faces fit together in more than one way, so only names make it sure


@pytest.fixture(scope="module")
def photos():
    """Face on, as a glimpse of a second face would settle the tie."""
    camera = RenderedCamera(1, style="black")
    return [camera.picture(NEAR, Pose.facing(face)) for face in FACES]


def save(folder, photos, names):
    for photo, name in zip(photos, names, strict=True):
        (folder / f"{name}.png").write_bytes(cv2.imencode(".png", photo)[1].tobytes())
    return folder


@pytest.mark.parametrize("style", STYLES)
def test_rendered_photos_are_read_in_any_order_and_rotation(style):
    state = State.random(Random(style))
    photos = render_faces(state, seed=len(style), style=style)
    scan = scan_images(np.rot90(photo, turns) for turns, photo in enumerate(reversed(photos)))
    assert (scan.state, scan.sure) == (state, True)


@pytest.mark.parametrize(
    "names",
    [
        "URFDLB",
        ["1 Top", "2 right", "3_FRONT", "bottom-4", "côté left", "myBack"],
        [f"cube-b-side-{face}" for face in FACES],
    ],
)
def test_file_names_settle_a_tie(tmp_path, photos, names):
    scan = scan_images(save(tmp_path, photos, names))
    assert (scan.state, scan.sure) == (NEAR, True)


@pytest.mark.parametrize("names", ["123456", "abcdef"])
def test_bare_order_does_not(tmp_path, photos, names):
    scan = scan_images(save(tmp_path, photos, names))
    assert not scan.sure
    assert NEAR in scan.candidates


def test_glare_on_orange_does_not_exchange_its_name_with_red_and_so_invent_a_mirror():
    state, rng = State.random(Random(422)), np.random.default_rng(422)
    scan = scan_images(np.rot90(photo, rng.integers(4)) for photo in render_faces(state, seed=422, style="stickerless"))
    assert (scan.state, scan.mirrored) == (state, False)


@pytest.mark.parametrize(("seed", "style"), [(1439, "stickerless"), (1977, "black")], ids=["clipping", "glare"])
def test_cubes_in_harsh_light_are_read(seed, style):
    state = State.random(Random(seed))
    scan = scan_images(render_faces(state, seed=seed, style=style))
    assert (scan.state, scan.sure) == (state, True)


def test_a_cube_with_its_caps_off_is_read_from_named_photos(tmp_path):
    state = State.random(Random(4))
    scan = scan_images(save(tmp_path, render_faces(state, seed=4, centres="off"), FACES))
    assert (scan.state, scan.sure) == (state, True)


def test_a_picture_without_a_face_is_named(tmp_path, photos):
    blank = np.full_like(photos[0], 120)
    scan = scan_images(save(tmp_path, [*photos[:5], blank], FACES))
    assert (scan.state, scan.missing) == (None, ("B",))
    assert "B.png" in scan.problem
    assert "blue centre" in scan.problem


def test_what_cannot_be_scanned_is_refused_with_its_cause(photos):
    for pictures, words in (
        ([cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY) for photo in photos], "no colour"),
        (render_faces("".join(Random(0).choices(FACES, k=216)), style="black"), "6x6"),
        (np.zeros((48, 64, 3), np.uint8), "No face"),
        ([], "No face"),
        ([photos[0] / 255], "uint8"),
        ([None], "not a picture"),
        ([photos[0]] * 61, "more than 60"),
    ):
        with pytest.raises(InputError, match=words):
            scan_images(pictures)


@pytest.mark.parametrize(
    "name", ["dwalton-a01", "dwalton-a10", "cubiemoves-0", "lazycube-2", "rcube-1", "dwalton-2x2-c04"]
)
def test_real_photos(shared, name):
    folder = shared / "photos" / "sets" / name
    scan = scan_images(folder)
    assert (str(scan.state), scan.sure) == (json.loads((folder / "truth.json").read_text())["facelets"], True)


def test_a_real_twisted_corner_is_reported(shared):
    scan = scan_images(shared / "photos" / "unsolvable" / "cubiemoves-1")
    assert scan.impossible
    assert "corner is twisted" in scan.problem
