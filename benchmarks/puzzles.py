"""The sliding puzzles and the magic board: python benchmarks/puzzles.py (timed, 20 s)."""

from random import Random
from statistics import median
from time import perf_counter

from cubebot.solver.puzzles import MagicBoard, Sliding, Unreachable, a_star, bidirectional, breadth_first, ida_star
from cubebot.solver.puzzles.fifteen import solve_fifteen

KORF = (14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3)
IN_ORDER = tuple(range(16))
FARTHEST_EIGHT = (8, 6, 7, 2, 5, 4, 3, 0, 1)


def timed(function, *arguments):
    start = perf_counter()
    return len(function(*arguments)), perf_counter() - start


def random_fifteens(count):
    rng = Random(1)
    while count:
        try:
            yield timed(solve_fifteen, tuple(rng.sample(IN_ORDER, 16)), IN_ORDER)[1]
            count -= 1
        except Unreachable:
            pass


if __name__ == "__main__":
    solve_fifteen(IN_ORDER, IN_ORDER)  # builds or loads the table
    print(
        "Korf's first instance: {} moves in {:.3f} s (target: 57 within 5 s)".format(
            *timed(solve_fifteen, KORF, IN_ORDER)
        )
    )
    seconds = list(random_fifteens(30))
    print(f"30 random 15-puzzles: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    for search in (breadth_first, bidirectional, a_star, ida_star):
        eight = timed(search, Sliding(), FARTHEST_EIGHT, (*range(1, 9), 0))
        magic = timed(search, MagicBoard(), tuple(range(1, 9)), (4, 3, 1, 2, 5, 6, 7, 8))
        print(
            "{:<14} farthest 8-puzzle: {} moves in {:.2f} s; a magic board: {} in {:.2f} s".format(
                search.__name__, *eight, *magic
            )
        )
