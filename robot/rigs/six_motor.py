"""A stepper on each centre. Opposite faces can turn together."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product

from ...cube import MOVES, Move
from ...cube.geometry import OPPOSITE
from ...support import InputError
from ..motors import Action, Motors, Stepper
from .rig import Pose, Rig, Step

_KINDS = {(1,): "turn", (2,): "half_turn", (1, 1): "pair", (1, 2): "mixed_pair", (2, 2): "half_pair"}
_WAYS = {1: (1,), 2: (2, -2), 3: (-1,)}  # by a move's turns: the quarters that its motor may make, the usual first
_SUFFIXES = {1: "", -1: "'", 2: "2", -2: "2'"}


def on_the_centres(sides: str) -> Motors:
    """A quarter turn takes 0.3 s: a quarter of the speed of a well-tuned rig."""
    return Motors(
        steppers={side: Stepper(speed=409, acceleration=5114) for side in sides},
        conflicts=tuple((a, b) for a, b in combinations(sides, 2) if b != OPPOSITE[a]),
    )


class SixMotor(Rig):
    preset = on_the_centres("URFDLB")
    loading = "Fit the cube on the shafts with {U} up and {F} towards the F motor."
    can_overlap = True

    def __init__(self, wiring: Motors) -> None:
        super().__init__(wiring)
        for side in self.preset.steppers:
            if side in wiring.servos or (side in wiring.steppers and wiring.steppers[side].positions):
                raise InputError(
                    f"{side}: a motor on a centre never lets go, so it must be a stepper with no positions"
                )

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


@cache
def _together(*moves: Move) -> Step:
    faces = [move.face for move in moves]
    usual, *others = (_action(zip(faces, way, strict=True)) for way in product(*(_WAYS[move.turns] for move in moves)))
    kind = _KINDS[tuple(sorted(map(abs, usual.turns.values())))]
    return Step(usual, kind, moves, other_ways=tuple(others))


def _action(turns_by_face: Iterable[tuple[str, int]]) -> Action:
    turns = dict(turns_by_face)
    return Action(" ".join(face + _SUFFIXES[quarters] for face, quarters in turns.items()), turns=turns)
