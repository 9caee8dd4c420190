"""Opening a camera, a stream or a video file, and saying why when it does not work."""

import os
import re
import struct
import sys
import warnings
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from ...support import DeviceError, InputError
from ...support.memory import require_memory
from . import macos

PATIENCE = 8  # seconds without a frame before a camera or stream counts as gone
MAX_FRAME_PIXELS = 8192 * 4320
_VIDEO_ENDINGS = frozenset(
    ".mp4 .m4v .mov .avi .mkv .webm .mjpeg .mjpg .mpg .mpeg .wmv .3gp .ts .mts .flv .ogv .y4m .h264".split()  # noqa: SIM905
)
_CAMERA = re.compile(r"(?:/dev/video)?([0-9]{1,3})")
_URL = re.compile(r"([a-z][a-z0-9+]+://)(?:[^/]*@)?([^?]*)", re.IGNORECASE)
_DEVICE_FOLDER = Path("/dev")
_FRAME_SIZE = (1280, 720)  # asked of a camera
_BYTES_PER_VIDEO_PIXEL = 24  # for the frames that a decoder keeps and works on, and for ours

# Holding the white balance.
_SETTLING_FRAMES = 12  # that a camera takes to follow a new setting
_MOST_TINT_CHANGE = 0.08  # in the log of red over blue
_TINT_FLOOR = 5  # grey levels added to both, so that a black picture has no tint


def is_moving_source(source: str) -> bool:
    """Whether this names a camera, a stream or a video, rather than a photo or a folder."""
    if os.path.isdir(source):  # noqa: PTH112 (Path raises on a long URL)
        return False
    named = source == "picamera" or _CAMERA.fullmatch(source) or _URL.match(source)
    return bool(named) or Path(source).suffix.lower() in _VIDEO_ENDINGS or _is_animated_gif(source)


def _is_animated_gif(path: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["GIF"]) as picture:
            return getattr(picture, "is_animated", False)
    except (OSError, ValueError, IndexError, struct.error, Image.DecompressionBombError):
        return False  # loading it as a photo will say what is wrong


class CameraForbidden(DeviceError):
    """The camera is there, but this user may not open it."""


class Device:
    """Something that gives frames. A `live` one does not wait for its reader."""

    def __init__(self, capture: cv2.VideoCapture, name: str, *, live: bool) -> None:
        self.capture, self.name, self.live = capture, name, live

    def read(self) -> np.ndarray | None:
        try:
            success, picture = self.capture.read()
        except cv2.error:
            return None
        return picture if success else None

    def position(self) -> float:
        """When the last frame of a video was taken, in seconds."""
        return self.capture.get(cv2.CAP_PROP_POS_MSEC) / 1000

    def close(self) -> None:
        self.capture.release()


class _Webcam(Device):
    def __init__(self, number: int) -> None:
        super().__init__(_webcam_capture(number), f"Camera {number}", live=True)
        self._balance_held = False
        if not self.capture.isOpened():
            raise _why_closed(number)
        self._choose_format()
        if self.read() is None and self.read() is None:
            self.close()
            raise DeviceError(
                f"{self.name} opens but gives no picture. Close any other program that uses it. "
                "For a Raspberry Pi camera, give `picamera` as the source, which goes through Picamera2."
            )
        self._hold_white_balance()

    def _choose_format(self) -> None:
        """The size comes first, because DirectShow forgets the format whenever the size changes."""
        usual_size = self.capture.get(cv2.CAP_PROP_FRAME_WIDTH), self.capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        compressed = cv2.VideoWriter.fourcc(*"MJPG")
        self._set_size(*_FRAME_SIZE)
        self.capture.set(cv2.CAP_PROP_FOURCC, compressed)
        if self.capture.get(cv2.CAP_PROP_FOURCC) != compressed:  # uncompressed, USB 2 has no room for 30 such frames
            self._set_size(*usual_size)

    def _set_size(self, width: float, height: float) -> None:
        self.capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self.capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)

    def _hold_white_balance(self) -> None:
        """Keep a red face from tinting the picture. Many cameras ignore this, which the scan can bear."""
        if self.capture.get(cv2.CAP_PROP_AUTO_WB) != 1:
            return
        before, temperature = self._settled_tint(), self.capture.get(cv2.CAP_PROP_WB_TEMPERATURE)
        self.capture.set(cv2.CAP_PROP_AUTO_WB, 0)
        self._balance_held = self.capture.get(cv2.CAP_PROP_AUTO_WB) == 0
        if self._balance_held:
            self.capture.set(cv2.CAP_PROP_WB_TEMPERATURE, temperature)
            if abs(self._settled_tint() - before) > _MOST_TINT_CHANGE:  # its fixed setting ill suits this lamp
                self._free_white_balance()

    def _settled_tint(self) -> float:
        picture = None
        for _ in range(_SETTLING_FRAMES):
            if (picture := self.read()) is None:
                return 0
        blue, _, red, _ = cv2.mean(np.asarray(picture))
        return float(np.log((red + _TINT_FLOOR) / (blue + _TINT_FLOOR)))

    def _free_white_balance(self) -> None:
        if self._balance_held:
            self.capture.set(cv2.CAP_PROP_AUTO_WB, 1)
            self._balance_held = False

    def close(self) -> None:
        self._free_white_balance()  # the setting would outlast this program
        super().close()


class _PiCamera(Device):
    def __init__(self) -> None:
        self.name, self.live = "The Raspberry Pi camera", True
        try:
            from picamera2 import Picamera2  # pyright: ignore[reportMissingImports]
        except ImportError as error:
            raise DeviceError(
                "Picamera2 is not installed here. Run `sudo apt install python3-picamera2`, "
                "and install cubebot in an environment made with --system-site-packages."
            ) from error
        except ValueError as error:  # the system's simplejpeg, which it imports, was built for numpy 1
            raise DeviceError(
                f"Picamera2 does not load beside this numpy ({error}). "
                f"Run: {sys.executable} -m pip install --ignore-installed --no-deps simplejpeg"
            ) from error
        try:
            self._camera: Any = Picamera2()
            stream = {"format": "RGB888", "size": _FRAME_SIZE}  # libcamera's name for bytes in BGR order
            self._camera.configure(self._camera.create_video_configuration(main=stream))
            self._camera.start()
        except (RuntimeError, IndexError) as error:
            raise DeviceError(
                f"{self.name} is missing or busy ({error}). Check its cable, and try it with `rpicam-hello`."
            ) from error

    def read(self) -> np.ndarray | None:
        return self._camera.capture_array()

    def close(self) -> None:
        self._camera.close()


def _webcam_capture(number: int) -> cv2.VideoCapture:
    backend = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
    if sys.platform == "darwin" and macos.camera_permission() is macos.Permission.NOT_DETERMINED:
        cv2.VideoCapture(number, backend).release()  # this fails, and brings up the question
        macos.wait_for_answer()
    return cv2.VideoCapture(number, backend)


def _why_closed(number: int) -> DeviceError:
    if sys.platform == "darwin" and macos.camera_permission() is not macos.Permission.AUTHORIZED:
        return CameraForbidden(
            "macOS does not let this terminal use a camera. Allow it when macOS asks, or under Camera in the system's "
            "privacy settings, and try again."
        )
    if sys.platform != "linux":
        return DeviceError(
            f"Camera {number} is missing, busy or not allowed. Plug it in, close any other program that uses it, "
            "and let this terminal use the camera in the system's privacy settings."
        )
    node = _DEVICE_FOLDER / f"video{number}"
    if not node.exists():
        others = sorted(path.name.removeprefix("video") for path in _DEVICE_FOLDER.glob("video[0-9]*"))
        instead = f"try camera {' or '.join(others[:4])}" if others else "give a video, a stream's URL or photos"
        return DeviceError(f"There is no camera {number}. Plug it in, or {instead}.")
    if not os.access(node, os.R_OK | os.W_OK):
        group = "video"
        with suppress(KeyError):
            group = node.group()
        return CameraForbidden(f"No permission to use {node}. Run `sudo usermod -aG {group} $USER`, then log in again.")
    return DeviceError(
        f"Camera {number} is busy, or gives no video. Close any other program that uses it, or try another number. "
        "For a Raspberry Pi camera, give `picamera` as the source."
    )


def open_device(source: str) -> Device:
    """Call this on the main thread: only there can macOS ask for permission to use a camera."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our message says it better
    logging: Any = getattr(cv2.utils, "logging", cv2)  # older OpenCV has it at the top
    logging.setLogLevel(0)
    if source == "picamera":
        return _PiCamera()
    if camera := _CAMERA.fullmatch(source):
        return _Webcam(int(camera[1]))
    if url := _URL.match(source):
        name = url[1] + url[2]  # without its password or token
        deadlines = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, PATIENCE * 1000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, PATIENCE * 1000]
        capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, deadlines)
        if not capture.isOpened():
            raise DeviceError(f"No video comes from {name}. Check that it is the stream's own URL, and that it is on.")
        device = Device(capture, name, live=capture.get(cv2.CAP_PROP_FRAME_COUNT) <= 1)
    else:
        try:
            Path(source).open("rb").close()
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}. Check the path.") from error
        capture = cv2.VideoCapture(str(Path(source).absolute()), cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise InputError(f"{source} is not a video, or it is damaged. Record it again, as MP4 or AVI.")
        device = Device(capture, source, live=False)
    pixels = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    with ExitStack() as unless_kept:
        unless_kept.callback(device.close)
        if pixels > MAX_FRAME_PIXELS:
            raise InputError(f"{device.name} has frames past the limit of 8192x4320. Scale it down.")
        require_memory(pixels * _BYTES_PER_VIDEO_PIXEL, f"Reading {device.name}", "Scale it down: 1280x720 is plenty.")
        unless_kept.pop_all()
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return device
