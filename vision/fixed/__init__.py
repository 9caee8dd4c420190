"""Cameras that are fixed on a rig, which holds the cube in front of them. The stickers are always at the same pixels.

view.py              where those are: the calibration that a rig's profile keeps
views.py             the same for all of a rig's cameras together
locating.py          three ways to find that out, with spots.py
rig_observations.py  pictures taken between the rig's moves, put together into one scan
plain_cube.py        the short cut for a cube that leaves no doubt
exposure.py          undoing a camera's automatic settings, and matching one camera's colours to another's

A *place* is where a sticker can be on the rig's sides. Places are numbered and named as the stickers of a state are.
A *look* is one picture from each camera, all of the same moment. The argument `held` [look, place] says which of the
cube's stickers lay at each place in each look.
"""

from .rig_observations import RigObservations
from .view import FixedView, Spot
from .views import FixedViews, Look

__all__ = ["FixedView", "FixedViews", "Look", "RigObservations", "Spot"]
