"""The live scan: python benchmarks/live.py [sets] [rendered] [clips] [memory] [speed]. Only `speed` is timed.

Every video is written to a file and read back as `cubebot scan` reads it. `clips` saves the frames that it
captures in the temporary folder, to be looked at.
"""

import itertools
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from common import shared
from scanning import same_cube

from cubebot.app.window.picture import Layout, paint
from cubebot.cube import FACES, State
from cubebot.vision import load_image, scan_images
from cubebot.vision.albums import image_paths
from cubebot.vision.drawing import INK, draw_grid
from cubebot.vision.live import FrameSource, LiveScan
from cubebot.vision.rendered import STYLES, VIDEO_RATE, RenderedCamera, render_tumble, render_video


def write_video(path, pictures):
    writer = None
    for picture in pictures:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), VIDEO_RATE, picture.shape[1::-1])
        writer.write(picture)
    writer.release()


def replay(pictures, repeats=1):
    """Through a file. A transport stream is made longer by repeating its bytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("video.mp4" if repeats == 1 else "video.ts")
        write_video(path, pictures)
        once = path.read_bytes()
        with path.open("ab") as file:
            file.writelines([once] * (repeats - 1))
        with FrameSource(str(path)) as frames:
            yield from frames


def scan_video(pictures):
    live = LiveScan()
    for picture, seconds in replay(pictures):
        if live.feed(picture, seconds).done:
            break
    live.catch_up()
    return live.scan


def outcome(scan, truth):
    if scan and same_cube(scan.state, str(truth)):
        return "right and sure" if scan.sure else "right, in doubt"
    return "WRONG AND SURE" if scan and scan.sure else "not read"


def shown_by_hand(photos, rng):
    """Each photo for a second, any way up, two of them twice, with shake, noise, drift and blur between them."""
    order = [*rng.permutation(6)]
    for face in rng.choice(order[:4], 2, replace=False):
        order.insert(rng.integers(order.index(face) + 1, len(order)), face)
    grain = rng.normal(0, 4, (672, 672, 3)).astype(np.float32)
    pace, phase = rng.uniform(0.1, 0.4, 4), rng.uniform(0, 7, 4)
    clock = itertools.count()
    for face in order:
        photo = np.ascontiguousarray(np.rot90(photos[face], rng.integers(4)))
        scale = 640 / max(photo.shape)
        photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        middle = np.array(photo.shape[1::-1]) / 2
        for away in (4, 3, 2, 1, *[0] * VIDEO_RATE, -1, -2, -3, -4):
            wave = np.sin(pace * (1, 1, 1, 0.3) * next(clock) + phase)
            move = cv2.getRotationMatrix2D(middle.tolist(), 1.5 * wave[0] + 5 * away, 1)
            move[:, 2] += 320 - middle + 4 * wave[1:3] + rng.normal(0, 0.7, 2) + (40 * away, 0)
            picture = cv2.warpAffine(photo, move, (640, 640), borderValue=(70, 70, 70))
            picture = cv2.blur(picture, (1 + 16 * abs(away), 1))
            left, top = rng.integers(32, size=2)
            noise = grain[top : top + 640, left : left + 640]
            yield cv2.addWeighted(picture, 1 + 0.12 * wave[3], noise, 1, 0, dtype=cv2.CV_8U)


def sets():
    tally, wrong = Counter(), 0
    for seed, folder in enumerate(sorted((shared() / "photos" / "sets").iterdir())):
        truth = json.loads((folder / "truth.json").read_text())["facelets"]
        still = same_cube(scan_images(folder).state, truth)
        photos = [load_image(path) for path in image_paths([folder])]
        scan = scan_video(shown_by_hand(photos, np.random.default_rng(seed)))
        result = outcome(scan, truth)
        tally[result] += still
        wrong += result == "WRONG AND SURE"
        if result != "right and sure":
            print(f"  {folder.name}: {result}{'' if still else ', nor as stills'}. {scan.problem if scan else ''}")
    right = tally["right and sure"] + tally["right, in doubt"]
    print(f"Videos of the {tally.total()} real sets that read as stills: {right} right", end=" ")
    print(f"({right / tally.total():.0%}; target 90%), {tally['right and sure']} of them sure")
    print(f"Wrong and sure, of all the sets: {wrong} (target 0)")


def rendered(count=30):
    tally = Counter()
    for seed in range(count):
        rng = random.Random(seed)
        state = State.random(rng, 2 if seed % 5 == 4 else 3)
        faces = rng.sample(FACES, 6)
        faces = [*faces[:4], *rng.sample(faces[:3], 2), *faces[4:]]
        scan = scan_video(render_video(RenderedCamera(seed, style=STYLES[seed % 3]), state, seed=seed, faces=faces))
        tally[result := outcome(scan, state)] += 1
        if result != "right and sure":
            print(f"  seed {seed}: {result}. {scan.problem if scan else ''}")
    right = tally["right and sure"] + tally["right, in doubt"]
    print(f"{count} rendered cubes, shown face by face: {right} right ({right / count:.0%}; target 90%)", end=", ")
    print(f"{tally['right and sure']} of them sure; {tally['WRONG AND SURE']} wrong and sure (target 0)")


def clips():
    for clip in sorted((shared() / "photos" / "videos").glob("*.mp4")):
        live, shots, ever_sure = LiveScan(), [], False
        with FrameSource(str(clip)) as frames:
            for picture, seconds in frames:
                progress = live.feed(picture, seconds)
                ever_sure |= bool(live.scan and live.scan.sure)
                if progress.captures > len(shots):
                    shots.append(picture.copy())
                    draw_grid(shots[-1], progress.face.corners, progress.face.size, INK)
        sheet = Path(tempfile.gettempdir()) / f"{clip.stem}-captures.png"
        if shots:
            cv2.imwrite(str(sheet), np.hstack(shots))
        target = " (target: never)" if "turning" in clip.name else ""
        print(f"{clip.name}: {len(shots)} captures, in {sheet}; {'sure' if ever_sure else 'never sure'}{target}")


def large_video(seed, faces):
    camera = RenderedCamera(seed, frame=(1280, 720))
    return render_video(camera, State.random(random.Random(seed), 3), seed=seed, faces=faces)


def memory(minutes=10):
    """Faces of two cubes, over and over, so that the scan never ends."""
    import resource  # not on Windows

    loop = itertools.chain(large_video(0, "URF"), large_video(2, "UR"))  # 5.2 s
    live, peaks = LiveScan(), {}
    for picture, seconds in itertools.takewhile(lambda frame: frame[1] < minutes * 60, replay(loop, minutes * 12)):
        progress = live.feed(picture, seconds)
        paint(picture, progress, Layout.around(picture, progress))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peaks[seconds // 60] = round(peak / (2**20 if sys.platform == "darwin" else 2**10))
    print(f"Peak MB after each minute at 1280x720, {progress.captures} captures: {[*peaks.values()]} (target: flat)")


def speed():
    """Decoding, scanning and drawing the window's picture."""
    rooms = [RenderedCamera(seed, frame=(1280, 720)).room for seed in range(6) for _ in range(20)]
    videos = {seed: large_video(seed, FACES) for seed in range(3)}
    tumble = render_tumble(RenderedCamera(3, frame=(1280, 720)), State.random(random.Random(3), 3), seed=3)
    rates, cpu_times, delays = {}, {}, []
    for name, video in {**videos, "tumble": tumble, "rooms": rooms}.items():
        live, start, captures = LiveScan(), None, 0
        for count, (picture, seconds) in enumerate(replay(video)):
            before = time.perf_counter()
            if not start:
                start, cpu_start = before, time.process_time()
            progress = live.feed(picture, seconds)
            paint(picture, progress, Layout.around(picture, progress))
            if progress.captures > captures and name in videos:  # a new face comes to rest every 1.2 s
                delays.append(seconds - 1.2 * captures + time.perf_counter() - before)  # below 0 if read on its way
                captures = progress.captures
            rates[name] = (count + 1) / (time.perf_counter() - start)
            cpu_times[name] = round(1000 * (time.process_time() - cpu_start) / (count + 1))
    print(f"Milliseconds of CPU for a frame: {cpu_times}")
    empty, tumbling = rates.pop("rooms"), rates.pop("tumble")
    print(f"1280x720, slowest of {len(rates)} whole scans: {min(rates.values()):.0f} frames a second (target 30)")
    print(f"1280x720, tumbling: {tumbling:.0f} frames a second (target 30)")
    print(f"1280x720, no cube in view: {empty:.0f} frames a second (target 30)")
    print(f"From a face at rest to the net, {len(delays)} captures:", end=" ")
    print(f"median {np.median(delays):.2f} s, longest {max(delays):.2f} s (target 0.5)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, sets, rendered, clips, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
