"""The `cubebot` command: its subcommands, and how each failure ends."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from ..support import CubebotError
from .commands import calibrate, demo, doctor, flash, plan, puzzle, run, scan, scramble, simulate, solve, tables, ui
from .terminal import tell

cli = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"token_normalize_func": str.lower},  # commands, flags and choices in either case
)
cli.command()(demo.demo)
cli.command()(run.run)
cli.command()(scan.scan)
cli.command()(solve.solve)
cli.command()(plan.plan)
cli.command()(scramble.scramble)
cli.command()(ui.ui)
cli.command()(flash.flash)
cli.add_typer(calibrate.calibrate, name="calibrate")
cli.command()(doctor.doctor)
cli.command()(simulate.simulate)
cli.command()(tables.tables)
cli.add_typer(puzzle.puzzle, name="puzzle")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("cubebot", version("cubebot"))
        raise typer.Exit


@cli.callback()
def _cubebot(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Show a Rubik's cube to a webcam, and a home-built robot solves it. To see it work: cubebot demo"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot carry every letter of a path
    try:
        cli(arguments, prog_name="cubebot")
    except SystemExit as end:
        return int(end.code or 0)
    except CubebotError as error:
        tell(str(error), "red")
        return error.exit_status
    except OSError as error:
        tell(f"{error}. Check that the path exists, that you may use it, and that the disk has room.", "red")
        return CubebotError.exit_status
    except ImportError as error:
        if "cv2" not in f"{error.name} {error.path}":
            raise
        tell(f"OpenCV does not load: {error}. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0", "red")
        return CubebotError.exit_status
    return 0
