"""The inputs that the benchmarks share."""

import os
import sys
from pathlib import Path


def shared():
    folder = Path(os.environ.get("CUBEBOT_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "photos").is_dir():
        print("Skipped: real photos and states are not part of the project. Point CUBEBOT_SHARED at them.")
        sys.exit()
    return folder


def random_states(count=None):
    return (shared() / "states" / "random.txt").read_text().split()[:count]
