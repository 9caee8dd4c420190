"""The whole cubes that six faces could be, ranked by cost, and which of them the best one fails to rule out.

A scan is only as sure as its search for rivals is thorough. So this looks hard for other explanations:

1. Assemble the cheapest cubes for the present sticker costs (assembly.py).
2. Those costs rest on one fit of the light, which favours the labelling that it was fitted to. So fit the light again
   for each leading cube, and for the leader with two similar colours exchanged.
3. Take each cube both as mirrored and as not, and add its prior cost (cube_priors.py).
4. If the winner has a new labelling, work out the sticker costs from its fit, and go back to 1.
5. Add cubes that no set of real pieces gives, but whose stickers are just what they seem. Stickers do get peeled off
   and put back wrong, and such a cube must not be bent into a legal one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...cube.geometry import CORNER_STICKERS, CORNERS
from .assembly import FAULT_COST, Assembly, assemble
from .cube_priors import SURE_LEAD, CubePriors, true_schemes
from .labelling import CONFUSABLE, LabelledFaces, exchanged
from .symmetry import CENTRES, all_schemes, face_orientations, orientations, reflection, scheme_index, usual_orientation

# Limits on the work.
_MOST_SEARCHES = 4
_REFIT_WINDOW = 3 * SURE_LEAD  # a cube further behind than this is not fitted again
_MOST_REFITS = 12  # labellings, after each search
_RESTICKERED_LEADERS = 3  # the cubes that step 5 starts from
_FORBIDDEN = 100.0  # a sticker cost that the search never pays

# The prior costs of a cube that has been restickered.
SWAPPED_STICKERS_COST = 9.0  # two stickers in each other's place
_WRONG_STICKER_COST = 15.0  # one sticker of the wrong colour
_FURTHER_STICKER_COST = 3.0  # each one after that

# The model is not perfect, so a rival that reads some stickers otherwise must be beaten by more than SURE_LEAD.
_MISREAD_LEAD = 1.5  # if it is a legal cube
_LEAD_PER_UNCLEAR = 0.7  # for each of those stickers that is unclear: weak hints add up to little proof
_MOST_EXTRA_LEAD = SURE_LEAD
_CLEAR_MARGIN = 3.0  # a sticker is clear if its best colour is this much cheaper than its second

# The solved cube is shown far more often than any other, and a faulty cube far less often. Neither is proof: a prior
# may back up what was seen of some stickers, but never stand in for it.
_SOLVED_LEAD = 10.0  # more, for another legal cube to beat the solved one
_SLIGHT_LEAD = 2.5  # about twelve to one, which is enough with such a prior behind it

_ANCHOR_CORNER = CORNERS.index("DBL")  # of a cube of even size, which has no fixed centres to orient it by


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """One explanation of the pictures: a cube as it truly is, oriented as it will be reported."""

    cost: float
    colours: np.ndarray  # of each sticker of the net
    shown: np.ndarray  # for each sticker of the net, its index as shown
    scheme: np.ndarray  # the colour of each face of the net
    mirrored: bool  # the pictures show its mirror image
    follows_names: bool  # each face is where its picture's name says
    faults: int  # how many of the laws of turning its pieces break
    restickered: tuple[int, ...] = ()  # the stickers of the net that keep it from having real pieces

    @property
    def legal(self) -> bool:
        """Whether turning can solve it."""
        return not self.faults and not self.restickered

    @property
    def solved(self) -> bool:
        return not np.ptp(self.colours.reshape(6, -1), axis=1).any()

    @property
    def labelling(self) -> np.ndarray:
        """The colours of the stickers as shown."""
        return self.colours[np.argsort(self.shown)]

    @cached_property
    def pattern(self) -> bytes:
        """The same for two cubes that differ only in what their colours are called, as the same moves solve both."""
        first_sticker_of_same_colour = (self.colours[:, None] == self.colours).argmax(axis=1)
        return first_sticker_of_same_colour.tobytes()


def ranked_hypotheses(faces: LabelledFaces, priors: CubePriors) -> list[Hypothesis]:
    """The different cubes that six faces could be, cheapest first. `faces` is left with the best one's labelling."""
    assemblies = _solved_cube(faces, priors)
    fitted_costs: dict[bytes, float] = {}  # by labelling
    searched: set[bytes] = set()  # the labellings whose sticker costs have been searched
    found: list[Hypothesis] = []
    while faces.labelling.tobytes() not in searched and len(searched) < _MOST_SEARCHES:
        searched.add(faces.labelling.tobytes())
        assemblies += _leading_assemblies(faces, priors)

        # A fit favours the labelling that it starts from, so each keeps the lowest cost that it has ever reached.
        labellings = {each.labelling.tobytes(): each.labelling for each in assemblies}
        for key, cost in zip(labellings, faces.costs_of(labellings.values()), strict=True):
            fitted_costs[key] = min(cost, fitted_costs.get(key, np.inf))

        found = distinct(
            hypothesis
            for assembly in assemblies
            for hypothesis in _mirrored_and_not(assembly, fitted_costs[assembly.labelling.tobytes()], priors)
        )
        faces.adopt(found[0].labelling)
    restickered = [rival for leader in found[:_RESTICKERED_LEADERS] for rival in _restickered(faces, leader)]
    return distinct(found + restickered)


def distinct(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """The cheapest hypothesis of each pattern, cheapest first."""
    cheapest: dict[bytes, Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=lambda each: each.cost):
        cheapest.setdefault(hypothesis.pattern, hypothesis)
    return list(cheapest.values())


def contenders(faces: LabelledFaces, ranked: list[Hypothesis]) -> list[Hypothesis]:
    """The first hypothesis, and all that it does not clearly beat."""
    best, best_labelling = ranked[0], ranked[0].labelling
    costs = np.sort(faces.costs, axis=1)
    says_something = costs[:, -1] > costs[:, 0]  # a sticker that was not seen at all gives no hint, false or true
    unclear = says_something & (costs[:, 1] - costs[:, 0] < _CLEAR_MARGIN)
    unseen = faces.unseen(best_labelling)

    def lead_needed(rival: Hypothesis) -> float:
        read_otherwise = rival.labelling != best_labelling
        if not faces.centres_seen:
            read_otherwise[CENTRES] = False
        extra = _LEAD_PER_UNCLEAR * (unclear & read_otherwise).sum()
        if rival.legal and read_otherwise.any():
            extra += _MISREAD_LEAD
        lead = SURE_LEAD + min(extra, _MOST_EXTRA_LEAD) + _SOLVED_LEAD * (rival.solved and best.legal)
        if not read_otherwise.any():
            return lead
        if unseen[read_otherwise].all():  # fingers may hide a fault
            return max(lead, FAULT_COST * bool(rival.faults) + _SLIGHT_LEAD)
        return _SLIGHT_LEAD if best.solved and not unseen[read_otherwise].any() else lead

    return [each for each in ranked if each.cost < best.cost + lead_needed(each)]


def _solved_cube(faces: LabelledFaces, priors: CubePriors) -> list[Assembly]:
    """The solved cube, if it comes close. The search can miss it: on a face of one colour, shade passes for colour."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    whole_face_costs = faces.costs.reshape(6, -1, 6).sum(axis=1)  # [face, colour]
    _, face_colours = linear_sum_assignment(whole_face_costs)
    solved = face_colours.repeat(faces.size**2)
    present_cost, solved_cost = faces.costs_of([faces.labelling, solved])
    if solved_cost > present_cost + _REFIT_WINDOW + _SOLVED_LEAD:
        return []
    only_these_colours = _FORBIDDEN * (solved.reshape(6, -1, 1) != np.arange(6))
    found = assemble(only_these_colours, priors.search_costs, count=1, allowed=faces.allowed)
    return found + [_with_colours_exchanged(each, pair) for each in found for pair in CONFUSABLE]


def _leading_assemblies(faces: LabelledFaces, priors: CubePriors) -> list[Assembly]:
    """Step 1, and the choice of what step 2 fits."""
    found = assemble(faces.costs.reshape(6, -1, 6), priors.search_costs, allowed=faces.allowed)
    close = [each for each in found if each.cost < found[0].cost + _REFIT_WINDOW]
    labellings = list(dict.fromkeys(each.labelling.tobytes() for each in close))[:_MOST_REFITS]
    leading = [each for each in close if each.labelling.tobytes() in labellings]
    return leading + [_with_colours_exchanged(found[0], pair) for pair in CONFUSABLE]


def _with_colours_exchanged(assembly: Assembly, pair: tuple[int, int]) -> Assembly:
    """Red for orange, for example, turns a mirrored standard cube into one that is not mirrored."""
    scheme = scheme_index(exchanged(all_schemes()[assembly.scheme], pair))
    return assembly._replace(scheme=scheme, colours=exchanged(assembly.colours, pair))


def _mirrored_and_not(assembly: Assembly, fitted_cost: float, priors: CubePriors) -> Iterator[Hypothesis]:
    """Step 3. A cube whose faces follow their names is left as it was held. Any other is turned white up."""
    size = priors.size
    for mirrored in (0, 1):
        prior_cost = priors.costs[mirrored, int(assembly.upright), assembly.layout, assembly.scheme]
        if prior_cost == np.inf:
            continue
        follows_names = bool(priors.follows_names[mirrored, assembly.layout])
        order = reflection(size) if mirrored else np.arange(6 * size**2)  # a permutation of the assembly's stickers
        scheme = true_schemes()[mirrored, assembly.scheme]

        orientation = usual_orientation(scheme)
        if size % 2 == 0 or not follows_names:
            scheme = scheme[face_orientations()[orientation]]
        if not follows_names:
            if size % 2 == 0:
                orientation = _with_anchor_at_home(assembly.colours[order], scheme, size)
            order = order[orientations(size)[orientation]]

        yield Hypothesis(
            cost=fitted_cost + prior_cost + FAULT_COST * assembly.faults,
            colours=assembly.colours[order],
            shown=assembly.shown[order],
            scheme=scheme,
            mirrored=bool(mirrored),
            follows_names=follows_names,
            faults=assembly.faults,
        )


def _with_anchor_at_home(colours: np.ndarray, scheme: np.ndarray, size: int) -> int:
    """The orientation in which the anchor corner is as on the solved cube."""
    anchor = np.array(CORNER_STICKERS[size][_ANCHOR_CORNER])
    at_anchor = colours[orientations(size)[:, anchor]]  # [orientation, side]
    solved = scheme.repeat(size**2)
    return int((at_anchor == solved[anchor]).all(axis=1).argmax())


def _restickered(faces: LabelledFaces, leader: Hypothesis) -> list[Hypothesis]:
    """Step 5: the leader with the stickers that it overrules left as they seem, and with the likeliest two swapped."""
    costs = faces.costs[leader.shown]  # [sticker of the net, colour]
    savings = costs[np.arange(len(costs)), leader.colours][:, None] - costs  # from giving a sticker another colour
    overruled = savings.max(axis=1) > _FURTHER_STICKER_COST
    if not overruled.any():
        return []

    as_seen = np.where(overruled, savings.argmax(axis=1), leader.colours)
    options = [(as_seen, _WRONG_STICKER_COST + _FURTHER_STICKER_COST * (overruled.sum() - 1))]

    taking_colour_of = savings[:, leader.colours]  # [sticker, other sticker]
    swap_savings = taking_colour_of + taking_colour_of.T
    if swap_savings.max() > 0:
        first, second = np.unravel_index(swap_savings.argmax(), swap_savings.shape)
        swapped = leader.colours.copy()
        swapped[[first, second]] = leader.colours[[second, first]]
        options.append((swapped, SWAPPED_STICKERS_COST))

    rivals = [
        replace(leader, colours=colours, cost=leader.cost + prior, restickered=tuple(changed.tolist()))
        for colours, prior in options
        if len(changed := np.flatnonzero(colours != leader.colours))
    ]
    leader_fit, *rival_fits = faces.costs_of(each.labelling for each in (leader, *rivals))
    return [replace(rival, cost=rival.cost + fit - leader_fit) for rival, fit in zip(rivals, rival_fits, strict=True)]
