"""Where `--rig`, `--controller`, `--port` and `--camera` become a rig, a controller, an operator and a camera.

robot/joining.py does the port's share, because `Robot("sim://", ...)` needs that without the app. Beyond these two
files, nothing knows whether it is talking to the simulator.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ..calibration.profiles import load_profile, load_rig
from ..robot import Controller, Port, Profile
from ..robot.controllers import CONTROLLERS
from ..robot.joining import join
from ..robot.ports import AUTO
from ..robot.profile import with_usual_wiring
from ..robot.profile_files import is_preset, lasting_name
from ..robot.simulator.port import SimulatorPort
from ..support import InputError
from ..support.settings import spelt
from .rig.camera import Camera, CameraNotCalibrated, FrameCamera

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ..vision import Palette

NONE = "none"
_SIMULATOR, _SIMULATED_CAMERA = "sim://", "sim"


class WrongCamera(InputError):
    """The camera and the rig are not in the same world."""


class Setup:
    """One robot, as the user has named it. Nothing is opened until a RigSession begins."""

    def __init__(
        self,
        rig: str,
        port: str,
        camera: str | None = None,
        controller: str | None = None,
        profile: Profile | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        """`camera` is a source or "none"; by default the profile's. A `profile` is used in place of the rig's file.

        `settings` are flags such as --baud, each of which replaces the profile's key of that name.
        """
        if (rig, (controller or "").lower()) == ("six-motor", "gan"):  # the default rig, which that robot is not
            rig = "gan"
        self.rig, self._source = rig, spelt(camera, [_SIMULATED_CAMERA])
        self.palette: Palette | None = None  # for the rig's camera
        self.usual_camera = "0"  # to calibrate, where none is named
        self.name = lasting_name(rig)
        self.profile, self._calibrated = (profile, None) if profile else load_rig(rig)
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
    def camera(self) -> Camera | None:
        """The one that was asked for, or else the profile's own if it can see this rig."""
        camera = self._camera(self._source)
        if isinstance(camera, FrameCamera) and not camera.view:
            raise CameraNotCalibrated(camera.source)
        return camera

    def camera_to_calibrate(self, *, saved_over_the_profile: bool) -> Camera:
        own = self._calibrated
        camera = self._camera(self._source) or self._camera(
            _SIMULATED_CAMERA if self._is_simulated else self.usual_camera
        )
        if self._source == NONE or not camera:
            raise InputError("Name the camera that is fixed on the rig, as in --camera 0")
        if saved_over_the_profile and own and not self.can_be_seen_by(own.source) and self._is_simulated:
            raise InputError(
                f"That would replace the real camera of {self.rig} with a simulated one. Give another --name."
            )
        return camera

    @property
    def own_camera(self) -> str | None:
        """The source in the profile."""
        return self._calibrated.source if self._calibrated else None

    def can_be_seen_by(self, source: str) -> bool:
        return source == NONE or (source.lower() == _SIMULATED_CAMERA) == self._is_simulated

    @property
    def introduction(self) -> str:
        if self._is_simulated:
            return "The simulator needs no robot: it turns a cube of its own, and you can watch."
        return "Nothing moves until you have loaded the cube and pressed Start."

    @property
    def _is_simulated(self) -> bool:
        return isinstance(self.port, SimulatorPort)

    def _camera(self, source: str | None) -> Camera | None:
        view = self._calibrated if self._calibrated and self.can_be_seen_by(self._calibrated.source) else None
        source = source or (view.source if view else NONE)
        if source == NONE:
            return None
        if not isinstance(self.port, SimulatorPort):
            if source == _SIMULATED_CAMERA:
                raise WrongCamera("--camera sim can see only a simulated rig. Add --port sim://")
            return FrameCamera(source, view)
        if source != _SIMULATED_CAMERA:
            raise WrongCamera("A real camera cannot see a simulated rig. Use --camera sim, or the robot's own port.")

        from .simulator.camera import SimulatedCamera

        return SimulatedCamera(self.port.bench, self.port.options.seed, view=view)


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
