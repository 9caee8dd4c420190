"""The page as the operator of a calibration, with buttons, a slider, and a picture to click on."""

from collections.abc import Callable, Sequence

import numpy as np

from ...calibration.servos import LONGEST_JOG
from ...robot.operator import CentreServos, ClearForServos, EmptyRig, Jog, Key, Request
from ..setting_up.camera import Points
from ..setting_up.clicks import Clicks
from .drawing import data_url
from .questions import Card, PageOperator

_JOG_BUTTONS: dict[Key, str] = {"much less": "\u221250", "less": "\u22125", "more": "+5", "much more": "+50"}


class SetUpOperator(PageOperator):
    def __init__(self, show: Callable[[Card], None], title: str) -> None:
        super().__init__(show, goal=None)
        self._title, self._about_the_servo = title, ""

    def tell(self, text: str) -> None:
        """It shows at once, since it often says what to watch, and stays beside the next question."""
        self._told = f"{self._told}\n{text.strip()}".strip()
        self._show(Card("busy", self._title, self._told))

    def request(self, request: Request) -> None:
        if isinstance(request, EmptyRig) and not isinstance(request, ClearForServos):
            done = "That is done" if isinstance(request, CentreServos) else "The cube is out"
            self._ask(Card("asking", "Hands clear?", ""), f"{done}, and hands are clear")
        else:
            super().request(request)

    def choose(self, question: str, options: Sequence[str]) -> int:
        choices = [{"label": option[0].upper() + option[1:], "equal": True} for option in options]
        choice = self._ask(Card("asking", question, ""), *choices)
        self._show(Card("busy", self._title, "Keep your hands clear."))
        return choice

    def jog(self, servo: Jog) -> Key | int:
        self._about_the_servo, self._told = self._told or self._about_the_servo, ""
        low, high = servo.limits
        reach = {"min": max(low, servo.pulse - LONGEST_JOG), "max": min(high, servo.pulse + LONGEST_JOG)}
        buttons = _JOG_BUTTONS.copy()
        if servo.can_widen:
            buttons["widen"] = "It still moves freely: widen its limit"
        buttons["accept"] = "It is there"
        slider = {"slider": reach | {"value": servo.pulse, "unit": "°" if servo.unit == "degrees" else " µs"}}
        card = Card("jogging", f"Move {servo.name} to {servo.position}", self._about_the_servo, {**slider})
        choice = self._ask(card, *({"label": label, "key": key} for key, label in buttons.items()))
        return round(self._numbers[0]) if self._numbers else list(buttons)[choice]

    def point_out(self, picture: np.ndarray, side: str, _camera: int, /) -> Points:
        clicks, shown = Clicks(side), {"url": data_url(picture), "size": picture.shape[1::-1]}
        buttons = {
            "It is hidden": clicks.skip,
            "Next side": clicks.skip_side,
            "Undo": clicks.undo,
            "Done": clicks.finish,
        }
        text = "Click its middle in the picture. Give every sticker that is in full view, then press Done."
        while not clicks.done:
            card = Card("clicking", clicks.prompt, text, {"picture": shown | {"points": dict(clicks.points)}})
            choice = self._ask(card, *({"label": label, "equal": True} for label in buttons))
            if len(self._numbers) == 2:
                clicks.click(*self._numbers)
            else:
                list(buttons.values())[choice]()
        self._show(Card("busy", self._title, "Keep your hands clear."))
        return clicks.points
