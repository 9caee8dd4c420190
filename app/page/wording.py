"""Faults and doubts in the page's terms, where the next step is one of its controls."""

import logging
from collections.abc import Sequence

from ...cube.pieces import IllegalCube, miscounted
from ...robot.errors import NoBoard, SeveralBoards
from ...support import CubebotError
from ...support.memory import OUT_OF_MEMORY
from ...vision import doubts
from ..job.job import CubeNotFound, CubeUnknown
from ..rig.camera import CameraNotCalibrated
from ..setting_up.saving import ProfileExists

log = logging.getLogger(__name__)


def worded(error: Exception) -> str:
    """Any exception will do: the page must never be left waiting for a thread that has died."""
    match error:
        case NoBoard() if error.others:
            advice = (
                "If one of them is the robot's board, start `cubebot ui` again with --port and its port. To go "
                "without a robot, choose Simulator under Port."
            )
        case NoBoard():
            advice = "Check its USB cable (some only charge). To go without a robot, choose Simulator under Port."
        case SeveralBoards():
            advice = "Choose your robot's under Port."
        case ProfileExists():
            advice = f"To build on it, choose {error.name} under Rig."
        case CameraNotCalibrated():
            advice = "Press Find the stickers, under Set up."
        case CubeNotFound():
            advice = "Press Scan it again."
        case CubeUnknown():
            advice = "Finish scanning it, or correct its stickers under Check."
        case CubebotError() | OSError():
            return str(error)
        case MemoryError():
            return OUT_OF_MEMORY
        case _:
            log.error("The page met an unexpected error", exc_info=error)
            return f"cubebot has failed ({error!r:.200}). Try again; if it fails again, please report that."
    return f"{error.problem} {advice}"


def worded_doubt(doubt: doubts.Doubt, fault: str) -> str:
    """The net does not name its stickers, so they are pointed at by their marks. `fault` is from `worded_fault`."""
    match doubt:
        case doubts.UnclearStickers(stickers):
            unclear = "the sticker" if len(stickers) == 1 else f"the {len(stickers)} stickers"
            return f"Not sure of {unclear} marked “?”. Correct any that is wrong, or press Retake."
        case doubts.TooLittleSeen():
            return "The stickers marked “?” were not seen well. Correct any that is wrong, or Retake in even light."
        case doubts.ImpossibleCube():
            return f"{fault or doubt.what} If the net is wrong, correct it or press Retake."
        case doubts.CentresUnseen() | doubts.MirrorUnknown() | doubts.SeveralFits():
            return f"{doubt.what} Hold yours like each of these, and choose the one that matches."
        case doubts.TooManyFaces():
            return f"{doubt.what} Remove any photo that is of another cube, or check that the net is yours."
        case doubts.MirrorMixed():
            return f"{doubt.what} Check that the net is your cube, or scan it again with one camera."
        case doubts.CubeTurned():
            return f"{doubt.what} If one was, scan the cube again. If not, correct the net or press Retake."
        case doubts.FacesMissing(faces, centres):
            return doubt.what if centres else f"Not seen yet: {len(faces)} of the six faces."
    return str(doubt)


def worded_fault(fault: IllegalCube, colours: Sequence[str | None]) -> str:
    """Why a whole net is no cube."""
    if not fault.stickers:  # any piece could be the twisted one, so there is nothing to point at
        return str(fault)
    return f"No real cube has the stickers marked “!” like that. {miscounted([*map(str, colours)])}".strip()


def goal_in_words(pattern: str) -> str:
    return "a solved cube" if pattern == "solved" else f"the {pattern.replace('-', ' ')} pattern"
