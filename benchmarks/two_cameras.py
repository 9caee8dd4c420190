"""Six motors at 75 ms a quarter turn and 130 ms a half, with two rendered cameras at opposite corners.

python benchmarks/two_cameras.py [overlapped] [plain] [nearly_solved] [--cubes N] [--lamps N] [--cpu]

Each lamp is a rig of its own, with its own make of cube, which `calibrate camera` sets up first. The times include
this computer's, so let it do nothing else. On a busy one, --cpu counts processor time in place of the wall's.
"""

import argparse
import contextlib
import io
import os
import sys
import tempfile
import time
from collections import Counter
from random import Random
from statistics import mean
from unittest import mock

from common import random_states
from overlap import mega

from cubebot.app import main
from cubebot.app.job.job import Job
from cubebot.app.job.run import Run
from cubebot.app.rig.scanner import RigScanner
from cubebot.app.rig.session import RigSession
from cubebot.app.setup import Setup
from cubebot.app.terminal.operator import TerminalOperator
from cubebot.app.terminal.run_view import TerminalRunView
from cubebot.calibration import save_profile
from cubebot.cube import MOVES, STANDARD_SCHEME, Moves, State
from cubebot.cube.geometry import CORNER_STICKERS, EDGE_STICKERS
from cubebot.robot.planner import build_rig_tables
from cubebot.support import CubebotError


@contextlib.contextmanager
def quietly():
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        yield


def calibrate(lamps):
    """Every second one with a scrambled cube. Returns the lamps that it worked for."""
    worked, stickers = [], []
    for lamp in range(lamps):
        name, cube = f"lamp-{lamp}", State.random(Random(lamp)) if lamp % 2 else State.solved()
        save_profile(name, mega())
        port = f"sim://?seed={lamp}&state={cube}"
        with quietly():
            status = main(["calibrate", "camera", "--rig", name, "--port", port, "--camera", "sim", "--camera", "sim"])
        if not status:
            worked.append(lamp)
            stickers.append(len(Setup(name, port).cameras.stickers().names))
    print(f"Calibrated {len(worked)} of {lamps} rigs, on {min(stickers)} to {max(stickers)} stickers (42 show whole)")
    return worked


def solve_all(title, profile, states, lamps):
    build_rig_tables(profile)
    for lamp in lamps:
        save_profile(f"lamp-{lamp}", profile)
    outcomes, counts = [], Counter()
    for number, state in enumerate(states):
        lamp = lamps[number % len(lamps)]
        setup = Setup(f"lamp-{lamp}", f"sim://?seed={lamp}&state={state}&cut=21&reverse_cut=21")
        run = Run(Job(), setup, TerminalOperator(yes=True), TerminalRunView())
        with quietly(), contextlib.suppress(CubebotError):
            outcomes.append(run.start())
        outcome, truly_solved = run.outcome, run.session.operator.sees().is_solved
        overruled = outcome.witness == run.session.operator.how_it_sees  # the cameras said solved, and it was not
        counts.update(
            solved=bool(outcome.solved and truly_solved),
            no_turn=bool(outcome.solved and not outcome.looking_turns),
            wrongly_solved=overruled or bool(outcome.solved and not truly_solved),
            retried=bool(outcome.retries),
        )
        if outcome.looking_turns or outcome.retries:
            print(f"  cube {number}, lamp {lamp}: {outcome.looking_turns} looking turns, {outcome.retries} retries")
    totals = [each.total_seconds for each in outcomes]
    parts = ", ".join(f"{part} {mean(each.total_parts[part] for each in outcomes):.3f}" for part in outcome.total_parts)
    print(
        f"{title}: mean total_seconds {mean(totals):.3f} (target 1.4), at most {max(totals):.2f}; {parts}\n"
        f"  of {len(states)}: {counts['solved']} solved, {counts['no_turn']} with no looking turn (target 95%), "
        f"{counts['retried']} tried again, {counts['wrongly_solved']} wrongly called solved (target 0)"
    )


def overlapped(states, lamps):
    solve_all("overlap = 20", mega(overlap=20), states, lamps)


def plain(states, lamps):
    solve_all("No overlap", mega(), states, lamps)


def slightly_changed(rng):
    """One turn from solved, or with just two edges flipped or two corners twisted."""
    if not (pieces := rng.choice([(), EDGE_STICKERS, CORNER_STICKERS[3]])):
        return State.solved().apply(Moves([rng.choice(MOVES)]))
    solved = str(State.solved())
    stickers = list(solved)
    for piece, way in zip(rng.sample(list(pieces), 2), (1, -1), strict=True):
        for side, sticker in enumerate(piece):
            stickers[sticker] = solved[piece[(side + way) % len(piece)]]
    return State("".join(stickers))


def nearly_solved(states, lamps):
    """The final check, on cubes that it expects to be solved, and that are as near to that as can be."""
    rng, counts = Random(0), Counter()
    for number in range(len(states)):
        lamp, cube = lamps[number % len(lamps)], slightly_changed(rng)
        setup = Setup(f"lamp-{lamp}", f"sim://?seed={lamp}&state={cube}&cut=21&reverse_cut=21")
        with quietly(), RigSession(setup, TerminalOperator(yes=True)) as session:
            session.load(None, STANDARD_SCHEME, setup.cameras)
            seen = RigScanner(session, setup.cameras.stickers(), STANDARD_SCHEME).check(State.solved()).scan
        counts.update(right=seen.sure and seen.state == cube, solved=seen.sure and seen.state.is_solved)
    print(
        f"{len(states)} nearly solved cubes: {counts['right']} read right, {counts['solved']} called solved (target 0)"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (overlapped, plain, nearly_solved)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--cubes", type=int, default=100)
    parser.add_argument("--lamps", type=int, default=20)
    parser.add_argument("--cpu", action="store_true")
    asked = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for module in ("cubebot.app.rig.session", "cubebot.robot.connected") * asked.cpu:
        mock.patch(f"{module}.perf_counter", time.process_time).start()
    with tempfile.TemporaryDirectory() as os.environ["CUBEBOT_CONFIG"]:
        calibrated = calibrate(asked.lamps)
        for name in asked.parts:
            parts[name](random_states(asked.cubes), calibrated)
