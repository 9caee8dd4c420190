"""A 4x4 and a 5x5 on the page."""

import numpy as np
from playwright.sync_api import expect

from cubebot.cube import STANDARD_SCHEME, State
from cubebot.cube.geometry import orientations
from cubebot.vision import render_faces

from .test_browser import PRESS, cube_colours, expect_title, in_net_order, net_colours
from .test_browser_checking import FINGERTIP, PHONE, drop, jpeg

CUBE = State.random(4, 4)


def test_from_photos_in_any_order_to_a_solved_cube_on_a_phone(serve, visit):
    page, rng = visit(serve(), **PHONE), np.random.default_rng(0)
    photos = render_faces(CUBE, seed=3, style="black")
    drop(page, [(f"{name}.jpg", jpeg(np.rot90(photos[at], name))) for name, at in enumerate(rng.permutation(6))])
    expect_title(page, "Is this your cube?")
    read = net_colours(page)
    assert read in [tuple(STANDARD_SCHEME.paint(CUBE)[at] for at in way) for way in orientations(4)]

    wrong = next(colour for colour in read if colour != read[37])
    for colour, title in ((wrong, "Something\u2019s wrong"), (read[37], "Is this your cube?")):
        page.tap("#check-net [name=F6]")
        page.tap(f"#palette [data-colour={colour}]")
        expect_title(page, title)
    assert net_colours(page) == read
    assert page.locator("#close-up .sticker").first.bounding_box()["width"] >= FINGERTIP

    page.tap("#accept")
    expect(page.locator("#player")).to_be_visible()
    expect(page.locator("#caption")).to_contain_text("corner at the")
    moves = page.locator("#moves button").all_inner_texts()
    assert any("w" in move for move in moves)
    for part in "#cube", "#caption", ".move", "#step-on":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert cube_colours(page) == read
    for _ in moves:  # the layers that swing must carry each sticker to where the server then paints it
        swung, at_rest = page.locator("#step-on").evaluate(PRESS)
        assert in_net_order(swung) == in_net_order(at_rest)
    assert [len(set(face)) for face in np.reshape(cube_colours(page), (6, 16))] == [1] * 6

    page.tap("#to-robot")
    expect(page.locator("#robot-message")).to_contain_text("six-motor rig cannot hold a 4x4")
    expect(page.locator("#connect")).to_be_hidden()


def test_what_cannot_take_a_4x4_says_so_and_the_answer_stays(serve):
    page = serve()
    page.do("cube/paste", text="R U", size=3)
    page.do("solve/target", target="solved", teaches=True)
    page.do("cube/paste", text="Rw U", size=4)
    solution = page.until(lambda view: "steps" in view["solution"])["solution"]
    assert (solution["teaches"], [step["name"] for step in solution["steps"]]) == (False, ["U'", "Rw'"])
    assert solution["colours"] == list(STANDARD_SCHEME.paint(State.from_scramble("Rw U", 4)))
    for path, fields in (
        ("solve/target", {"target": "solved", "teaches": True}),
        ("solve/camera", {"source": "browser"}),
    ):
        response = page.post(path, **fields)
        assert response.status == 400 and "a 4x4" in response.text
    assert page.do("solve/lost", made=1)["lost"]["question"]
    assert page.view["solution"] == solution


def test_a_5x5_is_shown_and_then_refused_by_name(serve):
    page = serve()
    assert page.do("cube/paste", text=str(State.random(1, 5)), size=3)["cube"]["ready"]
    assert "it is a 5x5" in page.until(lambda view: "trouble" in view["solution"])["solution"]["trouble"]
