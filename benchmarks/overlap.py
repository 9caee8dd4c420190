"""Overlapped turns, on six motors at 75 ms a quarter turn and 130 ms a half.

python benchmarks/overlap.py [planned] [reverse] [emulated] [resume] [--cubes N]

`planned` and `reverse` search for a second, so they depend on this computer's speed, and on what else it is doing.
"""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from random import Random
from statistics import mean

from common import random_states
from link import resume_by_command, tuned

from cubebot.robot import Plan, Profile, Robot, RobotFault, plan, translate
from cubebot.robot.journal import unfinished
from cubebot.robot.planner import build_rig_tables
from cubebot.robot.simulator import Bench


def mega(**keys):
    return Profile(rig="six-motor", wiring=tuned("mega").wiring.model_dump() | keys)


class TimedBench(Bench):
    """Notes when the first and the last STEP pulses came."""

    first_step = last_step = None

    def pulses(self, seconds, pin, count, width):
        self.first_step, self.last_step = self.first_step or seconds, seconds
        super().pulses(seconds, pin, count, width)


def run(scheme, planned):
    """On a cube that takes half a degree more than the profile asks. Whether it is solved, and its times."""
    wiring, bench = planned.profile.wiring, TimedBench(planned.profile, planned.state)
    cut = (wiring.overlap or 0) + 0.5
    reverse_cut = cut if wiring.reverse_overlap is None else wiring.reverse_overlap + 0.5
    with Robot(f"{scheme}://?cut={cut}&reverse_cut={reverse_cut}", planned.profile, bench=bench) as robot:
        by_the_host = robot.run(planned, lambda question: None)
        return robot.state.is_solved, bench.last_step - bench.first_step, by_the_host


def search(profile, states):
    build_rig_tables(profile)
    began = time.process_time()
    plans = [plan(state, profile, time=1) for state in states]
    each = (time.process_time() - began) / len(states)
    solved = sum(run("sim", planned)[0] for planned in plans)
    report = f"{mean(planned.seconds for planned in plans):.3f} s; {solved} of {len(plans)} solved on sim://"
    return plans, f"{report}; {each:.2f} s of processor time a plan"


def planned(states):
    plain, report = search(mega(), states)
    print(f"No overlap, --time 1: {report}")
    profile = mega(overlap=20)
    print(f"Those moves with overlap = 20: {mean(translate(each.moves, profile).seconds for each in plain):.3f} s")
    print(f"overlap = 20, --time 1 (target 1.00 s): {search(profile, states)[1]}")
    print(f"overlap = 20, default planning: {mean(plan(state, profile).seconds for state in states):.3f} s")


def reverse(states):
    profile = mega(overlap=20, reverse_overlap=10)
    plans, report = search(profile, states)
    print(f"overlap = 20 and reverse_overlap = 10, --time 1: {report}")
    clockwise = [
        Plan(profile, translate(each.moves, mega()).actions, each.state, each.target, each.moves) for each in plans
    ]
    print(f"Those moves with every half turn clockwise: {mean(each.seconds for each in clockwise):.3f} s")


def emulated(states):
    plans = [plan(state, mega(overlap=20), time=1) for state in states[:20]]
    solved, by_the_pins, by_the_host = zip(*(run("emulator", planned) for planned in plans), strict=True)

    def worst(times):
        return max(abs(seconds / planned.seconds - 1) for seconds, planned in zip(times, plans, strict=True))

    print(
        f"The emulated Mega: {sum(solved)} of {len(plans)} solved by the pins (target: all); time off by at most "
        f"{worst(by_the_pins):.1%} at the pins, and {worst(by_the_host):.1%} at the host (3%)"
    )


def resume(states):
    """Each mishap strikes twice: while the action overlaps the one before it, and later on."""
    planned, rng = plan(states[0], mega(overlap=20, stop_pin=2)), Random(0)
    for scheme in ("sim", "emulator"):
        results = [
            break_and_resume(f"{scheme}://?{mishap}={number}&after={rng.uniform(*span):.3f}", planned)
            for mishap in ("reset", "unplug", "button")
            for number in range(1, len(planned.actions) + 1)
            for span in ((0, 0.015), (0.015, 0.045))
        ]
        results += [
            break_and_resume(f"{scheme}://", planned, how, done)
            for how in (Robot.stop, Robot.halt)
            for done in range(len(planned.actions) - 1)
        ]
        results = [result for result in results if result]
        true, solved, candidates, crossed = zip(*results, strict=True)
        print(
            f"{scheme}://, a reset, an unplug, the button, a stop and a halt in each of {len(planned.actions)} "
            f"actions: {sum(true)} of {len(results)} reports true, {sum(solved)} resumed to solved (target: all); "
            f"{sum(crossed)} left two neighbours off square; {max(candidates)} cubes to pick from at most"
        )


def break_and_resume(port, planned, how=None, done=None):
    """`how` is called once so many actions are done. None if that was too late to keep the plan from ending."""
    bench, fault = Bench(planned.profile, planned.state), None
    with contextlib.suppress(RobotFault), Robot(port, planned.profile, bench=bench) as robot:
        robot.load(lambda question: None)
        if done == 0:
            how(robot)
        try:
            robot.turn(planned, lambda count: count == done and how(robot))
        except RobotFault as error:
            fault = error
    angles = bench.mechanism._body.angles
    axes_off_square = {"URFDLB".index(side) % 3 for side, angle in angles.items() if abs(angle) > 0.1}
    broken, left = unfinished(robot.journal), bench.take_out()
    if not broken and left.is_solved:
        return None
    is_true = broken and fault and (fault.done, fault.begun) == (broken.done, broken.begun)
    is_true = is_true and left in broken.candidates
    if how is Robot.halt:
        is_true = is_true and broken.done == broken.begun and not axes_off_square
    if not is_true:
        print(f"  {port} {how} {done}: a false report")
        return False, False, 0, False
    return True, resume_by_command(left), len(broken.candidates), len(axes_off_square) > 1


if __name__ == "__main__":
    parts = {part.__name__: part for part in (planned, reverse, emulated, resume)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--cubes", type=int, default=100)
    asked = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as config:
        os.environ["CUBEBOT_CONFIG"] = config  # keeps these journals away from the user's
        for name in asked.parts:
            parts[name](random_states(asked.cubes))
