"""A video of somebody turning a cube: it wobbles in their hands, and their fingers get in the way."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...cube import FACES, Move, State
from ...cube.geometry import NORMALS
from .camera import Pose, RenderedCamera, rotation
from .shots import random_fingertips

SOLVE_RATE = 15  # frames a second

# How the cube is held. Pairs are ranges, and angles are in degrees.
_PITCH, _YAW = (20, 35), (25, 45)  # so that the top and one side show beside the front
_FILL, _DISTANCE, _OFF_CENTRE = (0.38, 0.48), (7, 14), 0.25
_WOBBLE, _SWAY = 6, 0.15  # about each axis, and in half cubes sideways
_WOBBLE_PACE = (1.0, 4.0)  # radians a second
_RECOIL = 5  # the whole cube gives way to the finger that pushes a layer

# Seconds.
_FIRST_REST = _LAST_REST = 1.0
_ROTATION = 0.8

# One turn. Its times are shares of the time from one turn to the next.
_QUARTER_TURN, _HALF_TURN = (0.25, 0.45), (0.4, 0.6)
_LATEST_START = 0.2
_TWO_PUSHES_CHANCE, _PUSH = 0.5, 0.38  # a half turn may be made as two quarters, each taking this share of it
_ASKEW = 2.0  # the deviation in degrees of a layer that has just been turned
_REACH = 0.12  # the finger is on the layer for this long before and after
_NEW_GRIP_CHANCE = 0.5

_LIGHT_DRIFT, _LIGHT_PACE = 0.6, 0.5  # as for `Light.drifted`, and radians a second


class _Moment(NamedTuple):
    state: State  # without the turn that is under way
    pose: Pose
    turned: dict[str, float]
    fingertips: list[np.ndarray]


def render_solve(
    camera: RenderedCamera,
    state: State,
    moves: Sequence[Move],
    *,
    seed: int = 0,
    pace: float = 1.0,
    rate: float = SOLVE_RATE,
    lean: float = 1.0,
    rotations: Collection[int] = (),
) -> Iterator[np.ndarray]:
    """`rate` frames a second of these moves, at `pace` turns a second, with a second's rest before and after.

    The cube is held any way up, with three faces in view, or with only one if `lean` is 0. Before each move whose
    index is in `rotations`, the whole cube is turned by a quarter.
    """
    rng = np.random.default_rng([seed, 4])
    wobble_pace, phase = rng.uniform(*_WOBBLE_PACE, 5), rng.uniform(0, 2 * np.pi, 5)
    first, other = camera.light, camera.light.drifted(rng, _LIGHT_DRIFT)
    for frame, moment in enumerate(_moments(rng, state, moves, round(rate / pace), rate, lean, rotations)):
        wobble = np.sin(wobble_pace * frame / rate + phase)
        right, up = moment.pose.offset + _SWAY * wobble[3:]
        pose = replace(moment.pose, turn=rotation(_WOBBLE * wobble[:3]) @ moment.pose.turn, offset=(right, up))

        share = np.sin(_LIGHT_PACE * frame / rate) ** 2
        blue, green, red = first.balance + share * np.subtract(other.balance, first.balance)
        exposure = first.exposure + share * (other.exposure - first.exposure)
        light = replace(first, exposure=exposure, balance=(blue, green, red))
        yield camera.picture(
            moment.state, pose, light=light, turned=moment.turned, held=True, fingertips=moment.fingertips
        )


def _moments(
    rng: np.random.Generator,
    state: State,
    moves: Sequence[Move],
    frames_a_turn: int,
    rate: float,
    lean: float,
    rotations: Collection[int],
) -> Iterator[_Moment]:
    pose = _held(rng, lean)
    resting = _Moment(state, pose, {}, random_fingertips(rng, pose))
    yield from [resting] * round(_FIRST_REST * rate)
    for index, move in enumerate(moves):
        if index in rotations:
            quarter = rotation(90 * np.array(NORMALS[FACES[rng.integers(6)]]))
            before, pose = pose, replace(pose, turn=pose.turn @ quarter)
            for share in np.linspace(0, 1, round(_ROTATION * rate)):
                yield resting._replace(pose=before.towards(pose, _eased(share)))
        if index in rotations or rng.random() < _NEW_GRIP_CHANCE:
            resting = resting._replace(pose=pose, fingertips=random_fingertips(rng, pose))
        askew = rng.normal(0, _ASKEW)
        yield from _turning(rng, resting, move, askew, frames_a_turn)
        resting = resting._replace(state=resting.state.apply([move]), turned={move.face: askew})
    yield from [resting] * round(_LAST_REST * rate)


def _held(rng: np.random.Generator, lean: float) -> Pose:
    any_way_up = Pose.facing(FACES[rng.integers(6)], spin=90 * int(rng.integers(4))).turn
    pitch, yaw = rng.uniform(*_PITCH), rng.uniform(*_YAW) * rng.choice([-1, 1])
    turn = rotation((lean * pitch, 0, 0)) @ rotation((0, lean * yaw, 0)) @ any_way_up
    right, up = rng.uniform(-_OFF_CENTRE, _OFF_CENTRE, 2)
    return Pose(turn, rng.uniform(*_FILL), (right, up), rng.uniform(*_DISTANCE))


def _turning(rng: np.random.Generator, resting: _Moment, move: Move, askew: float, frames: int) -> Iterator[_Moment]:
    """One turn, with the rests round it. A further finger pushes the layer, and moves with it."""
    normal = np.array(NORMALS[move.face], float)
    degrees = (90, 180 * rng.choice([-1, 1]), -90)[move.turns - 1] + askew
    start, length = rng.uniform(0, _LATEST_START), rng.uniform(*(_HALF_TURN if move.turns == 2 else _QUARTER_TURN))
    in_two_pushes = move.turns == 2 and rng.random() < _TWO_PUSHES_CHANCE
    on_the_cube = [point for _ in range(4) for point in random_fingertips(rng, resting.pose)]
    pusher = max(on_the_cube, key=lambda point: point @ normal)

    for time in np.arange(frames) / frames:
        share = (time - start) / length
        done = (_eased(share / _PUSH) + _eased((share - 1) / _PUSH + 1)) / 2 if in_two_pushes else _eased(share)
        recoil = rotation(-np.sign(degrees) * _RECOIL * np.sin(np.pi * done) * normal)
        pushing = [rotation(-degrees * done * normal) @ pusher] if -_REACH < time - start < length + _REACH else []
        moment = resting._replace(
            pose=replace(resting.pose, turn=resting.pose.turn @ recoil), fingertips=resting.fingertips + pushing
        )
        if share >= 1:
            yield moment._replace(state=resting.state.apply([move]), turned={move.face: askew})
        else:
            yield moment._replace(turned={move.face: degrees * done}) if share > 0 else moment


def _eased(share: float) -> float:
    """From 0 to 1, starting and stopping gently."""
    return (1 - np.cos(np.pi * np.clip(share, 0, 1))) / 2
