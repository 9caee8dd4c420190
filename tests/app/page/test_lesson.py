"""The page's lesson in Chromium: read by a learner who knows only its words, and followed by a camera."""

import base64
import json
import re
from itertools import groupby
from random import Random

import cv2
import pytest
from playwright.sync_api import expect

from cubebot.app.guide.guide import Guide
from cubebot.cube import Move, State
from cubebot.cube.geometry import sticker_name
from cubebot.solver.beginner import teach
from cubebot.vision.rendered import RenderedCamera, render_solve

from ..cube_in_hand import COLOUR, SIDE, CubeInHand

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
CUBE = State.random(Random(11))
READ = """() => ({
  texts: ["#caption", "#why", ".move p"].map((part) => document.querySelector(part).innerText.replaceAll("\\n", " ")),
  colours: [...document.querySelectorAll("#cube .sticker")].map(({ dataset }) => [dataset.name, dataset.colour]),
  bright: [...document.querySelectorAll("#cube .side:not(.dimmed) .sticker")].map(({ dataset }) => dataset.colour),
  fits: ["html", "#solve-step"].map((part) => document.querySelector(part))
    .every((it) => it.scrollHeight <= it.clientHeight + 1 && it.scrollWidth <= it.clientWidth),
})"""
NEXT = """async () => {
  document.querySelector("#step-on").click();
  do await new Promise(setTimeout); while (document.querySelector(".layer"));
}"""
VOICE = """window.said = [];
speechSynthesis.speak = (utterance) => { said.push(utterance.text); utterance.onend?.(); };"""
# The hint and the arrow come and go, so note each that is ever shown.
NOTE_SIGNS = """() => {
  window.signs = [];
  new MutationObserver(() => {
    const arrow = document.querySelector("#next-turn path").getAttribute("d");
    const sign = [...["#hint", "#move-name"].map((part) => document.querySelector(part).textContent), Boolean(arrow)];
    if (`${sign}` !== `${signs.at(-1)}`) signs.push(sign);
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""

# A webcam that plays a video. It goes on by a frame whenever the page has sent one, so a busy computer misses none.
WEBCAM = """(frames) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 400, height: 300 });
  const send = window.fetch;
  let at = 0;
  async function showNext() {
    const picture = new Image();
    picture.src = `data:image/jpeg;base64,${frames[Math.min(at++, frames.length - 1)]}`;
    await picture.decode();
    canvas.getContext("2d").drawImage(picture, 0, 0);
  }
  navigator.mediaDevices.getUserMedia = async () => (setTimeout(showNext), canvas.captureStream());
  window.fetch = async (address, options) => {
    if (`${address}`.includes("/frame")) await showNext();
    return send(address, options);
  };
}"""


@pytest.fixture
def lesson_of(serve, visit):
    def open_lesson(state, **options):
        server = serve()
        server.do("cube/state", text=str(state))
        page = visit(server, **PHONE, **options)
        page.click("nav >> text=Solve")
        page.click("text=Teach me")
        expect(page.locator("#stages button").first).to_be_visible()
        return page

    return open_lesson


def follow_the_words(page, cube, turns=1000, *, is_right=True):
    """Returns how many turns were made."""
    for made in range(turns):
        shown = page.evaluate(READ)
        hold, why, move = shown["texts"]
        if "Done" in move:
            return made
        if page.locator("#caption.new-hold").count():
            cube.hold(hold)
        assert shown["fits"], why
        if is_right:
            assert dict(shown["colours"]) == {sticker_name(at, cube.size): it for at, it in enumerate(cube.colours)}
            if piece := re.search(r"[Tt]he ([a-z, ]+? and \w+) (corner|edge) (is|in)", why):
                assert set(re.findall(COLOUR, piece[1])) <= set(shown["bright"])
                assert len(shown["bright"]) <= len(cube.colours) / 2
        cube.turn(*cube.read_turn(move))
        page.evaluate(NEXT)
    return turns


@pytest.mark.parametrize("size", [3, 2])
def test_the_words_on_a_phone_solve_the_cube_that_is_drawn(lesson_of, size):
    cube = CubeInHand(state := State.random(Random(11), size))
    page = lesson_of(state)
    assert follow_the_words(page, cube) == len(teach(state)) and cube.is_solved
    expect(page.locator("#solve-title")).to_have_text("Solved!")


def test_a_lost_learner_answers_questions_and_goes_on(lesson_of):
    cube, page = CubeInHand(state := near_the_end(CUBE, 3)), lesson_of(near_the_end(CUBE, 3))
    follow_the_words(page, cube, 3)
    cube.turn("left")  # in place of the fourth turn
    page.evaluate(NEXT)
    follow_the_words(page, cube, 2, is_right=False)
    page.click("#im-lost")
    for number in range(1, 6):
        expect(page.locator("#solve-title")).to_have_text(re.compile(f"Question {number}|Is this it"))
        if not page.locator("#cube .asked").count():
            break
        cube.hold(page.inner_text("#caption"))
        colour = cube.colour(*re.findall(SIDE, page.inner_text("#finding-words")))
        page.get_by_role("button", name=colour).click()
    page.get_by_role("button", name="Yes").click()
    expect(page.locator("#why")).to_contain_text("puts it right")
    assert follow_the_words(page, cube) <= len(teach(state)) and cube.is_solved


def test_it_speaks_the_stage_the_reason_and_the_move(lesson_of):
    page = lesson_of(CUBE, script=VOICE)
    assert page.evaluate("said") == []
    page.click("#speak")
    spoken = " ".join(page.evaluate("said.splice(0)"))
    assert all(page.inner_text(part) in spoken for part in ("#goal", "#caption", "#why", "#move-words", "#move-how"))
    page.evaluate(NEXT)
    assert page.inner_text("#move-words") + "." in page.evaluate("said")


def near_the_end(state, stages_left):
    return state.apply(move for stage in teach(state).stages[:-stages_left] for move in stage.moves)


def webcam_showing(state, moves):
    frames = render_solve(RenderedCamera(2, style="black", frame=(400, 300)), state, moves, seed=2)
    jpegs = [base64.b64encode(cv2.imencode(".jpg", frame)[1]).decode() for frame in frames]
    return f"({WEBCAM})({json.dumps(jpegs)})"


def test_the_camera_notices_a_wrong_turn_and_follows_to_the_solved_cube(lesson_of):
    guide = Guide.of(teach(state := near_the_end(CUBE, 1)))
    wrong = Move(guide.hold(4).face_on("B"), 1)
    page = lesson_of(state, script=webcam_showing(state, [*guide.moves[:4], wrong, wrong.inverse(), *guide.moves[4:]]))
    page.evaluate(NOTE_SIGNS)
    page.click("#watch")
    expect(page.locator("#solve-title")).to_have_text("Solved!")
    signs = page.evaluate("signs")
    names = [str(turn.held) for turn in guide.turns]
    with_arrows = [name for name, _ in groupby(name for _, name, has_arrow in signs if has_arrow and name != "✓")]
    assert with_arrows == [*names[:5], "B'", *names[4:]]
    told_off = [name for hint, name, _ in signs if "went wrong" in hint]
    assert set(told_off) == {"B'"} and page.evaluate(READ)["fits"]
    assert len({(name[0], colour) for name, colour in page.evaluate(READ)["colours"]}) == 6
