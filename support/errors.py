"""The errors that a user can act on. Each message names the cause and the next step."""


class CubebotError(Exception):
    """The base of every expected failure; `exit_status` is what the command ends with."""

    exit_status = 4


class InputError(CubebotError, ValueError):
    """A bad state, move, file or option."""

    exit_status = 2


class PersonNeeded(CubebotError):
    """A doubtful scan, or a question with nobody to answer it."""

    exit_status = 3


class DeviceError(CubebotError):
    """A fault of the robot, the camera or this computer."""
