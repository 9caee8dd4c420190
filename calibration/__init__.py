"""Measuring rigs and cameras, and loading and saving their profiles."""

from .profiles import is_preset as is_preset
from .profiles import load_profile, rig_names, save_profile

__all__ = ["load_profile", "rig_names", "save_profile"]
