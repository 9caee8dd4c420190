import pytest


@pytest.mark.parametrize(
    "board", ["1 2 3 4 0 6 7 5 8", "1,2,3\n4,_,6\n7,5,8", "[[1, 2, 3], [4, 0, 6], [7, 5, 8]]", "123406758"]
)
def test_a_sliding_board_in_any_typed_form(cubebot, board):
    assert cubebot("puzzle", "sliding", board, "--json").json == {"moves": "DR", "length": 2}


@pytest.mark.parametrize("algorithm", ["bfs", "bidirectional", "a-star", "ida-star"])
def test_every_algorithm_gives_the_same_answers(cubebot, algorithm):
    def ask(*arguments):
        return cubebot("puzzle", *arguments, "--algorithm", algorithm).out

    assert ask("magic-board", "2 6 8 4 5 7 3 1") == "BCABCCB\n"
    assert ask("magic-board", "1 2 3 4 5 6 7 8", "--start", "8 7 6 5 4 3 2 1") == "A\n"
    assert ask("sliding", 1, 5, 2, 3, 4, "_", *range(6, 16), "--target", " ".join(map(str, range(16)))) == "UL\n"


def test_show_draws_each_step(cubebot):
    assert " 1  2  3\n 4  5  6\n 7  _  8" in cubebot("puzzle", "sliding", "1 2 3 4 0 6 7 5 8", "--show").out
    result = cubebot("puzzle", "magic-board", "4 1 2 3 6 7 8 5", "--show", "--json")
    assert result.json["moves"] == "B"
    assert "1: B\n 4  1  2  3\n 5  8  7  6" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sliding", "2 1 3 4 5 6 7 8 0"], "parity"),
        (["sliding", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0"], "parity"),
        (["sliding", "1 2 3 4 4 6 7 8 0"], "repeated: 4; missing: 5"),
        (["sliding", "1 2 3 4 5 6 7 8"], "missing: 0"),
        (["sliding", "1 2 3 4 x 6 7 5 8"], "'x' is not a tile"),
        (["sliding", "1 " * 5000], "limit"),
        (["sliding", "1 2 3 4 0 6 7 5 8", "--target", " ".join(map(str, range(16)))], "differ in size"),
        (["sliding", "8 6 7 2 5 4 3 0 1", "--limit", "10"], "limit of 10 states"),
        (["magic-board", "1 2 3 4 5 6 7 9"], "missing: 8; not on this board: 9"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(cubebot, arguments, message):
    result = cubebot("puzzle", *arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
