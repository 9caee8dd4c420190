"""What people do with a cube and a camera: take six photos or two, show the faces in turn, or tumble it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...cube import FACES, STANDARD_SCHEME, Scheme, State
from ...cube.arguments import StateLike
from .camera import Pose, RenderedCamera, rotation
from .plastic import Centres, Style

VIDEO_RATE = 30  # frames a second

# A random pose, in the units of `Pose`.
_FILL, _DISTANCE = (0.3, 0.65), (7, 14)  # ranges
_ROOM_NEEDED = 1.5  # half cubes from its middle to the picture's border, for a cube that is spun and leant
_OFF_CENTRE = 0.7  # the share of the remaining room by which it may be off the middle

# A hand that tumbles the cube.
_TURNING_FRAMES = 12  # from one face to the next
_VIDEO_TILT = _VIDEO_SPIN = 15  # degrees at most, while a face is shown
_SHAKE_PACE = (0.1, 0.35)  # radians a frame. It shakes by a degree about each axis,
_SHAKE_SHIFT = 0.025  # and by this many half cubes sideways.
_SMEAR = (0.2, 0.4)  # later moments within one exposure, in frames
_KEPT, _ADOPTED = 0.85, 0.15  # in each frame, the camera's shares of its old settings and of its new ones

# A cube seen from a corner or an edge, which needs more room than one face does.
_WHOLE_FILL, _WHOLE_ROOM_NEEDED = (0.3, 0.52), 1.75
_OFF_CORNER = 7  # degrees: the deviation each way from looking straight at the corner

# A tumble that never rests.
_TUMBLE_SPEED = 100  # degrees a second on average,
_SURGE = 0.4  # and up to this share faster or slower
_WOBBLE, _ROLL = 12, 30  # degrees at most: off its course, and about the line of sight
_SWAY_PACE = (1.0, 2.5)  # radians a second, of each of those, and of its place and size
_SWAY_SIZE = 0.08  # a share
_REGRIP_SECONDS = 0.7

# Fingertips on the faces.
_FINGERS = (2, 4)  # two or three
_FINGER_REACH = (1.05, 1.35)  # half cubes from the cube's middle, as the camera sees it
_FINGER_SPREAD = 0.8  # of the way from the middle of a face to its edges


def random_pose(rng: np.random.Generator, face: str, *, tilt: float = 20, spin: float = 10) -> Pose:
    """A face held to the camera by hand, leant and spun by at most these degrees."""
    lean, direction, fill = tilt * rng.random(), rng.uniform(0, 2 * np.pi), rng.uniform(*_FILL)
    spun, pitch, yaw = rng.uniform(-spin, spin), lean * np.cos(direction), lean * np.sin(direction)
    right, up = rng.uniform(-1, 1, 2) * max(0, 1 / fill - _ROOM_NEEDED) * _OFF_CENTRE
    distance = rng.uniform(*_DISTANCE)
    # People aim the face at the lens, which off the middle of the picture is not along the camera's axis.
    aim = rotation(np.degrees([up / distance, -right / distance, 0]))
    return Pose(aim @ Pose.facing(face, spin=spun, pitch=pitch, yaw=yaw).turn, fill, (right, up), distance)


def render_faces(
    state: StateLike,
    *,
    seed: int = 0,
    style: Style | None = None,
    scheme: Scheme = STANDARD_SCHEME,
    centres: Centres = "caps",
) -> list[np.ndarray]:
    """Six photos, U R F D L B, each roughly upright, and each with its own pose, exposure and white balance."""
    camera = RenderedCamera(seed, style=style, scheme=scheme, centres=centres)
    rng = np.random.default_rng([seed, 1])
    held = rng.random() < 0.5
    return [camera.picture(state, random_pose(rng, face), light=camera.light.drifted(rng), held=held) for face in FACES]


def render_video(
    camera: RenderedCamera,
    state: StateLike,
    *,
    seed: int = 0,
    faces: Sequence[str] = FACES,
    hold: float = 0.8,
    step: int = 1,
) -> Iterator[np.ndarray]:
    """Frames of a cube tumbled in a shaky hand, which shows these faces, any way up, for `hold` seconds each.

    With a `step`, only every so many frames are drawn, as by a slower camera.
    """
    rng = np.random.default_rng([seed, 2])
    poses = [random_pose(rng, face, tilt=_VIDEO_TILT, spin=_VIDEO_SPIN) for face in faces]
    poses = [replace(pose, turn=rotation((0, 0, 90 * int(rng.integers(4)))) @ pose.turn) for pose in poses]
    pace, phase = rng.uniform(*_SHAKE_PACE, 5), rng.uniform(0, 2 * np.pi, 5)  # three turns and two shifts
    held_frames = round(hold * VIDEO_RATE)
    period = held_frames + _TURNING_FRAMES

    def pose_at(frame: float) -> Pose:
        index, within = divmod(frame, period)
        start, end = poses[int(index)], poses[min(int(index) + 1, len(poses) - 1)]
        share = (1 - np.cos(np.pi * max(0, within - held_frames) / _TURNING_FRAMES)) / 2
        steady, shake = start.towards(end, share), np.sin(pace * frame + phase)
        right, up = steady.offset + _SHAKE_SHIFT * shake[3:]
        return replace(steady, turn=rotation(shake[:3]) @ steady.turn, offset=(right, up))

    light, settings = camera.light, [camera.light.drifted(rng) for _ in poses]
    for frame in range(0, len(poses) * period - _TURNING_FRAMES, step):
        target = settings[frame // period]
        blue, green, red = _KEPT * np.array(light.balance) + _ADOPTED * np.array(target.balance)
        light = replace(light, exposure=_KEPT * light.exposure + _ADOPTED * target.exposure, balance=(blue, green, red))
        smear = [pose_at(frame + lag) for lag in _SMEAR] if frame % period > held_frames else []
        yield camera.picture(state, pose_at(frame), light=light, held=True, smear=smear)


def corner_poses(rng: np.random.Generator) -> tuple[Pose, Pose]:
    """The cube held with any corner roughly towards the camera, and then with the opposite corner."""
    corner = rng.choice([-1, 1], 3) / 3**0.5

    def showing(direction: np.ndarray) -> Pose:
        fill, spin = rng.uniform(*_WHOLE_FILL), rotation((0, 0, rng.uniform(0, 360)))
        turn = rotation((*rng.normal(0, _OFF_CORNER, 2), 0)) @ spin @ _towards_the_lens(direction)
        return _aimed(turn, fill, rng.uniform(-1, 1, 2), rng.uniform(*_DISTANCE))

    return showing(corner), showing(-corner)


def tumbling_poses(rng: np.random.Generator, seconds: float = 4) -> list[Pose]:
    """A pose for each frame of a tumble that never rests, and shows every face within four seconds.

    The cube rolls unevenly about a diagonal that lies across the line of sight. That brings each face in turn to 35
    degrees from face on, give or take the wobble, and never nearer than 20.
    """
    diagonal = rng.choice([-1, 1], 3) / 3**0.5
    start = rotation((90, 0, 0)) @ _towards_the_lens(diagonal)  # the diagonal is upright
    first_angle, first_roll = rng.uniform(0, 360, 2)
    fill, distance = rng.uniform(*_WHOLE_FILL), rng.uniform(*_DISTANCE)
    pace, phase = rng.uniform(*_SWAY_PACE, 6), rng.uniform(0, 2 * np.pi, 6)
    poses = []
    for time in np.arange(round(seconds * VIDEO_RATE)) / VIDEO_RATE:
        surge, wobble, roll, size, right, up = np.sin(pace * time + phase)
        angle = first_angle + _TUMBLE_SPEED * (time + _SURGE * surge / pace[0])
        off_course = rotation((0, 0, first_roll + _ROLL * roll)) @ rotation((_WOBBLE * wobble, 0, 0))
        turn = off_course @ rotation((0, angle, 0)) @ start
        poses.append(_aimed(turn, fill * (1 + _SWAY_SIZE * size), np.array([right, up]), distance))
    return poses


def random_fingertips(rng: np.random.Generator, pose: Pose) -> list[np.ndarray]:
    """Two or three points for `RenderedCamera.picture`, on faces in view and near the outline, where a hand grips."""
    sight = pose.eye / np.linalg.norm(pose.eye)
    points = rng.uniform(-_FINGER_SPREAD, _FINGER_SPREAD, (500, 3))
    axes = rng.choice(np.flatnonzero(abs(pose.eye) > 1), len(points))
    points[np.arange(len(points)), axes] = np.sign(pose.eye[axes])
    reach = np.linalg.norm(np.cross(points, sight), axis=1)
    misses = abs(reach - reach.clip(*_FINGER_REACH))
    return list(points[misses.argsort(kind="stable")[: rng.integers(*_FINGERS)]])


def render_tumble(
    camera: RenderedCamera, state: State | str, *, seed: int = 0, seconds: float = 4, step: int = 1
) -> Iterator[np.ndarray]:
    """Frames of `tumbling_poses`, in a hand whose fingertips cover stickers, and change their grip now and then."""
    rng = np.random.default_rng([seed, 3])
    poses = tumbling_poses(rng, seconds + 1 / VIDEO_RATE)
    grip_frames = round(_REGRIP_SECONDS * VIDEO_RATE)
    grips = [random_fingertips(rng, pose) for pose in poses[::grip_frames]]
    for frame in range(0, len(poses) - 1, step):
        smear = [poses[frame].towards(poses[frame + 1], lag) for lag in _SMEAR]
        yield camera.picture(state, poses[frame], held=True, fingertips=grips[frame // grip_frames], smear=smear)


def _towards_the_lens(direction: np.ndarray) -> np.ndarray:
    """The smallest rotation that points this direction of the cube along the camera's axis."""
    axis = np.cross(direction, (0, 0, 1))
    return rotation(axis / np.linalg.norm(axis) * np.degrees(np.arccos(direction[2])))


def _aimed(turn: np.ndarray, fill: float, place: np.ndarray, distance: float) -> Pose:
    """The whole cube, off the middle by these shares of the room there is, and seen as `turn` is from the middle."""
    right, up = place * max(0, 1 / fill - _WHOLE_ROOM_NEEDED) * _OFF_CENTRE
    return Pose(rotation(np.degrees([up / distance, -right / distance, 0])) @ turn, fill, (right, up), distance)
