"""One suite for the Python program, as the simulated board runs it, and for both hardware layers of the sketch."""

from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest

from cubebot.robot import Profile, preset
from cubebot.robot.controllers.native.wiring import Wiring
from cubebot.robot.joining import join

from .protocol_client import Client, Probe, framed

STEP_RATES = {"uno": 20000, "mega": 20000, "leonardo": 4000}
SERVOS = ["servo G 9 600 2400 5000 50 40", "servo H 10 1000 2000 5000 0 40"]
TRANSCRIPT = Path(__file__).parent / "samples" / "transcript.txt"


def steppers(speed=14000):
    """Two that take 20 ms to reach this speed."""
    return [f"stepper A 2 5 8 0 0 {speed} {50 * speed} 0", f"stepper B 3 6 8 1 0 {speed} {50 * speed} 40"]


@pytest.fixture(params=["sim-uno", "emulator-uno", "emulator-mega", "emulator-leonardo"])
def back_end(request):
    """The Leonardo has the portable layer."""
    scheme, board = request.param.split("-")
    if scheme == "emulator":
        request.getfixturevalue("emulator")
    return f"{scheme}://", board


@pytest.fixture
def connect(tuned):
    with ExitStack() as ports:
        yield lambda url, board: Client(ports.enter_context(join(url, tuned(board), Probe(tuned(board))).open_serial()))


@pytest.fixture
def fresh(connect, back_end):
    return connect(*back_end)


@pytest.fixture
def board(fresh):
    fresh.do("open", *steppers(fresh.speed), *SERVOS, "button 18", "power 1")
    fresh.probe.seen.clear()
    return fresh


def test_it_greets_until_it_is_spoken_to_and_drives_no_pin(fresh, back_end):
    assert fresh.greeting == f"cubebot 1 {back_end[1]} 6 8 4 {STEP_RATES[back_end[1]]}"
    assert fresh.wait(1.1) == [fresh.greeting]
    assert fresh.say("hello") == fresh.greeting
    assert fresh.wait(1.1) == []
    assert fresh.refusal("move") == "closed"
    assert fresh.say("status") == "new 0 0 0 0"
    assert fresh.probe.pins == {}


def test_a_recorded_conversation_still_goes_the_same_way(fresh, back_end):
    lines = TRANSCRIPT.read_text().splitlines()
    if back_end[1] == "leonardo":  # the same turns in the same time, with a quarter of the microsteps
        text = "\n".join(lines)
        for fine, coarse in {"14542 727271": "3636 181818", "800": "200", "1600": "400", "20000": "4000"}.items():
            text = text.replace(fine, coarse)
        lines = [line[:2] + framed(line[2:-9]).decode().strip() for line in text.splitlines()]
    for line in lines:
        if line.startswith(">"):
            fresh.port.write(line[2:].encode() + b"\n")
        else:
            expected, got = line[2:].partition("*")[0].replace("uno", back_end[1]).split(), fresh.line(1).split()
            assert got[:4] == expected[:4]
            assert len(got) < 5 or abs(int(got[4]) - int(expected[4])) <= 2


def test_every_pin_is_the_one_that_arduino_means(fresh, back_end):
    pins = {"uno": range(2, 20), "mega": range(2, 70), "leonardo": [*range(2, 17), *range(18, 24)]}[back_end[1]]
    for pin in pins:
        step, direction = [each for each in (2, 3, 4) if each != pin][:2]
        fresh.do("open", f"stepper A {step} {direction} {pin} 0 0 100 100 0")
        driven = {each: level for each, level in fresh.probe.pins.items() if level is not None}
        assert driven == {step: False, direction: False, pin: True}
    for pin in {*range(pins[-1] + 3), 255} - {*pins}:
        assert fresh.refusal(f"button {pin}") == "pin"


def test_steppers_turn_together_by_exact_steps(board):
    ms = board.move("A800 B-1600 O0")
    assert (board.probe.steps(2), board.probe.steps(3)) == (800, 1600)  # B is reversed
    assert ms == pytest.approx(1000 * 1600 / board.speed + 20, abs=2)
    assert abs(board.probe.times(2)[0] - board.probe.times(3)[0]) < 0.002
    assert min(board.probe.widths(2)) > 2


def test_six_steppers_keep_time_at_the_highest_rate(fresh):
    pins = [2, 3, 4, 10, 11, 12]
    motion = f"{fresh.top_speed} {100 * fresh.top_speed} 0"
    fresh.do("open", *(f"stepper {'ABCDEF'[n]} {pin} {pin + 3} 8 0 0 {motion}" for n, pin in enumerate(pins)))
    fresh.do("power 1")
    ms = fresh.move("A2000 B-2000 C1999 D1 E-777 F2000")
    assert ms == pytest.approx(1000 * 2000 / fresh.top_speed + 10, rel=0.05)
    assert [fresh.probe.steps(pin) for pin in pins] == [2000, -2000, 1999, 1, -777, 2000]


def test_steppers_speed_up_and_slow_down(board):
    board.move("A800")
    times, steps = board.probe.times(2), np.cumsum([count for _, _, count, *_ in board.probe.seen])
    ramp = board.speed / 100  # in steps
    ramp_up, cruise, ramp_down = np.diff(np.interp([ramp / 4, ramp, 800 - ramp, 800 - ramp / 4], steps, times))
    assert cruise == pytest.approx((800 - 2 * ramp) / board.speed, rel=0.03)
    assert [ramp_up, ramp_down] == pytest.approx([0.01, 0.01], rel=0.1)  # from half of the speed to all of it


def test_overshoot_goes_past_and_comes_back(board):
    board.move("B-400")
    assert board.probe.steps(3) == 400
    assert sum(count for pin, _, count, *_ in board.probe.seen if pin == 3) == 480


def test_a_move_lasts_at_least_its_given_time(board):
    assert board.move("A10 T150") == pytest.approx(150, abs=1)


def test_queued_moves_follow_without_a_gap(board):
    board.do(*["move A800"] * 4)
    assert board.refusal("move A800") == "full"
    assert board.refusal("power 0") == "busy"
    board.finish()
    times = board.probe.times(2)
    assert board.probe.steps(2) == 3200
    assert times[-1] - times[0] == pytest.approx(4 * (800 / board.speed + 0.02), abs=0.008)


def overlapping(board, steps=200, reverse_steps=80):
    board.do(f"overlap A {steps} {reverse_steps}", f"overlap B {steps} {reverse_steps}")


def steps_left(board, pin, other):
    """Of the first pin's, when the other pin began."""
    began = board.probe.times(other)[0]
    return sum(count for each, seconds, count, *_ in board.probe.seen if each == pin and seconds > began)


@pytest.mark.parametrize(("second", "most"), [("B-800", 200), ("B800", 80)])
def test_a_move_begins_when_the_last_is_its_overlap_from_the_end(board, second, most):
    overlapping(board)
    board.do("move A800", f"move {second} O0")
    board.finish()
    first_report = 0.0055 * board.speed  # a first step comes late, and sim:// tells of steps only every 4 ms
    assert most - first_report < steps_left(board, 2, 3) <= most
    assert (board.probe.steps(2), abs(board.probe.steps(3))) == (800, 800)


def test_the_board_gives_no_more_overlap_than_is_safe(board):
    for command, reason in {
        "overlap A 100 101": "range",
        "overlap A 12801 0": "range",
        "overlap C 100 100": "motor",
        "overlap G 100 100": "syntax",
        "overlap A 100": "syntax",
    }.items():
        assert (command, board.refusal(command)) == (command, reason)
    board.do("overlap A 9000 9000")
    for set_up, moves, most in [
        ([], ["A800", "B800 O0"], 0),  # B has no overlap yet
        (["overlap B 9000 9000"], ["A800", "B800 O0"], 400),
        ([], ["A800 T10", "B800 O0"], 0),
        ([], ["A800", "B800 O0 T10"], 0),
        (["open", *steppers(board.speed), "power 1"], ["A800", "B800 O0"], 0),
    ]:
        board.probe.seen.clear()
        board.do(*set_up, *(f"move {move}" for move in moves))
        board.finish()
        assert most * 0.8 <= steps_left(board, 2, 3) <= most
    overlapping(board)
    board.do("conflict A B")
    assert board.refusal("move A1 B1") == "conflict"


def test_a_move_is_done_only_when_its_last_step_is_made_and_a_halt_finishes_both(board):
    overlapping(board, 400, 400)
    first = board.number + 1
    board.do("move A1600", "move B-1600 O0", "move A1600")
    assert board.line(1).startswith(f"busy {first + 2} {first + 1} {first - 1} ")
    assert board.say("halt").startswith(f"halting {first + 2} {first + 1} {first - 1} ")
    assert board.line(1).startswith(f"halting {first + 2} {first + 1} {first} ")
    assert board.probe.steps(2) == 1600
    assert board.line(1).startswith(f"halted {first + 2} {first + 1} {first + 1} ")
    assert (board.probe.steps(2), board.probe.steps(3), board.probe.pins[8]) == (1600, 1600, True)


def test_a_stop_cuts_both_overlapping_moves_short(board):
    overlapping(board, 400, 400)
    first = board.number + 1
    board.do("move A1600", "move B-1600 O0", "move A1600")
    board.line(1)
    board.wait(0.012)
    assert board.say("stop").startswith(f"stopped {first + 2} {first + 1} {first - 1} ")
    board.wait(0.1)
    assert 1200 < board.probe.steps(2) < 1600 and 0 < board.probe.steps(3) < 400
    board.do("clear", "power 1")
    board.probe.seen.clear()
    board.move("A7")
    assert (board.probe.steps(2), board.probe.steps(3)) == (7, 0)


def test_servos_start_alone_keep_their_speed_and_overshoot(board):
    board.wait(0.1)
    assert board.probe.widths(9) == []
    assert board.refusal("move G1000 H1500") == board.refusal("move G1000 A5") == "start"
    board.do("move G1000", "move H1500", "move G2000 H1200")
    assert board.finish() == pytest.approx(210 + 40 + 10 + 40, abs=2)
    widths, times = board.probe.widths(9), board.probe.times(9)
    assert board.probe.times(10)[0] - times[0] > 0.65
    assert [widths[0], max(widths), widths[-1]] == pytest.approx([1000, 2050, 2000], abs=12)
    assert board.probe.widths(10)[-1] == pytest.approx(1200, abs=12)
    assert max(later - earlier for earlier, later in pairwise(widths)) < 125
    assert all(0.019 < later - earlier < 0.021 for earlier, later in pairwise(times))
    board.move("G2390")
    assert max(board.probe.widths(9)) == pytest.approx(2400, abs=12)


def test_eight_servos_share_a_frame(fresh):
    fresh.do("open", *(f"servo {letter} {pin} 500 2500 5000 0 40" for pin, letter in enumerate("GHIJKLMN", 2)))
    for letter in "GHIJKLMN":
        fresh.move(f"{letter}2500")
    for pin in range(2, 10):
        assert fresh.probe.widths(pin)[-1] == pytest.approx(2500, abs=12)
        assert fresh.probe.times(pin)[-1] - fresh.probe.times(pin)[-2] < 0.021


def test_pulses_begin_at_400_microseconds(fresh):
    fresh.do("open")
    assert fresh.refusal("servo G 9 399 2500 5000 0 40") == "range"
    fresh.do("servo G 9 400 2500 5000 0 40")
    fresh.move("G400")
    assert fresh.probe.widths(9)[-1] == pytest.approx(400, abs=12)


def test_a_command_is_checked_whole_before_anything_moves(board):
    board.do("conflict B A")
    for command, reason in {
        "move A800 B800": "conflict",
        "move A800 C1": "motor",
        "move A800 A1": "syntax",
        "move A800 Z1": "syntax",
        "move A800 G2401": "range",
        "move A25601": "range",
        "move A8x": "syntax",
        "move A4294968096": "syntax",
        "stepper A 11 12 13 0 0 100 100 0": "motor",
        "stepper C 11 2 13 0 0 100 100 0": "pin",
        "stepper C 11 11 13 0 0 100 100 0": "pin",
        "stepper C 1 12 13 0 0 100 100 0": "pin",
        "stepper C 11 12 8 0 1 100 100 0": "pin",
        f"stepper C 11 12 13 0 0 {board.top_speed + 1} 100 0": "range",
        "stepper C 11 12 13 0 0 100 100": "syntax",
        "servo I 18 500 2500 100 0 25": "pin",
        "servo I 11 2000 1000 100 0 25": "range",
        "pca9685 64 50 11 12": "syntax",
        "jump": "syntax",
    }.items():
        assert (command, board.refusal(command)) == (command, reason)
    board.do("power 0")
    assert board.refusal("move A800") == "power"
    assert board.probe.seen == []


def test_only_the_next_number_runs(board):
    board.move("A100")
    done = board.say("status")
    for number in (board.number, board.number - 1, board.number + 2, 0):
        assert board.say(f"{number} move A100") == done
    assert board.say("1 open") == done
    board.wait(0.05)
    assert board.probe.steps(2) == 100


def test_damaged_and_over_long_lines_do_nothing(board):
    good = framed(f"{board.number + 1} move A100")
    longest = f"{board.number + 1} move A100".ljust(151)
    for line in (good.replace(b"100", b"900"), good[:-10] + b"\n", good[:-2] + b"\n", b"\0" + good, b"x" * 300 + good):
        assert board.raw(line) == "refused 0 damaged"
    assert board.say(longest + " ") == board.raw(b"stop\n") == "refused 0 damaged"
    assert board.probe.seen == []
    assert board.raw(b"\r\n" + framed(longest).replace(b"\n", b"\r\n")).startswith("busy")


def test_a_flood_of_garbage_does_not_disturb_a_move(board):
    board.do("move A2400 B2400 O0")
    board.port.write(Random(2).randbytes(2000) + b"\n")
    replies = board.wait(2400 / board.speed + 0.2)
    assert set(replies) == {"refused 0 damaged", done := board.say("status")}
    assert int(done.split()[4]) == pytest.approx(1000 * 2400 / board.speed + 20, abs=3)
    assert (board.probe.steps(2), board.probe.steps(3)) == (2400, -2400)


def test_manual_mode_needs_no_crc_until_a_checked_line_ends_it(fresh):
    assert fresh.raw(b"open\n") == "refused 0 damaged"
    for line in ("manual", "open", steppers(fresh.speed)[0], "power 1"):
        assert "refused" not in fresh.raw(line.encode() + b"\r\n")
    fresh.wait(2.2)
    assert fresh.raw(b"move A50\n") == "busy 4 4 3 0"
    fresh.finish()
    assert fresh.probe.steps(2) == 50
    fresh.say("status")
    assert fresh.raw(b"move A50\n") == "refused 0 damaged"


def test_halt_finishes_the_turn_drops_the_queue_and_locks(board):
    first = board.number + 1
    board.do(*["move A800"] * 3)
    assert board.say("halt").startswith("halting")
    assert board.line(1).startswith(f"halted {first + 2} {first} {first} ")
    assert board.probe.steps(2) == 800
    assert board.probe.pins[8] is True
    assert board.refusal("move A1") == board.refusal("power 1") == "locked"
    board.do("clear", "power 1")
    board.move("A-800")
    assert board.probe.steps(2) == 0


@pytest.mark.parametrize("lock", ["stopped", "button"])
def test_stop_and_the_button_act_at_once_and_servos_hold(board, lock):
    board.move("G1000")
    first = board.number + 1
    board.do("move A3000 G2000", "move A800")
    board.wait(0.05)
    pressed = board.port.clock()
    if lock == "button":
        board.port.board.ground(18)
    else:
        board.port.write(framed("stop"))
    assert board.line().startswith(f"{lock} {first + 1} {first} {first - 1} ")
    board.wait(0.2)
    assert board.probe.times(2)[-1] - pressed < 0.005
    assert board.probe.pins[8] is True
    assert board.port.clock() - board.probe.times(9)[-1] < 0.021
    assert 1200 < board.probe.widths(9)[-1] < 1400
    assert board.refusal("move G1000") == "locked"
    if lock == "button":
        assert board.refusal("clear") == "button"
        board.port.board.ground(None)
        assert board.refusal("move G1000") == "locked"
    board.do("clear", "power 1")
    before = board.probe.steps(2)
    board.move("A7")
    assert board.probe.steps(2) == before + 7


def test_silence_finishes_the_turn_then_frees_steppers_while_servos_hold(board):
    board.move("G1000")
    first = board.number + 1
    board.do("move A80 T2200", "move A800")
    replies = board.wait(2.4)
    assert replies[-1].startswith(f"silent {first + 1} {first} {first} ")
    assert board.probe.steps(2) == 80
    assert board.probe.pins[8] is True
    assert board.port.clock() - board.probe.times(9)[-1] < 0.021


def test_silence_at_rest_frees_the_steppers_without_a_lock(board):
    board.wait(1.9)
    assert board.probe.pins[8] is False
    board.wait(0.2)
    assert board.probe.pins[8] is True
    assert board.say("status").startswith("idle")


@pytest.mark.parametrize("mishap", ["reset", "hang"])
def test_after_a_reset_or_the_watchdog_nothing_old_can_run(board, mishap):
    board.do("move A3000")
    getattr(board.port.board, mishap)()
    assert board.line(0.7) == board.greeting
    steps = board.probe.steps(2)
    assert board.say(f"{board.number + 1} move A800") == board.say(f"{board.number} move A3000") == "new 0 0 0 0"
    assert board.probe.steps(2) == steps < 100
    assert set(board.probe.pins.values()) == {None}
    board.number = 0
    board.do("open", steppers(board.speed)[0], "button 18", "power 1")
    board.move("A5")
    assert board.probe.steps(2) == steps + 5


def test_both_boards_give_the_same_answers_to_odd_commands(connect, emulator):
    boards, rng = [connect("emulator://", "uno"), connect("sim://", "uno")], Random(1)
    commands = [*steppers(), *SERVOS, "open", "conflict A B G", "button 18", "power 1", "clear", "move A9 B-3 T5 O1"]
    commands += ["overlap A 8 1", "start 19"]
    oddities = ["", "0", "-1", "1", "8", "19", "20", "256", "A", "G", "AB", "C3", "T-1", "-", "1234567890", "x", "move"]
    taken, reasons = 0, set()
    for _ in range(600):
        words = rng.choice(commands).split()
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            place = rng.randrange(len(words) + 1)
            words[place : place + rng.randrange(2)] = [rng.choice(oddities)]
        line = rng.choice([" ".join([str(taken + 1), *words])] * 20 + [" ".join(words), "halt"])
        answers = []
        for each in boards:
            first = each.say(line)
            each.wait(0.03 if first.startswith("busy") else 0.005)
            answers.append((first.split()[:3], each.say("status").split()[:4]))
        assert answers[0] == answers[1], line
        taken = int(answers[0][1][1])
        reasons.add(answers[0][0][-1])
    assert reasons >= {"syntax", "range", "motor", "pin", "locked"}
    assert [each.probe.steps(2) for each in boards] == [boards[0].probe.steps(2)] * 2


def test_a_python_board_takes_servos_only_and_on_its_own_pins():
    profile = Profile(rig="flipper", wiring=Wiring.usual(preset("flipper").wiring, "pico"))
    with join("sim://", profile, Probe(profile)).open_serial() as port:
        pico = Client(port)
        assert pico.greeting == "cubebot 1 pico 0 8 4 0"
        pico.do("open")
        assert pico.refusal("pca9685 64 50 4 5") == "hardware"
        assert pico.refusal("pca9685 64 334 4 5") == "range"
        pico.do("servo G 0 400 2500 5000 0 40")
        assert pico.refusal(steppers()[0]) == pico.refusal("pca9685 64 50 4 5") == "motor"
        assert pico.refusal("servo H 16 400 2500 5000 0 40") == pico.refusal("button 25") == "pin"
