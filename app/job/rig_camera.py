"""The camera that is fixed on a rig, real or simulated."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...calibration.profiles import load_rig
from ...cube import Scheme
from ...robot import Robot
from ...robot.ports import is_simulated
from ...robot.simulator.faults import Options
from ...support import DeviceError, InputError

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    import numpy as np

    from ...calibration.sight import Grab
    from ...vision.fixed import FixedView
    from ...vision.live import FrameSource

SIMULATED, NONE = "sim", "none"
_DELAY = 0.3  # seconds, until a profile says


@dataclass(frozen=True)
class RigCamera:
    source: str
    seed: int = 0  # of a simulated one
    view: FixedView | None = None  # as calibrated

    @contextmanager
    def opened(self, robot: Robot, scheme: Scheme) -> Iterator[Grab]:
        """`scheme` gives a simulated cube its colours."""
        from ...vision.live import FrameSource
        from .simulated_camera import SimulatedCamera

        if robot.bench and self.source == SIMULATED:
            yield SimulatedCamera(robot.bench, self.seed, scheme).grab
            return
        with FrameSource(self.source) as frames:
            if not frames.live:
                raise InputError(f"{frames.name} is a recording. A rig needs a camera's number or a stream's URL.")
            yield lambda: _after(frames, self.view.delay if self.view else _DELAY)

    def stickers(self, robot: Robot) -> FixedView:
        """Where they are in the picture. A simulated camera can tell without a calibration."""
        from .simulated_camera import SimulatedCamera

        if self.view:
            return self.view
        if robot.bench:
            return SimulatedCamera(robot.bench, self.seed).view()
        raise _not_calibrated(self.source)


def rig_camera(rig: str, port: str, source: str | None = None) -> RigCamera | None:
    """The camera asked for, or else the profile's own if it suits the port."""
    camera = _chosen(rig, port, source)
    if camera and not (camera.view or is_simulated(port)):
        raise _not_calibrated(camera.source)
    return camera


def camera_to_calibrate(rig: str, port: str, source: str | None) -> RigCamera:
    if source == NONE:
        raise InputError("Name the camera that is fixed on the rig, as in --camera 0")
    return _chosen(rig, port, source) or RigCamera(SIMULATED if is_simulated(port) else "0", _seed(port))


def _seed(port: str) -> int:
    return Options.of(port).seed if is_simulated(port) else 0


def _chosen(rig: str, port: str, source: str | None) -> RigCamera | None:
    view, simulated = load_rig(rig)[1], is_simulated(port)
    if view and (view.source == SIMULATED) != simulated:
        view = None
    if (source := source or (view.source if view else NONE)) == NONE:
        return None
    if source == SIMULATED and not simulated:
        raise InputError("--camera sim can see only a simulated rig. Add --port sim://")
    if simulated and source != SIMULATED:
        raise InputError("A real camera cannot see a simulated rig. Use --camera sim, or the robot's own port.")
    return RigCamera(source, _seed(port), view)


def _not_calibrated(source: str) -> InputError:
    return InputError(
        "This profile does not say where the rig's camera sees the stickers. Run `cubebot calibrate camera` first. "
        f"To hold the cube up to a camera, name it without --camera: cubebot run {source if source.isdecimal() else 0}"
    )


def _after(frames: FrameSource, delay: float) -> np.ndarray:
    """A frame from `delay` seconds on. The one that is waiting, and the one being taken, may still show the move."""
    first = None
    for count, (picture, seconds) in enumerate(frames):
        first = seconds if first is None else first
        if count >= 2 and seconds - first >= delay:
            return picture
    raise DeviceError(f"{frames.name} has stopped giving pictures. Check its cable or network, and try again.")
