"""`cubebot scan`."""

from ..options import Colours, Corrections, Json, Mirror, Record, Report, Sources
from ..terminal import print_json


def scan(
    sources: Sources = None,
    mirror: Mirror = "auto",
    colours: Colours = None,
    corrections: Corrections = None,
    report: Report = None,
    record: Record = None,
    json: Json = False,
) -> None:
    """Read a cube from a camera, a video or six photos, and print its state."""
    from ...calibration.colours import load_palette
    from ..terminal.scanning import scan_fields, scan_sources, settled, sure_cube

    seen = settled(scan_sources(sources, mirror, corrections, report, record, palette=load_palette(colours)))
    if json:
        print_json(scan_fields(seen))
    state = sure_cube(seen, json=False)
    if not json:
        print(state)
