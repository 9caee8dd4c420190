"""Fitting a whole cube to a picture, which gives every face that shows.

tracking.py       `find_cube` and `find_faces`, and following a cube from frame to frame
search.py         finding a cube afresh, from the finder's squares of stickers
growing.py        from one square to the cube that it is part of
measured_cube.py  how well a guess at the cube fits the picture, and which sides can be read
adjustment.py     moving a guess to fit the stickers' edges
projection.py     the camera
fitted_cube.py    the result
"""

from .fitted_cube import FittedCube
from .tracking import find_cube, find_faces

__all__ = ["FittedCube", "find_cube", "find_faces"]
