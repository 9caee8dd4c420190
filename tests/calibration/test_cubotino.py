import json
from pathlib import Path

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.robot import preset
from cubebot.robot.profile_files import rig_names

BASE = Path(__file__).with_name("samples") / "Cubotino_settings.txt"
TOP = BASE.with_name("Cubotino_T_servo_settings.txt")


def imported(cubebot, *arguments):
    result = cubebot("calibrate", "import", *arguments)
    assert result.code == 0, result.err
    return load_profile(result.out.strip())


def changed_top(tmp_path, name=TOP.name, **changes):
    settings = {key: value for key, value in (json.loads(TOP.read_text()) | changes).items() if value is not None}
    (path := tmp_path / name).write_text(json.dumps(settings))
    return path


def times(profile):
    found = {}
    for pose, steps in profile.poses():
        for step in steps:
            found[step.kind] = min(profile.time(step, pose), found.get(step.kind, 99))
    return found


def test_the_base_versions_counts_become_pulses(cubebot):
    profile = imported(cubebot, BASE)
    base, cover = profile.wiring.servos.values()
    assert (profile.wiring.board, base.pin, cover.pin) == ("esp32", 23, 22)
    assert cover.positions == {"flip": 1016, "open": 1309, "closed": 1504}
    assert (base.positions, base.limits, base.overshoot) == ({"ccw": 1016, "home": 1504, "cw": 1992}, (977, 2031), 59)
    assert imported(cubebot, f"current_settings{BASE.read_text()}", "--name", "typed") == profile


def test_the_pi_versions_shares_become_pulses(cubebot):
    profile = imported(cubebot, TOP)
    base, cover = profile.wiring.servos.values()
    assert (profile.wiring.board, base.pin, cover.pin, "my-cubotino-top" in rig_names()) == ("pi", 13, 12, True)
    assert cover.positions == {"closed": 1540, "open": 1350, "read": 1260, "flip": 1070}
    assert (base.positions, base.limits, base.overshoot) == ({"ccw": 924, "home": 1530, "cw": 2040}, (900, 2100), 72)


def test_no_motion_gets_less_time_than_its_owner_gave_it_nor_much_more(cubebot):
    owners = {"spin": 0.5, "turn": 0.6 + 0.2, "cover": 0.3, "flip": 0.5, "open_and_flip": 0.6, "flip_from_read": 0.5}
    ours = times(imported(cubebot, TOP))
    assert all(ours[kind] >= seconds - 0.002 for kind, seconds in owners.items())
    assert sum(map(ours.get, owners)) < 1.2 * sum(owners.values())


def test_the_stock_settings_give_the_preset(cubebot):
    line = "current_settings(54,68,76,0,900,1000,800,300,51,76,101,2,3,1100,1200,100,'small','small')"
    assert imported(cubebot, line) == preset("cubotino")


@pytest.mark.parametrize("settings", [BASE, TOP])
def test_an_imported_robot_solves_with_no_question_about_its_wiring(cubebot, settings):
    imported(cubebot, settings, "--name", "mine")
    result = cubebot("run", "--rig", "mine", "--scramble", "R U", "--port", "sim://", "--json")
    assert (result.json["solved"], "not been checked" in result.err) == (True, False)


def test_the_files_name_tells_the_version(cubebot, tmp_path):
    micro = imported(cubebot, changed_top(tmp_path, "Cubotino_m_servo_settings.txt"))
    pocket = imported(cubebot, changed_top(tmp_path, "Cubotino_P_servo_settings_backup.txt"))
    assert (micro.wiring.servos["base"].pin, pocket.cube_size) == (12, 2)
    result = cubebot("calibrate", "import", changed_top(tmp_path, "settings.txt"))
    assert (result.code, "--rig cubotino-micro" in result.err) == (2, True)


def test_a_micro_whose_base_needs_pulses_past_2500_solves(cubebot, tmp_path):
    wide = changed_top(tmp_path, "Cubotino_m_servo_settings.txt", b_min_pulse_width=0.44, b_max_pulse_width=2.64)
    assert imported(cubebot, wide, "--name", "mine").wiring.servos["base"].limits == (440, 2640)
    assert cubebot("run", "--rig", "mine", "--moves", "D F'", "--port", "sim://").code == 0


def test_settings_that_were_pasted_among_other_text_give_the_same(cubebot, tmp_path):
    (path := tmp_path / TOP.name).write_text(f"My robot:\n```json\n{TOP.read_text()}```\n", encoding="utf-16")
    assert imported(cubebot, path, "--name", "pasted") == imported(cubebot, TOP)


def test_older_files_have_one_number_for_both_directions(cubebot, tmp_path):
    newer = dict.fromkeys(["b_rel_CW", "b_rel_CCW", "b_extra_home_CW", "b_extra_home_CCW"])
    base = imported(cubebot, changed_top(tmp_path, **newer, b_extra_sides=0, b_extra_home=0.1)).wiring.servos["base"]
    assert (base.positions["ccw"], base.positions["cw"], base.overshoot) == (900, 2100, 60)


def test_servos_that_have_moved_to_an_arduino_keep_its_pins(cubebot):
    save_profile("mine", preset("flipper"))
    profile = imported(cubebot, BASE, "--rig", "mine")
    assert (profile.wiring.board, profile.wiring.servos["cover"].pin) == ("uno", 3)
    assert load_profile("mine").wiring.servos["cover"].positions["flip"] == 1016


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (dict.fromkeys(["t_servo_close", "t_servo_open", "t_servo_read", "t_servo_flip"], 0), "not been tuned yet"),
        ({"b_home": None}, "b_home is missing"),
        ({"b_home": "0,05"}, "b_home is '0,05'"),
        ({"b_home": "nan"}, "b_home is 'nan'"),
        ({"b_max_pulse_width": 3.4}, "do not fit the rig"),
        ({"b_spin_time": 500}, "Check the times"),
    ],
)
def test_settings_that_cannot_work_are_refused(cubebot, tmp_path, changes, said):
    result = cubebot("calibrate", "import", changed_top(tmp_path, **changes))
    assert (result.code, "my-cubotino-top" in rig_names()) == (2, False)
    assert said in " ".join(result.err.split())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["(54,68,76,0)"], "this has 4"), (["nowhere.txt"], "nowhere.txt"), ([BASE, "--rig", "gan"], "is a flipper")],
)
def test_other_input_is_refused(cubebot, arguments, said):
    result = cubebot("calibrate", "import", *arguments)
    assert (result.code, said in " ".join(result.err.split())) == (2, True)
