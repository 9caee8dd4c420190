"""What every controller does, and the part of that which they all share."""

import logging
import signal
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import ClassVar

from ...support import DeviceError
from ...support.signals import ENDING_SIGNALS, handling, terminate
from ..errors import CannotConnect, RobotFault, RobotInterrupted
from ..motors import Action, Motors, Position
from ..ports import Port
from .batch import Batch, Watcher

HEARTBEAT_SECONDS = 0.2
HALTED, STOPPED = "The robot was halted.", "The robot was stopped."

log = logging.getLogger(__name__)


class Controller(ABC):
    """Gets actions to a robot's motors. A subclass writes `open` and `move`, and whatever else its device needs.

    This class checks each action before the first is sent, counts those that are done, halts on Ctrl-C, and turns a
    failure into a RobotFault that says how far the robot got. `halt` and `stop` may be called from any thread.
    """

    wiring_model: ClassVar[type[Motors]] = Motors  # a subclass of Motors adds this controller's keys to a profile
    has_wiring: ClassVar[bool] = True  # false if the device knows its own motors, so that a preset cannot be wrong
    reports_completion: bool = True  # false if `move` can only wait, and hope that the action was made
    stops_in_mid_turn: ClassVar[bool] = False  # true if `move` watches `stopping`

    def __init__(self, port: Port, wiring: Motors) -> None:
        self.port, self.wiring = port, wiring
        self.stopping = threading.Event()
        self._halting = False
        self._signal: int | None = None  # that asked for the halt
        self._pose: dict[str, Position] = {}  # of the servos that have started
        self._in_use = threading.RLock()  # keeps the heartbeat out of the other calls
        self._disconnected = threading.Event()

    # What a subclass writes.

    @abstractmethod
    def open(self) -> None:
        """Connect, and move nothing. Raise CannotConnect if the robot is not there."""

    @abstractmethod
    def move(self, action: Action) -> None:
        """Make one action, and return when it is finished. Raise a DeviceError or an OSError if it may not be."""

    def configure(self) -> None:  # noqa: B027 - optional, as are those below
        """Tell the device of `self.wiring`, after `open` and before the first action."""

    def release(self) -> None:  # noqa: B027
        """Let the steppers go, so that a hand can turn them. They hold again from the next action."""

    def keep_alive(self) -> None:  # noqa: B027
        """For a device that must hear from its host. Called five times a second, on another thread, between calls."""

    def close(self) -> None:  # noqa: B027
        """Undo `open`."""

    @classmethod
    def usual_wiring(cls, motors: Motors) -> Motors:
        """The settings for a preset, which has no profile to give them."""
        return cls.wiring_model.model_validate(motors.bare().model_dump())

    @classmethod
    def find_ports(cls) -> dict[str, str] | None:
        """The ports that could be such a robot, each with a description; None if there is no telling."""
        return None

    def describe(self) -> str:
        """What was found by `open`, for `cubebot doctor` and the log."""
        return f"the controller {type(self).__name__} connects"

    def caveats(self) -> list[str]:
        """What this controller cannot promise, in sentences that the user gets after `open`, before anything moves."""
        return [] if self.reports_completion else ["This controller cannot tell whether a move was made."]

    @property
    def loading(self) -> str | None:
        """In place of the rig's sentence, for a device that keeps its mechanics to itself."""
        return None

    def start_pressed(self) -> bool:
        """Whether the robot's start button was pressed since the last call. Call it between two `perform`s."""
        return False

    def has_real_motors(self) -> bool:
        """False only if the device itself says that it has none, so that wrong wiring can do no harm."""
        return True

    def clock(self) -> float:
        """Seconds, by the clock that the device keeps to."""
        return time.monotonic()

    # What the rest of cubebot calls.

    def connect(self, *, configure: bool = True) -> None:
        try:
            self.open()
        except OSError as error:
            raise CannotConnect(f"Cannot open {self.port.name}: {error}. Check its name and its cable.") from error
        try:
            log.info("On %s, %s", self.port.name, self.describe())
            if configure:
                self.rewire(self.wiring)
        except BaseException:
            self.close()
            raise
        beating = weakref.ref(self), self._disconnected  # a robot that its program has dropped must not hold for ever
        threading.Thread(target=_beat, args=beating, name="heartbeat", daemon=True).start()

    def disconnect(self) -> None:
        self._disconnected.set()
        with self._in_use:
            try:
                with suppress(DeviceError, OSError):
                    self.release()
            finally:
                self.close()

    def rewire(self, wiring: Motors) -> None:
        """Replace the device's whole set-up. Steppers go free, and servos limp until they are started again."""
        with self._in_use, self._link_may_break():
            self.wiring, self._pose = wiring, {}
            self.configure()

    def free(self) -> None:
        with self._in_use, self._link_may_break():
            self.release()

    def halt(self) -> None:
        """Finish each action that has begun, and drop the rest. Nothing moves again on this connection."""
        self._halting = True

    def stop(self) -> None:
        """As `halt`, but at once if the device can stop in the middle of a turn."""
        self._halting = True
        self.stopping.set()

    def perform(
        self, actions: Sequence[Action], before_send: Watcher | None = None, when_done: Watcher | None = None
    ) -> list[float | None]:
        """Check all the actions, then run them. The watchers are told how many are sent (or about to be) and done.

        Returns the seconds that each took, where that is known. A RobotFault tells how far the actions got. Without
        `reports_completion`, `when_done` hears of those that were waited for, and a fault counts none as done.
        """
        pose, predicted = dict(self._pose), []
        for action in actions:
            predicted.append(self.wiring.seconds(action, pose))
            pose.update(action.positions)
        batch = Batch(actions, predicted, before_send, when_done)
        # A program's own handling of SIGTERM is left alone.
        ours = [number for number in ENDING_SIGNALS if signal.getsignal(number) is terminate]
        with handling([signal.SIGINT, *ours], self._on_signal):
            try:
                with self._link_may_break():
                    self._send_all(batch)
            except BaseException as error:
                begun = self._come_to_rest(batch, error)
                if not isinstance(error, DeviceError):
                    raise
                raise self._fault(error, batch.done if self.reports_completion else 0, begun) from error.__cause__
            finally:
                for action in actions[: batch.done]:
                    self._pose.update(action.positions)
        return batch.seconds

    def _send_all(self, batch: Batch) -> None:
        """One at a time. A controller with a queue sends ahead instead."""
        while batch.done < len(batch.actions):
            self._check_not_halted()
            action, began = batch.next(), self.clock()
            with self._in_use:
                self.move(action)
            if self.stops_in_mid_turn and self.stopping.is_set():
                raise RobotFault(STOPPED, "stopped")
            batch.finish(self.clock() - began)

    def _check_not_halted(self) -> None:
        if self._halting:
            raise RobotFault(STOPPED, "stopped") if self.stopping.is_set() else RobotFault(HALTED, "halted")

    @contextmanager
    def _link_may_break(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"The link to {self.port.name} broke ({error}). Check its cable and its power."
            raise RobotFault(message, "unplugged") from error

    def _come_to_rest(self, batch: Batch, error: BaseException) -> int:
        """After a failure, leave the rig at rest if it can be reached. Returns how many actions may have begun."""
        return batch.sent

    def _fault(self, error: DeviceError, done: int, begun: int) -> RobotFault:
        fault = error if isinstance(error, RobotFault) else RobotFault(str(error), "mechanism")
        if self._signal:
            fault = RobotInterrupted(str(fault), fault.cause, number=self._signal)
        fault.done, fault.begun = done, begun
        log.info("Fault (%s) with %d actions done and %d begun: %s", fault.cause, done, begun, fault)
        return fault

    def _on_signal(self, number: int, _: object) -> None:
        """The first Ctrl-C halts, the second stops, and a third is Python's own again."""
        if self._signal and self.stopping.is_set():
            raise KeyboardInterrupt
        (self.stop if self._signal else self.halt)()
        self._signal = number


def _beat(reference: "weakref.ref[Controller]", disconnected: threading.Event) -> None:
    while not disconnected.wait(HEARTBEAT_SECONDS) and (controller := reference()):
        if controller._in_use.acquire(blocking=False):
            try:
                if not disconnected.is_set():
                    controller.keep_alive()
            except (DeviceError, OSError) as error:  # the next action meets it too, where it can be reported
                log.info("The heartbeat failed: %s", error)
            finally:
                controller._in_use.release()
        del controller
