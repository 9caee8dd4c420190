import pytest

from cubebot.cube import State
from cubebot.robot import Profile, preset
from cubebot.robot.mechanisms import MechanicalFault, mechanism
from cubebot.robot.rigs import RIGS

SCRAMBLED = State.from_scramble("R U2 F' L D B2")


class Hands:
    """Moves a mechanism's motors directly: `hands(wrist_D="cw")`, or a pulse, or a stepper's degrees."""

    def __init__(self, profile, seed=0, loaded=True):
        self.profile = preset(profile) if isinstance(profile, str) else profile
        self.rig, self.angles, self.off = mechanism(self.profile, seed), {}, set()
        mechanics = self.profile.mechanics
        for action in mechanics.start:
            self(**action.positions)
        if loaded:
            self.rig.load(SCRAMBLED)
            for action in mechanics.load:
                self(**action.positions)

    def __call__(self, **goals):
        servos = self.profile.wiring.servos
        for name, goal in goals.items():
            self.angles[name] = (servos[name].positions.get(goal, goal) - 1500) / 10 if name in servos else goal
        self.rig.update(self.angles, {*self.profile.wiring.steppers, *self.angles} - self.off)
        return self


def with_lever():
    values = preset("flipper").model_dump()
    values["wiring"]["servos"]["lever"] = {"pin": 4, "positions": {"down": 1000, "flip": 2000}}
    return Profile.model_validate(values)


@pytest.mark.parametrize("profile", [*RIGS, with_lever()])
def test_the_start_is_safe_from_any_pose(profile):
    for seed in range(60):
        assert Hands(profile, seed).rig.state == SCRAMBLED


def test_servos_begin_in_unknown_poses_so_a_careless_start_collides():
    def collides(seed):
        try:
            mechanism(preset("four-gripper"), seed).update({"grip_U": 45}, {"grip_U"})
        except MechanicalFault:
            return True
        return False

    assert {collides(seed) for seed in range(30)} == {True, False}


def test_shafts_turn_their_layers():
    assert Hands("six-motor")(R=90, L=-180)(U=-90)(R=0).rig.state == SCRAMBLED.apply("R L2 U' R'")


def test_a_layer_left_askew_is_told_and_jams_its_neighbour():
    hands = Hands("six-motor")(R=120)
    assert hands.rig.askew == {"R": pytest.approx(30)}
    with pytest.raises(MechanicalFault, match="R is 30 degrees off"):
        _ = hands.rig.state
    with pytest.raises(MechanicalFault, match="jammed"):
        hands(U=90)


def test_a_slip_leaves_a_square_but_wrong_cube():
    hands = Hands("six-motor")
    hands.rig.slip()
    assert hands(R=90)(U=90).rig.state == SCRAMBLED.apply("U")


def test_a_gripper_turns_a_layer_or_the_whole_cube():
    assert Hands("two-gripper")(wrist_D="cw").rig.state == SCRAMBLED.apply("D")
    rotated = Hands("two-gripper")(grip_B="open")(wrist_D="cw").rig
    assert (rotated.state, rotated.stickers[4::9]) == (SCRAMBLED, "UFLDBR")
    rotated = Hands("four-gripper")(grip_U="open", grip_D="open")(wrist_R="cw", wrist_L="ccw").rig
    assert (rotated.state, rotated.stickers[4::9]) == (SCRAMBLED, "FRDBLU")


def test_a_flip_brings_the_front_to_the_bottom():
    assert Hands("flipper")(cover="flip")(cover="closed")(base="ccw").rig.state == SCRAMBLED.apply("F'")
    assert Hands(with_lever())(lever="flip")(lever="down")(cover="closed")(base="cw").rig.state == SCRAMBLED.apply("F")


def test_shifted_end_points_are_where_the_parts_truly_stand():
    values = preset("flipper").model_dump()
    values["wiring"]["servos"]["base"]["positions"]["cw"] = 2200
    hands = Hands(Profile.model_validate(values))(cover="closed")
    assert hands(base=2200).rig.state == SCRAMBLED.apply("D")
    assert "D" in hands(base=2400).rig.askew


@pytest.mark.parametrize(
    ("profile", "motions", "fault"),
    [
        ("six-motor", [{"R": 90, "U": 90}], "jammed"),
        ("two-gripper", [{"grip_B": "open"}, {"grip_D": "open"}], "dropped"),
        ("two-gripper", [{"wrist_D": "cw"}, {"grip_D": "open"}, {"wrist_B": "cw"}], "D and B collided"),
        ("two-gripper", [{"grip_B": "open"}, {"wrist_B": 1900}, {"grip_B": "closed"}], "struck"),
        ("two-gripper", [{"grip_B": 900}], "past its range"),
        ("four-gripper", [{"grip_U": "open", "grip_D": "open"}, {"grip_R": "open"}], "dropped"),
        ("four-gripper", [{"grip_R": "open", "grip_L": "open"}, {"grip_U": "open"}, {"wrist_D": "cw"}], "dropped"),
        ("four-gripper", [{"wrist_U": "cw"}, {"wrist_R": "cw"}], "U and R collided"),
        ("four-gripper", [{"grip_R": "open", "grip_L": "open"}, {"wrist_U": "cw"}], "twisted"),
        ("flipper", [{"base": 1900}, {"cover": "closed"}], "cover struck"),
        ("flipper", [{"base": 1900}, {"cover": "flip"}], "threw out"),
        ("flipper", [{"cover": 2450}], "past its range"),
        (with_lever(), [{"cover": "closed"}, {"lever": "flip"}], "under the closed cover"),
    ],
)
def test_faults(profile, motions, fault):
    hands = Hands(profile)
    for motion in motions[:-1]:
        hands(**motion)
    with pytest.raises(MechanicalFault, match=fault):
        hands(**motions[-1])


@pytest.mark.parametrize(
    ("rig", "off", "motion"), [("five-motor", "F", {"R": 90}), ("two-gripper", "grip_B", {"wrist_D": "cw"})]
)
def test_a_turn_beside_an_unpowered_motor_fails(rig, off, motion):
    hands = Hands(rig)
    hands.off = {off}
    with pytest.raises(MechanicalFault, match=f"unpowered motor {off}"):
        hands(**motion)


def test_a_cube_cannot_go_into_a_closed_rig():
    with pytest.raises(MechanicalFault, match="in the way"):
        Hands("flipper", loaded=False)(cover="closed").rig.load(SCRAMBLED)
