"""`--camera sim`: a rendered camera, bolted to the simulated rig."""

from contextlib import AbstractContextManager, nullcontext

import cv2
import numpy as np

from ...cube import FACES, STANDARD_SCHEME, Scheme
from ...cube.geometry import NORMALS
from ...robot.simulator import Bench
from ...support import DeviceError
from ...vision.face import Face
from ...vision.fixed import FixedView
from ...vision.fixed.locating import of_known_cube
from ...vision.rendered import Pose, RenderedCamera
from ...vision.rendered.plastic import Centres
from ..rig.camera import Camera, Grab

_PART = (70, 65, 60)  # the grey of a finger, a cover or the empty rig
# With a motor before each face, the only clear view is from a corner. Every second one is opposite the one before.
_CORNERS = [
    Pose.facing(side, spin=spin, pitch=30, yaw=yaw, fill=0.42)
    for side, spin, yaw in (
        ("F", 3, -40),
        ("B", 178, 40),
        ("F", -2, 40),
        ("B", 183, -40),
        ("B", 2, 40),
        ("F", 177, -40),
    )
]
_SEED_STEP = 1_000_003  # from one camera's to the next


class SimulatedCamera(Camera):
    """It draws what the mechanism holds, and knows nothing of any plan. The seed picks the cube's make and the lamp."""

    def __init__(self, bench: Bench, seed: int = 0, view: FixedView | None = None, corner: int | None = None) -> None:
        """`corner` is its number from 0, if it is one of several. Each has its own light, exposure and background."""
        super().__init__("sim", view)
        self._bench, self._seed, rig = bench, seed, bench.profile.rig
        self._number, self._side = corner or 0, bench.profile.mechanics.camera
        self._centres: Centres = "shafts" if rig in ("six-motor", "five-motor") else "caps"
        self._pose = _CORNERS[self._number]
        if corner is None and rig != "six-motor":
            self._centres = "off" if rig == "five-motor" else "caps"
            self._pose = Pose.facing(self._side, spin=3, pitch=6, yaw=4, fill=0.55)
        self._paint(STANDARD_SCHEME)

    def opened(self, scheme: Scheme) -> AbstractContextManager[Grab]:
        self._paint(scheme)
        return nullcontext(lambda _: self.grab())

    def stickers(self) -> FixedView:
        self.view = self.view or self._find_stickers()
        return self.view

    def _paint(self, scheme: Scheme) -> None:
        """The mechanism's cube has only the letters of faces, so it gets the colours that it is said to have."""
        own_seed = self._seed + _SEED_STEP * self._number
        self._camera = RenderedCamera(own_seed, scheme=scheme, centres=self._centres)
        if self._number:  # all see the same cube
            self._camera.plastic = RenderedCamera(self._seed, centres=self._centres).plastic
        self._rng = np.random.default_rng(own_seed)

    def grab(self) -> np.ndarray:
        mechanism = self._bench.mechanism
        if not mechanism.loaded:
            return np.full((*self._camera.frame[::-1], 3), _PART, np.uint8)
        picture = self._picture(mechanism.stickers, mechanism.askew)
        if self._pose.eye @ NORMALS[self._side] < 1:  # the side that the rig's parts cover faces away
            return picture
        face = Face(3, self._camera.outline(self._pose, self._side))
        pitch = np.linalg.norm(face.centres[1] - face.centres[0])
        for place in mechanism.hidden():
            cv2.circle(picture, face.centres[place].round().astype(int).tolist(), round(0.45 * pitch), _PART, -1)
        return picture

    def _find_stickers(self) -> FixedView:
        """For a profile that has no calibration of this camera: learnt from cubes that are painted at random."""
        self._paint(STANDARD_SCHEME)
        paints = ["".join(self._rng.choice(list(FACES), 54)) for _ in range(18)]
        held = np.arange(54 * len(paints)).reshape(-1, 54).tolist()
        if view := of_known_cube(self.source, [self._picture(paint, {}) for paint in paints], held, "".join(paints)):
            return view
        raise DeviceError("The simulated lamp dazzles the camera. Try another seed, as in --port 'sim://?seed=1'")

    def _picture(self, stickers: str, askew: dict[str, float]) -> np.ndarray:
        light = self._camera.light.drifted(self._rng, 0.5)
        return self._camera.picture(stickers, self._pose, light=light, turned=askew)
