"""`cubebot calibrate colours`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from ....cube import COLOURS, FACES, STANDARD_SCHEME, Scheme, State
from ....support import InputError, PersonNeeded
from ...options import Corrections, Mirror, Port, Report, Rig, Sources, keyword, robot_option
from ...terminal import ask, confirm, has_person, tell

if TYPE_CHECKING:
    from ....vision import Scan

_PAIRS_SHOWN = 4
_CURES = {
    frozenset(("red", "orange")): "A warm bulb turns orange red. Use daylight or a cool white lamp.",
    frozenset(("white", "yellow")): "A warm or strong lamp washes yellow out. Use a cooler one, or move it away.",
    frozenset(("green", "blue")): "These merge in dim light. Add a lamp, or bring it nearer.",
}
_ANY_CURE = "Light the cube evenly from the side, with no glare on it and no window behind it."


def colours(
    sources: Sources = None,
    name: Annotated[
        str, typer.Option(help="The name or path to save under. Scans use `default` unasked.", callback=keyword)
    ] = "default",
    scheme: Annotated[
        str | None, typer.Option(metavar="WRGYOB", help="A solved cube's colours, in the order U R F D L B.")
    ] = None,
    mirror: Mirror = "auto",
    corrections: Corrections = None,
    report: Report = None,
    camera: Annotated[
        list[str] | None,
        robot_option(
            metavar="SOURCE", help="Have the rig show the cube to this camera, fixed on it. Repeat it for several."
        ),
    ] = None,
    rig: Rig = "six-motor",
    port: Port = "auto",
    yes: Annotated[bool, robot_option("--yes", help="Take a sure scan as confirmed, and the cube as loaded.")] = False,
) -> None:
    """Learn this cube under this lamp, its colour scheme, and whether the camera mirrors."""
    from ....calibration.colours import palette_path, save_palette
    from ....support import documents
    from ....vision.palette import learn_palette
    from ...terminal.scanning import scan_sources, settled, sure_cube
    from .saving import saved

    if (path := palette_path(name)).exists():
        documents.read(path)  # one that cannot be read cannot be saved into, and that is better known now
    given = None if scheme is None else _scheme(scheme)
    if camera and (sources or corrections or report):
        raise InputError("--camera takes the place of a source. Give it without one, and without --set or --report.")
    if camera:
        scan = _by_the_rig(rig, port, camera, given or STANDARD_SCHEME, yes)
    else:
        scan = scan_sources(sources, mirror, corrections, report)
    if not camera and _is_solved(scan):
        scan = _of_solved(scan, given, mirror, yes)
    else:
        scan = settled(scan)
        if not sure_cube(scan, json=False).is_solved and not yes:
            scan = _confirmed(scan, either_way=mirror == "auto" and not camera)
    palette = learn_palette(scan)
    _show_separation(scan)
    tell(f"Scheme: {', '.join(f'{face} {palette.scheme[face]}' for face in FACES)}.")
    tell(f"The camera {'mirrors' if palette.mirrored else 'does not mirror'}.")
    saved(save_palette(name, palette), "cubebot scan" + f" --colours {name}" * (name != "default"))


def _scheme(text: str) -> Scheme:
    words = text.lower().replace(",", " ").split()
    words = list(words[0]) if len(words) == 1 else words
    named = tuple(colour for word in words for colour in COLOURS if word in (colour, colour[0]))
    if len(words) != 6 or sorted(named) != sorted(COLOURS):
        raise InputError(f"{text[:60]!r} is not a scheme. Give each colour once, in the order U R F D L B: WRGYOB.")
    return Scheme(named)


def _by_the_rig(rig: str, port: str, sources: list[str], scheme: Scheme, yes: bool) -> Scan:
    from ...rig.scanner import RigScanner
    from ...rig.session import RigSession
    from ...setup import Setup
    from ...terminal.operator import TerminalOperator
    from ...terminal.scanning import show_scan

    setup = Setup(rig, port, sources)
    if not setup.cameras:
        raise InputError("To scan by hand, leave out --camera.")
    stickers = setup.cameras.stickers()
    with RigSession(setup, TerminalOperator(yes=yes)) as session:
        session.operator.pick_up(State.solved())
        session.load(None, scheme, setup.cameras)
        scan, moves = RigScanner(session, stickers, scheme).scan()
        # The cube is turned back, or the person could not confirm that it is the one in the scan.
        session.robot.make(session.paths.after_moves(session.here, moves.inverse()).steps)
        session.let_go()
    show_scan(scan)
    if _is_solved(scan) and scan.scheme != scheme:  # a solved cube is taken unconfirmed
        seen = "".join(colour[0].upper() for colour in scan.scheme.colours)
        raise PersonNeeded(
            f"Nothing was learnt: the colours above are not those that the cube was to go in with. If they are right, "
            f"add --scheme {seen}. If not, scramble the cube and try again."
        )
    return scan


def _is_solved(scan: Scan) -> bool:
    return scan.state is not None and scan.state.is_solved and all(each.is_solved for each in scan.candidates)


def _of_solved(scan: Scan, given: Scheme | None, mirror: str, yes: bool) -> Scan:
    """Plain faces look the same in a mirror and fit together in any order, so both must be told."""
    from ...terminal.scanning import sure_cube

    sure_cube(scan, json=False)
    asking = has_person() and not yes
    scheme = given or scan.scheme
    while asking and not given:
        tell(f"Hold the cube with {scheme['U']} up and {scheme['F']} in front.")
        if confirm(f"Is {scheme['R']} on the right, {scheme['D']} below and {scheme['B']} at the back?"):
            break
        try:
            scheme = _scheme(ask("Type its colours in the order up, right, front, down, left, back:"))
        except InputError as error:
            tell(str(error), "red")
    mirrored = mirror == "yes"
    if mirror == "auto" and asking:
        mirrored = confirm("A solved cube cannot show a mirror. Is writing reversed in this camera's own pictures?")
    elif mirror == "auto":
        tell("A solved cube cannot show a mirror. If the camera has one, add --mirror yes, or scramble the cube.")
    return replace(scan, scheme=scheme, mirrored=mirrored)


def _confirmed(scan: Scan, *, either_way: bool) -> Scan:
    """A cube of an unknown scheme cannot be told from its mirror image, except by the person who holds it."""
    from ....vision import scan_readings
    from ...terminal.scanning import show_scan

    def is_theirs(scan: Scan) -> bool:
        held = f", held with {scan.scheme['U']} up and {scan.scheme['F']} in front" if scan.size == 3 else ""
        return confirm(f"Is that your cube{held}?", "Use a solved cube, run this in a terminal, or add --yes.")

    if is_theirs(scan):
        return scan
    if either_way and (other := scan_readings(scan.readings, mirror=not scan.mirrored)).state:
        tell("Then it may be the mirror image:")
        show_scan(other)
        if is_theirs(other):
            return other
    raise PersonNeeded("Nothing was learnt. Correct the wrong stickers, as in --set U3=red, or use a solved cube.")


def _show_separation(scan: Scan) -> None:
    from ....vision.palette import WELL_SEPARATED, separation

    pairs = separation(scan)
    tell(f"The closest colours, in spreads of their own stickers ({WELL_SEPARATED:.0f} or more is good):")
    for (first, second), distance in list(pairs.items())[:_PAIRS_SHOWN]:
        bar, good = "#" * min(40, round(2 * distance)), distance >= WELL_SEPARATED
        tell(f"  {f'{first} and {second}':<19}{distance:5.1f} {bar}", "green" if good else "yellow")
    close = [pair for pair, distance in pairs.items() if distance < WELL_SEPARATED]
    for pair in close[:_PAIRS_SHOWN]:
        tell(
            f"{pair[0].title()} and {pair[1]} are hard to tell apart. {_CURES.get(frozenset(pair), _ANY_CURE)}",
            "yellow",
        )
    tell("Then calibrate again." if close else "All six colours are well apart.")
