"""The classifier's result in a user's terms: a net of named colours, what is in doubt, and which face to show again.

The rules for when a whole cube is not sure are in `of_whole_cube`. Their wording is in vision/doubts.py.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...cube import COLOURS, FACES, IllegalCube, Scheme, State
from ...cube.geometry import fixed_centres, orientations, sticker_name
from .. import doubts
from ..doubts import Doubt, Retake
from .contradictions import overruled_stickers, turned_stickers
from .cube_priors import is_known_scheme
from .hypotheses import Hypothesis
from .labelling import LabelledFaces
from .mirrors import fits_with_some_faces_flipped
from .sightings import nearest_rigid_places, placed_rigidly
from .symmetry import CENTRES, MIRRORED_FACES, face_rotations

_MOST_CANDIDATES = 12  # a cube with no centres fits in twelve orientations
_MOST_UNPROVEN = 1 / 3  # of the stickers. Beyond that, even the only cube that fits is not trusted.

# How much a sticker counts towards retaking its face, where one in doubt counts 1.
_UNSEEN_AND_DISPUTED = 2  # a new picture helps most where the last one showed nothing
_UNSEEN_ON_IMPOSSIBLE_CUBE = 2  # it is the likeliest cause of the fault


class Placement(NamedTuple):
    """Where a reading lies in the net: its face, and the index of each of its stickers, row by row as shown."""

    face: str
    stickers: tuple[int, ...]


@dataclass(frozen=True)
class Net:
    """One way to lay the readings out as a cube. The fields are those of `Scan`, which explains them."""

    colours: tuple[str | None, ...]
    scheme: Scheme
    placements: tuple[Placement | None, ...]
    mirrored: bool
    state: State | None = None
    inferred: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Classification:
    net: Net  # the best guess
    doubts: tuple[Doubt, ...] = ()
    doubtful: tuple[str, ...] = ()
    retake: str | None = None
    missing: tuple[str, ...] = ()
    candidates: tuple[Net, ...] = ()


def of_whole_cube(
    faces: LabelledFaces, close: list[Hypothesis], usual_scheme: Scheme, one_camera: bool
) -> Classification:
    """Report the first of the `close` hypotheses, none of which can be ruled out.

    `one_camera` says that the pictures are known to be all mirrored, or all not.
    """
    best, holds = close[0], close
    if not faces.centres_seen:
        close = _one_hold_of_each(close)
    # These arrays are by the stickers of the net.
    unproven = (faces.unproven(best.labelling) & ~faces.corrected)[best.shown]
    overruled = overruled_stickers(faces, best)
    disputes = np.sum([each.labelling != best.labelling for each in close], axis=0)[best.shown]  # rivals that differ
    # If all agree on every colour as shown, it is the arrangement that is open, and so the stickers that it moves.
    doubtful = disputes > 0 if disputes.any() else np.any([each.colours != best.colours for each in close], axis=0)
    disputes, doubtful = disputes + overruled, doubtful | overruled
    net = _net(faces, best, usual_scheme)
    net = replace(net, inferred=_names(faces.unseen(best.labelling)[best.shown] & ~doubtful, faces.size))
    if not faces.centres_seen:  # no new picture would show them
        disputes[CENTRES] = unproven[CENTRES] = 0
        doubtful[CENTRES] = False

    if not faces.sightings_agree:
        return Classification(net, (doubts.CubeTurned(),))

    if (turned := _signs_of_a_turn(faces, best, net)).any():
        doubt = doubts.CubeTurned(_names(turned | doubtful, faces.size), _retake(faces, net, turned))
        return _about_stickers(net, doubt)

    if net.state is None:
        fault = _fault(best)
        at_fault = doubtful | np.isin(np.arange(len(doubtful)), fault.stickers)
        retake = _retake(faces, net, at_fault + _UNSEEN_ON_IMPOSSIBLE_CUBE * unproven) if at_fault.any() else None
        return _about_stickers(
            net, doubts.ImpossibleCube(fault.cause, str(fault), _names(at_fault, faces.size), retake)
        )

    if len(close) > 1 or overruled.any():
        stickers = _names(doubtful, faces.size)
        retake = _retake(faces, net, disputes * np.where(unproven, _UNSEEN_AND_DISPUTED, 1))
        doubt = doubts.UnclearStickers(stickers, retake) if retake else _tie(faces, close)
        candidates = _candidates(faces, close, usual_scheme)
        return Classification(net, (doubt,), stickers, retake.face if retake else None, candidates=candidates)

    if left_out := [_source(faces, index) for index, placement in enumerate(net.placements) if placement is None]:
        return Classification(net, (doubts.TooManyFaces(tuple(dict.fromkeys(left_out))),))

    if _is_too_little(unproven) and not faces.fixed:  # a rig's scanner has a limit of its own
        doubt = doubts.TooLittleSeen(_names(unproven, faces.size), _retake(faces, net, unproven))
        return _about_stickers(replace(net, inferred=()), doubt)

    if len(holds) > 1:
        stickers = _names(np.any([each.colours != best.colours for each in holds], axis=0), faces.size)
        candidates = _candidates(faces, holds, usual_scheme)
        return Classification(net, (doubts.CentresUnseen(),), stickers, candidates=candidates)

    may_be_mixed = best.mirrored and not one_camera and faces.size > 2 and faces.allowed is None
    if may_be_mixed and fits_with_some_faces_flipped(net.state):
        return Classification(net, (doubts.MirrorMixed(),))

    return Classification(net)


def _about_stickers(
    net: Net, doubt: doubts.CubeTurned | doubts.ImpossibleCube | doubts.TooLittleSeen
) -> Classification:
    return Classification(net, (doubt,), doubt.stickers, doubt.retake.face if doubt.retake else None)


def _signs_of_a_turn(faces: LabelledFaces, best: Hypothesis, net: Net) -> np.ndarray:
    """[sticker of the net]: whether it suggests that the pictures are not all of one state."""
    if not best.restickered:
        placed = {index: np.array(each.stickers) for index, each in enumerate(net.placements) if each}
        return turned_stickers(faces, best, placed)
    # One wrong sticker, or two in each other's place, may truly be so.
    is_a_swap = len(best.restickered) == 2 and not np.ptp(np.bincount(best.colours))
    return np.isin(np.arange(len(best.colours)), best.restickered) & (len(best.restickered) > 1 and not is_a_swap)


def _is_too_little(unproven: np.ndarray) -> bool:
    """A face that is mostly inferred may be no face at all, but tiles or a keyboard."""
    return unproven.mean() > _MOST_UNPROVEN or unproven.reshape(6, -1).mean(axis=1).max() > 1 / 2


def _one_hold_of_each(close: list[Hypothesis]) -> list[Hypothesis]:
    """Without centres, one cube fits in twelve holds. Of the hypotheses that differ in no other way, keep the first."""
    ways = np.delete(np.array(orientations(3)), CENTRES, axis=1)  # [way to hold it, sticker that is no centre]
    first: dict[bytes, Hypothesis] = {}
    for each in close:
        first.setdefault(min(held.tobytes() for held in each.colours[ways]), each)
    return list(first.values())


def _candidates(faces: LabelledFaces, close: list[Hypothesis], usual_scheme: Scheme) -> tuple[Net, ...]:
    legal = [each for each in close if each.legal]
    return tuple(_net(faces, each, usual_scheme) for each in legal[:_MOST_CANDIDATES])


def of_some_faces(faces: LabelledFaces, usual_scheme: Scheme, mirrored: bool) -> Classification:
    """Report fewer than six faces. Each is put where its name says, or else its centre, or else in the next place.

    Before all that, faces that were seen together are kept together, so the net shows which of their sides are missing.
    """
    per_face = faces.size**2
    labels = [COLOURS[colour] for colour in faces.labelling]
    centres = labels[fixed_centres(faces.size)] if faces.centres_seen else []
    missing_centres = tuple(colour for colour in COLOURS if colour not in centres) if centres else ()
    names = [name for group in faces.groups if (name := faces.readings[group[0].reading].name)]
    named = len(set(names)) == len(faces.groups)

    if named:
        wishes = [[FACES.index(name) for name in names]]
    elif centres:
        usual_places = [usual_scheme.colours.index(centre) for centre in centres]
        wishes = [usual_places, [MIRRORED_FACES[place] for place in usual_places]]
    else:
        wishes = [list(range(len(faces.groups)))]
    places, rotations = nearest_rigid_places(faces.readings, faces.groups, np.array(wishes))

    # One or two faces are too few to tell that the caps are off, but nobody should be asked for a centre meanwhile.
    has_centres = faces.size != 3 or (faces.centres_seen and not faces.unseen_centres.all())
    scheme = replace(usual_scheme, has_centres=has_centres)
    centre_at = dict(zip(places, centres, strict=True)) if centres else {}
    if any(scheme.colours[place] != centre for place, centre in centre_at.items()):
        spare = iter(missing_centres)  # held another way: a missing face must get a colour that is missing
        scheme = Scheme(tuple(centre_at.get(place) or next(spare) for place in range(6)))

    # Of each sticker as shown.
    net_stickers = (np.array(places)[:, None] * per_face + face_rotations(faces.size)[-rotations % 4]).ravel()
    colour_at = dict(zip(net_stickers.tolist(), labels, strict=True))
    colours = tuple(colour_at.get(sticker) for sticker in range(6 * per_face))
    missing = tuple(face for place, face in enumerate(FACES) if place not in places)

    repeats = [
        doubts.SameFaceTwice(tuple(_source(faces, member.reading) for member in group))
        for group in faces.groups
        # A live scan's frames have no names, and repeat all the time. So do pictures that show several faces.
        if len(group) > 1 and faces.readings[0].source and not any(faces.readings[each.reading].side for each in group)
    ]
    net = Net(colours, scheme, _placements(faces, net_stickers), mirrored)
    return Classification(net, (*repeats, doubts.FacesMissing(missing, missing_centres, named)), missing=missing)


def _net(faces: LabelledFaces, hypothesis: Hypothesis, usual_scheme: Scheme) -> Net:
    face_of_colour = np.argsort(hypothesis.scheme)
    try:
        state = State("".join(FACES[face] for face in face_of_colour[hypothesis.colours]))
    except IllegalCube:
        state = None
    return Net(
        colours=tuple(COLOURS[colour] for colour in hypothesis.colours),
        scheme=Scheme(tuple(COLOURS[colour] for colour in hypothesis.scheme), has_centres=faces.centres_seen),
        placements=_placements(faces, np.argsort(hypothesis.shown)),
        mirrored=hypothesis.mirrored,
        state=state,
        inferred=_names(faces.unseen(hypothesis.labelling)[hypothesis.shown], faces.size),
        notes=_notes(faces, hypothesis, usual_scheme),
    )


def _fault(hypothesis: Hypothesis) -> IllegalCube:
    """Why a cube is impossible, in words that name its colours."""
    try:
        State.from_colours([COLOURS[colour] for colour in hypothesis.colours])
    except IllegalCube as fault:
        return fault
    return IllegalCube("These stickers make no cube. Check them.")


def _tie(faces: LabelledFaces, close: list[Hypothesis]) -> Doubt:
    """Why several cubes fit, when they all agree on the colours that were seen."""
    if len({each.mirrored for each in close}) > 1:
        return doubts.MirrorUnknown()
    return doubts.SeveralFits(faces.named)


def _retake(faces: LabelledFaces, net: Net, trouble: np.ndarray) -> Retake | None:
    """The face with the most `trouble`, which has a number for each sticker of the net."""
    if not trouble.any():
        return None
    face = FACES[trouble.reshape(6, -1).sum(axis=1).argmax()]
    placed = zip(faces.readings, net.placements, strict=True)
    sources = [reading.source for reading, place in placed if place and place.face == face and reading.source]
    return Retake(
        face, net.scheme[face] if faces.size % 2 and faces.centres_seen else None, sources[-1] if sources else ""
    )


def _notes(faces: LabelledFaces, hypothesis: Hypothesis, usual_scheme: Scheme) -> tuple[str, ...]:
    """What had to be assumed."""
    notes = []
    if hypothesis.mirrored:
        notes.append("The pictures were taken as mirrored.")
    elif not is_known_scheme(hypothesis.scheme, usual_scheme):
        notes.append("The colour scheme is not the standard one, and the pictures were taken as not mirrored.")
    if faces.named and not hypothesis.follows_names:
        notes.append("The faces do not fit together as they are named, so the names were ignored.")
    if not faces.centres_seen:
        notes.append("The centres were not seen, so their caps are taken to be off. If they are on, scan again.")
    return tuple(notes)


def _placements(faces: LabelledFaces, net_stickers: np.ndarray) -> tuple[Placement | None, ...]:
    """For each reading. `net_stickers` says where each sticker as shown lies in the net."""
    by_likeness = {reading: net_stickers[shown] for reading, shown in faces.stickers_of.items()}
    placed = placed_rigidly(faces.readings, faces.groups, by_likeness)
    return tuple(
        Placement(FACES[placed[index][0] // faces.size**2], tuple(placed[index].tolist())) if index in placed else None
        for index in range(len(faces.readings))
    )


def _source(faces: LabelledFaces, reading: int) -> str:
    return faces.readings[reading].source or f"reading {reading + 1}"


def _names(stickers: np.ndarray, size: int) -> tuple[str, ...]:
    """Such as "U3", for the stickers of the net that this mask marks."""
    return tuple(sticker_name(int(index), size) for index in np.flatnonzero(stickers))
