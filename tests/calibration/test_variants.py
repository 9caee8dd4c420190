"""Calibrating rigs with mixed motors, more stops, another controller or backlash; and their cameras."""

import re
from pathlib import Path
from random import Random

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.robot import Profile, preset

pytestmark = pytest.mark.slow

VARIANTS = Path(__file__).parents[1] / "robot" / "samples" / "variants"
MOVES = "R U' F2 D"


class Builder:
    """Answers from the moving parts alone, and remembers how far any stepper strayed while it was being identified."""

    def __init__(self, benches):
        self.benches, self.started, self.furthest = benches, set(), 0

    def answer(self, question, options):
        bench = self.benches[-1]
        turned = {name: at for name in bench.profile.wiring.steppers if abs(at := bench.angles[name]) > 1e-6}
        self.furthest = max([self.furthest, *map(abs, turned.values())])
        if question.startswith("Which one wagged"):
            [name] = bench.angles.keys() - bench.profile.wiring.steppers.keys() - self.started
            self.started.add(name)
            return name
        if question.startswith("Which shaft"):
            return next((name for name, degrees in turned.items() if abs(degrees) > 40), "none yet")
        if question.startswith("Which way"):
            return "clockwise" if sum(turned.values()) > 0 else "anticlockwise"
        if question.startswith("Did"):
            return not turned
        return "yes" if bench.mechanism.off_square < 1.5 else "no: it stopped short"

    def press(self, prompt):
        motor, position, shown = re.match(r"(\w+) (\w+): (-?\d+)", prompt).groups()
        bench = self.benches[-1]
        truth = bench.profile.wiring.motor(motor)
        off = truth.positions[position] - bench.mechanism.position(motor)
        if motor in bench.profile.wiring.servos:
            if "limit" in prompt and abs(off) > 8 and (off > 0) == (int(shown) > 1500):
                return "w"
            off /= 5
        elif truth.reversed:  # one soon sees which key goes which way
            off = -off
        return "\r" if abs(off) <= 1.6 else "[]"[off > 0] if abs(off) >= 20 else "-+"[off > 0]


def as_built(profile, seed):
    """Steppers on each other's drivers, reversed, with other microsteps and travels; servos with other positions."""
    rng, wiring = Random(seed), profile.wiring.model_dump()
    steppers = list(wiring["steppers"].values())
    drivers = [{pin: each[pin] for pin in ("step", "direction", "enable")} for each in steppers]
    for stepper, driver in zip(steppers, rng.sample(drivers, len(drivers)), strict=True):
        stepper.update(driver, reversed=rng.random() < 0.5, microsteps=rng.choice([1, 2, 4, 8, 16, 32]))
        if "home" not in stepper["positions"]:
            stepper["positions"] = {name: 1.3 * at for name, at in stepper["positions"].items()}
    for servo in wiring["servos"].values():
        middle = servo["positions"].get("home", 1500)
        servo["positions"] = {name: round(middle + 0.8 * (at - middle)) for name, at in servo["positions"].items()}
    return Profile.model_validate(profile.model_dump() | {"wiring": wiring})


def makes_the_moves(cubebot, rig, port):
    return cubebot("run", "--rig", rig, "--moves", MOVES, "--port", port).code == 0


@pytest.mark.parametrize(
    "rig",
    ["turntable", "q-bot", "rcr3d", "drvoho", VARIANTS / "stepper-lever.toml", VARIANTS / "mixed-two-gripper.toml"],
)
def test_a_rig_that_fails_with_its_profile_works_once_calibrated(cubebot, converse, benches, rig):
    save_profile("truth", as_built(load_profile(rig), 1))
    port, builder = "sim://?rig=truth", Builder(benches)
    assert not makes_the_moves(cubebot, rig, port)

    arguments = "calibrate", "rig", "--rig", rig, "--name", "mine", "--port", port
    code, shown = converse(*arguments, answer=builder.answer, press=builder.press)
    assert code == 0, shown[-1000:]
    assert builder.furthest <= 45.01
    assert makes_the_moves(cubebot, "mine", port)


@pytest.mark.parametrize("controller", ["cubebot", "maestro"])
def test_a_servo_can_be_jogged_down_to_400_microseconds_and_no_further(cubebot, converse, benches, controller):
    cubebot("calibrate", "rig", "--rig", "flipper", "--controller", controller, "--copy", "--name", "mine")
    values = load_profile("mine").model_dump()
    values["wiring"]["servos"]["base"].update(limits=(400, 2500), positions={"ccw": 400, "home": 1400, "cw": 2400})
    save_profile("truth", Profile.model_validate(values))
    builder, keys = Builder(benches), list("[w" * 50)

    def press(prompt):
        return keys.pop() if keys and prompt.startswith("base ccw") else builder.press(prompt)

    arguments = "calibrate", "rig", "--rig", "mine", "--port", "sim://?rig=truth"
    assert converse(*arguments, answer=builder.answer, press=press)[0] == 0
    base = load_profile("mine").wiring.servos["base"]
    assert (base.limits, base.positions["ccw"], keys) == ((400, 2500), 400, [])


def test_a_maestros_servos_are_found_on_other_channels(cubebot, converse, benches):
    cubebot("calibrate", "rig", "--rig", "flipper", "--controller", "maestro", "--copy", "--name", "mine")
    values = load_profile("mine").model_dump()
    values["wiring"]["servos"]["base"]["channel"], values["wiring"]["servos"]["cover"]["channel"] = 1, 0
    save_profile("truth", Profile.model_validate(values))
    builder, arguments = Builder(benches), ("calibrate", "rig", "--rig", "mine", "--port", "sim://?rig=truth")
    assert converse(*arguments, answer=builder.answer, press=builder.press)[0] == 0
    assert [servo.channel for servo in load_profile("mine").wiring.servos.values()] == [1, 0]


@pytest.mark.parametrize(
    "arguments", [["rig", "--rig", "gan"], ["overshoot", "--rig", "gan"], ["timing", "--rig", "q-bot", "--faster"]]
)
def test_a_calibration_that_cannot_be_made_is_refused(cubebot, arguments):
    assert cubebot("calibrate", *arguments, "--port", "sim://").code == 2


@pytest.mark.parametrize("rig", ["five-motor", "turntable", "two-gripper", "q-bot"])
def test_overshoot_cures_backlash(cubebot, converse, benches, rig):
    port = "sim://?backlash=16"
    assert not makes_the_moves(cubebot, rig, port)
    code, shown = converse(
        "calibrate", "overshoot", "--rig", rig, "--name", "mine", "--port", port, answer=answer_of(benches)
    )
    assert code == 0, shown[-1000:]
    assert makes_the_moves(cubebot, "mine", port)


def answer_of(benches):
    builder = Builder(benches)
    return lambda question, options: builder.answer(question, options) if options else True


def test_a_rig_without_backlash_needs_no_overshoot(converse, benches):
    assert converse("calibrate", "overshoot", "--rig", "flipper", "--port", "sim://", answer=answer_of(benches))[0] == 0
    assert load_profile("my-flipper").wiring.servos["base"].overshoot == 0


def test_more_slack_than_overshoot_can_cure_is_told(converse, benches):
    arguments = "calibrate", "overshoot", "--rig", "turntable", "--port", "sim://?backlash=28"
    code, shown = converse(*arguments, answer=answer_of(benches))
    assert (code, "base can go no further" in shown) == (4, True)


def test_timing_a_rig_with_stepper_slides_begins_with_a_cube(cubebot, benches, monkeypatch):
    monkeypatch.setattr("cubebot.robot.planner.build_rig_tables", lambda profile: None)
    assert cubebot("calibrate", "timing", "--rig", "q-bot", "--port", "sim://").code == 0
    profile = preset("q-bot")
    predicted = {step.kind: profile.time(step, pose) for pose, steps in profile.poses() for step in steps}
    assert load_profile("my-q-bot").seconds == pytest.approx(predicted, abs=0.02)
    assert benches[-1].mechanism.loaded


@pytest.mark.parametrize("rig", ["cubotino-top", "turntable", "q-bot"])
def test_the_rigs_camera_scans_and_checks(cubebot, rig):
    result = cubebot("run", "--rig", rig, "--port", "sim://", "--camera", "sim", "--yes", "--json")
    assert (result.code, result.json["solved"], result.json["retries"]) == (0, True, 0)
