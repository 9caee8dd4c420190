import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.calibration.colours import load_palette, save_palette
from cubebot.calibration.profiles import load_rig
from cubebot.cube import State
from cubebot.robot import preset
from cubebot.robot.profile_files import rig_names
from cubebot.support import InputError

SAMPLES = Path(__file__).parent / "samples"
PRESETS = ["six-motor", "five-motor", "four-gripper", "two-gripper", "flipper"]


@pytest.fixture
def sample(tmp_path):
    """A file of format 1, as a user would keep it. It must load for ever."""
    return Path(shutil.copy(SAMPLES / "rig-format-1.toml", tmp_path / "rig.toml"))


def edited(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path


@pytest.mark.parametrize("rig", PRESETS)
def test_a_saved_preset_comes_back_the_same(rig):
    path = save_profile("mine", preset(rig))
    assert load_profile("mine") == load_profile(path) == load_profile(str(path)) == preset(rig)
    assert [*rig_names()[:5], rig_names()[-1]] == [*PRESETS, "mine"]
    assert "# uno, nano, mega, leonardo, r4, esp32, pico or pi" in path.read_text()


def test_the_samples_of_format_1_load(sample):
    profile, [camera] = load_rig(sample)
    assert (profile.rig, profile.wiring.stop_pin, profile.seconds) == ("five-motor", "A4", {"turn": 0.151})
    assert (profile.wiring.steppers["F"].reversed, profile.wiring.steppers["B"].step) == (True, "A0")
    assert profile.wiring.conflicts == preset("five-motor").wiring.conflicts
    assert (camera.source, camera.stickers["U2"].x) == ("1", 320)
    palette = load_palette(SAMPLES / "colours-format-1.toml")
    assert (palette.mirrored, palette.scheme["D"], palette.shades[1]) == (True, "blue", (-0.11, -1.45, -1.28))


def test_a_save_changes_only_what_differs_and_keeps_every_comment(sample):
    before, profile = sample.read_text(), load_profile(sample)
    save_profile(sample, profile)
    assert [line for line in before.splitlines() if line not in sample.read_text().splitlines()] == []

    steppers = profile.wiring.steppers | {"F": profile.wiring.steppers["F"].model_copy(update={"reversed": False})}
    changed = profile.model_copy(update={"wiring": profile.wiring.model_copy(update={"steppers": steppers})})
    save_profile(sample, changed)
    assert load_profile(sample) == changed
    assert "reversed = false  # the red plug is upside down" in sample.read_text()
    assert all(line.partition("#")[2] in sample.read_text() for line in before.splitlines())
    assert load_rig(sample)[1][0].source == "1"


def test_comments_survive_when_the_measured_times_are_dropped(sample):
    save_profile(sample, load_profile(sample).model_copy(update={"seconds": {}}))
    assert load_profile(sample).seconds == {}
    assert "# The webcam hangs from the shelf." in sample.read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_loads_and_saves(sample, encoding):
    expected = load_rig(sample)
    sample.write_bytes(f"# Zoë's\n{sample.read_text()}".replace("\n", "\r\n").encode(encoding))
    assert load_rig(sample) == expected
    save_profile(sample, expected[0])
    assert load_rig(sample) == expected


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title])
def test_a_file_in_another_letter_case_loads_and_saves(sample, case):
    def recase(path):
        path.write_text(re.sub("(?i)true|false", lambda word: word[0].lower(), case(path.read_text())))
        return path

    expected = load_rig(sample)
    assert load_rig(recase(sample))[0].model_dump_json().upper() == expected[0].model_dump_json().upper()
    save_profile(sample, *expected)
    assert load_rig(sample) == expected
    assert load_profile(recase(save_profile("mine", preset("two-gripper")))) == preset("two-gripper")
    palette = load_palette(SAMPLES / "colours-format-1.toml")
    assert load_palette(recase(save_palette("mine", palette))) == palette


def test_a_name_may_be_in_another_letter_case():
    save_profile("Mine", preset("flipper"))
    assert load_profile("MINE") == load_profile("Flipper") == preset("flipper")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("reversed = true", "reverse = true", "steppers.F.reverse: no such key (did you mean reversed?)"),
        ("stop_pin", "stoppin", "stoppin: no such key (did you mean stop_pin?)"),
        ("[steppers.F]", "[steppers.r]", "steppers: R is there twice"),
        ("step = 3", "step = 2", "steppers.F.step: pin 2 is already used by steppers.R.step"),
        ('"A4"', '"A1"', "stop_pin: pin A1 is already used by steppers.B.direction"),
        ("step = 3", "step = 54", "steppers.F.step: the Uno has no free pin 54"),
        ("step = 3", "step = 3.5", "steppers.F.step: it should be"),
        ("step = 3\n", "", "steppers.F.step: it is missing"),
        ("microsteps = 8", "microsteps = 7", "steppers.R.microsteps: it should be 1, 2, 4, 8, 16 or 32, not 7"),
        ("speed = 800", "speed = -1", "steppers.R.speed: it should be greater than or equal to 10, not -1"),
        ("speed = 800", "speed = nan", "steppers.R.speed"),
        ("speed = 800", "speed = 9000", "steppers.R: speed is at most 4500"),
        ("turn = 0.151", "tern = 0.151", "seconds.tern"),
        ("turn = 0.151", "turn = -1", "seconds.turn"),
        ('"five-motor"', '"seven-motor"', "rig: There is no rig called 'seven-motor'. Choose one of"),
        ('"five-motor"', '"six-motor"', "steppers.U: it is missing"),
        ('"uno"', '"uno"\nconflicts = ""', "conflicts: it should be"),
        ('"uno"', '"due"', "board: it should be 'uno', 'nano', 'mega', 'leonardo', 'r4', 'esp32', 'pico' or 'pi'"),
        ("format = 1", "format = 2", "format: 2 is newer"),
        ("format = 1", "", "format: it is missing"),
        ("format = 1", 'format = "1"', "format: it must be a version number, not '1'"),
        ("speed = 800", "speed = = 800", "is not valid TOML"),
        ("speed = 800", "speed = 800\nspeed = 900", "is not valid TOML"),
        ("radius = 20 }", "radios = 20 }", "camera.stickers.U1.radios: no such key"),
        ("x = 320", "x = 999", "camera: stickers.U2 lies outside the frame"),
        ("U2 = ", "U3 = ", "camera: stickers must include one of a corner and one of an edge"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_key(sample, old, new, said):
    with pytest.raises(InputError) as refusal:
        load_profile(edited(sample, old, new))
    assert str(refusal.value).startswith(str(sample))
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("ccw = 600", "cww = 600", "servos.base.positions.cww: no such key"),
        ("flip = 2100", "flip = 2400", "servos.cover: positions.flip is 2400, outside the limits"),
    ],
)
def test_a_servos_mistake_is_refused_too(old, new, said):
    with pytest.raises(InputError, match=said):
        load_profile(edited(save_profile("mine", preset("flipper")), old, new))


def test_a_bad_profile_stops_a_run_before_any_port_is_opened(cubebot, sample, benches):
    edited(sample, "step = 3", "step = 2")
    result = cubebot("run", "--state", State.from_scramble("R"), "--rig", sample, "--port", "sim://")
    assert (result.code, benches) == (2, [])
    assert "steppers.F.step" in result.err


@pytest.mark.parametrize("name", ["nope", "", "a*b", "x" * 500, "missing/file.toml", "~nobody at all/file.toml"])
def test_an_unknown_name_is_bad_input(name):
    with pytest.raises(InputError):
        load_profile(name)


def test_a_save_that_fails_half_way_leaves_the_old_file(sample, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    before = sample.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_profile(sample, preset("five-motor"))
    assert (sample.read_bytes(), list(sample.parent.iterdir())) == (before, [sample])


def test_a_file_that_is_no_profile_is_never_saved_over(tmp_path):
    (other := tmp_path / "pyproject.toml").write_text("[project]\n")
    with pytest.raises(InputError):
        save_profile(other, preset("flipper"))
    assert other.read_text() == "[project]\n"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("mirrored", "mirror", "mirror: no such key"),
        ('D = "blue"', 'D = "red"', "scheme.D: each face has its own"),
        ("-0.11, ", "", "shades.red"),
        ("-0.11", "99", "shades.red.0: it should be less than 10"),
    ],
)
def test_a_colour_profiles_mistake_is_refused_with_the_way_round_it(old, new, said):
    path = save_palette("default", load_palette(SAMPLES / "colours-format-1.toml"))
    with pytest.raises(InputError, match=f"{said}.*--colours none"):
        load_palette(edited(path, old, new))
    assert load_palette("none") is None


def test_a_profile_without_a_camera_loads_no_opencv():
    save_profile("mine", preset("flipper"))
    code = "import sys, cubebot.app.job.run as run; run.Setup('mine', 'auto').cameras; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
