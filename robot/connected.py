"""A robot on its controller: it takes a cube, runs checked plans on it, and gives it back."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any, Self

from ..cube import STANDARD_SCHEME, Scheme, State
from ..support import InputError
from ..support.files import check_writable
from .controllers import CONTROLLERS
from .controllers.batch import Watcher
from .errors import JournalFault, RobotFault, how_far
from .journal import Journal
from .journals import journal_path
from .loading import how_to_load
from .motors import Action
from .operator import ClearForServos, LoadCube, Operator
from .plans import Plan, Routine, Stance
from .ports import Port
from .profile import Profile
from .rigs import Step

_JOURNAL_ROOM = 50_000  # bytes: several times the journal of the longest solve

log = logging.getLogger(__name__)


class ConnectedRobot:
    """Opens a port and sets its controller up. Nothing moves until `take_cube`."""

    def __init__(self, port: Port, profile: Profile, name: str | None = None) -> None:
        """`name` is the profile's, and tells two robots apart when their ports do not."""
        log.debug("Profile %s: %s", name or profile.rig, profile.model_dump_json())
        self.profile = profile
        self.stance: Stance | None = None  # how it holds the cube, while it does
        self.clock_lead = 0.0  # seconds that its moves took beyond the wall's: a simulator keeps a time of its own
        self.controller = CONTROLLERS[profile.controller](port, profile.wiring)
        self.controller.connect()
        self._identity = self.controller.port.identity()
        self.journal = journal_path(self.controller.port, name or profile.rig)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.controller.disconnect()

    def halt(self) -> None:
        """Finish the current action and drop the rest. Safe from any thread."""
        self.controller.halt()

    def stop(self) -> None:
        """Stop at once. Safe from any thread."""
        self.controller.stop()

    def check_journal(self) -> None:
        """Find out before the cube is loaded, rather than with it half solved, that no journal can be kept."""
        try:
            check_writable(self.journal.parent, _JOURNAL_ROOM)
        except OSError as error:
            raise JournalFault(self.journal.parent, error) from error

    def adopt_journal(self, earlier: Path) -> None:
        """A run that is resumed under another port or profile takes its journal along, to be replaced in due course."""
        try:
            self.journal.parent.mkdir(parents=True, exist_ok=True)
            earlier.replace(self.journal)
        except OSError as error:
            raise JournalFault(self.journal.parent, error) from error

    def take_cube(
        self, operator: Operator, state: State | None = None, scheme: Scheme = STANDARD_SCHEME, how: str | None = None
    ) -> None:
        """Start the servos of the empty rig, have the cube put in while the steppers are free, and take hold of it."""
        rig = self.profile.mechanics
        self.stance = None
        self.controller.free()
        if rig.start:
            if rig.clearing:
                operator.tell(rig.clearing)
            operator.request(ClearForServos())
            self._handle(rig.start, "The servos were starting, and the cube was not turned.")
        operator.request(LoadCube(state, scheme, how or how_to_load(rig, state, scheme, self.controller.loading)))
        self._handle(rig.load, "The rig was taking hold of the cube, which was not turned.")
        self.stance = Stance(self.profile.loaded_pose)

    def turn(self, routine: Routine, progress: Watcher | None = None, notes: Mapping[str, Any] | None = None) -> float:
        """Run a routine on the cube that is held, and return the seconds that it took.

        `progress` is told how many actions are done or, by a controller without `reports_completion`, sent and waited
        for. A plan is journalled, along with any JSON values in `notes`.
        """
        self.check(routine)
        if routine.actions and not self.stance:
            raise InputError("The robot holds no cube. Load one first.")
        if not isinstance(routine, Plan):
            return self._perform(routine, None, progress)
        with closing(Journal(self.journal, routine, self._identity, notes or {})) as journal:

            def done(count: int) -> None:
                if self.controller.reports_completion:
                    journal.done(count)
                elif count == len(routine.actions):
                    journal.ended()
                if progress:
                    progress(count)

            try:
                return self._perform(routine, journal.sent, done)
            except RobotFault as fault:
                journal.failed(fault)
                raise

    def make(self, steps: Sequence[Step]) -> None:
        """Steps that are no plan, such as those that show the cube to a camera."""
        self.turn(Routine(self.profile, tuple(step.action for step in steps), stance=self.stance))

    def release(self) -> None:
        """Let a person take the cube out."""
        rig, stance = self.profile.mechanics, self.stance
        if stance and not rig.ready(stance.pose):
            raise InputError("The rig cannot let go of the cube in this pose. Finish a plan first.")
        self.stance = None
        made = "done" if self.controller.reports_completion else "sent"
        self._handle(rig.release if stance else (), f"All turns were {made}, and the rig was letting go.")
        self.controller.free()

    def check(self, routine: Routine) -> None:
        if routine.profile.wiring != self.controller.wiring or routine.profile.rig != self.profile.rig:
            raise InputError("This plan was made for another profile. Plan again.")
        loaded = Stance(self.profile.loaded_pose)
        if (routine.stance or loaded) != (self.stance or loaded):
            raise InputError("This plan begins with the cube held in another way. Plan again, from the robot's stance.")
        if isinstance(routine, Plan):
            routine.check()

    def _handle(self, actions: Sequence[Action], meanwhile: str) -> None:
        """Actions that turn nothing, and so leave nothing to resume."""
        try:
            self.controller.perform(actions)
        except RobotFault as fault:
            fault.done, fault.begun, fault.how_far = 0, 0, meanwhile
            raise

    def _perform(self, routine: Routine, before_send: Watcher | None, when_done: Watcher | None) -> float:
        if not routine.actions:
            return 0.0
        actions, clock, end = routine.actions, self.controller.clock, routine.end
        began, began_by_the_wall, self.stance = clock(), perf_counter(), None
        try:
            self.controller.perform(actions, before_send, when_done)
        except RobotFault as fault:
            fault.how_far = how_far(actions, fault.done, fault.begun)
            raise
        self.stance, seconds = end, clock() - began
        self.clock_lead += seconds - (perf_counter() - began_by_the_wall)
        return round(seconds, 4)
