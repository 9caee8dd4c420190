"""How long a rig's actions take, and how fast its steppers can safely go."""

import math
from collections import Counter, defaultdict
from statistics import fmean

from ..cube import State
from ..cube.geometry import OPPOSITE
from ..robot import Action, Profile
from ..robot.connected import ConnectedRobot
from ..robot.controllers.native.wiring import WiredStepper, Wiring
from ..robot.operator import EmptyRig, Operator
from ..robot.overlap import overlaps
from ..robot.rigs import Pose, Step
from ..robot.scan_paths import ScanPaths
from ..support import DeviceError
from .steppers import limited

MARGIN = 0.3  # below the first speed that slips
_RISE = 1.2
_SLOWEST = 30  # degrees a second: a motor that slips here does not slip for its speed
_SAMPLES = 18  # of each kind: every action of a motor rig, and a fair share of a gripper's hundreds
# All one way, so that lost steps add up; and no whole number of turns, or a motor that stood still would pass.
_TRIAL = (1, 1, 1, 1, 2)


def measure(robot: ConnectedRobot, person: Operator) -> Profile:
    """Run each kind of step on the empty rig. Its time is the board's own, plus the link's delay between actions."""
    profile, controller, rig = robot.profile, robot.controller, robot.profile.mechanics
    if overlaps(profile.wiring):  # each action is timed whole, and the planner takes the overlaps off
        controller.rewire(profile.wiring.model_copy(update={"overlap": None, "reverse_overlap": None}))
    walk = _every_kind(profile)
    predicted = [profile.wiring.seconds(step.action, pose) for pose, step in walk]
    doing = f"will make {len(walk)} actions, in about {sum(predicted):.0f} seconds."
    if rig.set_by_hand:  # its steppers are in known places only once they have been set, with a cube
        person.tell(f"The rig needs any cube, which it will scramble. It {doing}")
        person.pick_up(None)
        robot.take_cube(person)
    else:
        person.tell(f"The empty rig {doing}")
        person.request(EmptyRig())
        controller.perform([*rig.start, *rig.load])
    began = controller.clock()
    reported = controller.perform([step.action for _, step in walk])
    elapsed = controller.clock() - began
    controller.perform(rig.release)
    controller.free()
    if controller.wiring != profile.wiring:
        controller.rewire(profile.wiring)

    taken = [guess if seconds is None else seconds for seconds, guess in zip(reported, predicted, strict=True)]
    delay = max(0, elapsed - sum(taken)) / len(walk)
    by_kind = defaultdict(list)
    for (_, step), seconds in zip(walk, taken, strict=True):
        by_kind[step.kind].append(seconds + delay)
    seconds = {kind: round(fmean(times), 3) for kind, times in sorted(by_kind.items())}
    return profile.model_copy(update={"seconds": seconds})


def _every_kind(profile: Profile) -> list[tuple[Pose, Step]]:
    """A walk from the loaded pose that takes in each kind of step, and ends where the rig can let go."""
    paths, pose = ScanPaths(profile), profile.loaded_pose
    walk: list[tuple[Pose, Step]] = []
    made: set[tuple[str, Action]] = set()
    counts: Counter[str] = Counter()

    def wanted(step: Step) -> bool:
        return (step.kind, step.action) not in made and counts[step.kind] < _SAMPLES

    while (path := paths.nearest(pose, lambda there: any(map(wanted, paths.steps(there))))) is not None:
        for step in path or [next(filter(wanted, paths.steps(pose)))]:
            walk.append((pose, step))
            counts[step.kind] += wanted(step)
            made.add((step.kind, step.action))
            pose = step.pose_after(pose)
    for step in paths.nearest(pose, profile.mechanics.ready) or ():
        walk.append((pose, step))
        pose = step.pose_after(pose)
    return walk


def find_speeds(robot: ConnectedRobot, person: Operator) -> None:
    """Raise the speed of each axis until it slips, and leave the robot set well below that."""
    person.tell(
        "Only one axis turns at a time, so a slip cannot jam the cube. Each trial is one and a half turns: afterwards "
        "its layers should be square, and half a turn from where they were. A solved cube shows a slip best."
    )
    wiring = Wiring.of(robot.profile.wiring, "Finding the top speed")
    wiring = wiring.model_copy(update={"overlap": None, "reverse_overlap": None})  # those were for the old speeds
    person.pick_up(State.solved())
    robot.take_cube(person, how="Fit a cube on the shafts, any way up.")
    for side in "URF":
        axis = {name: wiring.steppers[name] for name in (side, OPPOSITE[side]) if name in wiring.steppers}
        tuned = _Axis(robot, wiring, axis, person).safest()
        person.tell(
            f"{' and '.join(axis)} will run at {min(each.speed for each in tuned.values()):.0f} degrees a second."
        )
        wiring = wiring.model_copy(update={"steppers": {**wiring.steppers, **tuned}})
    robot.release()
    robot.profile = Profile(rig=robot.profile.rig, wiring=wiring)
    robot.controller.rewire(wiring)


class _Axis:
    def __init__(
        self, robot: ConnectedRobot, wiring: Wiring, steppers: dict[str, WiredStepper], person: Operator
    ) -> None:
        self._robot, self._wiring, self._steppers, self._person = robot, wiring, steppers, person

    def safest(self) -> dict[str, WiredStepper]:
        speed, slips = min(each.speed for each in self._steppers.values()), math.inf
        while (answer := self._trial(speed)) == "slipped":
            slips, speed = speed, speed / 2
            if speed < _SLOWEST:
                raise DeviceError(
                    f"{' or '.join(self._steppers)} slips even at a crawl. Check the couplers, the drivers' current "
                    "and the supply, then run `cubebot calibrate rig`. No profile has changed."
                )
        # Where the trials end without a slip, the next speed is taken to be the first that would slip.
        while answer != "slipped":
            speed *= _RISE
            if answer == "enough":
                break
            if any(each.speed < int(speed) for each in self._at(speed).values()):
                self._person.tell("The firmware can step no faster. With fewer microsteps it could.")
                break
            answer = self._trial(speed)
        return self._at((1 - MARGIN) * min(speed, slips))

    def _at(self, speed: float) -> dict[str, WiredStepper]:
        """Acceleration keeps pace, so that a quarter turn reaches the speed that is being tried."""
        acceleration = max(100, round(speed**2 / 33))  # a ramp of about 16 degrees
        return {
            name: limited(each, self._wiring.step_rate, speed=int(speed), acceleration=acceleration)
            for name, each in self._steppers.items()
        }

    def _trial(self, speed: float) -> str:
        controller, names = self._robot.controller, list(self._steppers)
        controller.rewire(self._wiring.model_copy(update={"steppers": {**self._wiring.steppers, **self._at(speed)}}))
        # Both at once where that is allowed, because it is then that a supply sags.
        groups = [[name] for name in names] if set(names) in map(set, self._wiring.conflicts) else [names]
        controller.perform([Action("trial", turns=dict.fromkeys(group, turns)) for group in groups for turns in _TRIAL])
        question = f"{' and '.join(names)} at {int(speed)} degrees a second: square, and half a turn further?"
        answer = self._person.choose(question, ["yes: go faster", "yes, and that is fast enough", "no: it slipped"])
        if answer == 2:
            self._robot.take_cube(self._person, how="Square the layers by hand.")
        return ("faster", "enough", "slipped")[answer]
