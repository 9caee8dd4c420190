"""The layer-by-layer method, as it is taught to people. It makes no search, so it needs no table and no numba."""

from .lesson import Lesson
from .teaching import teach

__all__ = ["Lesson", "teach"]
