"""The cheapest way to fill the slots that only a 4x4 or a bigger cube has: those of its wings and its centres.

An orbit of these has 24 slots and 24 pieces. None can turn in its slot, and they can come in any order. So no law ties
them to the corners or to each other, and each orbit is a plain assignment problem, which
`scipy.optimize.linear_sum_assignment` solves exactly.

The two wings of an edge look alike, but are mirror images: in any one slot, one reads white-red and the other
red-white. So a wing that shows white and something between red and orange is often settled by the other 23. A centre
has no such help. All that is known is that four have each colour.

A scan is only sure if the next best cube is far behind. Those are found as in Murty's algorithm: forbid one slot the
colours that it was given, and solve again. Doing so for every slot gives the nearest rival of each sticker.
"""

from collections.abc import Iterator

import numpy as np

from .arrangements import COST_WINDOW, Orbit, inner_orbits


def fill_inner_slots(homes: np.ndarray, home_costs: np.ndarray, size: int) -> np.ndarray:
    """Put the cheapest pieces into `homes` [cube, sticker of the net], for `home_costs` [cube, sticker, home].

    Returns how much more each cube costs than if every slot had the piece that suits it best.
    """
    extra_costs = np.zeros(len(homes))
    for orbit in inner_orbits(size):
        for cube, costs in enumerate(_piece_costs(orbit, home_costs)):
            pieces, cost = _assigned(costs)
            homes[cube, orbit.slots] = orbit.homes[pieces]
            extra_costs[cube] += cost - costs.min(axis=1).sum()
    return extra_costs


def inner_rivals(homes: np.ndarray, home_costs: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, float]]:
    """For one cube that was filled so: the homes of its nearest rivals, and how much more each costs."""
    for orbit in inner_orbits(size):
        costs = _piece_costs(orbit, home_costs)
        _, least = _assigned(costs)
        rivals: dict[bytes, tuple[np.ndarray, float]] = {}
        for slot, stickers in enumerate(orbit.slots):
            forbidding = costs.copy()
            forbidding[slot, (orbit.homes == homes[stickers]).all(axis=1)] = np.inf
            pieces, cost = _assigned(forbidding)
            if cost < least + COST_WINDOW:
                rival = homes.copy()
                rival[orbit.slots] = orbit.homes[pieces]
                rivals[rival.tobytes()] = rival, cost - least
        yield from rivals.values()


def _piece_costs(orbit: Orbit, home_costs: np.ndarray) -> np.ndarray:
    """From [..., sticker of the net, home] to [..., slot, piece]."""
    return home_costs[..., orbit.slots[:, None], orbit.homes].sum(axis=-1)


def _assigned(costs: np.ndarray) -> tuple[np.ndarray, float]:
    """The piece for each slot, and their cost in all."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    slots, pieces = linear_sum_assignment(costs)
    return pieces, float(costs[slots, pieces].sum())
