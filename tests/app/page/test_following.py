"""From the cubes that a camera reports to the place in a guide, and the page's routes for it."""

from random import Random

import cv2
import pytest

from cubebot.app.guide.followed_guide import FollowedGuide
from cubebot.app.guide.guide import Guide
from cubebot.cube import MOVES, Move, State
from cubebot.cube.geometry import orientations
from cubebot.solver.beginner import teach
from cubebot.vision.following import Following
from cubebot.vision.rendered import SOLVE_RATE, RenderedCamera, render_solve

GUIDE = Guide.of(teach(State.random(Random(11))))
IN_VIEW = object()  # in place of a fitted cube


def show(followed, state, *rivals):
    followed.see(Following("following", state, candidates=(state, *rivals), cube=IN_VIEW))


@pytest.mark.parametrize("size", [3, 2])
def test_right_turns_move_on_even_in_quarters_and_in_any_hold(size):
    guide, rng = Guide.of(teach(State.random(Random(11), size))), Random(1)
    followed, cube = FollowedGuide(guide, 0), guide.state
    for made, move in enumerate(guide.moves, 1):
        for part in [Move(move.face, rng.choice([1, 3]))] * 2 if move.turns == 2 else [move]:
            cube = cube.apply([part])
            way = rng.choice(orientations(2)) if size == 2 else range(54)
            show(followed, State("".join(cube.facelets[source] for source in way)))
            assert followed.guide is guide
        assert (followed.made, followed.halfway) == (made, None)


def test_every_wrong_turn_is_noticed_and_costs_one_turn_at_most():
    made = next(at for at in range(60, 99) if GUIDE.moves[at].turns == 1 and GUIDE.turns[at].place == 3)
    for wrong in set(MOVES) - {GUIDE.moves[made]}:
        followed = FollowedGuide(GUIDE, made)
        show(followed, GUIDE.states[made])
        show(followed, cube := GUIDE.states[made].apply([wrong]))
        assert followed.made == 0 and followed.guide.turns[0].mends and followed.guide.state == cube
        assert cube.apply(followed.guide.moves).is_solved and len(followed.guide.turns) <= len(GUIDE.turns) - made + 1


def test_nobody_is_told_off_while_the_right_turn_fits_the_picture_too():
    followed = FollowedGuide(GUIDE, 60)
    show(followed, GUIDE.states[60])
    show(followed, GUIDE.states[60].apply("U"), GUIDE.states[62])
    assert (followed.sight, followed.guide, followed.made) == ("unsure", GUIDE, 60)


def test_somebody_who_only_watched_is_taken_back_to_the_start():
    show(followed := FollowedGuide(GUIDE, 30), GUIDE.state)
    assert (followed.guide, followed.made) == (GUIDE, 0)


def test_a_strange_cube_changes_nothing():
    show(followed := FollowedGuide(GUIDE, 30), State.random(Random(1)))
    assert (followed.sight, followed.guide, followed.made) == ("unknown", GUIDE, 30)


def test_the_host_camera_finds_a_lost_learner(serve, tmp_path):
    cube = GUIDE.states[70].apply(GUIDE.moves[71:74])  # one turn was missed
    video = cv2.VideoWriter(str(tmp_path / "lost.avi"), cv2.VideoWriter.fourcc(*"MJPG"), SOLVE_RATE, (400, 300))
    for frame in render_solve(RenderedCamera(2, frame=(400, 300)), cube, []):
        video.write(frame)
    video.release()
    server = serve(source=tmp_path / "lost.avi")
    assert server.post("solve/camera", source="host").status == 400  # there is no solution to follow yet
    server.do("cube/state", text=str(GUIDE.state))
    server.do("solve/target", target="solved", teaches=True)
    assert "question" in server.do("solve/lost", made=74)["lost"]
    server.do("solve/camera", source="host", made=74)
    view = server.until(lambda view: "ended" in view["following_trouble"])
    assert view["lost"] is None and view["following"] is None
    assert State.from_colours(view["cube"]["colours"]) == cube
    assert view["solution"]["steps"][0]["mends"] and len(view["solution"]["steps"]) <= len(GUIDE.turns) - 67
