import io
import struct
import zipfile
import zlib
from random import Random

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from cubebot.cube import FACES, State
from cubebot.support import InputError
from cubebot.vision import render_faces
from cubebot.vision.albums import decode_pictures, image_paths, load_pictures
from cubebot.vision.pictures import REPORT_MARK


def png(grey=0, **options):
    Image.new("L", (8, 8), grey).save(file := io.BytesIO(), "PNG", **options)
    return file.getvalue()


def report():
    (notes := PngImagePlugin.PngInfo()).add_text("Title", REPORT_MARK)
    return png(pnginfo=notes)


class Download(io.BytesIO):
    """A zip that is made while it is sent gives each size after the file, as phones' and cloud drives' do."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED, sink=io.BytesIO, zip64=False):
    with zipfile.ZipFile(file := sink(), "w", method) as archive:
        for name, data in files.items():
            with archive.open(name, "w", force_zip64=zip64) as entry:
                entry.write(data)
    return file.getvalue()


def read(data, earlier=0):
    return [(name, picture[0, 0, 0]) for picture, name in decode_pictures(io.BytesIO(data), "a.zip", earlier)]


def with_listed(data, offset, form, value):
    """The zip with one field changed, in the last entry of its list."""
    changed = bytearray(data)
    struct.pack_into(form, changed, data.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


@pytest.mark.parametrize(
    ("folder", "clutter", "options"),
    [
        ("", {}, {"method": zipfile.ZIP_STORED}),
        ("cube/", {"cube/": b"", "cube/.DS_Store": b"x", "__MACOSX/cube/._2.png": b"x"}, {"sink": Download}),
        ("Würfel\\", {"Würfel\\Thumbs.db": b"x", "Würfel\\old\\1.png": png()}, {}),
        ("iCloud Photos/", {"iCloud Photos/2.MOV": b"x", "iCloud Photos/2.AAE": b"x"}, {"zip64": True}),
        ("Takeout/Google Photos/a/", {"Takeout/index.html": b"x", "Takeout/Google Photos/a/2.png.json": b"x"}, {}),
        ("DCIM/Camera/", {"DCIM/.thumbnails/1.png": png(), "DCIM/Camera/.trashed-1.png": png()}, {}),
        ("./photos/", {"report.png": report(), "photos/seen.png": report(), "old.png/": b""}, {}),
    ],
    ids=["flat", "macOS", "PowerShell", "iCloud", "Takeout", "Android", "reports"],
)
def test_a_zip_gives_only_its_photos_in_natural_order(folder, clutter, options):
    data = zipped({f"{folder}10.PNG": png(10), f"{folder}2.png": png(2), **clutter}, **options)
    assert read(data) == [("2.png", 2), ("10.PNG", 10)]


def test_photos_in_a_zip_or_a_level_down_make_the_cube_and_keep_their_faces_names(tmp_path, cubebot):
    cube, folder = State.random(Random(1)), tmp_path / "unpacked" / "cube"
    folder.mkdir(parents=True)
    for face, picture in zip(FACES, render_faces(cube, seed=1), strict=True):
        first = Image.fromarray(picture[..., ::-1])
        first.save(folder / f"{face}.MPO", save_all=True, append_images=[Image.new("RGB", first.size)])
    (tmp_path / "cube.zip").write_bytes(zipped({f"cube/{path.name}": path.read_bytes() for path in folder.iterdir()}))
    assert [name for _, name in load_pictures(tmp_path / "cube.zip")] == [f"{face}.MPO" for face in "BDFLRU"]
    for source in "cube.zip", "unpacked":
        assert cubebot("scan", tmp_path / source).out == f"{cube}\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a/1.png", "a/2.png", "__MACOSX/1.png", ".git/1.png", "b/notes.txt"], ["a/1.png", "a/2.png"]),
        (["1.png", "old/1.png", "old/2.png"], ["1.png"]),
        (["report.png", "a/1.png"], ["a/1.png"]),
        (["side10/1.png", "side2/1.png"], ["side2/1.png", "side10/1.png"]),
        (["a/1.png", "a/2.png", "b/1.png"], r"2 folders \(a, b\), which may be of different cubes"),
        (["notes.txt"], "holds no pictures"),
    ],
)
def test_a_folder_and_its_zip_are_read_alike(tmp_path, files, expected):
    files = {name: report() if name == "report.png" else png(grey) for grey, name in enumerate(files)}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    if isinstance(expected, str):
        for attempt in lambda: image_paths([tmp_path]), lambda: read(zipped(files)):
            with pytest.raises(InputError, match=expected):
                attempt()
    else:
        assert image_paths([tmp_path]) == [tmp_path / name for name in expected]
        assert [grey for _, grey in read(zipped(files))] == [list(files).index(name) for name in expected]


def vast_png():
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + png()[24:29]
    return png()[:12] + header + struct.pack(">I", zlib.crc32(header)) + png()[33:]


TWO = {"1.png": png(), "2.png": png()}


@pytest.mark.parametrize(
    ("make", "earlier", "message"),
    [
        (lambda: zipped({f"{number}.png": png() for number in range(61)}), 0, "61 pictures are past the limit of 60"),
        (lambda: zipped(TWO), 59, "61 pictures are past the limit of 60"),
        (lambda: with_listed(zipped(TWO), 24, "<I", 400_000_000), 0, r"in a\.zip are past the limit of 400 MB"),
        (lambda: zipped(TWO | {"3.png": vast_png()}), 0, r"3\.png in a\.zip is past the limit of 120 megapixels"),
        (lambda: zipped(TWO | {f"{number:05000}": b"" for number in range(400)}), 0, "too many files"),
        (lambda: with_listed(zipped(TWO), 8, "<H", 1), 0, "has a password"),
        (lambda: zipped(TWO, zipfile.ZIP_BZIP2), 0, "unusual way. Unpack it"),
        (lambda: zipped(TWO)[:-30], 0, "damaged zip"),
        (lambda: with_listed(zipped(TWO), 24, "<I", 20), 0, "damaged zip"),
    ],
    ids=["count", "count in all", "bytes", "pixels", "files", "password", "method", "cut short", "false size"],
)
def test_a_zip_is_refused_before_any_picture_is_unpacked(monkeypatch, make, earlier, message):
    monkeypatch.setattr("cubebot.vision.albums._unpacked", lambda *_: pytest.fail("unpacked"))
    with pytest.raises(InputError, match=message):
        read(make(), earlier)


def test_a_broken_picture_in_a_zip_is_named():
    with pytest.raises(InputError, match=r"2\.png in a\.zip is not a picture"):
        read(zipped(TWO | {"2.png": b"text"}))


def test_a_zip_with_any_byte_changed_is_read_right_or_refused():
    data, refused = zipped({"1.png": png(1), "2.png": png(2)}), 0
    for at in range(len(data)):
        try:
            assert {grey for _, grey in read(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :])} <= {1, 2}
        except InputError:
            refused += 1
    assert refused > len(data) / 2


def test_later_pictures_of_a_zip_are_kept_small():
    Image.fromarray(np.zeros((20, 2000), np.uint8)).save(file := io.BytesIO(), "PNG")
    data = zipped({"1.png": file.getvalue(), "2.png": file.getvalue()})
    assert [picture.shape[1] for picture, _ in decode_pictures(io.BytesIO(data), "a.zip", 7)] == [2000, 1024]
