import cv2
import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, Scheme, State
from cubebot.cube.scheme import DISPLAY_RGB
from cubebot.vision.rendered import STYLES, Light, Pose, RenderedCamera, render_faces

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
