"""`cubebot ui`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..options import Ack, Baud, Camera, Colours, Controller, ListenPort, Port, Rig, given_settings
from ..terminal import tell

if TYPE_CHECKING:
    from ..page.guard import Access
    from ..page.startup import Startup


def ui(
    source: Annotated[
        str, typer.Argument(help="The camera to show the cube to: a number, picamera or a stream's URL.")
    ] = "0",
    rig: Rig = "six-motor",
    port: Port = "auto",
    controller: Controller = None,
    baud: Baud = None,
    ack: Ack = None,
    camera: Camera = None,
    colours: Colours = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets in other devices that have the link's token.")
    ] = "127.0.0.1",
    listen_port: ListenPort = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
) -> None:
    """Do it all in your browser: scan, solve, learn and run the robot."""
    from ...calibration.colours import load_palette
    from ..page.guard import Access
    from ..page.startup import Startup

    startup = Startup(rig, port, source, camera, load_palette(colours), controller, given_settings(baud=baud, ack=ack))
    serve(Access.to(host), listen_port, startup, opens_browser=not no_browser)


def serve(access: "Access", listen_port: int | None, startup: "Startup", *, opens_browser: bool) -> None:
    from ..page.routes import application
    from ..page.server import Server, links, listen, open_browser

    with listen(access.host, listen_port) as listener:
        server = Server(application(access, startup))
        first, *others = found = links(access, listener)
        print(first, flush=True)
        for link in others:
            tell(f"or {link}")
        if access.token:
            tell("Whoever has this link can move the robot. It is not encrypted: use a network that you trust.")
        tell("Press Ctrl-C to end.")
        if opens_browser:
            open_browser(found[-1])
        server.run([listener])
