"""A first colour for every sticker of some faces. It uses no more of a cube's rules than how often a colour occurs.

The light cannot be fitted until the stickers have labels, and they cannot be labelled until the light is known. So
the two alternate, as in k-means:

1. Guess the six shades, in several ways, and cost each colour for each sticker.
2. Give the stickers the cheapest colours, such that no colour has more than one centre, four edge stickers and four
   corner stickers, and likewise on other sizes. This is the assignment problem, which the Hungarian method is
   known for. `scipy.optimize.linear_sum_assignment` solves it, by the Jonker-Volgenant algorithm.
3. Fit the colour model to each new labelling. That gives better costs: go back to 2.
4. Keep the labelling that was cheapest of all.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ...cube import COLOURS, FACES
from ..reading import Reading
from .colour_model import ColourModel
from .sightings import Group, allowed_rotations
from .sticker_costs import guessed_costs, leave_one_out_costs, usual_light_costs
from .symmetry import CENTRES, face_rotations, layouts, sticker_kinds

# The search.
_GUESSES = 6
_MOST_STEPS = 6
_EM_ROUNDS = 3  # for each labelling on the way
_EXCHANGE_STEP = 2  # by then the stickers are sorted well, though two whole colours may have each other's names
CONFUSABLE = [
    (COLOURS.index(first), COLOURS.index(second))
    for first, second in (
        ("red", "orange"),
        ("white", "yellow"),
        ("green", "blue"),
        ("yellow", "orange"),
        ("green", "yellow"),
    )
]

_MOST_READINGS_OF_A_FACE = 3  # more add little but time

# The pictures bear a label out if it costs less than a limit, and no other colour is much cheaper.
_SEEN_COST = -2.0  # its colour explains the sticker about seven times better than a finger would
_CENTRE_SEEN_COST = -3.0
_OVERRULED_BY = 2.0
_RECOGNISED_BY = 1.0  # a vivid sticker in an odd shade was seen, if its label is the best or beats the worst by this
_HIDDEN_CENTRES_SHARE = 0.6  # if more of them are unseen, the cube has no caps or is held by them: none is believed
_FEWEST_CENTRES = 3  # to judge that by


class LabelledFaces:
    """Some faces, each read once or more, with the best labelling so far and the costs that go with it.

    Stickers are numbered as shown: face by face in the order of `groups`, each face as its first reading has it.
    """

    labelling: np.ndarray  # [sticker]: a colour
    costs: np.ndarray  # [sticker, colour], summed over the sticker's observations: see sticker_costs.py

    def __init__(self, readings: Sequence[Reading], groups: Sequence[Group], shades: np.ndarray | None = None) -> None:
        """`shades` are those of a learnt palette."""
        self.readings, self.size = readings, readings[0].size
        by_name = {readings[group[0].reading].name: group for group in groups}
        self.named = set(by_name) == set(FACES)  # each face has a name of its own, and they are put in that order
        self.groups = [by_name[face] for face in FACES] if self.named else list(groups)
        self.fixed = self.named and all(readings[group[0].reading].fixed for group in groups)
        self.kinds = np.tile(sticker_kinds(self.size), len(self.groups))  # [sticker]
        self.stickers_per_colour = np.bincount(sticker_kinds(self.size))  # [kind]

        # For each reading, the sticker that each of its places shows.
        self.stickers_of = {
            member.reading: face * self.size**2 + face_rotations(self.size)[-member.rotations[0] % 4]
            for face, group in enumerate(self.groups)
            for member in group
        }
        chosen = [_best_readings(readings, group) for group in self.groups]
        self.used = [index for indexes in chosen for index in indexes]  # the readings that the model is given
        self.sticker_of_observation = np.concatenate([self.stickers_of[index] for index in self.used])
        # Readings of one face share their lamp and their mistakes, so n of them count as only the square root of n.
        discounts = np.array([len(indexes) ** -0.5 for indexes in chosen for _ in indexes])
        self.model = ColourModel([readings[index] for index in self.used], discounts, shades)

        self.adopt(self._best_labelling())
        self.centres_seen = self.size != 3 or not self._centres_are_hidden()
        if not self.centres_seen:
            self.model.hide(np.isin(self.sticker_of_observation, np.arange(len(self.kinds))[CENTRES]))
            self.adopt(self._best_labelling())

    def adopt(self, labelling: np.ndarray) -> None:
        """Take this labelling as the best so far, and work out the costs under its fit of the light."""
        self.labelling = labelling
        fit = self.model.fit_fully(labelling[self.sticker_of_observation])
        self.costs = self._by_sticker(leave_one_out_costs(self.model, fit))[0]

    def costs_of(self, labellings: Iterable[np.ndarray]) -> np.ndarray:
        """The cost of each whole labelling, with the light fitted to suit it."""
        return self.model.fit(self._by_observation(labellings)).cost

    def costs_in_usual_light(self, labelling: np.ndarray) -> np.ndarray:
        """[sticker, colour], with the shades fitted to this labelling, but no picture allowed a light of its own."""
        fit = self.model.fit(self._by_observation([labelling]), _EM_ROUNDS)
        return self._by_sticker(usual_light_costs(self.model, fit))[0]

    @cached_property
    def _rigid_arrangements(self) -> np.ndarray:
        return allowed_rotations(self.readings, self.groups, np.argsort(layouts(), axis=1))

    @property
    def sightings_agree(self) -> bool:
        """Whether six faces can be put together with each sighting's sides as they were seen."""
        return self.fixed or bool(self._rigid_arrangements.any())

    @property
    def allowed(self) -> np.ndarray | None:
        """The arrangements of six faces that do that, or None if the sightings give nothing to go by."""
        rigid = self._rigid_arrangements
        return None if self.fixed or rigid.all() or not rigid.any() else rigid

    @property
    def corrected(self) -> np.ndarray:
        """[sticker]: whether the user has set it."""
        return self._by_sticker(self.model.observations.correction_costs).sum(axis=1) > 0

    @property
    def vivid(self) -> np.ndarray:
        """[sticker]: whether some reading shows a strong colour there."""
        return self._by_sticker(self.model.observations.vivid[:, None])[:, 0]

    def unproven(self, labelling: np.ndarray, seen_cost: float = _SEEN_COST) -> np.ndarray:
        """[sticker]: whether the pictures fail to bear its label out."""
        own = self.costs[np.arange(len(labelling)), labelling]
        return (own > seen_cost) | (own > self.costs.min(axis=1) + _OVERRULED_BY)

    def unseen(self, labelling: np.ndarray) -> np.ndarray:
        """[sticker]: whether something hides it, so that its label comes neither from the pictures nor the user."""
        own = self.costs[np.arange(len(labelling)), labelling]
        recognised = self.vivid & ((own == self.costs.min(axis=1)) | (own < self.costs.max(axis=1) - _RECOGNISED_BY))
        return self.unproven(labelling) & ~recognised & ~self.corrected

    @property
    def unseen_centres(self) -> np.ndarray:
        """[face], of a 3x3"""
        return self.unproven(self.labelling, _CENTRE_SEEN_COST)[CENTRES]

    def _centres_are_hidden(self) -> bool:
        unseen = self.unseen_centres
        return len(unseen) >= _FEWEST_CENTRES and unseen.mean() > _HIDDEN_CENTRES_SHARE

    def _best_labelling(self) -> np.ndarray:
        costs = guessed_costs(self.model, _GUESSES)
        tried: dict[tuple[int, ...], float] = {}  # each labelling's cost

        def best_so_far() -> np.ndarray:
            return np.array(min(tried, key=tried.__getitem__))

        for step in range(_MOST_STEPS):
            labellings = [self._assigned(each) for each in self._by_sticker(costs)]
            if step == _EXCHANGE_STEP:
                labellings += [exchanged(best_so_far(), pair) for pair in CONFUSABLE]
            new = {key: each for each in labellings if (key := tuple(each.tolist())) not in tried}
            if new:
                fit = self.model.fit(self._by_observation(new.values()), _EM_ROUNDS)
                tried.update(zip(new, fit.cost, strict=True))
                costs = leave_one_out_costs(self.model, fit)
        self.model.adapt_noise(best_so_far()[self.sticker_of_observation])
        return best_so_far()

    def _assigned(self, costs: np.ndarray) -> np.ndarray:
        """Step 2, for `costs` [sticker, colour]. A colour with four stickers to give is four columns of the matrix."""
        from scipy.optimize import linear_sum_assignment  # slow to import

        if len(self.groups) > 6:  # these are not one cube's faces, so the counts say nothing
            return costs.argmin(axis=1)
        labelling = np.zeros(len(costs), int)
        for kind, copies in enumerate(self.stickers_per_colour):
            stickers = self.kinds == kind
            _, columns = linear_sum_assignment(costs[stickers].repeat(copies, axis=1))
            labelling[stickers] = columns // copies
        return labelling

    def _by_observation(self, labellings: Iterable[np.ndarray]) -> np.ndarray:
        return np.array(list(labellings))[:, self.sticker_of_observation]

    def _by_sticker(self, costs: np.ndarray) -> np.ndarray:
        """From [..., observation, colour] to [..., sticker, colour], by adding up each sticker's observations."""
        belongs_to = np.arange(len(self.kinds))[:, None] == self.sticker_of_observation
        return belongs_to @ costs


def exchanged(colours: np.ndarray, pair: tuple[int, int]) -> np.ndarray:
    """The same colours, with these two in each other's place."""
    first, second = pair
    return np.where(colours == first, second, np.where(colours == second, first, colours))


def _best_readings(readings: Sequence[Reading], group: Group) -> list[int]:
    """The few to use of one face: those that the user has corrected, then the clearest, then the latest."""

    def merit(index: int) -> tuple[int, float, int]:
        return len(readings[index].known), round(readings[index].chances[:, 0].sum()), index

    return sorted((member.reading for member in group), key=merit)[-_MOST_READINGS_OF_A_FACE:]
