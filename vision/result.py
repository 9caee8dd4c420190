"""`Scan`, the result of looking at a cube, with the ways in which a person can settle its doubts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..cube import COLOURS, IllegalCube, Scheme, State, notebook
from ..cube.geometry import sticker_name
from ..support import InputError
from ..support.arguments import check_type
from .classifier.classification import Net, Placement
from .classifier.decision import classify
from .classifier.palette import Palette
from .doubts import Doubt, OtherDoubt, listed, worded
from .edits import Colours, Evidence, cube_or_fault, judge
from .reading import Reading


@dataclass(frozen=True, eq=False)
class Scan:
    """What was seen. Move a robot on `state` only if `sure`; if not, `doubts` and `problem` say why."""

    size: int
    colours: tuple[str | None, ...]  # in the order of a state's letters; None on a missing face
    scheme: Scheme
    readings: tuple[Reading, ...] = field(repr=False)
    placements: tuple[Placement | None, ...] = field(repr=False)  # for each reading; None if it was left out
    state: State | None = None  # the best guess, unless faces are missing or the cube is impossible
    problem: str = ""  # the `doubts` in their default words
    notes: tuple[str, ...] = ()  # what was assumed
    mirrored: bool = False
    doubtful: tuple[str, ...] = ()  # stickers, such as "U3", that could be another colour
    inferred: tuple[str, ...] = ()  # stickers that were not seen, but follow from the others
    retake: str | None = None  # the face that a new picture would help most; None if no picture can
    missing: tuple[str, ...] = ()
    candidates: tuple[State, ...] = ()  # when in doubt, the cubes that fit, the likeliest first
    _mirror: bool | None = field(default=None, repr=False)  # these two are kept for `corrected`
    _palette: Palette | None = field(default=None, repr=False)
    _doubts: tuple[Doubt, ...] = field(default=(), repr=False)
    _candidate_nets: tuple[Net, ...] = field(default=(), repr=False)  # how the readings lie in each candidate
    _evidence: Evidence | None = field(default=None, repr=False)  # once a person has touched the net

    def __post_init__(self) -> None:
        # A program may set or clear `problem` itself, as with `dataclasses.replace`. The doubts then follow it.
        if self.problem != worded(self._doubts):
            object.__setattr__(self, "_doubts", (OtherDoubt(self.problem),) if self.problem else ())

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Why the scan is not sure. The last is the doubt itself, and any before it say how it came about."""
        return self._doubts

    @property
    def sure(self) -> bool:
        return not self.doubts

    @property
    def impossible(self) -> bool:
        """All six faces were seen, and no turning of a real cube gives them."""
        return self.state is None and not self.missing

    def with_doubt(self, doubt: Doubt) -> Scan:
        """The scan with one more doubt, in front of any that it has."""
        doubts = (doubt, *self.doubts)
        return replace(self, problem=worded(doubts), _doubts=doubts)

    def confirmed(self, candidate: int | None = None) -> Scan:
        """The scan made sure by a person's word: for the net as shown, or for one of `candidates`, by its index."""
        if self.state is None or (candidate is not None and not 0 <= candidate < len(self.candidates)):
            raise InputError("There is no such cube to confirm. Correct the stickers first.")
        sure = replace(self, problem="", doubtful=(), retake=None, candidates=(), _candidate_nets=())
        sure = replace(sure, _evidence=Evidence())
        if candidate is None:
            return sure
        state = self.candidates[candidate]
        net = next((net for net in self._candidate_nets if net.state == state), self)
        sure = replace(sure, placements=net.placements, mirrored=net.mirrored, notes=net.notes, inferred=net.inferred)
        return replace(sure, state=state, colours=self.scheme.paint(state))

    def corrected(self, corrections: Mapping[str, str]) -> Scan:
        """The scan with some stickers of its net set, as in `{"U3": "red"}`. Its `readings` remember them.

        No other sticker changes. Only in a tie, where the faces' places are open, do colours that one of the cubes has
        choose that cube.
        """
        check_type("The corrections", corrections, Mapping, 'a dict such as {"U3": "red"}')
        wanted = {_sticker(str(name), self.size): _colour(str(colour)) for name, colour in corrections.items()}
        if unseen := [sticker_name(sticker, self.size) for sticker in wanted if self.colours[sticker] is None]:
            raise InputError(f"{unseen[0]} cannot be set, as its face has not been seen. {self.problem}")
        if is_tie(self) and not self._evidence:
            chosen = classified(self.readings, self._mirror, self._palette, wanted)
            if has_colours(chosen.colours, wanted):
                return painted(chosen, wanted)
        return painted(self, wanted)

    def _repr_html_(self) -> str:
        net = notebook.net(self.colours, [_sticker(name, self.size) for name in self.doubtful])
        return net + notebook.paragraphs(f"Sure: {self.state}" if self.sure else self.problem, *self.notes)


def classified(
    readings: tuple[Reading, ...], mirror: bool | None, palette: Palette | None, wanted: Mapping[int, str] | None = None
) -> Scan:
    """Run the classifier, whose arguments these are, and give its result as a scan."""
    result = classify(readings, mirror, palette, wanted)
    return Scan(
        size=readings[0].size,
        colours=result.net.colours,
        scheme=result.net.scheme,
        readings=readings,
        placements=result.net.placements,
        state=result.net.state,
        problem=worded(result.doubts),
        notes=result.net.notes,
        mirrored=result.net.mirrored,
        doubtful=result.doubtful,
        inferred=result.net.inferred,
        retake=result.retake,
        missing=result.missing,
        candidates=tuple(net.state for net in result.candidates if net.state),
        _mirror=mirror,
        _palette=palette,
        _doubts=result.doubts,
        _candidate_nets=result.candidates,
    )


def painted(scan: Scan, wanted: Mapping[int, str]) -> Scan:
    """The scan with these stickers of its net set, and no other. See edits.py."""
    readings = []
    for reading, placement in zip(scan.readings, scan.placements, strict=True):
        stickers = placement.stickers if placement else ()
        known = {place: wanted[sticker] for place, sticker in enumerate(stickers) if sticker in wanted}
        readings.append(replace(reading, known={**reading.known, **known}) if known else reading)
    edited = replace(
        scan,
        colours=tuple(wanted.get(sticker, colour) for sticker, colour in enumerate(scan.colours)),
        readings=tuple(readings),
        inferred=tuple(name for name in scan.inferred if _sticker(name, scan.size) not in wanted),
    )
    edited = judged(edited, evidence_of(scan).settling(wanted))
    return _with_fewer_doubts(edited) if edited.state and edited.doubtful else edited


def judged(scan: Scan, evidence: Evidence) -> Scan:
    """The scan with all that follows from its `colours` brought up to date."""
    verdict = judge(scan.colours, scan.scheme, evidence)
    by_hand = set_by_hand(scan)
    rivals = [net for net in scan._candidate_nets if has_colours(net.colours, by_hand)]
    return replace(
        scan,
        state=verdict.state,
        scheme=verdict.scheme,
        missing=verdict.missing,
        doubtful=verdict.doubtful,
        retake=verdict.retake,
        candidates=tuple(net.state for net in rivals if net.state and verdict.state and verdict.doubts),
        problem=worded(verdict.doubts),
        _doubts=verdict.doubts,
        _evidence=replace(
            evidence,
            was_whole=evidence.was_whole or bool(verdict.state),
            was_real=evidence.was_real or bool(verdict.state),
            retaken=evidence.retaken if verdict.doubts else {},
        ),
    )


def evidence_of(scan: Scan) -> Evidence:
    if scan._evidence:
        return scan._evidence
    doubtful = frozenset(_sticker(name, scan.size) for name in scan.doubtful)
    if scan.state:
        return Evidence(doubtful, scan.doubts)
    fault = None if scan.missing else cube_or_fault(scan.colours, scan.scheme)
    at_fault = fault.stickers if isinstance(fault, IllegalCube) else ()
    return Evidence(doubtful.difference(at_fault), was_whole=not scan.missing, was_real=False)


def set_by_hand(scan: Scan) -> dict[int, str]:
    """The stickers of the net that a person has set."""
    placed = zip(scan.readings, scan.placements, strict=True)
    return {place.stickers[at]: colour for reading, place in placed if place for at, colour in reading.known.items()}


def has_colours(colours: Colours, wanted: Mapping[int, str]) -> bool:
    return all(colours[sticker] == colour for sticker, colour in wanted.items())


def is_tie(scan: Scan) -> bool:
    """Whether every colour is clear, and yet the faces fit together as several cubes."""
    return bool(scan.candidates) and not scan.retake


def _with_fewer_doubts(scan: Scan) -> Scan:
    """One sticker often settles others. They lose their doubt if the classifier, told of it, finds this very net."""
    again = classified(scan.readings, scan._mirror, scan._palette, set_by_hand(scan))
    if again.colours != scan.colours or not (again.sure or again.doubtful):
        return scan
    evidence = evidence_of(scan)
    settled = evidence.unclear - evidence_of(again).unclear
    return judged(scan, evidence.settling(settled)) if again.sure or settled != evidence.unclear else scan


def _sticker(name: str, size: int) -> int:
    names = [sticker_name(index, size) for index in range(6 * size * size)]
    if name.strip().upper() not in names:
        raise InputError(f"{name!r} is not a sticker. Give a face and a place, from U1 to {names[-1]}.")
    return names.index(name.strip().upper())


def _colour(text: str) -> str:
    for colour in COLOURS:
        if text.strip().lower() in (colour, colour[0]):
            return colour
    raise InputError(f"{text!r} is not a colour. Use {listed(COLOURS, 'or')}.")
