"""The manual's examples run, its commands exist, and its links lead somewhere."""

import re
import runpy
import shlex
from pathlib import Path
from random import Random

import cv2
import pytest
from typer.main import get_command

from cubebot.app.cli import cli
from cubebot.cube import State
from cubebot.vision.rendered import render_faces

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def examples_in(text):
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def all_examples():
    """By page: today's, and those of the released manual where they differ."""
    found = {name: examples_in(page.read_text(encoding="utf-8")) for name, page in PAGES.items()}
    for page in (ROOT / "tests/released_examples.txt").read_text(encoding="utf-8").split("\n=== ")[1:]:
        if examples_in(page) not in found.values():
            found[f"released {page.split()[0]}"] = examples_in(page)
    return {name: examples for name, examples in found.items() if examples}


EXAMPLES = all_examples()


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos").mkdir()
    for face, picture in zip("URFDLB", render_faces(State.random(Random(3)), seed=2, style="black"), strict=True):
        cv2.imwrite(f"photos/{face}.jpg", picture)
    names = {"__name__": "example"}
    for example in EXAMPLES[name]:
        exec(compile(example, name, "exec"), names)


@pytest.mark.parametrize("name", PAGES)
def test_the_commands_and_their_flags_exist(name):
    text = PAGES[name].read_text(encoding="utf-8")
    for line in re.findall(r"^(?:\$ |    )?cubebot ([a-z].*)", text, re.MULTILINE) + re.findall(
        "`cubebot ([a-z-].*?)`", text
    ):
        command, words = get_command(cli), shlex.split(line.removesuffix("\\"), comments=True)
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        flags = {"--help"} | {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line


@pytest.mark.parametrize("name", PAGES)
def test_the_links_lead_somewhere(name):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[name].read_text(encoding="utf-8")):
        target = PAGES[name].parent / (path or name)
        assert target.exists()
        assert not heading or heading in anchors_in(target), f"{path}#{heading}"


@pytest.mark.parametrize("name", sorted({*re.findall(r"benchmarks/\w+\.py", PAGES["figures.md"].read_text("utf-8"))}))
def test_the_benchmarks_behind_the_figures_load_and_say_how_to_run_them(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    assert name in runpy.run_path(str(ROOT / name))["__doc__"]
