from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cubebot.cube import MOVES, STANDARD_SCHEME, Move, Moves, Scheme, State
from cubebot.cube.geometry import orientations
from cubebot.support import InputError
from cubebot.vision.following import TurnFollower, find_among
from cubebot.vision.pose import find_cube
from cubebot.vision.rendered import SOLVE_RATE, Light, Pose, RenderedCamera, render_solve
from cubebot.vision.sampling import read_faces

SCRAMBLE = Moves.parse("R U F2 D' L B R2 U' F D2 L' B2 U R' F'")
CUBE = State.solved().apply(SCRAMBLE)
CORNER = Pose.facing("F", pitch=28, yaw=-35, fill=0.42)  # U, F and R show
CAMERA = RenderedCamera(1, style="black", frame=(400, 300))


def picture(state, pose=CORNER, camera=CAMERA):
    return camera.picture(state, pose, light=Light())


@cache
def view(state, pose_name="corner", camera=CAMERA):
    image = picture(state, CORNER if pose_name == "corner" else Pose.facing("F", spin=4), camera)
    cube = find_cube(image, state.size)
    return replace(cube, tracked=True), read_faces(image, cube.faces)


class Viewer:
    """Holds still cubes before a follower, each after a moment out of sight."""

    def __init__(self, *arguments):
        self.follower, self.seconds, self.turns = TurnFollower(*arguments), 0, Moves()

    def show(self, state, seconds=0.7, **how):
        self.seconds += 0.5
        for _ in range(round(10 * seconds)):
            self.seconds += 0.1
            now = self.follower.see(*view(state, **how), self.seconds)
            self.turns += now.turns
        return now


@pytest.mark.parametrize(("size", "mirrored"), [(3, False), (3, True), (2, False)])
def test_turns_made_with_fingers_are_followed(size, mirrored):
    start, moves = State.solved(size).apply(SCRAMBLE), Moves.parse("R' U2 B")
    follower, seen = TurnFollower(start, STANDARD_SCHEME), Moves()
    for count, frame in enumerate(render_solve(CAMERA, start, moves, seed=3)):
        now = follower.feed(frame[:, ::-1].copy() if mirrored else frame, count / SOLVE_RATE)
        seen += now.turns
    end = start.apply(moves).facelets
    assert now.sure
    assert now.state == start.apply(seen)
    assert now.state.facelets in {"".join(end[source] for source in way) for way in orientations(size)}
    assert size == 2 or seen.simplified() == moves


def test_a_typed_cube_may_have_any_colour_on_top():
    yellow_up = Scheme(("yellow", "red", "blue", "white", "orange", "green"))
    camera, viewer = RenderedCamera(1, style="black", frame=(400, 300), scheme=yellow_up), Viewer(CUBE)
    assert viewer.show(CUBE, camera=camera).scheme == yellow_up
    assert viewer.show(CUBE.apply("F'"), camera=camera).state == CUBE.apply("F'")


def test_a_solved_cube_is_taken_to_have_white_on_top_and_green_in_front():
    viewer = Viewer(State.solved())
    assert viewer.show(State.solved()).scheme == STANDARD_SCHEME
    viewer.show(State.solved().apply("R"))
    assert str(viewer.turns) == "R"


def test_a_cube_with_its_caps_off_is_followed():
    camera = RenderedCamera(1, style="white", frame=(400, 300), centres="off")
    viewer = Viewer(CUBE, replace(STANDARD_SCHEME, has_centres=False))
    viewer.show(CUBE, camera=camera)
    assert viewer.show(CUBE.apply("U"), camera=camera).candidates == (CUBE.apply("U"),)


@pytest.mark.parametrize("unseen", ["R L'", "F U' R2", "D B' L"])
def test_a_few_turns_made_out_of_sight_are_worked_out(unseen):
    viewer = Viewer(CUBE, STANDARD_SCHEME)
    viewer.show(CUBE)
    assert viewer.show(CUBE.apply(unseen), 1.5).candidates == (CUBE.apply(unseen),)
    assert CUBE.apply(viewer.turns) == CUBE.apply(unseen)


@pytest.mark.parametrize("unseen", [str(SCRAMBLE), "R U' R U R U R U' R' U' R2"], ids=["scrambled", "three edges"])
def test_another_cube_is_lost_and_the_known_one_is_found_again(unseen):
    viewer = Viewer(CUBE, STANDARD_SCHEME)
    assert viewer.show(CUBE).sure
    assert not viewer.show(CUBE.apply(unseen)).sure
    lost = viewer.show(CUBE.apply(unseen), 4)
    assert (lost.status, lost.state, viewer.turns) == ("lost", None, ())
    found = viewer.show(CUBE.apply("U"), 1)
    assert (found.status, found.state, str(viewer.turns)) == ("following", CUBE.apply("U"), "U")


def test_a_lost_2x2_is_not_taken_for_another_that_has_two_faces_like_it():
    known = State.solved(2).apply(SCRAMBLE)
    alike = known.apply("R' U' R U R' U' R U D' U' R' U R U' R' U R D")  # twists the two corners between D and B
    viewer = Viewer(known, STANDARD_SCHEME)
    assert viewer.show(known).sure
    assert viewer.show(known.apply(SCRAMBLE), 6).status == "lost"

    cube, readings = view(alike)
    right = int(np.argmax([face.corners[:, 0].mean() for face in cube.faces]))
    cube = replace(cube, faces=cube.faces[:right] + cube.faces[right + 1 :])
    readings = readings[:right] + readings[right + 1 :]
    for _ in range(10):
        viewer.seconds += 0.1
        assert viewer.follower.see(cube, readings, viewer.seconds).status == "lost"
    assert viewer.show(known, 1).candidates == (known,)


def test_one_face_leaves_the_layer_behind_it_in_doubt_until_a_corner_shows():
    viewer = Viewer(CUBE, STANDARD_SCHEME)
    viewer.show(CUBE)
    hidden = viewer.show(CUBE.apply("B"), pose_name="front")
    assert not hidden.sure
    assert CUBE.apply("B") in hidden.candidates
    assert viewer.show(CUBE.apply("B")).candidates == (CUBE.apply("B"),)


def test_a_plain_patch_that_the_tracker_jumps_to_makes_no_turn():
    nearly_solved = State.solved().apply("R")
    viewer = Viewer(nearly_solved, STANDARD_SCHEME)
    viewer.show(nearly_solved)
    patch, readings = view(State.solved(), "front")
    for count in range(1, 10):
        now = viewer.follower.see(replace(patch, tracked=count > 1), readings, viewer.seconds + count / 10)
    assert (now.state, now.sure) == (nearly_solved, False)


def test_a_cube_that_is_out_of_sight_is_not_sure():
    viewer = Viewer(CUBE, STANDARD_SCHEME)
    viewer.show(CUBE)
    now = viewer.follower.feed(np.zeros((300, 400, 3), np.uint8), viewer.seconds + 3)
    assert (now.status, now.state, now.sure) == ("looking", CUBE, False)


@pytest.mark.parametrize("made", ["R2 F D' L U", "R F D' L", "R F F D' L U", "R F B L U"])
def test_one_view_finds_a_slip_among_all_the_others(made):
    planned = Moves.parse("R F D' L U")
    slips = [
        CUBE.apply([*planned[:at], *instead, *planned[at + 1 :]])
        for at in range(5)
        for instead in ([], *([move] for move in MOVES))
    ]
    true = CUBE.apply(made)
    assert find_among(picture(true), slips, STANDARD_SCHEME) == [true]
    viewer = Viewer(CUBE, STANDARD_SCHEME)
    viewer.follower.look_for(slips)
    assert viewer.show(true).candidates == (true,)


def test_a_picture_of_none_of_the_cubes_finds_none():
    assert find_among(picture(CUBE), [CUBE.apply("R"), State.solved()]) == []
    assert find_among(np.zeros((300, 400, 3), np.uint8), [CUBE]) == []


@pytest.mark.parametrize("cubes", [[], [CUBE, State.solved(2)]])
def test_there_must_be_cubes_of_one_size(cubes):
    with pytest.raises(InputError, match="no cube to follow"):
        find_among(picture(CUBE), cubes)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_arrow_points_the_way_that_the_layer_moves_in_the_picture(mirrored):
    follower, image = TurnFollower(CUBE, STANDARD_SCHEME), picture(CUBE)
    assert follower.arrow(Move("U", 1)) is None
    for count in range(5):
        follower.feed(image[:, ::-1].copy() if mirrored else image, count / 10)

    def way(move):
        arrow = follower.arrow(Moves.parse(move)[0])
        return arrow[-1] - arrow[0]

    assert (way("U")[0] > 0) == mirrored
    assert (way("U'")[0] < 0) == mirrored
    assert way("L")[1] > 0 > way("R")[1]
