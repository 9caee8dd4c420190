"""What came of a job."""

from dataclasses import dataclass

from ...cube import Moves, State
from ..rig.stopwatch import Part

MAX_RETRIES = 3


@dataclass
class Outcome:
    """What is known so far. `final_state` is seen, never computed: where nothing can see it, `solved` is None too."""

    state: State | None = None
    moves: Moves | None = None
    robot_seconds: float | None = None  # predicted
    elapsed_seconds: float | None = None  # by the controller's clock
    total_seconds: float | None = None  # from the first picture, or else from planning, to the last step
    total_parts: dict[Part, float] | None = None
    looking_turns: int = 0  # made only to show the cube to the rig's cameras
    final_state: State | None = None
    solved: bool | None = None
    retries: int = 0  # after a slip or a doubtful look. The seconds include them; `state` and `moves` do not.
    centres_seen: bool | None = None  # by the rig's camera, if it has one
    actions_done: int = 0  # of its plans: those for loading, looking and letting go are not counted
    actions_sent: int = 0  # those, and any that may have been made
    witness: str = ""  # who saw `final_state`, as in "as the rig's camera saw"
    confirmed: bool = True  # whether the controller can tell that an action was made, and not only sent

    @property
    def why_unsolved(self) -> str:
        if self.retries == MAX_RETRIES:
            return (
                f"After {MAX_RETRIES} more tries, turns keep slipping. Tighten the couplers or grips, or find a safe "
                "speed: cubebot calibrate timing --faster"
            )
        if not self.confirmed:
            return "Its moves were only sent: the board may have missed some, or it was not the cube planned for."
        return "It was not the cube that was planned for, or was loaded another way up, or a turn slipped."

    def fields(self) -> dict[str, object]:
        fields: dict[str, object] = {
            name: value for name, value in vars(self).items() if name not in ("witness", "confirmed")
        }
        return fields | {"moves": None if self.moves is None else str(self.moves)}
