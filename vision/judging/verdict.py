"""Choose between the ways to explain some readings, and say how far the choice can be trusted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...cube import COLOURS, FACES, STANDARD_SCHEME, IllegalCube, Scheme, State
from ...cube.geometry import FACE_WORDS, sticker_name
from ...support import InputError
from ..palette import Palette
from ..reading import Reading
from .beliefs import is_standard
from .grouping import Group, groupings
from .judge import Cube, Judge, distinct, likeliest_sixes

_CANDIDATES = 12
_PALETTE = 3.0  # the cost of taking a palette as still true
_CLEARLY = 2.5  # the lead over a legal cube with other colours that an impossible one needs
_SEEN = -2.0  # a sticker was seen if its colour costs less than this


class Placement(NamedTuple):
    """Where a reading lies in the net: its face, and the index of each of its stickers, row by row as shown."""

    face: str
    stickers: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Scan:
    """What was seen. Move a robot on `state` only if `sure`; if not, `problem` says why and what to do."""

    size: int
    colours: tuple[str | None, ...]  # in the order of a state's letters; None on a missing face
    scheme: Scheme
    readings: tuple[Reading, ...] = field(repr=False)
    placements: tuple[Placement | None, ...] = field(repr=False)  # for each reading; None if it was left out
    state: State | None = None  # the best guess, unless faces are missing or the cube is impossible
    problem: str = ""
    notes: tuple[str, ...] = ()
    mirrored: bool = False
    doubtful: tuple[str, ...] = ()  # stickers, such as "U3", that could be another colour
    inferred: tuple[str, ...] = ()  # stickers that were not seen, but follow from the others
    retake: str | None = None  # the face that a new picture would help most; None if no picture can
    missing: tuple[str, ...] = ()
    candidates: tuple[State, ...] = ()  # when in doubt, the cubes that fit, the likeliest first
    _mirror: bool | None = field(default=None, repr=False)
    _palette: Palette | None = field(default=None, repr=False)

    @property
    def sure(self) -> bool:
        return not self.problem

    @property
    def impossible(self) -> bool:
        """All six faces were seen, and no turning of a real cube gives them."""
        return self.state is None and not self.missing

    def corrected(self, corrections: Mapping[str, str]) -> Scan:
        """The scan with some stickers of its net set, as in `{"U3": "red"}`. Its `readings` remember them."""
        wanted = {_sticker(name, self.size): _colour(colour) for name, colour in corrections.items()}
        # In a tie the colours are right and only their places are open, so first look for a cube that has these.
        if self.candidates:
            scan = verdict(self.readings, self._mirror, self._palette, wanted)
            if all(scan.colours[sticker] == colour for sticker, colour in wanted.items()):
                return replace(scan, readings=scan._knowing(wanted))
        if unseen := [sticker_name(sticker, self.size) for sticker in wanted if self.colours[sticker] is None]:
            raise InputError(f"{unseen[0]} cannot be set, as its face has not been seen. {self.problem}")
        return verdict(self._knowing(wanted), self._mirror, self._palette, wanted)

    def _knowing(self, wanted: Mapping[int, str]) -> tuple[Reading, ...]:
        def known(placement: Placement | None) -> dict[int, str]:
            return {
                at: wanted[each] for at, each in enumerate(placement.stickers if placement else ()) if each in wanted
            }

        pairs = zip(self.readings, self.placements, strict=True)
        return tuple(replace(reading, known={**reading.known, **known(placement)}) for reading, placement in pairs)


def _sticker(name: str, size: int) -> int:
    names = [sticker_name(index, size) for index in range(6 * size * size)]
    if name.strip().upper() not in names:
        raise InputError(f"{name!r} is not a sticker. Give a face and a place, from U1 to {names[-1]}.")
    return names.index(name.strip().upper())


def _colour(text: str) -> str:
    for colour in COLOURS:
        if text.strip().lower() in (colour, colour[0]):
            return colour
    raise InputError(f"{text!r} is not a colour. Use {_listed(COLOURS, 'or')}.")


def verdict(
    readings: tuple[Reading, ...], mirror: bool | None, palette: Palette | None, wanted: Mapping[int, str] | None = None
) -> Scan:
    """`wanted` are colours of the net, which choose among cubes that are nearly tied."""
    if all(np.ptp(reading.rgb, axis=1).max() <= 0.02 * reading.rgb.max() for reading in readings) and len(readings) > 5:
        raise InputError("The pictures have no colour, or are too dark or bright to show any. Take them in colour.")
    return replace(_verdict(readings, mirror, palette, wanted or {}), _mirror=mirror, _palette=palette)


def _verdict(
    readings: tuple[Reading, ...], mirror: bool | None, palette: Palette | None, wanted: Mapping[int, str]
) -> Scan:
    def judge(groups: Sequence[Group]) -> Judge:
        return Judge(readings, groups, palette)

    groups, sixes = groupings(readings)
    if not sixes:
        return _partial(readings, judge(groups), mirror)
    if len(groups) > 6:
        sixes = likeliest_sixes(judge(groups))
    judged = [(each, each.cubes(mirror)) for each in map(judge, sixes)]
    best, cubes = min(judged, key=lambda pair: pair[1][0].cost)
    if len(groups) < 6 and best.repeats_explain_more(fewer := judge(groups), cubes[0]):
        return _partial(readings, fewer, mirror)
    if palette and len(best.contenders(cubes)) > 1:
        # Learnt shades are one more explanation, which has no say unless it fits the pictures better than none.
        learnt = Judge(readings, best.groups, palette, use_shades=True)
        helped = [replace(cube, cost=cube.cost + _PALETTE) for cube in learnt.cubes(mirror)]
        best, cubes = learnt if helped[0].cost < cubes[0].cost else best, distinct(cubes + helped)
    close = best.contenders(cubes)
    fitting = [cube for cube in close if all(COLOURS[cube.colours[at]] == colour for at, colour in wanted.items())]
    return _whole(readings, best, _best_guess_first(fitting or close))


def _best_guess_first(cubes: list[Cube]) -> list[Cube]:
    """Among cubes in doubt, a solved one is the best guess. An impossible one is reported only if clearly seen."""

    def rank(cube: Cube) -> tuple[bool, bool, float]:
        scrambled, miscounted = np.ptp(cube.colours.reshape(6, -1), axis=1).any(), np.ptp(np.bincount(cube.colours))
        misread = cube.legal and not cubes[0].legal and (cube.labels != cubes[0].labels).any()
        return bool(scrambled), bool(miscounted), cube.cost - _CLEARLY * misread

    return sorted(cubes, key=rank)


def _whole(readings: tuple[Reading, ...], judge: Judge, cubes: list[Cube]) -> Scan:
    """The scan that reports the first of `cubes`, none of which can be ruled out."""
    best, size = cubes[0], judge.size
    scheme = Scheme(tuple(COLOURS[colour] for colour in best.scheme))
    colours = tuple(COLOURS[colour] for colour in best.colours)
    placements = _placements(judge, len(readings), np.argsort(best.cells))
    costs = judge.costs[best.cells]
    own = costs[np.arange(len(colours)), best.colours]
    disputed = sum((cube.labels != best.labels for cube in cubes), np.zeros(len(colours)))[best.cells]
    doubtful = disputed > 0 if disputed.any() else np.any([cube.colours != best.colours for cube in cubes], 0)
    unseen = ((own > _SEEN) | (own > costs.min(1) + 2)) & ~judge.known[best.cells]
    scan = Scan(size, colours, scheme, readings, placements, mirrored=best.mirrored, notes=_notes(judge, best))
    scan = replace(scan, doubtful=_names(doubtful, size), inferred=_names(unseen & ~doubtful, size))
    if not judge.centres_seen:
        disputed[4::9] = unseen[4::9] = 0

    def worst(stickers: np.ndarray) -> str | None:
        return FACES[stickers.reshape(6, -1).sum(1).argmax()] if stickers.any() else None

    try:
        scan = replace(scan, state=_state(best), retake=worst(disputed * (1 + unseen)))
    except IllegalCube:
        fault = _fault(colours)
        at_fault = doubtful | np.isin(np.arange(len(colours)), fault.stickers)
        retake = worst(at_fault * 1.0 + unseen * 2 * at_fault.any())
        check = f" If the cube is sound, {_show_again(scan, retake)}." if retake else ""
        return replace(scan, problem=f"{fault}{check}", doubtful=_names(at_fault, size), retake=retake)

    if len(cubes) > 1:
        scan = replace(scan, candidates=tuple(_state(cube) for cube in cubes if cube.legal)[:_CANDIDATES])
        return replace(scan, problem=_doubt(scan, judge, cubes))
    if extra := [_source(readings, index) for index, placement in enumerate(placements) if placement is None]:
        return replace(
            scan, problem=f"There are more than six faces: {_listed(extra)} did not fit. Give one cube's only."
        )
    if unseen.sum() > len(colours) / 3 and not judge.fixed:
        retake = worst(unseen)
        problem = f"Too many stickers are unclear. In even light, {_show_again(scan, retake)}."
        return replace(scan, problem=problem, retake=retake, doubtful=_names(unseen, size), inferred=())
    return scan


def _state(cube: Cube) -> State:
    return State("".join(FACES[face] for face in np.argsort(cube.scheme)[cube.colours]))


def _fault(colours: Sequence[str]) -> IllegalCube:
    try:
        State.from_colours(colours)
    except IllegalCube as fault:
        return fault
    return IllegalCube("These stickers make no cube. Check them.")


def _doubt(scan: Scan, judge: Judge, cubes: list[Cube]) -> str:
    if scan.retake:
        shown = _listed(scan.doubtful) if len(scan.doubtful) <= 8 else f"{len(scan.doubtful)} stickers"
        return f"Not sure of {shown}. Correct what is wrong, or {_show_again(scan, scan.retake)}."
    if not judge.centres_seen:
        return (
            "The centres were not seen, so the cube could be held in several ways. Hold it as if white were up and "
            "green in front, and name the pictures U R F D L B, or set two centres."
        )
    if any(cube.mirrored != scan.mirrored for cube in cubes):
        return "The pictures could be mirrored or not. Say which, or choose among the candidates."
    naming = "turn each picture upright, as in the net" if judge.named else "name the upright pictures U R F D L B"
    return f"The faces fit together in more than one way. Choose among the candidates, or {naming}."


def _show_again(scan: Scan, face: str | None) -> str:
    places = zip(scan.readings, scan.placements, strict=True)
    sources = [reading.source for reading, at in places if at and at.face == face and reading.source]
    which = f"the {scan.scheme[face or 'U']} centre" if scan.size == 3 else f"the {FACE_WORDS[face or 'U']} face"
    return f"show {which} again" + (f" ({sources[-1]})" if sources else "")


def _notes(judge: Judge, cube: Cube) -> tuple[str, ...]:
    known = is_standard(cube.scheme, judge.palette.scheme if judge.palette else STANDARD_SCHEME)
    notes = {
        "The pictures were taken as mirrored.": cube.mirrored,
        "The colour scheme is not the standard one, and the pictures were taken as not mirrored.": not known
        and not cube.mirrored,
        "The faces do not fit together as they are named, so the names were ignored.": judge.named
        and not cube.follows_names,
        "The centres were not seen: their colours follow from how the cube is held.": not judge.centres_seen,
    }
    return tuple(note for note, applies in notes.items() if applies)


def _partial(readings: tuple[Reading, ...], judge: Judge, mirror: bool | None) -> Scan:
    """Fewer than six faces, each put where its name, its centre or its turn says."""
    size, each = judge.size, judge.size**2
    scheme = judge.palette.scheme if judge.palette else STANDARD_SCHEME
    labels = [COLOURS[label] for label in judge.labels]
    names = [readings[group[0].index].name for group in judge.groups]
    by_centre = size == 3 and judge.centres_seen
    if by_name := None not in names and len(set(names)) == len(names):
        faces = [FACES.index(name or "") for name in names]
    else:
        faces = [scheme.colours.index(centre) for centre in labels[4::9]] if by_centre else list(range(len(names)))
    stickers = (np.array(faces)[:, None] * each + np.arange(each)).ravel()
    seen = dict(zip(stickers.tolist(), labels, strict=True))
    missing = tuple(face for index, face in enumerate(FACES) if index not in faces)

    if by_centre:
        absent = [colour for colour in COLOURS if colour not in labels[4::9]]
        lacking = f"the {_listed(absent)} centre{'s' * (len(absent) > 1)}"
        if by_name:  # the scheme so far, so that a missing face's colour is one that is missing
            centres, spare = dict(zip(faces, labels[4::9], strict=True)), iter(absent)
            if any(scheme.colours[face] != centre for face, centre in centres.items()):
                scheme = Scheme(tuple(centres.get(face) or next(spare) for face in range(6)))
    else:
        lacking = f"{_listed(missing)}" if by_name else f"{len(missing)} of the six faces"
    repeats = [[_source(readings, view.index) for view in group] for group in judge.groups if len(group) > 1]
    named_repeats = [f"The same face is in {_listed(sources)}." for sources in repeats if readings[0].source]
    problem = " ".join([*named_repeats, f"Not seen yet: {lacking}. Show every face."])
    colours = tuple(seen.get(sticker) for sticker in range(6 * each))
    placements = _placements(judge, len(readings), stickers)
    return Scan(size, colours, scheme, readings, placements, problem=problem, missing=missing, mirrored=bool(mirror))


def _placements(judge: Judge, count: int, sticker_of_cell: np.ndarray) -> tuple[Placement | None, ...]:
    stickers = {index: sticker_of_cell[cells].tolist() for index, cells in judge.cells_of.items()}
    placed = {index: Placement(FACES[each[0] // judge.size**2], tuple(each)) for index, each in stickers.items()}
    return tuple(placed.get(index) for index in range(count))


def _source(readings: Sequence[Reading], index: int) -> str:
    return readings[index].source or f"reading {index + 1}"


def _names(stickers: np.ndarray, size: int) -> tuple[str, ...]:
    return tuple(sticker_name(int(index), size) for index in np.flatnonzero(stickers))


def _listed(words: Iterable[str], joint: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last
