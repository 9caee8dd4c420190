from random import Random

import pytest
from filelock import FileLock

from cubebot.cube import MOVES, Moves, State
from cubebot.robot import Robot, plan, planner, preset, translate
from cubebot.robot.rigs import RIGS
from cubebot.solver import load, read_target, solve
from cubebot.solver.weighted import CheapestSearch
from cubebot.support import InputError

RANDOM = [State.random(Random(seed)) for seed in range(5)]
NEAR = [
    "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB",
    "UUUUUUUUUFFFRRRRRRLLLFFFFFFDDDDDDDDDBBBLLLLLLRRRBBBBBB",
    "UUUUUUDDDBFFRRRRRRLLLBFFBFFUDDUDDUDDBBFLLLLLLRRRBBFBBF",
]
REAL_SERVO_WORK = planner._SERVO_WORK


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(planner, "_SERVO_WORK", planner._STEPPER_WORK)


def on_the_mechanism(planned):
    with Robot(f"sim://?state={planned.state}", planned.profile) as robot:
        seconds = robot.run(planned, lambda question: None)
        assert seconds == pytest.approx(planned.seconds, rel=0.05, abs=0.05)
        return robot.state


# The share of a short answer's time that a default plan saves on these five cubes, as measured.
GAINS = {"six-motor": 0.286, "five-motor": 0.587, "four-gripper": 0.285, "two-gripper": 0.183, "flipper": 0.167}


@pytest.mark.slow
@pytest.mark.parametrize("rig", RIGS)
def test_a_default_plan_keeps_its_gain_over_a_short_answer(rig, monkeypatch):
    """With the real amount of work. The margin is for processors that round a cost the other way."""
    monkeypatch.setattr(planner, "_SERVO_WORK", REAL_SERVO_WORK)
    plans = [plan(state, preset(rig)) for state in RANDOM]
    assert all(on_the_mechanism(planned).is_solved for planned in plans)
    plain = sum(translate(solve(state).moves, preset(rig)).seconds for state in RANDOM)
    assert 1 - sum(planned.seconds for planned in plans) / plain > GAINS[rig] - 0.025


@pytest.mark.parametrize("rig", RIGS)
@pytest.mark.parametrize("distance", range(3))
def test_cubes_near_solved(rig, distance):
    planned = plan(NEAR[distance], preset(rig))
    assert len(planned.moves) == distance or (rig == "five-motor" and distance)
    assert bool(planned.start + planned.load + planned.actions + planned.release) == bool(distance)
    assert on_the_mechanism(planned).is_solved


@pytest.mark.parametrize("rig", RIGS)
def test_a_plan_is_as_fast_as_undoing_a_scramble_that_it_was_not_told(rig):
    rng = Random(4)
    for _ in range(6):
        scramble = Moves(rng.choices(MOVES[3:], k=8)).simplified()
        undoing = translate(scramble.inverse(), preset(rig))
        assert plan(undoing.state, preset(rig)).seconds <= undoing.seconds


@pytest.fixture
def no_rig_tables(tmp_path, monkeypatch):
    """A cache without them, for a planner that remembers none."""
    load()
    translate("R", preset("six-motor"))
    monkeypatch.setenv("CUBEBOT_CACHE", str(tmp_path / "cache"))
    planner._graph_of_json.cache_clear()
    yield tmp_path / "cache" / "tables"
    planner._graph_of_json.cache_clear()


@pytest.mark.parametrize("rig", ["six-motor", "five-motor", "flipper"])
def test_without_its_tables_a_rig_gets_the_best_of_several_answers(rig, no_rig_tables):
    planner.warm_up(preset(rig))
    plans = [plan(state, preset(rig), may_build=False) for state in RANDOM[:2]]
    assert all(on_the_mechanism(planned).is_solved for planned in plans)
    plain = sum(translate(solve(state).moves, preset(rig)).seconds for state in RANDOM[:2])
    assert sum(planned.seconds for planned in plans) < 0.93 * plain
    assert not planner.has_rig_tables(preset(rig)) and not list(no_rig_tables.glob("rig-*"))


def test_a_build_that_is_under_way_is_not_waited_for(no_rig_tables):
    table = planner._graph_of(preset("six-motor")).table
    no_rig_tables.mkdir(parents=True)
    with FileLock(table.path.with_suffix(".lock")), table._lock:  # as another process and another thread hold them
        planned = plan(RANDOM[0], preset("six-motor"), target="tetris", may_build=False)
    assert on_the_mechanism(planned) == read_target("tetris")


def test_tables_that_exist_are_used():
    planner.build_rig_tables(preset("six-motor"))
    planner._graph_of_json.cache_clear()
    assert planner.has_rig_tables(preset("six-motor"))
    assert plan(RANDOM[0], preset("six-motor"), may_build=False) == plan(RANDOM[0], preset("six-motor"))


@pytest.mark.parametrize("may_build", [True, False])
@pytest.mark.parametrize("rig", ["five-motor", "flipper"])
def test_a_plan_is_never_slower_than_the_known_moves(rig, may_build, request):
    """The known moves are the rest of a plan under way. They are more than a short answer has, and yet faster."""
    whole = plan(RANDOM[2], preset(rig))
    begun = translate(Moves(whole.moves[:2]), preset(rig), RANDOM[2])
    rest = translate(Moves(whole.moves[2:]), preset(rig), begun.target, stance=begun.end)
    if not may_build:
        request.getfixturevalue("no_rig_tables")
    options = {"stance": begun.end, "time": 0, "may_build": may_build}
    assert plan(begun.target, preset(rig), known=rest.moves, **options).seconds <= rest.seconds
    assert plan(begun.target, preset(rig), **options).seconds > rest.seconds


def test_a_timed_plan_gets_the_time_that_is_left_and_is_used(monkeypatch):
    """tests/solver/test_weighted.py has the threads. Here, work stands in for time, so a busy computer is no matter."""
    given, cheaper = [], CheapestSearch.cheaper

    def by_work(search, moves, seconds):
        given.append(seconds)
        return cheaper(search, moves, work=planner._STEPPER_WORK)

    by_default = plan(RANDOM[1], preset("five-motor"))
    monkeypatch.setattr(CheapestSearch, "cheaper", by_work)
    assert plan(RANDOM[1], preset("five-motor"), time=1000) == by_default
    assert 900 < given[0] < 1000


def test_five_motors_get_a_five_face_answer():
    for state in RANDOM:
        moves = plan(state, preset("five-motor")).moves
        assert "U" not in str(moves) and len(moves) < 30


def test_a_default_plan_repeats_exactly():
    assert plan(RANDOM[0], preset("two-gripper")) == plan(RANDOM[0], preset("two-gripper"))


@pytest.mark.parametrize("time", [None, 0, 0.05])
@pytest.mark.parametrize("target", ["superflip", "checkerboard"])
def test_targets(target, time):
    for state in (State.solved(), RANDOM[0]):
        assert on_the_mechanism(plan(state, preset("six-motor"), target=target, time=time)) == read_target(target)


@pytest.mark.parametrize("rig", ["two-gripper", "flipper"])
def test_a_plan_goes_on_from_where_another_ended(rig):
    first = translate("R B' L", preset(rig), RANDOM[0])
    second = plan(first.target, preset(rig), stance=first.end)
    assert first.end.facing != "URFDLB" and not second.start + second.load
    with Robot(f"sim://?state={first.state}", preset(rig)) as robot:
        robot.load(lambda question: None)
        robot.turn(first)
        robot.turn(second)
        assert robot.state.is_solved


def test_a_2x2_is_refused():
    with pytest.raises(InputError, match="two-gripper rig cannot hold a 2x2"):
        plan(State.from_scramble("R U", size=2), preset("two-gripper"))
