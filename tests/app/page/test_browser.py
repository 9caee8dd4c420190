"""The page in Chromium. The `visit` fixture also fails a test on a console error or a request to another host."""

import cv2
import pytest
from playwright.sync_api import expect

from cubebot.cube import STANDARD_SCHEME, Move, Moves, State
from cubebot.cube.geometry import SIZES, sticker_name, sticker_points
from cubebot.vision import render_faces

# Where each sticker of the 3D cube really is, by the browser's own transforms, in half pieces with y up.
READ_CUBE = """() => [...document.querySelectorAll("#cube .sticker")].map((sticker) => {
  let point = new DOMPoint();
  for (let node = sticker; !node.matches(".solid"); node = node.parentElement) {
    point = new DOMMatrix(getComputedStyle(node).transform).transformPoint(point);
  }
  const unit = parseFloat(getComputedStyle(sticker).fontSize);
  return [[point.x, -point.y, point.z].map((length) => Math.round(length / unit)), sticker.dataset.colour];
})"""
# Press a button, and read the cube twice: as its swing leaves it, and once it is at rest.
PRESS = f"""async (button) => {{
  const read = {READ_CUBE};
  button.click();
  const [swing] = document.querySelector(".layer").getAnimations();
  swing.finish();
  const swung = read();
  while (document.querySelector(".layer")) await new Promise(setTimeout);
  return [swung, read()];
}}"""
# The grid and the ring come and go, so note each one that is ever drawn.
NOTE_DRAWINGS = """() => {
  window.drawn = new Set();
  new MutationObserver((changes) => changes.forEach(({ target }) => target.getAttribute("d") && drawn.add(target.id)))
    .observe(document.querySelector("#picture"), { subtree: true, attributeFilter: ["d"] });
}"""


def in_net_order(stickers):
    colours = {tuple(point): colour for point, colour in stickers}
    return tuple(colours[point] for point in sticker_points(SIZES[len(stickers)]))


def cube_colours(page):
    return in_net_order(page.evaluate(READ_CUBE))


def net_colours(page):
    expect(page.locator("#check-step")).to_be_visible()
    return tuple(page.locator("#check-net .sticker").evaluate_all("(all) => all.map((each) => each.dataset.colour)"))


def press(page, name):
    page.get_by_role("button", name=name).click()


def expect_title(page, title):
    expect(page.locator("h1:visible")).to_have_text(title)


def expect_cube(page, state):
    for at, colour in enumerate(STANDARD_SCHEME.paint(state)):
        expect(page.locator(f"#cube [data-name={sticker_name(at, state.size)}]")).to_have_attribute(
            "data-colour", colour
        )


def test_from_the_webcam_to_a_solved_cube(serve, visit, launch, film, pauses, scrambled):
    true, letters = STANDARD_SCHEME.paint(scrambled), list(str(scrambled))
    peeled = (1, 37)
    letters[1], letters[37] = letters[37], letters[1]  # two stickers were stuck back in each other's places
    video = film("".join(letters), lingers=(2, 6, 24))  # a busy computer takes fewer frames, and needs a later showing
    page = visit(serve(), launch(f"--use-file-for-fake-video-capture={video}"))

    page.evaluate(NOTE_DRAWINGS)
    press(page, "Scan with the camera")
    expect(page.locator("#scan-net .sticker:not([data-colour=''])")).to_have_count(54)
    assert {"grid", "ring"} <= set(page.evaluate("[...drawn]"))
    page.evaluate("location.hash = 'check'")  # as "Fix a sticker" does, unless the scan has ended first
    expect_title(page, "Something\u2019s wrong")
    expect(page.locator("#accept")).to_be_disabled()
    expect(page.locator("#check-net [data-mark]").first).to_be_visible()
    for at in peeled:
        page.click(f"#check-net [name={sticker_name(at, 3)}]")
        page.click(f"#palette [data-colour={true[at]}]")
    expect(page.locator("#verdict")).to_contain_text("can be solved")
    page.reload()
    assert net_colours(page) == true

    press(page, "Solve it")
    expect(page.locator("#player")).to_be_visible()
    assert scrambled.apply(" ".join(page.locator("#moves button").all_inner_texts())).is_solved
    page.click("text=Let the robot do it")
    press(page, "Get ready")
    expect(page.locator("#robot-message")).to_contain_text("white up and green towards the F motor")
    press(page, "Start")
    expect_title(page, "Solved!")
    expect_cube(page, State.solved())


def test_stop_midway_and_resume(serve, visit, pauses, scrambled):
    server = serve()
    server.do("cube/state", text=str(scrambled))
    page = visit(server)
    page.click("nav >> text=Robot")
    press(page, "Get ready")
    for stop in (lambda: page.keyboard.press("Escape"), lambda: page.click("#stop")):
        pauses[:] = [4]
        page.click("#answers button")
        expect(page.locator("#action-count")).to_contain_text("3 of")
        plan = server.do("run/choose")["plan"]
        start = State.from_colours(plan["colours"])
        expect_cube(page, start.apply(" ".join(step["name"].replace("+", " ") for step in plan["steps"][:3])))
        page.reload()
        expect_title(page, "Turning…")
        stop()
        expect_title(page, "Stopped")
        expect(page.locator("#robot-message")).to_contain_text("done: 4 of")
        press(page, "Resume")
    page.click("#answers button")
    expect_title(page, "Solved!")
    expect(page.locator("#stop")).to_be_hidden()


@pytest.mark.parametrize(("size", "scramble"), [(3, "R U2 F' L D B2 U' R2 B D'"), (2, "R U2 F' R2 U F U' R'")])
def test_the_3d_cube_is_the_model_after_each_move(serve, visit, size, scramble):
    server, state = serve(), State.from_scramble(scramble, size)
    server.do("cube/scramble", text=scramble, size=size)
    page = visit(server, reduced_motion="no-preference")
    page.click("nav >> text=Solve")
    expect(page.locator("#player")).to_be_visible()
    moves = Moves.parse(" ".join(page.locator("#moves button").all_inner_texts()))
    assert cube_colours(page) == STANDARD_SCHEME.paint(state)
    top, front, right = (page.locator(f"#cube [data-name={name}1]").bounding_box() for name in "UFR")
    assert top["y"] < front["y"] and front["x"] < right["x"]  # and not its mirror image

    for button, sequence in (("#step-on", moves), ("#step-back", moves.inverse())):
        for move in sequence:
            if button == "#step-on":
                assert page.inner_text("#move-name") == str(move)
                assert page.inner_text("#move-words") == move.in_words
            state = state.apply([move])
            swung, at_rest = map(in_net_order, page.locator(button).evaluate(PRESS))
            assert swung == at_rest == STANDARD_SCHEME.paint(state), move
        assert state.is_solved == (button == "#step-on")


def test_the_player_plays_scrubs_and_keeps_its_place(serve, visit):
    server = serve()
    server.do("cube/state", text=str(State.solved()))
    page = visit(server)
    page.click("nav >> text=Solve")
    expect_title(page, "Nothing to do")
    page.select_option("#target", "checkerboard")
    expect_title(page, "6 moves")
    moves = page.locator("#moves button").all_inner_texts()
    page.locator("#scrub").fill("4")
    page.check("#letters")
    page.reload()
    expect(page.locator("#move-count")).to_have_text("Move 5 of 6")
    assert cube_colours(page) == STANDARD_SCHEME.paint(State.from_scramble(" ".join(moves[:4])))
    letter = page.locator("#cube [data-name=F5]").evaluate("(it) => getComputedStyle(it, '::before').content")
    assert letter == '"G"'

    before = page.locator("#cube [data-name=F5]").bounding_box()
    page.drag_and_drop("#cube", "#cube", source_position={"x": 50, "y": 90}, target_position={"x": 150, "y": 90})
    assert page.locator("#cube [data-name=F5]").bounding_box()["x"] > before["x"]

    page.select_option("#speed", label="Fast")
    press(page, "Play")
    expect(page.locator("#play")).to_have_text("Again")
    assert cube_colours(page) == STANDARD_SCHEME.paint(State.from_scramble("U2 D2 F2 B2 L2 R2"))
    # Played and paused in one go, so that no time passes between: only the turn that had begun is made.
    page.locator("#play").evaluate("(button) => { button.click(); button.click(); }")
    expect(page.locator("#move-count")).to_have_text("Move 2 of 6")
    expect(page.locator("#play")).to_have_text("Play")


def test_a_cube_is_painted_and_solved_from_the_keyboard(serve, visit):
    page, state = visit(serve()), State.solved(2).apply([Move("R", 1)])

    def tab_to(selector):
        expect(page.locator(selector)).to_be_visible()
        for _ in range(40):
            if page.locator(f"{selector}:focus").count():
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    for selector in ("#use-paint", "#other-sizes [value='2']"):
        tab_to(selector)
        page.keyboard.press("Enter")
    expect(page.locator("#check-net .sticker")).to_have_count(24)
    tab_to("#check-net [name=U1]")
    page.keyboard.type("".join(colour[0] for colour in STANDARD_SCHEME.paint(state)))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#check-net [name=B3]")).to_be_focused()
    tab_to("#accept:enabled")
    page.keyboard.press("Enter")
    expect_title(page, "Just 1 move")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#move-words")).to_contain_text("Done")


def test_a_phone_takes_photos_with_the_token_and_text_stays_text(serve, visit, pauses):
    server, state = serve(token="right"), State.from_scramble("R")
    no_camera = "delete Navigator.prototype.mediaDevices"  # as over plain HTTP from another device
    page = visit(server, script=no_camera, viewport={"width": 340, "height": 640}, has_touch=True)

    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def take(name, data):
        with page.expect_file_chooser() as chooser:
            press(page, "Take a photo")
        assert chooser.value.element.get_attribute("capture") == "environment"
        chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": data})

    markup = "<img src=x onerror=alert(1)>.jpg"
    take(markup, b"no picture")
    expect(page.locator("#scan-message")).to_contain_text(f"{markup} is not a picture")
    assert "400" in page.errors.pop()
    expect(page.locator("#use-camera")).to_be_hidden()
    assert fits()

    first, *rest = (cv2.imencode(".jpg", picture)[1].tobytes() for picture in render_faces(state, seed=3))
    take("image.jpg", first)
    expect_title(page, "Nearly there")
    drop = """(photos) => {
      const dataTransfer = new DataTransfer();
      photos.forEach((hex, at) => dataTransfer.items.add(new File([Uint8Array.from(hex.match(/../g), (byte) =>
        parseInt(byte, 16))], `${at}.jpg`)));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, [photo.hex() for photo in rest])
    expect(page.locator("#check-net [data-mark='?']").first).to_be_visible()
    assert fits()
    press(page, "Retake")
    expect(page.locator("#scan-net [data-colour='']")).to_have_count(9)
    page.click("nav >> text=Check")
    press(page, "Undo")
    page.locator("#candidates button").first.tap()
    expect(page.locator("#player")).to_be_visible()
    assert fits()
    page.click("text=Let the robot do it")
    press(page, "Get ready")
    expect(page.locator("#answers button")).to_be_enabled()
    expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
    assert fits()


def test_pasting_shows_its_error_in_place(serve, visit):
    page = visit(serve())
    press(page, "Paste it")
    page.fill("#typed", "R <b>U</b>")
    page.click("#read-typed")
    expect(page.locator("#typed-message")).to_contain_text("R <b>U</b>")
    assert "400" in page.errors.pop()
    page.fill("#typed", "R U")
    page.click("#read-typed")
    assert net_colours(page) == STANDARD_SCHEME.paint(State.from_scramble("R U"))


def test_another_origin_and_a_wrong_token_are_refused(serve, browser):
    robot, other = serve(), serve(token="right")
    page = browser.new_page(bypass_csp=True)  # the other site would have no such policy
    for query in ("", "?token=wrong"):
        assert page.goto(other.link.partition("?")[0] + query).status == 403
        expect(page.locator("body")).to_contain_text("token is missing or wrong")

    attempt = """async (link) => {
      await fetch(`${link}api/cube/random`, { method: "POST", mode: "no-cors" }).catch(() => {});
      const socket = new WebSocket(`${link.replace("http", "ws")}api/view`);
      return new Promise((resolve) => (socket.onmessage = socket.onerror = ({ type }) => resolve(type)));
    }"""
    for link, allowed in ((other.link, False), (robot.link, True)):
        page.goto(link)
        assert page.evaluate(attempt, robot.link) == ("message" if allowed else "error")
        assert robot.do("run/stop")["cube"]["begun"] == allowed
    page.close()


def test_a_pattern_goes_on_from_the_moves_that_were_played_unless_they_were_only_watched(serve, visit):
    server, scrambled = serve(), State.from_scramble("R U")
    server.do("cube/scramble", text="R U", size=3)
    page = visit(server)
    page.click("nav >> text=Solve")
    page.locator("#scrub").fill("2")
    page.select_option("#target", "checkerboard")
    expect(page.locator("#followed")).to_contain_text("the 2 moves that you made")
    expect_title(page, "6 moves")
    expect_cube(page, State.solved())
    press(page, "I only watched")
    expect_cube(page, scrambled)
    expect(page.locator("#followed")).to_be_hidden()

    expect(page.locator("#move-count")).to_contain_text("Move 1 of")
    first = page.inner_text("#move-name")
    press(page, "Next")
    page.click("nav >> text=Robot")
    expect(page.locator("#start-note")).to_contain_text("The goal is the checkerboard pattern")
    press(page, "I have made 1 move by hand")
    expect_cube(page, scrambled.apply(first))


def test_resuming_asks_for_a_sticker_and_not_solved_offers_a_scan(serve, visit, pauses):
    server = serve(port="sim://?ask=1&reset=2&after=0")
    server.do("cube/scramble", text="R U F", size=3)
    page = visit(server)
    page.click("nav >> text=Robot")
    for button in "Get ready", "Use the preset", "It is loaded", "Resume":
        press(page, button)
    wrong = STANDARD_SCHEME.paint(State.from_scramble("R"))  # the cube is one turn short of this
    expect(page.locator("#answers .swatch").first).to_be_visible()
    while net := server.do("run/choose")["run"]["question"].get("net"):
        [sticker] = net["doubtful"]
        expect(page.locator("#asked-net .sticker").nth(sticker)).to_have_attribute("data-mark", "?")
        asked = server.view["run"]["question"]["id"]
        press(page, wrong[sticker].title())
        server.until(lambda view: view["run"].get("question", {"id": asked})["id"] != asked)  # noqa: B023
    for button in "This is mine", "Use the preset", "It is loaded":
        press(page, button)
    expect_title(page, "Not solved")
    page.click("text=Scan it again")
    expect_title(page, "Show me your cube")
