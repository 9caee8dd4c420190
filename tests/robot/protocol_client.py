"""A client that follows docs/protocol.md, not the driver, and a probe on the pins of the board that it speaks to."""

import zlib

from cubebot.robot.simulator import Bench


class Probe(Bench):
    """A logic analyser in place of the rig."""

    def __init__(self, profile):
        super().__init__(profile)
        self.seen = []

    def pulses(self, seconds, pin, count, width):
        self.seen.append((pin, seconds, count, width, self.pins.get(pin + 3)))

    def steps(self, pin):
        """Net steps, for a driver whose DIR is three pins after its STEP."""
        return sum(count if high else -count for each, _, count, _, high in self.seen if each == pin)

    def times(self, pin):
        return [seconds for each, seconds, *_ in self.seen if each == pin]

    def widths(self, pin):
        return [width * 1e6 for each, _, _, width, _ in self.seen if each == pin]


def framed(text):
    return f"{text}*{zlib.crc32(text.encode()):08X}\n".encode()


class Client:
    def __init__(self, port):
        self.port, self.probe, self.number = port, port.bench, 0
        self.greeting = self.line()
        self.top_speed = int(self.greeting.split()[6])
        self.speed = self.top_speed * 7 // 10

    def line(self, seconds=0.3):
        """Not by `read_until`, which goes by this computer's clock, and so cuts a line short when that is busy."""
        self.port.timeout, raw = seconds, b""
        while not raw.endswith(b"\n") and (byte := self.port.read(1)):
            raw += byte
        text = raw.partition(b"*")[0].decode()
        assert raw in (b"", framed(text))
        return text

    def wait(self, seconds):
        self.port.timeout = seconds
        return [line.partition("*")[0] for line in self.port.read(10_000).decode().splitlines()]

    def raw(self, data):
        self.port.write(data)
        return self.line()

    def say(self, text):
        return self.raw(framed(text))

    def do(self, *commands):
        for command in commands:
            self.number += 1
            reply = self.say(f"{self.number} {command}")
            assert reply.split()[1] == str(self.number) and "refused" not in reply, reply
        return reply

    def refusal(self, command):
        word, number, reason = self.say(f"{self.number + 1} {command}").split()
        assert (word, number) == ("refused", str(self.number + 1))
        assert self.line().split()[1] == str(self.number)
        return reason

    def finish(self):
        """The milliseconds that the last move took."""
        for _ in range(20):
            if (reply := self.line(1.5) or self.say("status")).startswith("idle"):
                return int(reply.split()[4])
        raise AssertionError(reply)

    def move(self, goals):
        self.do(f"move {goals}")
        return self.finish()
