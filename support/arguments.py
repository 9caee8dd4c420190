"""Plain messages for a program that passes the wrong kind of thing."""

import reprlib
from types import UnionType

from .errors import InputError


class WrongType(InputError, TypeError):
    """It is both, so that a program may catch either."""


def wrong_type(what: str, given: object, wanted: str) -> WrongType:
    """`what` begins the message, as in "The cube", and `wanted` follows "Give"."""
    if given is None:
        shown = "None"
    elif isinstance(given, type):
        shown = f"the class {given.__name__} itself"
    elif callable(given):
        shown = f"the function {getattr(given, '__name__', '')} itself"
    elif isinstance(given, str | bytes | int | float | list | set | dict) or type(given) is tuple:
        shown = f"the {type(given).__name__} {reprlib.repr(given):.60}"
    else:
        shown = f"of the type {type(given).__name__}"
    return WrongType(f"{what} cannot be {shown}. Give {wanted}.")


def check_type(what: str, given: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(given, kind):
        raise wrong_type(what, given, wanted)
