import ctypes.util
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from PIL import ImageGrab
from rich.console import Console

from cubebot.app.scan.session import ScanSession
from cubebot.app.terminal import live_view
from cubebot.app.window.pane import why_no_window
from cubebot.app.window.picture import Layout
from cubebot.cube import FACES, STANDARD_SCHEME, State
from cubebot.vision.drawing import bgr
from cubebot.vision.live import LiveScan
from cubebot.vision.rendered import Light, Pose, RenderedCamera

CUBE = State.from_scramble("R U F2 D' L B R2 U' F D2 L' B2 U R' F'")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture(scope="module")
def pictures():
    """The faces, with a magenta mark at the top left of the room."""
    camera = RenderedCamera(1, style="black", frame=(400, 300))
    camera.room[:40, :40] = (255, 0, 255)
    return {face: camera.picture(CUBE, Pose.facing(face, spin=5, pitch=8), light=Light()) for face in FACES}


@pytest.fixture
def video(tmp_path, pictures):
    def write(faces):
        path = tmp_path / f"{faces}.avi"
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (400, 300))
        for face in faces:
            for _ in range(6):
                writer.write(pictures.get(face, np.zeros((300, 400, 3), np.uint8)))
        writer.release()
        return path

    return write


@pytest.fixture
def stream(pictures):
    """A network camera that shows `stream.face`, and is unplugged when that is None."""

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                while face := server.face:
                    jpeg = cv2.imencode(".jpg", pictures[face])[1].tobytes()
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg))
                    self.wfile.write(jpeg + b"\r\n")
                    time.sleep(0.05)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        server.face, server.url = "F", f"http://127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.face = None
        server.shutdown()


def test_a_video_is_read_with_no_display_and_its_recording_replays(cubebot, video, tmp_path):
    result = cubebot("scan", video("BURRFDL"), "--record", tmp_path / "again.mp4")
    assert (result.code, result.out.strip()) == (0, str(CUBE))
    assert "no display" in result.err
    assert "Show the orange centre\n" in result.err
    unseen = [net.count(" . ") for net in result.err.split("Show the")]
    assert unseen[0] > unseen[2] > unseen[4] > unseen[-1] == 0
    assert cubebot("scan", tmp_path / "again.mp4").out == result.out


def test_a_video_that_ends_early_names_the_missing_faces(cubebot, video):
    result = cubebot("scan", video("UFDL"), "--json")
    assert (result.code, result.json["sure"]) == (3, False)
    assert "ends too early" in result.err
    assert "red and blue" in result.err


def test_a_video_without_a_cube(cubebot, video):
    result = cubebot("scan", video("x"))
    assert result.code == 2
    assert "no face" in result.err


def test_faces_outlive_an_unplugged_camera(cubebot, stream, monkeypatch):
    feed, faces = LiveScan.feed, iter([*"UR", None, *"LB"])

    def feed_and_turn(live, *frame):
        before = live.progress.captures
        if (progress := feed(live, *frame)).captures > before and not progress.done:
            stream.face = next(faces, stream.face)  # the last stays in view while it is classified
        return progress

    monkeypatch.setattr(LiveScan, "feed", feed_and_turn)
    first = cubebot("scan", stream.url)
    assert first.code == 4
    assert "stopped giving pictures" in first.err
    assert "are kept" in first.err
    stream.face = "D"
    second = cubebot("scan", stream.url)
    assert (second.code, second.out.strip()) == (0, str(CUBE))


def test_a_terminal_is_redrawn_in_place_with_the_hint(monkeypatch):
    console = Console(file=io.StringIO(), force_terminal=True, force_interactive=True, _environ={"TERM": "xterm"})
    monkeypatch.setattr(live_view, "messages", console)
    live = ScanSession()
    live.begin_live()
    live.feed(np.zeros((300, 400, 3), np.uint8), 0)
    with live_view.TerminalView(live):
        assert "Too dark" in console.file.getvalue()
    assert console.file.getvalue().endswith("\x1b[2K")


@pytest.fixture
def display(need, monkeypatch):
    need(shutil.which("Xvfb") and shutil.which("xdotool"), "xvfb xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


class User:
    """Works the real window of a real `cubebot scan`, by looking at the screen."""

    layout = Layout(720, 3)

    def __init__(self, process):
        self.process = process
        self.window = self.wait_for(lambda: self.do("search", "--onlyvisible", "--name", "^cubebot$")).split()[0]
        self.do("windowmove", self.window, 0, 0, "windowfocus", self.window)

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout

    def wait_for(self, condition):
        deadline = time.monotonic() + 90
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return result

    def pixel(self, x, y):
        return ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).getpixel((x, y))[::-1]

    def sees(self, box, colour):
        self.wait_for(lambda: self.pixel(box[0] + 5, box[1] + box[3] // 2) == bgr(colour))

    def click(self, box):
        self.do("mousemove", box[0] + 10, box[1] + 10, "click", 1)


@pytest.fixture
def user(display, stream):
    command = [
        sys.executable,
        "-c",
        "import sys, cubebot.app; sys.exit(cubebot.app.main())",
        "scan",
        stream.url,
        "--json",
    ]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield User(process)
        finally:
            process.kill()


def test_the_real_window(user, stream):
    net, swatches, truth = user.layout.stickers, user.layout.swatches, STANDARD_SCHEME.paint(CUBE)

    def show(face):
        stream.face = face
        user.sees(net[FACES.index(face) * 9 + 4], STANDARD_SCHEME[face])

    show("F")
    user.sees(net[18], truth[18])  # the net is not mirrored, but the picture is
    assert np.allclose(user.pixel(700, 20), (255, 0, 255), atol=30)

    other = "blue" if truth[18] != "blue" else "white"
    user.click(net[18])
    user.sees(swatches["green"], "green")
    user.click(swatches[other])
    user.sees(net[18], other)

    show("U")
    user.click(net[20])
    user.sees(swatches["green"], "green")
    user.do("key", "r")
    user.sees(net[22], None)
    user.sees(net[4], "white")
    show("D")
    user.do("key", "n")
    user.sees(net[4], None)

    for face in "RUFDL":
        show(face)
    stream.face = "B"
    out, err = user.process.communicate(timeout=90)
    assert (user.process.returncode, json.loads(out)["state"]) == (0, str(CUBE))
    assert "QFont" not in err


def test_q_quits(user):
    user.sees(user.layout.stickers[22], "green")
    user.do("key", "q")
    assert user.process.wait(90) == 130


def test_qt_claims_its_events_through_the_library_that_fits_xlib(display, need):
    """With the copy in OpenCV's wheel, a busy computer now and then loses the event that lets a window paint."""
    need(ctypes.util.find_library("X11-xcb"), "libx11-xcb1")
    script = "from cubebot.app.window.pane import Pane; Pane('cubebot').__enter__()"
    traced = os.environ | {"LD_DEBUG": "bindings"}
    trace = subprocess.run([sys.executable, "-c", script], env=traced, capture_output=True, text=True, check=True)
    libraries = re.findall(r" to \S*/(\S+) \S+ normal symbol `XSetEventQueueOwner'", trace.stderr)
    assert set(libraries) == {"libX11-xcb.so.1"}


@pytest.mark.parametrize("gap", [0.3, 1.5, 5])
def test_a_slow_computer_captures_a_still_face_in_three_frames(pictures, gap):
    live = LiveScan()
    assert [live.feed(pictures["F"], frame * gap).captures for frame in range(4)] == [0, 0, 1, 1]


def test_a_toolkit_that_would_abort_is_found_out(display, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "wayland")
    assert why_no_window() == ""
    monkeypatch.setenv("QT_QPA_PLATFORM", "absent")
    assert why_no_window() == "No window opens on this display"
