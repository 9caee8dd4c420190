import itertools
import socket
import sys
import threading
import time
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from cubebot.support import DeviceError, InputError
from cubebot.vision.live import devices
from cubebot.vision.live.devices import is_moving_source
from cubebot.vision.live.frames import FrameSource

needs_groups = pytest.mark.skipif(sys.platform == "win32", reason="files have no group")


def grey(level, size=(64, 48)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def write_video(path, pictures, rate=30):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, pictures[0].shape[1::-1])
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return str(path)


def read_all(source, **options):
    with FrameSource(str(source), **options) as frames:
        return [(round(picture.mean() / 10), round(seconds, 2)) for picture, seconds in frames]


class FakeWebcam:
    """Stands in for cv2.VideoCapture. `obeys` tells whether settings take; `tint` comes with a fixed white balance."""

    def __init__(self):
        self.opens, self.frames, self.obeys, self.tint = True, 10**9, True, 0
        self.settings = {cv2.CAP_PROP_AUTO_WB: 1}
        self.count, self.released = 0, False

    def isOpened(self):
        return self.opens

    def set(self, name, value):
        if self.obeys:
            self.settings[name] = value
        return True

    def get(self, name):
        return self.settings.get(name, -1)

    def read(self):
        time.sleep(0.001)
        self.count += 1
        picture = grey(100)
        picture[..., 2] += 0 if self.settings[cv2.CAP_PROP_AUTO_WB] else self.tint
        picture[0, 0, :2] = divmod(self.count % 65536, 256)
        return (True, picture) if self.count <= self.frames else (False, None)

    def release(self):
        self.released = True


@pytest.fixture
def webcam(monkeypatch, tmp_path):
    fake = FakeWebcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: fake)
    monkeypatch.setattr(devices, "_DEVICE_FOLDER", tmp_path)
    monkeypatch.setattr(devices.macos, "camera_permission", lambda: devices.macos.Permission.AUTHORIZED)
    return fake


def test_what_counts_as_a_moving_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "2").mkdir()
    assert all(map(is_moving_source, ["0", "/dev/video1", "picamera", "rtsp://127.0.0.1/" + "a" * 300, "My cube.MOV"]))
    assert not any(map(is_moving_source, ["2", "U.jpg", "photos", r"C:\photos"]))


def test_an_animated_gif_is_a_video_and_a_still_one_is_a_photo(tmp_path):
    first, *others = (Image.fromarray(grey(10 * n)) for n in range(4))
    first.save(tmp_path / "still.gif")
    first.save(tmp_path / "moving.gif", save_all=True, append_images=others, duration=200, loop=0)
    (tmp_path / "cut.gif").write_bytes((tmp_path / "moving.gif").read_bytes()[:20])
    assert [is_moving_source(str(tmp_path / f"{name}.gif")) for name in ("moving", "still", "cut")] == [
        True,
        False,
        False,
    ]
    assert read_all(tmp_path / "moving.gif") == [(n, n / 5) for n in range(4)]


def test_a_video_gives_every_frame_at_its_own_time(tmp_path):
    video = write_video(tmp_path / "clip.avi", [grey(10 * n) for n in range(20)], rate=10)
    assert read_all((tmp_path / "clip.avi").rename(tmp_path / "é 1.avi")) == [(n, n / 10) for n in range(20)]
    with pytest.raises(InputError, match=r"Cannot read .*clip\.avi"):
        read_all(video)


def promptly(read):
    """What `read` returns or raises. A read that hangs fails the test, and not the whole run."""
    outcome = Future()

    def run():
        try:
            outcome.set_result(read())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(60)


def test_a_video_read_again_goes_on_and_once_finished_or_closed_gives_nothing(tmp_path):
    video = write_video(tmp_path / "a.avi", [grey(10 * n) for n in range(12)])
    with FrameSource(video) as frames:
        next(iter(frames))
        assert promptly(lambda: [len(list(frames)) for _ in range(3)]) == [11, 0, 0]
    assert promptly(lambda: list(frames)) == []
    with FrameSource(video) as unfinished:
        next(iter(unfinished))
    assert promptly(lambda: list(unfinished)) == []


def test_a_video_that_failed_fails_again(tmp_path):
    (tmp_path / "taken.avi").mkdir()
    with FrameSource(write_video(tmp_path / "a.avi", [grey(50)]), record=tmp_path / "taken.avi") as frames:
        for _ in range(2):
            with pytest.raises(InputError, match="Cannot record"):
                promptly(lambda: list(frames))


def test_a_camera_that_was_lost_or_closed_says_so_again_without_waiting(webcam, monkeypatch):
    monkeypatch.setattr(devices, "PATIENCE", 3600)
    webcam.frames = 40
    with FrameSource("0") as frames:
        for _ in range(2):
            with pytest.raises(DeviceError, match="stopped"):
                promptly(lambda: list(frames))
    with pytest.raises(DeviceError, match="closed"):
        promptly(lambda: list(frames))


def test_big_frames_are_scaled_down_or_refused(tmp_path, monkeypatch):
    video = write_video(tmp_path / "a.avi", [grey(0, (1920, 1080))])
    with FrameSource(video) as frames:
        assert [picture.shape for picture, _ in frames] == [(720, 1280, 3)]
    monkeypatch.setattr(devices, "MAX_FRAME_PIXELS", 10**6)
    with pytest.raises(InputError, match="limit"):
        read_all(video)


@pytest.mark.parametrize("content", [b"", b"not a video"])
def test_a_broken_video_is_named(tmp_path, content):
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.mp4 is not a video"):
        read_all(tmp_path / "a.mp4")


@pytest.mark.parametrize("name", ["b.avi", "b.MP4", "b.mkv", "b.mov"])
def test_a_recording_keeps_the_pace(tmp_path, name):
    read_all(write_video(tmp_path / "a.avi", [grey(50 * n) for n in range(4)], rate=10), record=tmp_path / name)
    replay = read_all(tmp_path / name)
    assert len(replay) == 10
    assert np.allclose(replay[::3], [(5 * n, n / 10) for n in range(4)], atol=(1, 0.01))


@pytest.mark.parametrize(("name", "why"), [("a.avi", "overwrite"), ("a.txt", "End its name"), ("no/a.avi", "folder")])
def test_a_bad_place_to_record(tmp_path, name, why):
    video = write_video(tmp_path / "a.avi", [grey(50)])
    with pytest.raises(InputError, match=why):
        read_all(video, record=tmp_path / name)
    assert read_all(video) == [(5, 0)]


def test_a_slow_reader_gets_the_newest_frame(webcam):
    with FrameSource("0") as source:
        frames = iter(source)
        next(frames)
        later = webcam.count + 30
        while webcam.count < later + 2:
            time.sleep(0.005)
        high, low, _ = next(frames)[0][0, 0].tolist()
    assert high * 256 + low >= later


@pytest.mark.parametrize(("obeys", "tint", "automatic"), [(True, 0, 0), (False, 0, 1), (True, 60, 1)])
def test_white_balance_is_held_only_where_that_works_and_is_given_back(webcam, obeys, tint, automatic):
    webcam.obeys, webcam.tint = obeys, tint
    with FrameSource("0") as frames:
        picture, _ = next(iter(frames))
        assert webcam.settings[cv2.CAP_PROP_AUTO_WB] == automatic
        assert picture[5, 5].tolist() == [100, 100, 100]
    frames._reader.join()
    assert webcam.settings[cv2.CAP_PROP_AUTO_WB] == 1
    assert webcam.released


@pytest.mark.parametrize(
    ("system", "node", "allowed", "message"),
    [
        ("linux", "none", True, "no camera 0. Plug it in, or give a video"),
        ("linux", "video2", True, "try camera 2"),
        ("linux", "video0", True, "busy"),
        pytest.param("linux", "video0", False, "usermod", marks=needs_groups),
        ("darwin", "none", True, "privacy settings"),
    ],
)
def test_a_camera_that_does_not_open(webcam, tmp_path, monkeypatch, system, node, allowed, message):
    webcam.opens = False
    (tmp_path / node).touch()
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(devices.os, "access", lambda *_: allowed)
    with pytest.raises(DeviceError, match=message):
        FrameSource("0")


def test_a_camera_that_opens_and_gives_nothing(webcam):
    webcam.frames = 0
    with pytest.raises(DeviceError, match="Picamera2"):
        FrameSource("0")
    assert webcam.released


def test_an_unplugged_camera_leaves_a_whole_recording(webcam, tmp_path, monkeypatch):
    webcam.frames = 60
    with pytest.raises(DeviceError, match="Camera 0 has stopped"):
        read_all("0", record=tmp_path / "a.mp4")
    monkeypatch.undo()
    assert read_all(tmp_path / "a.mp4")[0] == (10, 0)


def test_a_camera_that_hangs(webcam, monkeypatch):
    monkeypatch.setattr(devices, "PATIENCE", 0.05)
    freed = threading.Event()
    with FrameSource("0") as frames:
        webcam.read = lambda: (not freed.wait(), None)
        with pytest.raises(DeviceError, match="stopped"):
            list(frames)
        freed.set()


def test_picamera(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(DeviceError, match="python3-picamera2"):
        FrameSource("picamera")
    configured = []
    camera = SimpleNamespace(create_video_configuration=dict, configure=configured.append, start=list, close=list)
    camera.capture_array = lambda: grey(70)
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=lambda: camera))
    with FrameSource("picamera") as frames:
        assert next(iter(frames))[0].mean() == 70
    assert configured[0]["main"]["format"] == "RGB888"


def test_a_stream_until_it_breaks():
    enough = threading.Event()

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = cv2.imencode(".jpg", grey(80))[1].tobytes()
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            while not enough.wait(0.002):
                self.wfile.write(head + jpeg + b"\r\n")

    with HTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with FrameSource(f"http://127.0.0.1:{server.server_port}/video") as source:
            frames = iter(source)
            levels = [round(picture.mean() / 10) for picture, _ in itertools.islice(frames, 5)]
            enough.set()
            with pytest.raises(DeviceError, match="stopped"):
                list(frames)
    assert levels == [8] * 5


def test_a_stream_that_is_off_is_named_without_its_password():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}/video"
        with pytest.raises(DeviceError, match=f"No video comes from http://{address}\\. "):
            FrameSource(f"http://me:secret@{address}?token=secret")
