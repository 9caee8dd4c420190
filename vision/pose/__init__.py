"""Fitting a whole cube to a picture, which gives every face that shows."""

from .fitted_cube import FittedCube
from .tracking import find_cube, find_faces

__all__ = ["FittedCube", "find_cube", "find_faces"]
