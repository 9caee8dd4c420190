"""The Arduino sketch, and the code that builds, flashes and emulates it."""

from .emulator import Emulator
from .toolchain import flash, write_sketch

__all__ = ["Emulator", "flash", "write_sketch"]
