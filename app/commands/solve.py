"""`cubebot solve`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Annotated

import typer

from ...cube import STANDARD_SCHEME, GivenCube, State
from ...cube.links import player_link
from ...support import InputError
from ..cube_file.answering import Answer, CubeFile, Result, answer_file, known_way
from ..options import BEGINNER, QUICKEST, Column, Csv, Cube, File, Json, Method, Order, Scramble, Target
from ..terminal import messages, print_json, show_net, tell
from ..terminal.pasted import check_one_source, given_cube, given_target

if TYPE_CHECKING:
    from ...solver import Solution
    from ...solver.search import StopRule

_BATCH = 32  # cubes that a thread takes at once


def solve(
    state: Cube = None,
    scramble: Scramble = None,
    file: File = None,
    column: Column = None,
    csv: Csv = False,
    target: Target = None,
    method: Method = QUICKEST,
    max_length: Annotated[int | None, typer.Option(help="Give at most this many moves, or fail.")] = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Keep improving the answer for this long.")
    ] = None,
    optimal: Annotated[
        bool, typer.Option("--optimal", help="Prove a shortest answer, which can take hours. Not for a 4x4.")
    ] = False,
    threads: Annotated[int, typer.Option(help="Threads that share one cube's search, or a file's cubes.")] = 1,
    order: Order = None,
    size: Annotated[int, typer.Option(min=2, max=4, help="For a scramble: 2 for a 2x2, 3 for a 3x3, 4 for a 4x4.")] = 3,
    link: Annotated[bool, typer.Option("--link", help="Print a link that plays the answer on Twizzle.")] = False,
    json: Json = False,
) -> None:
    """Print the moves that solve a 2x2, a 3x3 or a 4x4.

    Paste the cube as you have it, in quotes. It may be:
    - a scramble, such as "R U2 F'"
    - its stickers in any six symbols: the faces U R F D L B, row by row
    - a net, piece notation, or cubejs's JSON
    - a link to alg.cubing.net or Twizzle

    Or pipe it in: cubebot scan | cubebot solve
    """
    check_one_source(state, scramble, file, has_table_options=csv or column is not None)
    given = given_cube(state, scramble, order, size) if file is None else None
    source = CubeFile(file or "", order, size, column, ["moves", "length", *["link"] * link] if csv else [])
    if method == BEGINNER:
        from ..terminal.lesson import refuse_with_beginner

        refuse_with_beginner(target=target, max_length=max_length, time=time, optimal=optimal or None)
        return _teach(given, source, json, link)

    from ...solver import Interrupted
    from ...solver.search import StopRule
    from ...solver.solving import find

    rule = StopRule(max_length, time, optimal, threads)
    if given is None:
        raise typer.Exit(2 if _solve_file(source, target, rule, link) else 0)
    goal = given_target(target, order, given.state.size)
    try:
        progress = (lambda best: tell(_standing(best))) if optimal else None
        solution = find(given.state, goal and goal.state, rule, progress, known=known_way(given, goal))
    except Interrupted as stop:
        tell("Stopped.", "yellow")
        _show(given, stop.best, json, link, with_bound=True)
        raise
    return _show(given, solution, json, link, with_bound=optimal)


def _teach(given: GivenCube | None, source: CubeFile, json: bool, link: bool) -> None:
    from ...solver import Solution
    from ...solver.beginner import teach
    from ..terminal.lesson import show_lesson, stage_fields

    def answer(cube: GivenCube) -> Result:
        start, lesson = perf_counter(), teach(cube.state, cube.scheme or STANDARD_SCHEME)
        solution = Solution(lesson.moves, lower_bound=min(len(lesson), 1), seconds=perf_counter() - start)
        return _fields(cube, solution, link) | stage_fields(lesson)

    if given is None:
        raise typer.Exit(2 if answer_file(source, lambda *_: answer) else 0)
    if json:
        print_json(answer(given))
        return
    show_lesson(teach(given.state, given.scheme or STANDARD_SCHEME))
    if link:
        print(answer(given)["link"], flush=True)


def _solve_file(source: CubeFile, target: str | None, rule: "StopRule", link: bool) -> int:
    from ...solver.patterns import read_given_target
    from ...solver.solving import begin_all, find

    order, size = source.order, source.size
    goals: dict[int, GivenCube | None] = {}  # by size, read once, so that every cube has the same random target
    for each in (2, 3, 4):
        with suppress(InputError):
            goals[each] = None if target is None else read_given_target(target, each, order)
    if not goals or ((goal := goals.get(size)) and goal.note and target != "random"):
        given_target(target, order, size)  # a target that suits no size is refused once, and not on every line
    alone = replace(rule, threads=1)  # the threads share out the cubes, and not one cube's search
    is_batched = rule.is_easy and rule.threads > 1 and 3 in goals

    def goal_for(size: int) -> GivenCube | None:
        return goals.get(size) if size in goals or target is None else read_given_target(target, size, order)

    def answerer(cubes: list[State], cancelled: Callable[[], bool]) -> Answer:
        begun = begin_all(cubes, (goal := goals[3]) and goal.state, alone, cancelled) if is_batched else {}

        def answer(given: GivenCube) -> Result:
            cube, goal = given.state, goal_for(given.state.size)
            found = find(
                cube, goal and goal.state, alone, None, cancelled, begun.pop(cube, None), known_way(given, goal)
            )
            return _fields(given, found, link)

        return answer

    return answer_file(source, answerer, threads=rule.threads, batch=_BATCH if is_batched else 1)


def _fields(given: GivenCube, solution: "Solution", link: bool) -> dict[str, object]:
    return {
        "state": given.state.facelets,
        "moves": str(solution),
        "length": len(solution),
        "shortest": solution.shortest,
        "lower_bound": solution.lower_bound,
        "seconds": round(solution.seconds, 6),
        **({"link": _link(given, solution)} if link else {}),
    }


def _link(given: GivenCube, solution: "Solution") -> str:
    """The player starts from a solved cube, so a cube that came as stickers needs moves that make it."""
    from ...solver import solve

    cube, setup = given.state, given.scramble
    if setup is None:
        setup = (solution if cube.apply(solution.moves).is_solved else solve(cube)).moves.inverse()
    return player_link(str(setup), str(solution), cube.size)


def _standing(best: "Solution") -> str:
    return f"{best.seconds:8.1f} s: the best has {len(best)} moves, and none has fewer than {best.lower_bound}."


def _show(given: GivenCube, solution: "Solution", json: bool, link: bool, with_bound: bool) -> None:
    if json:
        print_json(_fields(given, solution, link))
        return
    if messages.is_terminal:
        show_net((given.scheme or STANDARD_SCHEME).paint(given.state))
    print(solution, flush=True)
    if link:
        print(_link(given, solution), flush=True)
    count = f"{len(solution)} move{'s' * (len(solution) != 1)}"
    if not solution.moves:
        tell("No moves are needed.")
    elif solution.shortest:
        tell(f"{count}, the fewest possible.")
    else:
        tell(f"{count}; no answer has fewer than {solution.lower_bound}." if with_bound else f"{count}.")
