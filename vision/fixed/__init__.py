"""A camera that is fixed on a rig: where its stickers are, and what several looks say of the cube."""

from .looks import Looks
from .view import FixedView, Spot

__all__ = ["FixedView", "Looks", "Spot"]
