"""How many 4x4s are read right, and how many wrong answers are called sure.

python benchmarks/big_scans.py [real] [rendered] [nearly_solved] [corners] [fingers] [turned] [live]
                               [--size 5] [--count 200] [--first SEED]
"""

import argparse
import json
from functools import partial
from random import Random

import cv2
import numpy as np
from common import shared
from live import scan_video, shown_by_hand
from scanning import covered, mirrored, outcome, rotated, row, shuffled, table, tinted

from cubebot.cube import FACES, State
from cubebot.cube.moves import MOVES, WIDE_MOVES
from cubebot.vision import load_image, render_faces, scan_images
from cubebot.vision.rendered import STYLES, RenderedCamera, corner_poses, random_fingertips, render_tumble, render_video


def real_cubes():
    truths = sorted(shared().glob("photos/4x4/*/truth.json"))
    return {path.parent: json.loads(path.read_text())["facelets"] for path in truths}


def photos_in(folder):
    return [load_image(folder / f"{face}.jpg") for face in FACES]


def real(_):
    cubes = real_cubes()
    named = {at.name: outcome(partial(scan_images, at), cube, held_as_given=True) for at, cube in cubes.items()}
    table("Real 4x4s (target: all right, four sure, none sure but wrong)", named)
    changes = {"in any order": [rotated, shuffled], "and disturbed": [covered, tinted, mirrored, rotated, shuffled]}
    for label, steps in changes.items():
        outcomes = {}
        for seed, (folder, cube) in enumerate(cubes.items()):
            photos, rng = photos_in(folder), np.random.default_rng(seed)
            for step in steps:
                photos = step(photos, rng)
            outcomes[folder.name] = outcome(partial(scan_images, photos), cube)
        row(label, outcomes)


def random_cubes(options, share=1):
    for seed in range(options.first, options.first + round(share * options.count)):
        yield seed, State.random(Random(seed), options.size), STYLES[seed % 3], np.random.default_rng(seed)


def rendered(options):
    outcomes = {}
    for seed, state, style, rng in random_cubes(options):
        photos = shuffled(rotated(render_faces(state, seed=seed, style=style), rng), rng)
        outcomes[f"{style}-{seed}"] = outcome(partial(scan_images, photos), str(state))
    table("Rendered cubes, in any order and rotation (target: 97% right, none sure but wrong)", outcomes)


def nearly_solved(options):
    outcomes = {}
    for seed, _, style, rng in random_cubes(options, share=0.2):
        turns = seed % 4
        state = State.solved(options.size).apply(Random(seed).choices(MOVES + WIDE_MOVES, k=turns))
        photos = shuffled(rotated(render_faces(state, seed=seed, style=style), rng), rng)
        outcomes[f"{turns} turns-{seed}"] = outcome(partial(scan_images, photos), str(state))
    table("Rendered cubes that are nearly solved, in any order and rotation (target: none sure but wrong)", outcomes)


def corners(options):
    table("Rendered cubes, from two corners (target: none sure but wrong)", from_two_corners(options, fingers=False))


def fingers(options):
    """Nothing but a count tells a hidden centre's colour. So two under fingers leave a doubt, as they should."""
    table("The same, with fingertips on the stickers (target: none sure but wrong)", from_two_corners(options, True))


def from_two_corners(options, fingers):
    outcomes = {}
    for seed, state, style, rng in random_cubes(options, share=0.25):
        camera = RenderedCamera(seed, style=style)
        pictures = []
        for pose in corner_poses(rng):
            fingertips = random_fingertips(rng, pose) if fingers else ()
            pictures.append(
                camera.picture(state, pose, light=camera.light.drifted(rng), held=True, fingertips=fingertips)
            )
        outcomes[f"{style}-{seed}"] = outcome(partial(scan_images, pictures), str(state))
    return outcomes


def turned(options):
    """A sure answer is right only if it is the cube as it was before the turn, or after it."""
    outcomes = {}
    for seed, state, style, rng in random_cubes(options, share=0.25):
        later = state.apply(Random(seed).choice(MOVES + WIDE_MOVES))
        before, after = (render_faces(each, seed=seed, style=style) for each in (state, later))
        photos = [(before if at < 1 + seed % 5 else after)[face] for at, face in enumerate(rng.permutation(6))]
        scan = scan_images(rotated(photos, rng))
        either = {outcome(lambda scan=scan: scan, str(each)) for each in (state, later)}
        outcomes[seed] = "doubted" if not scan.sure else "sure" if "sure" in either else "SURE BUT WRONG"
    print("A layer turned between two photos (target: none sure but wrong)")
    print(" ", ", ".join(f"{[*outcomes.values()].count(how)} {how}" for how in ("doubted", "sure", "SURE BUT WRONG")))


def live(options):
    def watched(video, truth):
        scan = scan_video(video)
        return outcome(lambda: scan, str(truth)) if scan else "wrong"

    print("The live scan (target: none sure but wrong)")
    rng, by_faces, tumbling = np.random.default_rng(0), {}, {}
    row("real photos, by hand", {at: watched(shown_by_hand(photos_in(at), rng), it) for at, it in real_cubes().items()})
    for seed, state, style, rng in random_cubes(options, share=0.03):
        camera = RenderedCamera(seed, style=style)
        by_faces[seed] = watched(
            render_video(camera, state, seed=seed, faces=rng.permutation([*FACES]).tolist()), state
        )
        tumbling[seed] = watched(render_tumble(camera, state, seed=seed, seconds=12), state)
    row("face by face", by_faces)
    row("tumbling, in fingers", tumbling)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (real, rendered, nearly_solved, corners, fingers, turned, live)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--size", type=int, default=4)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first", type=int, default=100_000)  # lower seeds were used in tuning
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error("no such part")
    for name in options.parts:
        parts[name](options)
