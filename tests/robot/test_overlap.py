"""Overlapped turns, from the profile to the pins. The boards' own part is in test_conformance.py."""

from itertools import product
from random import Random

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.cube import MOVES, Moves, State
from cubebot.cube.geometry import OPPOSITE, layer_turn
from cubebot.firmware.cubebot_board import commands
from cubebot.robot import Profile, Robot, RobotFault, preset, translate
from cubebot.robot.journal import unfinished
from cubebot.robot.mechanisms import MechanicalFault, mechanism
from cubebot.robot.plans import Routine
from cubebot.robot.simulator import Bench
from cubebot.support import InputError

MOVES_OF_EVERY_KIND = "R U F' D2 R L' U2 D F2 B2 L' U'"


@pytest.fixture
def rig(tuned):
    def make(board="uno", steppers=None, **keys):
        wiring = tuned(board).wiring.model_dump() | keys
        for side, changes in (steppers or {}).items():
            wiring["steppers"][side] |= changes
        return Profile(rig="six-motor", wiring=wiring)

    return make


def test_a_join_saves_the_time_of_the_last_degrees(rig):
    """At 81,818 degrees a second squared, the last 20 degrees take 22 ms, and the last 6 take 12."""
    profile = rig(overlap=20, reverse_overlap=6)
    assert translate("R U'", rig()).times == (0.075, 0.075)
    assert translate("R U'", profile).times == translate("R' U", profile).times == (0.075, 0.053)
    assert translate("R U", profile).times == translate("R L' U", profile).times == (0.075, 0.063)
    assert translate("R R", profile).times == (0.075, 0.075)
    assert [action.name for action in translate("R U2 F", profile).actions] == ["R", "U2'", "F"]
    assert [action.name for action in translate("R U2 F", rig(overlap=20)).actions] == ["R", "U2", "F"]


@pytest.mark.parametrize("reverse", [0, 12])
def test_no_other_directions_of_the_half_turns_are_faster(rig, reverse):
    profile, rng = rig(overlap=20, reverse_overlap=reverse), Random(reverse)
    steps = list(profile.mechanics.steps({}))
    for _ in range(15):
        planned = translate(Moves(rng.choices(MOVES, k=9)).simplified(), profile)
        made = [next(step for step in steps if step.is_made_by(action)) for action in planned.actions]
        every_way = product(*((step.action, *step.other_ways) for step in made))
        assert planned.seconds == min(Routine(profile, way).seconds for way in every_way)


@pytest.mark.parametrize(
    "steppers",
    [{}, {"U": {"speed": 500, "acceleration": 9000}}, {"R": {"overshoot": 4}, "U": {"overshoot": 6}}],
    ids=["alike", "one slow", "overshoot"],
)
def test_a_cube_that_takes_just_the_overlap_is_solved_in_the_predicted_time(rig, back_end, steppers):
    url, board = back_end
    planned = translate(MOVES_OF_EVERY_KIND, profile := rig(board, steppers, overlap=24, reverse_overlap=14))
    with Robot(f"{url}?cut=25&reverse_cut=15", profile) as robot:
        assert robot.run(planned, str) == pytest.approx(planned.seconds, abs=0.02)
        assert robot.state.is_solved
    assert planned.seconds < translate(MOVES_OF_EVERY_KIND, rig(board, steppers)).seconds - 0.08


@pytest.mark.parametrize(
    ("moves", "options", "jams"),
    [
        ("R U'", "cut=17", True),
        ("R U'", "reverse_cut=17", False),
        ("R U", "reverse_cut=17", True),
        ("L' D'", "reverse_cut=17", True),
    ],
)
def test_a_stiffer_cube_jams(rig, back_end, moves, options, jams):
    url, board = back_end
    with Robot(f"{url}?{options}", profile := rig(board, overlap=20)) as robot:
        if jams:
            with pytest.raises(RobotFault, match=r"jammed.*overlap"):
                robot.run(translate(moves, profile), str)
        else:
            robot.run(translate(moves, profile), str)
            assert robot.state.is_solved


def test_the_usual_simulated_cube_has_a_limit_too(rig):
    with Robot("sim://", profile := rig(overlap=45)) as robot, pytest.raises(RobotFault, match="jammed"):
        robot.run(translate("R U'", profile), str)


def test_a_reverse_cut_is_one_that_drags_the_shared_pieces_back():
    """By the stickers alone: the side to which each turn carries the row that the two layers share."""

    def heading(side, sense, shared_with):
        sources = layer_turn(3, side, (0,), sense % 4)
        return next(to // 9 for to, source in enumerate(sources) if source // 9 == shared_with != to // 9)

    for (first, old), (second, new) in product(enumerate("URFDLB"), repeat=2):
        for sense in (1, -1) if new not in (old, OPPOSITE[old]) else ():
            rig = mechanism(preset("six-motor"))
            rig.cut, rig.reverse_cut = 30, 10
            rig.load(State.solved())
            rig.update({old: 70}, "URFDLB")
            try:
                rig.update({new: 2 * sense}, "URFDLB")
            except MechanicalFault:
                assert heading(old, 1, second) != heading(new, sense, first)
            else:
                assert heading(old, 1, second) == heading(new, sense, first)


@pytest.mark.parametrize("mishap", ["reset", "unplug", "button"])
def test_the_journal_is_true_wherever_a_run_breaks(rig, mishap):
    planned = translate(MOVES_OF_EVERY_KIND, profile := rig(overlap=30, reverse_overlap=20))
    for number, after in product(range(1, len(planned.actions) + 1), (0.005, 0.015, 0.05)):
        bench = Bench(profile, planned.state)
        with pytest.raises(RobotFault), Robot(f"sim://?{mishap}={number}&after={after}", profile, bench=bench) as robot:
            robot.run(planned, str)
        broken = unfinished(robot.journal)
        assert broken.done < number <= broken.begun
        assert bench.take_out() in broken.candidates


def test_a_halt_leaves_every_layer_square_and_nothing_uncertain(rig, back_end):
    url, board = back_end
    planned = translate(MOVES_OF_EVERY_KIND, profile := rig(board, overlap=30))
    with Robot(url, profile) as robot:
        with pytest.raises(RobotFault, match="Uncertain: none") as halted:
            robot.run(planned, str, lambda done: done == 2 and robot.halt())
        assert 2 < halted.value.done < len(planned.actions)
        assert robot.state == planned.states[halted.value.done]


def test_an_older_firmware_turns_one_at_a_time_and_says_so(rig, monkeypatch, cubebot):
    monkeypatch.delitem(commands._SET_UP, "overlap")
    save_profile("mine", rig(overlap=20))
    result = cubebot("run", "--scramble", "R U", "--rig", "mine", "--port", "sim://?cut=1&repeat=0.3", "--json")
    assert (result.json["solved"], result.json["elapsed_seconds"]) == (True, pytest.approx(0.15, abs=0.005))
    assert "older firmware, so turns will not overlap" in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("rig_name", "lines", "problem"),
    [
        ("six-motor", "overlap = 46", "overlap: it should be less than or equal to 45"),
        ("six-motor", "overlap = -1", "overlap: it should be greater"),
        ("six-motor", "overlap = true", "overlap: it should be a valid number"),
        ("six-motor", "overlap = 20\nreverse_overlap = 21", "reverse_overlap: it must not be more than overlap"),
        ("five-motor", "reverse_overlap = 5", "reverse_overlap: it must not be more than overlap, which is 0"),
        ("flipper", "overlap = 20", "overlap: only a rig with a motor on each centre"),
    ],
)
def test_a_wrong_overlap_is_refused_with_its_key(rig_name, lines, problem):
    path = save_profile("mine", preset(rig_name))
    assert "overlap" not in path.read_text()
    path.write_text(f"{lines}\n{path.read_text()}")
    with pytest.raises(InputError, match=problem):
        load_profile("mine")


def test_a_supply_that_cannot_feed_two_motors_gets_no_overlap(rig):
    with pytest.raises(ValueError, match="forbid even L with R"):
        rig(overlap=20, conflicts=[("L", "R")])
