"""What the solver keeps in the cache folder."""

import sys
from pathlib import Path
from typing import Literal, NamedTuple

from ..support import DeviceError
from .cache import kernel_folder, table_folder
from .coordinates import COORDINATES
from .move_masks import MOVE_MASKS
from .pocket import POCKET
from .pruning import PHASE1, PHASE2
from .revenge.search import ready_tables as ready_4x4_tables
from .search import ready_tables
from .store import is_whole

_CUBE_TABLES = {table.name: table for table in (COORDINATES, PHASE1, PHASE2, MOVE_MASKS, POCKET)}


class Entry(NamedTuple):
    name: str
    bytes: int
    status: Literal["ready", "not built", "damaged or outdated"]


def survey() -> list[Entry]:
    """The cubes' tables, and those that the 4x4, rigs and puzzles have added. Each file is read and checked."""
    entries = []
    for name in dict.fromkeys([*_CUBE_TABLES, *sorted(path.stem for path in table_folder().glob("*.table"))]):
        path = table_folder() / f"{name}.table"
        if not path.is_file():
            entries.append(Entry(name, 0, "not built"))
        else:
            sound = _CUBE_TABLES[name].read() is not None if name in _CUBE_TABLES else is_whole(path)
            entries.append(Entry(name, path.stat().st_size, "ready" if sound else "damaged or outdated"))
    return entries


def build(size: int = 3) -> None:
    """Everything that `solve` needs for the 2x2 and the 3x3. The 4x4's tables are big, and are built if asked for."""
    ready_tables()
    POCKET.load()
    if size == 4:
        ready_4x4_tables()


def clear() -> int:
    """Delete the tables and kernels, and nothing else that the folder may hold. Returns the bytes freed."""
    files: list[Path] = []
    for folder, kind in ((table_folder(), "table"), (kernel_folder(), "kernel")):
        files += [*folder.glob(f"*.{kind}"), *folder.glob(f".*.{kind}.*.tmp")]
    freed = sum(file.stat().st_size for file in files)
    in_use = []
    for file in files:
        try:
            file.unlink(missing_ok=True)
        except PermissionError:
            if sys.platform != "win32":
                raise
            in_use.append(file.stem)  # Windows cannot delete a file that a running program has mapped
    if in_use:
        raise DeviceError(
            f"These are in use, and were not cleared: {', '.join(in_use)}. "
            "Close any other cubebot that is running, such as `cubebot ui`, and try again."
        )
    return freed
