"""What is particular to a builder's own sketch. test_controllers.py has all that it shares with the others."""

import os
import re
import select
import sys
import threading
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from cubebot.cube import MOVES, State
from cubebot.firmware import toolchain
from cubebot.firmware.emulator import EMULATOR_PACKAGES, Emulator, can_emulate
from cubebot.robot import CannotConnect, Profile, Robot, RobotFault, preset, translate
from cubebot.robot.controllers.native.protocol import frame
from cubebot.robot.controllers.native.wiring import Wiring
from cubebot.robot.journal import unfinished
from cubebot.robot.planner import plan
from cubebot.robot.profile import with_usual_wiring
from cubebot.robot.simulator import Bench, stand_ins
from cubebot.robot.simulator.stand_ins.serial_port import StandInSerial
from cubebot.support import InputError

CUBE = State.from_scramble("R L' U2 D F B2")


def text(**settings):
    return Profile(rig="six-motor", controller="text", wiring=preset("six-motor").wiring.bare().model_dump() | settings)


class SketchOnAPty(threading.Thread):
    """Turns a cube of its own for each line, and notes the baud rate at which it came."""

    def __init__(self, cube):
        import tty

        super().__init__(daemon=True)
        self.near, self.far = os.openpty()
        tty.setraw(self.far)
        self.port, self.cube, self.heard, self.speeds = os.ttyname(self.far), cube, b"", set()
        self.on_move, self.running = lambda count: None, True
        self.start()

    def run(self):
        import termios

        made = 0
        while self.running:
            if select.select([self.near], [], [], 0.01)[0]:
                self.heard += os.read(self.near, 100)
                self.speeds.add(termios.tcgetattr(self.far)[5])
            for line in self.heard.split(b"\n")[made:-1]:
                made, self.cube = made + 1, self.cube.apply(line.decode())
                self.on_move(made)
                os.write(self.near, b"turning, not Fertig yet\r\nFertig\r\n")

    def close(self):
        self.running = False
        self.join()
        os.close(self.near)
        os.close(self.far)


@pytest.mark.skipif(sys.platform != "linux", reason="needs ptys")
def test_flags_are_enough_and_resume_remembers_them(cubebot):
    import signal
    import termios

    with closing(SketchOnAPty(CUBE)) as sketch:
        sketch.on_move = lambda count: count == 2 and os.kill(os.getpid(), signal.SIGINT)
        flags = "--controller", "text", "--port", sketch.port, "--baud", 57600, "--ack", "fertig"
        first = cubebot("run", "--state", CUBE, *flags, "--json", typed="y\n")
        assert (first.code, first.json["actions_done"], first.json["actions_sent"]) == (130, 2, 2)
        assert ("wiring" in first.err, "Is the cube loaded" in first.err) == (False, True)
        second = cubebot("run", "--resume", "--port", sketch.port, "--yes")
    assert (second.code, "moves done, not checked" in second.out, sketch.cube.is_solved) == (0, True, True)
    assert re.fullmatch(rb"([URFDLB][2']?\n){6}", sketch.heard)
    assert sketch.speeds == {termios.B57600}


def test_the_manuals_sketch_solves_a_cube_under_simavr(need, tmp_path, monkeypatch):
    need(can_emulate(), EMULATOR_PACKAGES)
    manual = (Path(__file__).parents[2] / "docs/controllers.md").read_text(encoding="utf-8")
    [source] = re.findall(r"```cpp\n(.*?)```", manual, re.DOTALL)
    assert len(source.splitlines()) == 10
    (folder := tmp_path / "source/moves").mkdir(parents=True)
    (folder / "moves.ino").write_text(source)
    monkeypatch.setattr(toolchain, "SKETCH", folder)
    program, _ = toolchain.compile_sketch("uno", tmp_path)

    cube = State.random(Random(1))
    bench = Bench(Profile(rig="six-motor", wiring=Wiring.usual(preset("six-motor").wiring, "uno")), cube)
    monkeypatch.setattr(StandInSerial, "_new_board", lambda _: Emulator("uno", bench, program))
    profile = with_usual_wiring("six-motor", "text")
    with Robot("sim://", profile, bench=bench) as robot:
        robot.run(plan(cube, profile, time=0, may_build=False), ask=str)
        assert robot.state.is_solved


@pytest.fixture
def scripted(monkeypatch):
    """Puts a sketch on sim:// that says `at_boot`, and then `reply(line)` to each. Returns the lines that it gets."""
    heard = []

    def install(reply, at_boot=b""):
        class Scripted(stand_ins.Device):
            def tasks(self):
                return [self.main()]

            def main(self):
                self.say(at_boot)
                while True:
                    heard.append((yield from self.read_line()))
                    self.say(reply(heard[-1]))

        monkeypatch.setattr(stand_ins, "Sketch", Scripted)
        return heard

    return install


def make(moves, profile):
    with Robot("sim://", profile) as robot:
        robot.run(translate(moves, profile), ask=str)
    return robot


@pytest.mark.parametrize(
    ("ack", "reply"),
    [
        ("done", b"Done\r"),
        ("done", b"> \r\n  done  \n> "),
        ("* done in *", b"R done in 310 ms\n"),
        ("[ok]", "90\N{DEGREE SIGN}\n[OK]\n".encode("latin-1")),
        ("termin\xe9", "termin\xe9\n".encode()),
    ],
)
def test_an_ack_as_sketches_really_print_it(scripted, ack, reply):
    heard = scripted(lambda _: reply, at_boot=b"\xff\x00set-up\r\n")
    make("R L' U2", text(ack=ack))
    assert sorted(heard) == ["L'", "R", "U2"]


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [
        (b"not done\n", "timeout", "last that it said was 'not done'"),
        (b"done!\n", "timeout", "'done!'"),
        (b"", "timeout", "said nothing"),
        (b"\xf8\x80\xfe", "timeout", "9600 baud"),
        (b"done\ndone\n", "garbled", "more often"),
        (b"ERR stall\ndone\n", "refused", "ERR stall"),
    ],
)
def test_what_is_no_ack_is_not_counted_and_the_move_is_not_sent_again(scripted, reply, cause, words):
    heard = scripted(lambda line: reply if line == "F" else b"done\n")
    with pytest.raises(RobotFault, match=words) as fault:
        make("R F D", text(errors=["err *"], timeout=2))
    assert (fault.value.cause, fault.value.done, fault.value.begun, heard) == (cause, 1, 2, ["R", "F"])


def test_an_ack_at_boot_is_not_taken_for_a_move_and_is_warned_of(scripted):
    scripted(lambda _: b"", at_boot=b"done\n")
    with Robot("sim://", text(timeout=1)) as robot, pytest.raises(RobotFault, match="Actions done: 0 of 1"):
        assert "a restart can pass for a finished move" in " ".join(robot.controller.caveats())
        robot.run(translate("R", robot.profile), ask=str)


def test_a_sketch_that_keeps_saying_its_ack_or_never_greets_is_sent_nothing(scripted):
    heard = scripted(lambda _: b"done\n", at_boot=b"done\n" * 3)
    with pytest.raises(CannotConnect, match="more often"):
        make("R", text())
    with pytest.raises(CannotConnect, match='did not greet with "ready"'):
        make("R", text(greeting="ready"))
    assert heard == []


def test_hold_and_release_come_once_around_the_moves(scripted):
    heard = scripted(lambda _: b"done\n")
    make("R F'", text(hold="on\nslow", release="off", suffixes=("1", "2", "3"), lines={"R": "right"}))
    assert heard == ["on", "slow", "right", "F3", "off"]


def test_the_stock_cubotino_gets_its_own_commands(recipe):
    assert recipe("cubotino-stock").wiring.whole_solution(translate("R U'", text()).actions) == "<R1U3(2f)>[start]"


@pytest.mark.parametrize("name", ["marlin", "cubotino-stock", "blind", "actions"])
def test_each_recipe_makes_every_move(recipe, name):
    robot = make(" ".join(map(str, Random(0).sample(MOVES, len(MOVES)))), recipe(name))
    assert robot.state.is_solved


@pytest.mark.parametrize("line", ["G91\n", "M211 S0\n"])
def test_marlins_stand_in_needs_what_the_recipe_sends(recipe, line):
    profile = recipe("marlin", line, "")
    assert not make("R' F R' F", profile).state.is_solved


def test_moves_that_were_only_sent_leave_every_cube_on_the_way_a_candidate():
    profile = text(ack="none")
    planned = translate("R F D B", profile)
    with Robot("sim://?unplug=3", profile) as robot, pytest.raises(RobotFault, match="Actions done: 0 of 4"):
        robot.run(planned, ask=str)
    assert unfinished(robot.journal).candidates == list(planned.states[:4])


def test_a_run_that_was_only_sent_says_so(cubebot, monkeypatch):
    monkeypatch.setattr("cubebot.robot.simulator.hands.Hands.sees", lambda _: None)
    result = cubebot("run", "--moves", "R U", "--controller", "text", "--ack", "None", "--port", "sim://")
    assert (result.code, "moves sent, not checked" in result.out, "done" in result.out) == (0, True, False)


def test_each_controller_tells_when_the_board_is_for_the_other(cubebot, recipe, tmp_path, scripted):
    recipe("blind")
    ours = cubebot("run", "--moves", "R", "--port", f"sim://?rig={tmp_path / 'blind.toml'}")
    assert (ours.code, "--controller text" in ours.err) == (4, True)
    scripted(lambda _: b"", at_boot=frame("cubebot 1 uno 6 8 4 20000"))
    with pytest.raises(CannotConnect, match="--controller cubebot"):
        make("R", text())


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("actions", 'flip = "F"\n', "", 'no line for the action "flip"'),
        ("blind", '"U\'" =', "U3 =", "lines.U3 is no move"),
        ("blind", "{moves}", "{move}", "solution: {move} means nothing here"),
        ("blind", 'ack = "none"', 'ack = ""', "ack must be"),
        ("blind", '"i"]', '"2"]', "three different"),
        ("marlin", "X{degrees}", "X90", "steppers.R.line: it must have {degrees}"),
    ],
)
def test_a_mistake_in_a_profile_is_named(recipe, name, old, new, words):
    with pytest.raises(InputError, match=re.escape(words)):
        recipe(name, old, new)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--baud", 9600], "add --controller text"),
        (["--controller", "text", "--baud", 0], "--baud: "),
        (["--controller", "text", "--ack", " "], "--ack must be"),
        (["--controller", "text", "--rig", "flipper"], "use the rig six-motor"),
    ],
)
def test_a_mistake_in_the_flags_is_named(cubebot, flags, words):
    result = cubebot("run", "--moves", "R", "--port", "sim://", *flags)
    assert (result.code, words in " ".join(result.err.split())) == (2, True)


@pytest.mark.parametrize("rig", ["turntable", "two-gripper"])
@pytest.mark.parametrize("by", ["action", "motor"])
def test_any_rig_can_be_driven_by_its_actions_or_its_motors(rig, by):
    built = preset(rig)
    wiring, mechanics = built.wiring.bare().model_dump(), built.mechanics
    if by == "action":
        steps = [step.action for _, steps in built.poses() for step in steps]
        wiring["lines"] = {each.name: f"do {each}" for each in (*mechanics.start, *mechanics.release, *steps)}
    else:
        for kind, field in ("steppers", "{degrees}"), ("servos", "{pulse}"):
            for name, motor in wiring[kind].items():
                motor["line"] = f"{name} {field}"
    assert make("R U' F2", Profile(rig=built.rig, controller="text", wiring=wiring)).state.is_solved
