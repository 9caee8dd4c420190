"""`cubebot scan`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from ...support import InputError
from ..options import Colours, Corrections, Json, Mirror, Record, Report, Sources, is_mirrored
from ..terminal import print_json
from ..terminal.pasted import given_cube

Follow = Annotated[bool, typer.Option("--follow", help="Go on watching the cube, and show each turn that is made.")]
KnownCube = Annotated[
    str | None,
    typer.Option(metavar="CUBE", help="For --follow: a state, a scramble or a link, in place of a scan."),
]


def scan(
    sources: Sources = None,
    mirror: Mirror = "auto",
    colours: Colours = None,
    corrections: Corrections = None,
    report: Report = None,
    record: Record = None,
    json: Json = False,
    follow: Follow = False,
    cube: KnownCube = None,
) -> None:
    """Read a cube from a camera, a video or photos, and print its state."""
    from ...calibration.colours import load_palette
    from ..terminal.following import follow_scanned, follow_typed, frames_to_follow
    from ..terminal.scanning import scan_fields, scan_sources, settled, sure_cube

    if cube is None:
        palette = load_palette(colours)
        with frames_to_follow(sources, record) if follow else nullcontext() as frames:
            seen = settled(scan_sources(sources, mirror, corrections, report, record, palette=palette, frames=frames))
            if json:
                print_json(scan_fields(seen))
            state = sure_cube(seen, json=False)
            if frames:
                state = follow_scanned(state, seen, frames, json)
    elif not follow:
        raise InputError("--cube names the cube whose turns are to be followed. Add --follow, or leave it out.")
    elif corrections or report:
        raise InputError("--set and --report are for a scan, and with --cube there is none. Leave them out.")
    else:
        given = given_cube([cube], None, None, 3)
        with frames_to_follow(sources, record) as frames:
            state = follow_typed(given, is_mirrored(mirror), frames, json)
    if not json:
        print(state)
