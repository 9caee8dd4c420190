import csv
import io
import json

import pytest

from cubebot.cube import State

FIRST, SECOND = "R U2 F", "L' D"
ANSWERS = ["F' U2 R'", "D' L"]
STATE = str(State.from_scramble(FIRST))
NET = """\
    {0}{1}{2}
    {3}{4}{5}
    {6}{7}{8}
{36}{37}{38} {18}{19}{20} {9}{10}{11} {45}{46}{47}
{39}{40}{41} {21}{22}{23} {12}{13}{14} {48}{49}{50}
{42}{43}{44} {24}{25}{26} {15}{16}{17} {51}{52}{53}
    {27}{28}{29}
    {30}{31}{32}
    {33}{34}{35}
"""
NETS = [NET.format(*str(State.from_scramble(moves))) for moves in (FIRST, SECOND)]


@pytest.fixture
def solve(cubebot, tmp_path):
    def run(text, *options, encoding="utf-8", command="solve"):
        (tmp_path / "cubes.csv").write_bytes(text.encode(encoding))
        return cubebot(command, "--file", tmp_path / "cubes.csv", *options)

    return run


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


def cells(result, separator=","):
    assert result.out.startswith("\ufeff")
    return [*csv.reader(io.StringIO(result.out[1:]), delimiter=separator)]


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
@pytest.mark.parametrize(
    "table",
    [
        f"name|scramble|solver\nAna|{FIRST}|L\nBen|{SECOND}|F",
        f"Class 7b||\n||\nname|Scramble |solver\r\nAna|{FIRST}|L\r\n||\r\nBen|{SECOND}|F\r\n",
        f"Nom|Mélange|Temps\nLéa|{FIRST}|12.5\nDr|{SECOND}|9",
        f"scramble|solution\n{FIRST}|{ANSWERS[0]}\n{SECOND}|{ANSWERS[1]}",
        f'"note"|"state"\n"two\nlines"|"{STATE}"\n""|"{SECOND}"',
        f"{FIRST}|L\n{SECOND}|F",
        f"My cubes\n\n1|{FIRST}\n2|{SECOND}",
        f"```csv\n{FIRST}|Ana\n{SECOND}|Ben\n```",
    ],
)
def test_a_table_gives_the_cubes_of_its_one_column(solve, table, separator):
    result = solve(table.replace("|", separator))
    assert (result.code, [line["moves"] for line in lines(result)]) == (0, ANSWERS)
    assert "The cubes are read from" in result.err


@pytest.mark.parametrize(
    "text",
    [
        f"scramble\n{FIRST}\n{SECOND}",
        "R,U2,F\nL',D",
        f"1. 12.34   {FIRST}\n2. DNF(9.10)   {SECOND}",
        f"{','.join(STATE)}\n{SECOND}",
        "\n".join(NETS),
        "".join(NETS),
        f"{NETS[0]}\n{SECOND}",
    ],
)
def test_a_list_is_not_taken_for_a_table(solve, text):
    result = solve(text)
    assert (result.code, [line["moves"] for line in lines(result)]) == (0, ANSWERS)


def test_lines_beside_a_net_stay_a_cube_each(solve):
    result = solve(f"{FIRST}\n{SECOND}\n\n{FIRST}\n\n{NETS[1]}")
    assert [line["moves"] for line in lines(result)] == ANSWERS * 2


def test_two_columns_of_cubes_are_a_doubt_that_an_option_settles(solve):
    table = f"before,after\n{FIRST},{SECOND}"
    result = solve(table)
    assert (result.code, result.out) == (2, "")
    assert "--column 1 for 'before', or --column 2 for 'after'" in result.err
    assert [solve(table, "--column", column).json["moves"] for column in (1, "After")] == ANSWERS
    assert "no column 'later'" in solve(table, "--column", "later").err


def test_groups_of_moves_are_one_scramble_with_a_warning(solve):
    result = solve(f"{FIRST}, {SECOND}")
    assert result.json["length"] == 5
    assert "add --column 1" in result.err
    assert solve(f"{FIRST}, {SECOND}", "--column", 1).json["moves"] == ANSWERS[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Total,", "nothing in 'scramble'"), ("Cy,R,U2", "more than 2 cells"), ('Cy,"R" U', "do not pair up")],
)
def test_a_bad_row_is_named_and_the_rest_go_on(solve, row, cause):
    result = solve(f"name,scramble\nAna,{FIRST}\n{row}\nBen,{SECOND}")
    first, bad, last = lines(result)
    assert (result.code, bad["line"], [first["moves"], last["moves"]]) == (2, 3, ANSWERS)
    assert cause in bad["error"]


def test_a_column_that_starts_late_in_a_list_is_no_move(solve):
    assert "has columns" in lines(solve(f"{FIRST}\n" * 3 + f"{SECOND};L"))[-1]["error"]


@pytest.mark.parametrize("threads", [1, 2])
def test_csv_gives_the_table_back_with_the_answers(solve, threads):
    table = f'name;scramble;time\nZoë;{FIRST};12,5\n"Ben; jr";R Q;-3\n'
    header, good, bad = cells(solve(table, "--csv", "--threads", threads, encoding="utf-16"), ";")
    assert header == ["name", "scramble", "time", "moves", "length", "note", "error"]
    assert good[:5] == ["Zoë", FIRST, "12,5", ANSWERS[0], "3"]
    assert bad[:5] == ["Ben; jr", "R Q", "-3", "", ""]
    assert "'Q' is not a move" in bad[-1]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)"])
def test_a_users_text_is_no_formula(solve, text):
    table = f"{text},scramble\n{text},{FIRST}\nBen,{text}"
    header, first, second = cells(solve(table, "--csv"))
    assert header[0] == first[0] == second[1] == f"'{text}"
    assert lines(solve(table))[0]["columns"] == {text: text}


def test_lost_letters_and_workbooks_are_told_how_to_save(solve):
    result = solve(f"name,scramble\nZoë,{FIRST}", encoding="cp1252")
    assert result.json["moves"] == ANSWERS[0]
    assert "CSV UTF-8" in result.err
    assert "CSV UTF-8" in solve("PK\x03\x04xl/workbook.xml").err


def test_plan_reads_a_table_too(solve):
    header, row = cells(solve(f"scramble,solver\n{FIRST},L", "--csv", command="plan"))
    assert header[:4] == ["scramble", "solver", "moves", "robot_seconds"]
    assert State.from_scramble(FIRST).apply(row[2]).is_solved
    assert float(row[3]) > 0
