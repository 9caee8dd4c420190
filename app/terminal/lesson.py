"""The beginner's method in a terminal, as a whole lesson to read."""

from ...solver.beginner import Lesson
from ...solver.beginner.lesson import Stage
from ...support import InputError
from ..options import BEGINNER
from . import messages, show_net, tell

_KEY = (
    "U, D, R, L, F and B are the top, bottom, right, left, front and back faces, as you hold the cube at that step.\n"
    "A letter alone is a quarter turn clockwise, as if you looked straight at that face. With ' it is anticlockwise, "
    "and with 2 it is half a turn."
)


def refuse_with_beginner(**flags: object) -> None:
    """The flags that belong to the search, each with its value if it was given."""
    if given := [f"--{name.replace('_', '-')}" for name, value in flags.items() if value is not None]:
        raise InputError(
            f"--method {BEGINNER} follows fixed rules to the solved cube, and makes no search. "
            f"Leave out {' and '.join(given)}, or leave out --method."
        )


def stage_fields(lesson: Lesson) -> dict[str, object]:
    """All moves are of the cube as it was given."""
    stages = [{"name": stage.name, "goal": stage.goal, "moves": str(stage.moves)} for stage in lesson.stages]
    return {"stages": stages}


def show_lesson(lesson: Lesson) -> None:
    if messages.is_terminal:
        show_net(lesson.scheme.as_seen(lesson.state))
    if lesson.moves:
        tell(_KEY)
        _tell_stages(lesson)
        tell(f"\nThat is {len(lesson)} turns. Here they are for a program, with the cube held as it was given:")
    else:
        tell("No moves are needed.")
    print(lesson, flush=True)


def tell_stage(stages: tuple[Stage, ...], number: int) -> None:
    tell(f"\nStage {number + 1} of {len(stages)}: {stages[number].name}", "bold")
    tell(stages[number].goal if stages[number].steps else "This is done already.")


def _tell_stages(lesson: Lesson) -> None:
    hold = None
    for number, stage in enumerate(lesson.stages):
        tell_stage(lesson.stages, number)
        for count, step in enumerate(stage.steps, 1):
            tell(f"{count:3}. {'' if step.hold == hold else step.hold.words + ' '}{step.words}")
            tell(f"       {step.recipe}", "bold")
            hold = step.hold
