"""The user's folders. Asking for one does not create it."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Where tables, compiled kernels and builds go: all of it can be made again."""
    return Path(os.environ.get("CUBEBOT_CACHE") or platformdirs.user_cache_path("cubebot", False)).expanduser()


def config_folder() -> Path:
    """Where profiles and journals go."""
    return Path(os.environ.get("CUBEBOT_CONFIG") or platformdirs.user_config_path("cubebot", False)).expanduser()
