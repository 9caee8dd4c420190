"""`run` on boards that pass for real ones, judged by the cube that each rig is left with."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from itertools import pairwise
from pathlib import Path

import pytest

from cubebot.calibration import load_profile, save_profile
from cubebot.cube import FACES, STANDARD_SCHEME, State
from cubebot.cube.geometry import CORNER_STICKERS, EDGE_STICKERS
from cubebot.robot import Robot, plan, preset, translate
from cubebot.robot.journal import unfinished
from cubebot.support import config_folder

pytestmark = pytest.mark.slow

A, B = State.from_scramble("R U2 F' L D B2"), State.from_scramble("F D' L2 B U R'")
COMMAND = sys.executable, "-c", "import sys, cubebot.app; sys.exit(cubebot.app.main())"


def run(cubebot, robot, cube, *more):
    return cubebot("run", "--state", cube, "--rig", robot.rig, "--port", robot.port, "--yes", "--json", *more)


def halted(cubebot, robot, cube):
    """Ctrl-C, as the fourth action is sent."""
    robot.on_move = lambda count: count == 4 and os.kill(os.getpid(), signal.SIGINT)
    result = run(cubebot, robot, cube)
    robot.on_move = lambda count: None
    assert (result.code, robot.cube().is_solved) == (130, False)
    return result


def owner_of(robot):
    """Answers from the cube in their hand, and finds a sticker by the colours that the question names."""
    asked = []

    def answer(question, options):
        if not question.startswith("What colour"):
            return True
        asked.append(question)
        own, *others = (FACES[STANDARD_SCHEME.colours.index(each)] for each in re.findall(r"\((\w+)\)", question))
        pieces = (*CORNER_STICKERS[3], *EDGE_STICKERS)
        [piece] = [piece for piece in pieces if {FACES[at // 9] for at in piece} == {own, *others}]
        colour = STANDARD_SCHEME.paint(robot.cube())[next(at for at in piece if FACES[at // 9] == own)]
        return colour if colour in options else options[-1]

    answer.asked = asked
    return answer


def test_two_robots_that_are_halted_in_turn_each_resume_to_solved(cubebot, real_robot):
    first, second = real_robot(A, "first"), real_robot(B, "second", rig="five-motor")
    halted(cubebot, first, A)
    halted(cubebot, second, B)
    assert cubebot("run", "--resume", "--port", first.port, "--yes").code == 0
    assert first.cube().is_solved
    again = cubebot("run", "--resume", "--port", first.port, "--yes")
    assert (again.code, second.port in again.err, first.cube().is_solved) == (2, True, True)
    assert cubebot("run", "--resume", "--port", second.port, "--yes").code == 0
    assert second.cube().is_solved


def test_a_run_survives_a_replug_another_folder_and_the_loss_of_its_profile(cubebot, real_robot, tmp_path, monkeypatch):
    robot, other = real_robot(A), real_robot(B, "other")
    (tmp_path / "workshop").mkdir()
    monkeypatch.chdir(tmp_path / "workshop")
    robot.rig = save_profile("./rig.toml", load_profile(robot.rig))
    halted(cubebot, robot, A)
    halted(cubebot, other, B)
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("workshop")
    save_profile("./rig.toml", preset("flipper"))  # which a relative path would now lead to
    before = robot.port
    robot.replug()
    assert (robot.port != before, cubebot("run", "--resume", "--port", robot.port, "--yes").code) == (True, 0)
    assert robot.cube().is_solved
    assert cubebot("run", "--resume", "--port", robot.port, "--yes").code == 2


def test_a_journal_that_names_no_robot_still_resumes(converse, real_robot):
    config_folder().mkdir()
    path = Path(shutil.copy(Path(__file__).parents[1] / "robot/samples/journal.jsonl", config_folder()))
    robot = real_robot(unfinished(path).candidates[5])
    owner = owner_of(robot)
    code, shown = converse("run", "--resume", "--rig", robot.rig, "--port", robot.port, answer=owner)
    assert (code, robot.cube().is_solved, path.exists()) == (0, True, False)
    assert (len(owner.asked) <= 2, shown.count("Is this your cube?")) == (True, 1)


def test_a_cube_that_the_robot_cannot_have_left_is_not_turned(cubebot, converse, real_robot):
    robot = real_robot(A)
    robot.reset_in = 4
    assert run(cubebot, robot, A).json["cause"] == "reset"
    robot.cube()
    robot.bench.cube, owner = B, owner_of(robot)
    code, shown = converse(
        "run", "--resume", "--port", robot.port, answer=lambda *asked: "Is this" not in asked[0] and owner(*asked)
    )
    assert (code, "To scan it instead" in shown, robot.cube()) == (3, True, B)


def test_yes_does_not_skip_the_wiring_guard_on_a_board_behind_a_tunnel(cubebot, real_robot):
    robot = real_robot(A, profile=preset("six-motor"))
    arguments = "run", "--state", A, "--port", robot.port, "--yes"
    refused = cubebot(*arguments)
    assert (refused.code, "--copy" in refused.err, robot.cube()) == (3, True, A)
    assert (cubebot(*arguments, typed="n\n").code, robot.cube()) == (3, A)
    assert (cubebot(*arguments, typed="y\n").code, robot.cube().is_solved) == (0, True)


def test_a_robot_that_holds_a_cube_hears_from_a_busy_host_every_second(real_robot):
    robot = real_robot(A)
    profile = robot.bench.profile
    with Robot(robot.port, profile) as host:
        host.load(lambda question: None)
        host.turn(translate("B2", profile, A))
        time.sleep(2.2)
        assert robot.bench.powered == set(FACES)
        planned = plan(A.apply("B2").apply("R U F' D2 L B R2 U' F D L2"), preset("six-motor"), time=2.2)
        assert planned.actions and robot.bench.powered == set(FACES)
        host.run(translate("D' L' F U2 R'", profile, A.apply("B2")), pytest.fail)
    assert robot.cube().is_solved
    assert max(later - earlier for earlier, later in pairwise(robot.heard_at)) < 1


def test_the_simulator_does_not_hide_a_silent_host(monkeypatch):
    def powered_after_a_pause():
        with Robot("sim://", preset("six-motor")) as robot:
            robot.load(str)
            robot.turn(translate("R", robot.profile))
            time.sleep(2.2)
            robot.controller.link.pump()
            return robot.controller.port.bench.powered

    assert powered_after_a_pause() == set(FACES)
    monkeypatch.setattr("cubebot.robot.controllers.native.NativeController.keep_alive", lambda self: None)
    assert powered_after_a_pause() == set()


def test_an_unwritable_folder_is_found_before_the_cube_is_loaded(cubebot, real_robot):
    robot = real_robot(A)
    (config_folder() / "journals").touch()  # the tests may run as root, whom no mode keeps out
    result = cubebot("run", "--state", A, "--rig", robot.rig, "--port", robot.port, "--json", typed="y\n")
    assert (result.code, result.json["cause"], result.json["actions_done"]) == (4, "journal", 0)
    assert ("CUBEBOT_CONFIG" in result.err, "Is the cube loaded" in result.err, robot.cube()) == (True, False, A)


def test_a_disk_that_fills_in_mid_run_leaves_a_count_and_a_way_on(cubebot, converse, real_robot, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    robot = real_robot(A)
    with monkeypatch.context() as disk:
        robot.on_move = lambda count: count == 3 and disk.setattr(os, "fsync", full)
        result = run(cubebot, robot, A)
    robot.on_move = lambda count: None
    assert (result.code, result.json["cause"], "No space left" in result.err) == (4, "journal", True)
    assert robot.cube() == A.apply(" ".join(result.json["moves"].split()[: result.json["actions_done"]])) != A
    assert converse(*result.err.rpartition("cubebot ")[2].split(), answer=owner_of(robot))[0] == 0
    assert robot.cube().is_solved


@pytest.mark.parametrize("number", [signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)])
def test_being_told_to_end_leaves_json_a_count_and_a_way_on(cubebot, real_robot, number):
    robot, sent = real_robot(A), threading.Event()
    arguments = "run", "--state", str(A), "--rig", robot.rig, "--port", robot.port, "--yes", "--json"
    usual = lambda: signal.signal(number, signal.SIG_DFL)  # noqa: E731 - the tests may be running under nohup
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, preexec_fn=usual) as process:
        robot.on_move = lambda count: count == 4 and not sent.is_set() and (process.send_signal(number), sent.set())
        result = json.loads(process.stdout.read())
    assert (process.returncode, result["cause"]) == (128 + number, "halted")
    assert robot.cube() == A.apply(" ".join(result["moves"].split()[: result["actions_done"]])) != A
    assert cubebot(*result["error"].rpartition("cubebot ")[2].split(), "--yes").code == 0
    assert robot.cube().is_solved


def test_being_told_to_end_at_a_question_is_reported_too(converse):
    def answer(question, options):
        signal.raise_signal(signal.SIGTERM)

    code, shown = converse("run", "--state", A, "--port", "sim://?ask=1", answer=answer)
    assert (code, "interrupted" in shown, signal.getsignal(signal.SIGTERM)) == (143, True, signal.SIG_DFL)


@pytest.mark.parametrize("before", [True, False])
def test_the_log_has_the_versions_and_every_serial_line_with_its_time(cubebot, tmp_path, before):
    flags, command = ["--log", tmp_path / "run.log", "--verbose"], ["run", "--state", A, "--port", "sim://?reset=3"]
    result = cubebot(*(flags + command if before else command + flags))
    first, *lines = (tmp_path / "run.log").read_text().splitlines()
    assert re.search(r"cubebot \d.* pyserial \d.* Python 3", first)
    assert all(re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} ", line) for line in lines)
    text = "\n".join(lines)
    sent = {int(number) for number in re.findall(r"> (\d+) \w+.*\*[0-9A-F]{8}$", text, re.MULTILINE)}
    assert sent == set(range(1, max(sent) + 1)) and max(sent) > 15
    assert (text.count("< cubebot 1 mega") >= 2, "The board restarted" in lines[-1]) == (True, True)
    assert ("Sending action 2 of" in result.err, "*" in result.err) == (True, False)
    assert "Sending action" not in cubebot(*command).err
    assert cubebot("solve", "--scramble", "R", "--log", tmp_path).code == 2
