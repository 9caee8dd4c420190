"""Where `--rig`, `--controller`, `--port` and `--camera` become a rig, a controller, an operator and cameras.

robot/joining.py does the port's share, because `Robot("sim://", ...)` needs that without the app. Beyond these two
files, nothing knows whether it is talking to the simulator.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ..calibration.profiles import MAX_CAMERAS, load_profile, load_rig
from ..robot import Controller, Port, Profile
from ..robot.controllers import CONTROLLERS
from ..robot.joining import join
from ..robot.ports import AUTO
from ..robot.profile import with_usual_wiring
from ..robot.profile_files import is_preset, lasting_name
from ..robot.simulator.port import SimulatorPort
from ..support import InputError
from ..support.settings import spelt
from .rig.camera import CameraNotCalibrated, CameraSet, FrameCamera

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ..vision import Palette
    from ..vision.fixed import FixedView

NONE = "none"
_SIMULATOR, _SIMULATED_CAMERA = "sim://", "sim"

Sources = str | Sequence[str] | None  # of a rig's cameras, as the user has named them


class WrongCamera(InputError):
    """The camera and the rig are not in the same world."""


class Setup:
    """One robot, as the user has named it. Nothing is opened until a RigSession begins."""

    def __init__(
        self,
        rig: str,
        port: str,
        camera: Sources = None,
        controller: str | None = None,
        profile: Profile | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        """`camera` is a source, several or "none"; by default the profile's. A `profile` replaces the rig's file.

        `settings` are flags such as --baud, each of which replaces the profile's key of that name.
        """
        if (rig, (controller or "").lower()) == ("six-motor", "gan"):  # the default rig, which that robot is not
            rig = "gan"
        self.rig, self._sources = rig, _checked(camera)
        self.palette: Palette | None = None  # for the rig's cameras
        self.usual_camera = "0"  # to calibrate, where none is named
        self.name = lasting_name(rig)
        self.profile, self._calibrated = (profile, ()) if profile else load_rig(rig)
        self.wiring_is_unchecked = is_preset(rig) and not profile
        if controller and CONTROLLERS.name(controller) != self.profile.controller:
            rewired = with_usual_wiring(self.profile.rig, controller, self.profile.wiring.bare())
            self.profile = rewired.model_copy(update={"cube_size": self.profile.cube_size})
            self.wiring_is_unchecked = True
        self.wiring_is_unchecked &= CONTROLLERS[self.profile.controller].has_wiring
        self.settings = dict(settings or {})
        if self.settings:
            self.profile = _with_settings(self.profile, self.settings)
        self.port = join(port, self.profile, load_profile=load_profile)

    def controller(self, port: Port | None = None) -> Controller:
        return CONTROLLERS[self.profile.controller](port or self.port, self.profile.wiring)

    @property
    def finds_no_robot(self) -> bool:
        is_plugged_in = getattr(self.profile.wiring, "board", None) != "pi"  # connecting says how to reach a Pi
        return self.port.name == AUTO and is_plugged_in and self.found_ports() == {}

    def found_ports(self) -> dict[str, str] | None:
        return CONTROLLERS[self.profile.controller].find_ports()

    @cached_property
    def cameras(self) -> CameraSet | None:
        """Those that were asked for, or else the profile's own if they can see this rig."""
        cameras = self._cameras(self._sources)
        if cameras and not self._is_simulated and not all(camera.view for camera in cameras):
            raise CameraNotCalibrated(*cameras.sources)
        return cameras

    def cameras_to_calibrate(self, *, saved_over_the_profile: bool) -> CameraSet:
        usual = _SIMULATED_CAMERA if self._is_simulated else self.usual_camera
        cameras = self._cameras(self._sources) or self._cameras([usual])
        if self._sources == [NONE] or not cameras:
            raise InputError("Name the camera that is fixed on the rig, as in --camera 0")
        if saved_over_the_profile and self._is_simulated and not self.can_be_seen_by(self.own_cameras):
            raise InputError(
                f"That would replace the real camera of {self.rig} with a simulated one. Give another --name."
            )
        return cameras

    @property
    def own_cameras(self) -> list[str]:
        """The sources in the profile."""
        return [view.source for view in self._calibrated]

    def can_be_seen_by(self, cameras: Sources) -> bool:
        return all(each == NONE or (each == _SIMULATED_CAMERA) == self._is_simulated for each in _checked(cameras))

    @property
    def introduction(self) -> str:
        if self._is_simulated:
            return "The simulator needs no robot: it turns a cube of its own, and you can watch."
        return "Nothing moves until you have loaded the cube and pressed Start."

    @property
    def _is_simulated(self) -> bool:
        return isinstance(self.port, SimulatorPort)

    def _cameras(self, sources: list[str]) -> CameraSet | None:
        calibrated = self._calibrated if self.can_be_seen_by(self.own_cameras) else ()
        sources = sources or [view.source for view in calibrated]
        if sources in ([], [NONE]):
            return None
        views = _views_for(sources, calibrated)
        if not isinstance(self.port, SimulatorPort):
            if _SIMULATED_CAMERA in sources:
                raise WrongCamera("--camera sim can see only a simulated rig. Add --port sim://")
            return CameraSet(map(FrameCamera, sources, views))
        if set(sources) != {_SIMULATED_CAMERA}:
            raise WrongCamera("A real camera cannot see a simulated rig. Use --camera sim, or the robot's own port.")

        from .simulator.camera import SimulatedCamera

        bench, seed, several = self.port.bench, self.port.options.seed, len(sources) > 1
        return CameraSet(SimulatedCamera(bench, seed, view, at if several else None) for at, view in enumerate(views))


def _checked(cameras: Sources) -> list[str]:
    named = [cameras] if isinstance(cameras, str) else cameras or ()
    sources = [spelt(source, [_SIMULATED_CAMERA, NONE]) for source in named if source]
    if len(sources) > MAX_CAMERAS:
        raise InputError(f"A rig can have up to {MAX_CAMERAS} cameras, not {len(sources)}. Leave some out.")
    if NONE in sources and len(sources) > 1:
        raise InputError("--camera none means no camera at all. Leave out either that or the others.")
    if any(sources.count(source) > 1 for source in sources if source != _SIMULATED_CAMERA):
        raise InputError(
            "The same camera is named twice. Give each its own --camera, or its own source in the profile."
        )
    return sources


def _views_for(sources: list[str], calibrated: Sequence[FixedView]) -> list[FixedView | None]:
    """A camera's calibration goes by its source. If just as many are new as are missing, they take those in order."""
    by_source = {view.source: view for view in calibrated if view.source != _SIMULATED_CAMERA}
    new = [source for source in sources if source not in by_source]
    missing = [view for view in calibrated if view.source not in by_source or view.source not in sources]
    stand_ins = iter(missing if len(missing) == len(new) else ())
    return [by_source.get(source) or next(stand_ins, None) for source in sources]


def _with_settings(profile: Profile, settings: Mapping[str, object]) -> Profile:
    model = type(profile.wiring)
    if unknown := settings.keys() - model.model_fields.keys():
        raise InputError(
            f"--{min(unknown)} is not for the controller {profile.controller}. "
            "Leave it out or, for a sketch of your own, add --controller text"
        )
    try:
        return profile.model_copy(update={"wiring": model.model_validate(profile.wiring.model_dump() | {**settings})})
    except ValidationError as error:
        first = error.errors()[0]
        flag = f"--{first['loc'][0]}: " if first["loc"] else "--"
        raise InputError(f"{flag}{first['msg'].removeprefix('Value error, ')}.") from None


def ports_on_offer(found: dict[str, str] | None) -> dict[str, str]:
    """For a list to choose from, each with its label. The first needs no robot."""
    boards = {port: f"{port}: {description}" for port, description in (found or {}).items()}
    return {_SIMULATOR: "Simulator", AUTO: "Find my robot"} | boards
