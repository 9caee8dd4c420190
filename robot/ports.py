"""Finding and opening the board's serial port."""

import errno
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import serial
from serial.tools import list_ports

from ..support import InputError
from .errors import CannotConnect, RobotFault
from .link import READ_SECONDS, Link, check_version
from .profile import Profile
from .protocol import BAUD, Greeting
from .simulator import Bench
from .simulator.port import SimulatedPort

_BOARDS = {
    **dict.fromkeys(["2341:0043", "2341:0001", "2341:0243", "2341:006A", "2A03:0043"], "uno"),
    **dict.fromkeys(["2341:0010", "2341:0042", "2341:0210", "2341:0242", "2A03:0010", "2A03:0042"], "mega"),
    **dict.fromkeys(["1A86:7523", "0403:6001", "0403:6015", "10C4:EA60"]),  # USB chips of clones, and of much else
}
NO_BOARD = (
    "No Arduino is plugged in. Check its USB cable (some only charge), or choose its port (--port). "
    "To go without a robot, choose the simulator (--port sim://)."
)


class Candidate(NamedTuple):
    device: str
    description: str
    board: str | None  # unknown for a clone


def candidates() -> list[Candidate]:
    """The ports that could be an Uno or a Mega, by their USB ids. None of them is opened."""
    ids = {port: f"{port.vid or 0:04X}:{port.pid or 0:04X}" for port in sorted(list_ports.comports())}
    return [Candidate(port.device, port.description, _BOARDS[usb]) for port, usb in ids.items() if usb in _BOARDS]


def only_candidate() -> Candidate:
    match candidates():
        case []:
            raise CannotConnect(NO_BOARD)
        case [only]:
            return only
        case several:
            raise _several([each.device for each in several])


def is_simulated(port: str) -> bool:
    return port.lower().startswith(("sim://", "emulator://"))


def is_offered(port: str) -> bool:
    """Whether this is such an address as `cubebot simulate` offers: a pty, or a loopback socket."""
    return port.startswith(("/dev/pts/", "socket://127.0.0.1:"))


def connect(
    name: str, profile: Profile | None = None, bench: Bench | None = None, *, ask: bool = True
) -> tuple[Link, Greeting]:
    """A link to a board that has greeted as ours. The profile and the bench matter only to a simulated one.

    Do not `ask` a port that may be another device's: to that, any byte could be an order to move.
    """
    if name == "auto":
        return _search()
    with ExitStack() as unless_kept:
        link = Link(unless_kept.enter_context(open_port(name, profile, bench)))
        if not (greeting := link.listen() or (link.ask() if ask else None)):
            raise _no_firmware([name])
        check_version(greeting, name)
        unless_kept.pop_all()
        return link, greeting


def open_port(name: str, profile: Profile | None = None, bench: Bench | None = None) -> serial.SerialBase:
    if (handlers := f"{__package__}.simulator") not in serial.protocol_handler_packages:
        serial.protocol_handler_packages.append(handlers)
    try:
        port = serial.serial_for_url(
            name, BAUD, timeout=READ_SECONDS, write_timeout=2, exclusive=True, do_not_open=True
        )
    except (ValueError, OSError) as error:
        raise InputError(f"{name} is no port ({error}). Use auto, a device, a pyserial URL or sim://") from error
    if isinstance(port, SimulatedPort) and profile:
        port.fit(profile, bench)
    try:
        if name.lower().startswith("rfc2217://"):
            port.write_timeout = None  # which that handler does not support
        port.open()
    except OSError as error:
        raise CannotConnect(_why_not(name, error)) from error
    return port


def _search() -> tuple[Link, Greeting]:
    """Only listens."""
    if not (devices := [candidate.device for candidate in candidates()]):
        raise CannotConnect(NO_BOARD)
    links: dict[str, Link] = {}
    ours: dict[str, Greeting] = {}
    problems: list[CannotConnect] = []
    try:
        for device in devices:  # all open first, so that they boot side by side
            try:
                links[device] = Link(open_port(device))
            except CannotConnect as problem:
                problems.append(problem)
        for device, link in links.items():
            with suppress(RobotFault):
                if greeting := link.listen():
                    ours[device] = greeting
        if len(ours) > 1:
            raise _several(list(ours))
        if not ours:
            raise CannotConnect("\n".join(map(str, [*problems, *([_no_firmware(list(links))] if links else [])])))
        [(device, greeting)] = ours.items()
        check_version(greeting, device)
        return links.pop(device), greeting
    finally:
        for link in links.values():
            link.port.close()


def _several(devices: list[str]) -> CannotConnect:
    return CannotConnect(f"There are several boards: {', '.join(devices)}. Choose one of them (--port).")


def _no_firmware(devices: list[str]) -> CannotConnect:
    if "://" in devices[0]:  # which cannot be flashed
        return CannotConnect(f"No cubebot firmware answers on {devices[0]}. Check the URL, and what is at its far end.")
    return CannotConnect(
        f"No cubebot firmware answers on {' or '.join(devices)}. "
        f"If that is the robot's Arduino, run: cubebot flash --port {devices[0] if len(devices) == 1 else 'PORT'}"
    )


def _why_not(name: str, error: OSError) -> str:
    # On Windows pyserial gives no number, and a port in use reads "access is denied".
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError(" in str(error):
        return f"{name} is busy. Close the program that has it open, such as the Arduino IDE's serial monitor."
    if error.errno == errno.EACCES and sys.platform != "win32":
        group = "dialout"
        with suppress(OSError, KeyError):
            group = Path(name).group()
        return f"You have no permission to use {name}. Run `sudo usermod -aG {group} $USER`, then log out and in again."
    if error.errno == errno.ENOENT or "FileNotFoundError(" in str(error):
        others = f"{name}://" if is_simulated(f"{name}://") else ", ".join(each.device for each in candidates())
        return f"There is no port {name}. " + (f"Choose one of: {others}" if others else "Check the USB cable.")
    return f"Cannot open {name}: {error}. Check the port's name and the cable."
