"""What came of a job."""

from dataclasses import dataclass

from ...cube import Moves, State

MAX_RETRIES = 3


@dataclass
class Outcome:
    """What is known so far. `final_state` is seen, never computed: where nothing can see it, `solved` is None too."""

    state: State | None = None
    moves: Moves | None = None
    robot_seconds: float | None = None  # predicted
    elapsed_seconds: float | None = None  # on a simulated port, by its own clock
    final_state: State | None = None
    solved: bool | None = None
    retries: int = 0  # after a slip or a doubtful look. The seconds include them; `state` and `moves` do not.
    centres_seen: bool | None = None  # by the rig's camera, if it has one

    @property
    def why_unsolved(self) -> str:
        if self.retries == MAX_RETRIES:
            return (
                f"After {MAX_RETRIES} more tries, turns keep slipping. Tighten the couplers or grips, or find a safe "
                "speed: cubebot calibrate timing --faster"
            )
        return (
            "It was not the cube that was planned for, or was loaded another way up, or a turn slipped. Scan it again."
        )

    def fields(self) -> dict[str, object]:
        return {**vars(self), "moves": None if self.moves is None else str(self.moves)}
