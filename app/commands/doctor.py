"""`cubebot doctor`."""

from typing import Annotated

import typer

from ...support import DeviceError
from ..options import Baud, Controller, Json, Port, given_settings, keyword, robot_option
from ..terminal import print_json


def doctor(
    port: Port = "auto",
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help="Check this camera or stream, or none. By default, 0 to 3.", callback=keyword
        ),
    ] = None,
    rig: Annotated[str | None, robot_option(help="Also check that this profile suits the board.")] = None,
    controller: Controller = None,
    baud: Baud = None,
    json: Json = False,
) -> None:
    """Check the set-up, and say how to mend it. Nothing moves.

    It looks at the install, the tables, the cameras, the ports, the firmware and the profiles.
    """
    from rich.console import Console
    from rich.text import Text

    from ..doctor import as_json, examine

    findings, results = [], Console(highlight=False, soft_wrap=True)
    for finding in examine(port, camera, rig, controller, given_settings(baud=baud)):
        findings.append(finding)
        if not json:
            style = {"ok": "green", "note": "yellow", "FAIL": "bold red"}[finding.status]
            results.print(Text.assemble((f"{finding.status:<6}", style), f"{finding.part:<10}{finding.text}"))
    failures = sum(finding.status == "FAIL" for finding in findings)
    if json:
        print_json({"ok": not failures, "findings": list(map(as_json, findings))})
    if failures:
        raise DeviceError(f"{failures} check{'s' * (failures > 1)} failed. Each says what to do.")
