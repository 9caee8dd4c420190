import io
import json
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every command that the tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("CUBEBOT_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "photos").is_dir():
        pytest.skip("real photos and states are not part of the project: point CUBEBOT_SHARED at them")
    return folder


@pytest.fixture(scope="session")
def need():
    """Skip where a tool is missing, except in CI, which installs them all."""

    def check(present, packages):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs: apt-get install {packages}")

    return check


@pytest.fixture(autouse=True)
def own_config_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEBOT_CONFIG", str(tmp_path / "config"))


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Typed(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def cubebot(capsys, monkeypatch):
    """Run the command in this process. `input` is piped to it; `typed` is a person's answers at a terminal."""
    from cubebot.app import main

    def run(*arguments, input=None, typed=None):
        data = typed or input or ""
        stream = io.BytesIO(data if isinstance(data, bytes) else data.encode())
        monkeypatch.setattr(sys, "stdin", (io.TextIOWrapper if typed is None else Typed)(stream))
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run
