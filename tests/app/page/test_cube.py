"""Getting a cube into the page, through its routes."""

import cv2
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, Scheme, State
from cubebot.vision import render_faces
from cubebot.vision.rendered import Pose, RenderedCamera


def painted(state, scheme=STANDARD_SCHEME):
    return list(scheme.paint(state))


def upload(client, pictures, names=None):
    client.do("scan/start", source="photos")
    for at, picture in enumerate(pictures):
        client.do(f"scan/photo?name={names[at] if names else at}.jpg", cv2.imencode(".jpg", picture)[1].tobytes())
    return client.do("scan/read")["cube"]


def test_a_pasted_state_keeps_its_colours_and_may_be_in_the_other_order(serve, scrambled):
    client, upside_down = serve(), Scheme(("yellow", "orange", "green", "white", "red", "blue"))
    initials = "".join(colour[0] for colour in upside_down.paint(scrambled))
    view = client.do("cube/state", text=initials)
    assert view["cube"]["colours"] == painted(scrambled, upside_down)
    assert "yellow centre on top" in view["solution"]["hold"]

    other = "".join(str(scrambled)[9 * FACES.index(face) :][:9] for face in "ULFRBD")
    cube = client.do("cube/state", text=other)["cube"]
    assert (cube["colours"], "ULFRBD" in cube["notes"][0]) == (painted(scrambled), True)


def test_an_impossible_cube_shows_why_and_cannot_be_run(serve):
    client = serve()
    cube = client.do("cube/state", text="BDUUUUULFRRRRRBDRDFFDBFDRDFFLLBDBLFBLFLULLUDUBFDUBLRRB")["cube"]
    assert (cube["ready"], "corner is twisted" in cube["problem"]) == (False, True)
    assert client.post("cube/accept", candidate=None).status == 400
    assert client.post("run/start").status == 400

    client.do("cube/state", text=str(State.solved()))
    cube = client.do("cube/paint", sticker=7, colour="blue")["cube"]
    assert (cube["faulty"], cube["ready"]) == ([7, 19], False)
    assert client.do("cube/undo")["cube"]["ready"]


def test_bad_requests_say_why_and_lose_nothing(serve):
    client = serve()
    before = client.do("cube/scramble", text="R U", size=2)["cube"]
    for path, body, cause in [
        ("cube/state", '{"text": "UUU"}', "54 stickers"),
        ("cube/paste", f'{{"text": "{"".join(face * 36 for face in FACES)}", "size": 3}}', "6x6"),
        ("cube/scramble", '{"text": "R Q", "size": 3}', "not a move"),
        ("cube/scramble", '{"text": " ", "size": 3}', "no moves"),
        ("cube/scramble", '{"text": "((R U)9999)9999", "size": 3}', "limit"),
        ("cube/paint", '{"sticker": 24, "colour": "red"}', "no such sticker"),
        ("cube/paint", '{"sticker": -1, "colour": "red"}', "sticker"),
        ("cube/paint", '{"sticker": 0, "colour": "pink"}', "colour"),
        ("cube/blank", '{"size": 5}', "size"),
        ("cube/blank", "[" * 5000, "JSON"),
        ("cube/state", b"\xff", "JSON"),
        ("solve/target", '{"target": "superflip"}', "no such pattern"),
        ("scan/retake", '{"face": "U"}', "not scanned"),
        ("scan/photo?name=notes.txt", "words", "notes.txt is not a picture"),
        ("scan/read", "", "No face"),
        ("scan/start", '{"source": "host"}', "no-camera.mp4"),
        ("run/answer", '{"question": "", "choice": 0}', "no longer open"),
        ("run/resume", "", "no unfinished run"),
    ]:
        refusal = client.post(path, body)
        assert (refusal.status, cause in refusal.text) == (400, True), (path, refusal.text)
    assert client.do("run/stop")["cube"] == before


def test_photos_add_up_and_one_face_can_be_retaken(serve, scrambled):
    client, pictures = serve(), render_faces(scrambled, seed=3)
    cube = upload(client, pictures[:4])
    assert (cube["colours"].count(None), cube["unfinished"]) == (18, True)
    assert upload(client, pictures[4:])["colours"] == painted(scrambled)

    cube = client.do("scan/retake", face="F")["cube"]
    assert (cube["colours"].count(None), cube["colours"][22], "green" in cube["problem"]) == (9, None, True)
    cube = upload(client, pictures[2:3])
    assert (cube["colours"], cube["ready"]) == (painted(scrambled), True)
    assert upload(client, pictures[:1])["colours"].count(None) == 45  # a settled cube is followed by another
    other = scrambled.apply("R U F")
    assert upload(client, render_faces(other, seed=3))["colours"] == painted(other)


@pytest.mark.parametrize("named", [False, True])
def test_a_tie_waits_for_the_user_unless_the_files_name_the_faces(serve, named):
    client, state = serve(), State.from_scramble("R")
    face_on = [RenderedCamera(4).picture(state, Pose.facing(face)) for face in FACES]
    cube = upload(client, face_on, FACES if named else None)
    assert cube["ready"] == named
    if not named:
        assert cube["doubtful"]
        assert client.post("run/start").status == 400
        assert client.post("cube/accept", candidate=99).status == 400
        cube = client.do("cube/accept", candidate=cube["candidates"].index(painted(state)))["cube"]
    assert (cube["colours"], cube["ready"]) == (painted(state), True)


def test_the_hosts_camera_scans_and_keeps_its_faces_when_it_ends_early(serve, film, scrambled):
    client = serve(source=film(scrambled, faces="URFD", lingers=[2]))
    client.until(bool)
    client.post("scan/start", source="host")
    camera = client.until(lambda view: (view["camera"] or {}).get("lines"))["camera"]
    assert (len(camera["lines"]), camera["picture"].startswith("data:image/jpeg")) == (8, True)
    view = client.until(lambda view: view["camera_trouble"] and not view["camera"])
    assert view["cube"]["colours"][4::9] == ["white", "red", "green", "yellow", None, None]
    assert upload(client, render_faces(scrambled, seed=2, style="black")[4:])["colours"] == painted(scrambled)


LIKE_A_2X2 = "R U2 F' D L2 B U R2 F D' L B2 U' R F D L' B U R"  # it has 24 letters and digits


@pytest.mark.parametrize(
    ("text", "size", "state"),
    [
        (LIKE_A_2X2, 3, State.from_scramble(LIKE_A_2X2)),
        ("R -> U2", 2, State.from_scramble("R U2", 2)),
        ("https://alg.cubing.net/?setup=R_U-&alg=%5BR,_U%5D", 3, State.from_scramble("R U' R U R' U'")),
        (str(State.from_scramble("R F")), 2, State.from_scramble("R F")),
    ],
)
def test_the_one_paste_box_tells_a_state_from_moves(serve, text, size, state):
    cube = serve().do("cube/paste", text=text, size=size)["cube"]
    assert (cube["colours"], cube["ready"]) == (painted(state), True)


def test_a_state_that_is_sent_as_a_scramble_is_still_that_state(serve, scrambled):
    assert serve().do("cube/scramble", text=str(scrambled), size=3)["cube"]["colours"] == painted(scrambled)


def test_pasted_stickers_that_fit_two_layouts_wait_for_a_choice(serve):
    client = serve()
    cube = client.do("cube/paste", text="OOOOOOOOOYYYWWWGGGBBBYYYWWWGGGBBBYYYWWWGGGBBBRRRRRRRRR", size=3)["cube"]
    solved = [State.from_colours(colours).is_solved for colours in cube["candidates"]]
    assert (cube["ready"], sorted(solved)) == (False, [False, True])
    assert client.post("run/start").status == client.post("cube/accept", candidate=None).status == 400
    chosen = client.do("cube/accept", candidate=solved.index(True))["cube"]
    assert (chosen["ready"], chosen["colours"]) == (True, cube["candidates"][solved.index(True)])


def test_a_pasted_state_with_a_stray_letter_is_shown_with_that_sticker_blank(serve, scrambled):
    client = serve()
    cube = client.do("cube/paste", text="X" + str(scrambled)[1:], size=3)["cube"]
    assert (cube["colours"], "of X" in cube["notes"][0]) == ([None, *painted(scrambled)[1:]], True)
    assert client.do("cube/paint", sticker=0, colour=painted(scrambled)[0])["cube"]["ready"]


def test_an_impossible_paste_says_in_which_layout_it_is_shown(serve, scrambled):
    other = "".join(str(scrambled)[9 * FACES.index(face) :][:9] for face in "ULFRBD")
    cube = serve().do("cube/paste", text=("D" if other[0] == "U" else "U") + other[1:], size=3)["cube"]
    assert (cube["colours"][1:], 0 in cube["faulty"]) == (painted(scrambled)[1:], True)
    assert "ULFRBD" in cube["notes"][0]
