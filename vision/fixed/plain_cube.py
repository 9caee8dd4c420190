"""A short cut for a cube that plainly shows what it is, as most do on a rig. The full classifier takes far longer.

On a rig the faces' places and the colour scheme are known, which leaves only the pieces to find:

1. Cost each colour for each sticker, with the classifier's own colour model.
2. Give each slot a piece of its own, the cheapest way round. That is the assignment problem, once for the corners and
   once for the edges. It also fills in the stickers that are hidden.
3. Fit the light to those colours, which gives better costs, and go back to 2 until nothing changes.
4. Forbid each slot its piece, or that piece its twist, and assign again. Every such rival must cost far more.

Turning can solve only one in twelve of these cubes, and step 2 knows nothing of that. So it is a last, separate check.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...cube import COLOURS, FACES, STANDARD_SCHEME, IllegalCube, Scheme, State
from ...cube.geometry import sticker_name
from ..classifier.arrangements import Orbit, orbits
from ..classifier.classification import Placement
from ..classifier.colour_model import ColourModel
from ..classifier.colour_priors import TYPICAL_SHADES
from ..classifier.cube_priors import SURE_LEAD
from ..classifier.sticker_costs import guessed_costs, leave_one_out_costs
from ..classifier.symmetry import CENTRES
from ..reading import Reading
from ..result import Scan

_MOST_FITS = 3
_FORBIDDEN = 1000.0  # a cost that no assignment pays
_OVERRULED_BY = 2.0  # a sticker whose own best colour is this much cheaper may be a wrong one, stuck on
_MOST_UNCLEAR = 2  # stickers in view that a finger would explain better than their colours do
_PLACEMENTS = tuple(Placement(face, tuple(range(9 * at, 9 * at + 9))) for at, face in enumerate(FACES))


def plain_scan(readings: Sequence[Reading], loaded: Scheme) -> Scan | None:
    """A sure scan of six faces in the order of a state, whose centres are hidden; or None if it is not that plain."""
    colour_of_face = np.array([COLOURS.index(colour) for colour in loaded.colours])
    cameras = _cameras(readings)
    costs = np.zeros((54, len(FACES)))  # [sticker, the face whose colour it is]
    for stickers, model in cameras:
        costs[stickers] = guessed_costs(model, 1)[0][:, colour_of_face]
    homes = _cheapest_cube(costs)
    for _ in range(_MOST_FITS):
        for stickers, model in cameras:
            fit = model.fit(colour_of_face[homes[stickers]][None])
            costs[stickers] = leave_one_out_costs(model, fit)[0][:, colour_of_face]
        fitted, homes = homes, _cheapest_cube(costs)
        if (homes == fitted).all():
            break
    else:
        return None

    own = costs[np.arange(len(homes)), homes]
    in_view = np.concatenate([reading.trust for reading in readings]) > 0
    unclear = in_view & (own > 0)
    if (own > costs.min(axis=1) + _OVERRULED_BY).any() or unclear.sum() > _MOST_UNCLEAR:
        return None
    if any(_lead(costs, orbit) < SURE_LEAD for orbit in orbits(3)):
        return None
    try:
        state = State("".join(FACES[home] for home in homes))
    except IllegalCube:
        return None
    inferred = unclear | ~in_view
    inferred[CENTRES] = False
    names = tuple(sticker_name(int(sticker), 3) for sticker in np.flatnonzero(inferred))
    scheme = Scheme(loaded.colours, has_centres=False)
    return Scan(3, scheme.paint(state), scheme, tuple(readings), _PLACEMENTS, state, inferred=names)


@cache
def warm_up() -> None:
    """Load what a scan needs, so that the first is as quick as any other."""
    plain_scan([Reading.from_rgb([np.exp(shade)] * 9) for shade in TYPICAL_SHADES], STANDARD_SCHEME)


def _cameras(readings: Sequence[Reading]) -> list[tuple[np.ndarray, ColourModel]]:
    """The stickers of each camera's faces, with a model of their own: two makes of camera give different shades."""
    cameras = [reading.side and reading.side.sighting for reading in readings]
    groups = [[face for face, each in enumerate(cameras) if each == camera] for camera in dict.fromkeys(cameras)]
    stickers = np.arange(54).reshape(len(FACES), -1)
    return [
        (stickers[faces].ravel(), ColourModel([readings[at] for at in faces], np.ones(len(faces)))) for faces in groups
    ]


def _cheapest_cube(costs: np.ndarray) -> np.ndarray:
    """[sticker]: the face where it belongs."""
    homes = np.arange(len(FACES)).repeat(9)
    for orbit in orbits(3):
        homes[orbit.slots] = orbit.homes[_assigned(_option_costs(costs, orbit))[0]]
    return homes


def _lead(costs: np.ndarray, orbit: Orbit) -> float:
    """By how much the cheapest way to fill the slots beats the next one."""
    option_costs = _option_costs(costs, orbit)
    options, cheapest = _assigned(option_costs)
    rivals = []
    for slot, option in enumerate(options):
        without = option_costs.copy()
        without[slot, option] = _FORBIDDEN
        rivals.append(_assigned(without)[1])
    return min(rivals) - cheapest


def _option_costs(costs: np.ndarray, orbit: Orbit) -> np.ndarray:
    """[slot, option], where the options are each piece in turn, each way round."""
    return costs[orbit.slots[:, None], orbit.homes].sum(axis=2)


def _assigned(option_costs: np.ndarray) -> tuple[np.ndarray, float]:
    """The option for each slot, with no piece used twice, and their cost."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    by_twist = option_costs.reshape(len(option_costs), len(option_costs), -1)  # [slot, piece, twist]
    slots, pieces = linear_sum_assignment(by_twist.min(axis=2))
    options = pieces * by_twist.shape[2] + by_twist[slots, pieces].argmin(axis=1)
    return options, float(option_costs[slots, options].sum())
