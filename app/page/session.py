"""What every open page shares: the job, the user's edits of its cube, and the goal."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...solver.beginner.method import STAGES
from ...solver.beginner.teaching import check_teachable
from ...solver.patterns import patterns_for
from ...support import InputError
from ..guide.guide import Guide
from ..job.cube_now import CubeNow
from ..job.job import Job
from . import drawing
from .editable_cube import EditableCube
from .solving import Problem, Solver
from .state_store import StateStore

UNDO_STEPS = 100


class Session:
    """The user changes the job's cube through `shown`. When a robot has changed it, `shown` follows."""

    def __init__(self) -> None:
        self.store = StateStore()
        self.lock = threading.RLock()  # Stop never takes it
        self.job = Job()
        self.shown = EditableCube()
        self.target = "solved"
        self.teaches = False  # by the beginner's method, which has no goal but the solved cube
        self.running = False
        self.on_change: list[Callable[[], None]] = []  # of the cube or the goal, by the user
        self.serial = secrets.randbits(48)  # from a new start each time, as a browser remembers the last server's
        self._earlier: deque[EditableCube] = deque(maxlen=UNDO_STEPS)
        self.solver = Solver(self.lock, lambda shown: self.store.post(solution=shown))
        self.store.post(shapes=drawing.shapes(), solution=None)
        self._post()

    def close(self) -> None:
        self.solver.close()

    @contextmanager
    def unless_running(self) -> Iterator[None]:
        with self.lock:
            if self.running:
                raise InputError("The robot is busy with this cube. Let it finish, or press Stop.")
            yield

    def change(self, cube: EditableCube, *, by_camera: bool = False, undoable: bool = True) -> None:
        """A camera's scan is not ended by its own changes. A request that changes nothing is no step to undo."""
        with self.unless_running():
            if cube is self.shown:
                return
            self._show(cube, undoable=undoable)
            if not by_camera:
                self.tell_of_change()

    def edit(self, edit: Callable[[EditableCube], EditableCube]) -> None:
        with self.unless_running():
            self.change(edit(self.shown))

    def undo(self) -> None:
        with self.unless_running():
            if self._earlier:
                self._show(self._earlier.pop(), undoable=False)
                self.tell_of_change()

    def aim_at(self, target: str, made: int = 0, teaches: bool | None = None) -> None:
        """`made` is how many moves of the solution that is on show the user has made on the real cube."""
        with self.unless_running():
            if target not in patterns_for(self.shown.size):
                raise InputError("This cube has no such pattern. Pick one from the list.")
            if teaches:
                check_teachable(self.shown.size)
            if made:
                self.guide_at(made)
            self.target = target
            self.teaches = target == "solved" and (self.teaches if teaches is None else teaches)
            if made:
                self.job.follow(self.solver.moves, made)
                self._show(EditableCube.of_job(self.job.cube, followed=made), undoable=True)
            else:
                self._post()
            self.tell_of_change()

    def guide_at(self, made: int) -> Guide:
        """The solution on show, of which the user says that they have made so many moves."""
        if not (guide := self.solver.guide) or made > len(guide.turns):
            raise InputError("The solution has changed meanwhile. Look at the cube on the page, and try again.")
        return guide

    def go_on(self, guide: Guide) -> None:
        """The user's cube has turned out to be the one that this guide begins with."""
        with self.unless_running():
            cube = EditableCube.of_job(CubeNow.of(guide.state, guide.scheme, guide.moves))
            self._show(cube, undoable=False, guide=guide)
            self.tell_of_change()

    def show_what_the_robot_left(self) -> None:
        with self.lock:
            if self.job.cube != self.shown.now:
                self._show(EditableCube.of_job(self.job.cube), undoable=True)

    def tell_of_change(self) -> None:
        """End what belonged to the cube as it was: a camera's scan, or the result of a run."""
        for listener in self.on_change:
            listener()

    def _show(self, cube: EditableCube, *, undoable: bool, guide: Guide | None = None) -> None:
        if undoable and any(self.shown.colours):
            self._earlier.append(self.shown)
        self.shown, self.job.cube = cube, cube.now
        self._post(guide)

    def _post(self, guide: Guide | None = None) -> None:
        if self.target not in patterns_for(self.shown.size):
            self.target = "solved"
        self.teaches = self.teaches and self.shown.size in STAGES
        self.serial += 1
        problem = Problem(self.job.cube, self.target, self.serial, self.teaches, guide) if self.job.cube.state else None
        self.store.post(cube=self.shown.view() | {"can_undo": bool(self._earlier)}, solution=self.solver.ask(problem))
