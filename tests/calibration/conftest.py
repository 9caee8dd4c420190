import io
import re
import sys

import pytest

from cubebot.robot import Profile, preset, translate
from cubebot.robot.simulator import Bench
from cubebot.solver import solve


@pytest.fixture
def benches(monkeypatch):
    """Every simulated rig that a command builds, for a test to look at as a person would."""
    built, build = [], Bench.__init__

    def noted(self, *arguments, **keywords):
        build(self, *arguments, **keywords)
        built.append(self)

    monkeypatch.setattr(Bench, "__init__", noted)
    return built


@pytest.fixture
def quick_plans(monkeypatch):
    """Plans from the plain solver. The search in a rig's own time would build a table for each new set of timings."""

    def plan(state, profile, *, target, time, stance=None):
        return translate(solve(state, target=target).moves, profile, state, stance=stance)

    for module in "job", "closed_loop":
        monkeypatch.setattr(f"cubebot.app.job.{module}.plan", plan)


@pytest.fixture
def changed():
    """A preset, with `{"steppers.U.reversed": True}` and the like."""

    def make(rig, changes):
        values = preset(rig).wiring.model_dump()
        for key, value in changes.items():
            *tables, last = key.split(".")
            table = values
            for name in tables:
                table = table[name]
            table[last] = value
        return Profile(rig=rig, wiring=values)

    return make


class Screen(io.TextIOBase):
    """A terminal with somebody at it: `answer(question, options)` gives a yes or no, or an option's text."""

    def __init__(self, capsys, answer):
        self._capsys, self._answer, self.shown = capsys, answer, ""

    def isatty(self):
        return True

    def new(self):
        text = self._capsys.readouterr().err
        self.shown += text
        return text

    def readline(self):
        text = self.new()
        options = re.findall(r"^  \d+  (.*)$", text, re.MULTILINE)
        answer = self._answer(text.splitlines()[-1], options)
        return f"{options.index(answer) + 1 if options else 'ny'[answer]}\n"


@pytest.fixture
def converse(capsys, monkeypatch):
    """Run a command through its real prompts. Returns its exit status, and all that it showed."""
    from cubebot.app import main

    def run(*arguments, answer, press=None):
        screen = Screen(capsys, answer)
        monkeypatch.setattr(sys, "stdin", screen)
        monkeypatch.setattr("typer.getchar", lambda: press(screen.new().rpartition("\r")[2]))
        code = main([str(argument) for argument in arguments])
        screen.new()
        return code, screen.shown

    return run
