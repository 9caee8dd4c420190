"""Simulated rigs, moved by nothing but their motors' angles. They know none of the planner's rules."""

from ..profile import Profile
from .body import MechanicalFault
from .grippers import FourGrippers, TwoGrippers
from .mechanism import Mechanism
from .shafts import Shafts
from .tipper import Tipper

MECHANISMS: dict[str, type[Mechanism]] = {
    "six-motor": Shafts,
    "five-motor": Shafts,
    "four-gripper": FourGrippers,
    "two-gripper": TwoGrippers,
    "flipper": Tipper,
}


def mechanism(profile: Profile, seed: int = 0) -> Mechanism:
    """An empty rig, truly built as the profile says. The seed picks the pose that its servos were left in."""
    return MECHANISMS[profile.rig](profile.wiring, seed)


__all__ = ["MECHANISMS", "MechanicalFault", "Mechanism"]
