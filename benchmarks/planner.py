"""Plans for each rig, against the best translation of the `kociemba` package's answers.

python benchmarks/planner.py [seconds] [default] [untabled] [units] [first] [--cubes N] [--rig RIG]

`untabled` is what a run gets until its rig's tables are built. All but it and `default` depend on the computer's speed.
Each plan that is measured is also run on sim://.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from statistics import mean
from unittest import mock

import kociemba
from common import random_states

from cubebot.robot import Profile, Robot, plan, preset, translate
from cubebot.robot.planner import build_rig_tables, warm_up
from cubebot.robot.rigs import RIGS
from cubebot.solver.store import Table

# Each flip, each 90 degrees of the base and each face turn counts one.
UNITS = {
    "flipper": (
        58,
        {"flip": 1, "open_and_flip": 1, "lower": 0, "lower_and_close": 0, "cover": 0}
        | {"spin": 1, "half_spin": 2, "turn": 1, "half_turn": 2},
    ),
    "five-motor": (21.5, {"turn": 1, "half_turn": 1, "pair": 2, "mixed_pair": 2, "half_pair": 2}),
}
peer = cache(kociemba.solve)


def tuned(rig, **changes):
    """The servo presets take the public builds' times already. Steppers get 75 ms a quarter turn and 130 ms a half."""
    values = preset(rig).model_dump() | changes
    for stepper in values["wiring"]["steppers"].values():
        stepper.update(speed=1636, acceleration=81818)
    return Profile.model_validate(values)


def solves(planned):
    with Robot(f"sim://?state={planned.state}", planned.profile) as robot:
        robot.run(planned, lambda question: None)
        return robot.state.is_solved


def measure(profile, states, seconds):
    build_rig_tables(profile)
    began = time.perf_counter()
    plans = [plan(state, profile, time=seconds) for state in states]
    each = (time.perf_counter() - began) / len(states)
    theirs = mean(translate(peer(state), profile).seconds for state in states)
    report = f"planned in {each:.3f} s; {sum(map(solves, plans))} of {len(plans)} solved on sim://"
    return plans, mean(planned.seconds for planned in plans), theirs, report


def robot_seconds(rig, states, seconds):
    _, ours, theirs, report = measure(tuned(rig), states, seconds)
    target = " (target 0.78)" if seconds and rig != "five-motor" else ""
    when = f"--time {seconds}" if seconds else "default"
    print(f"{rig}, {when}: {ours:.3f} s against {theirs:.3f} s = {ours / theirs:.3f}{target}; {report}", flush=True)


def untabled(rig, states):
    profile = tuned(rig)
    with mock.patch.object(Table, "load_if_built", return_value=None):
        warm_up(profile)
        began = time.perf_counter()
        plans = [plan(state, profile, may_build=False) for state in states]
        each = (time.perf_counter() - began) / len(states)
    ours = mean(planned.seconds for planned in plans)
    theirs = mean(translate(peer(state), profile).seconds for state in states)
    print(
        f"{rig}, without its tables: {ours:.3f} s against {theirs:.3f} s = {ours / theirs:.3f}; "
        f"planned in {each:.3f} s; {sum(map(solves, plans))} of {len(plans)} solved on sim://",
        flush=True,
    )


def units(rig, states):
    target, costs = UNITS[rig]
    plans, ours, theirs, report = measure(tuned(rig, seconds=costs), states, 1)
    if rig == "five-motor":
        report += f"; {sum(move.face == 'U' for planned in plans for move in planned.moves)} turns of U"
    print(f"{rig}, unit costs, --time 1: {ours:.2f} (target {target}) against {theirs:.2f}; {report}", flush=True)


def first_plan(rig, state):
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-c", "from cubebot.app import main; exit(main())", "plan", state, "--rig", rig]
        began = time.perf_counter()
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        child = subprocess.Popen(command, env={**os.environ, "CUBEBOT_CACHE": empty}, **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(
        f"{rig}, first plan: {time.perf_counter() - began:.1f} s (target 90), "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB (target 600)",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["first", "seconds", "default", "untabled", "units"])
    parser.add_argument("--cubes", type=int, default=100)
    parser.add_argument("--rig", action="append", choices=RIGS)
    asked = parser.parse_args()
    states = random_states(asked.cubes)
    parts = {
        "first": lambda rig: first_plan(rig, states[0]),
        "seconds": lambda rig: robot_seconds(rig, states, 1),
        "default": lambda rig: robot_seconds(rig, states, None),
        "untabled": lambda rig: untabled(rig, states),
        "units": lambda rig: rig in UNITS and units(rig, states),
    }
    for part in asked.parts:
        for rig in asked.rig or RIGS:
            parts[part](rig)


if __name__ == "__main__":
    main()
