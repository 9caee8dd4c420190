"""Four seconds of tumbling that never rests or faces the camera.

python benchmarks/tumbling.py [wrapped] [rendered] [--videos FOLDER]

Sources with no licence were held out while the live scan was tuned, and are totalled apart. So were these seeds of
rendered cubes. `--videos` keeps the videos, to be looked at, and uses any that are already there.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import cv2
from live import outcome, write_video
from wrapped import wrapped_cubes

from cubebot.cube import State
from cubebot.vision.live import FrameSource, LiveScan
from cubebot.vision.rendered import STYLES, RenderedCamera, render_tumble

FRESH_SEEDS = range(1000, 1044)


def wrapped():
    for seed, cube in enumerate(wrapped_cubes()):
        yield "licensed" if cube.licensed else "held out", cube.name, cube.tumble(seed), cube.facelets


def rendered(seeds=FRESH_SEEDS):
    """With a hand behind the cube, and fingertips on it. Every fifth is a 2x2."""
    for seed in seeds:
        style, state = STYLES[seed % 3], State.random(random.Random(seed), 2 if seed % 5 == 4 else 3)
        yield style, f"seed-{seed}", render_tumble(RenderedCamera(seed, style=style), state, seed=seed), state


def scan_file(path):
    live = LiveScan()
    with FrameSource(str(path)) as frames:
        for picture, seconds in frames:
            if live.feed(picture, seconds).done:
                break
    live.catch_up()
    return live.scan


def measure(tumbles, folder, target):
    tallies = defaultdict(Counter)
    for kind, name, pictures, truth in tumbles:
        if not (path := folder / f"{name}.mp4").exists():
            write_video(path, pictures)
        scan = scan_file(path)
        result = outcome(scan, truth)
        tallies[kind][result] += 1
        if result != "right and sure":
            print(f"  {name}: {result}. {scan.problem if scan else ''}", flush=True)
    for kind, tally in {**tallies, f"all (target {target:.0%})": sum(tallies.values(), Counter())}.items():
        right = tally["right and sure"] + tally["right, in doubt"]
        print(f"{kind:18}{right:3} of {tally.total()} right ({right / tally.total():.0%})", end=", ")
        print(f"{tally['right and sure']} of them sure; {tally['WRONG AND SURE']} wrong and sure (target 0)")


if __name__ == "__main__":
    parts = {"wrapped": (wrapped, 0.85), "rendered": (rendered, 0.98)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--videos", type=Path)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts or parts:
            tumbles, target = parts[part]
            measure(tumbles(), options.videos or Path(scratch), target)
