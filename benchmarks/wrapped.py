"""The real faces of a set of six photos, wrapped round a cube that can be seen from anywhere.

The stickers, logos, wear and glare are real. So is each photo's own light, which makes the faces differ more than those
of a real cube in one picture would. The cube's edges are sharp, and the room, shading, blur and noise are rendered.
"""

import json
import tempfile
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from common import shared

from cubebot.cube import FACES
from cubebot.cube.geometry import NORMALS
from cubebot.vision import find_face, load_image
from cubebot.vision.rendered import RenderedCamera, tumbling_poses
from cubebot.vision.rendered.plastic import GAMMA
from cubebot.vision.rendered.shading import paste

FACE_PIXELS = 240
CACHE = Path(tempfile.gettempdir()) / "cubebot-wrapped-faces"
NOISE_SLACK = 32  # one field of noise, shifted by up to this many pixels, serves every picture
SMEAR = (0.2, 0.4)  # later moments within one exposure, in frames


def wrapped_cubes(frame=(640, 480)):
    return [WrappedCube(folder, frame) for folder in sorted((shared() / "photos" / "sets").iterdir())]


@lru_cache(maxsize=2)
def scene(seed, frame):
    """A room and its lamp, and a field of noise."""
    shape = (frame[1] + NOISE_SLACK, frame[0] + NOISE_SLACK, 3)
    return RenderedCamera(seed, frame=frame), np.random.default_rng(seed).standard_normal(shape, np.float32)


class WrappedCube:
    def __init__(self, folder, frame=(640, 480)):
        self.folder, self.frame = Path(folder), frame
        self.truth = json.loads((self.folder / "truth.json").read_text())
        self.name, self.size, self.facelets = self.folder.name, self.truth["size"], self.truth["facelets"]
        self.licensed = not self.truth["licence"].lower().startswith("no")
        self.faces = {face: self.flattened(face) for face in FACES}
        self.rng = np.random.default_rng(0)
        self.projector = scene(0, frame)[0]

    def flattened(self, face):
        """Upright as in the net."""
        cached = CACHE / f"{self.name}-{face}.png"
        if not cached.exists():
            photo = load_image(next(self.folder.glob(f"{face}.*")))
            if not (found := find_face(photo, self.size)):
                raise SystemExit(f"No face is found in photo {face} of {self.folder}.")
            flat = np.rot90(found.flatten(photo, FACE_PIXELS), -self.truth["rotate_cw"][face] // 90)
            CACHE.mkdir(exist_ok=True)
            cv2.imwrite(str(cached), flat)
        return cv2.imread(str(cached))

    def outline(self, pose, face):
        """The true corners of a face in the picture, clockwise from its first sticker."""
        return self.projector.outline(pose, face)

    def picture(self, pose, seed, smear=()):
        """The seed chooses the room, the lamp and the camera. `smear` has further poses during the exposure."""
        camera, grain = scene(seed, self.frame)
        light, picture = camera.light, camera.room
        for count, moment in enumerate((pose, *smear), 1):
            layer = camera.room.copy()
            lamp = moment.eye + np.array(light.lamp) @ moment.turn
            for face, flat in self.faces.items():
                if moment.eye @ NORMALS[face] > 1.01:
                    direct = max(0, lamp @ NORMALS[face] / np.linalg.norm(lamp))
                    shaded = flat * np.float32((light.ambient + (1 - light.ambient) * direct) ** (1 / GAMMA))
                    paste(layer, np.dstack([shaded, np.ones(flat.shape[:2], np.float32)]), self.outline(moment, face))
            picture = cv2.addWeighted(picture, 1 - 1 / count, layer, 1 / count, 0)
        picture = cv2.GaussianBlur(picture, (0, 0), light.blur)
        left, top = self.rng.integers(NOISE_SLACK, size=2)
        noise = grain[top : top + self.frame[1], left : left + self.frame[0]]
        return cv2.addWeighted(picture, 1, noise, light.noise, 0, dtype=cv2.CV_8U)

    def tumble(self, seed, seconds=4):
        """The frames of `tumbling_poses(np.random.default_rng(seed), seconds)`, with motion blur."""
        poses = tumbling_poses(np.random.default_rng(seed), seconds)
        for pose, following in zip(poses, [*poses[1:], poses[-1]], strict=True):
            yield self.picture(pose, seed, [pose.towards(following, lag) for lag in SMEAR])
