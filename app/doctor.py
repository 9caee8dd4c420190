"""The checks of `cubebot doctor`. A board is greeted and nothing more, so no pin is ever driven.

Each check imports what it needs, because the import may be just what is broken.
"""

import platform
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib import import_module, metadata
from itertools import islice
from typing import Literal, NamedTuple

from ..support import CubebotError, InputError, cache_folder, config_folder
from ..support.files import check_writable
from .install import REINSTALL, cure_for_opencv

_LIBRARIES = "numpy scipy numba cv2 PIL serial pydantic tomlkit filelock starlette uvicorn"
_CAMERAS = "0123"


class Finding(NamedTuple):
    part: str
    status: Literal["ok", "note", "FAIL"]  # a note is of something that is missing, and may not be wanted
    text: str  # unless it is ok, this ends with the fix
    fault: CubebotError | None = None  # for a view that has its own words for the fix


def as_json(finding: Finding) -> dict[str, str]:
    return {"part": finding.part, "status": finding.status, "text": finding.text}


def examine(
    port: str, camera: str | None, rig: str | None, controller: str | None, settings: Mapping[str, object] | None = None
) -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "install": _install,
        "folders": _folders,
        "tables": _tables,
        "window": _window,
        "camera": lambda: _cameras(camera),
        "port": lambda: _ports(port, rig, controller, settings),
        "flash": _flashing,
        "profile": lambda: _rigs(rig),
        "colours": _palettes,
        "run": _journals,
    }
    for part, check in checks.items():
        try:
            yield from check()
        except ImportError as error:
            yield Finding(
                part, "FAIL", f"Not checked: {error.name or 'a library'} does not load. Fix the install first."
            )
        except CubebotError as error:
            yield Finding(part, "FAIL", _worded(error), error)
        except OSError as error:
            yield Finding(part, "FAIL", f"{error}. Check that the path exists, and that you may use it.")


def _tried(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(part, "ok", check())
    except CubebotError as error:
        return Finding(part, "FAIL", _worded(error), error)


def _one_is_enough(findings: list[Finding]) -> list[Finding]:
    """Beside a device that works, the others may be none of ours."""
    works = any(finding.status == "ok" for finding in findings)
    return [each._replace(status="note") if works and each.status == "FAIL" else each for each in findings]


def _install() -> Iterator[Finding]:
    problems = []
    for library in _LIBRARIES.split():
        try:
            import_module(library)
        except Exception as error:  # a broken binary raises all sorts
            fix = cure_for_opencv(error) if library == "cv2" else REINSTALL
            problems.append(f"{library} does not load: {str(error).rstrip('.')}. {fix}")
    installed = {str(each.name).lower().replace("_", "-") for each in metadata.distributions()}
    opencvs = sorted(name for name in installed if name.startswith("opencv-"))
    for clash, wanted in ((opencvs, "opencv-python"), (sorted(installed & {"serial", "pyserial"}), "pyserial")):
        if len(clash) > 1:
            problems.append(
                f"{' and '.join(clash)} overwrite each other. Run `pip uninstall {' '.join(clash)}`, "
                f"then `pip install {wanted}`."
            )
    yield from (Finding("install", "FAIL", problem) for problem in problems)
    if not problems:
        versions = f"cubebot {metadata.version('cubebot')}, Python {platform.python_version()}"
        yield Finding("install", "ok", f"{versions}, {platform.system()} {platform.machine()}")


def _folders() -> Iterator[Finding]:
    for folder, variable in ((cache_folder(), "CUBEBOT_CACHE"), (config_folder(), "CUBEBOT_CONFIG")):
        try:
            check_writable(next(each for each in (folder, *folder.absolute().parents) if each.exists()))
        except OSError as error:
            yield Finding("folders", "FAIL", f"Cannot write in {folder}: {error.strerror}. Set {variable} to another.")
        else:
            yield Finding("folders", "ok", str(folder))


def _tables() -> Iterator[Finding]:
    from ..solver import inventory

    entries = inventory.survey()
    damaged = [entry.name for entry in entries if entry.status not in ("ready", "not built")]
    missing = [entry.name for entry in entries if entry.status == "not built"]
    if damaged:
        fix = "Run `cubebot tables clear`, then `cubebot tables build`."
        yield Finding("tables", "FAIL", f"Damaged or outdated: {', '.join(damaged)}. {fix}")
    elif missing:
        fix = "The first solve builds them, or run `cubebot tables build`."
        yield Finding("tables", "note", f"Not built yet: {', '.join(missing)}. {fix}")
    else:
        yield Finding("tables", "ok", f"{len(entries)} are whole, {sum(entry.bytes for entry in entries) / 1e6:.0f} MB")


def _window() -> Iterator[Finding]:
    from .window.pane import why_no_window

    if reason := why_no_window():
        yield Finding("window", "note", f"{reason}. Scans show in the terminal; for a picture, run `cubebot ui`.")
    else:
        yield Finding("window", "ok", "A preview window opens")


def _cameras(source: str | None) -> Iterator[Finding]:
    from ..vision.live import FrameSource
    from ..vision.live.devices import CameraForbidden

    def look(source: str) -> Finding:
        with FrameSource(source) as frames:
            for picture, _ in islice(frames, 5):  # the first are often black
                if picture.max() > 30:
                    return Finding("camera", "ok", "{} gives {}x{}".format(frames.name, *picture.shape[1::-1]))
        return Finding("camera", "FAIL", f"{frames.name} gives black pictures. Uncover its lens, and light the cube.")

    if source:
        if source != "none":
            yield look(source)
        return
    found, problems = [], []
    for number in _CAMERAS:
        try:
            found.append(look(number))
        except CubebotError as error:
            problems.append(error)
    yield from _one_is_enough(found)
    if not found:  # one camera often has several numbers, of which only the first gives video
        yield Finding("camera", "FAIL" if isinstance(problems[0], CameraForbidden) else "note", str(problems[0]))


def _ports(
    port: str, rig: str | None, controller: str | None, settings: Mapping[str, object] | None
) -> Iterator[Finding]:
    from ..calibration import load_profile
    from ..robot import Port
    from ..robot.controllers.native import NativeController
    from ..robot.controllers.native.finding import no_board
    from ..robot.errors import NoBoard
    from .job.choosing import DEFAULT_RIG
    from .setup import Setup

    if port == "none":
        return
    try:
        load_profile(rig or DEFAULT_RIG)
    except InputError:  # the check of the profiles reports a bad one
        rig = None
    any_rig = "rcr3d" if (controller or "").lower() == "maestro" else DEFAULT_RIG  # a Maestro drives only servos
    setup = Setup(rig or any_rig, port, controller=controller, settings=settings)
    caveats: list[str] = []

    def greet(port: Port) -> str:
        greeted = setup.controller(port)
        greeted.connect(configure=False)
        greeted.disconnect()
        if rig and isinstance(greeted, NativeController):
            greeted.check_board()
        caveats.extend(greeted.caveats())
        return f"{greeted.port.name}: {greeted.describe()}"

    found = setup.found_ports() if port == "auto" else None
    ports = [setup.port] if found is None else [Port(name, guessed=True) for name in found]
    yield from _one_is_enough([_tried("port", partial(greet, each)) for each in ports])
    yield from (Finding("port", "note", caveat) for caveat in dict.fromkeys(caveats))
    if not ports:
        missing = NoBoard("No Maestro is plugged in.") if setup.profile.controller == "maestro" else no_board()
        yield Finding("port", "note", _worded(missing), missing)


def _flashing() -> Iterator[Finding]:
    from ..firmware.toolchain import can_flash

    if can_flash():
        yield Finding("flash", "ok", "The tools to build and flash the firmware are there")
    else:
        text = "No tools to flash our firmware, which would replace a board's program. To do so, install arduino-cli."
        yield Finding("flash", "note", text)


def _rigs(rig: str | None) -> Iterator[Finding]:
    from ..calibration.profiles import load_rig
    from ..robot.profile_files import is_preset, rig_names

    def describe(name: str) -> str:
        profile, views = load_rig(name)
        camera = ", ".join(f"a camera on {len(view.stickers)} stickers" for view in views) or "no camera"
        driven = getattr(profile.wiring, "board", profile.controller)
        return f"{name}: {profile.rig} on {driven}, {'' if profile.seconds else 'not '}timed, {camera}"

    names = [name for name in dict.fromkeys([*rig_names(), rig or ""]) if name and not is_preset(name)]
    yield from (_tried("profile", partial(describe, name)) for name in names)
    if not names:
        yield Finding(
            "profile", "note", "No rig has been calibrated. When yours is wired, run `cubebot calibrate rig`."
        )


def _palettes() -> Iterator[Finding]:
    from ..calibration.colours import load_palette, palette_names

    def describe(name: str) -> str:
        palette = load_palette(name)
        return f"{name}: {' '.join(palette.scheme.colours)}{', mirrored' * palette.mirrored}" if palette else name

    yield from (_tried("colours", partial(describe, name)) for name in palette_names())


def _journals() -> Iterator[Finding]:
    from ..robot import Port
    from ..robot.journals import all_unfinished
    from .job.choosing import described

    for broken in all_unfinished(Port("auto")):
        port = f" --port {broken.robot.port}" if broken.robot else ""
        yield Finding("run", "note", f"A run broke off: {described(broken)}. To finish it: cubebot run --resume{port}")


def _worded(error: CubebotError) -> str:
    from .terminal.wording import worded

    return worded(error)
