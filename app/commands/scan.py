"""`cubebot scan`."""

from ..options import Corrections, Json, Mirror, Record, Report, Sources
from ..terminal import has_person, print_json


def scan(
    sources: Sources = None,
    mirror: Mirror = "auto",
    corrections: Corrections = None,
    report: Report = None,
    record: Record = None,
    json: Json = False,
) -> None:
    """Read a cube from a camera, a video or six photos, and print its state."""
    from ..scanning import refusal, scan_fields, scan_sources, settled

    seen = scan_sources(sources, mirror, corrections, report, record)
    if has_person():
        seen = settled(seen)
    if json:
        print_json(scan_fields(seen))
    if not seen.sure:
        raise refusal(seen)
    if not json:
        print(seen.state)
