"""`cubebot tables`."""

from enum import StrEnum
from typing import Annotated

import typer

from ...support import cache_folder
from ..options import Json
from ..terminal import print_json, tell


class Action(StrEnum):
    show = "show"
    build = "build"
    clear = "clear"


def tables(
    action: Annotated[Action, typer.Argument(help="Tables are built on first use anyway.")] = Action.show,
    json: Json = False,
) -> None:
    """Show the solver's tables, build them now, or clear them."""
    from ...solver import inventory

    if action is Action.build:
        inventory.build()
    elif action is Action.clear:
        tell(f"Cleared {inventory.clear() / 1e6:.1f} MB of tables and compiled kernels.")
    entries = inventory.survey()
    total = sum(entry.bytes for entry in entries)
    if json:
        print_json({"folder": cache_folder(), "bytes": total, "tables": [entry._asdict() for entry in entries]})
    elif action is not Action.clear:
        for entry in entries:
            print(f"{entry.name:<24}{entry.bytes / 1e6:7.1f} MB  {entry.status}")
        print(f"{'in all':<24}{total / 1e6:7.1f} MB  in {cache_folder()}")
