"""The cube as a thing in a rig: layers that stand at angles, and jam."""

from ...cube import FACES, State
from ...cube.geometry import OPPOSITE, Permutation, compose, layer_turn, orientations
from ...support import DeviceError

PLAY = 8.0  # degrees off square that a cube forgives
CUT, REVERSE_CUT = 38.0, 32.0  # degrees of corner cutting: see `Body._jams`
_ROUNDING = 1e-6  # degrees: a layer that has just arrived may seem to be this far past square


class MechanicalFault(DeviceError):
    """What would have broken, jammed or dropped something on a real rig."""


def off_square(degrees: float) -> bool:
    return abs((degrees + 45) % 90 - 45) > PLAY


class Body:
    """`stickers` and `angles` go by the rig's sides. An angle is what is left over after whole quarter turns.

    `backlash` is how many degrees a shaft, a base or fingers can turn either way before their layer follows.
    `cuts` is how many degrees it cuts corners, forwards and in reverse, if it is held so that it can.
    """

    def __init__(self, state: State, backlash: float = 0, cuts: tuple[float, float] | None = None) -> None:
        self.stickers, self._size = state.facelets, state.size
        self._held = orientations(state.size)[0]  # all its rotations so far: a 2x2 has no centres to show them
        self._backlash, self._slack = backlash, dict.fromkeys(FACES, 0.0)
        self._cuts = cuts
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
        return self.squared

    @property
    def squared(self) -> State:
        """With each layer turned to the nearest square, and held as it was loaded."""
        return State("".join(sticker for _, sticker in sorted(zip(self._held, self.stickers, strict=True))))

    def drive(self, side: str, degrees: float) -> None:
        """What holds a layer turns clockwise, by a few degrees. The layer follows once the slack is taken up."""
        wanted = self._slack[side] + degrees
        self._slack[side] = min(max(wanted, -self._backlash), self._backlash)
        self.turn(side, wanted - self._slack[side])

    def turn(self, side: str, degrees: float) -> None:
        """Turn one layer clockwise, by a few degrees."""
        self.angles[side] += degrees
        for other in self.askew.keys() - {side, OPPOSITE[side]}:
            if self._jams(self.angles[side], degrees, self.angles[other]):
                raise MechanicalFault(
                    f"The cube jammed: the layer at {side} turned while the one at {other} was off square. "
                    "Check the rig's wiring and positions, and lower any overlap in its profile."
                )
        if quarters := round(self.angles[side] / 90):
            self.angles[side] -= 90 * quarters
            if not self.slipping:
                self._permute(side, (0,), quarters)
            self.slipping = False

    def _jams(self, angle: float, degrees: float, neighbour: float) -> bool:
        """Whether a layer that has just turned by `degrees`, to `angle`, runs into a neighbour that is off square.

        As it leaves square, it drags the neighbour's pieces the other way round, as one gear does another. A cube that
        cuts corners gives way while the two are not too far out between them: further if that drags the neighbour home.
        """
        if not self._cuts:
            return abs(angle) > PLAY
        cut = self._cuts[0] if degrees * neighbour > 0 else self._cuts[1]
        is_leaving = angle * degrees > 0 and abs(angle) > _ROUNDING
        return is_leaving and abs(angle) + abs(neighbour) > cut

    def rotate(self, side: str, degrees: float) -> None:
        """Turn the whole cube clockwise about a side."""
        if side not in self.tilts:
            side, degrees = OPPOSITE[side], -degrees
        self.tilts[side] += degrees
        if quarters := round(self.tilts[side] / 90):
            self.tilts[side] -= 90 * quarters
            self._held = compose(self._held, self._permute(side, tuple(range(self._size)), quarters))

    def square_up(self) -> None:
        """Fingers or a cover that close on the cube press out what is within its play."""
        self._slack = dict.fromkeys(FACES, 0.0)
        for angles in (self.angles, self.tilts):
            angles.update({side: 0.0 for side, angle in angles.items() if abs(angle) <= PLAY})

    def _permute(self, side: str, layers: tuple[int, ...], quarters: int) -> Permutation:
        sources = layer_turn(self._size, side, layers, quarters % 4)
        self.stickers = "".join(self.stickers[source] for source in sources)
        return sources
