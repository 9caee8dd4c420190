"""Searches report their nodes, depths and phases."""

import pickle

import pytest

from cubebot.cube import Moves, State
from cubebot.solver import solve, solve_optimally
from cubebot.solver.puzzles import LimitReached, Sliding, a_star, bidirectional, breadth_first, ida_star

GOAL, START = (1, 2, 3, 4, 5, 6, 7, 8, 0), (4, 1, 3, 7, 2, 6, 0, 5, 8)


def test_the_phases_make_up_the_answer_and_phase_2_keeps_to_its_moves():
    orders = set()
    for seed in range(30):
        solution = solve(State.random(seed))
        phases = {phase.name: phase for phase in solution.report.phases}
        assert sum((phase.moves for phase in phases.values()), Moves()).simplified() == solution.moves
        assert len({"URF"["URFDLB".index(move.face) % 3] for move in phases["phase 2"].moves if move.turns != 2}) <= 1
        assert phases["phase 1"].nodes > 0 < phases["phase 2"].nodes
        orders.add(tuple(name for name in phases if name.startswith("phase")))
    assert len(orders) == 2  # some were found on the cube's inverse


def test_a_longer_search_visits_more_nodes():
    cube = State.random(1)
    assert solve(cube, time=0.2, threads=2).report.nodes > solve(cube).report.nodes == solve(cube).report.nodes


def test_the_optimal_search_grows_with_each_depth():
    solution = solve_optimally(State.from_scramble("R U2 F' D L2 B U R2 F D' L B2"))
    (depths,) = (phase.depths for phase in solution.report.phases if phase.name == "optimal")
    assert solution.shortest and depths[11] > 5 * depths[10] > 0


def test_a_2x2_visits_only_the_states_on_its_way():
    solution = solve(State.random(1, size=2))
    assert solution.report.nodes == len(solution) > 0


def test_a_solution_stays_small_and_keeps_its_report_when_pickled():
    solution = solve(State.random(1))
    assert pickle.loads(pickle.dumps(solution)).report == solution.report
    assert len(pickle.dumps(solution)) < 5000


def test_breadth_first_meets_the_published_numbers_of_8_puzzles_at_each_depth():
    depths = breadth_first(Sliding(), GOAL, START).report.depths
    assert [depths[depth] for depth in range(1, 6)] == [2, 4, 8, 16, 20]


@pytest.mark.parametrize("search", [breadth_first, bidirectional, a_star, ida_star])
def test_a_puzzles_nodes_are_what_its_limit_counts(search):
    path = search(Sliding(), START, GOAL)
    assert [move for phase in path.report.phases for move in phase.moves] == path == list("UURDDR")
    assert search(Sliding(), START, GOAL, path.report.nodes) == path
    with pytest.raises(LimitReached):
        search(Sliding(), START, GOAL, path.report.nodes - 1)
