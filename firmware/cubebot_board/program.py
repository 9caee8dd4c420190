"""The board's side of the conversation: bytes and time go in, and replies come out. It never waits."""

from .commands import Commands, Refused, number
from .hardware import Hardware
from .limits import QUEUE, SERVO_LETTERS, SILENCE_MS, STEPPER_LETTERS, VERSION
from .lines import Lines, frame, is_plain, unframe
from .motors import Motors
from .runner import Runner

GREETING_MS = 1000
TICK_MS = 4  # the longest that a real board waits for bytes, before it moves its servos on
LONGEST_TICK_MS = 20


class Program:
    def __init__(self, kind: str, hardware: Hardware, step_rate: int = 0) -> None:
        """Only the simulator gives a `step_rate`, to stand in for the sketch."""
        self._kind, self._step_rate = kind, step_rate
        self.motors = Motors(hardware)
        self._runner = Runner(self.motors)
        self._commands = Commands(kind, hardware, self.motors, self._runner, step_rate)
        self._lines = Lines()
        self._said = b""
        self.ms = self._heard_at = 0
        self._greet_at: int | None = 0  # until it is spoken to: a client may have missed it, and dare not ask
        self._manual = False

    @property
    def is_abandoned(self) -> bool:
        """At rest, and no client is talking to it."""
        return not self._runner.queue and self.ms - self._heard_at > SILENCE_MS

    @property
    def deadlines(self) -> "list[int]":
        """The moments at which a motor may start or stop."""
        return self.motors.deadlines + [self._runner.overlap_begins or 0]

    def receive(self, data: bytes) -> None:
        for line in self._lines.feed(data):
            self._take(line)

    def replies(self) -> bytes:
        """All that it has said since the last call."""
        said, self._said = self._said, b""
        return said

    def tick(self, elapsed_ms: int) -> None:
        """For a real clock. Time in which the board was held up does not count: its servos stood still meanwhile."""
        self.advance_to(self.ms + min(elapsed_ms, LONGEST_TICK_MS))

    def advance_to(self, ms: int) -> None:
        self.ms, runner = ms, self._runner
        if self._greet_at is not None and ms >= self._greet_at:
            self._greet_at = ms + GREETING_MS
            self._greet()
        if runner.advance(ms):
            self._report()
        if runner.lock != "button" and self._commands.button_is_down():
            runner.stop("button")
            self._report()
        if self._commands.notices_a_press(ms):
            self._report()
        if ms - self._heard_at > SILENCE_MS and not self._manual:
            if not runner.queue:
                self.motors.power(False)
            elif not runner.lock:
                runner.halt("silent")
                self._report()

    def welcome(self) -> None:
        """Greet a client that has just been let in, and give it the time to speak."""
        self._heard_at = self.ms
        self._greet()

    def _take(self, line: bytes) -> None:
        text = unframe(line)
        typed = text is None
        if typed and not (is_plain(line) and (self._manual or line == b"manual")):
            self._say("refused", 0, "damaged")
            return
        self._manual, self._heard_at, self._greet_at = typed, self.ms, None
        words = (line.decode() if text is None else text).split()
        if words == ["hello"]:
            self._greet()
            return
        if words == ["halt"]:
            self._runner.halt("halted")
        elif words == ["stop"]:
            self._runner.stop("stopped")
        elif words != ["status"] and line != b"manual":
            self._take_numbered(words, typed)
        self._report()

    def _take_numbered(self, words: "list[str]", typed: bool) -> None:
        """Only the next number is obeyed: that is what makes a command safe to send twice."""
        expected, given = self._runner.taken + 1, 0
        try:
            given = expected if typed else number(words.pop(0) if words else "", (0, 999999999))
            if given == expected:
                self._commands.obey(words, self.ms)
        except Refused as refusal:
            self._say("refused", given, refusal.args[0])

    def _greet(self) -> None:
        steppers = len(STEPPER_LETTERS) if self._step_rate else 0
        self._say("cubebot", VERSION, self._kind, steppers, len(SERVO_LETTERS), QUEUE, self._step_rate)

    def _report(self) -> None:
        runner = self._runner
        state = runner.state if self._commands.opened else "new"
        presses = [] if self._commands.start_button is None else [self._commands.presses]
        self._say(state, runner.taken, runner.begun, runner.done, runner.last_ms, *presses)

    def _say(self, *words: "str | int") -> None:
        self._said += frame(" ".join([str(word) for word in words]))
