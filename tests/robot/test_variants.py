"""Rigs as settings: the well-known robots, and the profiles in samples/variants."""

import re
from itertools import count
from pathlib import Path
from random import Random

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.cube import MOVES, Moves, State
from cubebot.robot import Robot, preset, translate
from cubebot.robot.mechanisms import MechanicalFault, mechanism
from cubebot.robot.plans import Stance, on_faces
from cubebot.robot.profile_files import rig_names
from cubebot.robot.simulator import Bench
from cubebot.support import InputError

SAMPLES = Path(__file__).with_name("samples") / "variants"
VARIANTS = sorted(path.stem for path in SAMPLES.glob("*.toml"))
CUBOTINOS = ["cubotino", "cubotino-top", "cubotino-micro", "cubotino-pocket"]
ROBOTS = [*CUBOTINOS, "rcr3d", "drvoho", "gan", "q-bot", "turntable"]


def named(name):
    return str(SAMPLES / f"{name}.toml") if name in VARIANTS else name


class Motors:
    """Makes actions on a mechanism, counting whole steps as a driver does."""

    def __init__(self, profile, seed=0):
        self.wiring, self.mechanism = profile.wiring, mechanism(profile, seed)
        self.angles = dict.fromkeys(self.wiring.steppers, 0.0)

    def perform(self, *actions):
        for action in actions:
            for name, turns in action.turns.items():
                stepper = self.wiring.steppers[name]
                self.angles[name] += 90 * stepper.steps(90 * turns) / stepper.steps(90)
            for name, at in action.positions.items():
                self.angles[name] = self.wiring.servos[name].pulse(at) / 10 - 150
            self.mechanism.update(self.angles, set(self.angles))


@pytest.mark.parametrize("name", [*VARIANTS, *ROBOTS])
def test_every_step_does_to_the_mechanism_what_the_rig_says(name):
    """From servos left anywhere, a walk at random through all that is allowed."""
    profile, rng = load_profile(named(name)), Random(1)
    rig, cube = profile.mechanics, State.random(rng, profile.cube_sizes[0])
    for seed in range(10):
        motors = Motors(profile, seed)
        motors.perform(*rig.start)
        motors.mechanism.load(cube)
        motors.perform(*rig.load)
    stance = Stance(profile.loaded_pose)
    for number in count():
        steps = list(rig.steps(stance.pose))
        kind = rng.choice(sorted({step.kind for step in steps}))
        step = rng.choice([step for step in steps if step.kind == kind])
        motors.perform(step.action)
        cube, stance = cube.apply(on_faces(step.turns, stance.facing)), stance.after(step)
        assert motors.mechanism.state == cube
        assert not (rig.shows(stance.pose) and motors.mechanism.hidden())
        if number > 250 and rig.ready(stance.pose):
            break
    for motor, stepper in profile.wiring.steppers.items():
        if stepper.positions:  # no rounding has added up
            assert motors.mechanism.position(motor) == pytest.approx(stepper.positions[stance.pose[motor]], abs=0.2)
    motors.perform(*rig.release)
    assert motors.mechanism.state == cube


@pytest.mark.parametrize("name", [*VARIANTS, *ROBOTS])
def test_it_makes_a_turn_of_each_face_on_the_simulator(name):
    planned = translate(
        Moves(Random(name).choice(MOVES[at : at + 3]) for at in range(0, 18, 3)), load_profile(named(name))
    )
    with Robot("sim://", planned.profile) as robot:
        robot.run(planned, lambda question: None)
        assert robot.state.is_solved and not planned.state.is_solved


@pytest.mark.parametrize("name", ["turntable", "q-bot"])
def test_the_real_firmwares_pins_drive_it(name, emulator):
    planned = translate("R F'" if name == "q-bot" else "F'", preset(name))
    with Robot("emulator://", planned.profile) as robot:
        robot.run(planned, lambda question: None)
        assert robot.state.is_solved and not planned.state.is_solved


@pytest.mark.parametrize("name", [*VARIANTS, *ROBOTS])
def test_a_copy_is_the_same_robot(cubebot, name):
    assert cubebot("calibrate", "rig", "--rig", named(name), "--copy", "--name", "mine").code == 0
    assert load_profile("mine") == load_profile(named(name))


@pytest.mark.parametrize(
    ("name", "moves", "actions"),
    [
        ("turntable", "D D D D2", ["close", "turn +90", "turn +90", "turn +90", "turn +180"]),
        ("rcr3d", "R2", ["turn R+180"]),
        ("q-bot", "R2 F", ["turn R+180", "turn F+90"]),
        ("q-bot", "R F", ["turn R+90", "open R L", "swing R-90", "close R L", "turn F+90"]),
        ("paired-slides", "U'", ["open U D", "swing U+90", "close U D", "turn U-90"]),
    ],
)
def test_plans_use_what_the_variant_has(name, moves, actions):
    assert [action.name for action in translate(moves, load_profile(named(name))).actions] == actions


@pytest.mark.parametrize(("name", "action"), [("q-bot", 2), ("stepper-flipper", 1), ("mixed-two-gripper", 3)])
def test_steppers_that_stop_between_positions_are_set_by_hand_before_the_run_goes_on(
    cubebot, monkeypatch, name, action
):
    """One bench lasts through both commands, as a real rig does."""
    bench = Bench(load_profile(named(name)))
    monkeypatch.setattr("cubebot.robot.simulator.port.Bench", lambda *_, **__: bench)
    port = f"sim://?unplug={action}&after=0.15"
    assert cubebot("run", "--rig", named(name), "--moves", "R F D", "--port", port).code == 4
    steppers = bench.profile.wiring.steppers
    assert any(
        all(abs(bench.mechanism.position(motor) - at) > 1 for at in stepper.positions.values() or range(-360, 361, 90))
        for motor, stepper in steppers.items()
    )

    result = cubebot("run", "--resume", "--port", "sim://", "--json")
    assert (result.code, result.json["final_state"]) == (0, str(State.from_scramble("R F D")))


def test_the_person_is_told_to_set_the_steppers_while_they_are_free(converse, monkeypatch):
    bench, held = Bench(load_profile(named("mixed-four-gripper"))), []
    monkeypatch.setattr("cubebot.robot.simulator.port.Bench", lambda *_, **__: bench)

    def answer(question, options):
        held.extend(bench.powered & bench.profile.wiring.steppers.keys())
        return True

    arguments = "run", "--rig", named("mixed-four-gripper"), "--moves", "R", "--port", "sim://?ask=1"
    code, shown = converse(*arguments, answer=answer)
    assert (code, held, "centre caps" in shown) == (0, [], False)
    assert re.search("draw back grip_RL.*servos are about to start.*close grip_RL on the cube", " ".join(shown.split()))


def test_the_mechanism_has_end_stops_for_a_stepper_that_starts_from_the_wrong_place():
    profile = preset("q-bot")
    motors, [opening, *_] = Motors(profile), translate("U", profile).actions
    with pytest.raises(MechanicalFault, match="ran past its last position"):
        motors.perform(opening)  # nobody has closed it


def test_neighbouring_wrists_without_end_collide_unless_one_has_made_a_half_turn():
    rig = mechanism(preset("q-bot"))
    rig.load(State.solved())
    motors = set(preset("q-bot").wiring.motors)
    rig.update({"wrist_R": 180}, motors)
    rig.update({"wrist_F": 90}, motors)
    with pytest.raises(MechanicalFault, match="collided"):
        rig.update({"wrist_R": 270}, motors)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("two-stop-base", "cw = 2300", "cw2 = 2300", "servos.base.positions: give two to four stops in a row"),
        ("two-stop-base", ", cw = 2300", "", "two to four stops"),
        ("two-stop-base", "cw = 2300", "cww = 2300", "servos.base.positions.cww: no such key (did you mean cw?)"),
        ("two-stop-base", "read = 1500", "read = 2200", "in the order closed, open, read, flip"),
        ("two-stop-base", ", flip = 2100", "", "servos.cover.positions.flip: it is missing"),
        ("two-stop-base", "\nbase", "\n#", "servos.base: it is missing"),
        ("stepper-flipper", "cw = 90", "cw = 270", "steppers.base.positions.cw: it must be 90 degrees"),
        ("stepper-flipper", "closed = -30.05", "closed = 0.01", "at least a step apart"),
        ("stepper-lever", ", positions = { down = 0, flip = 80 }", "", "steppers.lever.positions.down: it is missing"),
        ("stepper-lever", "ccw = 1780", "ccw = 2480", "in the order ccw2, ccw, home, cw"),
        ("stepper-lever", "down = 0", "home = 0", "steppers.lever.positions.home: no such key"),
        ("mixed-four-gripper", "wrist_U = {", "wrist_U = { speed = 200,", "no two opposite wrists keep in step"),
        ("mixed-four-gripper", "grip_U =", "grip_UD =", "servos.grip_D: no such key"),
        ("paired-slides", "board", "cube_size = 2\nboard", "the four-gripper rig cannot hold a 2x2"),
        ("paired-slides", '"four-gripper"', '"rcr3d"', "rcr3d is a whole robot, whose kind of rig is four-gripper"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, name, old, new, said):
    text = Path(named(name)).read_text()
    assert old in text
    (path := tmp_path / "mine.toml").write_text(text.replace(old, new))
    with pytest.raises(InputError, match=re.escape(said)):
        load_profile(path)


def test_flat_arms_need_slides_that_a_hand_can_close(tmp_path):
    text = Path(named("paired-slides")).read_text().replace("_UD", "_FB").replace("_U", "_F").replace("_D", "_B")
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match="nothing to stand the cube on"):
        load_profile(path)


def test_a_motor_on_a_centre_has_no_positions():
    path = save_profile("mine", preset("six-motor"))
    path.write_text(path.read_text().replace("[steppers.R]", "[steppers.R]\npositions = { home = 0, cw = 90 }"))
    with pytest.raises(InputError, match="R: a motor on a centre never lets go"):
        load_profile(path)


def test_a_saved_profile_comes_before_a_robot_of_the_same_name():
    assert preset("GAN").controller == load_profile("gan").controller == "gan"
    save_profile("gan", preset("flipper"))
    assert (load_profile("gan"), rig_names().count("gan")) == (preset("flipper"), 1)


def test_the_simulated_rig_can_be_a_well_known_robot(cubebot):
    def code(believed, true):
        return cubebot("run", "--rig", believed, "--moves", "D", "--port", f"sim://?rig={true}", "--yes").code

    assert (code("cubotino-top", "cubotino-top"), code("cubotino-top", "cubotino-micro")) == (0, 4)
