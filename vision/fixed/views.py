"""All the cameras of one rig, as one eye."""

from collections.abc import Collection, Sequence

import numpy as np

from .view import PLACE_NAMES, FixedView

Look = Sequence[np.ndarray]  # one picture from each camera, all of the same moment


class FixedViews(tuple[FixedView, ...]):
    """A view for each camera. Two of them may see the same place."""

    __slots__ = ()

    @property
    def names(self) -> list[str]:
        """Of the places that some camera sees."""
        return list(dict.fromkeys(name for view in self for name in view.stickers))

    @property
    def places(self) -> list[int]:
        return [PLACE_NAMES.index(name) for name in self.names]

    def without(self, places: Collection[int]) -> "FixedViews":
        names = {PLACE_NAMES[place] for place in places}
        return FixedViews(
            view.model_copy(update={"stickers": {at: spot for at, spot in view.stickers.items() if at not in names}})
            for view in self
        )

    def fitted(self, look: Look) -> Look:
        """Each picture at the size that was calibrated."""
        return [view.fitted(picture) for view, picture in zip(self, look, strict=True)]

    def crossed(self, look: Look) -> list[str]:
        """The places where some camera sees a seam run through what should be one sticker."""
        names = (name for view, picture in zip(self, look, strict=True) for name in view.crossed(picture))
        return list(dict.fromkeys(names))

    def colours(self, look: Look) -> np.ndarray:
        """[spot, RGB], camera by camera, just as the pictures have them."""
        pairs = zip(self, self.fitted(look), strict=True)
        return np.array([spot.colour(picture) for view, picture in pairs for spot in view.stickers.values()])
