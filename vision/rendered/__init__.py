"""A rendered camera, for the demo, the simulated rig and tests. It shares no code with what reads its pictures."""

from .camera import Pose, RenderedCamera
from .plastic import STYLES
from .room import Light
from .shots import (
    VIDEO_RATE,
    corner_poses,
    random_fingertips,
    random_pose,
    render_faces,
    render_tumble,
    render_video,
    tumbling_poses,
)
from .solves import SOLVE_RATE, render_solve

__all__ = [
    "SOLVE_RATE",
    "STYLES",
    "VIDEO_RATE",
    "Light",
    "Pose",
    "RenderedCamera",
    "corner_poses",
    "random_fingertips",
    "random_pose",
    "render_faces",
    "render_solve",
    "render_tumble",
    "render_video",
    "tumbling_poses",
]
