"""The `cubebot` command: its subcommands, and how each failure ends."""

import io
import logging
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ..support import CubebotError
from ..support.memory import OUT_OF_MEMORY
from . import logs
from .commands import (
    calibrate,
    demo,
    doctor,
    exhibit,
    flash,
    plan,
    puzzle,
    run,
    scan,
    scramble,
    simulate,
    solve,
    tables,
    ui,
    wiring,
)
from .install import cure_for_opencv
from .terminal import tell

_SHARED_FLAGS = ("verbose", "log")
_SETTING_UP, _MORE = "Setting up a robot", "More"  # headings in the help, below the main commands

log = logging.getLogger(__name__)


class _Commands(TyperGroup):
    """Every command takes the logging flags, so that they work wherever they are typed."""

    def __init__(self, **settings: Any) -> None:  # noqa: ANN401
        super().__init__(**settings)
        shared, commands = [each for each in self.params if each.name in _SHARED_FLAGS], [*self.commands.values()]
        for command in commands:
            command.params += shared
            commands += getattr(command, "commands", {}).values()


cli = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"token_normalize_func": str.lower},  # commands, flags and choices in either case
)
for command in (ui.ui, run.run, scan.scan, solve.solve, demo.demo):
    cli.command()(command)
for command in (doctor.doctor, wiring.wiring, flash.flash):
    cli.command(rich_help_panel=_SETTING_UP)(command)
cli.add_typer(calibrate.calibrate, name="calibrate", rich_help_panel=_SETTING_UP)
for command in (exhibit.exhibit, scramble.scramble, plan.plan, simulate.simulate, tables.tables):
    cli.command(rich_help_panel=_MORE)(command)
cli.add_typer(puzzle.puzzle, name="puzzle", rich_help_panel=_MORE)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("cubebot", version("cubebot"))
        raise typer.Exit


def _log_to_terminal(context: typer.Context, asked: bool) -> None:
    if asked:
        context.obj.enter_context(logs.to_terminal())


def _log_to_file(context: typer.Context, path: Path | None) -> None:
    if path:
        context.obj.enter_context(logs.to_file(path))


@cli.callback()
def _cubebot(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", callback=_log_to_terminal, expose_value=False, help="Tell what is going on.")
    ] = False,
    log: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            callback=_log_to_file,
            expose_value=False,
            help="Add the versions in use, and every serial line with its time, to this file.",
        ),
    ] = None,
) -> None:
    """Show a Rubik's cube to a webcam, and a home-built robot solves it. To see it work: cubebot demo"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot carry every letter of a path
    with ExitStack() as log_handlers:  # which outlast the command, so that they get its error too
        try:
            cli(arguments, prog_name="cubebot", obj=log_handlers)
        except SystemExit as end:
            return int(end.code or 0)
        except CubebotError as error:
            return _failed(_worded(error), error.exit_status)
        except OSError as error:
            return _failed(f"{error}. Check that the path exists, that you may use it, and that the disk has room.")
        except MemoryError:
            return _failed(OUT_OF_MEMORY)
        except Exception as error:
            if isinstance(error, ImportError) and "cv2" in f"{error.name} {error.path}":
                return _failed(f"OpenCV does not load: {str(error).rstrip('.')}. {cure_for_opencv(error)}")
            log.exception("cubebot has failed")
            raise
    return 0


def _worded(error: CubebotError) -> str:
    if not error.advice:  # most errors read the same everywhere, and a quick command need not load the robot's code
        return str(error)

    from .terminal.wording import worded

    return worded(error)


def _failed(message: str, status: int = CubebotError.exit_status) -> int:
    log.error("Ending with status %d: %s", status, message)
    tell(message, "red")
    return status
