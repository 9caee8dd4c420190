"""What the pictures clearly show that the best cube does not have.

The colour model forgives any sticker at a price, as it might be under a finger or glare. That is right for finding the
likeliest cube. But if a layer was turned between two pictures, the likeliest cube may be one that was never there, and
the only sign of it is a sticker or two that it has had to overrule. So the winner is held against the pictures again.

A sticker's *misfit* for a colour is how much more that colour costs than the one that the sticker seems to have.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from ...cube.geometry import layer_turn
from .colour_model import ColourModel
from .hypotheses import Hypothesis
from .labelling import LabelledFaces
from .sightings import sighting_numbers
from .sticker_costs import leave_one_out_costs
from .symmetry import orientations

# Misfits.
_SLIGHT = 1.0  # as of a red that is a little orange; it counts as none
_FAINT = 0.3  # the least that is a hint at all
_MOST_ON_A_FACE = {2: 2.0, 3: 4.5}  # a 2x2, and any other. Most faces can be made to fit a 2x2, so it proves less.
_MOST_FOR_A_LIGHT = {2: 4.0, 3: 9.0}  # that other colours for a face may save, once its light is fitted to them
_LEAST_FOR_A_TURN = {2: 2.5, 3: 4.5}  # that a turn must explain, if each face was read once
_LEAST_AGAINST_OTHERS = 10.0  # and if there are more readings, of which some will be poor: two clear stickers
_LEFT_BY_A_TURN = 0.2  # the share of the misfit that it may leave. A misplaced grid fits no turn so well.

_MOST_READINGS = 24  # the latest, that are checked for a turn


def overruled_stickers(faces: LabelledFaces, best: Hypothesis) -> np.ndarray:
    """[sticker of the net]: whether it was clearly seen in another colour."""
    misfits = _misfits(faces.costs, faces.vivid)[best.shown, best.colours].reshape(6, -1)
    overruled = (misfits > 0) & (misfits.sum(axis=1, keepdims=True) > _MOST_ON_A_FACE[min(faces.size, 3)])
    if faces.size == 2 and not best.solved:  # too few pieces to infer a sticker that looks at all like another colour
        hints = _misfits(faces.costs, faces.vivid, _FAINT)[best.shown, best.colours] > 0
        overruled |= ((hints | faces.vivid[best.shown]) & faces.unseen(best.labelling)[best.shown]).reshape(6, -1)
    return overruled.ravel() | _overruled_by_an_odd_light(faces, best.labelling)[best.shown]


def _overruled_by_an_odd_light(faces: LabelledFaces, labelling: np.ndarray) -> np.ndarray:
    """[sticker as shown]. A yellow lamp in one picture makes its yellows pass for whites, and then none has a misfit.

    So each face in turn is given the colours that it has in the usual light, and the lights are fitted again.
    """
    costs = faces.costs_in_usual_light(labelling)
    as_they_seem = np.where(costs.min(axis=1) < 0, costs.argmin(axis=1), labelling)
    changes = np.eye(6, dtype=bool).repeat(faces.size**2, axis=1) & (as_they_seem != labelling)  # [face, sticker]
    changes = changes[changes.sum(axis=1) > 1]  # one sticker cannot bend a light
    if not len(changes):
        return np.zeros(len(labelling), bool)
    own_cost, *others = faces.costs_of([labelling, *np.where(changes, as_they_seem, labelling)])
    return changes[own_cost - np.array(others) > _MOST_FOR_A_LIGHT[min(faces.size, 3)]].any(axis=0)


def turned_stickers(faces: LabelledFaces, best: Hypothesis, placed: dict[int, np.ndarray]) -> np.ndarray:
    """[sticker of the net]: whether some picture has it wrong for this cube, and right for the cube after one turn.

    `placed` has the stickers of the net that each reading shows, also for those that played no part in finding it.
    """
    indexes = sorted(placed)[-_MOST_READINGS:]
    stickers = np.concatenate([placed[index] for index in indexes])  # [observation]
    if len(indexes) == 6:
        misfits = _misfits(faces.costs, faces.vivid)[best.shown[stickers]]
        least = _LEAST_FOR_A_TURN[min(faces.size, 3)]
    else:
        misfits, least = _misfits_of_each(faces, indexes, best.colours[stickers]), _LEAST_AGAINST_OTHERS

    cubes = best.colours[_turns_and_holds(faces.size)]  # [cube, sticker], the unchanged one first
    by_cube = misfits[np.arange(len(stickers)), cubes[:, stickers]]  # [cube, observation]
    sightings = sighting_numbers(faces.readings)[indexes].repeat(faces.size**2)
    turned = np.zeros(len(best.colours), bool)
    for sighting in np.unique(sightings):
        totals = by_cube[:, sightings == sighting].sum(axis=1)
        if totals[0] - totals.min() > least and totals.min() < _LEFT_BY_A_TURN * totals[0]:
            turned[stickers[(sightings == sighting) & (by_cube[0] > 0)]] = True
    return turned


def _misfits(costs: np.ndarray, vivid: np.ndarray, slight: float = _SLIGHT) -> np.ndarray:
    """[sticker, colour]. What may well be a finger tells against no colour, so its costs stop at a finger's, of 0."""
    costs = np.where(vivid[:, None], costs, costs.clip(max=0))
    misfits = costs - costs.min(axis=1, keepdims=True)
    return np.where(misfits > slight, misfits, 0)


def _misfits_of_each(faces: LabelledFaces, indexes: Sequence[int], labels: np.ndarray) -> np.ndarray:
    """[observation, colour], for these readings each by itself."""
    model = ColourModel([faces.readings[index] for index in indexes], np.ones(len(indexes)))
    return _misfits(leave_one_out_costs(model, model.fit(labels[None]))[0], model.observations.vivid)


@cache
def _turns_and_holds(size: int) -> np.ndarray:
    """[permutation, sticker]: no turn, or any turn of one layer or a wide one, and then any way to hold the cube."""
    blocks = [(layer,) for layer in range(size)] + [tuple(range(depth)) for depth in range(2, size - 1)]
    turns = [layer_turn(size, face, layers, quarters) for face, layers, quarters in product("URF", blocks, (1, 2, 3))]
    return np.array([range(6 * size**2), *turns])[:, orientations(size)].reshape(-1, 6 * size**2)
