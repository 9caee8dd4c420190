"""For "I'm lost" in a terminal: by a few questions, by one view of the cube, or by a new scan."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from ...cube import Moves, Scheme, State
from ...support import CubebotError
from ..guide.guide import Guide, Slip
from ..guide.lost import Lost
from . import choose, confirm, press, show_net, tell
from .wording import worded

_LOOKING_SECONDS = 15
_HOW = "Enter or Space to answer a few questions, c to show it to the camera:"


@dataclass(frozen=True)
class Rescue:
    """It has the run's sources, --mirror and --colours, so that it can use the camera that the run began with."""

    sources: Sequence[str]
    mirror: str
    colours: str | None

    def find(self, guide: Guide, made: int) -> Guide | None:
        """The way on from the person's cube, if it is among the likely slips."""
        from ...vision.following.follower import can_follow

        tell("\nStop turning, and we will find your cube.", "bold")
        key = ""
        while can_follow(guide.state.size) and (key := press(_HOW)) not in ("", "c"):
            pass
        return (key == "c" and self._by_camera(guide, made)) or _by_questions(guide, made)

    def scan(self) -> tuple[State, Scheme]:
        from ...calibration.colours import load_palette
        from .scanning import scan_sources, settled, sure_cube

        live = self._live_sources()
        scan = settled(scan_sources(live, self.mirror if live else "auto", palette=load_palette(self.colours)))
        return sure_cube(scan, json=False), scan.scheme

    def _by_camera(self, guide: Guide, made: int) -> Guide | None:
        from ...vision.live import FrameSource
        from ..guide.followed_guide import FollowedGuide

        followed = FollowedGuide(guide, made)
        try:
            with FrameSource(next(iter(self._live_sources()), "0")) as frames:
                tell("Point a corner of the cube at the camera, so that it sees three sides. Then try another corner.")
                for picture, seconds in frames:
                    followed.feed(picture, seconds)
                    if followed.is_found:
                        tell("I have found your cube.", "green")
                        return followed.guide.after(Slip(followed.made, Moves(filter(None, [followed.halfway]))))
                    if seconds > _LOOKING_SECONDS:
                        break
        except CubebotError as error:
            tell(worded(error), "yellow")
        tell("The camera has not found your cube, so here are the questions.")
        return None

    def _live_sources(self) -> list[str]:
        """Files show the cube as it was. With no other source, camera 0 is used."""
        from ...vision.live.devices import is_moving_source

        moving = filter(is_moving_source, self.sources)
        return [source for source in moving if not os.path.isfile(source)]  # noqa: PTH113 (Path raises on a long URL)


def _by_questions(guide: Guide, made: int) -> Guide | None:
    lost, colours = Lost.at(guide, made), guide.scheme.colours
    tell(lost.hold.words, "bold")
    while lost.candidates:
        if not (found := lost.found):
            tell(lost.question)
            lost = lost.answered(colours[choose("Its colour?", colours)])
            continue
        tell("Unfolded, with the front in the middle, it should look like this:")
        show_net(found.colours)
        if confirm("Is this your cube?"):
            return guide.after(found.slip)
        lost = lost.denied()
    return None
