"""Fitting the whole cube. Usage: python benchmarks/corners.py [photos] [drawing] [views] [tracking], or all.

`photos` also draws its grids, in a temporary folder, as those photos have no labels but the number of faces.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from common import shared
from faces import photos, sticker_miss
from wrapped import wrapped_cubes

from cubebot.cube import FACES
from cubebot.cube.geometry import NORMALS
from cubebot.vision import Face, find_faces, load_image
from cubebot.vision.pose import find_cube
from cubebot.vision.rendered import RenderedCamera, corner_poses, random_fingertips, tumbling_poses

HAND_HELD = ("cubecv-hand", "lazycube-hand")  # every picture of these shows three faces, some of them as slivers
RIGHT_MISS = 0.2  # sticker widths
PLAINLY_IN_VIEW = 0.35  # the cosine of 70 degrees
SCREEN_COLOURS = [(0, 0, 255), (0, 165, 255), (0, 255, 255), (0, 255, 0), (255, 0, 0), (255, 255, 255)]
STYLES = ("black", "white", "stickerless")


def real_photos():
    drawn, counts = Path(tempfile.mkdtemp(prefix="cubebot-corners-")), {}
    for folder in sorted((shared() / "photos" / "corners").iterdir()):
        counts[folder.name] = Counter()
        for path in sorted(folder.glob("*.jpg")):
            image = load_image(path)
            faces = find_faces(image)
            counts[folder.name][len(faces)] += 1
            for face in faces:
                cv2.polylines(image, [face.corners.astype(np.int32)], True, (255, 0, 255), 2)
                for centre in face.centres.astype(int).tolist():
                    cv2.circle(image, centre, 4, (0, 0, 0), -1)
            cv2.imwrite(str(drawn / f"{folder.name}-{path.stem}.png"), image)
        print(f"{folder.name:24}", ", ".join(f"{n} with {faces}" for faces, n in sorted(counts[folder.name].items())))
    held = sum((counts[name] for name in HAND_HELD), Counter())
    print(f"Hand-held, three faces found: {held[3]} of {held.total()} (target 85%). The grids are in {drawn}.")

    face_on = [(photo, find_faces(load_image(photo.path))) for photo in photos()]
    right = sum(len(faces) <= 1 and (faces[0].size if faces else None) == photo.size for photo, faces in face_on)
    print(f"Photos of one face or of none, with just that found: {right} of {len(face_on)}")


def beside_a_drawing():
    """Each set's front face, with a grid beside it such as other scanners draw. Every other one is blurred."""
    paths, found = sorted((shared() / "photos" / "sets").glob("*/F.jpg")), 0
    for seed, path in enumerate(paths):
        photo, rng, cell = load_image(path), np.random.default_rng(seed), (30, 45, 70)[seed % 3]
        photo = cv2.resize(photo, (photo.shape[1] * 480 // photo.shape[0], 480), interpolation=cv2.INTER_AREA)
        panel = np.zeros((480, 3 * cell + 40, 3), np.uint8)
        for row, column in np.ndindex(3, 3):
            top, left = 22 + row * cell, 22 + column * cell
            panel[top : top + cell - 4, left : left + cell - 4] = rng.choice(SCREEN_COLOURS)
        faces = find_faces(np.hstack([cv2.GaussianBlur(panel, (0, 0), 1) if seed % 2 else panel, photo]))
        found += bool(faces) and faces[0].centres[:, 0].min() > panel.shape[1]
    print(f"The real cube is preferred to a grid drawn beside it in {found} of {len(paths)}")


def true_sides(faces, scene, pose, size):
    """For each face that was found, the name of the true one that it lies on, or None."""
    in_view = [name for name in FACES if pose.eye @ NORMALS[name] > 1]
    names = []
    for face in faces:
        misses = {name: sticker_miss(face, Face(size, scene.outline(pose, name))) for name in in_view}
        nearest = min(misses, key=misses.get)
        names.append(nearest if misses[nearest] < RIGHT_MISS else None)
    return names


def plainly_in_view(pose):
    to_lens = {name: pose.eye - NORMALS[name] for name in FACES}
    return {name for name, way in to_lens.items() if way @ NORMALS[name] > PLAINLY_IN_VIEW * np.linalg.norm(way)}


def rendered_cubes(count, frame=(640, 480)):
    for seed in range(count):
        rng, size = np.random.default_rng([seed, 7]), 2 if seed % 5 == 4 else 3
        letters = rng.choice(list(FACES), 6 * size * size) if seed % 7 else np.repeat(list(FACES), size * size)
        yield RenderedCamera(200_000 + seed, style=STYLES[seed % 3], frame=frame), "".join(letters), size, rng


def corner_pictures():
    for seed, cube in enumerate(wrapped_cubes()):
        for pose in corner_poses(np.random.default_rng(seed)):
            yield "wrapped", cube.picture(pose, seed), cube, pose, cube.size
    for camera, letters, size, rng in rendered_cubes(90):
        for pose in corner_poses(rng):
            picture = camera.picture(letters, pose, held=True, fingertips=random_fingertips(rng, pose))
            yield f"rendered {camera.plastic.style}", picture, camera, pose, size


def corner_views():
    tried, whole, false, times = Counter(), Counter(), Counter(), []
    for kind, picture, scene, pose, size in corner_pictures():
        start = time.process_time()
        faces = find_faces(picture)
        times.append(time.process_time() - start)
        names = true_sides(faces, scene, pose, size)
        tried[kind] += 1
        whole[kind] += plainly_in_view(pose) <= set(names)
        false[kind] += None in names
    for kind in tried:
        print(f"{kind:24} every face found in {whole[kind]} of {tried[kind]}, a misplaced grid in {false[kind]}")
    print(f"A corner view takes a median {1000 * np.median(times):.0f} ms.")


def tracking(every=3):
    frames, times, unbroken, cubes = Counter(), [], 0, wrapped_cubes((1280, 720))[::every]
    for seed, wrapped in enumerate(cubes):
        cube, names, starts = None, {}, 0
        for pose, picture in zip(tumbling_poses(np.random.default_rng(seed)), wrapped.tumble(seed), strict=True):
            start = time.process_time()
            cube = find_cube(picture, near=cube)
            times.append(time.process_time() - start)
            faces = cube.faces if cube else ()
            if cube and not cube.tracked:
                names, starts = {}, starts + 1
            true = true_sides(faces, wrapped, pose, wrapped.size)
            pairs = [(face.side, name) for face, name in zip(faces, true, strict=True) if name]
            frames["in all"] += 1
            frames["with every face found"] += plainly_in_view(pose) <= set(true)
            frames["with a misplaced grid"] += None in true
            frames["with a side's name changed"] += any(names.setdefault(side, name) != name for side, name in pairs)
        unbroken += starts == 1
    print(f"Tumbles tracked without a break: {unbroken} of {len(cubes)}")
    print("Frames:", ", ".join(f"{count} {what}" for what, count in frames.items()))
    print(f"A 1280x720 frame takes a mean {1000 * np.mean(times):.1f} ms, and a median {1000 * np.median(times):.1f}.")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {"photos": real_photos, "drawing": beside_a_drawing, "views": corner_views, "tracking": tracking}
    for part in sys.argv[1:] or parts:
        parts[part]()
