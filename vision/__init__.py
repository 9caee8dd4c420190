"""From pictures of a cube to a `Scan`. docs/how-scanning-works.md explains each step, with pictures.

    picture --finder/, pose/--> Face --sampling.py--> Reading --classifier/--> Scan

scan.py joins those steps for photos, live/ for a camera that is shown the cube, and fixed/ for a camera on a rig.
Photos are opened by albums.py, pictures.py and decoding.py. The `Scan` is in result.py, with its doubts.py. A person
corrects it through edits.py and retaking.py, and report.py draws it.
following/ watches a known cube for turns.
rendered/ goes the other way, from a cube to pictures, for the demo and the tests.
"""

from .classifier.classification import Placement
from .doubts import Doubt
from .face import Face
from .finder import find_face
from .palette import Palette, learn_palette
from .pictures import load_image
from .pose import find_faces
from .reading import Reading
from .rendered import render_faces
from .report import write_report
from .result import Scan
from .retaking import retake_face
from .sampling import read_face
from .scan import scan_images, scan_readings, scan_rgb

__all__ = [
    "Doubt",
    "Face",
    "Palette",
    "Placement",
    "Reading",
    "Scan",
    "find_face",
    "find_faces",
    "learn_palette",
    "load_image",
    "read_face",
    "render_faces",
    "retake_face",
    "scan_images",
    "scan_readings",
    "scan_rgb",
    "write_report",
]
