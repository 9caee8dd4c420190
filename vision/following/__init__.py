"""Following the turns that somebody makes on a known cube. docs/following.md explains it for users.

    frame --pose/--> FittedCube --sampling.py--> Readings --colours.py--> costs --beam.py--> hypotheses

follower.py joins those steps, and decides when a turn has been made and when the cube is lost.
"""

from .follower import Following, TurnFollower, find_among

__all__ = ["Following", "TurnFollower", "find_among"]
