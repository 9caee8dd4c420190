"""What the command line says. A path or a URL that the page can use comes only from here, never from a request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...vision import Palette
from ..exhibition.rounds import Settings


@dataclass(frozen=True)
class Startup:
    rig: str
    port: str
    source: str  # the host's camera, to hold the cube up to
    rig_camera: str | Sequence[str] | None = None  # by default the profile's
    palette: Palette | None = None
    controller: str | None = None  # by default the profile's
    settings: Mapping[str, object] | None = None  # the controller's flags
    exhibition: Settings | None = None  # of one that begins with the server
