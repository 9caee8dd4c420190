"""One picture file, as people have it."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from ..support import InputError
from ..support.arguments import check_type
from .decoding import decoded, require_memory_for

_MAX_PIXELS = 120_000_000
MAX_BYTES = 400_000_000
MAX_PICTURES = 60
_FULL_SIZE_PICTURES = 8
_LONGEST_SIDE_OF_THE_REST = 1024
REPORT_MARK = "cubebot scan report"
_MARK_WITHIN = 256  # bytes from the start of the file
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM", "AVIF", "HEIF")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)


def load_image(path: str | os.PathLike[str]) -> np.ndarray:
    """An upright BGR picture, at most 2048 pixels on a side. The file's content tells its format, not its name."""
    check_type("The path", path, str | os.PathLike, 'a file\'s name, such as "U.jpg"')
    with opened(path) as file:
        return decode_image(file, str(path))


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def decode_image(file: BinaryIO, name: str) -> np.ndarray:
    """As `load_image`, from an open file. `name` is for messages."""
    if (length := file.seek(0, os.SEEK_END)) > MAX_BYTES:
        raise _too_big(name)
    require_memory_for(name, 2 * length)  # merely to open a WebP file, Pillow copies it twice
    file.seek(0)
    _length, kind, brand = file.read(4), file.read(4), file.read(4)  # the start of a HEIC file's first box
    if kind == b"ftyp" and brand in _HEIC_BRANDS:
        _enable_heic(name)
    try:
        with warnings.catch_warnings(action="ignore"):  # about sizes that we check ourselves, and damaged EXIF
            if picture := _unless_too_big(file):
                return decoded(picture, name)
    except UnidentifiedImageError:
        raise InputError(f"{name} is not a picture, or it is damaged. Use a JPEG, PNG, WebP or HEIC file.") from None
    except _DECODER_ERRORS as error:
        raise InputError(f"{name} is damaged or cut short ({error}). Copy it again, or take a new photo.") from error
    raise _too_big(name)


def check_pixels(start: bytes, name: str) -> None:
    """Refuse a picture by the start of its file. If that does not tell the size, `decode_image` still checks it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = _unless_too_big(io.BytesIO(start))
    except _DECODER_ERRORS:
        return
    if not picture:
        raise _too_big(name)


def _unless_too_big(file: BinaryIO) -> Image.Image | None:
    """With only its header read."""
    Image.init()
    try:
        picture = Image.open(file, formats=[kind for kind in _FORMATS if kind in Image.OPEN])
    except Image.DecompressionBombError:
        return None
    return picture if picture.width * picture.height <= _MAX_PIXELS else None


def _too_big(name: str) -> InputError:
    return InputError(
        f"{name} is past the limit of {_MAX_PIXELS // 10**6} megapixels or {MAX_BYTES // 10**6} MB. Scale it down."
    )


def _enable_heic(name: str) -> None:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise InputError(
            f"{name} is a HEIC photo. Install cubebot's heic extra (pip install pillow-heif), or save it as JPEG."
        ) from None
    register_heif_opener()


def kept_small(picture: np.ndarray, earlier: int) -> np.ndarray:
    """A scan holds all its pictures at once, so one that comes after so many `earlier` ones is scaled down further."""
    height, width = picture.shape[:2]
    if earlier < _FULL_SIZE_PICTURES or (scale := _LONGEST_SIDE_OF_THE_REST / max(height, width)) >= 1:
        return picture
    return cv2.resize(picture, (round(width * scale) or 1, round(height * scale) or 1), interpolation=cv2.INTER_AREA)


def is_report(path: Path) -> bool:
    """A report saved beside the photos shows faces too, and must not be read as one of them."""
    try:
        with path.open("rb") as file:
            return starts_as_a_report(file)
    except OSError:
        return False  # loading it will say why


def starts_as_a_report(file: IO[bytes]) -> bool:
    return REPORT_MARK.encode() in file.read(_MARK_WITHIN)
