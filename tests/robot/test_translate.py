import heapq
from dataclasses import replace
from itertools import count
from random import Random

import pytest
from pydantic import ValidationError

from cubebot.cube import MOVES, Moves, State
from cubebot.cube.geometry import OPPOSITE
from cubebot.robot import Action, Profile, Robot, preset, translate
from cubebot.robot.mechanisms import mechanism
from cubebot.robot.plans import Stance, on_faces
from cubebot.robot.rigs import RIGS
from cubebot.support import InputError


def changed(rig, /, **values):
    return Profile.model_validate(preset(rig).model_dump() | values)


def exhaustive_seconds(moves, profile):
    """Dijkstra over every step and the real cube, which may pass through any state that these faces reach in order."""
    rig, cube = profile.mechanics, State.solved()
    on_the_way = {cube}
    for done, move in enumerate(moves):
        faces = {move.face, OPPOSITE[move.face]} & {each.face for each in moves}
        first, second = ([(), *([each] for each in MOVES if each.face == face)] for face in [*faces, None][:2])
        on_the_way |= {cube.apply([*moves[:done], *a, *b]) for a in first for b in second}
    steps = {str(pose): [(step, profile.time(step, pose)) for step in steps] for pose, steps in profile.poses()}
    ties, seen, target = count(1), set(), cube.apply(moves)
    queue = [(0, 0, Stance(profile.loaded_pose), cube)]
    while True:
        seconds, _, stance, cube = heapq.heappop(queue)
        if (key := (str(stance), cube)) in seen:
            continue
        seen.add(key)
        if cube == target and rig.ready(stance.pose):
            return seconds
        for step, time in steps[str(stance.pose)]:
            if (after := cube.apply(on_faces(step.turns, stance.facing))) in on_the_way:
                heapq.heappush(queue, (seconds + time, next(ties), stance.after(step), after))


@pytest.mark.parametrize("rig", RIGS)
def test_the_translation_is_as_cheap_as_an_exhaustive_search(rig):
    rng, allowed = Random(rig), [move for move in MOVES if move.face != "U" or rig != "five-motor"]
    sequences = [Moves.parse("R2 L"), Moves.parse("F D'")]
    if rig != "four-gripper":  # its 4,000 nodes make the search slow
        sequences += [Moves(rng.choices(allowed, k=4)).simplified() for _ in range(6)]
    for moves in sequences:
        assert translate(moves, preset(rig)).seconds == pytest.approx(exhaustive_seconds(moves, preset(rig))), moves


@pytest.mark.parametrize("rig", RIGS)
def test_each_step_does_to_the_mechanism_what_the_rig_says(rig):
    """A walk at random through the allowed steps, not only through the cheap ones."""
    profile, rng, cube = preset(rig), Random(1), State.from_scramble("R U F' L2 D B")
    machine, mechanics, angles = mechanism(profile), profile.mechanics, dict.fromkeys(profile.wiring.steppers, 0)

    def perform(*actions):
        for action in actions:
            angles.update({name: angles[name] + 90 * turns for name, turns in action.turns.items()})
            angles.update(
                {name: profile.wiring.servos[name].pulse(at) / 10 - 150 for name, at in action.positions.items()}
            )
            machine.update(angles, set(angles))

    perform(*mechanics.start)
    machine.load(cube)
    perform(*mechanics.load)
    stance = Stance(profile.loaded_pose)
    for number in count():
        steps = list(mechanics.steps(stance.pose))
        kind = rng.choice(sorted({step.kind for step in steps}))
        step = rng.choice([step for step in steps if step.kind == kind])
        perform(step.action)
        cube, stance = cube.apply(on_faces(step.turns, stance.facing)), stance.after(step)
        assert (machine.state, machine.stickers[4::9]) == (cube, stance.facing)
        if number > 600 and mechanics.ready(stance.pose):
            break
    perform(*mechanics.release)
    assert machine.state == cube


@pytest.mark.parametrize(
    ("rig", "moves", "actions"),
    [
        ("six-motor", "L' R U2", ["R L'", "U2"]),
        ("six-motor", "R R R'", ["R", "R", "R'"]),
        ("flipper", "D F2", ["close", "turn +90", "flip", "close", "turn -180"]),
        ("four-gripper", "U D' U2", ["turn U+90 D-90", "turn U-180"]),
    ],
)
def test_actions(rig, moves, actions):
    assert [action.name for action in translate(moves, preset(rig)).actions] == actions


def test_five_motors_make_u_with_the_other_faces():
    planned = translate("U' R", preset("five-motor"), State.solved())
    assert len(planned.moves) == 14 and "U" not in str(planned.moves)
    assert planned.states[-1] == State.from_scramble("U' R")


@pytest.mark.parametrize(
    ("rig", "times"),
    [
        ("four-gripper", {"grip": 0.41, "turn": 0.41, "half_turn": 0.77}),
        ("two-gripper", {"grip": 0.3, "turn": 0.5}),
        ("flipper", {"spin": 0.7, "turn": 0.8, "flip": 0.5, "open_and_flip": 0.6}),
    ],
)
def test_servo_presets_take_the_published_times(rig, times):
    found = {step.kind: preset(rig).time(step, pose) for pose, steps in preset(rig).poses() for step in steps}
    assert {kind: found[kind] for kind in times} == pytest.approx(times, abs=0.002)


def test_measured_times_change_the_actions():
    planned = translate("R2", changed("six-motor", seconds={"turn": 0.1, "half_turn": 0.5}))
    assert (len(planned.actions), planned.seconds) == (2, 0.2)


def test_a_declared_conflict_keeps_opposite_motors_apart():
    wiring = preset("six-motor").wiring.model_dump()
    wiring["conflicts"] += (("L", "R"),)
    assert len(translate("R L", changed("six-motor", wiring=wiring)).actions) == 2


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"rig": "seven-motor"}, "no rig called 'seven-motor'"),
        ({"seconds": {"tunr": 1}}, r"seconds\.tunr is no step"),
        ({"seconds": {"turn": -1}}, r"seconds\.turn"),
        ({"wiring": preset("five-motor").wiring.model_dump()}, "needs a motor U"),
    ],
)
def test_a_profile_that_cannot_work_is_refused(values, message):
    with pytest.raises(ValidationError, match=message):
        changed("six-motor", **values)


def test_a_tampered_plan_fails_its_check():
    planned = translate("R F", preset("flipper"))
    first, *rest = planned.actions
    for actions, message in (
        (planned.actions[:-1], "do not lead"),
        ((Action("spin +90", positions={"base": 1900}), *rest), "Action 1, spin"),
        ((first, first, *rest), "Action 2"),
        ((*planned.actions, next(action for action in rest if action.name == "flip")), "cannot let go"),
    ):
        with pytest.raises(InputError, match=message):
            replace(planned, actions=actions).check()


def test_too_many_moves_are_refused():
    with pytest.raises(InputError, match="limit of 1,000"):
        translate("(R U)501", preset("six-motor"))


@pytest.mark.parametrize("rig", RIGS)
def test_a_short_scramble_is_solved_by_the_firmware_pins(rig, emulator):
    values = preset(rig).model_dump()
    for servo in values["wiring"]["servos"].values():
        servo["speed"] = 4000  # emulated time is dear
    profile = Profile.model_validate(values)
    planned = translate("F D'", profile)
    with Robot(f"emulator://?state={planned.state}", profile) as robot:
        seconds = robot.run(planned, lambda question: None)
        assert robot.state == State.solved() != planned.state
    assert seconds == pytest.approx(planned.seconds, rel=0.15)
