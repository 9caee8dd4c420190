"""A learner who has a cube in their hands, and knows only what the terminal says."""

import io
import json
import re
import runpy
import sys
from contextlib import nullcontext
from pathlib import Path
from random import Random

import pytest

from cubebot.app import main
from cubebot.app.guide.guide import Guide
from cubebot.app.guide.lost import Lost
from cubebot.cube import STANDARD_SCHEME, Scheme, State
from cubebot.solver.beginner import teach
from cubebot.support import DeviceError
from cubebot.vision.rendered import Pose, RenderedCamera

from .cube_in_hand import SIDE, SIDES, CubeInHand

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/beginner.py"))
CUBE = State.random(Random(11))


class Learner(io.TextIOBase):
    """Stands in for the keyboard. `slips` has what they do at some turns instead, and `lost_at` when they notice."""

    def __init__(self, capsys, state, slips=None, lost_at=None, has_camera=False):
        self.cube, self.capsys, self.slips, self.lost_at = CubeInHand(state), capsys, slips or {}, lost_at
        self.turns, self.questions, self.shown, self.has_camera = 0, 0, "", has_camera

    def isatty(self):
        return True

    def readline(self):
        text = self.capsys.readouterr().err
        self.shown += text
        lines = text.splitlines()
        for line in lines:
            self.cube.hold(line)
        if asked := re.search(r"On the .*what colour.*", text):
            self.questions += 1
            colour = self.cube.colour(*re.findall(SIDE, asked[0]))
            return re.search(rf"(\d)  {colour}", text)[1] + "\n"
        if "Is this your cube?" in text:
            return "y\n" if self.recognises(lines) else "n\n"
        if "show it to the camera" in text:
            return "c\n" if self.has_camera else "\n"
        if "Scan it" in text:
            return "y\n"
        if self.turns == self.lost_at:
            self.lost_at = None
            return "l\n"
        if not self.slips:
            for line in lines:
                self.cube.check_claims(line)
        self.make(text)
        return "\n"

    def recognises(self, lines):
        net = [re.findall("[WYROGB]", line) for line in lines[-1 - 3 * self.cube.size : -1]]
        return sum(map(len, net)) == len(self.cube.stickers) and net == self.net()

    def net(self):
        size = self.cube.size
        letters = [colour[0].upper() for colour in self.cube.colours]
        bands = ((0,), (4, 2, 1, 5), (3,))
        return [
            [letters[(face * size + row) * size + column] for face in band for column in range(size)]
            for band in bands
            for row in range(size)
        ]

    def make(self, text):
        self.slips.get(self.turns, CubeInHand.turn)(self.cube, *self.cube.read_turn(text))
        self.turns += 1


@pytest.fixture
def learn(capsys, monkeypatch):
    def run(state, *flags, **habits):
        learner = Learner(capsys, state, **habits)
        monkeypatch.setattr(sys, "stdin", learner)
        assert main(["run", "--state", str(state), "--port", "none", *flags]) == 0
        return learner

    return run


@pytest.mark.parametrize(("size", "seed"), [(3, 1), (3, 2), (3, 3), (2, 1), (2, 2), (2, 3)])
def test_the_words_and_holds_alone_solve_the_cube(learn, size, seed):
    learner = learn(State.random(Random(seed), size), "--method", "beginner")
    assert learner.cube.is_solved and learner.turns > 15


SLIPS = {
    "the wrong way": lambda cube, side, quarters: cube.turn(side, quarters + (1 if quarters == 2 else 2)),
    "the wrong face": lambda cube, side, quarters: cube.turn("left" if side == "back" else "back", quarters),
    "missed": lambda *_: None,
    "doubled": lambda cube, side, quarters: cube.turn(side, 2 * quarters),
}


@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.parametrize(("size", "at"), [(3, 88), (2, 9)])
def test_a_lost_learner_is_found_and_keeps_their_progress(learn, size, at, slip):
    state = State.random(Random(11), size)
    learner = learn(state, "--method", "beginner", slips={at: SLIPS[slip]}, lost_at=at + 5)
    assert learner.cube.is_solved and 1 <= learner.questions <= 4
    assert learner.turns <= len(teach(state)) + 11  # five made, five taken back, and the slip itself


def test_a_slip_in_the_quickest_answer_is_found_too(learn):
    learner = learn(CUBE, slips={6: SLIPS["the wrong face"]}, lost_at=9)
    assert learner.cube.is_solved and learner.questions <= 4


def test_a_cube_that_no_likely_slip_explains_is_scanned_again(capsys, monkeypatch):
    def fumble(cube, *_):
        for side in ("top", "left", "front", "bottom"):
            cube.turn(side)

    def scan(*_):
        colours = learner.cube.colours
        return State.from_colours(colours), Scheme(tuple(colours[4::9]))

    learner = Learner(capsys, CUBE, slips={20: fumble}, lost_at=22)
    monkeypatch.setattr(sys, "stdin", learner)
    monkeypatch.setattr("cubebot.app.terminal.lost.Rescue.scan", scan)
    assert main(["run", "--state", str(CUBE), "--port", "none", "--method", "beginner"]) == 0
    assert learner.cube.is_solved and "Scan it with the camera?" in learner.shown


@pytest.mark.parametrize(("size", "has_centres"), [(3, True), (3, False), (2, True)])
def test_any_one_slip_in_the_last_five_takes_at_most_four_questions(size, has_centres):
    guide = Guide.of(teach(State.random(Random(4), size), Scheme(STANDARD_SCHEME.colours, has_centres=has_centres)))
    for made in (len(guide.turns) // 2, len(guide.turns)):
        lost = Lost.at(guide, made)
        asked = [BENCHMARK["questions_to_find"](lost, cube) for cube in BENCHMARK["slipped_cubes"](guide, made)]
        assert len(asked) == 95 and None not in asked and max(asked) <= 4


def test_only_enter_or_space_moves_on(capsys, monkeypatch):
    keys, keyboard = iter(["x", "\x1b[C", " ", "n", "\t", "b", "\r", "\r"]), Learner(capsys, CUBE)
    keyboard.fileno = lambda: 0
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr("cubebot.app.terminal.by_hand.has_person", lambda: True)
    monkeypatch.setattr("typer.getchar", lambda: next(keys))
    assert main(["run", "--scramble", "R U", "--port", "none"]) == 0
    assert re.findall(r"(\d)/2", capsys.readouterr().err) == ["1", "2", "1", "2"] and not list(keys)


@pytest.mark.parametrize(("rig", "size"), [("five-motor", 3), ("flipper", 3), ("cubotino-pocket", 2)])
def test_a_robot_performs_it_stage_by_stage(cubebot, rig, size):
    state = State.random(Random(11), size)
    result = cubebot("run", "--state", state, "--method", "beginner", "--rig", rig, "--port", "sim://", "--json")
    assert (result.code, result.json["solved"]) == (0, True)
    stages = [stage for stage in teach(state).stages if stage.steps]
    assert re.findall(r"^(?:White|Middle|Yellow) \w+$", result.err, re.MULTILINE) == [stage.name for stage in stages]


def test_the_robot_waits_between_stages_and_can_be_left_there(cubebot):
    flags = ("--method", "beginner", "--port", "sim://")
    result = cubebot("run", "--state", CUBE, *flags, typed="y\nn\n")
    assert result.code != 0 and "--resume" not in result.err
    left = State.parse(result.err.rpartition("--state ")[2])
    assert left == CUBE.apply([move for stage in teach(CUBE).stages[:2] for move in stage.moves])


def test_a_stage_that_broke_off_is_resumed_to_the_solved_cube(cubebot):
    assert cubebot("run", "--state", CUBE, "--method", "beginner", "--port", "sim://?reset=20").code == 4
    resumed = cubebot("run", "--resume", "--scramble", "R U", "--port", "sim://", "--json")
    assert resumed.json["final_state"] == str(State.solved())


def test_the_flags_of_the_search_are_refused(cubebot):
    result = cubebot("run", "--state", CUBE, "--method", "beginner", "--target", "checkerboard", "--port", "none")
    assert result.code == 2 and "Leave out --target" in result.err


@pytest.mark.parametrize("size", [3, 2])
def test_solve_adds_stages_whose_moves_are_of_the_cube_as_given(cubebot, size):
    state = State.random(Random(6), size)
    answer = cubebot("solve", state, "--method", "beginner", "--json").json
    assert set(answer) == {*cubebot("solve", state, "--json").json, "stages"}
    assert " ".join(stage["moves"] for stage in answer["stages"]).split() == answer["moves"].split()
    names = []
    for stage in answer["stages"]:
        state, names = state.apply(stage["moves"]), [*names, stage["name"]]
        assert BENCHMARK["goals_hold"](state, names)
    assert state.is_solved


@pytest.mark.parametrize(("size", "seed"), [(3, 4), (3, 5), (2, 4), (2, 5)])
def test_the_printed_lesson_alone_solves_the_cube(cubebot, size, seed):
    state = State.random(Random(seed), size)
    result, cube = cubebot("solve", state, "--method", "beginner"), CubeInHand(state)
    sides = dict(zip("UDRLFB", SIDES, strict=True))
    for words, recipe in re.findall(r"^ +\d+\. (.*)\n +(.*)$", result.err, re.MULTILINE):
        cube.hold(words)
        cube.check_claims(words)
        title, _, turns = recipe.rpartition(":")
        for turn in turns.split() * (3 if "three times" in title else 2 if "twice" in title else 1):
            cube.turn(sides[turn[0]], {"": 1, "2": 2, "'": -1}[turn[1:]])
    assert cube.is_solved and state.apply(result.out).is_solved


def test_a_file_of_cubes_gets_a_lesson_each(cubebot, tmp_path):
    (path := tmp_path / "class.txt").write_text(f"{CUBE}\nnonsense\n{State.solved()}\n")
    result = cubebot("solve", "--file", path, "--method", "beginner")
    first, bad, solved = map(json.loads, result.out.splitlines())
    assert result.code == 2 and "error" in bad and CUBE.apply(first["moves"]).is_solved
    assert [stage["moves"] for stage in solved["stages"]] == [""] * 7
    assert "Leave out --optimal" in cubebot("solve", CUBE, "--method", "beginner", "--optimal").err


def test_a_lost_learner_shows_one_corner_to_the_camera(capsys, monkeypatch):
    def show_the_cube(_):
        in_hand = State.from_colours(colours := learner.cube.colours)
        camera = RenderedCamera(3, scheme=Scheme(tuple(colours[4::9])), frame=(400, 300))
        picture = camera.picture(in_hand, Pose.facing("B", pitch=30, yaw=-38, fill=0.42), held=True)
        return nullcontext((picture, frame / 15) for frame in range(15))

    learner = Learner(capsys, CUBE, slips={88: SLIPS["the wrong face"]}, lost_at=92, has_camera=True)
    monkeypatch.setattr(sys, "stdin", learner)
    monkeypatch.setattr("cubebot.vision.live.FrameSource", show_the_cube)
    assert main(["run", "--state", str(CUBE), "--port", "none", "--method", "beginner"]) == 0
    assert learner.cube.is_solved and learner.questions == 0 and learner.turns <= len(teach(CUBE)) + 9


def test_with_no_camera_the_questions_are_asked(learn, monkeypatch):
    def missing(_):
        raise DeviceError("There is no camera 0.")

    monkeypatch.setattr("cubebot.vision.live.FrameSource", missing)
    learner = learn(CUBE, "--method", "beginner", slips={8: SLIPS["the wrong way"]}, lost_at=10, has_camera=True)
    assert learner.cube.is_solved and learner.questions and "There is no camera 0." in learner.shown
