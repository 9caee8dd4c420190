"""The most promising ways to put six photographed faces together. assembly.py then fills those with real pieces.

The input is a *cost* for each colour of each sticker: the lower, the likelier that the sticker has that colour. The
pictures come in any order and any way up, so an *arrangement* of them in the net (the unfolded cube) has three parts:

    a layout     which face goes where in the net                        30 of them
    a scheme     which colour belongs on each face of the net           720
    rotations    how far each face is rotated                   4**6 = 4096

Six faces go into the net in 720 ways, but those come in sets of 24 that are one cube held differently: hence the 30.

In all that is 88 million, too many to try in full. But there is a quick lower bound on the cost of each, as in branch
and bound. An arrangement brings three stickers together at each corner *slot*, and two at each edge slot:

      . . .                              . . .
      . w .     U                        . w .     U
      . r .                              . r .
      -----                              -----
      . b .                              . o .
      . g .     F                        . g .     F, rotated another way
      . . .                              . . .

    red and blue: a real edge,         red and orange: no such edge, so one of them
    at no cost                         must be taken for another colour, at a cost

Give every slot the piece that suits it best, even if another slot has the same one. No real cube can cost less than
that. A wrong arrangement has several slots like the one on the right, and so a high bound.

Layouts and schemes also have a *prior* cost, which the caller works out from the centres, the usual colour scheme and
the files' names. It rules out nearly every *pair* of a layout and a scheme before any slot is looked at.

1. Sort the pairs of a layout and a scheme by their prior cost.
2. For a batch of pairs, bound all 4096 rotations at once.
3. Keep the best arrangements so far. Stop when a pair's prior alone is too high to join them.

The comment `[face, place, colour]` names the axes of an array. A *place* is a position on a face, row by row, and a
face *as shown* is one as its picture has it. The *home* of a sticker is the face that it is on when the cube is solved.
If the right cube is ever missed here, raise the limits below. For what counts as a piece, see `orbits`.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...cube import geometry
from .symmetry import D, all_schemes, face_rotations, layouts

COST_WINDOW = 26.0  # whatever costs this much more than the best is dropped: no later step would make that up

# Limits on the work. They bite only when the pictures say little.
_MOST_PAIRS = 1500  # of a layout and a scheme
_BATCH = 60  # pairs that are bounded at once
_MOST_ARRANGEMENTS = 600

# A face of one colour looks the same four ways up. Such copies would crowd out arrangements that truly differ.
_REPEAT_PENALTY = 3.0  # a cost that holds them back during the search, and is taken off afterwards
_PLAUSIBLE_COST = 2  # a colour is plausible for a sticker if it costs less than this more than the best one

_ROTATIONS_SHAPE = (4,) * 6


class Orbit(NamedTuple):
    """The slots of one kind of piece, and the 24 *options* for filling one, which are every piece each way round."""

    slots: np.ndarray  # [slot, side]: the stickers of the net
    homes: np.ndarray  # [option, side]: the home of each of its stickers. Option number `piece * twists + twist`.


@cache
def orbits(size: int) -> list[Orbit]:
    """The corners, and on a cube of odd size then the pieces in the middle of the edges."""
    found = []
    for slots in filter(None, [geometry.CORNER_STICKERS[size], geometry.MIDDLE_EDGE_STICKERS[size]]):
        options = [np.roll(slot, twist) for slot in slots for twist in range(len(slot))]  # as on a solved cube
        found.append(Orbit(np.array(slots), np.array(options) // size**2))  # from a sticker's number to its face's
    return found


@cache
def inner_orbits(size: int) -> list[Orbit]:
    """The centres and the wings of a big cube. Each piece is one option, as it cannot turn in its slot."""
    return [Orbit(slots, slots // size**2) for slots in map(np.array, geometry.inner_orbits(size))]


def joining_orbits(size: int) -> list[Orbit]:
    """Those whose pieces lie on several faces, and so tell how the faces fit together. The corners come first."""
    return [orbit for orbit in orbits(size) + inner_orbits(size) if orbit.slots.shape[1] > 1]


class Arrangements(NamedTuple):
    """Arrays with an entry for each arrangement."""

    layout: np.ndarray  # an index into `layouts()`
    scheme: np.ndarray  # an index into `all_schemes()`
    rotations: np.ndarray  # [arrangement, face of the net]: quarter turns clockwise
    bound: np.ndarray  # on the cost of any cube that is arranged so, with its prior cost and its penalty
    penalty: np.ndarray  # for being a copy of another


def best_arrangements(
    costs: np.ndarray, priors: np.ndarray, size: int, allowed: np.ndarray | None = None
) -> Arrangements:
    """The arrangements with the lowest bounds, in no order, for a cube with `size` stickers along an edge.

    `costs` are [face as shown, place, colour], with each sticker's least being 0. `priors` are [upright, layout,
    scheme]: row 1 is for the one arrangement in 4096 that rotates no face, and row 0 for all the others. That one has
    a prior of its own, as pictures that are named for their faces are usually upright too.

    `allowed` is for faces that were seen together: it is `sightings.allowed_rotations` for each of the layouts.
    """
    rotated_costs = costs[:, face_rotations(size)]  # [face as shown, rotation, place, colour]
    penalties = _REPEAT_PENALTY * _repeated_rotations(rotated_costs)
    forbidden = None
    if allowed is not None:
        forbidden = _forbidden(allowed)
        priors = priors + forbidden.min(axis=1)[:, None]
        for face in range(6):  # a copy is only a copy if the faces beside it allow both
            penalties[face] *= (allowed == allowed.take([0], axis=1 + face)).all()
    pair_costs = priors.min(axis=0).ravel()
    ranked_pairs = np.argsort(pair_costs, kind="stable")[:_MOST_PAIRS]

    kept = np.empty((0, 4))  # rows of a bound, a layout, a scheme and the six rotations as one number
    limit = np.inf  # the bound that an arrangement must beat to be kept
    for start in range(0, len(ranked_pairs), _BATCH):
        pairs = ranked_pairs[start : start + _BATCH]
        pairs = pairs[pair_costs[pairs] < limit]
        if not len(pairs):
            break
        layout, scheme = np.divmod(pairs, len(all_schemes()))
        bounds = _lower_bounds(rotated_costs, layout, scheme, penalties, size)  # [rotations, pair]
        # Add the priors. The first row is the one that rotates no face.
        upright_bounds = bounds[0] + priors[1, layout, scheme]
        bounds += priors[0, layout, scheme].astype(np.float32)
        bounds[0] = upright_bounds
        if forbidden is not None:
            bounds += forbidden[layout].T

        limit = min(limit, bounds.min() + COST_WINDOW)
        rotations, pair = np.nonzero(bounds < limit)
        kept = np.vstack([kept, np.column_stack([bounds[rotations, pair], layout[pair], scheme[pair], rotations])])
        if len(kept) > _MOST_ARRANGEMENTS:
            kept = kept[np.argpartition(kept[:, 0], _MOST_ARRANGEMENTS)[:_MOST_ARRANGEMENTS]]
            limit = min(limit, kept[:, 0].max())

    layout, scheme, rotations = kept[:, 1:].astype(int).T
    rotations = np.column_stack(np.unravel_index(rotations, _ROTATIONS_SHAPE))
    penalty = penalties[layouts()[layout], rotations].sum(axis=1)
    return Arrangements(layout, scheme, rotations, kept[:, 0], penalty)


def _forbidden(allowed: np.ndarray) -> np.ndarray:
    """[layout, rotations of the faces of the net]: an infinite cost for what is not allowed, and else 0."""
    by_face_as_shown = np.broadcast_to(allowed, (len(allowed), *_ROTATIONS_SHAPE))
    by_face_of_net = [each.transpose(layout).ravel() for each, layout in zip(by_face_as_shown, layouts(), strict=True)]
    return np.where(by_face_of_net, np.float32(0), np.float32(np.inf))


def _repeated_rotations(rotated_costs: np.ndarray) -> np.ndarray:
    """[face as shown, rotation]: whether the face is clear, and looks just as it does after a smaller rotation."""
    plausible = rotated_costs < _PLAUSIBLE_COST
    looks_same = (plausible[:, :, None] == plausible[:, None]).all(axis=(3, 4))  # [face, rotation, other rotation]
    as_an_earlier_one = np.tril(looks_same, -1).any(axis=2)

    unclear_stickers = (plausible[:, 0].sum(axis=2) > 1).sum(axis=1)
    centres = rotated_costs.shape[2] % 2  # a centre does not move, so one may be unclear
    return as_an_earlier_one & (unclear_stickers <= centres)[:, None]


def _lower_bounds(
    rotated_costs: np.ndarray, layout: np.ndarray, scheme: np.ndarray, penalties: np.ndarray, size: int
) -> np.ndarray:
    """[rotations of all six faces, pair]: the cost when every slot takes its cheapest piece.

    Each face's rotation has an axis of its own, so the result is built as [4, 4, 4, 4, 4, 4, pair]. A slot depends on
    only two or three faces, so its term is a small array, such as [4, 1, 4, 1, 1, 1, pair] for the edge between U and
    F. Broadcasting adds them up.
    """
    shown_faces = layouts()[layout].T  # [face of the net, pair]
    home_colours = all_schemes()[scheme].T  # [home face, pair]
    # For each face of the net and each home, pick the shown face that lies there and the colour of that home.
    # numpy puts the axes of two index arrays first when a slice stands between them.
    picked = rotated_costs[shown_faces[:, None], :, :, home_colours]  # [face of the net, home, pair, rotation, place]
    # The cost of each sticker of the net belonging on each face. With the long axis last, the sums below are quick.
    by_home = np.ascontiguousarray(picked.transpose(0, 4, 1, 3, 2))
    by_home = by_home.reshape(-1, 6, 4, len(layout))  # [sticker, home, rotation, pair]

    def on_axis_of(face: int, values: np.ndarray) -> np.ndarray:
        """From [..., rotation, pair] to [..., six axes of rotation, pair]."""
        six_axes = [4 if axis == face else 1 for axis in range(6)]
        return values.reshape(*values.shape[:-2], *six_axes, -1)

    # The bound is a sum of terms: one for each face's penalty, and one for each slot.
    terms = [on_axis_of(face, penalties[shown_faces[face]].T.astype(np.float32)) for face in range(6)]
    for orbit in reversed(joining_orbits(size)):  # the edges first, to keep the running sums small for longer
        for slot in orbit.slots:
            # The cost of each option on each of the slot's stickers. `sticker // size**2` is the face that it is on.
            sides = [
                on_axis_of(sticker // size**2, by_home[sticker, orbit.homes[:, side]])
                for side, sticker in enumerate(slot)
            ]
            cost_of_each_option = sum(sides[1:], sides[0])
            terms.append(cost_of_each_option.min(axis=0))

    # `sum(terms)` gives the same, more slowly. No slot touches both U and D, so each of these two sums lacks an axis,
    # and only the last addition is of full size. `D` is the down face's number, and so that of its axis too.
    without_d = sum(term for term in terms if term.shape[D] == 1)
    with_d = sum(term for term in terms if term.shape[D] > 1)
    return np.reshape(without_d + with_d, (-1, len(layout)))
