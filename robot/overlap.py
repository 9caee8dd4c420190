"""Overlapped turns: how much sooner an action starts after another, and how the planner prices that.

A speed cube lets a turn start while its neighbour is still short of square. That is corner cutting.

    R    [=========>
    U'          [=========>
                |--|  the lead: the time that R takes for its last `overlap` degrees

Neighbouring layers mesh like gears. So in R U' the new turn pushes the old one on, and in R U it pushes it back. That
is a reverse cut, of which a cube takes less. The board times both by itself, and this file only predicts it.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, TypeGuard

from ..cube.geometry import OPPOSITE
from ..firmware.cubebot_board.motion import handover_ms, ms_for
from .controllers.native.wiring import Wiring
from .motors import Action, Motors
from .rigs import Rig, Step

if TYPE_CHECKING:
    from ..solver.weighted import Edge

# The planner's poses. Each says which turns can come next without a reverse cut.
_ANY, _CLOCKWISE, _ANTICLOCKWISE, _NONE = range(4)


def overlaps(motors: Motors) -> TypeGuard[Wiring]:
    return isinstance(motors, Wiring) and bool(motors.overlap)


def why_no_overlap(rig: Rig) -> str | None:
    """The reason, if this robot's turns cannot overlap."""
    if not rig.can_overlap:
        return "only a rig with a motor on each centre can start a turn before the last has ended"
    for first, second in rig.wiring.conflicts:
        if second == OPPOSITE[first]:
            return f"it runs up to four motors at once, but the conflicts forbid even {first} with {second}"
    return None


def lead(motors: Motors, last: Action, action: Action) -> float:
    """The seconds by which an action starts before the last one has ended."""
    if not overlaps(motors):
        return 0.0
    end = start = 0  # in ms, from the start of the last action
    for name, turns in last.turns.items():
        *outward, final = motors.steppers[name].legs(turns, last.overshoot)
        began = sum(leg.ms for leg in outward)
        end = max(end, began + final.ms)
        for other, quarters in action.turns.items():
            handover = handover_ms(final, _leads(motors, name), quarters, _leads(motors, other))
            start = max(start, began + (final.ms if other == name else handover))
    return (end - start) / 1000


def _leads(wiring: Wiring, name: str) -> tuple[float, float]:
    stepper, (steps, reverse_steps) = wiring.steppers[name], wiring.overlap_steps(name)
    motion = stepper.steps(stepper.speed), stepper.steps(stepper.acceleration)
    return ms_for(steps, *motion), ms_for(reverse_steps, *motion)


def overlapped_edges(wiring: Wiring, steps: Sequence[tuple[Step, float]]) -> Iterator[tuple["Edge", Action | None]]:
    """A graph of these steps with their seconds, whose cheapest path also picks the direction of each half turn.

    An action costs its time less its lead, as if no cut were a reverse one. It leaves the pose that lets the opposite
    sense follow. To go on in any other way, the path must take an edge with no action, which costs what a reverse cut
    loses:

                     R, R2           a reverse cut            free
        CLOCKWISE  --------->  ANTICLOCKWISE  --------->  ANY  --------->  CLOCKWISE, for U or U2

    Leads are averaged over the motors that may come next, so the prices are exact where the motors are alike.
    """
    from ..solver.weighted import Edge

    def mean_lead(action: Action, sense: int) -> float:
        neighbours = [side for side in wiring.steppers if not {side, OPPOSITE[side]} & action.turns.keys()]
        return fmean(lead(wiring, action, Action("next", turns={side: sense})) for side in neighbours)

    turns = [Action("turn", turns={side: 1}) for side in wiring.steppers]
    loss = fmean(abs(mean_lead(turn, 1) - mean_lead(turn, -1)) for turn in turns)
    for step, seconds in steps:
        if not loss:
            yield Edge(_ANY, _ANY, max(0, seconds - mean_lead(step.action, 1)), step.turns), step.action
            continue
        for action in (step.action, *step.other_ways):
            senses = {quarters > 0 for quarters in action.turns.values()}
            source = _ANY if len(senses) > 1 else _CLOCKWISE if True in senses else _ANTICLOCKWISE
            leads = {_CLOCKWISE: mean_lead(action, 1), _ANTICLOCKWISE: mean_lead(action, -1)}
            target, longest = max(leads.items(), key=lambda item: item[1])
            if longest - min(leads.values()) < loss / 2:  # a pair that ends in both senses
                target, longest = _NONE, longest + loss
            yield Edge(source, target, max(0, seconds - longest), step.turns), action
    if loss:
        yield from ((Edge(pose, _ANY, loss), None) for pose in (_CLOCKWISE, _ANTICLOCKWISE, _NONE))
        yield from ((Edge(_ANY, pose, 0), None) for pose in (_CLOCKWISE, _ANTICLOCKWISE))
