"""Taking a face out of a scan and putting a new one in, while the other faces stay as they were.

The classifier still reads the new picture beside the old ones, as it needs them to tell the light. But it lays out a
net of its own, which may be held another way. So that net is laid over the earlier one, and fills only its gaps: the
blank faces, and the stickers that were in doubt.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..cube import FACES
from ..cube.geometry import sticker_name
from ..support import InputError
from .classifier.classification import Placement
from .classifier.symmetry import face_rotations, orientations
from .edits import sticker_names, stickers_of
from .reading import Reading
from .result import Scan, evidence_of, has_colours, is_tie, judged, painted, set_by_hand
from .scan import Picture, scan_images, scan_readings

_READ_AGAIN = "The new picture has shown that other faces were misread too."


def retake_face(scan: Scan, face: str, picture: Picture | Reading) -> Scan:
    """The scan with one face of its net, such as "R", read from a new picture. The other faces stay as they are."""
    if face not in tuple(FACES):
        raise InputError(f"{face!r} is not a face. Give one of {' '.join(FACES)}, as in `scan.retake`.")
    kept = without_face(scan, face)
    new = [picture] if isinstance(picture, Reading) else scan_images(picture).readings
    return continued(kept, scan_readings([*kept.readings, *new], mirror=scan._mirror, palette=scan._palette))


def without_face(scan: Scan, face: str) -> Scan:
    """Readings that were left out go too, or one of them would take the face's place."""
    placed = zip(scan.readings, scan.placements, strict=True)
    return without(scan, [reading for reading, place in placed if not place or place.face == face])


def without(scan: Scan, dropped: Collection[Reading]) -> Scan:
    """The scan less some of its readings. A face that only they showed goes blank, and no other sticker changes."""
    kept = [pair for pair in zip(scan.readings, scan.placements, strict=True) if pair[0] not in dropped]
    lost = {place.face for place in scan.placements if place} - {place.face for _, place in kept if place}
    blank = {sticker for face in lost for sticker in stickers_of(face, scan.size)}
    smaller = replace(
        scan,
        colours=tuple(None if sticker in blank else colour for sticker, colour in enumerate(scan.colours)),
        readings=tuple(reading for reading, _ in kept),
        placements=tuple(place for _, place in kept),
        inferred=tuple(name for name in scan.inferred if name[0] not in lost),
        _candidate_nets=(),
    )
    evidence = evidence_of(scan)
    retaken = {face: colours for face, colours in evidence.retaken.items() if face in scan.missing}
    retaken |= {face: tuple(scan.colours[at] for at in stickers_of(face, scan.size)) for face in lost}
    return judged(smaller, replace(evidence, unclear=evidence.unclear - blank, doubts=(), retaken=retaken))


def awaited(scan: Scan) -> dict[str, list[str | None]]:
    """The faces that are blank for a retake, each with the colours that it had."""
    return {face: list(colours) for face, colours in evidence_of(scan).retaken.items() if face in scan.missing}


def with_sticker(scan: Scan, sticker: int, colour: str) -> Scan:
    """The scan with one sticker set, which may be on a blank face. Painted in full, that counts as seen."""
    face, edited = FACES[sticker // scan.size**2], painted(scan, {sticker: colour})
    if face not in scan.missing or face in edited.missing:
        return edited
    stickers = np.reshape(stickers_of(face, scan.size), (scan.size, -1))
    stickers = (stickers[:, ::-1] if scan.mirrored else stickers).ravel().tolist()  # as the other readings are
    known = {place: str(edited.colours[at]) for place, at in enumerate(stickers)}
    edited = replace(
        edited,
        readings=(*edited.readings, replace(Reading.from_rgb([None] * len(stickers)), known=known)),
        placements=(*edited.placements, Placement(face, tuple(stickers))),
    )
    return _fitted_together(edited) if edited.impossible and not evidence_of(edited).was_whole else edited


def continued(earlier: Scan | None, fresh: Scan) -> Scan:
    """What to show when `fresh` has been classified from the readings of `earlier` and perhaps some more.

    That is `fresh` itself if nobody has touched the earlier net, if that never had six faces, or if the scan has lost
    faces since, as a live one does when a layer is turned.
    """
    if not earlier or not (evidence := earlier._evidence) or fresh.size != earlier.size:
        return fresh
    if not evidence.was_whole or len(fresh.missing) > len({*earlier.missing, *evidence.retaken}):
        return _obeying(fresh)
    old = np.array(earlier.colours, object)
    kept = np.repeat([face not in (*earlier.missing, *evidence.retaken) for face in FACES], earlier.size**2)
    kept[list(set_by_hand(earlier))] = True
    if fresh.missing:
        sources = _face_by_face(old, kept, fresh)
        colours = np.where(kept, old, np.array(fresh.colours, object)[sources])
        return judged(_laid_out(earlier, colours, fresh, sources), evidence)

    firm = kept.copy()
    firm[list(evidence.unclear)] = False
    if evidence.was_real or not fresh.state:
        merged = _overlaid(earlier, firm, fresh)
        if not merged.state and set_by_hand(earlier) and (unaided := _by_the_pictures_alone(fresh)).sure:
            merged = _overlaid(earlier, firm, unaided)
        is_another_cube = not merged.state and fresh.sure and not evidence.retaken and not earlier.missing
        if not is_another_cube and not (is_tie(fresh) and merged.state and merged.doubtful):
            return merged
    if not fresh.sure:
        return _obeying(fresh)
    # The kept faces made no cube, so the misreading may have been on one of them.
    merged = _overlaid(earlier, np.isin(range(len(old)), list(set_by_hand(earlier))), fresh)
    if not merged.sure:
        return _obeying(fresh)
    return replace(merged, notes=(*merged.notes, _READ_AGAIN)) if (old != merged.colours)[firm].any() else merged


def _overlaid(earlier: Scan, firm: np.ndarray, fresh: Scan) -> Scan:
    """The `firm` stickers of the earlier net, and the others from a whole fresh one."""
    old = np.array(earlier.colours, object)
    # Where the pictures allow several cubes, the earlier net chooses among them, and it says how the cube is held.
    nets = [fresh, *fresh._candidate_nets]
    holds = orientations(fresh.size)
    options = np.array([net.colours for net in nets], object)[:, holds]  # [net, hold, sticker]
    differs = options != old
    misfits = (differs & firm).sum(axis=2)
    best, hold = np.unravel_index((misfits + differs.mean(axis=2) / 2).argmin(), misfits.shape)
    sources = holds[hold]

    unclear = np.isin(sources, list(evidence_of(fresh).unclear))
    if is_tie(fresh):
        unclear = (options[misfits == misfits.min()] != options[best, hold]).any(axis=0)
    # Doubts about stickers are worked out again. Any other, such as a picture that is left over, still holds.
    doubts = () if fresh.doubtful else evidence_of(fresh).doubts
    evidence = replace(evidence_of(earlier), unclear=frozenset(np.flatnonzero(unclear & ~firm).tolist()), doubts=doubts)

    net = nets[best]
    inferred = [at for at, source in enumerate(sources) if sticker_name(source, fresh.size) in net.inferred]
    merged = replace(
        _laid_out(
            earlier, np.where(firm, old, options[best, hold]), replace(fresh, placements=net.placements), sources
        ),
        inferred=sticker_names(inferred, fresh.size),
        notes=net.notes,
        mirrored=net.mirrored,
        _candidate_nets=(),
    )
    return judged(merged, evidence)


def _by_the_pictures_alone(scan: Scan) -> Scan:
    """Told of a correction that is a slip of the finger, the classifier would misread the new face to suit it."""
    readings = [replace(reading, known={}) for reading in scan.readings]
    return replace(scan_readings(readings, mirror=scan._mirror, palette=scan._palette), readings=scan.readings)


def _face_by_face(old: np.ndarray, kept: np.ndarray, fresh: Scan) -> np.ndarray:
    """For each sticker of the old net, its place in a fresh one that lacks faces, and so has each lying any way."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    size = fresh.size
    rotations = face_rotations(size)
    flipped = rotations.reshape(4, size, size)[..., ::-1].reshape(4, -1)
    ways = np.arange(6)[:, None, None] * size**2 + np.vstack([rotations, flipped])  # [fresh face, way, place]
    agree = np.array(fresh.colours, object)[ways] == old.reshape(6, 1, 1, -1)
    matches = (agree & kept.reshape(6, 1, 1, -1)).sum(axis=3)  # [old face, fresh face, way]
    # Each old face takes the fresh one that is most like it. A blank one takes what is left, its own place if it can.
    _, partners = linear_sum_assignment(matches.max(axis=2) + 0.1 * np.eye(6), maximize=True)
    return ways[partners, matches[range(6), partners].argmax(axis=1)].ravel()


def _laid_out(earlier: Scan, colours: np.ndarray, fresh: Scan, sources: np.ndarray) -> Scan:
    """The earlier scan with these colours and the fresh readings. `sources` has each sticker's place in `fresh`."""
    places = np.argsort(sources).tolist()

    def moved(placement: Placement) -> Placement:
        stickers = tuple(places[sticker] for sticker in placement.stickers)
        return Placement(FACES[stickers[0] // fresh.size**2], stickers)

    placements = tuple(placement and moved(placement) for placement in fresh.placements)
    return replace(earlier, colours=tuple(colours), readings=fresh.readings, placements=placements)


def _obeying(fresh: Scan) -> Scan:
    """The classifier all but always keeps what a person has set. It cannot keep, say, two centres of one colour."""
    by_hand = set_by_hand(fresh)
    return fresh if has_colours(fresh.colours, by_hand) else painted(fresh, by_hand)


def _fitted_together(scan: Scan) -> Scan:
    """Until there are six faces, each lies as its picture has it. Now they can be turned to fit, with their colours."""
    fitted = scan_readings(scan.readings, mirror=scan._mirror, palette=scan._palette)
    if fitted.missing:
        return scan
    colours = {
        now: str(scan.colours[before])
        for old, new in zip(scan.placements, fitted.placements, strict=True)
        if old and new
        for before, now in zip(old.stickers, new.stickers, strict=True)
    }
    fitted = replace(fitted, notes=(*fitted.notes, "The faces have been turned to fit together."))
    changed = {sticker: colour for sticker, colour in colours.items() if fitted.colours[sticker] != colour}
    return painted(fitted, changed) if changed else fitted
