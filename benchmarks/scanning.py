"""How many cubes are read right, and how many wrong answers are called sure.

python benchmarks/scanning.py [sets] [rgb] [disturbed] [impossible] [palette] [rendered] [fresh] [speed] [--licensed]

Sources with no licence were held out while the model was tuned, and are totalled apart; --licensed skips them.
`fresh` is `rendered` on seeds that are kept out of all tuning, and runs only when asked for.
"""

import json
import statistics
import sys
import time
from collections import Counter, defaultdict
from functools import cache, partial
from random import Random

import cv2
import numpy as np
from common import shared

from cubebot.cube import FACES, State
from cubebot.cube.geometry import SIZES, orientations
from cubebot.support import InputError
from cubebot.vision import find_face, learn_palette, load_image, render_faces, scan_images, scan_readings, scan_rgb
from cubebot.vision.rendered import STYLES

COVERS = ((140, 170, 225), (70, 100, 150), (128, 128, 128), (20, 20, 20), (255, 255, 255))  # skins, grey, black, glare


def same_cube(state, facelets, held_as_given=False):
    """Whether two cubes are the same, whatever their colours are called and, unless told, however they are held."""

    def pattern(letters):
        return [letters.index(letter) for letter in letters]

    if state is None or len(str(state)) != len(facelets):
        return False
    holds = orientations(SIZES[len(facelets)])[: 1 if held_as_given else 24]
    return any(pattern([str(state)[at] for at in hold]) == pattern(facelets) for hold in holds)


def outcome(read, facelets, held_as_given=False):
    try:
        scan = read()
    except InputError:
        return "wrong"
    right = same_cube(scan.state, facelets, held_as_given)
    if scan.sure:
        return "sure" if right else "SURE BUT WRONG"
    if not scan.retake and any(same_cube(each, facelets, held_as_given) for each in scan.candidates):
        return "tie"
    return "right" if right else "wrong"


def row(label, outcomes):
    count = Counter(outcomes.values())
    print(
        f"  {label:22}{len(outcomes):5} cubes{count['sure'] + count['right']:5} right{count['sure']:5} sure"
        f"{count['tie']:4} true ties{count['SURE BUT WRONG']:4} sure but wrong"
    )


def table(title, outcomes, held_out=()):
    print(title)
    sources = defaultdict(dict)
    for name, result in outcomes.items():
        sources[source_of(name)][name] = result
    for source, results in sources.items():
        row(source + " *" * (next(iter(results)) in held_out), results)
    if held_out:
        row("tuned on", {name: result for name, result in outcomes.items() if name not in held_out})
        row("* held out", {name: outcomes[name] for name in held_out})
    row("all", outcomes)
    print("  the rest:", ", ".join(f"{name} ({how})" for name, how in outcomes.items() if how != "sure") or "-")


def source_of(name):
    return name.split("-")[0]


@cache
def photo_sets():
    truths = {path.parent: json.loads(path.read_text()) for path in sorted(shared().glob("photos/sets/*/truth.json"))}
    return {
        at: truth for at, truth in truths.items() if "--licensed" not in sys.argv or truth["licence"] != "no licence"
    }


def held_out():
    return [folder.name for folder, truth in photo_sets().items() if truth["licence"] == "no licence"]


@cache
def scan_of(folder):
    return scan_images(folder)


@cache
def as_given():
    return {
        folder.name: outcome(partial(scan_of, folder), truth["facelets"], held_as_given=True)
        for folder, truth in photo_sets().items()
    }


def sets():
    table("Photo sets (target: 44 of 46 right, 41 sure, none sure but wrong)", as_given(), held_out())


def rgb():
    cubes = {path.stem: json.loads(path.read_text()) for path in sorted(shared().glob("photos/rgb/*.json"))}
    outcomes = {
        name: outcome(partial(scan_rgb, cube["rgb"]), cube["facelets"], held_as_given=True)
        for name, cube in cubes.items()
    }
    table("RGB readings (target: 44 of 46 right, none sure but wrong)", outcomes)


def shuffled(photos, rng):
    return [photos[at] for at in rng.permutation(6)]


def rotated(photos, rng):
    return [np.rot90(photo, rng.integers(4)) for photo in photos]


def mirrored(photos, rng):
    return [photo[:, ::-1] for photo in photos]


def tinted(photos, rng):
    return [cv2.transform(photo, np.diag(rng.uniform(0.8, 1.2, 3))) for photo in photos]


def covered(photos, rng):
    photos, at = list(photos), rng.integers(6)
    if face := find_face(photos[at]):
        radius = 0.45 * np.linalg.norm(face.centres[1] - face.centres[0])
        centre, colour = face.centres[rng.integers(face.size**2)], COVERS[rng.integers(len(COVERS))]
        photos[at] = cv2.circle(photos[at].copy(), centre.astype(int).tolist(), int(radius), colour, -1)
    return photos


def disturbed():
    changes = {"renamed": []} | {change.__name__: [change] for change in (shuffled, rotated, mirrored, tinted, covered)}
    changes["all at once"] = [covered, tinted, mirrored, rotated, shuffled]
    outcomes = defaultdict(dict)
    for seed, (folder, truth) in enumerate(photo_sets().items()):
        originals = [load_image(next(folder.glob(f"{face}.*"))) for face in FACES]
        for label, steps in changes.items():
            photos, rng = originals, np.random.default_rng([seed, len(label)])
            for step in steps:
                photos = step(photos, rng)
            outcomes[label][folder.name] = outcome(partial(scan_images, photos), truth["facelets"])
    print("Disturbed photo sets, all without their names (target: each change loses at most 2, none sure but wrong)")
    for label, results in outcomes.items():
        row(label, results)
        if held_out():
            row("  held out", {name: results[name] for name in held_out()})
        failed = [name for name, result in results.items() if result in ("wrong", "SURE BUT WRONG")]
        print("    lost:", ", ".join(name for name in failed if as_given()[name] in ("sure", "right")) or "none")


def impossible():
    print("Impossible cubes (target: a twisted corner)")
    for folder in sorted(shared().glob("photos/unsolvable/*/")):
        scan = scan_images(folder)
        print(f"  {folder.name}: state {scan.state}. {scan.problem}")


def palette():
    """Each source's first sure set teaches a palette, to its other sets and to those first sets of the others."""
    ranks = ["SURE BUT WRONG", "wrong", "right", "tie", "sure"]
    firsts = {source_of(folder.name): folder for folder in reversed(photo_sets()) if scan_of(folder).sure}
    counts = defaultdict(Counter)
    for source, teacher in firsts.items():
        learnt = learn_palette(scan_of(teacher))
        for folder, truth in photo_sets().items():
            if folder != teacher and ((own := source_of(folder.name) == source) or folder in firsts.values()):
                read = partial(scan_readings, scan_of(folder).readings, palette=learnt)
                after = outcome(read, truth["facelets"], held_as_given=True)
                change = ranks.index(after) - ranks.index(as_given()[folder.name])
                tally = counts[source if own else "another source's"]
                tally.update(scans=1, better=change > 0, worse=change < 0, wrong=after == ranks[0])
    print("With a learnt palette (target: none worse within a source, none sure but wrong)")
    for source, tally in sorted(counts.items()):
        print(f"  {source:22}{tally['scans']:5} scans{tally['better']:4} better{tally['worse']:4} worse", end="")
        print(f"{tally['wrong']:4} sure but wrong")


def rendered(first=0):
    outcomes = {}
    for seed in range(first, first + 500):
        state, style, rng = State.random(Random(seed)), STYLES[seed % 3], np.random.default_rng(seed)
        photos = shuffled(rotated(render_faces(state, seed=seed, style=style), rng), rng)
        outcomes[f"{style}-{seed}"] = outcome(partial(scan_images, photos), str(state))
    table("Rendered cubes, in any order and rotation (target: 99% right, none sure but wrong)", outcomes)


def fresh():
    rendered(700_000)


def speed():
    print("Judging the colours of six faces (timed)")
    for size in (3, 2):
        seconds = []
        for seed in range(20):
            scan = scan_images(render_faces(State.random(Random(seed), size), seed=seed))
            start = time.perf_counter()
            scan_readings(scan.readings)
            seconds.append(time.perf_counter() - start)
        print(f"  {size}x{size}: median {statistics.median(seconds) * 1000:.0f} ms, most {max(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (sets, rgb, disturbed, impossible, palette, rendered, fresh, speed)}
    for name in [word for word in sys.argv[1:] if word != "--licensed"] or [name for name in parts if name != "fresh"]:
        if name not in parts:
            sys.exit(__doc__)
        parts[name]()
