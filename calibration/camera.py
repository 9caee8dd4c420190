"""Finding what a camera that is fixed on the rig sees."""

from ..cube import Moves, Scheme, State
from ..support import DeviceError
from ..vision import Palette, Scan
from ..vision.fixed import FixedView
from ..vision.fixed.locating import of_known_cube, of_whole_face
from .sight import Sight, Tour

LOOKS = 20  # enough for each place to show most colours more than once, in an order that no other place shares


def locate(tour: Tour, source: str, loaded: Scheme, palette: Palette | None) -> FixedView | None:
    """Turn the cube about, and watch. A solved cube gives its stickers away from any angle, another by a face."""
    stops = tour.routes.wander(tour.stance, LOOKS)
    pictures, held = [tour.picture_at(stop) for stop in stops], [stop.held for stop in stops]
    if view := of_known_cube(source, pictures, held, str(State.solved())):
        return view
    if not (face := of_whole_face(source, pictures, held)):
        return None
    # One face is enough to read the cube, and a cube that is known shows up every other sticker in view.
    scan = Sight(tour.robot, tour.grab, face, loaded, palette).scan().scan
    if not (scan.sure and scan.state):
        return face
    at_first = scan.state.apply(Moves(move for stop in stops for move in stop.moves).inverse())
    return of_known_cube(source, pictures, held, str(at_first)) or face


def trial(sight: Sight) -> Scan:
    """A scan that proves the view."""
    if not (scan := sight.scan().scan).sure:
        sight.let_go()
        raise DeviceError(
            "A trial scan with these stickers gave no sure cube, so no profile has changed. Check how the cube is "
            "loaded, that the light is even and steady, and that each turn is made in full (`cubebot calibrate rig`)."
        )
    return scan
