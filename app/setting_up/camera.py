"""Finding the stickers that the cameras fixed on the rig see."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...calibration.camera import PICTURES, locate
from ...calibration.profiles import save_profile
from ...cube import STANDARD_SCHEME, State
from ...robot.profile_files import is_preset, profile_path
from ...support import DeviceError, InputError, PersonNeeded, atomic_write
from ...vision import Scan
from ...vision.fixed import FixedView, FixedViews
from ...vision.fixed.locating import of_clicks
from ..rig.scanner import RigScanner
from ..rig.session import RigSession

Points = dict[str, tuple[float, float]]  # pixels, by the sticker's place on the rig's sides
PointOut = Callable[[np.ndarray, str, int], Points]  # is given a picture, the side to ask for first, and the camera


class CalibratedCameras(NamedTuple):
    profile: Path
    trial: Scan
    pictures: list[np.ndarray]  # each camera's, with the stickers marked

    @property
    def side_by_side(self) -> np.ndarray:
        height = len(self.pictures[0])
        return np.hstack([cv2.resize(each, (each.shape[1] * height // len(each), height)) for each in self.pictures])


def snapshot_path(name: str, camera: int = 1) -> Path:
    """Cameras are counted from 1, in the order in which they were named."""
    return profile_path(name).with_suffix(f".camera{camera if camera > 1 else ''}.png")


def save_snapshot(name: str, picture: np.ndarray, camera: int) -> None:
    with atomic_write(snapshot_path(name, camera)) as file:
        file.write(cv2.imencode(".png", picture)[1].tobytes())


def calibrate_cameras(session: RigSession, name: str, point_out: PointOut, *, by_watching: bool) -> CalibratedCameras:
    """A camera's stickers are pointed out if they are not to be found `by_watching` the cube turn, or if that fails."""
    setup, tell = session.setup, session.operator.tell
    scheme = setup.palette.scheme if setup.palette else STANDARD_SCHEME
    in_place = not is_preset(setup.rig) and profile_path(name).resolve() == profile_path(setup.rig).resolve()
    cameras = setup.cameras_to_calibrate(saved_over_the_profile=in_place)
    with session:
        tell("Any cube will do if a whole face or a corner of it shows. A solved one is found even if only parts do.")
        session.operator.pick_up(State.solved())
        session.load(None, scheme, cameras)
        try:
            found: list[FixedView | None] = [None] * len(cameras)
            if by_watching:
                tell("Turning the cube, and watching what changes.")
                path = session.paths.random_walk(session.here.stance, PICTURES)
                found = locate(cameras.sources, path, list(map(session.look_from, path)), scheme, setup.palette)
                if not all(found):
                    tell("Some stickers were not found by watching, so they must be pointed out.")
            views = FixedViews(
                view.model_copy(update={"delay": camera.view.delay}) if camera.view else view
                for camera, view in zip(cameras, _completed(session, cameras.sources, found, point_out), strict=True)
            )
            tell(f"Trying a scan with {len(views.names)} stickers: {' '.join(views.names)}")
            turns_before = session.looking_turns
            trial = RigScanner(session, views, scheme, setup.palette).scan().scan
        except (InputError, PersonNeeded):
            session.let_go()
            raise
        pictures = [view.drawn(picture) for view, picture in zip(views, session.grab(), strict=True)]
        session.let_go()
    if not trial.sure:
        raise DeviceError(
            "A trial scan with these stickers gave no sure cube, so no profile has changed. Check how the cube is "
            "loaded, that the light is even and steady, and that each turn is made in full (`cubebot calibrate rig`)."
        )
    if session.looking_turns == turns_before:
        tell("The cube was read at one look, with no turn.")
    file = save_profile(name, setup.profile, views)
    for number, picture in enumerate(pictures, 1):
        save_snapshot(name, picture, number)
    return CalibratedCameras(file, trial, pictures)


def _completed(
    session: RigSession, sources: list[str], found: list[FixedView | None], point_out: PointOut
) -> list[FixedView]:
    """With the stickers pointed out for each camera that has none yet."""
    if all(found):
        return [view for view in found if view]
    session.robot.make(session.paths.to_show(session.here.stance.pose))
    side, views = session.robot.profile.mechanics.camera, []
    for number, (source, view, picture) in enumerate(zip(sources, found, session.grab(), strict=True), 1):
        if not view and len(sources) > 1:
            session.operator.tell(f"This is camera {number} of {len(sources)}.")
        views.append(view or _pointed_out(source, picture, point_out(picture, side, number)))
    # A solved cube would pass its trial with any names on its stickers.
    for viewpoint in session.paths.random_walk(session.here.stance, 3):
        session.robot.make(viewpoint.steps)
    return views


def _pointed_out(source: str, picture: np.ndarray, points: Points) -> FixedView:
    height, width = picture.shape[:2]
    if outside := [name for name, (x, y) in points.items() if x >= width or y >= height]:
        raise InputError(f"{outside[0]} lies outside the picture, which is {width}x{height}. Check its pixel.")
    if not (view := of_clicks(source, picture, points)):
        raise InputError(
            "A camera must see at least one corner sticker and one edge sticker, each plain and free of glare. "
            "Point at the middle of every sticker that is in full view."
        )
    return view
