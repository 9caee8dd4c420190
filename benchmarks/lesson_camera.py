"""A lesson before a rendered camera: python benchmarks/lesson_camera.py [VIEWS [VIDEOS]] (4 minutes).

First "I'm lost" from one corner view, and then videos of a part of a lesson with one wrong turn in it.
"""

import sys
from collections import Counter
from random import Random
from statistics import median

import numpy as np
from beginner import slipped_cubes

from cubebot.app.guide.followed_guide import FollowedGuide
from cubebot.app.guide.guide import Guide
from cubebot.cube import MOVES, State
from cubebot.cube.geometry import OPPOSITE, orientations
from cubebot.solver.beginner import teach
from cubebot.vision.rendered import SOLVE_RATE, STYLES, RenderedCamera, corner_poses, random_fingertips, render_solve

FRAME = (480, 360)
VIEW_FRAMES = 8  # half a second
TURNS, WRONG_AT = 12, 5


def scene(seed, size):
    rng = Random(seed)
    camera = RenderedCamera(seed, style=STYLES[seed % len(STYLES)], frame=FRAME)
    return rng, camera, Guide.of(teach(State.random(rng, size)))


def is_at(followed, cube):
    believed = followed.guide.states[followed.made].apply(filter(None, [followed.halfway]))
    ways = orientations(2) if cube.size == 2 else [range(54)]
    return any("".join(cube.facelets[source] for source in way) == believed.facelets for way in ways)


def rescue(seed, size):
    """Any corner is shown, in fingers that hide some stickers. If that is not enough, then the opposite one."""
    (rng, camera, guide), poses = scene(seed, size), np.random.default_rng(seed)
    made = rng.randint(1, len(guide.turns))
    cube, followed = rng.choice(list(slipped_cubes(guide, made))), FollowedGuide(guide, made)
    for view, pose in enumerate(corner_poses(poses)):
        fingertips = random_fingertips(poses, pose)
        for frame in range(VIEW_FRAMES):
            followed.feed(camera.picture(cube, pose, held=True, fingertips=fingertips), view + frame / SOLVE_RATE)
            if followed.is_found:
                return ("found in one view", "found in two")[view] if is_at(followed, cube) else "WRONG"
    return "not found"


def follow(seed, size):
    """The seconds from the beginning of the wrong turn to each telling off, and whether the end is right."""
    rng, camera, guide = scene(seed, size)
    start = rng.randint(0, max(0, len(guide.turns) - TURNS))
    right = guide.moves[start : start + TURNS]
    axis = (right[WRONG_AT].face, OPPOSITE[right[WRONG_AT].face])  # on a 2x2, either of these may be the right turn
    wrong = rng.choice([move for move in MOVES if move.face not in axis and move.turns != 2])
    moves = [*right[:WRONG_AT], wrong, wrong.inverse(), *right[WRONG_AT:]]
    followed, told_off = FollowedGuide(guide, start), []
    for frame, picture in enumerate(render_solve(camera, guide.states[start], moves, seed=seed)):
        before = followed.guide
        followed.feed(picture, frame / SOLVE_RATE)
        if followed.guide is not before:
            told_off.append(frame / SOLVE_RATE - (1 + WRONG_AT))  # a second's rest, and then a turn a second
    return told_off, is_at(followed, guide.states[start].apply(moves))


def measure(size, views, videos):
    outcomes = Counter(rescue(seed, size) for seed in range(views))
    print(f"{size}x{size}, lost after one slip, {views} times:", ", ".join(f"{n} {how}" for how, n in outcomes.items()))
    runs = [follow(seed, size) for seed in range(videos)]
    delays = [min(soon) for times, _ in runs if (soon := [time for time in times if 0 <= time < 1.2])]
    print(f"  {videos} videos of {TURNS} turns and a wrong one: {sum(ends for _, ends in runs)} end at the true cube")
    print(f"  noticed before it was taken back: {len(delays)}, {median(delays or [0]):.1f} s after its start")
    print(f"  right turns called wrong: {sum(not 0 <= time < 2 for times, _ in runs for time in times)}")


if __name__ == "__main__":
    views, videos = map(int, [*sys.argv[1:], *["50", "6"][len(sys.argv) - 1 :]])
    for size in (3, 2):
        measure(size, views, videos)
