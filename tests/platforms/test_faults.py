"""What goes wrong on other systems than the one that runs the tests, shown with stand-ins."""

import _thread
import builtins
import io
import os
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import serial

from cubebot.app import doctor, install
from cubebot.app.in_order import in_order
from cubebot.calibration import save_profile
from cubebot.robot import Port, Robot, portless, ports, preset
from cubebot.robot.errors import CannotConnect
from cubebot.solver import inventory
from cubebot.solver.store import Table, layout
from cubebot.support import InputError, cache_folder, config_folder, documents, folders


@pytest.fixture
def pretend(monkeypatch):
    """Makes one module believe that it is on another system."""
    return lambda module, system: monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system))


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("could not open port 'COM5': PermissionError(13, 'Zugriff verweigert', None, 5)", "is busy"),
        ("could not open port 'COM5': FileNotFoundError(2, 'No se encuentra.', None, 2)", "There is no port"),
        ("Cannot configure port. Original message: PermissionError(13, 'No funciona.', None, 31)", "CH340 driver"),
        ("could not open port 'COM5': PermissionError(13, 'The device is not ready.', None, 21)", "not ready"),
    ],
)
def test_a_port_on_windows_is_called_busy_only_when_it_is(monkeypatch, said, words):
    def refuse(_):
        raise serial.SerialException(said)

    monkeypatch.setattr(serial.Serial, "open", refuse)
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    with pytest.raises(CannotConnect, match=words):
        Port("COM5").open_serial()


@pytest.mark.parametrize(
    ("typed", "listed"), [(r"\\.\COM12", "COM12"), ("com3", "COM3"), ("/dev/tty.usbmodem101", "/dev/cu.usbmodem101")]
)
def test_a_robot_is_known_under_either_name_of_its_port(monkeypatch, typed, listed):
    robot = ports.Identity(listed, "85735313", True, "85735313")
    monkeypatch.setattr(ports, "plugged_in", lambda: [robot])
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: path)
    assert Port(typed).identity() == robot


@pytest.mark.parametrize(("variable", "folder"), [("CUBEBOT_CACHE", cache_folder), ("CUBEBOT_CONFIG", config_folder)])
def test_the_stores_python_gives_folders_that_others_can_find(pretend, monkeypatch, tmp_path, variable, folder):
    seen, real = tmp_path / "AppData", tmp_path / "Packages"
    pretend(folders, "win32")
    monkeypatch.delenv(variable, raising=False)
    for usual in "user_cache_path", "user_config_path":
        monkeypatch.setattr(folders.platformdirs, usual, lambda name, _: seen / name)
    monkeypatch.setattr(Path, "resolve", lambda path: real / path.relative_to(seen) if path.exists() else path)
    assert folder() == real / "cubebot"


def test_a_profile_on_windows_is_not_written_to_a_device(pretend):
    pretend(documents, "win32")
    for name in "COM3", "nul", "aux.old":
        with pytest.raises(InputError, match="device"):
            save_profile(name, preset("flipper"))
    assert save_profile("com3-robot", preset("flipper")).exists()


def test_doctor_tries_a_forbidden_folder_once(monkeypatch, tmp_path):
    """On Windows, `os.access` says that the folder is writable, and so `tempfile` goes on trying."""
    tries = []

    def forbidding(usual):
        def open_unless_forbidden(path, *arguments, **options):
            if str(path).startswith(str(tmp_path.resolve())):
                tries.append(path)
                assert len(tries) < 10
                raise PermissionError(13, "Permission denied")
            return usual(path, *arguments, **options)

        return open_unless_forbidden

    monkeypatch.setenv("CUBEBOT_CACHE", str(tmp_path / "cache"))
    for module in io, os:
        monkeypatch.setattr(module, "open", forbidding(module.open))
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt", "O_TEMPORARY": 0}))
    cache, config = doctor._folders()
    assert ("Set CUBEBOT_CACHE" in cache.text, "Set CUBEBOT_CONFIG" in config.text, len(tries)) == (True, True, 2)


@pytest.mark.parametrize(
    ("system", "path", "cure"),
    [
        ("win32", "cv2.pyd", "Media Feature Pack"),
        ("linux", "cv2.abi3.so", "apt install libgl1"),
        ("darwin", "cv2.abi3.so", "Install cubebot again"),
        ("linux", None, "Install cubebot again"),
    ],
)
def test_an_opencv_that_does_not_load_gets_its_systems_cure(cubebot, pretend, monkeypatch, system, path, cure):
    def without_opencv(usual):
        def load(name, *arguments, **options):
            if name == "cv2":
                raise ImportError("a library is missing", name="cv2", path=path)
            return usual(name, *arguments, **options)

        return load

    pretend(install, system)
    monkeypatch.setattr(doctor, "import_module", without_opencv(doctor.import_module))
    [finding] = doctor._install()
    monkeypatch.setattr(builtins, "__import__", without_opencv(builtins.__import__))
    result = cubebot("demo")
    assert (result.code, cure in result.err, cure in finding.text) == (4, True, True)


def test_ctrl_c_is_heard_while_other_threads_solve():
    """`interrupt_main` is like Ctrl-C on Windows: it sets a flag, and wakes no thread that waits."""
    gave_up = []

    def work(jobs, should_give_up):
        pause = threading.Event()
        pause.wait(0.3)  # for the main thread to begin its wait
        _thread.interrupt_main()
        gave_up.append(any(pause.wait(0.05) or should_give_up() for _ in range(1200)))
        return jobs

    with pytest.raises(KeyboardInterrupt):
        in_order([1], work, list, 1, 1)
    assert gave_up == [True]


def test_running_out_of_memory_is_told_without_a_traceback(cubebot, monkeypatch):
    def too_big(*_, **__):
        raise MemoryError

    monkeypatch.setattr("cubebot.vision.rendered.render_faces", too_big)
    result = cubebot("demo")
    assert (result.code, "run out of memory" in result.err) == (4, True)


def test_clearing_beside_a_running_cubebot_names_the_cause(cubebot, monkeypatch, tmp_path):
    monkeypatch.setenv("CUBEBOT_CACHE", str(tmp_path))
    busy, idle = (Table(name, 1, layout(n=np.int64), lambda *_: None) for name in ("busy", "idle"))
    busy.load()  # which maps its file
    idle.path.write_bytes(b"old")
    if sys.platform != "win32":
        unlink = Path.unlink

        def unlink_unless_mapped(path, **options):
            if path == busy.path:
                raise PermissionError(13, "The process cannot access the file")
            unlink(path, **options)

        monkeypatch.setattr(inventory, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr(Path, "unlink", unlink_unless_mapped)
    result = cubebot("tables", "clear")
    assert (result.code, "not cleared: busy. Close any other cubebot" in result.err) == (4, True)
    assert not idle.path.exists()


def test_a_board_that_brltty_has_taken_is_not_called_unplugged(monkeypatch, tmp_path):
    board = tmp_path / "usb" / "1-2"
    (interface := board / "interface").mkdir(parents=True)
    (board / "idVendor").write_text("1a86\n")
    (board / "idProduct").write_text("7523\n")
    monkeypatch.setattr(portless, "_USB_DEVICES", board.parent)
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    with pytest.raises(CannotConnect, match="apt remove brltty"):
        Robot("auto", preset("six-motor"))
    (interface / "ttyUSB0").mkdir()
    with pytest.raises(CannotConnect, match="No Arduino"):
        Robot("auto", preset("six-motor"))
