"""Read a cube from photos, and have a robot solve it.

    python examples/scan_to_robot.py photos/
    python examples/scan_to_robot.py photos.zip --rig my-robot --port COM3

Without a port, the simulator stands in for the robot. Without photos, six are drawn of a random cube.
"""

import argparse

from cubebot.cube import State
from cubebot.robot import Robot, plan
from cubebot.support import CubebotError
from cubebot.vision import render_faces, scan_images

SIMULATOR = "sim://"


def solve_with_robot(photos: list, rig: str, port: str) -> None:
    scan = scan_images(photos)
    if not scan.sure:
        raise SystemExit(scan.problem)
    print("The cube:", scan.state)

    # A rig's own tables make its plans a little faster, but take a minute to build.
    planned = plan(scan, rig, may_build=False)
    print(f"The plan: {len(planned.actions)} actions, for the moves {planned.moves}")

    def ask(question: str) -> None:
        """Nothing moves until this returns."""
        loading = planned.profile.mechanics.loading.format_map(scan.scheme)
        if port != SIMULATOR:
            input(f"{loading if question == 'cube loaded' else ''} With your hands clear, press Enter.".strip())

    with Robot(port, rig) as robot:
        seconds = robot.run(planned, ask)
        print(f"Done in {seconds:.1f} s.")
        if robot.state:  # only the simulator can tell
            print("The simulated cube is", "solved." if robot.state.is_solved else "not solved.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", nargs="*", help="a folder, a zip, or the photos of a 3x3")
    parser.add_argument("--rig", default="six-motor", help="a preset, or a profile of your own")
    parser.add_argument("--port", default=SIMULATOR)
    options = parser.parse_args()
    if options.port != SIMULATOR and not options.photos:
        parser.error("A real robot needs photos of the real cube.")
    try:
        solve_with_robot(options.photos or render_faces(State.random(1), seed=2), options.rig, options.port)
    except CubebotError as error:
        raise SystemExit(str(error)) from None
