"""Setting a robot up from the page."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from cubebot.app.simulator.camera import SimulatedCamera
from cubebot.calibration import load_profile, save_profile
from cubebot.calibration.profiles import load_rig
from cubebot.cube import State
from cubebot.robot import Profile, preset
from cubebot.robot.profile_files import rig_names
from cubebot.robot.simulator import Bench
from cubebot.vision.face import Face

TRAVEL = {1440: "Four turns", 720: "Two turns", 360: "One turn", 180: "Half a turn", 90: "A quarter turn"}


def question(client):
    """The task's next question, or else its end."""
    return client.until(lambda view: "question" in view["set_up"] or not view["set_up"]["active"])["set_up"]


def answer(client, label=None, numbers=()):
    asked = question(client)["question"]
    choice = [each["label"] for each in asked["choices"]].index(label) if label else 0
    client.do("run/answer", question=asked["id"], choice=choice, numbers=list(numbers))
    client.until(lambda view: view["set_up"].get("question", {}).get("id") != asked["id"])


def test_a_miswired_rig_is_calibrated_in_the_browser_and_then_solves(serve, visit, pauses):
    rng, wiring = Random(3), preset("five-motor").wiring.model_dump()
    sockets = rng.sample(list(wiring["steppers"].values()), 5)
    wiring["steppers"] = {
        side: socket | {"reversed": rng.random() < 0.5, "microsteps": rng.choice([4, 8, 16])}
        for side, socket in zip(wiring["steppers"], sockets, strict=True)
    }
    save_profile("truth", Profile(rig="five-motor", wiring=wiring))
    server = serve(port="sim://?rig=truth")
    page = visit(server)

    def solve():
        server.do("cube/scramble", text="R F2 D' L B", size=3)
        page.click("nav >> text=Robot")
        page.click("#connect")
        page.click("#answers button")
        return server.until(lambda view: view["run"] and not view["run"]["active"])["run"]["title"]

    page.click("nav >> text=Robot")
    page.select_option("#rig", "five-motor")
    assert solve() != "Solved!"
    page.click("#to-set-up")
    page.wait_for_function("() => document.querySelector('#diagram img').naturalWidth > 0")
    assert "Wiring of five-motor" in server.send("GET", "/api/set-up/wiring.svg").text
    page.click("text=Try the motors")
    server.until(lambda view: view["set_up"])
    while (task := question(server))["active"]:
        expect(page.locator("#set-up-title")).to_have_text(task["title"])
        # The simulator says what a builder would have seen.
        if seen := re.search(r"shaft (\w) turned (\d+) degrees (\w+)", page.inner_text("#set-up-message")):
            side, degrees, way = seen.groups()
        replies = {"Which shaft": f"{side} (", "Which way": way.title(), "How far": TRAVEL[int(degrees)], "Did": "Yes"}
        [reply] = [reply for asked, reply in replies.items() if task["title"].startswith(asked)]
        page.locator("#set-up-answers button", has_text=re.compile(f"^{re.escape(reply)}")).click()
        server.until(lambda view: view["set_up"].get("question") != task["question"])
    expect(page.locator("#set-up-message")).to_contain_text("the profile my-five-motor, which is now chosen")
    assert solve() == "Solved!"


def test_servos_are_set_with_the_slider_which_never_moves_one_far(serve, monkeypatch):
    benches, plug_in = [], Bench.plug_in
    monkeypatch.setattr(Bench, "plug_in", lambda bench: (benches.append(bench), plug_in(bench)))
    client, truth = serve(rig="flipper", port="sim://?ask=1"), preset("flipper").wiring.servos
    client.do("set-up/start", task="rig")
    assert (question(client)["title"], list(benches[0].angles)) == ("Hands clear?", [])
    for label in None, "Base", "Cover":
        answer(client, label)
    while (task := question(client))["active"]:
        if not (jogging := re.match(r"Move (\w+) to (\w+)", task["title"])):
            answer(client)
            continue
        servo, position = jogging.groups()
        before, wanted = benches[0].mechanism.position(servo), truth[servo].positions[position]
        assert task["question"]["slider"]["value"] == pytest.approx(before)
        answer(client, *(["It is there"] if round(before) == wanted else [None, [wanted]]))
        question(client)
        assert round(before) == wanted or 0 < abs(benches[0].mechanism.position(servo) - before) <= 200.01
    saved = load_profile("my-flipper").wiring.servos
    assert [servo.positions for servo in saved.values()] == [servo.positions for servo in truth.values()]


def test_the_same_guards_hold(serve, real_robot):
    robot = real_robot(State.solved())
    client = serve(port=robot.port)
    client.do("set-up/start", task="timing")
    assert question(client)["title"] == "Is it wired as the manual shows?"
    for path, fields in ("run/start", {}), ("set-up/start", {"task": "rig"}), ("run/choose", {"rig": "flipper"}):
        assert "busy" in client.post(path, **fields).text
    answer(client)
    assert (question(client)["title"], any(robot.bench.angles.values())) == ("Hands clear?", False)
    robot.on_move = lambda count: count == 4 and client.post("run/stop")
    answer(client)
    assert (question(client)["phase"], "my-six-motor" in rig_names()) == ("stopped", False)
    assert client.post("set-up/start", task="/etc/passwd").status == 400

    path = save_profile("my-six-motor", preset("flipper"))
    before = path.read_bytes()
    client.do("set-up/start", task="rig")
    answer(client, "No")
    assert ("choose my-six-motor under Rig" in question(client)["message"], path.read_bytes()) == (True, before)


def test_the_cameras_stickers_are_clicked_in_the_browser(serve, visit):
    server, camera = serve(), SimulatedCamera(Bench(preset("six-motor")))
    page = visit(server)
    page.click("nav >> text=Robot")
    page.click("#to-set-up")
    page.get_by_role("button", name="Click the stickers").click()
    page.click("#set-up-answers button")
    wanted = ["F2", "F3", "F6", "U9", "R1", "R2", "R4"]
    for name in [f"{side}{place}" for side in "FUR" for place in range(1, 10)][:22]:
        expect(page.locator("#set-up-title")).to_contain_text(f"Click {name}")
        if name not in wanted:
            page.click("text=It is hidden")
            continue
        x, y = Face(3, camera._camera.outline(camera._pose, name[0])).centres[int(name[1]) - 1]
        scale = page.locator("#snapshot img").bounding_box()["width"] / 640
        page.click("#snapshot img", position={"x": float(x * scale), "y": float(y * scale)})
    expect(page.locator("#snapshot span")).to_have_count(7)
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#set-up-title")).to_have_text("Saved")
    assert list(load_rig("my-six-motor")[1][0].stickers) == wanted
    assert server.do("run/choose")["robots"]["can_scan"]


def test_the_firmware_goes_on_only_after_a_warning(serve, real_robot, monkeypatch):
    robot, uploads = real_robot(State.solved()), []
    monkeypatch.setattr("cubebot.firmware.toolchain.can_flash", lambda: True)
    monkeypatch.setattr("cubebot.firmware.toolchain.flash", lambda *upload: uploads.append(upload))
    client = serve(port=robot.port)
    client.do("set-up/start", task="flash")
    assert ("will be replaced" in question(client)["title"], uploads) == (True, [])
    answer(client, "Mega 2560")
    assert (question(client)["title"], uploads) == ("The firmware is on", [("mega", robot.port)])


def test_a_pico_gets_the_python_program_and_no_sketch(serve, monkeypatch):
    copies = []
    monkeypatch.setattr("cubebot.app.page.set_up.board_on", lambda device: "pico")
    monkeypatch.setattr("cubebot.app.page.set_up.flash_micropython", lambda *copy: copies.append(copy[:2]))
    client = serve(port="the-port")
    client.do("set-up/start", task="flash")
    assert (question(client)["title"], copies) == ("The firmware is on", [("the-port", "pico")])


def test_doctors_findings_are_in_the_pages_own_terms(serve, monkeypatch):
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    monkeypatch.setattr("cubebot.solver.inventory.survey", list)
    monkeypatch.setattr("cubebot.app.window.pane.why_no_window", lambda: "There is no display")
    client = serve()
    client.do("run/choose", port="auto")
    client.do("set-up/start", task="doctor")
    found = {each["part"]: each for each in question(client)["findings"]}
    assert (found["install"]["status"], found["camera"]["status"]) == ("ok", "FAIL")
    assert ("choose Simulator" in found["port"]["text"], "--" in found["port"]["text"]) == (True, False)
