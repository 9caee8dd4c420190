"""The 4x4's solver, beside the kociemba package on a 3x3. Answers are replayed on the magiccube package.

    python benchmarks/revenge.py [default] [near] [longer] [tables]

All need a quiet machine but `near`. They take about 35, 15, 50 and 40 seconds. With no part, all run.
"""

import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import mean

import kociemba
import magiccube

from cubebot.cube import FACES, MOVES, Moves, State
from cubebot.cube.moves import WIDE_MOVES
from cubebot.solver import solve
from solver import command, report, timed


def checked(state, **options):
    """The length of its answer, and the seconds that it took."""
    answer, seconds = timed(solve, state, **options)
    colours = state.facelets.translate(str.maketrans(FACES, "WRGYOB"))
    cube = magiccube.Cube(4, "".join(colours[16 * FACES.index(face) :][:16] for face in "ULFRBD"))
    cube.rotate(str(answer))
    assert cube.is_done(), state
    return len(answer), seconds


def default():
    rng, ours, theirs = Random(2026), [], []
    checked(State.random(rng, 4))
    kociemba.solve(str(State.random(rng)))
    for _ in range(200):
        ours.append(checked(State.random(rng, 4)))
        theirs.append(timed(kociemba.solve, str(State.random(rng)))[1])
    lengths, seconds = zip(*ours, strict=True)
    report("Mean length of 200 random 4x4s", f"{mean(lengths):.2f}", "at most 44.0")
    report("The shortest and the longest", f"{min(lengths)}, {max(lengths)}")
    report("Mean ms, and the slowest", f"{1000 * mean(seconds):.0f}, {1000 * max(seconds):.0f}")
    report("kociemba's mean ms for a 3x3", f"{1000 * mean(theirs):.1f}")
    report("Our time against that", f"{mean(seconds) / mean(theirs):.1f}", "at most 12")


def near():
    rng = Random(2026)
    for length in (2, 4, 6, 8, 10):
        found = []
        for _ in range(20):
            moves = Moves()
            while len(moves) < length:
                moves = (moves + rng.choice(MOVES + WIDE_MOVES)).simplified()
            found.append(checked(State.solved(4).apply(moves))[0])
        report(f"Of 20 cubes {length} turns from solved, answered in as few", sum(each <= length for each in found))


def longer():
    cubes = [State.random(seed, 4) for seed in range(20)]
    for threads in (1, 2):
        lengths, seconds = zip(*(checked(cube, time=1, threads=threads) for cube in cubes), strict=True)
        report(
            f"Mean length after 1 s with {threads} thread(s)", f"{mean(lengths):.2f}", f"{max(seconds):.2f} s at most"
        )


def tables():
    with tempfile.TemporaryDirectory() as cache:
        first, _ = command("tables", "build", CUBEBOT_CACHE=cache)
        seconds, peak = command("tables", "build", "--size", 4, CUBEBOT_CACHE=cache)
        size = sum(path.stat().st_size for path in Path(cache).rglob("4x4-*.table"))
    report("The 4x4's tables in MB", f"{size / 1e6:.0f}", "at most 300")
    report("Seconds to build them and compile, after the 3x3's", f"{seconds:.0f} after {first:.0f}", "at most 90")
    report("Peak MB meanwhile", f"{peak:.0f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["default", "near", "longer", "tables"]:
        globals()[part]()
