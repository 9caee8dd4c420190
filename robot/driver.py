"""Runs actions on a board, and knows at every moment which of them are done. It knows no cube."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from ..support import DeviceError
from .errors import CannotConnect, Interrupted, RobotFault
from .link import Link
from .protocol import LOCKS, Greeting, move_command, setup_commands
from .wiring import Action, Position, Wiring

AHEAD = 3  # one action running and two waiting hide the link; more would only widen the doubt after a reset

_WHY_LOCKED = {
    "halted": "The robot was halted.",
    "stopped": "The robot was stopped.",
    "button": "The stop button was pressed.",
    "silent": "The board heard nothing from this computer for too long, and halted. Check the cable.",
}

Watcher = Callable[[int], None]


class Driver:
    """One connection to a board. `halt` and `stop` may be called from any thread, the rest from one at a time."""

    def __init__(self, link: Link, greeting: Greeting, wiring: Wiring) -> None:
        self.link, self.greeting = link, greeting
        self._halt = self._stop = self._interrupted = False
        link.insist("status", bool)
        if link.status.state in ("busy", "halting"):  # an earlier client left it moving
            self._bring_to_rest()
        self.configure(wiring)

    def configure(self, wiring: Wiring) -> None:
        """Replace the board's whole set-up. Steppers go free, and servos limp until they are started again."""
        if wiring.board != self.greeting.board:
            raise CannotConnect(
                f'The profile is wired for the board "{wiring.board}", but {self.link.port.name} greets as '
                f'"{self.greeting.board}". Use the other board, or a profile with this one and its pins.'
            )
        self.wiring = wiring
        self.pose: dict[str, Position] = {}  # of the servos that have started
        for command in [*setup_commands(wiring), "clear"]:
            self.link.command(command)

    def halt(self) -> None:
        """Finish the current action and drop the rest. Nothing moves again until `clear`."""
        self._halt = True

    def stop(self) -> None:
        """Stop at once, even in the middle of a turn. Nothing moves again until `clear`."""
        self._stop = True

    def clear(self) -> None:
        self._halt = self._stop = self._interrupted = False
        self.link.command("clear")

    def free(self) -> None:
        """Let the steppers go, so that a hand can turn them. They hold again from the next action."""
        self.link.command("power 0")

    def perform(
        self, actions: Sequence[Action], before_send: Watcher | None = None, when_done: Watcher | None = None
    ) -> list[float | None]:
        """Check all the actions, then run them. The watchers are told how many are sent (or about to be) and done.

        Returns the seconds that each took by the board's clock. One is None if its report was lost on the way, which
        cannot happen to the last. A RobotFault tells how far the actions got.
        """
        pose, predicted = dict(self.pose), []
        for action in actions:
            predicted.append(self.wiring.seconds(action, pose))
            pose.update(action.positions)
        batch = _Batch(actions, predicted, before_send, when_done)
        with self._ctrl_c():
            try:
                self._feed(batch)
            except BaseException as error:
                begun = self._after_failure(batch, error)
                if not isinstance(error, DeviceError):
                    raise
                kind = Interrupted if self._interrupted else RobotFault
                cause = error.cause if isinstance(error, RobotFault) else "mechanism"
                raise kind(str(error), cause, batch.done, begun) from error
            finally:
                for action in actions[: batch.done]:
                    self.pose.update(action.positions)
        return batch.seconds

    def _feed(self, batch: "_Batch") -> None:
        link, deadline = self.link, None
        if any(action.turns for action in batch.actions) and not (self._halt or self._stop):
            link.submit("power 1")
        while batch.done < len(batch.actions):
            if self._halt or self._stop:
                self._bring_to_rest()
            if link.status.state in LOCKS:
                raise RobotFault(_WHY_LOCKED[link.status.state], link.status.state)
            room = batch.sent < min(len(batch.actions), batch.done + min(AHEAD, self.greeting.queue))
            if room and not link.pending and link.status.state != "halting":
                link.submit(move_command(self.wiring, batch.next(link.status.taken + 1)))
            if not link.pump():
                continue
            if batch.note(link.status.done, link.status.ms) or link.status.begun == link.status.done:
                deadline = None
            elif deadline is None:
                deadline = link.clock() + _patience(batch.predicted[batch.done])
            elif link.clock() > deadline:
                raise RobotFault(f"The action {batch.actions[batch.done]} never ended. Reset the board.", "timeout")

    def _bring_to_rest(self, seconds: float = 30.0) -> None:
        link = self.link
        deadline = link.clock() + _patience(seconds)
        link.insist("stop" if self._stop else "halt", lambda status: status.state in (*LOCKS, "halting"))
        while link.status.state == "halting" and not self._stop and link.clock() < deadline:
            link.pump()
        if link.status.state == "halting":
            link.insist("stop", lambda status: status.state in LOCKS)

    def _after_failure(self, batch: "_Batch", error: BaseException) -> int:
        """Leave the rig at rest if it can still be reached, and return how many actions may have begun."""
        link = self.link
        self._stop |= isinstance(error, DeviceError) and getattr(error, "cause", "") != "refused"
        if link.alive and link.status.state not in LOCKS:
            with suppress(DeviceError):
                self._bring_to_rest()
        link.pending = None
        batch.note(link.status.done, link.status.ms)
        return batch.count_to(link.status.begun) if link.status.state in LOCKS else batch.sent

    @contextmanager
    def _ctrl_c(self) -> Iterator[None]:
        """The first press halts, the second stops, and a third is Python's own again."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return

        def pressed(*_: object) -> None:
            if self._interrupted:
                self.stop()
                signal.signal(signal.SIGINT, usual)
            self._interrupted = self._halt = True

        usual = signal.signal(signal.SIGINT, pressed)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)


class _Batch:
    """The actions of one `perform`, and how far they have got."""

    def __init__(
        self, actions: Sequence[Action], predicted: list[float], before_send: Watcher | None, when_done: Watcher | None
    ) -> None:
        self.actions, self.predicted = actions, predicted
        self._before_send, self._when_done = before_send, when_done
        self.seconds: list[float | None] = []
        self.sent = self._first_number = 0

    @property
    def done(self) -> int:
        return len(self.seconds)

    def next(self, number: int) -> Action:
        if self._before_send:
            self._before_send(self.sent + 1)
        self._first_number = self._first_number or number
        self.sent += 1
        return self.actions[self.sent - 1]

    def count_to(self, number: int) -> int:
        return max(0, min(self.sent, number - self._first_number + 1))

    def note(self, done_number: int, ms: int) -> bool:
        before, now = self.done, self.count_to(done_number)
        for count in range(before + 1, now + 1):
            self.seconds.append(ms / 1000 if count == now else None)
            if self._when_done:
                self._when_done(count)
        return now > before


def _patience(seconds: float) -> float:
    return 3 * seconds + 5
