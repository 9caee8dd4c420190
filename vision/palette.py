"""What one cube looks like under one lamp, learnt from a scan."""

from dataclasses import dataclass

from ..cube import STANDARD_SCHEME, Scheme


@dataclass(frozen=True)
class Palette:
    shades: tuple[tuple[float, float, float], ...]
    scheme: Scheme = STANDARD_SCHEME
    mirrored: bool = False
