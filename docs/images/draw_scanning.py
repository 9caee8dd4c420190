"""Draw the pictures of how-scanning-works.md, from rendered cubes: python docs/images/draw_scanning.py"""

from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from cubebot.cube import COLOURS, FACES, State
from cubebot.vision import Scan, find_face, find_faces, read_face, scan_images, write_report
from cubebot.vision.classifier.colour_model import ColourModel
from cubebot.vision.classifier.log_colour import DARK_FLOOR
from cubebot.vision.drawing import (
    FAINT,
    GOOD,
    INK,
    PANEL,
    PAPER,
    WARNING,
    draw_grid,
    draw_line,
    draw_text,
    draw_tile,
    face_boxes,
)
from cubebot.vision.face import UNIT_SQUARE, Face, project
from cubebot.vision.finder.cells import USUAL_HALF_WIDTH, Cells
from cubebot.vision.finder.grids import guess_grids
from cubebot.vision.finder.patches import find_patches
from cubebot.vision.finder.pyramid import Pyramid, shift, zoom
from cubebot.vision.finder.refinement import refined
from cubebot.vision.pose.measured_cube import MeasuredCube
from cubebot.vision.pose.projection import Projection
from cubebot.vision.rendered import Light, Pose, RenderedCamera

FOLDER = Path(__file__).parent
CUBE = State.random(Random(5))
SIDE, GAP, CAPTION = 300, 12, 36  # pixels of a panel, between two, and under each


def save(name: str, picture: np.ndarray) -> None:
    cv2.imwrite(str(FOLDER / name), picture, [cv2.IMWRITE_JPEG_QUALITY, 88] if name.endswith(".jpg") else [])


def in_a_row(panels: dict[str, np.ndarray]) -> np.ndarray:
    canvas = np.full((GAP + SIDE + CAPTION, len(panels) * (SIDE + GAP) + GAP, 3), PAPER, np.uint8)
    for index, (caption, panel) in enumerate(panels.items()):
        left = GAP + index * (SIDE + GAP)
        canvas[GAP : GAP + SIDE, left : left + SIDE] = cv2.resize(panel, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        draw_text(canvas, caption, left + SIDE // 2, GAP + SIDE + CAPTION // 2, 17, centred=True)
    return canvas


def finder() -> None:
    camera = RenderedCamera(11, style="black")
    pose = replace(Pose.facing("F", spin=14, pitch=16, yaw=-20, fill=0.4), distance=6)
    photo = camera.picture(CUBE, pose, light=Light(), held=True)
    pyramid = Pyramid(photo)
    patches = find_patches(pyramid.levels[1], pyramid.white, (7, 16))
    with_patches, with_guess, with_face = photo.copy(), photo.copy(), photo.copy()
    for centre, sides in zip(patches.centres, patches.sides, strict=True):
        corners = project(zoom(2, 2), centre + (UNIT_SQUARE - 0.5) @ sides.T)
        draw_line(with_patches, np.vstack([corners, corners[:1]]), (255, 80, 255), 2)

    upright = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])  # a guess may be any way up, and this one lies on its side
    guess = zoom(2, 2) @ next(guess_grids(patches, 1)) @ upright @ shift(-1, -1)
    draw_grid(with_guess, project(guess, UNIT_SQUARE * 3 - 0.5), 3, WARNING)

    cells = Cells.measure(pyramid, guess, 3)
    cells = refined(pyramid, cells, cells.sticker_scores(0.12) ** 2, margin=1)
    flat = pyramid.rectify(cells.grid, cells.count, SIDE // cells.count, 0)
    for box, score in zip(face_boxes(cells.count, 0, 0, SIDE), cells.sticker_scores(0.08).ravel(), strict=True):
        x, y = box[0] + box[2] // 2, box[1] + box[3] // 2
        draw_tile(flat, (x - 15, y - 10, 32, 22), PAPER, opacity=0.85)
        draw_text(flat, f"{score:.1f}", x + 2, y + 1, 16, GOOD if score > 0.5 else FAINT, centred=True)

    draw_grid(with_face, find_face(photo).corners, 3, GOOD)
    middle = np.s_[40:440, 120:520]
    panels = {
        "1. Patches": with_patches[middle],
        "2. A guess at the grid": with_guess[middle],
        "3. Each cell's score": flat,
        "4. The face": with_face[middle],
    }
    save("scanning-finder.jpg", in_a_row(panels))


def whole_cube() -> None:
    camera, pose = RenderedCamera(11, style="black"), Pose.facing("F", spin=6, pitch=27, yaw=-33, fill=0.4)
    photo = camera.picture(CUBE, pose, light=Light(), held=True, fingertips=[np.array([-0.7, -0.7, 1])])
    pyramid, faces = Pyramid(photo), find_faces(photo)
    grid = faces[0].homography @ np.diag([1, 1, 3]) @ shift(0.5, 0.5)
    with_square, with_cube = photo.copy(), photo.copy()
    draw_grid(with_square, faces[0].corners, 3, GOOD)
    panels = {"1. One square of stickers": with_square}

    leans = [MeasuredCube.of(pyramid, lean, USUAL_HALF_WIDTH) for lean in Projection.of_front(grid, 3)]
    captions = ("2. One way that it could lean", "3. The other way")
    for caption, lean in zip(captions, sorted(leans, key=lambda lean: lean.promise), strict=True):
        panels[caption] = photo.copy()
        for side in lean.cells:
            draw_grid(panels[caption], lean.face(side, pyramid).corners, 3, WARNING)

    for face in faces:
        draw_grid(with_cube, face.corners, 3, GOOD)
    panels["4. The fitted cube"] = with_cube
    save("scanning-cube.jpg", in_a_row({caption: panel[40:440, 120:520] for caption, panel in panels.items()}))


def samples() -> None:
    camera, pose = RenderedCamera(4, style="black"), Pose.facing("U", spin=-6, pitch=5, fill=0.6)
    face = Face(3, camera.outline(pose, "U"))
    thumb = face.centres[6] + (-28, 26)
    photo = camera.picture(CUBE, pose, light=Light(glare=0.5, lamp=(1.5, 1.5, 0)), thumb=tuple(thumb))
    reading = read_face(photo, face)
    panels = {"The face, flattened": face.flatten(photo, SIDE)}
    for rank, caption in enumerate(("First sample, and its chance", "Second sample, if there is one")):
        panel = panels[caption] = np.full((SIDE, SIDE, 3), PANEL, np.uint8)
        for place, box in enumerate(face_boxes(3, 1, 1, SIDE)):
            if chance := reading.chances[place, rank]:
                draw_tile(panel, box, reading.samples[place, rank, ::-1].tolist(), 12)
                ink = PAPER if reading.samples[place, rank].mean() > 140 else INK
                text = f"{chance:.0%}" if chance >= 0.01 else "under 1%"
                draw_text(panel, text, box[0] + box[2] // 2, box[1] + box[3] // 2, 20, ink, centred=True)
    save("scanning-samples.jpg", in_a_row(panels))


def six_photos(*, covered: bool) -> Scan:
    """Each in a light of its own, as from a camera with automatic white balance."""
    camera, photos = RenderedCamera(2, style="black"), []
    for face, warmth in zip(FACES, (0.0, 0.55, -0.5, 0.25, -0.65, 0.7), strict=True):
        pose = Pose.facing(face, spin=8 * warmth, pitch=8, yaw=-10)
        light = Light(exposure=0.6, balance=(np.exp(-warmth), 1, np.exp(0.7 * warmth)), veil=0.012, noise=3)
        thumb = tuple(Face(3, camera.outline(pose, face)).centres[6]) if covered and face == "F" else None
        photos.append(camera.picture(CUBE, pose, light=light, thumb=thumb))
    return scan_images(photos)


def light() -> None:
    scan = six_photos(covered=False)
    assert scan.sure and scan.state == CUBE
    labelling = np.array([COLOURS.index(scan.colours[at]) for place in scan.placements for at in place.stickers])
    model = ColourModel(scan.readings, np.ones(6))
    model.adapt_noise(labelling)
    fit = model.fit_fully(labelling)
    picture, seen = model.observations.picture, model.observations.colours[:, 0]
    own_light = model.expected_colours(fit.parameters)[0, picture, labelling] - fit.shades[0, labelling]
    rgb = np.concatenate([reading.rgb for reading in scan.readings])
    bright_level = np.median(rgb / (np.exp(seen) - DARK_FLOOR))
    corrected = ((np.exp(seen - own_light) - DARK_FLOOR) * bright_level).clip(0, 255)

    canvas = np.full((410, 1000, 3), PAPER, np.uint8)
    for top, title, colours in ((0, "As sampled", rgb), (200, "With each picture's light taken out", corrected)):
        draw_text(canvas, title, 16, top + 24, 19)
        boxes = [box for face in range(6) for box in face_boxes(3, 16 + 164 * face, top + 46, 150)]
        for box, colour in zip(boxes, colours, strict=True):
            draw_tile(canvas, box, colour[::-1].tolist(), 8)
    save("scanning-light.png", canvas)


def report() -> None:
    path = FOLDER / "scanning-report.png"
    write_report(path, six_photos(covered=True))
    save("scanning-report.jpg", cv2.imread(str(path)))  # a tenth of the size
    path.unlink()


if __name__ == "__main__":
    for draw in (finder, whole_cube, samples, light, report):
        draw()
