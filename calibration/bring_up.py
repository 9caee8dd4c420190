"""From a preset to the profile of the rig that was really built."""

from ..robot import Profile
from ..robot.driver import Driver
from ..robot.rigs.six_motor import RAMPS_SOCKETS
from ..robot.wiring import Board, Pin, Wiring
from .person import Person
from .servos import learn_servos
from .steppers import learn_steppers

# STEP and DIR of the sockets X, Y, Z and A of a CNC Shield V3, then two more drivers on the analog header.
_CNC_SHIELD = dict[str, tuple[Pin, Pin]](
    zip([*RAMPS_SOCKETS, "U"], [(2, 5), (3, 6), (4, 7), (12, 13), ("A0", "A1"), ("A2", "A3")], strict=True)
)
_CNC_SHIELD_ENABLE = 8


def on_board(preset: Profile, board: Board) -> Profile:
    """A preset, moved if need be to the other board. Its servos' pins exist on both."""
    values = preset.wiring.model_dump()
    if board == "uno":
        for name, stepper in values["steppers"].items():
            stepper["step"], stepper["direction"], stepper["enable"] = *_CNC_SHIELD[name], _CNC_SHIELD_ENABLE
    return Profile(rig=preset.rig, wiring=Wiring.model_validate(values | {"board": board}))


def bring_up(driver: Driver, profile: Profile, person: Person) -> Profile:
    """Move each motor, and ask what happened. Measured times are kept only if nothing has changed."""
    learn = learn_steppers if profile.wiring.steppers else learn_servos
    wiring = Wiring.model_validate(learn(driver, profile, person).model_dump())
    return Profile(rig=profile.rig, wiring=wiring, seconds=profile.seconds if wiring == profile.wiring else {})
