"""Finding what the cameras that are fixed on a rig see.

1. The rig turns the cube about, and every camera takes a picture at each stop.
2. A solved cube's colours are known from the start. For any other, the cube's shape gives each camera's stickers
   roughly, and that is enough to read the cube from the same pictures.
3. A known cube shows just which pixels belong to each sticker, even if a shaft hides a part of it.
"""

from collections.abc import Sequence

from ..cube import Scheme, State
from ..robot.scan_paths import Viewpoint
from ..vision import Palette
from ..vision.fixed import FixedView, Look, RigObservations
from ..vision.fixed.locating import of_known_cube, of_shape

PICTURES = 20  # enough for each place to show most colours more than once, in an order that no other place shares


def locate(
    sources: Sequence[str], path: Sequence[Viewpoint], looks: Sequence[Look], loaded: Scheme, palette: Palette | None
) -> list[FixedView | None]:
    """Each camera's stickers, if they can be found, from the looks that were taken along a path."""
    held = [viewpoint.held for viewpoint in path]
    cameras = list(zip(sources, zip(*looks, strict=True), strict=True))

    def if_it_is(cube: State) -> list[FixedView | None]:
        return [of_known_cube(source, pictures, held, str(cube)) for source, pictures in cameras]

    if any(views := if_it_is(State.solved())):
        return [view or of_shape(*camera, held) for view, camera in zip(views, cameras, strict=True)]
    rough = [of_shape(*camera, held) for camera in cameras]
    if not any(rough):
        return rough
    their_looks = [[picture for picture, view in zip(look, rough, strict=True) if view] for look in looks]
    scan = RigObservations([view for view in rough if view], their_looks, held).scan(loaded, palette)
    if not (scan.sure and scan.state):
        return rough
    return [exact or view for exact, view in zip(if_it_is(scan.state), rough, strict=True)]
