"""`cubebot tables`."""

from enum import StrEnum
from typing import Annotated

import typer

from ...support import InputError, cache_folder
from ..options import Json
from ..terminal import print_json, tell


class Task(StrEnum):
    show = "show"
    build = "build"
    clear = "clear"


def tables(
    action: Annotated[Task, typer.Argument(help="Tables are built on first use anyway.")] = Task.show,
    rig: Annotated[
        str | None, typer.Option(help="With build: also the tables that make this rig's or profile's plans faster.")
    ] = None,
    size: Annotated[int, typer.Option(min=2, max=4, help="With build: 4 adds the tables of the 4x4.")] = 3,
    json: Json = False,
) -> None:
    """Show the solver's tables, build them now, or clear them."""
    if rig is not None and action is not Task.build:
        raise InputError("--rig says which rig's tables to build. Use it with `cubebot tables build`.")

    from ...solver import inventory

    if action is Task.build:
        if rig is not None:
            from ...calibration import load_profile
            from ...robot.planner import build_rig_tables

            build_rig_tables(load_profile(rig))
        inventory.build(size)
    elif action is Task.clear:
        tell(f"Cleared {inventory.clear() / 1e6:.1f} MB of tables and compiled searches.")
    entries = inventory.survey()
    total = sum(entry.bytes for entry in entries)
    if json:
        print_json({"folder": cache_folder(), "bytes": total, "tables": [entry._asdict() for entry in entries]})
    elif action is not Task.clear:
        for entry in entries:
            print(f"{entry.name:<24}{entry.bytes / 1e6:7.1f} MB  {entry.status}")
        print(f"{'in all':<24}{total / 1e6:7.1f} MB  in {cache_folder()}")
