"""The ways to get a `Scan`: from photos, from a colour sensor, or from faces that have already been read."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..cube import FACES
from ..cube.geometry import FACE_WORDS, SIZES
from ..support import InputError
from ..support.arguments import check_type
from .albums import image_paths, load_pictures
from .classifier.sightings import sighting_numbers
from .doubts import NoFaceInPicture
from .face import Face
from .finder.search import find_expected_face
from .fingers import read_beside_fingers
from .palette import Palette
from .pictures import MAX_PICTURES
from .pose import find_faces
from .reading import Reading
from .result import Scan, classified
from .sampling import read_faces

Picture = str | os.PathLike[str] | np.ndarray
_FACE_NAMES = {"top": "U", "bottom": "D", "rear": "B"} | {
    word: face for face in FACES for word in (face.lower(), FACE_WORDS[face])
}
# A word in a file's name: letters that may start with a capital, or a run of capitals. Digits and signs part them.
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_CLEARLY_LARGER = 1.4  # a face is the one turned to the camera if it covers this many times as much as any other


def scan_readings(
    readings: Iterable[Reading],
    *,
    mirror: bool | None = None,
    corrections: Mapping[str, str] | None = None,
    palette: Palette | None = None,
) -> Scan:
    """The likeliest cube, from faces in any order and rotation. Repeats are welcome; missing faces are named."""
    check_type("The readings", readings, Iterable, "a list of them")
    readings = tuple(readings)
    for reading in readings:
        check_type("A reading", reading, Reading, "what `read_face` returns, or give pictures to `scan_images`")
    pictures = len(set(sighting_numbers(readings)))
    if not 0 < pictures <= MAX_PICTURES:
        raise InputError(f"A scan takes from 1 to {MAX_PICTURES} pictures, not {pictures}. Give those of one cube.")
    if len(readings) > len(FACES) * MAX_PICTURES:
        raise InputError(f"{len(readings)} faces are too many for {pictures} pictures. Give each side of each once.")
    if len(sizes := sorted({reading.size for reading in readings})) > 1:
        kinds = " and some of ".join(f"a {size}x{size}" for size in sizes)
        raise InputError(f"Some faces are of {kinds}. Give the faces of one cube.")
    scan = classified(readings, mirror, palette)
    return scan.corrected(corrections) if corrections else scan


def scan_images(
    pictures: Picture | Iterable[Picture],
    *,
    mirror: bool | None = None,
    corrections: Mapping[str, str] | None = None,
    palette: Palette | None = None,
) -> Scan:
    """Read a cube from photos, folders or zips of photos, or BGR arrays. Every face that shows is read."""
    check_type("The pictures", pictures, Iterable | os.PathLike, "a folder, a zip, or a list of paths or BGR arrays")
    single = isinstance(pictures, str | os.PathLike) or (isinstance(pictures, np.ndarray) and pictures.ndim < 4)
    readings, faceless = read_pictures(_load([pictures] if single else pictures))  # pyright: ignore[reportArgumentType]
    return with_faceless(scan_readings(readings, mirror=mirror, corrections=corrections, palette=palette), faceless)


def with_faceless(scan: Scan, faceless: Sequence[NoFaceInPicture]) -> Scan:
    """Pictures with no face are doubts if faces are missing, as the likely cause. Otherwise they are only notes."""
    if not scan.missing:
        return replace(scan, notes=(*map(str, faceless), *scan.notes))
    for doubt in reversed(faceless):
        scan = scan.with_doubt(doubt)
    return scan


def scan_rgb(
    rgb: Sequence[Any] | np.ndarray,
    *,
    mirror: bool | None = None,
    corrections: Mapping[str, str] | None = None,
    palette: Palette | None = None,
) -> Scan:
    """Read a cube from a colour sensor: each sticker's (red, green, blue), in the order of a state's letters."""
    check_type("The readings", rgb, Sized, "a list of 54, each as (red, green, blue)")
    if len(rgb) not in SIZES:
        raise InputError(
            f"Got {len(rgb)} readings. Give 54 (24 for a 2x2, 96 for a 4x4): U R F D L B, each face row by row."
        )
    each = len(rgb) // 6
    readings = [Reading.from_rgb(rgb[at * each : (at + 1) * each], face) for at, face in enumerate(FACES)]
    return scan_readings(readings, mirror=mirror, corrections=corrections, palette=palette)


def read_pictures(
    pictures: Sequence[tuple[np.ndarray, str]], size: int | None = None
) -> tuple[list[Reading], list[NoFaceInPicture]]:
    """The faces in BGR pictures, each given with its file's name or "", and the pictures that have none."""
    found = [find_faces(image, size) for image, _ in pictures]
    if not (sizes := [faces[0].size for faces in found if faces]):
        raise InputError("No face of a cube was found. Show one whole face in each picture, well lit.")
    size = max(sorted(set(sizes)), key=lambda size: (sizes.count(size), size == 3))  # the commonest, or else a 3x3
    names = _face_names([Path(file).stem for _, file in pictures])
    good = [faces[0] for faces in found if faces and faces[0].size == size]
    readings, faceless = [], []
    for number, ((image, file), name, faces) in enumerate(zip(pictures, names, found, strict=True), 1):
        source = file or f"picture {number}"
        if faces and faces[0].size != size:
            faces = find_faces(image, size)
        if not faces and len(good) < 6:
            # The other pictures have told the size and where the cube tends to be, which helps with a hard one.
            faces = [face] if (face := find_expected_face(image, size, good)) else []
        if faces:
            seen = read_faces(image, faces, name if _first_faces_the_camera(faces) else None, source)
            readings += read_beside_fingers(image, faces, seen)
        else:
            faceless.append(NoFaceInPicture(source, size))
    return readings, faceless


def _first_faces_the_camera(faces: Sequence[Face]) -> bool:
    """If not, nobody can tell which of them a file's name means."""
    first, *others = (cv2.contourArea(face.corners.astype(np.float32)) for face in faces)
    return first >= _CLEARLY_LARGER * max(others, default=0)


def _load(pictures: Iterable[Picture]) -> list[tuple[np.ndarray, str]]:
    found: list[Path | np.ndarray] = []
    for picture in pictures:
        if not isinstance(picture, str | os.PathLike | np.ndarray):
            raise InputError(f"A {type(picture).__name__} is not a picture. Give paths, or arrays as OpenCV has them.")
        found += [picture] if isinstance(picture, np.ndarray) else image_paths([picture])
        if len(found) > MAX_PICTURES:
            raise InputError(f"There are more than {MAX_PICTURES} pictures. Give those of one cube.")
    loaded: list[tuple[np.ndarray, str]] = []
    for each in found:
        loaded += load_pictures(each, len(loaded)) if isinstance(each, Path) else [(_as_bgr(each), "")]
    return loaded


def _as_bgr(image: np.ndarray) -> np.ndarray:
    if image.dtype != np.uint8 or image.shape[2:] not in ((), (1,), (3,), (4,)) or image.ndim < 2 or not image.size:
        raise InputError(f"A {image.dtype} array of shape {image.shape} is not a picture. Give rows of uint8 BGR.")
    image = np.atleast_3d(image)  # grey is repeated in three channels, and alpha is dropped
    return np.ascontiguousarray(image.repeat(3, 2) if image.shape[2] == 1 else image[..., :3])


def _face_names(stems: Sequence[str]) -> list[str | None]:
    """`U`, `2_front` and `cubeLeft` name faces. A word that all the files share, as in `set-b-U`, does not."""
    words = [Counter(word.lower() for word in _WORD.findall(stem)) for stem in stems]
    shared = reduce(and_, words) if len(words) > 1 else Counter()
    faces = [{_FACE_NAMES[word] for word in own - shared if word in _FACE_NAMES} for own in words]
    return [each.pop() if len(each) == 1 else None for each in faces]
