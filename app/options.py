"""The options that several commands share."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

# The help lists these under headings of their own.
robot_option = partial(typer.Option, rich_help_panel="The robot")
scan_option = partial(typer.Option, rich_help_panel="The scan")
file_option = partial(typer.Option, rich_help_panel="A file of cubes")


def keyword(text: str | None) -> str | None:
    """The words that stand in for a device or a file may be in either case."""
    return text.lower() if text and text.lower() in ("auto", "none") else text


def is_mirrored(mirror: str) -> bool | None:
    """What --mirror says: None leaves it to the scan."""
    return {"yes": True, "no": False}.get(mirror)


def given_settings(**flags: object) -> dict[str, object]:
    """Those of a controller's flags, such as --baud, that were given."""
    return {name: value for name, value in flags.items() if value is not None}


QUICKEST, BEGINNER = "quickest", "beginner"
Method = Annotated[
    Literal["quickest", "beginner"],
    typer.Option(help="The quickest answer, or the beginner's layer-by-layer method, in stages that are explained."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Cube = Annotated[
    list[str] | None,
    typer.Argument(
        help="A state, a scramble or a link, in quotes. Without one, it is read from a pipe.",
        metavar="CUBE",
        show_default=False,
    ),
]
File = Annotated[
    str | None,
    file_option(metavar="PATH", help="Answer each cube of a list or a CSV table, as JSON lines; - is stdin."),
]
Column = Annotated[str | None, file_option(metavar="NAME", help="The name or number of the table's column of cubes.")]
Csv = Annotated[bool, file_option("--csv", help="Print the table with the answers added, as CSV.")]
Order = Annotated[
    str | None,
    typer.Option(
        help="A state's layout: its faces' order, such as ULFRBD, or rows for a net read row by row. "
        "By default URFDLB, or else the one that makes a cube."
    ),
]
Target = Annotated[
    str | None,
    typer.Option(
        help="Reach this instead of solved: a pattern such as checkerboard, a state, moves from solved, or random."
    ),
]
Rig = Annotated[
    str,
    robot_option(
        help="six-motor, five-motor, four-gripper, two-gripper, flipper, a robot such as cubotino, rcr3d or gan, "
        "or a profile's name or path."
    ),
]
Port = Annotated[str, robot_option(help="auto, a device, a pyserial URL, sim:// or emulator://.", callback=keyword)]
Controller = Annotated[
    str | None,
    robot_option(
        metavar="NAME",
        help="cubebot (our firmware), text (your own sketch), maestro or gan. By default, as the profile says.",
    ),
]
Baud = Annotated[int | None, robot_option(help="For --controller text: the sketch's baud rate. By default, 9600.")]
Ack = Annotated[
    str | None,
    robot_option(
        metavar="TEXT", help="For --controller text: what the sketch says after each move, or none. By default, done."
    ),
]
Scramble = Annotated[
    str | None, typer.Option(metavar="MOVES", help="The cube that these moves make from a solved one.")
]
PlanTime = Annotated[float | None, typer.Option(metavar="SECONDS", help="Keep improving the plan for this long.")]
Seed = Annotated[int | None, typer.Option(help="Make the random choices repeat.")]
ListenPort = Annotated[int | None, typer.Option(min=0, max=65535, help="The page's TCP port; 0 picks a free one.")]
Yes = Annotated[bool, robot_option("--yes", help="The cube is loaded and hands are clear: do not ask.")]
Sources = Annotated[
    list[str] | None,
    typer.Argument(
        help="A camera's number (default 0), picamera, a stream's URL or a video. Or photos: files, a folder or a zip.",
        metavar="SOURCE",
        show_default=False,
    ),
]
Mirror = Annotated[Literal["auto", "yes", "no"], scan_option(help="Whether the pictures are mirror images.")]
Corrections = Annotated[
    list[str] | None, scan_option("--set", metavar="U3=red", help="Correct a sticker of the scan. May be repeated.")
]
Report = Annotated[Path | None, scan_option(metavar="FILE.png", help="Draw what was seen.")]
Record = Annotated[Path | None, scan_option(metavar="FILE", help="Save a live scan's frames as a video.")]
Colours = Annotated[
    str | None,
    scan_option(
        metavar="NAME",
        help="A colour profile's name or path, or none. By default, the one called default.",
        callback=keyword,
    ),
]
Camera = Annotated[
    list[str] | None,
    robot_option(
        metavar="SOURCE",
        help="A camera fixed on the rig: a number, picamera, a stream's URL, sim or none. Repeat it for several. "
        "By default, the profile's.",
    ),
]
Name = Annotated[
    str | None,
    typer.Option(help="The name or path to save the profile under. By default its own, or my-RIG for a preset."),
]
