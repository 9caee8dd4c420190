"""A person's work on the Scan and Check steps is never overruled or lost. These go through the page's routes."""

import io
import re
import zipfile
from random import Random

import cv2
import numpy as np
import pytest
from PIL import Image

from cubebot.cube import FACES, STANDARD_SCHEME, State
from cubebot.vision import render_faces
from cubebot.vision.rendered import RenderedCamera, corner_poses

CUBE, OTHER, POCKET = State.random(Random(5)), State.random(Random(6)), State.random(Random(12), 2)
STICKER_NAME = re.compile(r"\b[URFDLB]\d\b")


def painted(state):
    return list(STANDARD_SCHEME.paint(state))


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def photos_of(stickers, prefix=""):
    return [(f"{prefix}{at}.jpg", jpeg(each)) for at, each in enumerate(render_faces(stickers, seed=3, style="black"))]


def upload(client, files):
    client.do("scan/start", source="photos", files=len(files))
    for name, data in files:
        client.do(f"scan/photo?name={name}", data)
    return client.do("scan/read")["cube"]


def paint(client, sticker, colour):
    return client.do("cube/paint", sticker=sticker, colour=colour)["cube"]


def changes(before, after):
    return [at for at, colour in enumerate(before["colours"]) if after["colours"][at] != colour]


def names(cube):
    return [photo["name"] for photo in cube["photos"]]


@pytest.fixture(scope="module")
def photos():
    return photos_of(CUBE)


@pytest.fixture(scope="module")
def peeled():
    """Photos of a cube with two stickers stuck back in each other's places."""
    letters = list(str(CUBE))
    letters[1], letters[37] = letters[37], letters[1]
    return photos_of("".join(letters))


@pytest.fixture
def real(shared):
    """A set of real photos, renamed and shuffled."""

    def files(name):
        paths = sorted(path for path in (shared / "photos/sets" / name).iterdir() if path.suffix != ".json")
        Random(1).shuffle(paths)
        return [(f"IMG_{at}{path.suffix}", path.read_bytes()) for at, path in enumerate(paths)]

    return files


@pytest.mark.parametrize(
    ("name", "sticker", "colour"), [("rcube-1", 1, "blue"), ("rcube-1", 4, "yellow"), ("rcube-solved", 0, "red")]
)
def test_painting_a_real_scan_changes_that_sticker_alone_and_can_be_painted_back(serve, real, name, sticker, colour):
    client = serve()
    before = upload(client, real(name))
    after = paint(client, sticker, colour)
    assert (changes(before, after), after["colours"][sticker], after["ready"]) == ([sticker], colour, False)
    assert sticker in after["faulty"]
    back = paint(client, sticker, before["colours"][sticker])
    assert (changes(before, back), back["ready"]) == ([], before["ready"])


def test_a_real_sticker_that_is_confirmed_loses_its_doubt(serve, real):
    client = serve()
    before = upload(client, real("dwalton-c01"))
    for sticker in {4, *before["doubtful"]}:
        after = paint(client, sticker, before["colours"][sticker])
        assert (changes(before, after), sticker in after["doubtful"]) == ([], False)
    assert (after["colours"][4], after["ready"]) == ("white", True)


def test_a_real_face_that_is_retaken_and_painted_as_it_was_gives_the_same_cube(serve, real):
    client, red = serve(), list(range(9, 18))
    before = upload(client, real("rcube-1"))
    assert changes(before, client.do("scan/retake", face="R")["cube"]) == red
    for sticker in red:
        after = paint(client, sticker, before["colours"][sticker])
    assert (changes(before, after), after["ready"]) == ([], True)


@pytest.mark.parametrize("name", ["dwalton-2x2-b01", "dwalton-2x2-c02"])
def test_the_advice_on_a_real_2x2_can_be_followed_on_the_page(serve, real, name):
    client = serve()
    cube = upload(client, real(name))
    assert not re.search(r"(?i)say wh|name the|--", cube["problem"]) and not STICKER_NAME.search(cube["problem"])
    assert cube["ready"] or cube["can_accept"]
    assert bool(cube["candidates"]) == ("choose" in cube["problem"])
    assert client.do("cube/accept", candidate=0 if cube["candidates"] else None)["cube"]["ready"]


def test_the_retake_of_a_2x2_blanks_that_face_and_shows_it_as_it_was(serve):
    client, files = serve(), photos_of(POCKET)
    upload(client, files)
    before = client.do("cube/accept", candidate=None)["cube"]
    blank = client.do("scan/retake", face="U")["cube"]
    assert changes(before, blank) == [0, 1, 2, 3]
    assert blank["awaited"] == [{"label": "Up face", "first": 0, "colours": before["colours"][:4]}]
    after = upload(client, [file for file in files if file[0] not in names(blank)])
    assert (changes(before, after), after["awaited"], after["ready"]) == ([], [], True)


@pytest.mark.parametrize("sticker", [1, 4], ids=["edge", "centre"])
def test_a_camera_retakes_one_face_whatever_was_painted_on_another(serve, film, photos, sticker):
    client = serve(source=film(CUBE, faces="FF", lingers=[2]))
    upload(client, photos)
    corrected = paint(client, sticker, next(colour for colour in painted(CUBE) if colour != painted(CUBE)[sticker]))
    client.do("scan/retake", face="F")
    client.do("scan/start", source="host")
    after = client.until(lambda view: not view["camera"])["cube"]
    assert changes(corrected, after) == []


def test_a_fault_is_pointed_at_and_not_named(serve, peeled):
    client = serve()
    scanned = upload(client, peeled)
    client.do("cube/paste", text="solved", size=3)
    for cube in scanned, paint(client, 7, "blue"):
        assert not cube["ready"] and not STICKER_NAME.search(cube["problem"])
        assert cube["faulty"] or cube["doubtful"]


def test_after_an_impossible_cube_the_photos_of_another_in_pairs_give_that_one(serve, peeled):
    client, other = serve(), photos_of(OTHER, "other")
    impossible = upload(client, peeled)
    assert "another cube" in upload(client, other[:2])["notes"][0]
    assert client.do("cube/undo")["cube"]["colours"] == impossible["colours"]
    for first in 0, 2, 4:
        cube = upload(client, other[first : first + 2])
    assert (cube["colours"], cube["ready"], names(cube)) == (painted(OTHER), True, [name for name, _ in other])


def test_a_photo_is_removed_and_only_its_face_goes(serve, photos):
    client = serve()
    before = upload(client, [("image.jpg", data) for _, data in photos])  # as a phone names them
    assert len(set(names(before))) == 6
    for _ in range(2):
        after = client.do("scan/remove", name=names(before)[2])["cube"]
    assert (changes(before, after), len(names(after))) == (list(range(18, 27)), 5)
    assert client.do("cube/undo")["cube"]["photos"] == before["photos"]
    for name in names(before):
        after = client.do("scan/remove", name=name)["cube"]
    assert (after["begun"], after["can_undo"]) == (False, True)


def test_removing_the_photo_of_another_cube_makes_room_for_the_right_one(serve, photos):
    client = serve()
    assert not upload(client, [*photos[:5], photos_of(OTHER, "other")[5]])["ready"]
    client.do("scan/remove", name="other5.jpg")
    cube = upload(client, photos[5:])
    assert (cube["colours"], cube["ready"]) == (painted(CUBE), True)


def test_five_photos_outlast_a_sticker_painted_on_the_sixth_face(serve, photos):
    client = serve()
    five = upload(client, photos[:5])
    assert changes(five, paint(client, 45, painted(CUBE)[45])) == [45]
    cube = upload(client, photos[5:])
    assert (cube["colours"], cube["ready"]) == (painted(CUBE), True)


def test_two_faces_outlast_four_more_that_come_with_two_photos_of_no_cube(serve, photos):
    client, wall = serve(), jpeg(np.full((300, 400, 3), 150, np.uint8))
    upload(client, photos[:2])
    cube = upload(client, [*photos[2:], ("wall.jpg", wall), ("door.jpg", wall)])
    assert (cube["colours"], cube["ready"], "wall.jpg" in cube["notes"][0]) == (painted(CUBE), True, True)


def test_starting_over_with_the_camera_on_can_be_undone(serve, photos):
    client = serve()
    client.do("cube/random")
    client.do("scan/start", source="browser")
    while not client.view["camera"]["begun"]:
        client.do("scan/frame", photos[0][1])
    filmed = client.view["cube"]
    assert not client.do("scan/restart")["cube"]["begun"]
    assert client.do("cube/undo")["cube"]["colours"] == filmed["colours"]
    assert filmed["colours"].count(None) == 45


def test_the_camera_on_and_off_leaves_a_settled_cube(serve, photos):
    client = serve()
    before = upload(client, photos)
    client.do("scan/start", source="browser")
    client.do("scan/frame", jpeg(np.zeros((300, 400, 3), np.uint8)))
    assert client.do("scan/stop")["cube"] == before


def test_a_request_that_comes_twice_is_one_step_to_undo(serve):
    client = serve()
    tie = upload(client, photos_of(State.from_scramble("R")))
    assert tie["candidates"]
    for path, fields in ("cube/accept", {"candidate": 1}), ("scan/retake", {"face": "U"}):
        once = client.do(path, **fields)["cube"]
        assert client.do(path, **fields)["cube"] == once != tie
        assert client.do("cube/undo")["cube"] == tie


@pytest.mark.parametrize("together", [True, False])
def test_two_corner_photos_are_a_whole_scan(serve, together):
    client, camera = serve(), RenderedCamera(1, style="black")
    poses = corner_poses(np.random.default_rng(1))
    files = [(f"{at}.jpg", jpeg(camera.picture(CUBE, pose))) for at, pose in enumerate(poses)]
    if not together:
        assert upload(client, files[:1])["colours"].count(None) == 27
    cube = upload(client, files if together else files[1:])
    assert (cube["colours"], cube["ready"], names(cube)) == (painted(CUBE), True, ["0.jpg", "1.jpg"])
    assert client.do("scan/remove", name="0.jpg")["cube"]["colours"].count(None) == 27
    assert upload(client, files[:1])["colours"] == painted(CUBE)


def test_a_zip_and_mpo_files_are_read(serve, photos):
    client, packed, stereo = serve(), io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in photos:
            archive.writestr(f"My cube/{name}", data)
    cube = upload(client, [("cube.zip", packed.getvalue())])
    assert (cube["colours"], names(cube)) == (painted(CUBE), [name for name, _ in photos])

    for face, (_, data) in zip(FACES, photos_of(OTHER), strict=True):
        picture, file = Image.open(io.BytesIO(data)), io.BytesIO()
        picture.save(file, "MPO", save_all=True, append_images=[picture.reduce(4)], quality=95)
        stereo.append((f"DSC{ord(face)}.MPO", file.getvalue()))
    assert upload(client, stereo)["colours"] == painted(OTHER)
