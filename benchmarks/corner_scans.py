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
from legal_cubes import HIDDEN, count_legal_cubes
from scanning import outcome, row, same_cube, table
from wrapped import wrapped_cubes

from cubebot.cube import FACES, State
from cubebot.cube.geometry import NORMALS
from cubebot.vision import Face, scan_images
from cubebot.vision.rendered import STYLES, RenderedCamera, corner_poses, random_fingertips

RENDERED_CUBES = 150
COVERED = 0.75  # a sticker counts as hidden if fingers cover more of it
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
    """Each comes with its cube's letters, and again with HIDDEN for those that a finger covers."""
    for seed in range(first, first + RENDERED_CUBES):
        state, style, rng = State.random(Random(seed)), STYLES[seed % 3], np.random.default_rng(seed)
        camera, twin = RenderedCamera(seed, style=style), RenderedCamera(seed, style=style)  # with the same noise
        pictures, visible = [], np.array(list(str(state)))
        for pose in corner_poses(rng):
            light, fingertips = camera.light.drifted(rng), random_fingertips(rng, pose)
            pictures.append(camera.picture(state, pose, light=light, held=True, fingertips=fingertips))
            fingers = cv2.absdiff(pictures[-1], twin.picture(state, pose, light=light, held=True)).max(axis=2) > 2
            visible[covered_stickers(camera, pose, fingers)] = HIDDEN
        yield f"{style}-{seed}", pictures, str(state), "".join(visible)


def covered_stickers(camera, pose, fingers):
    """Whether each sticker of the net lies under this mask, going by where the renderer put it."""
    covered = np.zeros((6, 9), bool)
    for index, face in enumerate(FACES):
        if pose.eye @ NORMALS[face] > 1:
            flat = Face(3, camera.outline(pose, face)).flatten(fingers.astype(np.float32), 30)
            covered[index] = flat.reshape(3, 10, 3, 10)[:, 1:-1, :, 1:-1].mean(axis=(1, 3)).ravel() > COVERED
    return covered.ravel()


def rendered(first):
    outcomes, decidable = {}, {}
    for name, pictures, state, visible in rendered_pairs(first):
        outcomes[name] = outcome(partial(scan_images, pictures), state)
        if count_legal_cubes(visible) == 1:
            decidable[name] = outcomes[name]
    table("Rendered cubes, from two corners, with fingertips on the stickers (target: 98% right)", outcomes)
    row("only one cube fits", decidable)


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
