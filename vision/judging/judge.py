"""Name the colours of some faces, and rank the cubes that six of them could be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from ...cube import FACES
from ...cube.geometry import CORNER_STICKERS
from ..palette import Palette
from ..reading import Reading
from .appearance import Appearance, Fit
from .assembly import FAULT, Assembly, assemble, colourings, turned
from .beliefs import SURE, Beliefs, holds, reflection, usual_hold
from .grouping import Group

_GUESSES = 6
_REFITTED = 12  # namings refitted after each search
_SWAPPED_STICKERS = 9.0
_WRONG_STICKER, _EACH_FURTHER = 15.0, 3.0
_REPEAT = {2: 4.0, 3: 0.0}  # the cost of a face shown twice in place of another; 2x2 faces are often alike
_CLEAR = 3.0  # a sticker is clear if its best colour leads by this
_MISREAD, _PER_UNCLEAR = 1.5, 0.7  # more lead needed over a cube with other colours, and for each unclear one
_CONFUSABLE = ((1, 4), (0, 3), (2, 5), (3, 4), (2, 3))  # indexes into COLOURS


@dataclass(frozen=True, eq=False)
class Cube:
    """One explanation of the pictures, held as it will be reported."""

    cost: float
    colours: np.ndarray  # of each sticker of the net
    cells: np.ndarray  # for each sticker of the net, its index among the faces as shown
    scheme: np.ndarray
    mirrored: bool
    follows_names: bool
    legal: bool

    @property
    def labels(self) -> np.ndarray:
        return self.colours[np.argsort(self.cells)]

    @cached_property
    def pattern(self) -> bytes:
        """The same for two cubes that differ only in what their colours are called."""
        return (self.colours[:, None] == self.colours).argmax(1).tobytes()


class Judge:
    """Some faces, each read once or more. A cell is a sticker of one of them, and `labels` give each cell a colour."""

    def __init__(
        self, readings: Sequence[Reading], groups: Sequence[Group], palette: Palette | None, *, use_shades: bool = False
    ) -> None:
        self.size, self.palette = readings[0].size, palette
        by_name = {readings[group[0].index].name: group for group in groups}
        self.named = set(by_name) == set(FACES)
        self.groups = [by_name[face] for face in FACES] if self.named else list(groups)
        self.fixed = self.named and all(readings[group[0].index].fixed for group in groups)
        each = self.size**2
        self.cells_of = {
            view.index: face * each + turned(self.size)[-view.turns % 4]
            for face, group in enumerate(self.groups)
            for view in group
        }
        used = [_best_views(readings, group) for group in self.groups]
        self.used = [index for views in used for index in views]
        self.cell = np.concatenate([self.cells_of[index] for index in self.used])
        # Looks at one face share their lamp and their mistakes, so several count for less than their number.
        counts = np.array([len(views) ** -0.5 for views in used for _ in views])
        shades = np.array(palette.shades) if palette and use_shades else None
        self.appearance = Appearance([readings[index] for index in self.used], counts, shades)
        self.centres_seen = True
        self._adopt(self._name_colours())
        if self.size == 3 and self._centres_hidden():
            self.centres_seen = False
            self.appearance.hide(self.cell % 9 == 4)
            self._adopt(self._name_colours())

    def _adopt(self, labels: np.ndarray) -> None:
        """Take a naming as the best so far. `costs` [cell, colour] are below zero where a colour beats "hidden"."""
        self.labels = labels
        self.costs = self._by_cell(self.appearance.sticker_costs(self.appearance.settle(labels[self.cell])))[0]

    @property
    def known(self) -> np.ndarray:
        """Whether the user has set each cell."""
        return self._by_cell(self.appearance.ruled_out).sum(1) > 0

    def repeats_explain_more(self, fewer: "Judge", best: Cube) -> bool:
        """Whether the readings are likelier to be `fewer` faces, some shown twice, than the best cube of six."""
        theirs = np.concatenate([fewer.labels[fewer.cells_of[index]] for index in self.used])
        namings = np.array([theirs, self.labels[self.cell], best.labels[self.cell]])
        repeated, whole, restickered = self.appearance.fit(namings, 7).cost
        return repeated + _REPEAT[self.size] + SURE * self.named < min(whole, restickered + _SWAPPED_STICKERS + SURE)

    def _by_cell(self, costs: np.ndarray) -> np.ndarray:
        return (np.arange(self.cell.max() + 1)[:, None] == self.cell) @ costs

    def _refit(self, labels: Iterable[np.ndarray], rounds: int = 4) -> Fit:
        return self.appearance.fit(np.array(list(labels))[:, self.cell], rounds)

    def _name_colours(self) -> np.ndarray:
        """The best naming by the counts alone, from several starts."""
        costs, tried = self.appearance.first_guesses(_GUESSES), {}
        for step in range(6):
            namings = [self._share_out(each) for each in self._by_cell(costs)]
            if step == 2:
                best = np.frombuffer(min(tried, key=tried.__getitem__), int)
                namings += [_exchanged(best, pair) for pair in _CONFUSABLE]
            if not (fresh := {each.tobytes(): each for each in namings if each.tobytes() not in tried}):
                continue
            fit = self._refit(fresh.values(), 3)
            tried.update(zip(fresh, fit.cost, strict=True))
            costs = self.appearance.sticker_costs(fit)
        best = np.frombuffer(min(tried, key=tried.__getitem__), int)
        self.appearance.adapt(best[self.cell])
        return best

    def _share_out(self, costs: np.ndarray) -> np.ndarray:
        """Each colour has one centre, four edge stickers and four corner stickers."""
        from scipy.optimize import linear_sum_assignment

        if len(self.groups) > 6:
            return costs.argmin(1)
        labels, kinds = np.zeros(len(costs), int), _cell_kinds(self.size, len(self.groups))
        for kind in range(kinds.max() + 1):
            share = 1 if kind == 2 else 4
            labels[kinds == kind] = linear_sum_assignment(costs[kinds == kind].repeat(share, 1))[1] // share
        return labels

    def _centres_hidden(self) -> bool:
        costs = self.costs[4::9]
        own = costs[np.arange(len(costs)), self.labels[4::9]]
        return len(costs) >= 3 and ((own > -3) | (own > costs.min(1) + 2)).mean() > 0.6

    def cubes(self, mirror: bool | None) -> list[Cube]:
        """The different cubes that six faces could be, cheapest first."""
        beliefs = Beliefs(self.size, self.named, self.fixed, mirror, self.centres_seen)
        if self.palette:
            beliefs = replace(beliefs, scheme=self.palette.scheme, usually_mirrored=self.palette.mirrored)
        assemblies = self._solved(beliefs)
        costs: dict[bytes, float] = {}
        found: list[Cube] = []
        searched: list[bytes] = []
        # Sticker costs hold for one fit of the light, so each rival gets a fit of its own, and a winner a new search.
        while self.labels.tobytes() not in searched and len(searched) < 4:
            searched.append(self.labels.tobytes())
            new = assemble(self.costs.reshape(6, -1, 6), beliefs.search_costs)
            new = [each for each in new if each.cost < new[0].cost + 3 * SURE]
            leading = list(dict.fromkeys(each.labels.tobytes() for each in new))[:_REFITTED]
            assemblies += [each for each in new if each.labels.tobytes() in leading]
            assemblies += [_renamed(new[0], pair) for pair in _CONFUSABLE]
            namings = {each.labels.tobytes(): each.labels for each in assemblies}
            # A fit favours the naming that it starts from, so each keeps the lowest cost that it has reached.
            for naming, cost in zip(namings, self._refit(namings.values()).cost, strict=True):
                costs[naming] = min(cost, costs.get(naming, cost))
            found = distinct(
                cube for each in assemblies for cube in self._held(each, costs[each.labels.tobytes()], beliefs)
            )
            self._adopt(found[0].labels)
        return distinct(found + [rival for cube in found[:3] for rival in self._restickered(cube)])

    def _solved(self, beliefs: Beliefs) -> list[Assembly]:
        """The solved cube, if it comes close. The search can miss it, as on a plain face shading passes for colour."""
        from scipy.optimize import linear_sum_assignment

        plain = linear_sum_assignment(self.costs.reshape(6, -1, 6).sum(1))[1].repeat(self.size**2)
        ours, solved = self._refit([self.labels, plain]).cost
        if (plain == self.labels).all() or solved > ours + 3 * SURE:
            return []
        return assemble(100.0 * (plain.reshape(6, -1, 1) != np.arange(6)), beliefs.search_costs, 1)

    def contenders(self, cubes: list[Cube]) -> list[Cube]:
        """The first cube and all that it does not clearly beat. Hints from unclear stickers add up to little proof."""
        costs, labels = np.sort(self.costs, 1), cubes[0].labels
        unclear = (costs[:, 1] - costs[:, 0] < _CLEAR) & (np.ptp(costs, axis=1) > 0)
        seen = self.centres_seen | (np.arange(len(labels)) % 9 != 4)

        def lead_needed(cube: Cube) -> float:
            differing = (cube.labels != labels) & seen
            misread = _MISREAD * (cube.legal and differing.any())
            return SURE + min(SURE, misread + _PER_UNCLEAR * (unclear & differing).sum())

        return [cube for cube in cubes if cube.cost < cubes[0].cost + lead_needed(cube)]

    def _held(self, assembly: Assembly, cost: float, beliefs: Beliefs) -> Iterable[Cube]:
        """An assembly as it truly is, with a mirror and without."""
        for mirrored in (0, 1):
            prior = beliefs.costs[mirrored, int(assembly.upright), assembly.layout, assembly.colouring]
            if prior == np.inf:
                continue
            order = reflection(self.size) if mirrored else holds(self.size)[0]
            scheme = beliefs.in_truth(assembly.colouring, mirrored)
            follows_names = bool(beliefs.follows_names[mirrored, assembly.layout])
            hold = usual_hold(scheme)
            if self.size == 2 or not follows_names:
                scheme = scheme[holds(2)[hold, ::4] // 4]
            if not follows_names:
                if self.size == 2:  # with no centres to go by, one corner is put in its place
                    corner = np.array(CORNER_STICKERS[2][6])
                    hold = (assembly.colours[order][holds(2)[:, corner]] == scheme[corner // 4]).all(1).argmax()
                order = order[holds(self.size)[hold]]
            total, legal = cost + prior + FAULT * assembly.faults, not assembly.faults
            yield Cube(
                total, assembly.colours[order], assembly.cells[order], scheme, bool(mirrored), follows_names, legal
            )

    def _restickered(self, cube: Cube) -> list[Cube]:
        """Cubes whose stickers are just what they seem, where `cube` has to overrule them."""
        costs = self.costs[cube.cells]
        gains = costs[np.arange(len(costs)), cube.colours][:, None] - costs
        overruled = np.flatnonzero(gains.max(1) > _EACH_FURTHER)
        if not len(overruled):
            return []
        as_seen = np.where(gains.max(1) > _EACH_FURTHER, gains.argmax(1), cube.colours)
        options = [(as_seen, _WRONG_STICKER + _EACH_FURTHER * (len(overruled) - 1))]
        swaps = gains[:, cube.colours] + gains[:, cube.colours].T
        if swaps.max() > 0:
            pair, swapped = list(np.unravel_index(swaps.argmax(), swaps.shape)), cube.colours.copy()
            swapped[pair] = swapped[pair[::-1]]
            options.append((swapped, _SWAPPED_STICKERS))
        rivals = [replace(cube, colours=colours, cost=cube.cost + prior, legal=False) for colours, prior in options]
        before, *after = self._refit(each.labels for each in (cube, *rivals)).cost
        return [replace(rival, cost=rival.cost + cost - before) for rival, cost in zip(rivals, after, strict=True)]


def distinct(cubes: Iterable[Cube]) -> list[Cube]:
    """The cheapest explanation of each different cube, cheapest first."""
    best: dict[bytes, Cube] = {}
    for cube in sorted(cubes, key=lambda cube: cube.cost):
        best.setdefault(cube.pattern, cube)
    return list(best.values())


def _cell_kinds(size: int, faces: int) -> np.ndarray:
    """0 for a corner, 1 for an edge, 2 for a centre."""
    return np.tile([0, 1, 0, 1, 2, 1, 0, 1, 0] if size == 3 else [0] * 4, faces)


def likeliest_sixes(judge: Judge) -> list[list[Group]]:
    """From more than six faces, the sets of six whose colours come nearest to a cube's counts."""
    faces = len(judge.groups)
    tallies = np.zeros((faces, 3, 6))
    np.add.at(tallies, (np.arange(faces).repeat(judge.size**2), _cell_kinds(judge.size, faces), judge.labels), 1)
    often_shown = sorted(range(faces), key=lambda face: (-len(judge.groups[face]), -face))[:14]
    sixes = np.array(list(combinations(often_shown, 6)))
    imbalance = np.abs(tallies[sixes].sum(1) - [[4], [4], [1]]).sum((1, 2))
    return [sorted(judge.groups[face] for face in six) for six in sixes[np.argsort(imbalance, kind="stable")[:3]]]


def _best_views(readings: Sequence[Reading], group: Group) -> list[int]:
    """More than three looks at a face add little but time: keep corrected ones, then the clearest and latest."""

    def merit(index: int) -> tuple[int, float, int]:
        return len(readings[index].known), round(readings[index].chances[:, 0].sum()), index

    return sorted((view.index for view in group), key=merit)[-3:]


def _exchanged(labels: np.ndarray, pair: tuple[int, int]) -> np.ndarray:
    return np.where(np.isin(labels, pair), sum(pair) - labels, labels)


def _renamed(assembly: Assembly, pair: tuple[int, int]) -> Assembly:
    """The same cube with two colours' names exchanged, which can turn a mirrored scheme into a plain one."""
    colouring = (colourings() == _exchanged(colourings()[assembly.colouring], pair)).all(1).argmax()
    return assembly._replace(colouring=int(colouring), colours=_exchanged(assembly.colours, pair))
