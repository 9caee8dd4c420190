"""The scan of the commands: from what the user named to a cube that is sure, or that they have confirmed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from ...cube import State
from ...cube.geometry import sticker_name
from ...support import CubebotError, InputError, PersonNeeded
from ...vision import Palette, Scan
from ...vision.live import FrameSource
from ...vision.live.devices import is_moving_source
from ...vision.report import write_report
from ..options import is_mirrored
from ..scan.session import ScanSession
from . import ask, has_person, pick_net, print_json, show_net, tell
from .live import scan_live
from .pasted import refuse_cube_as_source
from .wording import worded_doubt


def scan_sources(
    sources: Sequence[str] | None,
    mirror: str = "auto",
    corrections: Sequence[str] | None = None,
    report: Path | None = None,
    record: Path | None = None,
    meanwhile: Callable[[], object] | None = None,
    palette: Palette | None = None,
    frames: FrameSource | None = None,
) -> Scan:
    """Scan photos, or one camera, stream or video, and show what was seen. A live scan leaves time for `meanwhile`.

    `frames` is the source, if it is already open and is to stay so.
    """
    sources, fixes = sources or ["0"], _fixes(corrections or [])
    session = ScanSession(mirror=is_mirrored(mirror), palette=palette)
    refuse_cube_as_source(sources)
    if any(map(is_moving_source, sources)):
        if len(sources) > 1:
            raise InputError("A camera, a stream or a video must be the only source. Give it alone, or give photos.")
        if meanwhile:
            Thread(target=_quietly, args=[meanwhile], daemon=True).start()
        scan = scan_live(session, frames or sources[0], record)
    elif record:
        raise InputError("--record saves the frames of a camera, a stream or a video. For photos, use --report.")
    else:
        scan = session.read_files(sources)
    scan = session.correct(fixes) if fixes else scan
    show_scan(scan)
    if report:
        write_report(report, scan)
        tell(f"What was seen is drawn in {report}.")
    return scan


def _quietly(prepare: Callable[[], object]) -> None:
    with suppress(CubebotError):  # the same error comes again, and is shown, when its result is needed
        prepare()


def show_scan(scan: Scan) -> None:
    colours = scan.scheme.as_seen(scan.state) if scan.state else scan.colours
    show_net(colours, [at for at in range(len(scan.colours)) if sticker_name(at, scan.size) in scan.doubtful])
    for note in scan.notes:
        tell(note)
    if inferred := [name for name in scan.inferred if scan.scheme.has_centres or name[1] != "5"]:
        tell(f"Unclear, but known from the other stickers: {' '.join(inferred)}.")


def scan_fields(scan: Scan) -> dict[str, Any]:
    names = "size state colours sure doubtful inferred missing retake candidates mirrored problem notes"
    codes = [doubt.code for doubt in scan.doubts]
    return {name: getattr(scan, name) for name in names.split()} | {"scheme": dict(scan.scheme), "doubts": codes}


def sure_cube(scan: Scan, json: bool) -> State:
    """The cube, or else the end of the command. An impossible cube ends as it would if it had been typed."""
    if scan.sure and scan.state:
        return scan.state
    if json:
        print_json(dict.fromkeys(["moves", "robot_seconds", "final_state", "solved"]) | scan_fields(scan))
    raise (InputError if scan.impossible else PersonNeeded)(" ".join(map(worded_doubt, scan.doubts)))


def settled(scan: Scan) -> Scan:
    """Have the person at the terminal correct, choose or confirm. If they give up, the scan stays in doubt."""
    session = ScanSession(scan)
    while has_person() and not scan.sure and not scan.missing:
        tell(scan.problem, "yellow")
        if candidates := session.candidates_to_choose_from:
            has_centres = scan.size % 2 and scan.scheme.has_centres
            held = f", held with {scan.scheme['U']} up and {scan.scheme['F']} in front" if has_centres else ""
            pick = pick_net(f"Which is your cube{held}?", [scan.scheme.as_seen(state) for state in candidates])
            return scan if pick is None else session.confirm(pick)
        accept = "y if the net above is your cube, " if scan.state else ""
        answer = ask(f"Type {accept}corrections such as U3=red (face, then place row by row), or q to give up:")
        if answer.lower() in ("q", "n", "no"):
            break
        if scan.state and answer.lower() in ("y", "yes"):
            return session.confirm()
        try:
            scan = session.correct(_fixes([answer])) if answer else scan
        except InputError as error:
            tell(str(error), "red")
        else:
            show_scan(scan)
    return scan


def _fixes(corrections: Sequence[str]) -> dict[str, str]:
    pairs = [each.partition("=") for text in corrections for each in text.replace(",", " ").split()]
    for sticker, equals, _ in pairs:
        if not equals:
            raise InputError(f"{sticker[:40]!r} is not a correction. Write a sticker and its colour, as in U3=red.")
    return {sticker: colour for sticker, _, colour in pairs}
