"""The Scan and Check steps in Chromium."""

import io
import zipfile
from random import Random

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from cubebot.cube import STANDARD_SCHEME, State
from cubebot.vision import render_faces
from cubebot.vision.rendered import RenderedCamera, corner_poses

CUBE = State.random(Random(5))
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
FINGERTIP = 44  # pixels
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, hex] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(hex.match(/../g), (byte) => parseInt(byte, 16))], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
HOLD_BACK_THE_FOURTH_PHOTO = """() => {
  const send = fetch;
  window.fetch = (url, options) => (String(url).includes("name=3.jpg") ? new Promise(() => {}) : send(url, options));
}"""


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def photos_of(state):
    return [(f"{at}.jpg", jpeg(each)) for at, each in enumerate(render_faces(state, seed=3, style="black"))]


def drop(page, files):
    expect(page.locator("main")).to_be_visible()
    page.evaluate(DROP, [(name, data.hex()) for name, data in files])


def net_colours(page):
    expect(page.locator("#check-step")).to_be_visible()
    return tuple(page.locator("#check-net .sticker").evaluate_all("(all) => all.map((each) => each.dataset.colour)"))


@pytest.fixture(scope="module")
def photos():
    return photos_of(CUBE)


def test_a_phone_shows_the_whole_verdict_and_stickers_that_a_finger_can_hit(serve, visit, photos):
    page, true = visit(serve(), **PHONE), STANDARD_SCHEME.paint(CUBE)
    drop(page, photos)
    wrong = next(colour for colour in true if colour != true[19])
    page.tap(f"#palette [data-colour={wrong}]")
    page.tap("#check-net [name=F9]")  # with a colour in hand, this only brings the face near
    for sticker in page.locator("#close-up .sticker, #palette .sticker").all():
        box = sticker.bounding_box()
        assert min(box["width"], box["height"]) >= FINGERTIP
    page.locator("#close-up .sticker").nth(1).tap()
    expect(page.locator("#close-up .sticker").nth(1)).to_have_attribute("data-mark", "!")
    assert net_colours(page) == (*true[:19], wrong, *true[20:])
    for part in "#check-net", "#close-up", "#verdict", "#accept":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_dropped_zip_is_read_and_a_photo_of_it_removed_and_added_again(serve, visit, photos):
    page, packed = visit(serve(), **PHONE), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in photos:
            archive.writestr(name, data)
    drop(page, [("cube.zip", packed.getvalue())])
    assert net_colours(page) == STANDARD_SCHEME.paint(CUBE)
    page.get_by_role("button", name="Remove 2.jpg").tap()
    expect(page.locator("#check-net [data-colour='']")).to_have_count(9)
    page.click("nav >> text=Scan")
    expect(page.locator("#awaited")).to_have_text("Green face")
    was = page.locator("#awaited .sticker").evaluate_all("(all) => all.map((each) => each.dataset.colour)")
    assert tuple(was) == STANDARD_SCHEME.paint(CUBE)[18:27]
    expect(page.locator("#use-photos")).to_be_in_viewport(ratio=0.99)
    drop(page, photos[2:3])
    assert net_colours(page) == STANDARD_SCHEME.paint(CUBE)


def test_a_reload_keeps_the_photos_that_arrived_and_says_that_the_rest_did_not(serve, visit, photos):
    page = visit(serve())
    page.evaluate(HOLD_BACK_THE_FOURTH_PHOTO)
    drop(page, photos)
    expect(page.locator("#scan-message")).to_contain_text("photo 4 of 6")
    expect(page.locator("#upload")).to_be_hidden()
    page.reload()
    expect(page.locator("#upload")).to_contain_text("3 of 6 photos arrived")
    page.click("#read-arrived")
    expect(page.locator("#scan-photos li")).to_have_count(3)
    expect(page.locator("#upload")).to_be_hidden()
    drop(page, photos[3:])
    assert net_colours(page) == STANDARD_SCHEME.paint(CUBE)


def test_a_double_click_on_a_candidate_or_on_retake_is_one_action(serve, visit):
    page = visit(serve())
    drop(page, photos_of(State.from_scramble("R")))
    for button, then in ("#candidates button", "#player"), ("#retake-face", "#awaited figure"):
        page.locator(button).first.dblclick()
        expect(page.locator(then)).to_be_visible()
        assert page.text_content("#trouble") == ""
        page.click("nav >> text=Check")
        page.click("#undo")
        expect(page.locator("#check-title")).to_have_text("Which is yours?")


def test_the_viewfinder_draws_on_all_three_faces_and_shows_which_way_to_turn(serve, visit, launch, tmp_path):
    pose, _ = corner_poses(np.random.default_rng(1))
    (video := tmp_path / "corner.mjpeg").write_bytes(30 * jpeg(RenderedCamera(1, style="black").picture(CUBE, pose)))
    page = visit(serve(), launch(f"--use-file-for-fake-video-capture={video}"), **PHONE)
    page.click("#use-camera")
    expect(page.locator("#scan-net .sticker:not([data-colour=''])")).to_have_count(27)
    expect(page.locator("#turn-arrow")).to_be_visible()
    assert page.get_attribute("#grid", "d").count("M") == 3 * 8
    expect(page.locator("#camera-off")).to_be_in_viewport(ratio=0.99)
