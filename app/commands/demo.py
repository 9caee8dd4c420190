"""`cubebot demo`."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ...cube import FACES, State
from ..options import Json, Report, Rig, Seed
from ..terminal import tell


def demo(seed: Seed = None, rig: Rig = "six-motor", report: Report = None, json: Json = False) -> None:
    """See the whole job, with no camera and no robot.

    A rendered camera reads a random cube, and a simulated rig solves it.
    """
    import cv2

    from ...vision.rendered import render_faces
    from ..job.cube_now import CubeNow
    from ..job.job import Job
    from ..job.run import Run
    from ..setup import Setup
    from ..terminal.run_view import run_in_terminal
    from ..terminal.scanning import scan_sources, sure_cube

    seed = Random().randrange(10**6) if seed is None else seed
    rng = Random(seed)
    true_cube = State.random(rng)
    # The rig gets the true cube and the planner only the scan, so that a misread ends unsolved.
    setup = Setup(rig, f"sim://?state={true_cube}", camera="none")
    tell(f"Rendering and reading six pictures of a random cube (--seed {seed}).")
    with TemporaryDirectory() as folder:
        for face, picture in zip(FACES, render_faces(true_cube, seed=rng.randrange(2**32)), strict=True):
            cv2.imencode(".jpg", picture)[1].tofile(Path(folder, f"{face}.jpg"))
        scan = scan_sources([folder], report=report)
    run_in_terminal(Job(CubeNow.of(sure_cube(scan, json), scan.scheme)), setup, Run.start, yes=True, json=json)
