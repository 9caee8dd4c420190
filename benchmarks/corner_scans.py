"""How many cubes are read right from pictures that show several faces, and how many wrong answers are called sure.

python benchmarks/corner_scans.py [real] [wrapped] [rendered] [--first SEED]

Sources with no licence were held out while the model was tuned, and are totalled apart.
"""

import argparse
import json
from functools import partial
from random import Random

import cv2
import numpy as np
from common import shared
from scanning import outcome, same_cube, table
from wrapped import wrapped_cubes

from cubebot.cube import State
from cubebot.vision import scan_images
from cubebot.vision.rendered import STYLES, RenderedCamera, corner_poses, random_fingertips

RENDERED_CUBES = 150
WRAPPED_PAIRS = 2  # of views, for each real cube


def real_cubes():
    """Each folder that shows a whole cube, with the states that it may be."""
    for path in sorted([*shared().glob("photos/corners/*/truth.json"), *shared().glob("photos/hard/*/truth.json")]):
        truth = json.loads(path.read_text())
        if states := truth.get("candidates") or [truth["facelets"]] * bool(truth["facelets"]):
            yield path.parent, states


def real(_):
    print("Real photos (target: all right, cola-2 without a tie, two of hard/ sure, none sure but wrong)")
    for folder, states in real_cubes():
        scan = scan_images(folder)
        right = any(same_cube(scan.state, state) for state in states)
        verdict = ("sure" if right else "SURE BUT WRONG") if scan.sure else "right" if right else "wrong"
        print(f"  {folder.parent.name}/{folder.name}: {verdict}. {scan.problem}")


def wrapped_pairs(first):
    for number, cube in enumerate(wrapped_cubes()):
        for pair in range(WRAPPED_PAIRS):
            seed = first + WRAPPED_PAIRS * number + pair
            pictures = [cube.picture(pose, seed) for pose in corner_poses(np.random.default_rng(seed))]
            yield f"{cube.name}/{pair}", pictures, cube


def wrapped(first):
    outcomes, held_out = {}, []
    for name, pictures, cube in wrapped_pairs(first):
        outcomes[name] = outcome(partial(scan_images, pictures), cube.facelets)
        held_out += [name] * (not cube.licensed)
    table("Real faces wrapped round a cube, from two corners (target: 93% right, 85% sure)", outcomes, held_out)


def rendered_pairs(first):
    for seed in range(first, first + RENDERED_CUBES):
        state, style, rng = State.random(Random(seed)), STYLES[seed % 3], np.random.default_rng(seed)
        camera = RenderedCamera(seed, style=style)
        pictures = [
            camera.picture(
                state, pose, light=camera.light.drifted(rng), held=True, fingertips=random_fingertips(rng, pose)
            )
            for pose in corner_poses(rng)
        ]
        yield f"{style}-{seed}", pictures, str(state)


def rendered(first):
    outcomes = {name: outcome(partial(scan_images, pictures), state) for name, pictures, state in rendered_pairs(first)}
    table("Rendered cubes, from two corners, with fingertips on the stickers (target: 98% right)", outcomes)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (real, wrapped, rendered)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--first", type=int, default=100_000)  # lower seeds were used in tuning
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error("no such part")
    for name in options.parts:
        parts[name](options.first)
