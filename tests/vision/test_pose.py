from dataclasses import replace

import numpy as np
import pytest

from cubebot.cube import State
from cubebot.cube.geometry import NORMALS
from cubebot.vision import Face, find_face, find_faces, load_image, scan_images
from cubebot.vision.pose import find_cube
from cubebot.vision.rendered import STYLES, Pose, RenderedCamera, corner_poses, render_faces, tumbling_poses

CORNER = Pose.facing("F", pitch=30, yaw=-38, fill=0.42)  # shows U, R and F


def scrambled(size=3, seed=0):
    return "".join(np.random.default_rng(seed).choice(list("URFDLB"), 6 * size * size))


def true_side(face, camera, pose):
    """The side of the rendered cube on whose stickers this face's grid lies, or None."""
    for name in (name for name, normal in NORMALS.items() if pose.eye @ normal > 1):
        true = Face(face.size, camera.outline(pose, name)).centres
        misses = np.linalg.norm(true[:, None] - face.centres, axis=2).min(axis=1)
        if misses.max() < 0.2 * np.linalg.norm(true[1] - true[0]):
            return name
    return None


def true_sides(faces, camera, pose):
    return sorted(true_side(face, camera, pose) or "misplaced" for face in faces)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize("style", STYLES)
def test_a_corner_view_gives_three_faces_of_the_right_size(style, size):
    camera = RenderedCamera(size, style=style)
    faces = find_faces(camera.picture(scrambled(size), CORNER, held=True))
    assert true_sides(faces, camera, CORNER) == ["F", "R", "U"]
    assert {face.size for face in faces} == {size}


@pytest.mark.parametrize("style", STYLES)
def test_opposite_corners_of_a_solved_cube_give_all_six_faces(style):
    camera, solved = RenderedCamera(11, style=style), "".join(face * 9 for face in "URFDLB")
    poses = corner_poses(np.random.default_rng(11))
    sides = [side for pose in poses for side in true_sides(find_faces(camera.picture(solved, pose)), camera, pose)]
    assert sorted(sides) == sorted("URFDLB")


def test_faces_seen_together_lie_as_in_the_net():
    faces = {face.side: face for face in find_faces(RenderedCamera(1).picture(scrambled(), CORNER))}
    front, up, right = (faces[side].corners for side in "FUR")
    assert np.allclose(up[[3, 2]], front[[0, 1]], atol=6)
    assert np.allclose(right[[0, 3]], front[[1, 2]], atol=6)


@pytest.mark.parametrize("style", STYLES)
def test_a_face_on_cube_is_not_folded_into_two_sides(style):
    camera, pose = RenderedCamera(3, style=style), Pose.facing("F", spin=10, pitch=3)
    assert true_sides(find_faces(camera.picture(scrambled(), pose, held=True)), camera, pose) == ["F"]


@pytest.mark.parametrize(("seed", "style"), [(304, "white"), (500_373, "black"), (600_187, "white")])
def test_a_face_with_a_narrow_side_does_not_slip_a_row_onto_the_background(seed, style):
    state, rng = State.random(seed), np.random.default_rng(seed)
    photos = [np.rot90(photo, rng.integers(4)).copy() for photo in render_faces(state, seed=seed, style=style)]
    scan = scan_images(photos)
    assert scan.sure and scan.state == state


def test_a_cube_of_another_size_is_not_taken_for_the_one_asked_for():
    assert find_faces(RenderedCamera(2).picture(scrambled(3), CORNER), 2) == []


def test_an_empty_room_has_no_cube():
    camera = RenderedCamera(4)
    assert find_faces(camera.picture(scrambled(), replace(CORNER, offset=(12, 0)))) == []


def test_a_sticker_under_a_finger_is_not_clear_and_the_far_ones_are():
    camera = RenderedCamera(5, style="black")
    picture = camera.picture(scrambled(), CORNER, fingertips=[np.array([-2 / 3, -2 / 3, 1])])
    faces = {face.side: face for face in find_faces(picture)}
    assert faces["F"].clarity[6] < 0.3
    assert faces["R"].clarity.min() > 0.9


@pytest.mark.parametrize("letters", [scrambled(), "F" * 54])
def test_a_drawn_grid_is_read_only_when_there_is_no_real_cube_beside_it(letters):
    preview = np.zeros((480, 210, 3), np.uint8)
    for row, column in np.ndindex(3, 3):
        paint = [(0, 0, 255), (0, 255, 255), (255, 0, 0), (255, 255, 255)][(row + 2 * column) % 4]
        preview[20 + 60 * row : 74 + 60 * row, 15 + 60 * column : 69 + 60 * column] = paint
    assert find_faces(preview)

    camera, pose = RenderedCamera(6, style="black"), Pose.facing("F", spin=4, yaw=5, fill=0.35)
    screen = np.hstack([camera.picture(letters, pose), preview])
    assert true_sides([find_face(screen), *find_faces(screen)], camera, pose) == ["F", "F"]


def names_while_tracked(camera, poses, **picture):
    """Pairs of the tracker's name for a side and its true one."""
    cube, pairs = None, set()
    for number, pose in enumerate(poses):
        cube = find_cube(camera.picture(scrambled(), pose, **picture), near=cube)
        assert cube.tracked == (number > 0)
        pairs |= {(face.side, true_side(face, camera, pose)) for face in cube.faces}
    return pairs


def test_each_side_keeps_one_name_through_a_tumble():
    pairs = names_while_tracked(RenderedCamera(7), tumbling_poses(np.random.default_rng(7))[::2], held=True)
    names, true_names = zip(*pairs, strict=True)
    assert sorted(names) == sorted(true_names) == sorted("URFDLB")


def test_a_cube_may_lean_back_the_way_it_came_after_facing_the_camera():
    yaws = [*range(40, 0, -5), 0, 0, *range(0, 45, 5), *range(40, -45, -5)]
    pairs = names_while_tracked(RenderedCamera(8), [Pose.facing("F", spin=5, yaw=yaw) for yaw in yaws])
    assert pairs == {("F", "F"), ("L", "L"), ("R", "R")}


def test_real_hand_held_photos_give_three_faces(shared):
    paths = sorted((shared / "photos" / "corners" / "lazycube-hand").glob("*.jpg"))[::4]
    assert [len(find_faces(load_image(path))) for path in paths] == [3] * 6
