"""The scan-solve-turn-check job, and its views: the commands, the window and the page."""

from .cli import main

__all__ = ["main"]
