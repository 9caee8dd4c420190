import pytest

from cubebot.app.rig.stopwatch import Stopwatch


def test_the_parts_add_up_over_a_second_try_and_end_at_the_last_step():
    watch = Stopwatch(iter([10, 11, 13, 17, 18, 19, 21, 29]).__next__)
    for call in "scan", "plan", "turn", None, "plan", "turn", None, "check":
        watch.begin(call) if call else watch.split()
    assert watch.splits == {"scan": 1, "plan": 3, "load": 0, "turn": 7, "check": 0}


def test_a_typed_cube_is_timed_from_its_planning_and_a_simulators_motors_by_their_own_clock(cubebot):
    found = cubebot("run", "--rig", "flipper", "--port", "sim://", "--scramble", "R U F", "--json").json
    parts = found["total_parts"]
    assert (parts["scan"], parts["check"], found["looking_turns"]) == (0, 0, 0)
    assert parts["turn"] >= found["elapsed_seconds"] > 3
    assert found["total_seconds"] == pytest.approx(sum(parts.values()))


def test_a_run_that_broke_off_has_no_total(cubebot):
    found = cubebot("run", "--port", "sim://?reset=2", "--scramble", "R U F", "--json").json
    assert (found["cause"], found["total_seconds"]) == ("reset", None)
