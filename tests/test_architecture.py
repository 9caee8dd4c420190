import ast
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "support": "",
    "cube": "",
    "solver": "cube",
    "vision": "cube",
    "firmware": "",
    "robot": "cube solver firmware",
    "calibration": "cube vision robot",
    "app": "cube solver vision robot firmware calibration",
}


def folders_imported_by(path):
    package = ["cubebot", *path.relative_to(ROOT).parent.parts]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            start = (package[: len(package) + 1 - level] if level else []) + (module.split(".") if module else [])
            for alias in node.names:
                top, folder, *_ = [*start, *alias.name.split("."), ""]
                if top == "cubebot":
                    yield folder


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_below_it(folder):
    imported = {each for path in (ROOT / folder).rglob("*.py") for each in folders_imported_by(path)}
    assert {folder, "support"} <= imported <= {folder, "support", *MAY_IMPORT[folder].split()}


@pytest.mark.parametrize(
    ("arguments", "loaded"),
    [(["--help"], []), (["solve", "--scramble", "R U"], ["numba"])],
    ids=["help", "solve"],
)
def test_a_command_loads_only_the_heavy_libraries_that_it_needs(arguments, loaded):
    program = (
        f"import sys; from cubebot.app import main; assert main({arguments}) == 0;"
        "print([name for name in ('numba', 'cv2') if name in sys.modules])"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == str(loaded)


def test_main_py_is_the_command():
    result = subprocess.run([sys.executable, ROOT / "main.py", "--version"], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, f"cubebot {version('cubebot')}\n")
