"""A user's first commands, each in a process of its own. `.ci/wine` runs this folder on Windows' Python too."""

import json
import runpy
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from random import Random

import cv2
import pytest

from cubebot.app.terminal.run_view import TerminalRunView
from cubebot.cube import FACES, STANDARD_SCHEME, Moves, State
from cubebot.vision.rendered import render_faces

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
COMMAND = sys.executable, str(ROOT / "main.py")
CUBE = State.random(Random(3))


def command(*arguments):
    """As a script runs it, with the null device as its input. Returns its JSON."""
    done = subprocess.run([*COMMAND, *map(str, arguments), "--json"], stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """In a folder whose name no single Windows code page can spell."""
    folder = tmp_path_factory.mktemp("photos") / "Zoë's 立方 photos"
    folder.mkdir()
    for face, picture in zip(FACES, render_faces(CUBE, seed=2, style="black"), strict=True):
        (folder / f"{face}.jpg").write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    return folder


def test_the_demo():
    result = command("demo", "--seed", 1)
    assert (result["state"], result["final_state"]) == (str(State.random(Random(1))), str(State.solved()))


def test_a_scan_of_photos(photos):
    report = photos.with_name("立方.png")
    result = command("scan", photos, "--report", report)
    assert (result["state"], result["sure"], report.exists()) == (str(CUBE), True, True)


@pytest.mark.skipif(sys.platform != "win32", reason="other shells expand a wildcard themselves")
def test_a_wildcard_names_the_photos(photos):
    assert command("scan", photos / "*.jpg")["state"] == str(CUBE)


def test_the_page_takes_photos_and_runs_the_robot(photos):
    client_of = runpy.run_path(str(ROOT / "tests/app/page/conftest.py"))["Client"]
    arguments = "ui", "--listen-port", "0", "--no-browser", "--port", "sim://"
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True))
        stack.callback(server.kill)
        client = client_of(server.stdout.readline().strip(), stack)
        assert "<title>cubebot" in client.send("GET", "/").text
        assert client.send("GET", "/static/js/main.js").getheader("content-type").startswith("text/javascript")

        client.do("scan/start", source="photos")
        for photo in photos.iterdir():
            client.do(f"scan/photo?name={photo.name}", photo.read_bytes())
        assert client.do("scan/read")["cube"]["colours"] == list(STANDARD_SCHEME.paint(CUBE))

        client.do("run/start")
        client.answer()
        assert client.ending()["colours"] == list(STANDARD_SCHEME.paint(State.solved()))


@pytest.mark.parametrize("key", [name for name in ("SIGINT", "SIGBREAK") if hasattr(signal, name)])
def test_a_run_is_stopped_and_another_process_resumes_it(cubebot, monkeypatch, key):
    number = getattr(signal, key)
    scramble = Moves.parse("R U F L D B")  # no two of these can be turned at once, so each is undone by one action
    monkeypatch.setattr(TerminalRunView, "progress", lambda _, done: done == 2 and signal.raise_signal(number))
    stopped = cubebot("run", "--scramble", scramble, "--port", "sim://", "--json")
    assert (stopped.code, stopped.json["cause"], stopped.json["solved"]) == (128 + number, "halted", None)

    left = State.solved().apply(scramble[: -stopped.json["actions_done"]])
    resumed = command("run", "--resume", "--port", f"sim://?state={left}")
    assert (resumed["state"], resumed["final_state"]) == (str(left), str(State.solved()))


def test_a_script_is_not_taken_for_a_person():
    """A person would be led through the moves, and asked to press Enter."""
    result = command("run", "--scramble", "R U", "--port", "none")
    assert result["moves"] == "U' R'"
