"""The classifier from end to end: readings go in, and a `Classification` comes out.

1. Group the readings by face. If they cannot be six faces, label what there is and name the faces that are missing.
2. For each likely choice of six faces, label the stickers and rank the cubes. Keep the choice with the cheapest cube.
3. If that took two look-alike readings as different faces, check that they are not one face shown twice after all.
4. If the best cube has close rivals and there is a learnt palette, try again with the palette's shades.
5. Report the best guess. It is sure only if no rival is left.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ...cube import COLOURS, STANDARD_SCHEME
from ...support import InputError
from ..doubts import CubeTurned, TooManyFaces
from ..reading import Reading
from .classification import Classification, of_some_faces, of_whole_cube
from .colour_model import FULL_ROUNDS
from .cube_priors import SURE_LEAD, CubePriors
from .grouping import group_readings
from .hypotheses import SWAPPED_STICKERS_COST, Hypothesis, contenders, distinct, ranked_hypotheses
from .labelling import LabelledFaces
from .palette import Palette
from .sightings import Group, allowed_rotations, sighting_numbers
from .symmetry import layouts

_LEAST_COLOUR = 0.02  # of the brightest value: if no sticker's channels differ by more, the pictures are grey

# Prior costs.
_PALETTE_COST = 3.0  # that the lamp and the cube are still those of the palette
_POCKET_REPEAT_COST = 4.0  # of a 2x2's face shown twice in place of another, as its faces are often alike
_IMPOSSIBLE_LEAD = 2.5  # the lead that an impossible cube needs, to be reported rather than a misread legal one

# Choosing six faces out of more.
_MOST_FACES = 14  # those shown most often; there are 3003 ways to choose six of them
_SHORTLIST = 20  # choices that are checked against the sightings
_CHOICES = 3  # that are tried in full


def classify(
    readings: Sequence[Reading], mirror: bool | None, palette: Palette | None, wanted: Mapping[int, str] | None = None
) -> Classification:
    """`wanted` has colours for some stickers of the net. They only choose among cubes that are nearly tied."""
    if len(readings) >= 6 and all(map(_is_grey, readings)):
        raise InputError("The pictures have no colour, or are too dark or bright to show any. Take them in colour.")
    main = np.unique(sighting_numbers(readings)).tolist()  # the first reading of each sighting
    if not 6 <= len(main) < len(readings):
        return _classify(readings, range(len(readings)), mirror, palette, wanted)

    # Six pictures may be enough without their slanted faces, which are the likelier to be misread.
    without = _classify(readings, main, mirror, palette, wanted)
    if not without.doubts:
        return without
    with_all = _classify(readings, range(len(readings)), mirror, palette, wanted)
    return min(with_all, without, key=_trouble)


def _trouble(result: Classification) -> tuple[bool, int, bool, bool]:
    """To sort by: the nearer to a sure cube, the less."""
    is_at_odds = any(isinstance(doubt, CubeTurned | TooManyFaces) for doubt in result.doubts)
    return bool(result.doubts), len(result.missing), result.net.state is None, is_at_odds


def _classify(
    readings: Sequence[Reading],
    chosen: Sequence[int],
    mirror: bool | None,
    palette: Palette | None,
    wanted: Mapping[int, str] | None,
) -> Classification:
    """Go by the readings with the `chosen` indexes."""
    usual_scheme = palette.scheme if palette else STANDARD_SCHEME

    def rank(faces: LabelledFaces) -> list[Hypothesis]:
        usually_mirrored = palette is not None and palette.mirrored
        priors = CubePriors(
            faces.size, faces.named, faces.fixed, mirror, faces.centres_seen, usual_scheme, usually_mirrored
        )
        return ranked_hypotheses(faces, priors)

    groups, choices = group_readings(readings, chosen)
    if not choices:
        return of_some_faces(LabelledFaces(readings, groups), usual_scheme, bool(mirror))
    if len(groups) > 6:
        choices = _likeliest_sixes(LabelledFaces(readings, groups))

    rigid = [six for six in choices if _is_rigid(readings, six)]
    if not rigid and len(groups) < 6:
        return of_some_faces(LabelledFaces(readings, groups), usual_scheme, bool(mirror))

    labelled = [LabelledFaces(readings, six) for six in (rigid or choices)[:_CHOICES]]
    faces, ranked = min(((each, rank(each)) for each in labelled), key=lambda pair: pair[1][0].cost)

    if len(groups) < 6:
        fewer = LabelledFaces(readings, groups)
        if _repeats_explain_more(fewer, faces, ranked):
            return of_some_faces(fewer, usual_scheme, bool(mirror))

    if palette and len(contenders(faces, ranked)) > 1:
        # Learnt shades are one more explanation, which has no say unless it fits the pictures better than none.
        with_palette = LabelledFaces(readings, faces.groups, np.array(palette.shades))
        helped = [replace(each, cost=each.cost + _PALETTE_COST) for each in rank(with_palette)]
        if helped[0].cost < ranked[0].cost:
            faces = with_palette
        ranked = distinct(ranked + helped)

    close = contenders(faces, ranked)
    as_wanted = [each for each in close if _has_colours(each, wanted or {})]
    one_camera = mirror is not None or (palette is not None and palette.mirrored) or not readings[0].source
    return of_whole_cube(faces, _best_guess_first(as_wanted or close), usual_scheme, one_camera)


def _is_grey(reading: Reading) -> bool:
    return np.ptp(reading.rgb, axis=1).max() <= _LEAST_COLOUR * reading.rgb.max()


def _is_rigid(readings: Sequence[Reading], six: Sequence[Group]) -> bool:
    return readings[0].fixed or bool(allowed_rotations(readings, six, np.argsort(layouts(), axis=1)).any())


def _has_colours(hypothesis: Hypothesis, wanted: Mapping[int, str]) -> bool:
    return all(COLOURS[hypothesis.colours[sticker]] == colour for sticker, colour in wanted.items())


def _likeliest_sixes(faces: LabelledFaces) -> list[list[Group]]:
    """From more than six faces, the sets of six that come nearest to having each colour as often as a cube does."""
    count = len(faces.groups)
    face_of_sticker = np.arange(count).repeat(faces.size**2)
    tallies = np.zeros((count, len(faces.stickers_per_colour), 6))  # [face, kind of sticker, colour]
    np.add.at(tallies, (face_of_sticker, faces.kinds, faces.labelling), 1)

    most_shown_then_latest = sorted(range(count), key=lambda face: (len(faces.groups[face]), face), reverse=True)
    sixes = np.array(list(combinations(most_shown_then_latest[:_MOST_FACES], 6)))
    imbalance = np.abs(tallies[sixes].sum(axis=1) - faces.stickers_per_colour[:, None]).sum(axis=(1, 2))
    best = sixes[np.argsort(imbalance, kind="stable")[:_SHORTLIST]]
    return [sorted(faces.groups[face] for face in six) for six in best]


def _repeats_explain_more(fewer: LabelledFaces, six: LabelledFaces, ranked: list[Hypothesis]) -> bool:
    """Whether the readings are likelier to be `fewer` faces, some shown twice, than `six` different ones."""
    # A lamp can burn one pattern into two plain faces of like colour, which then pass for one face of two colours.
    has_a_pattern = np.ptp(fewer.labelling.reshape(len(fewer.groups), -1), axis=1).any()
    if has_a_pattern and any(each.solved for each in contenders(six, ranked)):
        return False
    labellings = [
        np.concatenate([fewer.labelling[fewer.stickers_of[index]] for index in six.used]),
        six.labelling[six.sticker_of_observation],  # the best cube that has real pieces
        ranked[0].labelling[six.sticker_of_observation],  # the best of all, which may be restickered
    ]
    repeated, whole, restickered = six.model.fit(np.array(labellings), FULL_ROUNDS).cost
    repeated += _POCKET_REPEAT_COST * (six.size == 2)
    if six.named:  # the user says that they are six
        repeated += SURE_LEAD
    return repeated < min(whole, restickered + SWAPPED_STICKERS_COST + SURE_LEAD)


def _best_guess_first(close: list[Hypothesis]) -> list[Hypothesis]:
    """Among cubes in doubt, prefer a solved one, then one with each colour equally often, then the cheapest."""
    cheapest = close[0]

    def preference(hypothesis: Hypothesis) -> tuple[bool, bool, float]:
        is_miscounted = np.ptp(np.bincount(hypothesis.colours)) > 0
        reads_otherwise = (hypothesis.labelling != cheapest.labelling).any()
        blames_a_misreading = hypothesis.legal and not cheapest.legal and reads_otherwise
        cost = hypothesis.cost - (_IMPOSSIBLE_LEAD if blames_a_misreading else 0)
        return not hypothesis.solved, bool(is_miscounted), cost

    return sorted(close, key=preference)
