"""What a release has offered is offered for good. Lines may be added to released.txt, and never taken out."""

import inspect
from importlib import import_module
from pathlib import Path

from typer.main import get_command

from cubebot.app.cli import cli
from cubebot.app.page.guard import Access
from cubebot.app.page.routes import application
from cubebot.app.page.startup import Startup

PACKAGES = "cube solver solver.compat solver.puzzles vision vision.live vision.rendered robot robot.simulator"
PACKAGES += " calibration support vision.following"


def commands(command, name):
    yield name
    yield from (f"{name} {flag}" for each in command.params for flag in each.opts if flag.startswith("--"))
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {word}")


def python_names(thing, name):
    yield name
    if inspect.isclass(thing):
        ours = [vars(base) for base in thing.__mro__ if base.__module__.startswith("cubebot.")]
        for member in {member for base in ours for member in (*base, *base.get("__annotations__", ()))}:
            if not member.startswith("_"):
                yield from python_names(getattr(thing, member, None), f"{name}.{member}")
        thing = vars(thing).get("__init__")
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        arguments = inspect.signature(thing).parameters
        yield from (f"{name} {each}=" for each in arguments if each != "self" and not each.startswith("_"))


def offered():
    yield from commands(get_command(cli), "cubebot")
    page = application(Access.to("localhost"), Startup("six-motor", "sim://", "0", None))
    yield from (route.path for route in page.routes)
    for package in (import_module(f"cubebot.{name}") for name in PACKAGES.split()):
        for name in package.__all__:
            yield from python_names(getattr(package, name), f"{package.__name__}.{name}")


def test_all_that_was_released_is_still_offered():
    released = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
    assert len(released) > 400
    assert set(released) - set(offered()) == set()
