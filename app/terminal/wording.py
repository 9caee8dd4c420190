"""Faults and doubts in a terminal's terms, where the next step is a flag or a command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...robot.errors import NoBoard, SeveralBoards
from ...support import CubebotError
from ..job.choosing import NothingToResume
from ..job.job import CubeNotFound
from ..rig.camera import CameraNotCalibrated
from ..setting_up.saving import ProfileExists

if TYPE_CHECKING:  # a run without a camera loads no OpenCV
    from ...vision.doubts import Doubt

SCAN_INSTEAD = "To scan it instead, add a camera's number, photos or --state STATE to this command."


def worded(error: CubebotError) -> str:
    match error:
        case NoBoard() if error.others:
            advice = (
                "If one of them is the robot's board, give its port with --port. `cubebot flash --help` lists the "
                "boards that our firmware runs on; for another, keep its own sketch and add --controller text."
            )
        case NoBoard():
            advice = (
                "Check its USB cable (some only charge), or give its port with --port. "
                "To go without a robot, choose the simulator: --port sim://"
            )
        case SeveralBoards():
            advice = f"Choose one of them, as in --port {error.ports[0]}"
        case CameraNotCalibrated():
            advice = (
                f"{error.advice} To hold the cube up to a camera, name it without --camera: "
                f"cubebot run {next(filter(str.isdecimal, error.sources), 0)}"
            )
        case ProfileExists():
            advice = f"To build on it, use --rig {error.name}. To keep it, choose another --name."
        case CubeNotFound():
            advice = SCAN_INSTEAD
        case NothingToResume(elsewhere=[_, *_]):
            advice = "To finish that one, give its --port."
        case NothingToResume():
            advice = "Start one with: cubebot run"
        case _:
            return str(error)
    return f"{error.problem} {advice}"


def worded_doubt(doubt: Doubt) -> str:
    from ...vision.doubts import ImpossibleCube, MirrorMixed, MirrorUnknown, TooLittleSeen, UnclearStickers

    match doubt:
        case UnclearStickers([sticker, *_]) | TooLittleSeen([sticker, *_]) | ImpossibleCube(stickers=[sticker, *_]):
            return f"{doubt} To correct a sticker, add --set {sticker}=COLOUR."
        case MirrorUnknown():
            return f"{doubt.what} Add --mirror yes or --mirror no."
        case MirrorMixed():
            return f"{doubt.what} If all are, add --mirror yes. If not, take them again with one camera."
    return str(doubt)
