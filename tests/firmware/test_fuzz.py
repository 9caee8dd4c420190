"""The sketch's parser and motion code, compiled for this computer with sanitizers."""

import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from cubebot.firmware.toolchain import SKETCH
from cubebot.robot.controllers.native.protocol import frame, unframe

HOST = Path(__file__).parent / "fuzz"
SET_UP = ["open", "stepper A 2 5 8 0 0 14000 700000 9", "servo G 9 500 2500 9000 300 25", "button 18", "power 1"]
MOVES = ["move A800", "move G1500", "move A-3 G600 T20 O0"]
NUMBERS = "0 1 -1 2 19 20 25 255 256 300 399 400 2000 2500 20000 25600 -25600 32768 65537 9999999 4294967297 - 1e3"


@pytest.fixture(scope="module")
def sketch(need, tmp_path_factory):
    need(sys.platform == "linux" and shutil.which("g++"), "g++")  # elsewhere, that name may have no sanitizers
    program = tmp_path_factory.mktemp("fuzz") / "sketch"
    sources = [path for path in SKETCH.glob("*.cpp") if not path.name.startswith(("hardware", "watchdog"))]
    checks = ["-fsanitize=address,undefined,float-cast-overflow,float-divide-by-zero", "-fno-sanitize-recover=all"]
    command = ["g++", "-std=gnu++11", "-Wall", "-Wextra", "-Werror", *checks, "-D__AVR_ATmega328P__", f"-I{SKETCH}"]
    subprocess.run([*command, HOST / "host.cpp", *sources, "-o", program], check=True)

    def feed(data):
        done = subprocess.run(
            program, input=data, capture_output=True, timeout=120, env={"ASAN_OPTIONS": "detect_leaks=0"}
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().splitlines()

    return feed


def garbage(rng):
    good = frame(f"{len(SET_UP) + 1} {rng.choice(MOVES)}")
    place = rng.randrange(len(good) - 1)
    line = rng.choice(
        [
            rng.randbytes(rng.randrange(80)),
            good[:place] + bytes([good[place] ^ rng.randrange(1, 256)]) + good[place + 1 :],
            good[:place] + good[place + 1 :],
            good[:place] + rng.randbytes(1) + good[place:],
            good[:-10],
            b"move A800",
            b"*" * rng.randrange(300),
            b"A" * rng.choice([159, 160, 161, 255, 256, 257, 1000]) + good,
            frame(f"{len(SET_UP) + 1} move A800".ljust(rng.randrange(152, 600))),
        ]
    )
    return garbage(rng) if any(map(unframe, line.replace(b"\r", b"\n").split(b"\n"))) else line + b"\n"


def test_garbage_never_moves_a_pin_or_hangs_the_board(sketch):
    rng, status = Random(5), frame("status")
    set_up = b"".join(frame(f"{number} {command}") for number, command in enumerate(SET_UP, 1))
    noise = b"".join(garbage(rng) + status for _ in range(10_000))  # the status keeps the steppers powered
    output = sketch(set_up + frame("hello") + noise + frame("hello") + frame("6 move A800"))
    _, first, second = (place for place, line in enumerate(output) if line.startswith("cubebot"))
    assert {line.partition("*")[0] for line in output[first + 1 : second]} == {"refused 0 damaged", "idle 5 5 5 0"}
    assert "! slice" in output[second:]
    assert output[-1].startswith("idle 6 6 6 ")


def test_odd_commands_break_nothing(sketch):
    """In manual mode every line gets past the CRC and the numbering, and so into the parser."""
    rng, lines = Random(6), ["manual"]
    others = ["conflict A B", "halt", "stop", "clear", "clear", "hello", "start 19", "stepper B 3 6 8 0 0 900 9000 0"]
    others += ["overlap A 200 90", "overlap B 20 0", "move B-30", "move B40 O0"]
    for _ in range(20_000):
        words = rng.choice([*SET_UP, *MOVES * 3, *others]).split()
        for _ in range(rng.randrange(3)):
            place, number = rng.randrange(len(words) + 1), rng.choice(NUMBERS.split())
            letter = chr(rng.randrange(32, 127)).replace("*", "A")
            odd = rng.choice([number, number, letter, letter + number, rng.choice("AG") + number, "9" * 150])
            words[place : place + rng.randrange(2)] = [odd]
        lines.append(" ".join(words))
    output = sketch("\n".join([*lines, "stop", ""]).encode())
    replies = [unframe(line.encode()).split() for line in output if not line.startswith("!")]
    assert replies[-1][0] == "stopped"
    assert {words[2] for words in replies if words[0] == "refused"} >= {
        *("damaged", "syntax", "range", "busy", "motor", "pin", "locked", "start", "power", "full")
    }
    assert output.count("! slice") > 1000
