"""How a robot fails: it cannot be reached at all, or it fails in use."""

from collections.abc import Sequence

from ..support import DeviceError


class CannotConnect(DeviceError):
    """No board, a port that will not open, or the wrong firmware. Nothing has moved."""


class RobotFault(DeviceError):
    """The robot did not finish.

    `cause` is one of reset, unplugged, timeout, refused, mechanism, halted, silent, stopped and button. Of the actions
    in hand, the first `done` are finished, those from there to `begun` are uncertain, and the rest never started.
    """

    def __init__(self, message: str, cause: str, done: int = 0, begun: int = 0) -> None:
        super().__init__(message)
        self.cause, self.done, self.begun = cause, done, begun


class Interrupted(RobotFault):
    """The user pressed Ctrl-C."""

    exit_status = 130


def how_far(actions: Sequence[object], done: int, begun: int) -> str:
    """Which actions are done and which are uncertain, in words."""
    uncertain = ", ".join(f"{number} ({action})" for number, action in enumerate(actions[done:begun], done + 1))
    return f"Actions done: {done} of {len(actions)}. Uncertain: {uncertain or 'none'}."
