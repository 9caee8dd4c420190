"""Faces that were seen together, and what their shared edges say about the arrangement.

A *sighting* is one picture of a cube, or one stretch of video in which it was tracked. Its readings are the *sides* of
one rigid cube (`Reading.side`), so they can go into the net in only 24 ways, one for each orientation of that cube. Two
pictures of opposite corners leave three arrangements of the 122,880, where the second is turned about its corner.

A mirror needs no care here. It makes the fitted cube a mirror image, and an arrangement is one as the pictures show it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...cube import FACES
from ..reading import Reading
from .symmetry import face_rotations, orientations, reflection


class Member(NamedTuple):
    """One reading of a face."""

    reading: int  # an index
    # The quarter turns clockwise that line it up with the first of its group, the likeliest first. A face that looks
    # the same several ways up has several.
    rotations: tuple[int, ...] = (0,)


Group = tuple[Member, ...]  # the readings of one face


def sighting_numbers(readings: Sequence[Reading]) -> np.ndarray:
    """For each reading, the index of the first reading of its sighting. A face seen alone is a sighting by itself."""
    first: dict[str, int] = {}
    return np.array([first.setdefault(each.side.sighting, at) if each.side else at for at, each in enumerate(readings)])


def side_numbers(readings: Sequence[Reading]) -> np.ndarray:
    return np.array([FACES.index(each.side.name) if each.side else 0 for each in readings])


@cache
def side_places() -> tuple[np.ndarray, np.ndarray]:
    """Two arrays [orientation, side]: the face of the net where a side comes to lie, and its quarter turns there."""
    sides, places = np.divmod(orientations(2).reshape(24, 6, 4), 4)  # [orientation, face of the net, place]
    turns = (places[:, :, None] == face_rotations(2)).all(axis=3).argmax(axis=2)
    faces = np.argsort(sides[:, :, 0], axis=1)
    return faces, np.take_along_axis(turns, faces, axis=1)


def allowed_rotations(readings: Sequence[Reading], groups: Sequence[Group], places: np.ndarray) -> np.ndarray:
    """[way, then an axis for each group's rotation]: whether every sighting's faces then meet as they were seen to.

    `places` [way, group] are some ways to give each group a face of the net. The axis of a group that was never seen
    with another has a length of 1, as any rotation will do.
    """
    sides, (faces, turns) = side_numbers(readings), side_places()
    allowed = np.ones((len(places), *[1] * len(groups)), bool)
    for seen_together in _members_by_sighting(readings, groups).values():
        if len(seen_together) < 2:
            continue
        in_place = np.all([places[:, group, None] == faces[:, sides[each.reading]] for group, each in seen_together], 0)
        upright = np.ones((24, *[1] * len(groups)), bool)  # [orientation, rotation of each group]
        for group, member in seen_together:
            further_turns = (turns[:, sides[member.reading], None] - np.arange(4)) % 4  # [orientation, its rotation]
            own_axis = [4 if axis == group else 1 for axis in range(len(groups))]
            upright = upright & np.isin(further_turns, member.rotations).reshape(24, *own_axis)
        allowed = allowed & (np.tensordot(in_place.astype(np.float32), upright, axes=1) > 0)  # in any orientation
    return allowed


def nearest_rigid_places(
    readings: Sequence[Reading], groups: Sequence[Group], wishes: np.ndarray
) -> tuple[list[int], np.ndarray]:
    """A face of the net and a rotation for each group, as near to one of `wishes` [wish, group] as is rigid."""
    places = np.array(list(permutations(range(6), len(groups))))
    allowed = allowed_rotations(readings, groups, places)
    is_rigid = allowed.reshape(len(places), -1).any(axis=1)
    granted = (places == wishes[:, None]).sum(axis=2) + len(groups) * is_rigid  # [wish, way]
    way = granted.argmax() % len(places)
    return places[way].tolist(), np.array(np.unravel_index(allowed[way].argmax(), allowed.shape[1:]))


def placed_rigidly(
    readings: Sequence[Reading], groups: Sequence[Group], stickers: Mapping[int, np.ndarray]
) -> dict[int, np.ndarray]:
    """Where the stickers of each reading lie in the net, given where the likeness of the faces puts some of them.

    A sighting's other faces say which way up a plain face lies, and where one belongs that was in no group.
    """
    size, sides, sightings = readings[0].size, side_numbers(readings), sighting_numbers(readings)
    holds = np.argsort(orientations(size), axis=1)
    holds = np.vstack([holds, reflection(size)[holds]]).reshape(48, 6, -1)  # [hold, side, place]: a sticker of the net
    placed = dict(stickers)
    for sighting, members in _members_by_sighting(readings, groups).items():
        misfits = np.zeros(len(holds))
        for _, (reading, rotations) in members:
            options = stickers[reading][face_rotations(size)[(rotations[0] - np.array(rotations)) % 4]]
            matches = (holds[:, sides[reading], None] == options).all(axis=2)  # [hold, option]
            misfits += np.where(matches.any(axis=1), matches.argmax(axis=1), np.inf)
        if misfits.min() < np.inf:
            placed |= {int(at): holds[misfits.argmin(), sides[at]] for at in np.flatnonzero(sightings == sighting)}
    return placed


def _members_by_sighting(readings: Sequence[Reading], groups: Sequence[Group]) -> dict[int, list[tuple[int, Member]]]:
    """Each member comes with the index of its group. Faces that were seen alone are left out."""
    sightings = sighting_numbers(readings)
    members: dict[int, list[tuple[int, Member]]] = {}
    for index, group in enumerate(groups):
        for member in group:
            if readings[member.reading].side:
                members.setdefault(sightings[member.reading], []).append((index, member))
    return members
