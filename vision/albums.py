"""The photos of one cube, as people gather them: loose, in a folder or in a zip."""

import io
import os
import re
import shutil
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, BinaryIO, TypeVar, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from ..support import InputError
from .decoding import require_memory_for
from .pictures import (
    MAX_BYTES,
    MAX_PICTURES,
    check_pixels,
    decode_image,
    is_report,
    kept_small,
    opened,
    starts_as_a_report,
)

_ENDINGS = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .png .webp .bmp .tif .tiff .gif .ppm .pgm .avif .heic .heif".split()  # noqa: SIM905
)
_MOST_DIGITS = 20
_FOLDERS_NAMED = 4  # in a message
_ZIP_MARK = b"PK"
_MAX_LIST_BYTES = 2_000_000  # of a zip's list of files
_HEADER_BYTES = 500_000  # a phone's JPEG gives its size after a thumbnail and the maker's notes
_ENCRYPTED = 1  # a bit of a zip entry's flags

_Path = TypeVar("_Path", bound=PurePath)


def image_paths(sources: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files given, and the pictures in the folders given, in the order of their names."""
    paths: list[Path] = []
    for source in map(Path, sources):
        try:
            paths += _pictures_in_folder(source) if source.is_dir() else [source]
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}. Check the path.") from error
    _check_count(len(paths))
    return [path for path in paths if not is_report(path)]


def load_pictures(path: Path, earlier: int = 0) -> list[tuple[np.ndarray, str]]:
    """The BGR picture in a file, or those in a zip, each with its name. The scan has `earlier` ones already."""
    with opened(path) as file:
        return decode_pictures(file, str(path), earlier)


def decode_pictures(file: BinaryIO, name: str, earlier: int = 0) -> list[tuple[np.ndarray, str]]:
    """As `load_pictures`, from an open file."""
    if file.read(len(_ZIP_MARK)) != _ZIP_MARK:
        return [(kept_small(decode_image(file, name), earlier), Path(name).name)]
    try:
        with ZipFile(cast(BinaryIO, _ZipWithShortList(file, name))) as archive:
            return [
                (kept_small(_unpacked(archive, entry, f"{path.name} in {name}"), count), path.name)
                for count, (path, entry) in enumerate(_pictures_in_zip(archive, name, earlier).items(), earlier)
            ]
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{name} is a damaged zip, or it is cut short. Copy it again, or give the photos.") from error


def _pictures_in_folder(folder: Path) -> list[Path]:
    def own(folder: Path) -> list[Path]:
        return [path for path in folder.iterdir() if _is_picture(path.relative_to(folder)) and path.is_file()]

    paths = own(folder)
    if all(map(is_report, paths)):
        paths = []
        for inner in folder.iterdir():
            with suppress(OSError):  # a file, or a folder that the system keeps to itself
                paths += [] if _is_hidden(inner.name) else own(inner)
    return _of_one_cube(paths, str(folder))


def _pictures_in_zip(archive: ZipFile, name: str, earlier: int) -> dict[PurePosixPath, ZipInfo]:
    """Every limit is checked here, from the list of files and the pictures' headers, before one is unpacked."""
    # Windows' PowerShell writes backslashes.
    entries = {PurePosixPath(entry.filename.replace("\\", "/")): entry for entry in archive.infolist()}
    entries = {path: entry for path, entry in entries.items() if _is_picture(path) and not entry.is_dir()}
    for entry in entries.values():
        # Other methods are rare, and `zipfile` puts no bound on what a few of their bytes unpack to.
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            obstacle = "has a password" if entry.flag_bits & _ENCRYPTED else "is packed in an unusual way"
            raise InputError(f"{name} {obstacle}. Unpack it, and give the photos.")
    photos = [path for path, entry in entries.items() if not starts_as_a_report(archive.open(entry))]
    entries = {path: entries[path] for path in _of_one_cube(photos, name)}
    _check_count(earlier + len(entries))
    if sum(entry.file_size for entry in entries.values()) > MAX_BYTES:
        raise InputError(f"The pictures in {name} are past the limit of {MAX_BYTES // 10**6} MB. Scale them down.")
    for path, entry in entries.items():
        check_pixels(archive.open(entry).read(_HEADER_BYTES), f"{path.name} in {name}")
    return entries


def _unpacked(archive: ZipFile, entry: ZipInfo, name: str) -> np.ndarray:
    require_memory_for(name, entry.file_size)
    file = io.BytesIO()
    shutil.copyfileobj(archive.open(entry), file)  # bit by bit, so that it stops at the size that was checked
    return decode_image(file, name)


class _ZipWithShortList:
    """A file that refuses one long read. `ZipFile` reads a zip's whole list so, and has no limit of its own."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name = file, name

    def read(self, size: int = -1) -> bytes:
        if size > _MAX_LIST_BYTES:
            raise InputError(f"{self._name} holds too many files. Give a zip of one cube's photos.")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        return getattr(self._file, name)


def _of_one_cube(paths: Collection[_Path], place: str) -> list[_Path]:
    """Those nearest the top, sorted by name. Several folders may be several cubes, or one for each face."""
    if not paths:
        raise InputError(f"{place} holds no pictures. Give the folder that has the photos, or name them one by one.")
    depth = min(len(path.parts) for path in paths)
    nearest = sorted((path for path in paths if len(path.parts) == depth), key=_in_natural_order)
    folders = list(dict.fromkeys(path.parent for path in nearest))
    if 1 < len(folders) < len(nearest):
        names = ", ".join(folder.name for folder in folders[:_FOLDERS_NAMED])
        raise InputError(
            f"{place} has pictures in {len(folders)} folders ({names}{', ...' * (len(folders) > _FOLDERS_NAMED)}), "
            "which may be of different cubes. Give one of those folders, or one cube's photos."
        )
    return nearest


def _check_count(count: int) -> None:
    if count > MAX_PICTURES:
        raise InputError(
            f"{count} pictures are past the limit of {MAX_PICTURES}. Put one cube's in a folder of their own."
        )


def _is_picture(path: PurePath) -> bool:
    return path.suffix.lower() in _ENDINGS and not any(map(_is_hidden, path.parts))


def _is_hidden(name: str) -> bool:
    """macOS leaves `__MACOSX/._U.jpg` beside a photo, and Android `.thumbnails/` and `.trashed-U.jpg`."""
    return name == "__MACOSX" or (name.startswith(".") and name != "..")


def _in_natural_order(path: PurePath) -> str:
    """With its numbers padded to one length, so that 2.jpg comes before 10.jpg."""
    return re.sub(r"\d+", lambda number: number[0].zfill(_MOST_DIGITS), str(path).casefold())
