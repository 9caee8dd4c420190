"""The live scan of a cube that is turned about, with several faces in view."""

import itertools
import random
from concurrent.futures import Future
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cubebot.app.window.picture import Layout, paint
from cubebot.cube import STANDARD_SCHEME, Moves, State
from cubebot.cube.geometry import orientations
from cubebot.vision.live import LiveScan
from cubebot.vision.live.kept import keep_faces, kept_faces
from cubebot.vision.rendered import Light, Pose, RenderedCamera, render_tumble
from cubebot.vision.rendered.camera import rotation

pytestmark = pytest.mark.slow

CUBE = State.from_scramble("R U F2 D' L B R2 U' F D2 L' B2 U R' F'")
SMALL = (400, 300)
RATE = 15
CORNER = Pose.facing("F", pitch=30, yaw=-40, fill=0.5)  # shows U, F and R
OPPOSITE_CORNER = Pose.facing("B", pitch=-30, yaw=-40, fill=0.5)


@cache
def camera():
    return RenderedCamera(1, style="black", frame=SMALL)


def picture(pose, state=CUBE):
    return camera().picture(state, pose, light=Light())


@cache
def tumble(state):
    return list(render_tumble(camera(), state, seed=1, step=2))


def watch(live, pictures, start=0):
    for number, frame in enumerate(pictures):
        if live.feed(frame, start + number / RATE).done:
            break
    return live.progress


def shows(scan, state):
    return STANDARD_SCHEME.paint(state) in [tuple(scan.colours[at] for at in hold) for hold in orientations(state.size)]


@pytest.mark.parametrize(("seed", "style", "size"), [(0, "white", 3), (1, "stickerless", 3), (2, "black", 2)])
def test_a_cube_that_never_rests_or_faces_the_camera_is_read(seed, style, size):
    state, live = State.random(random.Random(seed), size), LiveScan()
    assert watch(live, render_tumble(RenderedCamera(seed, style=style, frame=SMALL), state, seed=seed, step=2)).done
    assert live.scan.sure
    assert shows(live.scan, state)


def test_shared_edges_settle_a_cube_whose_six_faces_tie():
    state, live = State.from_scramble("R"), LiveScan()
    watch(live, tumble(state))
    assert live.scan.sure
    assert live.scan.state == state


def test_a_layer_turned_in_mid_tumble_never_gives_the_old_cube():
    turned, live = CUBE.apply(Moves.parse("U")), LiveScan()
    watch(live, tumble(CUBE)[:32] + list(itertools.islice(render_tumble(camera(), turned, seed=1, step=2), 32, None)))
    assert live.progress.captures > 6
    assert not live.scan.sure or live.scan.state == turned


def test_three_faces_are_captured_at_once_and_drawn_in_the_window():
    frame = picture(CORNER)
    progress = watch(LiveScan(), [frame] * 6)
    assert (len(progress.faces), progress.captures, progress.missing) == (3, 3, ("yellow", "orange", "blue"))

    def window(**changes):
        return paint(frame, replace(progress, **changes), Layout.around(frame, progress))

    assert (window() != window(arrow=None)).any()
    assert all((window(faces=progress.faces[:count]) != window()).any() for count in (1, 2))


def test_following_the_arrow_shows_every_face():
    live, pose = LiveScan(), CORNER
    for frame in range(100):
        progress = live.feed(picture(pose), frame / RATE)
        if progress.done:
            break
        if progress.arrow:
            right, down = np.subtract(progress.arrow[1], progress.arrow[0])
            pose = replace(pose, turn=rotation(np.array([down, right, 0]) * 7 / np.hypot(right, down)) @ pose.turn)
    assert live.scan.sure
    assert live.scan.state == CUBE


def test_the_arrow_stays_steady_in_a_shaky_hand():
    live = LiveScan()
    watch(live, [picture(Pose.facing("F"))] * 6)
    shaken = [picture(Pose.facing("F", pitch=pitch, yaw=yaw)) for pitch, yaw in [(5, 0), (0, 5), (-5, 0), (0, -5)]]
    ways = [np.diff(live.feed(frame, (6 + at) / RATE).arrow, axis=0)[0] for at, frame in enumerate(shaken)]
    assert all(way @ ways[0] > 0.8 * ways[0] @ ways[0] for way in ways)


def test_kept_faces_keep_their_shared_edges():
    state, first = State.from_scramble("R"), LiveScan()
    watch(first, [picture(CORNER, state)] * 6)
    keep_faces(first.readings)
    second = LiveScan(readings=kept_faces())
    assert [reading.side for reading in second.readings] == [reading.side for reading in first.readings]
    watch(second, [picture(OPPOSITE_CORNER, state)] * 6)
    assert second.scan.state == state


class SlowExecutor:
    """Does its work only when told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, work, *arguments):
        self.jobs.append((future := Future(), lambda: future.set_result(work(*arguments))))
        return future

    def finish(self):
        while self.jobs:
            self.jobs.pop()[1]()


def test_frames_do_not_wait_for_the_colours_and_a_correction_made_meanwhile_stays():
    first = LiveScan()
    watch(first, [picture(CORNER)] * 6)
    live = LiveScan(readings=first.readings, executor=(executor := SlowExecutor()))
    progress = watch(live, [picture(OPPOSITE_CORNER)] * 6)
    assert (progress.captures, len(progress.missing)) == (3, 3)
    live.correct(0, progress.colours[0])
    executor.finish()
    live.catch_up()
    assert live.scan.state == CUBE
    assert any(reading.known for reading in live.readings)
