"""Show a Rubik's cube to a webcam, and a home-built robot solves it.

Import what you need from its packages. This one imports none of them, so it takes no time.

    from cubebot.cube import Moves, State
    from cubebot.robot import Robot, plan
    from cubebot.solver import solve
    from cubebot.vision import scan_images
"""

__version__ = "0.2.0"
