"""The options that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Order = Annotated[str, typer.Option(help="The order of the faces in a typed state, such as ULFRBD.")]
Target = Annotated[
    str | None, typer.Option(help="Reach this state or named pattern (such as checkerboard) instead of solved.")
]
Rig = Annotated[
    str, typer.Option(help="six-motor, five-motor, four-gripper, two-gripper, flipper, or a profile's name or path.")
]
Port = Annotated[str, typer.Option(help="auto, a device, a pyserial URL, sim:// or emulator://.")]
Seed = Annotated[int | None, typer.Option(help="Make the random choices repeat.")]
Yes = Annotated[bool, typer.Option("--yes", help="The cube is loaded and hands are clear: do not ask.")]
