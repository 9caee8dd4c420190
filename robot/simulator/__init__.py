"""Boards and rigs without hardware. Add this package to `serial.protocol_handler_packages` for its two URLs."""

from .bench import Bench

__all__ = ["Bench"]
