"""The little that finding a face assumes about colour. Naming the colours comes later."""

import numpy as np

from .pyramid import largest_channel


def saturation(colours: np.ndarray) -> np.ndarray:
    return 1 + largest_channel(-colours) / (largest_channel(colours) + 1)


def vividness(colours: np.ndarray, white: float) -> np.ndarray:
    """0 to 1: a sticker is bright or saturated, and never a dark grey."""
    return ((largest_channel(colours) / white * (1 + 3 * saturation(colours) ** 2) - 0.15) / 0.35).clip(0, 1)


def unlikeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """0 to 1: whether two colours differ by more than light and shade."""
    first, second = (colours / (largest_channel(colours)[..., None] + 10) for colours in (first, second))
    return ((largest_channel(abs(first - second)) - 0.08) / 0.15).clip(0, 1)


def sameness(colours: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """0 to 1: whether colours are the usual one, in brightness too."""
    return (1 - largest_channel(abs(colours - usual)) / (0.3 * largest_channel(usual) + 1)).clip(0)
