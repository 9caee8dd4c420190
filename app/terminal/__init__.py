"""Talking to the user: results on stdout, everything else on stderr. The modules here are views built on this."""

import io
import json
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import TextIO

import typer
from rich.console import Console

from ...cube.net import net_markup
from ...support import PersonNeeded

_USE_A_TERMINAL = "Run this in a terminal."

messages = Console(stderr=True, highlight=False, soft_wrap=True)


def tell(text: str, style: str | None = None) -> None:
    """Show a message as it is: brackets and colons in a user's text are not markup."""
    messages.print(text, style=style, markup=False, emoji=False)


def show_net(colours: Sequence[str | None], doubtful: Collection[int] = ()) -> None:
    messages.print(net_markup(colours, doubtful))


def print_json(*results: Mapping[str, object]) -> None:
    """An object a line, in one write. States become strings."""
    sys.stdout.write("".join(json.dumps(result, default=str) + "\n" for result in results))
    sys.stdout.flush()


def has_person() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and not _is_a_device_but_no_console(sys.stdin)


def _is_a_device_but_no_console(stream: TextIO) -> bool:
    """Windows calls any device a terminal, even NUL, which is the input of a scheduled task."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        with suppress(OSError):  # an editor's own console has no file behind it
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
            return not ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong()))
    return False


def ask(question: str, without_person: str = _USE_A_TERMINAL) -> str:
    """The line that the user types. With nobody there, `without_person` is the next step that the error gives."""
    if has_person():
        messages.print(question, end=" ", style="bold", markup=False)
        if line := sys.stdin.readline():
            return line.strip()
        tell("")
    raise PersonNeeded(f'Nobody is there to answer "{question}" {without_person}')


def press(question: str) -> str:
    """The key that the person at the terminal presses, in lower case. Enter and Space give an empty string."""
    try:
        sys.stdin.fileno()
    except io.UnsupportedOperation:  # an editor's own console gives only whole lines
        return ask(question).lower()
    messages.print(question, end=" ", style="dim", markup=False)
    try:
        return typer.getchar()[:1].strip(" \r\n").lower()
    except EOFError:
        raise PersonNeeded(f'Nobody is there to answer "{question.strip()}" {_USE_A_TERMINAL}') from None
    finally:
        tell("")


def confirm(question: str, without_person: str = _USE_A_TERMINAL) -> bool:
    """Only a typed yes is a yes: a stray Enter must not start a motor."""
    while (answer := ask(f"{question} [y/n]", without_person).lower()) not in ("y", "yes", "n", "no"):
        tell("Type y or n.")
    return answer.startswith("y")


def choose(question: str, options: Sequence[str], without_person: str = _USE_A_TERMINAL) -> int:
    """The index of the option that the user picks by its number."""
    numbers = [str(number) for number in range(1, len(options) + 1)]
    for number, option in zip(numbers, options, strict=True):
        tell(f"  {number}  {option}")
    while (answer := ask(f"{question} [1-{len(options)}]", without_person)) not in numbers:
        tell(f"Type a number from 1 to {len(options)}.")
    return numbers.index(answer)


def pick_net(question: str, nets: Sequence[Sequence[str | None]], without_person: str = _USE_A_TERMINAL) -> int | None:
    """Which of these cubes the user has, if any. Each is marked where they differ."""
    disputed = [at for at, colours in enumerate(zip(*nets, strict=True)) if len(set(colours)) > 1]
    names = [f"Cube {number}" for number in range(1, len(nets) + 1)]
    for name, net in zip(names, nets, strict=True):
        tell(f"\n{name}", "bold")
        show_net(net, disputed)
    pick = choose(question, [*names, "None of these"], without_person)
    return pick if pick < len(nets) else None
