"""With no robot: the moves one at a time, in notation and in words, and the way back after a slip."""

from ...cube import State
from ...robot.controllers.native.finding import no_board
from ...solver.beginner import Lesson, teach
from ...support import PersonNeeded
from ..guide.guide import Guide
from ..job.cube_now import CubeNow
from ..job.holding import held_as
from ..job.job import Job
from ..job.outcome import Outcome
from . import confirm, has_person, press, print_json, show_net, tell
from .lesson import stage_fields, tell_stage
from .loading import show_loading
from .lost import Rescue
from .wording import worded

_KEYS = "Enter or Space for the next, b to go back, s to see the cube, l if you are lost:"
_LAST_KEYS = "That is the last. Enter or Space if it came out right, b to go back, l if you are lost:"
_INDENT = " " * 13


def solve_by_hand(
    job: Job, target: State | None, time: float | None, json: bool, *, wanted_robot: bool, teaches: bool, rescue: Rescue
) -> None:
    """Where a robot was wanted and no person can stand in for it, the moves are still given, but the run fails."""

    def lesson() -> Lesson:
        state, scheme = job.state, job.cube.scheme
        return teach(state, scheme) if teaches else Lesson.of_moves(state, scheme, job.solution(target, time))

    if wanted_robot and has_person():
        tell(f"{worded(no_board())}\nMeanwhile, here are the moves to make by hand.", "yellow")
    first = lesson()
    guide = Guide.of(first)
    if guide.turns and not teaches:
        show_loading(guide.state, guide.scheme)
    while (made := _lead(guide)) is not None:
        if found := rescue.find(guide, made):
            guide, job.cube = found, CubeNow.of(found.state, found.scheme)
            continue
        if not confirm("I cannot tell which cube you have. Scan it with the camera?"):
            raise PersonNeeded("The cube is not known. To go on, scan it or type it in, and run this again.")
        job.cube = CubeNow.of(*held_as(*rescue.scan(), guide.scheme))
        guide = Guide.of(lesson())
    if json:
        print_json(Outcome(first.state, first.moves).fields() | (stage_fields(first) if teaches else {}))
    else:
        print(first.moves)
    if wanted_robot and not has_person():
        raise no_board()


def _lead(guide: Guide) -> int | None:
    """To the end, or until the person is lost: then it returns the number of turns that are behind them."""
    if not guide.turns:
        tell("No moves are needed.")
    made, went_on = 0, True
    while made < len(guide.turns):
        _tell_turn(guide, made, went_on)
        key = _next_key(_LAST_KEYS if made + 1 == len(guide.turns) else _KEYS)
        if key == "l":
            return made
        if key == "s":
            tell("Before this move, as you hold it:")
            show_net(guide.hold(made).colours(guide.states[made]))
        went_on = not key
        made = max(0, made + {"": 1, "b": -1, "s": 0}[key])
    return None


def _next_key(prompt: str) -> str:
    """Nothing for Enter or Space. A stray key must not skip a turn."""
    while has_person() and (key := press(_INDENT + prompt)):
        if key in ("b", "s", "l"):
            return key
    return ""


def _tell_turn(guide: Guide, made: int, went_on: bool) -> None:
    turn = guide.turns[made]
    if went_on and guide.begins_stage(made) and guide.stages[turn.stage].name:
        tell_stage(guide.stages, turn.stage)
    if guide.begins_step(made) and turn.step.words:
        tell(f"\n{turn.step.words}\n  {turn.step.recipe}")
    if guide.begins_step(made) and turn.mends:
        tell(f"\nThis takes the slip back: {turn.step.sequence}")
    elif made and guide.turns[made - 1].mends and not turn.mends:
        tell("You are back on the way.", "green")
    if guide.changes_hold(made) or (not went_on and not turn.hold.corner):
        tell(turn.hold.words, "bold")
    centre = f" ({turn.centre} centre)" if turn.centre else ""
    count = f"{made + 1}/{len(guide.turns)}"
    tell(f"{count:>7}  {turn.held!s:3} {turn.held.in_words}{centre}.\n{_INDENT}{guide.which_way(made)}")
