from collections import Counter
from itertools import product
from operator import ne
from random import Random

import pytest

from cubebot.cube import MOVES, State
from cubebot.cube.geometry import layer_turn
from cubebot.solver import solve
from cubebot.solver.puzzles import (
    LimitReached,
    MagicBoard,
    Puzzle,
    Sliding,
    Unreachable,
    a_star,
    bidirectional,
    breadth_first,
    ida_star,
)
from cubebot.solver.puzzles.fifteen import solve_fifteen
from cubebot.support import InputError

SEARCHES = [breadth_first, bidirectional, a_star, ida_star]
EIGHT, MAGIC = (*range(1, 9), 0), tuple(range(1, 9))
KORF = (14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3)


def distances(puzzle, start):
    found, queue = {start: 0}, [start]
    for state in queue:
        for _, after in puzzle.moves(state):
            if after not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


def play(puzzle, state, moves):
    for move in moves:
        state = dict(puzzle.moves(state))[move]
    return state


@pytest.fixture(scope="module")
def eights():
    return distances(Sliding(), EIGHT)


def test_the_8_puzzle_has_its_published_size(eights):
    assert (len(eights), max(eights.values())) == (181_440, 31)


def test_parity_tells_exactly_the_reachable_boards(eights):
    rng, verdicts = Random(1), Counter()
    for _ in range(300):
        start, goal = (tuple(rng.sample(range(9), 9)) for _ in range(2))
        try:
            Sliding().check_reachable(start, goal)
            verdicts[True, (start in eights) == (goal in eights)] += 1
        except Unreachable:
            verdicts[False, (start in eights) == (goal in eights)] += 1
    assert set(verdicts) == {(True, True), (False, False)}


def test_all_searches_agree_on_random_8_puzzles(eights):
    for board in Random(3).sample(list(eights), 3):
        [answer] = {"".join(search(Sliding(), board, EIGHT)) for search in SEARCHES}
        assert (len(answer), play(Sliding(), board, answer)) == (eights[board], EIGHT)


class Cube(Puzzle):
    """The stickers as bytes, so that a move is one call."""

    TURNS = tuple((str(move), bytes(layer_turn(3, move.face, turns=move.turns))) for move in MOVES)

    def moves(self, state):
        padded = state.ljust(256)
        return [(name, turn.translate(padded)) for name, turn in self.TURNS]

    def estimate(self, state, goal):
        """A turn changes twelve stickers beside the face, and at most eight on it."""
        return -(-sum(map(ne, state, goal)) // 20)


@pytest.mark.parametrize("moves", ["", "F'", "R L R", "U2 D F", "U R' B2 D", "R U2 R' R2 D"])
def test_all_searches_agree_with_the_cube_solver(moves):
    cube = State.from_scramble(moves)
    ends = str(cube).encode(), str(State.solved()).encode()
    assert {len(search(Cube(), *ends)) for search in SEARCHES} == {len(solve(cube))}


def test_every_magic_board_is_reached():
    found = distances(MagicBoard(), MAGIC)
    assert len(found) == 40_320
    assert len(bidirectional(MagicBoard(), MAGIC, max(found, key=found.get))) == max(found.values())


@pytest.mark.parametrize("search", SEARCHES)
def test_the_alphabetically_first_shortest_way_is_given(search):
    first = {}
    for length in range(8):
        for word in product("ABC", repeat=length):
            first.setdefault(play(MagicBoard(), MAGIC, word), list(word))
    assert first[2, 6, 8, 4, 5, 7, 3, 1] == list("BCABCCB")
    assert all(search(MagicBoard(), MAGIC, board) == word for board, word in first.items())


class Doubling(Puzzle):
    def moves(self, state):
        return [("double", 2 * state % 7)]


@pytest.mark.parametrize("search", SEARCHES)
def test_searches_end_with_a_clear_error(search):
    with pytest.raises(LimitReached, match="limit of 50 states"):
        search(Sliding(), (8, 6, 7, 2, 5, 4, 3, 0, 1), EIGHT, limit=50)
    with pytest.raises(Unreachable):
        search(Doubling(), 1, 3)


def test_a_backward_search_refuses_moves_that_it_cannot_undo():
    class Steps(Puzzle):
        def moves(self, state):
            return [("one", state + 1), ("five", state + 5)]

    with pytest.raises(InputError, match="sources"):
        bidirectional(Steps(), 0, 12)


def test_korfs_first_instance_takes_57_moves():
    goal = tuple(range(16))
    moves = solve_fifteen(KORF, goal)
    assert (len(moves), play(Sliding(), KORF, moves)) == (57, goal)
    with pytest.raises(LimitReached):
        solve_fifteen(KORF, goal, limit=100)


def test_the_kernel_agrees_with_the_plain_search_for_any_goal():
    rng = Random(5)
    for steps in range(0, 60, 6):
        board = goal = (0, *rng.sample(range(1, 16), 15))
        for _ in range(steps):
            board = rng.choice([after for _, after in Sliding().moves(board)])
        assert solve_fifteen(board, goal) == ida_star(Sliding(), board, goal)
