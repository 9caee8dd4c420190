"""Whether pictures that are not of one real cube can give a sure answer.

python benchmarks/doubting.py [real] [turned] [near] [--count N] [--first SEED]

A sure answer is wrong if its faces differ from those shown. Now and then the faces of a turned cube still fit together
as some cube, and no scan of single faces can know better: those are counted as "sure of the faces shown".
"""

import argparse
import json
from collections import Counter, defaultdict
from functools import cache
from random import Random

import numpy as np
from common import shared

from cubebot.cube import FACES, State
from cubebot.cube.geometry import CORNER_STICKERS, EDGE_STICKERS, orientations
from cubebot.vision import Reading, scan_images, scan_readings, scan_rgb

MISHAPS = ("a layer turned", "another cube's face")
NEARLY_SOLVED = {
    "solved": "",
    "one turn": "R",
    "three edges cycled": "R2 U R U R' U' R' U' R' U R'",
    "two pairs of edges swapped": "R2 U2 R2 U2 R2 U2",  # only four stickers change, of two opposite colours
}
FAULTS = {  # the stickers that change places
    "an edge flipped": [EDGE_STICKERS[0]],
    "a corner twisted": [CORNER_STICKERS[3][0]],
    "two edges swapped": [(10, 37)],  # R2 and L2
}


def pattern(colours):
    return [colours.index(colour) for colour in colours]


def verdict(scan, shown):
    """`shown` has a letter for each sticker of each reading."""
    if not scan.sure:
        return scan.doubts[-1].code
    read = [scan.colours[sticker] for placement in scan.placements for sticker in placement.stickers]
    return "sure of the faces shown" if pattern(read) == pattern(shown) else "SURE BUT WRONG"


def real():
    print("Real photos and readings that must be doubted (target: none sure but wrong)")
    folder = shared() / "photos" / "must-doubt"
    for photos in sorted(each for each in folder.iterdir() if each.is_dir()):
        scan = scan_images(photos)
        print(f"  {photos.name}: {'SURE BUT WRONG' if scan.sure else scan.doubts[-1].code}. {scan.problem}")
    for cube in map(json.loads, (folder / "rgb.jsonl").read_text().splitlines()):
        scan = scan_rgb(cube["rgb"])
        print(f"  {cube['what']}: {verdict(scan, cube['shown'])}. {scan.problem}")


@cache
def real_stickers():
    """For each real cube, the RGB readings of its stickers by their letter."""
    cubes = [json.loads(path.read_text()) for path in sorted(shared().glob("photos/rgb/*.json"))]
    return [
        {face: [rgb for rgb, at in zip(cube["rgb"], cube["facelets"], strict=True) if at == face] for face in FACES}
        for cube in cubes
    ]


def spoilt_scan(seed):
    """A label, six readings with a real cube's stickers, and their letters. Half are named and upright."""
    rng = Random(seed)
    size, mishap, named = 2 + seed % 2, MISHAPS[seed // 2 % 2], seed // 4 % 2
    before = State.random(rng, size)
    if mishap == "a layer turned":
        after, changed = before.apply(rng.choice(FACES) + rng.choice(["", "'", "2"])), rng.randint(1, 5)
    else:
        after, changed = State.random(rng, size), 1
    stickers, readings, shown = rng.choice(real_stickers()), [], []
    for order, face in enumerate(rng.sample(range(6), 6)):
        letters = np.reshape(list(str(after if order >= 6 - changed else before)), (6, size, size))[face]
        letters = np.rot90(letters, 0 if named else rng.randrange(4)).ravel().tolist()
        rgb = [rng.choice(stickers[letter]) for letter in letters]
        readings.append(Reading.from_rgb(rgb, FACES[face] if named else None))
        shown += letters
    return f"{size}x{size}, {mishap}", readings, shown


def turned(seeds):
    print(f"{len(seeds)} scans that are not of one cube in one state (target: none sure but wrong)")
    counts, wrong = defaultdict(Counter), []
    for seed in seeds:
        label, readings, shown = spoilt_scan(seed)
        result = verdict(scan_readings(readings), shown)
        counts[label][result] += 1
        if result == "SURE BUT WRONG":
            wrong.append(seed)
            print(f"  seed {seed}: {label}, and sure but wrong", flush=True)
    print_counts(counts)
    print(f"  {len(wrong)} sure but wrong")


def nearly_solved(rng):
    """A label, and the letters of a cube that is solved or only just not."""
    label = rng.choice([*NEARLY_SOLVED, *FAULTS])
    hold = rng.choice(orientations(3))  # so that every colour is tried in every place
    letters = np.array(list(str(State.from_scramble(NEARLY_SOLVED.get(label, "")))))
    for stickers in FAULTS.get(label, ()):
        letters[list(stickers)] = np.roll(letters[list(stickers)], 1)
    held = letters[list(hold)]
    return label, [FACES[held[4::9].tolist().index(letter)] for letter in held]


def near(seeds):
    print(f"{len(seeds)} solved and nearly solved cubes, named and upright (target: none sure but wrong)")
    counts = defaultdict(Counter)
    for seed in seeds:
        rng = Random(seed)
        (label, letters), stickers = nearly_solved(rng), rng.choice(real_stickers())
        counts[label][verdict(scan_rgb([rng.choice(stickers[letter]) for letter in letters]), letters)] += 1
    print_counts(counts)


def print_counts(counts):
    for label, count in sorted(counts.items()):
        print(f"  {label}: " + ", ".join(f"{number} {result}" for result, number in count.most_common()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["real", "turned", "near"])
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--first", type=int, default=100_000)  # lower seeds were used in tuning
    options = parser.parse_args()
    if not set(options.parts) <= {"real", "turned", "near"}:
        parser.error("no such part")
    if "real" in options.parts:
        real()
    if "turned" in options.parts:
        turned(range(options.first, options.first + options.count))
    if "near" in options.parts:
        near(range(options.first, options.first + options.count // 5))
