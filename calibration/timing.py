"""How long a rig's actions take, and how fast its steppers can safely go."""

import math
from collections import Counter, defaultdict
from statistics import fmean

from ..cube.geometry import OPPOSITE
from ..robot import Action, Profile, Robot
from ..robot.rigs import Pose, Step
from ..robot.wiring import Stepper, Wiring
from ..support import DeviceError
from .person import Person
from .steppers import limited
from .tours import Routes

MARGIN = 0.3  # below the first speed that slips
_RISE = 1.2
_SLOWEST = 30  # degrees a second: a motor that slips here does not slip for its speed
_SAMPLES = 18  # of each kind: every action of a motor rig, and a fair share of a gripper's hundreds
# All one way, so that lost steps add up; and no whole number of turns, or a motor that stood still would pass.
_TRIAL = (1, 1, 1, 1, 2)


def measure(robot: Robot, person: Person) -> Profile:
    """Run each kind of step on the empty rig. Its time is the board's own, plus the link's delay between actions."""
    profile, driver, rig = robot.profile, robot.driver, robot.profile.mechanics
    tour = _every_kind(profile)
    predicted = [profile.wiring.seconds(step.action, pose) for pose, step in tour]
    person.tell(f"The empty rig will make {len(tour)} actions, in about {sum(predicted):.0f} seconds.")
    person.ready("Is the cube out, and are your hands clear?")
    if robot.bench:
        robot.bench.take_out()
    driver.perform([*rig.start, *rig.load])
    began = driver.link.clock()
    reported = driver.perform([step.action for _, step in tour])
    elapsed = driver.link.clock() - began
    driver.perform(rig.release)
    driver.free()

    taken = [guess if seconds is None else seconds for seconds, guess in zip(reported, predicted, strict=True)]
    delay = max(0, elapsed - sum(taken)) / len(tour)
    by_kind = defaultdict(list)
    for (_, step), seconds in zip(tour, taken, strict=True):
        by_kind[step.kind].append(seconds + delay)
    seconds = {kind: round(fmean(times), 3) for kind, times in sorted(by_kind.items())}
    return Profile(rig=profile.rig, wiring=profile.wiring, seconds=seconds)


def _every_kind(profile: Profile) -> list[tuple[Pose, Step]]:
    """A walk from the loaded pose that takes in each kind of step, and ends where the rig can let go."""
    routes, pose = Routes(profile), profile.loaded_pose
    tour: list[tuple[Pose, Step]] = []
    made: set[tuple[str, Action]] = set()
    counts: Counter[str] = Counter()

    def wanted(step: Step) -> bool:
        return (step.kind, step.action) not in made and counts[step.kind] < _SAMPLES

    while (path := routes.nearest(pose, lambda there: any(map(wanted, routes.steps(there))))) is not None:
        for step in path or [next(filter(wanted, routes.steps(pose)))]:
            tour.append((pose, step))
            counts[step.kind] += wanted(step)
            made.add((step.kind, step.action))
            pose = step.pose_after(pose)
    for step in routes.nearest(pose, profile.mechanics.ready) or ():
        tour.append((pose, step))
        pose = step.pose_after(pose)
    return tour


def find_speeds(robot: Robot, person: Person) -> None:
    """Raise the speed of each axis until it slips, and leave the robot set well below that."""
    person.tell(
        "Only one axis turns at a time, so a slip cannot jam the cube. Each trial is one and a half turns: afterwards "
        "its layers should be square, and half a turn from where they were. A solved cube shows a slip best."
    )
    robot.load(lambda _: person.ready("Is a cube on the shafts, and are your hands clear?"))
    wiring = robot.profile.wiring
    for side in "URF":
        axis = {name: wiring.steppers[name] for name in (side, OPPOSITE[side]) if name in wiring.steppers}
        tuned = _Axis(robot, wiring, axis, person).safest()
        person.tell(
            f"{' and '.join(axis)} will run at {min(each.speed for each in tuned.values()):.0f} degrees a second."
        )
        wiring = wiring.model_copy(update={"steppers": wiring.steppers | tuned})
    robot.release()
    robot.profile = Profile(rig=robot.profile.rig, wiring=wiring)
    robot.driver.configure(wiring)


class _Axis:
    def __init__(self, robot: Robot, wiring: Wiring, steppers: dict[str, Stepper], person: Person) -> None:
        self._robot, self._wiring, self._steppers, self._person = robot, wiring, steppers, person

    def safest(self) -> dict[str, Stepper]:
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

    def _at(self, speed: float) -> dict[str, Stepper]:
        """Acceleration keeps pace, so that a quarter turn reaches the speed that is being tried."""
        acceleration = max(100, round(speed**2 / 33))  # a ramp of about 16 degrees
        return {
            name: limited(each, speed=int(speed), acceleration=acceleration) for name, each in self._steppers.items()
        }

    def _trial(self, speed: float) -> str:
        driver, names = self._robot.driver, list(self._steppers)
        driver.configure(self._wiring.model_copy(update={"steppers": self._wiring.steppers | self._at(speed)}))
        # Both at once where that is allowed, because it is then that a supply sags.
        groups = [[name] for name in names] if set(names) in map(set, self._wiring.conflicts) else [names]
        driver.perform([Action("trial", turns=dict.fromkeys(group, turns)) for group in groups for turns in _TRIAL])
        question = f"{' and '.join(names)} at {int(speed)} degrees a second: square, and half a turn further?"
        answer = self._person.choose(question, ["yes: go faster", "yes, and that is fast enough", "no: it slipped"])
        if answer == 2:
            self._robot.load(lambda _: self._person.ready("Square the layers by hand. Done, and hands clear?"))
        return ("faster", "enough", "slipped")[answer]
