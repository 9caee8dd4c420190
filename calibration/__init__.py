"""Measuring rigs and cameras, and loading and saving their profiles."""

from .profiles import load_profile, save_profile

__all__ = ["load_profile", "save_profile"]
