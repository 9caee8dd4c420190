"""The page in Chromium, with hasty fingers, small screens and a link that breaks."""

import json
import time

import pytest
from playwright.sync_api import expect

from cubebot.cube import STANDARD_SCHEME

SCRAMBLE = "R U2 F' L D B2 U' R2"
PHONES = [{"width": 375, "height": 553}, {"width": 667, "height": 330}]
LAPTOP = {"width": 1280, "height": 680}
# Notes each request, and holds those for `window.held` back until `release()`, as a slow computer would.
WATCH_REQUESTS = """{
  const send = fetch;
  const released = new Promise((resolve) => (window.release = resolve));
  window.asked = [];
  window.fetch = async (url, options) => {
    const path = String(url).split("/api/")[1];
    if (path) asked.push(path);
    if (path && path === window.held) await released;
    if (!window.unplugged) return send(url, options);
    return new Promise((_, reject) => options.signal?.addEventListener("abort", reject));
  };
}"""
# Whether a finger that is put on any part of this control lands on it.
IS_UNCOVERED = """(control) => {
  const { left, top, width, height } = control.getBoundingClientRect();
  return [0.1, 0.5, 0.9].every((down) =>
    control.contains(document.elementFromPoint(left + width / 2, top + down * height)));
}"""


class Link:
    """Stands in a page's WebSocket, to cut it, to let it fall silent, or to add to what it brings."""

    def __init__(self, page):
        self.state = "up"
        page.route_web_socket("**/api/view*", self._connect)
        page.reload()

    def _connect(self, socket):
        self._socket = socket
        if self.state != "up":
            socket.close()
            return
        socket.connect_to_server().on_message(lambda text: socket.send(text) if self.state == "up" else None)

    def post(self, **sections):
        self._socket.send(json.dumps(sections))

    def cut(self):
        self.state = "down"
        self._socket.close()


class Finger:
    """Presses with a mouse or a fingertip. Each press carries its own time, so a busy computer cannot part a pair."""

    def __init__(self, page, kind):
        self._page, self._kind, self._devtools = page, kind, page.context.new_cdp_session(page)
        self._seconds = time.time()

    def press(self, selector, at=None):
        expect(self._page.locator(selector)).to_be_visible()
        box = self._page.locator(selector).bounding_box()
        self._point = at or {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self._count = 0
        self._seconds += 5
        self.again()

    def again(self, at=None):
        self._point = at or self._point
        self._count += 1
        self._seconds += 0.2
        for mouse, touch, points in (("mousePressed", "touchStart", [self._point]), ("mouseReleased", "touchEnd", [])):
            if self._kind == "mouse":
                event = {"type": mouse, "button": "left", "clickCount": self._count, **self._point}
                self._devtools.send("Input.dispatchMouseEvent", event | {"timestamp": self._seconds})
            else:
                event = {"type": touch, "touchPoints": points}
                self._devtools.send("Input.dispatchTouchEvent", event | {"timestamp": self._seconds})
        self._page.evaluate("new Promise(requestAnimationFrame)")

    def is_on(self, selector):
        script = "([{ x, y }, selector]) => Boolean(document.elementFromPoint(x, y).closest(selector))"
        return self._page.evaluate(script, [self._point, selector])


@pytest.fixture
def open_step(serve, visit):
    def open_page(step, **options):
        server = serve()
        server.do("cube/scramble", text=SCRAMBLE, size=3)
        page = visit(server, script=WATCH_REQUESTS, **options)
        page.server = server
        page.click(f"nav >> text={step}")
        return page

    return open_page


def times_asked(page, path):
    return page.evaluate("asked").count(path)


def start_turning(page, pauses):
    pauses[:] = [4]
    page.click("#connect")
    page.click("#answers button")
    expect(page.locator("#action-count")).to_contain_text("3 of")


def expect_unknown_state(page):
    expect(page.locator("#robot-title")).to_have_text("Connection lost")
    expect(page.locator("#robot-message")).to_contain_text("unknown")
    shown = page.inner_text("#timer")
    page.wait_for_timeout(700)  # several ticks of a timer that still ran
    assert page.inner_text("#timer") == shown
    expect(page.locator("#stop")).to_be_visible()


def test_the_state_is_unknown_once_the_server_has_ended(open_step, pauses):
    page = open_step("Robot")
    start_turning(page, pauses)
    page.server.server.should_exit = True
    expect_unknown_state(page)
    page.goto("about:blank")
    page.errors[:] = [error for error in page.errors if "WebSocket" not in error and "ERR_CONNECTION" not in error]


def test_a_link_that_comes_back_shows_what_has_happened_meanwhile(open_step, pauses):
    page = open_step("Robot")
    link = Link(page)
    start_turning(page, pauses)
    link.cut()
    expect_unknown_state(page)
    link.state = "up"
    expect(page.locator("#robot-title")).to_have_text("Turning…")
    expect(page.locator("#timer")).not_to_have_text(page.inner_text("#timer"))

    link.state = "silent"  # as when the Wi-Fi drops: nothing closes, and nothing arrives
    page.evaluate("unplugged = true")
    expect_unknown_state(page)
    page.server.do("run/stop")
    page.server.ending()
    page.evaluate("unplugged = false")
    link.state = "up"
    expect(page.locator("#robot-title")).to_have_text("Stopped")
    expect(page.locator("footer .message:visible")).to_have_count(0)


def test_the_keys_work_the_player_after_any_click(open_step):
    page = open_step("Solve")
    page.select_option("#speed", label="Follow along")
    page.clock.install()
    page.clock.pause_at(time.time() + 3600)  # so that Play makes one move and then waits

    def made():
        return int(page.input_value("#scrub"))

    def click_list(selector):
        page.click(selector)
        page.keyboard.press("Escape")

    for use in (
        lambda: page.click("#scrub", position={"x": 30, "y": 20}),
        lambda: page.click("#step-back"),
        lambda: page.click("#moves button >> nth=1"),
        lambda: click_list("#target"),
        lambda: click_list("#speed"),
        lambda: page.click("#letters"),
        lambda: page.click("#cube"),
    ):
        for key, change in (("Space", 1), ("ArrowRight", 1), ("ArrowLeft", -1), ("ArrowDown", 0)):
            page.click("#moves button >> nth=3")
            use()
            before = made()
            page.keyboard.press(key)
            assert made() == before + change
            if key == "Space":
                assert page.inner_text("#play") == "Pause"
                page.keyboard.press("Space")
            assert page.inner_text("#play") == "Play"
    assert (times_asked(page, "solve/target"), page.input_value("#speed")) == (0, "3200")


def test_a_control_that_is_reached_with_tab_keeps_its_keys(open_step):
    page = open_step("Solve")
    page.click("#moves button >> nth=3")
    page.click("#solve-title")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#step-back")).to_be_focused()
    page.keyboard.press("Space")
    assert (page.input_value("#scrub"), page.inner_text("#play")) == ("2", "Play")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowDown")
    page.server.until(lambda view: view["solution"]["target"] != "solved")
    expect(page.locator("#target")).to_be_focused()


def test_the_same_scramble_again_starts_at_move_1(open_step):
    page = open_step("Solve")
    page.click("#moves button >> nth=0")
    page.keyboard.press("End")
    expect(page.locator("#move-words")).to_contain_text("Done")
    page.click("nav >> text=Scan")
    page.click("#use-text")
    page.fill("#typed", SCRAMBLE)
    page.click("#read-typed")
    page.click("#accept")
    expect(page.locator("#player")).to_be_visible()
    assert page.inner_text("#move-count").startswith("Move 1 of")


@pytest.mark.parametrize("kind", ["mouse", "touch"])
def test_a_double_press_is_one_action(open_step, pauses, kind):
    page = open_step("Solve", viewport=PHONES[0], has_touch=True)
    finger = Finger(page, kind)
    finger.press("#step-on")
    finger.again()
    assert page.input_value("#scrub") == "2"  # Next is meant to be pressed quickly
    finger.press("#play")
    finger.again()
    assert page.inner_text("#play") != "Play"

    page.click("nav >> text=Robot")
    finger.press("#connect")
    expect(page.locator("#answers button")).to_be_visible()
    assert finger.is_on("#stop")
    finger.again()
    assert times_asked(page, "run/stop") == 0

    pauses[:] = [4]
    finger.press("#answers button")
    finger.again()
    expect(page.locator("#action-count")).to_contain_text("3 of")
    assert times_asked(page, "run/answer") == 1

    finger.press("#stop", {"x": 300, "y": 520})
    expect(page.locator("#robot-title")).to_have_text("Stopped")
    assert finger.is_on("#port")
    for _ in range(4):  # someone in a fright goes on pressing
        finger.again()
    assert page.locator("select:focus").count() == 0

    page.server.do("cube/scramble", text=SCRAMBLE, size=3)
    finger.press("#connect")
    expect(page.locator("#stop")).to_be_visible()
    finger.again()
    finger.again()  # a third press is meant
    assert times_asked(page, "run/stop") == 2


def test_stop_works_at_once_after_start(open_step, pauses):
    page = open_step("Robot", viewport=PHONES[0], has_touch=True)
    page.click("#connect")
    expect(page.locator("#answers button")).to_be_visible()
    start, stop = (page.locator(selector).bounding_box() for selector in ("#answers button", "#stop"))
    finger = Finger(page, "touch")
    pauses[:] = [1]
    finger.press("#answers button", {"x": 180, "y": start["y"] + start["height"] - 3})
    finger.again({"x": 180, "y": stop["y"] + 3})
    assert times_asked(page, "run/stop") == 1


def test_pressing_again_while_a_slow_computer_thinks_asks_once(open_step):
    page = open_step("Robot")
    page.evaluate("held = 'run/start'")
    page.click("#connect")
    page.keyboard.press("Enter")
    page.evaluate("release()")
    page.click("#answers button")  # its request goes after any that were waiting
    expect(page.locator("#answers button")).to_have_count(0)
    assert times_asked(page, "run/start") == 1


def expect_in_view(page, *selectors):
    assert page.evaluate("scrollY") == 0
    for selector in ("#cube", *selectors):
        expect(page.locator(selector)).to_be_visible()
        assert page.locator(selector).evaluate(IS_UNCOVERED), selector
    assert page.locator("#cube").bounding_box()["height"] > 120


@pytest.mark.parametrize("screen", [*PHONES, LAPTOP], ids=lambda screen: "{width}x{height}".format(**screen))
def test_the_cube_and_its_buttons_share_the_screen(open_step, pauses, scrambled, screen):
    page = open_step("Solve", viewport=screen)
    link = Link(page)
    expect_in_view(page, "#move-words", "#step-back", "#play", "#step-on", "#scrub")
    page.click("nav >> text=Robot")
    expect_in_view(page, "#rig", "#port", "#connect")
    page.click("#connect")
    expect_in_view(page, "#answers button", "#stop")
    pauses[:] = [4]
    page.click("#answers button")
    expect(page.locator("#action-count")).to_contain_text("3 of")
    expect_in_view(page, "#timer", "#stop")
    page.click("#stop")
    expect_in_view(page, "#resume", "#next-cube")

    choices = [{"label": "This is mine", "colours": STANDARD_SCHEME.paint(scrambled)}] * 12
    question = {"title": "Which is yours?", "message": "Take it out. " * 30, "question": {"id": "", "choices": choices}}
    link.post(run=page.server.do("run/choose")["run"] | question | {"active": True, "phase": "asking"})
    expect(page.locator("#answers > :first-child")).to_be_in_viewport()
    for choice in page.locator("#answers > button").all():
        choice.evaluate("(it) => it.scrollIntoView({ block: 'nearest' })")
        assert choice.evaluate(IS_UNCOVERED)
        expect_in_view(page, "#stop")


def test_an_error_goes_with_its_cause(open_step):
    page = open_step("Scan")

    def fail(attempt, selector):
        attempt()
        expect(page.locator(f"{selector}.bad")).to_be_visible()
        assert "Failed to load resource" in page.errors.pop()

    def is_gone(selector):
        return page.text_content(selector) == ""

    fail(lambda: page.click("#use-host"), "#scan-message")
    page.click("#use-text")
    assert is_gone("#scan-message")

    page.fill("#typed", "R X9")
    fail(lambda: page.click("#read-typed"), "#typed-message")
    page.fill("#typed", "R")
    assert is_gone("#typed-message")
    page.fill("#typed", "Q")
    fail(lambda: page.click("#read-typed"), "#typed-message")
    page.keyboard.press("Escape")
    page.click("#use-text")
    assert is_gone("#typed-message")
    page.keyboard.press("Escape")

    fail(lambda: page.click("#use-host"), "#scan-message")
    page.server.do("cube/blank", size=2)  # from another device
    expect(page.locator("#scan-message")).to_be_hidden()
