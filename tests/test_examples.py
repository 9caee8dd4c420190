"""The programs in examples/ run, and do what they say."""

import json
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import cv2
import pytest

from cubebot.cube import State
from cubebot.vision import render_faces

EXAMPLES = Path(__file__).parents[1] / "examples"
CUBE = State.from_scramble("R U2 F' D L2 B")


@pytest.fixture
def scan_to_robot(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["scan_to_robot.py", *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / "scan_to_robot.py"), run_name="__main__")

    return run


@pytest.fixture
def photos(tmp_path):
    for face, picture in zip("URFDLB", render_faces(CUBE, seed=2, style="black"), strict=True):
        cv2.imwrite(str(tmp_path / f"{face}.jpg"), picture)
    return tmp_path


def test_the_script_needs_neither_photos_nor_a_robot(scan_to_robot, capsys):
    scan_to_robot()
    assert capsys.readouterr().out.endswith("The simulated cube is solved.\n")


def test_the_script_asks_before_a_real_robot_moves(scan_to_robot, photos, real_robot, monkeypatch):
    robot, asked = real_robot(CUBE), []
    monkeypatch.setattr("builtins.input", asked.append)
    scan_to_robot(photos, "--rig", robot.rig, "--port", robot.port)
    assert robot.cube().is_solved
    assert any("white up and green towards the F motor" in each for each in asked)


def test_the_script_stops_at_an_unfinished_scan(scan_to_robot, photos, capsys):
    for face in "UF":
        (photos / f"{face}.jpg").unlink()
    with pytest.raises(SystemExit, match="white"):
        scan_to_robot(photos)
    assert capsys.readouterr().out == ""


def test_the_ci_test_passes_outside_the_project(tmp_path):
    (tmp_path / "test_my_robot.py").write_bytes((EXAMPLES / "test_my_robot.py").read_bytes())
    result = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "7 passed" in result.stdout and result.returncode == 0, result.stdout


def test_the_notebook_runs_and_its_plot_bears_out_its_text(need, monkeypatch):
    need(find_spec("matplotlib"), "matplotlib", "pip install")
    from matplotlib import pyplot

    def show():
        plots.append({line.get_label(): line.get_ydata() for line in pyplot.gca().lines})
        pyplot.close()

    plots, names = [], {}
    pyplot.switch_backend("agg")
    monkeypatch.setattr(pyplot, "show", show)
    for cell in json.loads((EXAMPLES / "compare_searches.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    puzzle, cube = plots
    assert all(5 * puzzle[name][-1] < puzzle["breadth_first"][-1] for name in ("bidirectional", "a_star", "ida_star"))
    assert {"phase 1", "phase 2"} <= set(cube)
