"""`cubebot flash`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ...support import PersonNeeded
from ..options import Json, keyword
from ..terminal import has_person, print_json, tell

if TYPE_CHECKING:
    from ...robot.operator import Operator

_WITH_THE_IDE = (
    "Open that file in the Arduino IDE, choose your board under Tools > Board and its port under Tools > Port, and "
    "press Upload, which replaces the program on the board. There is nothing to edit, and no library to install. If a "
    "Nano does not answer, choose the old bootloader under Tools > Processor."
)
_WITH_A_SERVO_RIG = " --rig RIG, with your kind of servo rig, such as flipper"
_WITH_THONNY = "Copy that folder, whole, to the top of the board's own files, with Thonny for example."
_ON_THE_PI = (
    "Copy that folder, whole, into your home folder on the Pi, and run there: python3 -m cubebot_board\n"
    "Then give cubebot --port pi://HOST. The folder holds the secret token, so share it with nobody."
)


def flash(
    port: Annotated[
        str, typer.Option(help="auto, a device, or pi://USER@HOST for a Raspberry Pi.", callback=keyword)
    ] = "auto",
    board: Annotated[
        Literal["uno", "nano", "mega", "leonardo", "r4", "esp32", "pico", "pi"] | None,
        typer.Option(
            help="Most genuine boards are known by their USB id. An Uno Mini is an uno, and a Mega ADK a mega."
        ),
    ] = None,
    sketch: Annotated[
        Path | None, typer.Option(help="Only write the program into this folder, to copy yourself.", file_okay=False)
    ] = None,
    json: Json = False,
) -> None:
    """Put cubebot's program on the robot's board.

    An Arduino loses its own program. An ESP32, a Pico or a Pi keeps it.
    """
    from ...firmware import toolchain
    from ...robot.controllers.native import micropython, pi
    from ...robot.controllers.native.wiring import TITLES
    from ..setting_up import flashing, python_boards
    from ..terminal.operator import TerminalOperator

    person, kind = TerminalOperator(has_yes_flag=False), board or ("pi" if port.lower().startswith(pi.SCHEME) else None)
    if "://" in port and kind != "pi":
        flashing.device_to_flash(port)  # which refuses it
    if sketch:
        tell(_write_out(kind, sketch, json)[1])
        return

    if kind in ("leonardo", "r4") or (not kind and flashing.needs_the_ide(port)):
        raise _upload_with_the_ide(json, "this board gets the sketch from the Arduino IDE")

    if kind == "pi":
        address = python_boards.pi_address(port)
        port, greeting = address.url, python_boards.flash_pi(address, person)
    else:
        if kind in micropython.BOARDS:
            port = python_boards.micropython_device(port, kind)
        elif toolchain.can_flash() or (not kind and micropython.ports_for("pico")):
            port = flashing.device_to_flash(port)
        else:
            tools = f"that needs arduino-cli, or Debian's {toolchain.BUILD_PACKAGES} avrdude"
            raise _upload_with_the_ide(json, f"{tools} (for an ESP32 with MicroPython, add --board esp32 instead)")
        kind = kind or flashing.board_on(port) or _ask_board(port, person)
        put_on = python_boards.flash_micropython if kind in micropython.BOARDS else flashing.flash_arduino
        greeting = put_on(port, kind, person)
    if json:
        print_json({"port": port, "board": greeting.board, "version": greeting.version, "uploaded": True})
    else:
        title = TITLES.get(greeting.board, greeting.board)
        print(f"The {title} on {port} runs cubebot's firmware, version {greeting.version}.")
    tell(f"Next: cubebot calibrate rig{_WITH_A_SERVO_RIG * (kind in ('pi', *micropython.BOARDS))}")


def _write_out(kind: str | None, parent: Path, json: bool) -> tuple[Path, str]:
    """Prints what was written, and returns it along with what to do with it."""
    from ...firmware.installing import write_program
    from ...firmware.toolchain import write_sketch
    from ...robot.controllers.native import micropython, pi
    from ..setting_up.flashing import NEVER_COMPILED

    if kind == "pi":
        written, next_step = write_program(parent, pi.token()), _ON_THE_PI
    elif kind in micropython.BOARDS:
        written, next_step = write_program(parent), _WITH_THONNY
    else:
        written, next_step = write_sketch(parent), f"{_WITH_THE_IDE}\n{NEVER_COMPILED}"
    if json:
        print_json({"sketch": written.resolve(), "uploaded": False})
    else:
        print(written.resolve())
    return written.resolve(), next_step


def _upload_with_the_ide(json: bool, why: str) -> PersonNeeded:
    main, next_step = _write_out(None, Path("cubebot-sketch"), json)
    return PersonNeeded(f"Nothing is uploaded: {why}. The sketch is written to {main}. {next_step}")


def _ask_board(port: str, person: Operator) -> str:
    from ..setting_up.flashing import ask_which_board

    if not has_person():
        raise PersonNeeded(
            f"The USB id of {port} does not tell which board it is. Add --board uno, nano, mega or esp32."
        )
    return ask_which_board(port, person)
