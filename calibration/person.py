"""The person who watches the rig while it is calibrated."""

from collections.abc import Sequence
from typing import Literal, Protocol

from ..support import PersonNeeded

Key = Literal["less", "more", "much less", "much more", "widen", "accept"]


class Person(Protocol):
    def tell(self, text: str) -> None: ...
    def ready(self, question: str) -> None:
        """Returns once the rig may move, and raises to give up."""

    def confirm(self, question: str) -> bool: ...
    def choose(self, question: str, options: Sequence[str]) -> int: ...
    def press(self, prompt: str) -> Key: ...


def gave_up() -> PersonNeeded:
    return PersonNeeded("The calibration was given up, and no profile has changed. Run it again when the rig is ready.")
