import cv2
import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, Scheme, State
from cubebot.cube.scheme import DISPLAY_RGB
from cubebot.vision.rendered import (
    STYLES,
    Light,
    Pose,
    RenderedCamera,
    corner_poses,
    render_faces,
    tumbling_poses,
)

SCRAMBLE = "R U F2 D' L B R2 U' F D2 L'"


def sticker_pixels(camera, picture, pose, face, size):
    square = np.float32([(0, 0), (size, 0), (size, size), (0, size)])
    warp = cv2.getPerspectiveTransform(square, np.float32(camera.outline(pose, face)))
    places = np.float32([(column + 0.5, row + 0.82) for row in range(size) for column in range(size)])  # below a logo
    return [picture[round(y), round(x)] for x, y in cv2.perspectiveTransform(places[None], warp)[0]]


def colour_name(pixel):
    hue, saturation, _ = cv2.cvtColor(pixel.reshape(1, 1, 3), cv2.COLOR_BGR2HSV)[0, 0].tolist()
    hues = {"red": 0, "orange": 11, "yellow": 28, "green": 65, "blue": 108}
    return "white" if saturation < 50 else min(hues, key=lambda name: abs((hue - hues[name] + 90) % 180 - 90))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("size", [2, 3])
def test_each_sticker_is_drawn_where_the_net_has_it(style, size):
    state, scheme = State.from_scramble(SCRAMBLE, size), Scheme(tuple(reversed(DISPLAY_RGB)))
    camera = RenderedCamera(size, style=style, scheme=scheme)
    seen = []
    for face in FACES:
        pose = Pose.facing(face, spin=40, pitch=20, yaw=-15)
        picture = camera.picture(state, pose, light=Light())
        seen += map(colour_name, sticker_pixels(camera, picture, pose, face, size))
    assert tuple(seen) == scheme.paint(state)


@pytest.mark.parametrize("face", FACES)
def test_a_layer_turned_in_space_agrees_with_the_cube_model(face):
    state, camera = State.from_scramble(SCRAMBLE), RenderedCamera(1)
    seen = []
    for shown in FACES:
        picture = camera.picture(state, Pose.facing(shown), light=Light(), turned={face: 90})
        seen += map(colour_name, sticker_pixels(camera, picture, Pose.facing(shown), shown, 3))
    assert tuple(seen) == STANDARD_SCHEME.paint(State.from_scramble(f"{SCRAMBLE} {face}"))


def test_neighbouring_layers_cannot_both_be_askew():
    with pytest.raises(ValueError, match="opposite"):
        RenderedCamera().picture(State.solved(3), Pose.facing("F"), turned={"R": 10, "U": 10})


@pytest.mark.parametrize("centres", ["off", "shafts"])
def test_hidden_centres_tell_nothing(centres):
    other_centres = "".join(face * 4 + centre + face * 4 for face, centre in zip(FACES, "RFDLBU", strict=True))
    pose = Pose.facing("F", pitch=30, yaw=30)
    first, second = (
        RenderedCamera(2, centres=centres).picture(state, pose).astype(int)
        for state in (State.solved(3), other_centres)
    )
    assert abs(first - second).max() < 40  # stickers differ a little in shade and lean


def test_the_seed_fixes_the_pictures():
    first, again, other = (render_faces(State.solved(3), seed=seed) for seed in (4, 4, 5))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def squareness(pose):
    """For each face, the cosine of the angle at which the lens sees it, going by its outline in the picture."""
    camera = RenderedCamera(frame=(40, 30))
    areas = np.array([cv2.contourArea(np.float32(camera.outline(pose, face)), oriented=True) for face in FACES])
    return areas / (pose.fill * 30) ** 2


@pytest.mark.parametrize("seed", range(4))
def test_two_corners_show_every_face_once(seed):
    first, second = (squareness(pose) > 0.1 for pose in corner_poses(np.random.default_rng(seed)))
    assert first.sum() == 3
    assert (first != second).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_tumble_shows_every_face_but_never_rests_or_faces_the_camera(seed):
    poses = tumbling_poses(np.random.default_rng(seed))
    sights = np.array([pose.eye / np.linalg.norm(pose.eye) for pose in poses])
    nearest = np.degrees(np.arccos([*sights.max(axis=0), *-sights.min(axis=0)]))
    assert nearest.min() > 20
    assert nearest.max() < 50
    assert np.degrees(np.linalg.norm(np.diff(sights, axis=0), axis=1)).min() > 1


def test_a_fingertip_hides_its_sticker_only_on_the_near_side():
    camera, pose, solved = RenderedCamera(1, style="black"), Pose.facing("F"), State.solved(3)
    near, far = (camera.picture(solved, pose, light=Light(), fingertips=[np.array([0.7, 0, z])]) for z in (1, -1))
    assert [colour_name(pixel) == "green" for pixel in sticker_pixels(camera, near, pose, "F", 3)].count(False) == 1
    assert {colour_name(pixel) for pixel in sticker_pixels(camera, far, pose, "F", 3)} == {"green"}
