"""A robot that shows the cube to its own cameras."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...cube import Moves, Scheme, State
from ...robot.scan_paths import CENTRES, PLACES, Viewpoint, stickers_that_prove_a_slip
from ...support import DeviceError, InputError
from ...vision import Palette, Scan
from ...vision.doubts import PicturesDisagree, TooLittleSeen
from ...vision.fixed import FixedViews, Look, RigObservations
from ...vision.fixed.view import PLACE_NAMES, is_centre, shows_enough
from .session import RigSession

# Stickers known only from the others, beyond which a cube has not been seen.
_MOST_UNCLEAR = 6  # that were in view
_MOST_INFERRED = 12  # in all. From two opposite corners, the shafts hide six.


class Askew(DeviceError):
    """Another turn could jam the cube, so nothing more may move."""

    advice = (
        "Turn it square. If it is square and nothing hides it, the camera has moved: run `cubebot calibrate camera`."
    )

    def __init__(self, places: Sequence[str], cameras: int = 1) -> None:
        swapped = " It also looks so if the cameras have swapped numbers." * (cameras > 1)
        super().__init__(f"A layer looks askew at {' '.join(places)}, so the robot stopped.{swapped}")
        self.places = places


class RigScan(NamedTuple):
    scan: Scan  # of the cube as it was before the rig moved it
    moves: Moves  # that the rig has made since

    @property
    def now(self) -> State | None:
        return self.scan.state.apply(self.moves) if self.scan.state and self.scan.sure else None


class RigScanner:
    """For a rig that holds a cube. Every picture is also a check that the layers are square.

    If the cameras see nearly all of the cube, it is read at a glance, and turned only if that leaves a doubt.
    """

    def __init__(self, session: RigSession, views: FixedViews, loaded: Scheme, palette: Palette | None = None) -> None:
        """`loaded` has the colour that each side's centre was given when the cube went in."""
        if not session.paths.rotates:  # what lies at a centre is a shaft
            views = views.without(CENTRES)
        self.session, self.views, self.loaded, self.palette = session, views, loaded, palette
        hidden = set(PLACES).difference(views.places)
        self.sees_centres = not hidden >= CENTRES
        sees_only_some_centres = self.sees_centres and not CENTRES.isdisjoint(hidden)
        self._can_glance = len(hidden - CENTRES) <= _MOST_INFERRED and not sees_only_some_centres

    def scan(self) -> RigScan:
        if (glance := self._glance()) and glance.scan.sure:
            return glance
        views = self._trusted(glance)
        path = self.session.paths.covering(self.session.here.stance, views.places)
        return self._read(views, path, self._looks(path))

    def check(self, expected: State) -> RigScan:
        """A scan that, if it finds the cube expected, undoes any turns of its own and watches each of those too."""
        if (glance := self._glance()) and glance.scan.sure:
            return glance
        views = self._trusted(glance)
        out, back = self.session.paths.out_and_back(self.session.here.stance, views.places, expected)
        looks = self._looks(out)
        seen = self._read(views, out, looks)
        if not (back and seen.scan.sure and seen.scan.state == expected):
            return seen
        observations = _observations(views, [*out, *back], [*looks, *self._looks(back)])
        return RigScan(_unless_at_odds(seen.scan, observations), Moves())

    def _glance(self) -> RigScan | None:
        """One look, with no turn."""
        if not self._can_glance:
            return None
        here = self.session.here
        path = [here.then(self.session.paths.to_show(here.stance.pose))]
        return self._read(self.views, path, self._looks(path))

    def _trusted(self, glance: RigScan | None) -> FixedViews:
        """Without the places where a glance left stickers in doubt, so that the rig shows those somewhere else."""
        if not glance:
            return self.views
        unclear, held = {*glance.scan.doubtful, *glance.scan.inferred}, self.session.here.held
        trusted = self.views.without([place for place in PLACES if PLACE_NAMES[held[place]] in unclear])
        is_enough = 2 * len(trusted.names) >= len(self.views.names) and shows_enough(trusted.names)
        return trusted if is_enough else self.views

    def _looks(self, path: Sequence[Viewpoint]) -> list[Look]:
        looks = []
        for viewpoint in path:
            look = self.views.fitted(self.session.look_from(viewpoint))
            if self.views.crossed(look):
                look = self.views.fitted(self.session.grab())  # the first may have caught the end of the move
                if crossed := self.views.crossed(look):
                    raise Askew(crossed, cameras=len(look))
            looks.append(look)
        return looks

    def _read(self, views: FixedViews, path: Sequence[Viewpoint], looks: Sequence[Look]) -> RigScan:
        observations = _observations(views, path, looks)
        try:
            scan = observations.scan(self.loaded, self.palette)
        except InputError as error:
            raise DeviceError("The rig's camera sees no colours. Check the lamp, and that the cube is in.") from error
        if not self.sees_centres:
            scan = replace(scan, inferred=tuple(name for name in scan.inferred if not is_centre(name)))
        unclear = [name for name in scan.inferred if PLACE_NAMES.index(name) in observations.stickers]
        if scan.sure and (len(unclear) > _MOST_UNCLEAR or len(scan.inferred) > _MOST_INFERRED):
            scan = replace(scan, doubtful=scan.inferred, inferred=()).with_doubt(TooLittleSeen(scan.inferred))
        moves = Moves(move for viewpoint in path for move in viewpoint.moves)
        return RigScan(_unless_at_odds(scan, observations) if len(looks) > 1 else scan, moves)


def _observations(views: FixedViews, path: Sequence[Viewpoint], looks: Sequence[Look]) -> RigObservations:
    return RigObservations(views, looks, [viewpoint.held for viewpoint in path])


def _unless_at_odds(scan: Scan, observations: RigObservations) -> Scan:
    enough = stickers_that_prove_a_slip(len(set(observations.names)))
    if scan.sure and len(set(observations.at_odds(scan.colours))) >= enough:
        return scan.with_doubt(PicturesDisagree())
    return scan
