"""The page follows the real cube: each test is judged by the cube that the rig is left with."""

import threading

import cv2
import pytest

from cubebot.cube import STANDARD_SCHEME, State
from cubebot.cube.geometry import CORNER_STICKERS, CORNERS
from cubebot.vision import render_faces

SCRAMBLE = "R U2 F' L D B2"
CUBE, CHECKERBOARD = State.from_scramble(SCRAMBLE), State.from_scramble("U2 D2 F2 B2 L2 R2")


def finish(client, robot=None):
    """Answer every question truly, as the robot's owner, and return the ending."""
    while question := client.question().get("question"):
        labels = [choice.get("swatch") for choice in question["choices"]]
        sticker = question.get("net", {}).get("doubtful")
        client.answer(labels.index(STANDARD_SCHEME.paint(robot.cube())[sticker[0]]) if sticker else 0)
    return client.ending()


def solution(client):
    return client.until(lambda view: "steps" in view["solution"])["solution"]


def moves(client):
    return " ".join(step["name"] for step in solution(client)["steps"])


@pytest.fixture
def stopped(serve, real_robot):
    """A page whose real robot was stopped in the middle of a turn."""
    robot = real_robot(CUBE)
    client = serve(rig=robot.rig, port=robot.port)
    robot.on_move = lambda count: count == 4 and client.post("run/stop")
    client.do("cube/scramble", text=SCRAMBLE, size=3)
    client.do("run/start")
    ending = finish(client)
    robot.on_move = lambda count: None
    assert (ending["phase"], ending["scan_again"], robot.cube() in (CUBE, State.solved())) == ("stopped", True, False)
    return client, robot


def test_starting_again_after_a_stop_plans_from_where_the_cube_is(stopped):
    client, robot = stopped
    true = STANDARD_SCHEME.paint(robot.cube())
    assert all(shown in (None, colour) for shown, colour in zip(client.view["cube"]["colours"], true, strict=True))
    client.do("run/start")
    assert (finish(client, robot)["title"], robot.cube().is_solved) == ("Moves done", True)

    assert client.view["cube"]["colours"] == list(STANDARD_SCHEME.paint(State.solved()))
    client.do("solve/target", target="checkerboard")
    assert State.from_scramble(moves(client)) == CHECKERBOARD
    client.do("run/start")
    assert "The goal is the checkerboard pattern" in client.question()["message"]
    finish(client)
    assert robot.cube() == CHECKERBOARD


def test_resume_says_which_rig_and_goal_it_keeps_whatever_has_been_changed(stopped):
    client, robot = stopped
    client.do("cube/random")
    client.do("solve/target", target="checkerboard")
    view = client.do("run/choose", rig="flipper")
    assert (view["run"], view["robots"]["goal"]) == (None, "the checkerboard pattern")
    assert view["robots"]["resumes"] == {"rig": "mine", "goal": "a solved cube"}
    client.do("run/resume")
    finish(client, robot)
    assert robot.cube().is_solved


def test_a_new_server_resumes_a_real_robot(stopped, serve):
    _, robot = stopped
    client = serve(port=robot.port)  # with another rig chosen: the journal knows which one it was
    assert "did not finish" in client.until(bool)["robots"]["advice"]
    client.do("run/resume")
    finish(client, robot)
    assert (robot.cube().is_solved, client.view["robots"]["can_resume"]) == (True, False)


def test_the_simulator_keeps_its_cube_too(serve, pauses):
    client = serve(port="sim://?slip=2")
    client.do("cube/scramble", text=SCRAMBLE, size=3)
    client.do("run/start")
    ending = finish(client)
    assert (ending["title"], ending["scan_again"], client.view["cube"]["colours"]) == (
        "Not solved",
        True,
        ending["colours"],
    )
    client.do("run/start")
    assert finish(client)["title"] == "Solved!"


def test_a_servo_rig_asks_before_each_motion(serve, pauses):
    client = serve(rig="flipper", port="sim://?ask=1")
    client.do("cube/scramble", text="R", size=3)
    client.do("run/start")
    for words in "has not been checked", "each jumps", "white up and green facing away from the lever":
        assert words in client.question()["message"]
        client.answer()
    assert client.ending()["title"] == "Solved!"


def test_moves_made_by_hand_advance_the_cube_and_never_lengthen_the_rest(serve, scrambled):
    client = serve()
    client.do("cube/state", text=str(scrambled))
    cube, left = scrambled, moves(client).split()
    while left:
        cube, most = cube.apply(" ".join(left[:3])), len(left[3:])
        client.do("solve/target", target="solved", made=len(left[:3]))
        left = moves(client).split()
        assert len(left) <= most and cube.apply(" ".join(left)).is_solved
    client.do("solve/target", target="checkerboard")
    assert State.from_scramble(moves(client)) == CHECKERBOARD
    assert client.post("solve/target", target="solved", made=99).status == 400


def test_a_scramble_never_gets_more_moves_than_it_has(serve):
    client, scramble = serve(), "D' F' D' L B' L' D2 F2 L F U' R U F2 L'"
    client.do("cube/scramble", text=scramble, size=3)
    assert len(moves(client).split()) <= 15


def test_a_2x2_is_held_by_a_corner_that_never_moves(serve):
    client = serve()
    client.do("cube/scramble", text="R U2 F' L D B2 U R'", size=2)
    shown = solution(client)
    stickers = CORNER_STICKERS[2][CORNERS.index("DBL")]
    [colours] = {tuple(step["colours"][at] for at in stickers) for step in (shown, *shown["steps"])}
    assert (
        "Keep the {}, {} and {} corner at the bottom back left, with {} under".format(*colours, colours[0])
        in shown["hold"]
    )


def test_stop_ends_a_run_that_is_still_planning(serve, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr("cubebot.app.job.run.plan", lambda *_, **__: over.wait())
    client = serve()
    client.do("cube/scramble", text=SCRAMBLE, size=3)
    client.do("run/start")
    client.do("run/stop")
    assert (client.ending()["phase"], client.do("cube/random")["run"]) == ("stopped", None)
    over.set()


def test_an_unexpected_error_ends_no_thread(serve, monkeypatch):
    client = serve()
    with monkeypatch.context() as bug:
        for name in "cubebot.solver.solve", "cubebot.app.job.run.plan":
            bug.setattr(name, lambda *_, **__: 1 / 0)
        client.do("cube/scramble", text="R", size=3)
        assert "ZeroDivisionError" in client.until(lambda view: "trouble" in view["solution"])["solution"]["trouble"]
        client.do("run/start")
        assert "ZeroDivisionError" in client.ending()["message"]
    client.do("cube/scramble", text="U", size=3)
    assert moves(client) == "U'"


def test_another_packages_rig_and_controller_work_from_the_page(serve, plugin):
    port, made = plugin
    client = serve(port=port, controller="notebook")
    client.do("run/choose", rig="one-way")
    client.do("cube/scramble", text=SCRAMBLE, size=3)
    client.do("run/start")
    assert (finish(client)["title"], CUBE.apply(made()).is_solved) == ("Moves done", True)


def test_a_cube_with_its_caps_off_is_ready_at_once_and_loaded_by_a_corner(serve, pauses, scrambled):
    client = serve()
    client.do("scan/start", source="photos")
    for at, picture in enumerate(render_faces(scrambled, seed=4, centres="off")):
        client.do(f"scan/photo?name={at}.jpg", cv2.imencode(".jpg", picture)[1].tobytes())
    cube = client.do("scan/read")["cube"]
    assert (cube["ready"], cube["capless"], cube["candidates"]) == (True, True, [])
    corner = "the corner piece that is {}, {} and {}".format(*(cube["colours"][at] for at in (8, 20, 9)))
    assert "centre" not in solution(client)["hold"]
    client.do("run/start")
    assert (corner in client.question()["message"], finish(client)["title"]) == (True, "Solved!")
