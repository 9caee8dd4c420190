"""Following turns, in rendered videos of solves with fingers in the way.

    python benchmarks/following.py [solves] [others] [slips] [speed] [real] [--count 40] [--first-seed 1000]

The follower was tuned on seeds below 1000.
"""

import argparse
import time
from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from common import shared

from cubebot.cube import MOVES, STANDARD_SCHEME, Move, Moves, State
from cubebot.cube.geometry import orientations
from cubebot.vision.following import TurnFollower, find_among
from cubebot.vision.live import FrameSource
from cubebot.vision.rendered import SOLVE_RATE, STYLES, RenderedCamera, corner_poses, random_fingertips, render_solve

FRAME = (400, 300)
TURNS = 20

# Model-labelled. The video shows 33 of this cube's stickers, and the rest are one of the legal ways to fill it in.
REAL_CUBE, REAL_TURNS = "FBFFUFRRFRURRRRUBBBFDDFDDRRLBBBDDBLDLLDLLFLUFULUUBULDU", "U' L' U' R' R' D L"


class Solve(NamedTuple):
    """One in five is of a 2x2, one in four is mirrored, and in every other one the whole cube is rotated twice."""

    seed: int
    state: State
    moves: Moves

    @classmethod
    def random(cls, seed, turns=TURNS):
        rng, moves = Random(seed), Moves()
        while len(moves) < turns:
            moves = (moves + [rng.choice(MOVES)]).simplified()  # noqa: RUF005
        return cls(seed, State.solved(2 if seed % 5 == 4 else 3).apply(moves.inverse()), moves)

    def camera(self, frame=(640, 480)):
        return RenderedCamera(self.seed, style=STYLES[self.seed % 3], frame=frame)

    def as_shown(self, picture):
        return picture[:, ::-1].copy() if self.seed % 4 == 2 else picture

    def frames(self, frame=FRAME, **options):
        camera = self.camera(frame)
        rotations = Random(self.seed).sample(range(TURNS), 2 * (self.seed % 2))
        for picture in render_solve(camera, self.state, self.moves, seed=self.seed, rotations=rotations, **options):
            yield self.as_shown(picture)


def same_cube(one, other):
    ways = orientations(one.size)
    return any("".join(one.facelets[source] for source in way) == other.facelets for way in ways)


def watched(solve, pictures):
    """What the follower says after each frame."""
    follower = TurnFollower(solve.state, STANDARD_SCHEME)
    return [follower.feed(picture, count / SOLVE_RATE) for count, picture in enumerate(pictures)]


def outcome(solve, told):
    """How the solve ended, and what was said of cubes that it did not pass through."""
    passed = [solve.state.apply(solve.moves[:made]) for made in range(len(solve.moves) + 1)]
    halfway = [
        cube.apply([Move(move.face, turns)])
        for cube, move in zip(passed, solve.moves, strict=False)
        for turns in (1, 3)
        if move.turns == 2
    ]
    reported = {now.state for now in told if now.state}
    wrong_cubes = {state for state in reported if not any(same_cube(state, cube) for cube in passed + halfway)}
    wrong_reports = [now for now in told if now.state in wrong_cubes]
    last = told[-1]
    if last.status == "following" and not same_cube(last.state, passed[-1]):
        return "WRONG", wrong_reports
    return "followed" if last.candidates else "lost", wrong_reports


def solves(seeds, **options):
    """Each is judged by what is said after its last frame."""
    ends, strayed, wrongly_sure = defaultdict(list), [], []
    for solve in map(Solve.random, seeds):
        end, wrong_reports = outcome(solve, watched(solve, solve.frames(**options)))
        ends[end].append(solve.seed)
        strayed += [solve.seed] * bool(wrong_reports)
        wrongly_sure += [solve.seed] * any(now.sure for now in wrong_reports)
    print(f"{len(ends['followed'])} of {len(seeds)} solves followed to the end (target 95%). Lost: {ends['lost']}")
    print(f"Ended on a wrong cube: {ends['WRONG']} (target none). Reported a wrong one on the way: {strayed}")
    print(f"Sure of a wrong one on the way: {wrongly_sure} (target none)")


def others(seeds):
    """The follower is told of one 2x2, and shown a solve of another. With so few stickers, the two may look alike."""
    found, sure = [], []
    for seed in seeds:
        seed_of_a_2x2 = 5 * seed + 4
        shown, known = Solve.random(seed_of_a_2x2), Solve.random(500_000 + seed_of_a_2x2)
        told = watched(known, shown.frames())
        found += [seed] * any(now.status == "following" for now in told)
        sure += [seed] * any(now.sure for now in told)
    print(f"Of {len(seeds)} videos of another 2x2, taken for the known one at some moment: {found}. Sure: {sure}")


def slips(seeds):
    """One corner view with fingers, five times for each seed, among all cubes that one slip in five turns leaves."""
    ends = Counter()
    for seed in range(5 * seeds.start, 5 * seeds.stop):
        solve, rng = Solve.random(seed), np.random.default_rng(seed)
        planned = solve.moves[:12]
        slipped = [
            [solve.state.apply([*planned[:at], *instead, *planned[at + 1 :]]) for instead in kind]
            for at in range(len(planned) - 5, len(planned))
            for kind in ([[]], [[planned[at]] * 2], [[move] for move in MOVES if move != planned[at]])
        ]
        true = Random(seed).choice(slipped[rng.integers(len(slipped))])
        pose = corner_poses(rng)[0]
        picture = solve.camera().picture(true, pose, held=True, fingertips=random_fingertips(rng, pose))
        cubes = [solve.state.apply(planned), *(cube for kind in slipped for cube in kind)]
        found = find_among(solve.as_shown(picture), cubes, STANDARD_SCHEME)
        is_true = [same_cube(cube, true) for cube in found]
        end = "none" if not found else "found" if all(is_true) else "among several" if any(is_true) else "WRONG"
        ends[f"{true.size}x{true.size} {end}"] += 1
    print(f"One view after a slip: {dict(sorted(ends.items()))}")


def speed(seeds):
    solve = Solve.random(seeds[0], turns=6)
    pictures = list(solve.frames((1280, 720), rate=30))
    follower, start = TurnFollower(solve.state, STANDARD_SCHEME), time.process_time()
    for count, picture in enumerate(pictures):
        follower.feed(picture, count / 30)
    print(f"1280x720: {len(pictures) / (time.process_time() - start):.0f} frames a second on one core (target 30)")


def real(_):
    """One face is towards the camera, and thumbs often cover half of it."""
    follower, turns, statuses = TurnFollower(State(REAL_CUBE)), Moves(), Counter()
    with FrameSource(str(shared() / "photos/videos/turning-with-fingers.mp4")) as frames:
        for picture, seconds in frames:
            now = follower.feed(picture, seconds)
            turns += now.turns
            statuses[now.status] += 1
    print(f"A real video of {REAL_TURNS}: saw {turns}. Frames: {dict(statuses)}. Sure at the end: {now.sure}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (solves, others, slips, speed, real)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=parts)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    for name in arguments.parts:
        parts[name](range(arguments.first_seed, arguments.first_seed + arguments.count))
