"""The ways in which a cube can lie before the camera, and what can happen to it between two frames.

The fitted cube's sides are named without regard to colour. A *hold* says how the real cube lies in them: one of 24
rotations, or one of their 24 mirror images. A *view* is the colour of every sticker, hidden or not, in the fitted
cube's own order: `view = colours[stickers[hold]]`.
"""

from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ...cube import FACES, MOVES, Move, Moves
from ...cube.geometry import NORMALS, layer_turn, sticker_points

_MATRICES = [np.diag(signs)[list(axes)] for axes in permutations(range(3)) for signs in product((1, -1), repeat=3)]
HOLDS = np.array(sorted(_MATRICES, key=lambda matrix: np.linalg.det(matrix) < 0))  # from the fitted cube to the real
ROTATIONS = 24  # the first so many holds are not mirrored, and the very first changes nothing
AT_REST = len(FACES)  # in place of the number of the side whose layer is turning


class Step(NamedTuple):
    """What may happen between two frames, to the sides of the fitted cube."""

    move: Move | None = None  # a turn that is completed
    rotation: int = 0  # a hold, by which the whole cube is then turned within the fitted one
    turning: int = AT_REST  # the layer that is left part of the way round


class Steps(NamedTuple):
    steps: tuple[Step, ...]  # the first is that nothing happens
    sources: np.ndarray  # [step, sticker]: where in the view each sticker comes from
    holds: np.ndarray  # [hold, step]: the hold afterwards
    turning: np.ndarray  # [step]
    is_moving: np.ndarray  # [turning, sticker]: whether it lies on that layer


@cache
def hold_stickers(size: int) -> np.ndarray:
    """[hold, sticker of the fitted cube]: which sticker of the real cube lies there."""
    numbers = {point: number for number, point in enumerate(sticker_points(size))}
    points = np.array(sticker_points(size))
    return np.array([[numbers[tuple(point)] for point in (points @ hold.T).tolist()] for hold in HOLDS])


def nearest_rotation(matrix: np.ndarray) -> int:
    return int((HOLDS[:ROTATIONS] * matrix).sum(axis=(1, 2)).argmax())


@cache
def real_move(move: Move, hold: int) -> Move:
    """The turn of the real cube that shows as this turn of the fitted one. A mirror reverses its direction."""
    normal = tuple((HOLDS[hold] @ NORMALS[move.face]).tolist())
    real = Move(next(face for face in FACES if NORMALS[face] == normal), move.turns)
    return real if hold < ROTATIONS else real.inverse()


@cache
def possible_steps(size: int) -> Steps:
    stickers = hold_stickers(size)
    numbers = {tuple(order): hold for hold, order in enumerate(stickers.tolist())}

    def keeping_the_layer_still(move: Move) -> int:
        return numbers[layer_turn(size, move.face, tuple(range(size)), -move.turns)]

    steps = (
        Step(),
        *(Step(turning=side) for side in range(len(FACES))),
        *(Step(move) for move in MOVES),
        # The tracker may stay with the layer, or the hand may hold the layer and turn all the rest.
        *(Step(move, keeping_the_layer_still(move)) for move in MOVES),
        *(Step(rotation=rotation) for rotation in range(1, ROTATIONS)),
    )
    turned = [layer_turn(size, step.move.face, turns=step.move.turns) if step.move else stickers[0] for step in steps]
    sources = [np.array(order)[stickers[step.rotation]] for order, step in zip(turned, steps, strict=True)]
    holds = [[numbers[tuple(order[stickers[step.rotation]].tolist())] for step in steps] for order in stickers]
    is_moving = [layer_turn(size, face) != stickers[0] for face in FACES] + [np.zeros(len(stickers[0]), bool)]
    return Steps(
        steps, np.array(sources), np.array(holds), np.array([step.turning for step in steps]), np.array(is_moving)
    )


@cache
def short_sequences(size: int, longest: int) -> tuple[list[Moves], np.ndarray]:
    """One sequence for each cube within so many turns, and [sequence, sticker]: where each sticker comes from."""
    turns = {move: np.array(layer_turn(size, move.face, turns=move.turns), np.int8) for move in MOVES}
    found = {hold_stickers(size)[0].astype(np.int8).tobytes(): Moves()}
    for _ in range(longest):
        for sources, moves in list(found.items()):
            for move, turn in turns.items():
                found.setdefault(np.frombuffer(sources, np.int8)[turn].tobytes(), Moves((*moves, move)))
    return list(found.values()), np.array([np.frombuffer(sources, np.int8) for sources in found])
