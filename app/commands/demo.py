"""`cubebot demo`."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ...cube import FACES, State
from ..options import Json, Report, Rig, Seed
from ..terminal import tell


def demo(seed: Seed = None, rig: Rig = "six-motor", report: Report = None, json: Json = False) -> None:
    """The whole job with no hardware: a rendered camera reads a random cube, and a simulated rig solves it."""
    import cv2

    from ...vision.rendered import render_faces
    from ..job.job import Job
    from ..terminal.job_view import JobView
    from ..terminal.scanning import scan_sources, sure_cube

    seed = Random().randrange(10**6) if seed is None else seed
    rng = Random(seed)
    true_cube = State.random(rng)
    view = JobView(yes=True, json=json)
    # The rig gets the true cube and the planner only the scan, so that a misread ends unsolved.
    job = Job(rig, f"sim://?state={true_cube}", view)
    tell(f"Rendering and reading six pictures of a random cube (--seed {seed}).")
    with TemporaryDirectory() as folder:
        for face, picture in zip(FACES, render_faces(true_cube, seed=rng.randrange(2**32)), strict=True):
            cv2.imencode(".jpg", picture)[1].tofile(Path(folder, f"{face}.jpg"))
        scan = scan_sources([folder], report=report)
    cube = sure_cube(scan, json)
    view.report(job, lambda: job.run(cube, scan.scheme))
