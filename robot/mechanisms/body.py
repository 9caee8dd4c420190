"""The cube as a thing in a rig: layers that stand at angles, and jam."""

from ...cube import FACES, State
from ...cube.geometry import OPPOSITE, layer_turn, orientations
from ...support import DeviceError

PLAY = 8.0  # degrees off square that a cube forgives


class MechanicalFault(DeviceError):
    """What would have broken, jammed or dropped something on a real rig."""


def off_square(degrees: float) -> bool:
    return abs((degrees + 45) % 90 - 45) > PLAY


class Body:
    """`stickers` and `angles` go by the rig's sides. An angle is what is left over after whole quarter turns."""

    def __init__(self, state: State) -> None:
        self.stickers = state.facelets
        self.angles = dict.fromkeys(FACES, 0.0)  # of each outer layer against the core
        self.tilts = dict.fromkeys("URF", 0.0)  # of the whole cube
        self.slipping = False

    @property
    def askew(self) -> dict[str, float]:
        return {side: angle for side, angle in self.angles.items() if abs(angle) > PLAY}

    @property
    def tilted(self) -> bool:
        return any(abs(angle) > PLAY for angle in self.tilts.values())

    @property
    def state(self) -> State:
        for side, angle in self.askew.items():
            raise MechanicalFault(f"The layer at {side} is {abs(angle):.0f} degrees off square. Square it by hand.")
        held = ("".join(self.stickers[source] for source in way) for way in orientations(3))
        return State(next(stickers for stickers in held if stickers[4::9] == FACES))

    def turn(self, side: str, degrees: float) -> None:
        """Turn one layer clockwise, by a few degrees."""
        self.angles[side] += degrees
        if abs(self.angles[side]) > PLAY:
            for other in self.askew.keys() - {side, OPPOSITE[side]}:
                raise MechanicalFault(
                    f"The cube jammed: the layer at {side} turned while the one at {other} was off square. "
                    "Check the rig's wiring and positions."
                )
        if quarters := round(self.angles[side] / 90):
            self.angles[side] -= 90 * quarters
            if not self.slipping:
                self._permute(side, (0,), quarters)
            self.slipping = False

    def rotate(self, side: str, degrees: float) -> None:
        """Turn the whole cube clockwise about a side."""
        if side not in self.tilts:
            side, degrees = OPPOSITE[side], -degrees
        self.tilts[side] += degrees
        if quarters := round(self.tilts[side] / 90):
            self.tilts[side] -= 90 * quarters
            self._permute(side, (0, 1, 2), quarters)

    def square_up(self) -> None:
        """Fingers or a cover that close on the cube press out what is within its play."""
        for angles in (self.angles, self.tilts):
            angles.update({side: 0.0 for side, angle in angles.items() if abs(angle) <= PLAY})

    def _permute(self, side: str, layers: tuple[int, ...], quarters: int) -> None:
        self.stickers = "".join(self.stickers[source] for source in layer_turn(3, side, layers, quarters % 4))
