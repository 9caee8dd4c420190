"""A stepper on each centre. Opposite faces can turn together."""

from collections.abc import Iterator
from itertools import combinations, product

from ...cube import MOVES, Move
from ...cube.geometry import OPPOSITE
from ..wiring import Action, Pin, Stepper, Wiring
from .rig import Pose, Rig, Step

# STEP, DIR and EN of the sockets X, Y, Z, E0 and E1 of a RAMPS 1.4.
RAMPS_SOCKETS = {"R": (54, 55, 38), "F": (60, 61, 56), "D": (46, 48, 62), "L": (26, 28, 24), "B": (36, 34, 30)}
AUX_4_HEADER = (23, 25, 27)

_KINDS = {(1,): "turn", (2,): "half_turn", (1, 1): "pair", (1, 2): "mixed_pair", (2, 2): "half_pair"}


def on_a_mega(pins: dict[str, tuple[Pin, Pin, Pin]]) -> Wiring:
    """A quarter turn takes 0.3 s: a quarter of the speed of a well-tuned rig."""
    return Wiring(
        board="mega",
        steppers={
            side: Stepper(step=step, direction=direction, enable=enable, speed=409, acceleration=5114)
            for side, (step, direction, enable) in pins.items()
        },
        conflicts=tuple((a, b) for a, b in combinations(pins, 2) if b != OPPOSITE[a]),
    )


class SixMotor(Rig):
    preset = on_a_mega({"U": AUX_4_HEADER, **RAMPS_SOCKETS})
    loading = "Fit the cube on the shafts with {U} up and {F} towards the F motor."

    def steps(self, pose: Pose) -> Iterator[Step]:
        moves = [move for move in MOVES if move.face in self.preset.steppers]
        for move in moves:
            yield _together(move)
        for first, second in product(moves, moves):
            pair = {first.face, second.face}
            # A profile may forbid a pair, for a supply that sags under two motors.
            allowed = pair not in map(set, self.wiring.conflicts)
            if first.face in "URF" and second.face == OPPOSITE[first.face] and allowed:
                yield _together(first, second)


def _together(*moves: Move) -> Step:
    turns = {move.face: -1 if move.turns == 3 else move.turns for move in moves}
    kind = _KINDS[tuple(sorted(map(abs, turns.values())))]
    return Step(Action(" ".join(map(str, moves)), turns=turns), kind, moves)
