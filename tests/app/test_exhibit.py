"""`cubebot exhibit`, judged by the cube in the simulated rig and by the file that it keeps."""

import csv
import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from datetime import date
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from cubebot.app.exhibition import rounds, waiting
from cubebot.app.exhibition.records import COLUMNS, Records, Tally
from cubebot.app.exhibition.rounds import Exhibition, Settings
from cubebot.app.job.job import Job
from cubebot.app.job.outcome import Outcome
from cubebot.app.setup import Setup
from cubebot.app.terminal.exhibition import TerminalExhibition
from cubebot.app.terminal.operator import TerminalOperator
from cubebot.calibration import save_profile
from cubebot.cube import Moves, State
from cubebot.robot import RobotFault, preset
from cubebot.robot.operator import LoadCube
from cubebot.robot.simulator.hands import Hands
from cubebot.support import InputError, config_folder

pytestmark = pytest.mark.slow

COMMAND = sys.executable, "-c", "import sys, cubebot.app; sys.exit(cubebot.app.main())"
CUBE = State.random(4)


def rows(path=None):
    with (path or config_folder() / "exhibition.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def exhibit(cubebot, *flags, port="sim://", count=2):
    result = cubebot("exhibit", "--port", port, "--rounds", count, "--seed", 1, "--json", *flags)
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()], result.err


@pytest.mark.parametrize("flags", [(), ("--camera", "sim", "--camera", "sim")])
def test_each_round_is_printed_as_a_run_is_and_kept(cubebot, flags):
    printed, said = exhibit(cubebot, *flags)
    assert printed[0].keys() == cubebot("run", "--port", "sim://", "--state", CUBE, "--json").json.keys()
    assert [each["solved"] for each in printed] == [True, True] and printed[0]["state"] != printed[1]["state"]
    for shown, kept in zip(printed, rows(), strict=True):
        assert State(kept["state"]).apply(kept["moves"]).is_solved
        assert float(kept["total_seconds"]) == pytest.approx(shown["total_seconds"], abs=0.001)
    best = min(float(kept["total_seconds"]) for kept in rows())
    assert f"Today: 2 solved, the best in {best:.2f} s." in said
    assert "Today: 3 solved" in exhibit(cubebot, count=1)[1]


@pytest.fixture
def left_in(monkeypatch):
    """The simulator's hands load the cube once, and then leave it alone as visitors would."""
    monkeypatch.setattr(
        Hands, "request", lambda hands, request: isinstance(request, LoadCube) and hands._bench.put_in()
    )


def test_a_flipper_with_a_camera_goes_on_with_the_cube_left_in(cubebot, left_in):
    assert [each["solved"] for each in exhibit(cubebot, "--rig", "flipper", "--camera", "sim")[0]] == [True, True]


@pytest.mark.parametrize("mishap", ["unplug", "reset", "slip"])
def test_it_goes_on_after_a_fault_and_keeps_only_true_solves(cubebot, mishap):
    printed, _ = exhibit(cubebot, "--camera", "sim", "--camera", "sim", port=f"sim://?{mishap}=5")
    assert [each["solved"] for each in printed] == ([True, True] if mishap == "slip" else [None, True])
    assert printed[0].get("cause") == {"unplug": "unplugged", "reset": "reset", "slip": None}[mishap]
    assert [each["state"] for each in rows()] == [each["state"] for each in printed if each["solved"]]


class Visitors(TerminalExhibition):
    """`script` is a generator, which is sent each notice's title whenever the exhibition waits, and yields a press."""

    def __init__(self, script, camera=("sim", "sim"), port="sim://", rig="six-motor", **settings):
        super().__init__(json=False)
        self.has_start_button, self.titles, self.setup = True, [], Setup(rig, port, camera)
        self._patience = iter([True] * 100)  # waits after the script has ended
        self.bench, self._script = self.setup.port.bench, script(self)
        self.exhibition = Exhibition(Job(), self.setup, TerminalOperator(), self, Settings(**{"wait": 1e6} | settings))

    def announce(self, notice, tally):
        self.titles.append(notice.title)

    def turning(self):
        self.titles.append("turning")

    def start_pressed(self, seconds):
        assert not self.bench.powered & set(self.setup.profile.wiring.steppers)
        if seconds and (is_pressed := next(self._script, None)) is None:
            time.sleep(seconds)
            assert next(self._patience, False), str(self.titles)
        return bool(seconds and is_pressed)

    def put_in(self, cube):
        self.bench.mechanism.unload()
        self.bench.cube = cube
        self.bench.put_in()


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(waiting, "_STILL", 0)
    monkeypatch.setattr(rounds, "WARNING", 0.5)


def test_nothing_moves_until_a_press_and_then_a_new_cube_is_enough(brief):
    def script(visitors):
        yield from [False] * 5
        assert "turning" not in visitors.titles
        yield True
        yield from [False] * 3
        assert visitors.titles.count("turning") == 1 and "Hands clear!" not in visitors.titles
        visitors.put_in(CUBE)

    visitors = Visitors(script)
    visitors.exhibition.hold(2)
    assert rows()[1]["state"] == str(CUBE) and visitors.bench.state.is_solved
    assert visitors.titles[-3:-1] == ["Hands clear!", "turning"]


def test_it_does_not_move_by_itself_while_a_visitor_has_the_cube(brief):
    def script(visitors):
        yield True
        visitors.bench.take_out()
        yield from [False] * 3
        time.sleep(1)  # longer than the wait and the warning
        yield from [False] * 3
        assert visitors.titles.count("turning") == 1
        visitors.put_in(CUBE)

    Visitors(script, wait=0.3).exhibition.hold(2)
    assert rows()[1]["state"] == str(CUBE)


def test_with_nobody_there_it_warns_before_it_scrambles_and_before_it_solves(brief):
    visitors = Visitors(lambda _: iter(()), camera=None, wait=0, yes=True)
    visitors.exhibition.hold(1)
    assert [title for title in visitors.titles if title in ("Hands clear!", "turning")] == [
        "Hands clear!",
        "turning",
    ] * 2


def test_grippers_have_the_cube_loaded_for_each_run():
    visitors = Visitors(lambda _: iter([True] * 2), camera=None, rig="two-gripper", wait=0)
    visitors.exhibition.hold(1)
    assert visitors.titles[:4] == ["Ready", "turning", "Scrambled", "turning"] and visitors.bench.state.is_solved


def with_a_button(pin):
    profile = preset("six-motor")
    save_profile("mine", profile.model_copy(update={"wiring": profile.wiring.model_copy(update={pin: "A5"})}))
    return "mine"


def test_the_button_on_the_board_starts_a_round():
    def script(visitors):
        visitors.bench.press_start()
        yield False

    visitors = Visitors(script, camera=None, rig=with_a_button("start_pin"), yes=True)
    visitors.exhibition.hold(1)
    assert len(rows()) == 1


def test_a_twisted_corner_is_no_record_and_the_next_cube_is_solved(left_in):
    def script(visitors):
        letters = list(CUBE.facelets)
        letters[8], letters[9], letters[20] = letters[9], letters[20], letters[8]
        visitors.put_in(State._trusted("".join(letters)))
        yield from [False, True, False]
        assert visitors.titles[-1] == "This cube cannot be solved"
        yield False
        visitors.put_in(CUBE)
        yield from [False, True]

    Visitors(script, yes=True).exhibition.hold(2)
    assert [each["state"] for each in rows()] == [str(CUBE)]


def test_after_the_stop_button_only_a_press_moves_it_again(brief):
    def script(visitors):
        yield True
        yield from [False] * 30
        assert visitors.titles[-1] == "Stopped"
        visitors.exhibition.session.stop()

    visitors = Visitors(script, port="sim://?button=3", rig=with_a_button("stop_pin"), wait=0)
    with pytest.raises(RobotFault, match="stopped"):
        visitors.exhibition.hold()
    assert rows() == []


def test_a_real_robot_with_nobody_to_press_start_does_not_move(cubebot, real_robot):
    robot = real_robot(State.solved())
    result = cubebot("exhibit", "--rig", robot.rig, "--port", robot.port)
    assert result.code and "add --yes" in result.err and robot.cube().is_solved


def solve_in(seconds, cube=CUBE):
    return Outcome(cube, Moves("R U " * 10), elapsed_seconds=seconds, total_seconds=seconds, solved=True)


def test_the_best_is_of_today_and_of_well_scrambled_cubes(tmp_path):
    path = tmp_path / "solves.csv"
    path.write_text(
        f"\ufeff{','.join(COLUMNS)}\n2001-01-01,10:00:00,0.1,0.1,yes,yes,0,{CUBE},R\n{date.today()},10:00:0"
    )
    records = Records(path)
    for outcome in (solve_in(2), solve_in(0.2, State.from_scramble("R U")), solve_in(1.5)):
        records.add(outcome)
    assert records.today == Records(path).today == Tally(3, 1.5)


@pytest.mark.parametrize("change", [(",", ";"), (str(date.today()), "12/29/2026"), ("date,", "day,")])
def test_a_file_that_a_spreadsheet_has_changed_is_left_alone(tmp_path, change):
    path = tmp_path / "solves.csv"
    Records(path).add(solve_in(2))
    path.write_text(changed := path.read_text().replace(*change))
    with pytest.raises(InputError, match="Rename it, or name another file"):
        Records(path)
    assert path.read_text() == changed


def test_a_solve_that_cannot_be_written_is_written_with_the_next(tmp_path):
    records = Records(path := tmp_path / "solves.csv")
    records.path = tmp_path  # which cannot be opened
    with pytest.raises(OSError):
        records.add(solve_in(2))
    records.path = path
    records.add(solve_in(3))
    assert [each["total_seconds"] for each in rows(path)] == ["2", "3"]


@pytest.mark.skipif(sys.platform != "linux", reason="it is a recipe for systemd")
def test_the_recipe_for_a_pi_keeps_its_link_and_its_secret(tmp_path, need):
    need(shutil.which("systemd-analyze"), "systemd")
    page = (Path(__file__).parents[2] / "docs/exhibition.md").read_text(encoding="utf-8")
    (unit,) = re.findall(r"```ini\n(.*?)```", page, re.DOTALL)
    program, *flags = shlex.split(re.findall("ExecStart=(.*)", unit)[0])
    (tmp_path / "cubebot.service").write_text(unit.replace(program, sys.executable))
    verdict = subprocess.run(
        ["systemd-analyze", "verify", tmp_path / "cubebot.service"], capture_output=True, text=True
    )
    assert "cubebot.service" not in verdict.stderr and not verdict.returncode

    tokens = []
    for _ in range(2):
        line = [*COMMAND, *flags, "--rig", "six-motor", "--port", "sim://", "--listen-port", "0"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = urlsplit(server.stdout.readline().strip())
                tokens.append(link.query)
                for query, status in ((tokens[0], 200), ("", 403)):
                    connection = HTTPConnection("127.0.0.1", link.port, timeout=120)
                    connection.request("POST", f"/api/run/press?{query}")
                    assert connection.getresponse().status == status
                    connection.close()
            finally:
                server.send_signal(signal.SIGTERM)
    assert tokens[0] == tokens[1] and (config_folder() / "exhibition-token").stat().st_mode & 0o077 == 0
