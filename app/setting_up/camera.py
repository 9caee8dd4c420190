"""Finding the stickers that a camera fixed on the rig sees."""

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
from ...vision.fixed import FixedView
from ...vision.fixed.locating import of_clicks
from ..rig.scanner import RigScanner
from ..rig.session import RigSession

Points = dict[str, tuple[float, float]]  # pixels, by the sticker's place on the rig's sides
PointOut = Callable[[np.ndarray, str], Points]  # is given a picture, and the side that it should show best


class CalibratedCamera(NamedTuple):
    profile: Path
    trial: Scan
    picture: np.ndarray  # with the stickers marked


def snapshot_path(name: str) -> Path:
    return profile_path(name).with_suffix(".camera.png")


def save_snapshot(name: str, picture: np.ndarray) -> None:
    with atomic_write(snapshot_path(name)) as file:
        file.write(cv2.imencode(".png", picture)[1].tobytes())


def calibrate_camera(session: RigSession, name: str, point_out: PointOut, *, by_watching: bool) -> CalibratedCamera:
    """The stickers are pointed out if they are not to be found `by_watching` the cube turn, or if that fails."""
    setup, tell = session.setup, session.operator.tell
    scheme = setup.palette.scheme if setup.palette else STANDARD_SCHEME
    in_place = not is_preset(setup.rig) and profile_path(name).resolve() == profile_path(setup.rig).resolve()
    camera = setup.camera_to_calibrate(saved_over_the_profile=in_place)

    def scan_with(view: FixedView) -> Scan:
        return RigScanner(session, view, scheme, setup.palette).scan().scan

    with session:
        tell("A solved cube is best: its stickers are found from any angle. With any other, a whole face must show.")
        session.operator.pick_up(State.solved())
        session.load(None, scheme, camera)
        try:
            view = None
            if by_watching:
                tell("Turning the cube, and watching what changes.")
                path = session.paths.random_walk(session.here.stance, PICTURES)
                if not (view := locate(camera.source, path, list(map(session.picture_at, path)), scan_with)):
                    tell("The stickers were not found by watching, so they must be pointed out.")
            view = view or _pointed_out(session, camera.source, point_out)
            view = view.model_copy(update={"delay": camera.view.delay}) if camera.view else view
            tell(f"Trying a scan with {len(view.stickers)} stickers: {' '.join(view.stickers)}")
            trial = scan_with(view)
        except (InputError, PersonNeeded):
            session.let_go()
            raise
        picture = view.drawn(session.grab())
        session.let_go()
    if not trial.sure:
        raise DeviceError(
            "A trial scan with these stickers gave no sure cube, so no profile has changed. Check how the cube is "
            "loaded, that the light is even and steady, and that each turn is made in full (`cubebot calibrate rig`)."
        )
    file = save_profile(name, setup.profile, view)
    save_snapshot(name, picture)
    return CalibratedCamera(file, trial, picture)


def _pointed_out(session: RigSession, source: str, point_out: PointOut) -> FixedView:
    session.robot.make(session.paths.to_show(session.here.stance.pose))
    picture = session.grab()
    points = point_out(picture, session.robot.profile.mechanics.camera)
    height, width = picture.shape[:2]
    if outside := [name for name, (x, y) in points.items() if x >= width or y >= height]:
        raise InputError(f"{outside[0]} lies outside the picture, which is {width}x{height}. Check its pixel.")
    if not (view := of_clicks(source, picture, points)):
        raise InputError(
            "The camera must see at least one corner sticker and one edge sticker, each plain and free of glare. "
            "Point at the middle of every sticker that is in full view."
        )
    # A solved cube would pass its trial with any names on its stickers.
    for viewpoint in session.paths.random_walk(session.here.stance, 3):
        session.robot.make(viewpoint.steps)
    return view
