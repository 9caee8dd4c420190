"""A long day of `cubebot exhibit` on the simulator. Usage: python benchmarks/exhibition.py [day] [kills]. Linux only.

`day` is 500 rounds on a noisy line, with slips and unplugs. The simulator's own witness is taken away, so only the
cameras decide what is recorded, and each record is then held against the mechanism.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from cubebot.app.exhibition.rounds import Exhibition, Settings
from cubebot.app.job.job import Job
from cubebot.app.setup import Setup
from cubebot.app.terminal import messages
from cubebot.app.terminal.exhibition import TerminalExhibition
from cubebot.app.terminal.operator import TerminalOperator
from cubebot.robot.simulator.hands import Hands

ROUNDS, KILLS = int(os.environ.get("ROUNDS", 500)), 12
MISHAP_CHANCE = 0.06  # of each kind, in each plan
COMMAND = sys.executable, "-c", "import sys, cubebot.app; sys.exit(cubebot.app.main())"


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def megabytes():
    return int(Path("/proc/self/status").read_text().split("RssAnon:")[1].split()[0]) / 1000


class Watcher(TerminalExhibition):
    def __init__(self, port):
        super().__init__(json=False)
        self.has_start_button, self.port, self.rng = False, port, Random(1)
        self.counts, self.truly_solved, self.memory = Counter(), [], []

    def turning(self):
        self.due = {name: self.rng.randint(1, 8) for name in ("slip", "unplug") if self.rng.random() < MISHAP_CHANCE}

    def progress(self, done):
        for name in [name for name, action in self.due.items() if action == done]:
            self.port._mishaps[name] = 1  # at once
            self.counts[name] += 1

    def round_ended(self, outcome, error):
        self.memory.append(megabytes())
        self.counts["failed rounds"] += bool(error)
        if not error:
            self.truly_solved.append(self.port.bench.state.is_solved)


def day(folder):
    Hands.sees, messages.quiet = lambda _: None, True
    setup, path = Setup("six-motor", "sim://?corrupt=0.003&drop=0.003&seed=1", ["sim", "sim"]), folder / "day.csv"
    watcher = Watcher(setup.port)
    Exhibition(Job(), setup, TerminalOperator(), watcher, Settings(path, seed=1)).hold(ROUNDS)
    print(f"{ROUNDS} rounds:", ", ".join(f"{count} {what}" for what, count in watcher.counts.items()))
    print(f"{len(rows(path))} records, for {sum(watcher.truly_solved)} cubes that the mechanism shows solved")
    print(f"False records: {watcher.truly_solved.count(False)} (target 0)")
    print(
        "MB after each fifth of the day:", *(f"{each:.0f}" for each in watcher.memory[ROUNDS // 5 - 1 :: ROUNDS // 5])
    )


def kills(folder):
    rng, path, shown = Random(1), folder / "kills.csv", []
    for _ in range(KILLS):
        line = [*COMMAND, "exhibit", "--port", "sim://", "--json", "--records", path]
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            shown.append(process.stdout.readline())
            time.sleep(rng.choice([0, rng.uniform(0, 2)]))
            process.kill()
            shown += process.stdout.readlines()
    kept = {row["state"] for row in rows(path) if row["moves"]}
    lost = sum(json.loads(line)["state"] not in kept for line in shown)
    print(f"{KILLS} kills: {len(shown)} solves shown, {len(kept)} whole rows, {lost} lost (target 0)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CUBEBOT_CONFIG"] = scratch
        for part in sys.argv[1:] or ["day", "kills"]:
            globals()[part](Path(scratch))
