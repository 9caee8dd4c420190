"""Finding a face: patches that could be stickers, lattices through them, and a close look at each lattice."""

from .search import find_face

__all__ = ["find_face"]
