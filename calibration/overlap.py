"""Finding how far the turns of a motor rig can overlap, with this cube and at these speeds."""

from itertools import cycle

from ..cube import State
from ..robot import Action, Profile, RobotFault
from ..robot.connected import ConnectedRobot
from ..robot.controllers.native import NativeController
from ..robot.controllers.native.wiring import Wiring
from ..robot.operator import Operator
from ..robot.overlap import why_no_overlap

_STEP, _MOST = 5, 30  # degrees
_MARGIN = 0.3  # below the first overlap that catches
# A walk that crosses each of the cube's twelve edges, and then pairs, which cut two corners at once.
_TOUR = (*"URFULFDRBDLBU", "RL", "FB", "UD")


def find_overlap(robot: ConnectedRobot, person: Operator) -> None:
    """Raise the overlap until the cube catches, then that of reverse cuts, and leave the robot set well below both."""
    wiring = Wiring.of(robot.profile.wiring, "Overlapping turns")
    if reason := why_no_overlap(robot.profile.mechanics):
        person.tell(f"Turns will not overlap: {reason}.")
        return
    _set_overlap(robot, wiring, _STEP, _STEP)
    if isinstance(robot.controller, NativeController) and "overlap" in robot.controller.unknown_commands:
        person.tell("Turns will not overlap: the board's firmware is too old. To replace it, run: cubebot flash")
        overlap = reverse = 0
    else:
        overlap, reverse = _ask_and_try(robot, wiring, person)
    _set_overlap(robot, wiring, overlap, reverse)


def _ask_and_try(robot: ConnectedRobot, wiring: Wiring, person: Operator) -> tuple[int, int]:
    person.tell(
        "A speed cube lets a turn start before its neighbour has ended, which saves up to a quarter of the time. "
        f"The overlap rises by {_STEP} degrees at each trial, which should leave the cube as it was. A stiff cube can "
        "jam or lose a piece, so keep a hand on the motors' switch, and say so as soon as you hear it catch."
    )
    if person.choose("Try overlapped turns?", ["yes", "no: let each turn end first"]):
        return 0, 0
    person.pick_up(State.solved())
    robot.take_cube(person, how="Fit the cube that the robot will solve, any way up.")
    overlap = _Trials(robot, wiring, person, are_reverse=False).safest(_MOST)
    reverse = _Trials(robot, wiring, person, are_reverse=True).safest(overlap)
    robot.release()
    if overlap:
        person.tell(f"Turns will overlap by {overlap} degrees, and by {reverse} in a reverse cut.")
    else:
        person.tell("This cube does not cut corners, so each turn will end before the next.")
    return overlap, reverse


def _set_overlap(robot: ConnectedRobot, wiring: Wiring, overlap: int, reverse: int) -> None:
    values = {"overlap": overlap or None, "reverse_overlap": reverse if reverse < overlap else None}
    robot.profile = Profile(rig=robot.profile.rig, wiring=wiring.model_copy(update=values))
    robot.controller.rewire(robot.profile.wiring)


class _Trials:
    def __init__(self, robot: ConnectedRobot, wiring: Wiring, person: Operator, *, are_reverse: bool) -> None:
        self._robot, self._wiring, self._person = robot, wiring, person
        self._kind = "Reverse cuts" if are_reverse else "Corner cuts"
        groups = [present for sides in _TOUR if (present := [side for side in sides if side in wiring.steppers])]
        out = list(zip(groups, cycle([1] if are_reverse else [1, -1])))
        back = [(sides, -sense) for sides, sense in reversed(out)]
        self._actions = [Action("trial", turns=dict.fromkeys(sides, sense)) for sides, sense in out + back]

    def safest(self, most: int) -> int:
        """Where the trials end without a catch, the next overlap is taken to be the first that would catch."""
        passed, answer = 0, "further"
        while answer == "further" and passed < _MOST and _kept(passed) < most:
            if (answer := self._trial(passed + _STEP)) != "caught":
                passed += _STEP
        return min(_kept(passed), most)

    def _trial(self, degrees: int) -> str:
        robot, person, name = self._robot, self._person, f"{self._kind} of {degrees} degrees"
        _set_overlap(robot, self._wiring, degrees, degrees)
        try:
            robot.controller.perform(self._actions)
        except RobotFault as fault:
            if fault.cause != "mechanism":
                raise
            person.tell(f"{name} jammed the cube.")
            answer = "caught"
        else:
            options = ["yes: go further", "yes, and that is far enough", "no: it caught"]
            answer = ("further", "enough", "caught")[person.choose(f"{name}: smooth, and the cube as it was?", options)]
        if answer == "caught":
            robot.take_cube(person, how="Square the layers by hand.")
        return answer


def _kept(passed: int) -> int:
    """Never more than has been tried."""
    return min(passed, int((1 - _MARGIN) * (passed + _STEP)))
