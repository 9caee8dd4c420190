"""The queue of moves, and the lock that stops it."""

from .motors import Motors, Move


class Runner:
    def __init__(self, motors: Motors) -> None:
        self._motors = motors
        self.queue: list[Move] = []  # the running ones come first
        self._first_began = 0  # or, if it overlapped another move, when that ended
        self.lock = ""
        self.taken = self.begun = self.done = self.last_ms = 0

    @property
    def state(self) -> str:
        if self.queue:
            return "halting" if self.lock else "busy"
        return self.lock or "idle"

    def count_command(self) -> None:
        """For one that acts at once."""
        self.taken = self.begun = self.done = self.taken + 1

    def enqueue(self, move: Move, ms: int) -> None:
        self.queue.append(move)
        self.taken = move.number
        self._begin_next(ms)

    @property
    def overlap_begins(self) -> "int | None":
        """When the next move may begin without waiting for the running ones, if that is known yet."""
        running = len(self._motors.running)
        return self._motors.overlap_begins(self.queue[running]) if 0 < running < len(self.queue) else None

    def advance(self, ms: int) -> bool:
        """Keep the motors going. Tells whether a move has begun or ended."""
        if not self.queue:
            return False
        try:
            self._motors.advance(ms)
        except OSError:
            self.stop("hardware")
            return True
        before = self.begun, self.done
        while self._motors.running and self._motors.finished(ms):
            self._motors.running.pop(0)
            self.done, self.last_ms = self.queue.pop(0).number, ms - self._first_began
            self._first_began = ms
        if self.queue:
            self._begin_next(ms)
        elif self.lock:
            self._motors.power(False)
        return (self.begun, self.done) != before

    def halt(self, lock: str) -> None:
        self.lock = self.lock or lock
        self.queue = self.queue[: len(self._motors.running)]
        if not self.queue:
            self._motors.power(False)

    def stop(self, lock: str) -> None:
        self.lock = "button" if self.lock == "button" else lock
        self.queue = []
        self._motors.freeze()
        self._motors.power(False)

    def _begin_next(self, ms: int) -> None:
        """If its time has come."""
        due = self.overlap_begins
        if not self._motors.running:
            self._first_began = ms
        elif due is None or ms < due:
            return
        move = self.queue[len(self._motors.running)]
        self.begun = move.number
        try:
            self._motors.begin(move, ms)
        except OSError:
            self.stop("hardware")
