import itertools
import json
import random
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from cubebot.cube import FACES, STANDARD_SCHEME, Moves, State
from cubebot.cube.geometry import CORNER_STICKERS, orientations
from cubebot.support import InputError, config_folder
from cubebot.vision.face import Face
from cubebot.vision.live import FrameSource, LiveScan
from cubebot.vision.live.kept import keep_faces, kept_faces
from cubebot.vision.live.quality import Hint, Quality
from cubebot.vision.rendered import STYLES, Light, Pose, RenderedCamera, render_video

pytestmark = pytest.mark.slow

CUBE = State.from_scramble("R U F2 D' L B R2 U' F D2 L' B2 U R' F'")
SMALL = (400, 300)


class Hand:
    """Shows things to a live scan at ten frames a second."""

    def __init__(self, style="black", **options):
        self.live, self.clock = LiveScan(**options), itertools.count()
        self.blank = np.zeros((8, 8, 3), np.uint8)
        self.camera = RenderedCamera(1, style=style, frame=SMALL)

    def picture(self, face, state=CUBE, light=None, pose=None, **options):
        pose = pose or Pose.facing(face, spin=5, pitch=8, fill=0.6)
        return self.camera.picture(state, pose, light=light or Light(), **options)

    def feed(self, pictures):
        return [self.live.feed(picture, next(self.clock) / 10) for picture in pictures][-1]

    def show(self, faces, state=CUBE, **options):
        for face in faces:
            progress = self.feed([self.picture(face, state, **options)] * 3)
            self.feed([self.blank] * 3)
        return progress


@pytest.mark.parametrize(("seed", "style", "size"), [*zip((0, 3, 2), STYLES, (3, 3, 3), strict=True), (5, "black", 2)])
def test_a_tumbling_cube_is_read(seed, style, size):
    state, live = State.random(random.Random(seed), size), LiveScan()
    video = render_video(
        RenderedCamera(seed, style=style, frame=SMALL), state, seed=seed, faces="LUBLFDR", hold=0.5, step=3
    )
    for frame, picture in enumerate(video):
        progress = live.feed(picture, frame / 10)
    assert progress.done
    assert live.scan.sure
    assert progress.captures == 7
    ways_up = [tuple(live.scan.colours[at] for at in hold) for hold in orientations(size)]
    assert STANDARD_SCHEME.paint(state) in (ways_up if size == 2 else ways_up[:1])


def test_the_ring_fills_and_a_held_face_is_captured_once():
    hand = Hand()
    steps = [hand.feed([picture]) for picture in [hand.picture("F")] * 16]
    assert [round(step.held, 1) for step in steps[:4]] == [0, 0.5, 1, 1]
    assert [step.captures for step in steps] == [0] * 2 + [1] * 14
    assert steps[-1].colours[18:27] == STANDARD_SCHEME.paint(CUBE)[18:27]
    assert steps[-1].missing == ("white", "red", "yellow", "orange", "blue")


@pytest.mark.parametrize(("style", "layer"), [*zip(STYLES, "RUL", strict=True)])
def test_a_half_turned_layer_is_never_captured(style, layer):
    hand = Hand(style)
    for degrees in (25, -45, 60):
        assert hand.feed([hand.picture("F", turned={layer: degrees})] * 4).captures == 0
    assert hand.show("F").captures == 1


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"light": Light(exposure=0.008, noise=0.3)}, Hint.DARK),
        ({"light": Light(blur=6)}, Hint.BLURRED),
        ({"pose": Pose.facing("F", fill=0.14)}, Hint.FAR),
    ],
)
def test_what_is_wrong_is_said_and_not_captured(options, hint):
    hand = Hand()
    progress = hand.feed([hand.picture("F", **options)] * 4)
    assert progress.hint.startswith(hint)
    assert progress.captures == 0


@pytest.mark.parametrize(("turned", "fault"), [(0, None), (20, Hint.ASKEW), (45, Hint.ASKEW)])
def test_a_layer_askew_is_noticed_even_if_the_finder_lets_it_by(turned, fault):
    hand, pose = Hand(), Pose.facing("F", fill=0.6)
    face = Face(3, hand.camera.outline(pose, "F"))
    assert Quality.measure(hand.picture("F", pose=pose, turned={"R": turned}), face).fault == fault


def test_an_empty_view_gets_a_hint_after_a_while():
    live, wall = LiveScan(), np.full((300, 400, 3), 120, np.uint8)
    assert [live.feed(wall, seconds).hint for seconds in (0, 1, 3)] == ["", "", Hint.NO_FACE]


def test_a_face_need_not_be_held_still():
    hand = Hand()
    poses = [replace(Pose.facing("F", fill=0.4), offset=(0.3 * step, 0)) for step in range(-4, 5)]
    progress = hand.feed(hand.picture("F", pose=pose) for pose in poses)
    assert (progress.hint, progress.captures) == ("", 1)


def test_glare_is_named():
    hand = Hand()
    glaring = hand.picture("F", light=Light(glare=1, lamp=(1.3, 0, 0)), pose=Pose.facing("F", fill=0.6))
    assert hand.feed([glaring]).hint == Hint.GLARE


def test_what_passes_over_the_face_drops_out():
    clean, hand = Hand(), Hand()
    clean.show("F")
    pictures = [hand.picture("F") for _ in range(3)]
    for picture, centre in zip(pictures, clean.live.readings[0].face.centres[[0, 2, 8]], strict=True):
        cv2.circle(picture, centre.round().astype(int).tolist(), 22, (130, 160, 215), -1)
    hand.feed(pictures)
    assert np.allclose(hand.live.readings[0].rgb, clean.live.readings[0].rgb, atol=6)


def test_plain_faces_of_like_colour_are_kept_apart_across_a_short_break():
    hand, solved = Hand(), State.solved(3)
    red = hand.picture("R", solved)
    brighter = cv2.convertScaleAbs(red, alpha=1.2)
    assert hand.feed([red] * 4 + [hand.blank] + [brighter] * 4).captures == 2


def test_it_asks_for_the_face_that_would_settle_it():
    hand = Hand()
    assert hand.show("UFDLB").prompt == "Show the red centre"
    hand.show("R")
    white, *others, red = hand.live.readings
    hidden = [replace(face, chances=face.chances * (np.arange(9) == 4)[:, None]) for face in (white, red)]
    hand = Hand(readings=[*others, *hidden])
    asked = {"Show the white centre again": "U", "Show the red centre again": "R"}
    assert hand.live.progress.doubtful
    while not hand.live.progress.done:
        hand.show(asked.pop(hand.live.progress.prompt))
    assert len(asked) < 2
    assert hand.live.scan.sure
    assert hand.live.scan.state == CUBE


def test_a_tie_that_no_retake_can_settle_ends_with_its_candidates():
    hand, state = Hand(), State.from_scramble("R")
    assert hand.show(FACES, state).done
    assert not hand.live.scan.sure
    assert state in hand.live.scan.candidates


def test_an_impossible_cube_is_never_sure_and_the_scan_ends():
    letters, (a, b, c) = list(str(CUBE)), CORNER_STICKERS[3][0]
    letters[a], letters[b], letters[c] = letters[b], letters[c], letters[a]
    hand = Hand()
    assert not hand.show(FACES, "".join(letters)).done
    assert hand.live.feed(hand.camera.room, 60).done
    assert "twisted" in hand.live.scan.problem


@pytest.mark.parametrize("turns", ["U", "R F' D2 L B"])
def test_a_cube_that_is_turned_midway_is_read_as_it_is_now(turns):
    hand, now = Hand(), CUBE.apply(Moves.parse(turns))
    hand.show("URFLB")
    for face in "FDRLBU" * 2:
        if hand.show(face, now).done:
            break
    assert hand.live.scan.sure
    assert hand.live.scan.state == now


def test_a_false_capture_of_another_size_is_outvoted():
    hand = Hand()
    hand.show("F", State.from_scramble("R U", 2))
    assert len(hand.live.progress.colours) == 24
    assert hand.show(FACES).done
    assert hand.live.scan.state == CUBE


def test_retake_correct_and_restart():
    hand = Hand()
    live = hand.live
    with pytest.raises(InputError, match="No face"):
        live.correct(0, "red")
    hand.show("URF")
    live.retake()
    live.retake("U")
    assert set(live.progress.missing) == {"white", "green", "yellow", "orange", "blue"}
    other = "blue" if live.progress.colours[9] != "blue" else "green"
    live.correct(9, other)
    assert hand.show("RD").colours[9] == other
    live.restart()
    assert (live.scan, any(live.progress.colours)) == (None, False)


def test_a_face_shown_over_and_over_does_not_crowd_out_another():
    first = Hand()
    first.show("UF")
    white, green = first.live.readings
    hand = Hand(readings=[white, *(replace(green) for _ in range(11))])
    hand.show("R")
    assert len(hand.live.readings) == 12
    assert white in hand.live.readings


def test_kept_faces_go_on_in_another_scan():
    first = Hand()
    first.show("URF")
    first.live.correct(0, STANDARD_SCHEME.paint(CUBE)[0])
    keep_faces(first.live.readings)
    second = Hand(readings=kept_faces())
    assert second.live.readings[0].known == first.live.readings[0].known != {}
    assert second.show("DLB").done
    assert second.live.scan.state == CUBE


@pytest.mark.parametrize(
    ("change", "faces"),
    [
        ({}, 2),
        ({"sides": {"0": ["first", "Q"]}}, 0),
        ({"saved": 0}, 0),
        ({"version": 2}, 0),
        ({"faces": [[]]}, 0),
        ({"faces": "none"}, 0),
    ],
)
def test_the_first_format_of_kept_faces(change, faces):
    sample = json.loads(Path(__file__).with_name("unfinished-scan-1.json").read_text())
    config_folder().mkdir()
    (config_folder() / "unfinished-scan.json").write_text(json.dumps(sample | {"saved": time.time()} | change))
    assert len(kept_faces()) == faces


def test_a_real_cube_that_keeps_changing_is_never_sure(shared):
    live = LiveScan()
    with FrameSource(str(shared / "photos/videos/turning-with-fingers.mp4")) as frames:
        steps = [live.feed(*frame) for frame in itertools.islice(frames, 0, None, 3)]
    assert steps[-1].captures
    assert not any(step.done for step in steps)
