import os
import re
import select
import subprocess
import sys
from random import Random

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.calibration.bring_up import on_board
from cubebot.cube import State
from cubebot.robot import Profile, preset
from cubebot.robot.profile_files import rig_names

CUBE = State.from_scramble("R U F' L D B2")
TRAVEL = {
    1440: "four turns",
    720: "two turns",
    360: "one turn",
    180: "half a turn",
    90: "a quarter turn",
    45: "an eighth",
}


class Builder:
    """Answers from the tape on the shafts and from the servos' horns, and knows nothing of pins."""

    def __init__(self, benches):
        self.benches, self.angles, self.moved = benches, {}, {}

    def look(self):
        now = dict(self.benches[-1].angles)
        self.moved = {name: at - self.angles.get(name, 0) for name, at in now.items() if at != self.angles.get(name, 0)}
        self.moved |= dict.fromkeys(
            now.keys() - self.angles.keys() - self.benches[-1].profile.wiring.steppers.keys(), 0
        )
        self.angles = now

    def answer(self, question, options):
        if re.match("Which (shaft|one)", question):
            self.look()
            return next((option for option in options if option.split()[0] in self.moved), "nothing moved")
        if question.startswith("Did"):
            self.look()
            [(name, degrees)] = self.moved.items()
            return f"Did {name} " in question and round(degrees) == (-90 if "anticlockwise" in question else 90)
        if question.startswith("What now"):
            return options[1]
        [degrees] = self.moved.values()
        if question.startswith("Which way"):
            return "clockwise" if degrees > 0 else "anticlockwise"
        return TRAVEL[round(abs(degrees))]

    def press(self, prompt):
        servo, position = re.match(r"(\w+) (\w+):", prompt).groups()
        bench = self.benches[-1]
        off = bench.profile.wiring.servos[servo].positions[position] - bench.mechanism.position(servo)
        if abs(off) <= 8:  # by eye, to a degree
            return "\r"
        if "limit" in prompt and (off > 0) == (bench.mechanism.position(servo) > 1500):
            return "w"
        return ("\x1b[A" if off > 0 else "\x1b[B") if abs(off) >= 50 else ("+" if off > 0 else "\x1b[D")


def miswired(changed, rig, seed):
    rng, sockets = Random(seed), preset(rig).wiring.steppers
    changes = {}
    for name, socket in zip(sockets, rng.sample(list(sockets.values()), len(sockets)), strict=True):
        hidden = {"reversed": rng.random() < 0.5, "microsteps": rng.choice([1, 2, 4, 8, 16, 32])}
        changes[f"steppers.{name}"] = socket.model_dump() | hidden
    return changed(rig, changes)


def shifted(changed, rig, seed):
    """Servos on each other's pins, some mounted the other way round, with hard stops just past their end points."""
    rng, servos = Random(seed), preset(rig).wiring.servos
    changes = {}
    for (name, servo), other in zip(servos.items(), rng.sample(list(servos.values()), len(servos)), strict=True):
        gain, shift = rng.uniform(0.7, 0.9) * rng.choice([1, -1]), rng.randint(-90, 90)
        positions = {key: round(1500 + shift + gain * (pulse - 1500)) for key, pulse in servo.positions.items()}
        limits = min(*positions.values(), 1400) - 70, max(*positions.values(), 1600) + 70
        changes[f"servos.{name}"] = servo.model_dump() | {"pin": other.pin, "positions": positions, "limits": limits}
    return changed(rig, changes)


@pytest.mark.parametrize(
    ("rig", "build", "seed"),
    [
        ("six-motor", miswired, 1),
        ("five-motor", miswired, 3),
        ("flipper", shifted, 1),
        ("two-gripper", shifted, 2),
        ("four-gripper", shifted, 3),
    ],
)
def test_a_rig_that_fails_with_its_preset_solves_once_calibrated(cubebot, converse, benches, changed, rig, build, seed):
    save_profile("truth", build(changed, rig, seed))
    port, builder = "sim://?rig=truth", Builder(benches)
    assert cubebot("run", "--state", CUBE, "--rig", rig, "--port", port).code == 4

    code, shown = converse("calibrate", "rig", "--rig", rig, "--port", port, answer=builder.answer, press=builder.press)
    assert code == 0, shown

    result = cubebot("run", "--state", CUBE, "--rig", f"my-{rig}", "--port", port, "--json")
    assert (result.code, result.json["solved"]) == (0, True)


def test_a_preset_follows_a_slower_board_and_is_slowed_for_its_microsteps(converse, benches):
    truth = on_board(preset("five-motor"), "leonardo").model_dump()
    for stepper in truth["wiring"]["steppers"].values():
        stepper["microsteps"] = 32
    save_profile("truth", Profile.model_validate(truth))
    command = "calibrate", "rig", "--rig", "five-motor", "--port", "sim://?rig=truth"
    code, shown = converse(*command, answer=Builder(benches).answer)
    assert code == 0, shown
    wiring = load_profile("my-five-motor").wiring
    assert wiring.board == "leonardo"
    assert {(each.microsteps, each.speed) for each in wiring.steppers.values()} == {(32, 225)}


def test_nothing_moved_gets_a_checklist_and_the_other_enable_level(converse, benches, changed):
    truth = changed("five-motor", {"enable_high": True})
    save_profile("truth", truth)
    arguments = "calibrate", "rig", "--rig", "five-motor", "--name", "mine", "--port", "sim://?rig=truth"
    code, shown = converse(*arguments, answer=Builder(benches).answer)
    assert code == 0
    assert shown.count("the supply is connected") == 1
    assert "STEP is on pin 54, DIR on 55 and EN on 38" in shown
    assert load_profile("mine").wiring == truth.wiring


def test_a_loose_direction_wire_is_named(converse, benches, changed):
    save_profile("truth", changed("five-motor", {"steppers.R.direction": 40}))
    builder = Builder(benches)

    def answer(question, options):
        return False if question.startswith("Try it again") else builder.answer(question, options)

    code, shown = converse("calibrate", "rig", "--rig", "five-motor", "--port", "sim://?rig=truth", answer=answer)
    assert code == 3
    assert "the DIR wire is loose, or not on pin 55" in shown
    assert "my-five-motor" not in rig_names()


def test_a_shaft_named_twice_is_tried_again(converse, benches):
    builder, slips = Builder(benches), ["F (front)", True]

    def answer(question, options):
        true = builder.answer(question, options)
        return slips.pop(0) if slips and re.match("Which shaft|Did", question) else true

    code, shown = converse("calibrate", "rig", "--rig", "five-motor", "--port", "sim://", answer=answer)
    assert (code, "will be tried again" in shown) == (0, True)
    assert load_profile("my-five-motor").wiring == preset("five-motor").wiring


def test_an_interrupted_calibration_leaves_the_old_profile_whole(converse, benches, changed):
    path = save_profile("mine", preset("six-motor"))
    save_profile("truth", miswired(changed, "six-motor", 1))
    before, builder, asked = path.read_bytes(), Builder(benches), []

    def answer(question, options):
        asked.append(question)
        if len(asked) == 22:
            raise KeyboardInterrupt
        return builder.answer(question, options)

    assert converse("calibrate", "rig", "--rig", "mine", "--port", "sim://?rig=truth", answer=answer)[0] == 130
    assert path.read_bytes() == before


def test_a_jog_stops_at_the_limit_until_that_is_widened(converse, benches, changed):
    save_profile("truth", changed("flipper", {"servos.cover.limits": (800, 2400), "servos.cover.positions.flip": 2340}))
    builder, keys, reached = Builder(benches), ["]"] * 30, []

    def press(prompt):
        if keys and prompt.startswith("cover flip"):
            reached.append(benches[-1].mechanism.position("cover"))
            return keys.pop()
        return builder.press(prompt)

    arguments = "calibrate", "rig", "--rig", "flipper", "--port", "sim://?rig=truth"
    assert converse(*arguments, answer=builder.answer, press=press)[0] == 0
    assert max(reached) == pytest.approx(2300)
    cover = load_profile("my-flipper").wiring.servos["cover"]
    assert (cover.limits, cover.positions["flip"]) == ((800, 2350), pytest.approx(2340, abs=8))


def test_positions_that_coincide_are_asked_for_again(converse, benches):
    builder, hasty = Builder(benches), ["\r"] * 3

    def press(prompt):
        return hasty.pop() if hasty else builder.press(prompt)

    code, shown = converse(
        "calibrate", "rig", "--rig", "flipper", "--port", "sim://", answer=builder.answer, press=press
    )
    assert (code, shown.count("must lie apart")) == (0, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_arrow_keys_jog_in_a_real_terminal():
    import termios

    ours, theirs = os.openpty()
    command = [sys.executable, "-c", "from cubebot.app import main; raise SystemExit(main())"]
    arguments = ["calibrate", "rig", "--rig", "flipper", "--port", "sim://"]
    with subprocess.Popen(command + arguments, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            script = [("[1-4]", "1\n"), ("[1-4]", "2\n"), (": 1500", "\x1b[B"), (": 1450", "\x1b[C"), (": 1455", "q")]
            for wanted, keys in script:
                shown = ""
                while wanted not in shown:
                    assert select.select([ours], [], [], 120)[0], shown
                    shown += os.read(ours, 4096).decode()
                while "\n" not in keys and termios.tcgetattr(theirs)[3] & termios.ICANON:  # until it takes single keys
                    assert process.poll() is None
                os.write(ours, keys.encode())
            assert process.wait(120) == 3
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_a_preset_can_be_copied_onto_an_uno_without_a_port(cubebot):
    result = cubebot("calibrate", "rig", "--copy", "--board", "uno", "--name", "shield")
    wiring = load_profile(result.out.strip()).wiring
    assert wiring.board == "uno"
    assert [(each.step, each.direction, each.enable) for each in map(wiring.steppers.get, "RLU")] == [
        (2, 5, 8),
        (12, 13, 8),
        ("A2", "A3", 8),
    ]


def test_a_preset_follows_the_board_that_is_connected(cubebot, converse, benches):
    cubebot("calibrate", "rig", "--copy", "--board", "uno", "--name", "truth")
    assert converse("calibrate", "rig", "--port", "sim://?rig=truth", answer=Builder(benches).answer)[0] == 0
    assert load_profile("my-six-motor") == load_profile("truth")


def test_another_profile_is_not_replaced_unasked(cubebot, changed):
    path = save_profile("my-six-motor", changed("six-motor", {"steppers.U.reversed": True}))
    before = path.read_bytes()
    result = cubebot("calibrate", "rig", "--copy")
    assert (result.code, path.read_bytes()) == (3, before)
    assert "--rig my-six-motor" in result.err
    assert cubebot("calibrate", "rig", "--copy", "--name", "flipper").code == 2


def test_widening_past_what_the_first_firmware_takes_loses_nothing(converse, benches, monkeypatch):
    monkeypatch.setattr("cubebot.firmware.cubebot_board.commands.PULSE_RANGE", (500, 2500))
    builder, keys = Builder(benches), ["w", *["["] * 40]

    def press(prompt):
        return keys.pop() if keys and prompt.startswith("base ccw") else builder.press(prompt)

    code, shown = converse(
        "calibrate", "rig", "--rig", "flipper", "--port", "sim://", answer=builder.answer, press=press
    )
    assert (code, "older firmware" in shown) == (0, True)
