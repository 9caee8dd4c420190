import struct
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from cubebot.support import InputError
from cubebot.vision.albums import image_paths
from cubebot.vision.pictures import load_image


@pytest.fixture
def flag():
    """Red on the left and blue on the right."""
    pixels = np.zeros((40, 80, 3), np.uint8)
    pixels[:, :40], pixels[:, 40:] = (255, 0, 0), (0, 0, 255)
    return Image.fromarray(pixels)


def is_flag(picture):
    height, width, _ = picture.shape
    halves = picture[height // 2, [width // 4, 3 * width // 4]]
    return width == 2 * height and np.allclose(halves, [(0, 0, 255), (255, 0, 0)], atol=12)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("à b.JPG", "RGB"), ("立方.png", "RGBA"), ("a.png", "P"), ("a.webp", "RGB"), ("a.jpeg", "CMYK"), ("a.bmp", "RGB")],
)
def test_formats_and_names(tmp_path, flag, name, mode):
    flag.convert(mode).save(tmp_path / name)
    assert is_flag(load_image(tmp_path / name))


def test_the_content_tells_the_format(tmp_path, flag):
    flag.save(tmp_path / "a.jpg", "WEBP")
    assert is_flag(load_image(str(tmp_path / "a.jpg")))


@pytest.mark.parametrize("value", [np.uint8(100), np.uint16(100 * 257)])
def test_grey(tmp_path, value):
    Image.fromarray(np.full((4, 6), value)).save(tmp_path / "a.png")
    assert np.array_equal(load_image(tmp_path / "a.png"), np.full((4, 6, 3), 100))


def test_what_is_transparent_has_no_colour_unless_all_is(tmp_path, flag):
    flag.putalpha(0)
    flag.save(tmp_path / "a.png")
    assert is_flag(load_image(tmp_path / "a.png"))
    flag.putpixel((0, 0), (255, 0, 0, 255))
    flag.save(tmp_path / "a.png")
    assert load_image(tmp_path / "a.png")[0, :2].tolist() == [[0, 0, 255], [128, 128, 128]]


@pytest.mark.parametrize(("orientation", "stored"), [(6, "ROTATE_90"), (3, "ROTATE_180"), (2, "FLIP_LEFT_RIGHT")])
def test_exif_rotation(tmp_path, flag, orientation, stored):
    exif = Image.Exif()
    exif[0x112] = orientation
    flag.transpose(Image.Transpose[stored]).save(tmp_path / "a.jpg", exif=exif)
    assert is_flag(load_image(tmp_path / "a.jpg"))


def test_fifty_megapixels_are_scaled_down(tmp_path, flag):
    flag.resize((10_000, 5_000), Image.Resampling.NEAREST).save(tmp_path / "a.jpg")
    picture = load_image(tmp_path / "a.jpg")
    assert picture.shape == (1024, 2048, 3)
    assert is_flag(picture)


def test_heic_loads_or_names_the_extra(tmp_path, flag, monkeypatch):
    pillow_heif.from_pillow(flag).save(tmp_path / "IMG_1.HEIC")
    assert is_flag(load_image(tmp_path / "IMG_1.HEIC"))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match=r"IMG_1.HEIC.*heic extra"):
        load_image(tmp_path / "IMG_1.HEIC")


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, flag, side):
    flag.save(tmp_path / "a.png")
    data = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "a.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(InputError, match=r"a\.png is past the limit of 120 megapixels"):
        load_image(tmp_path / "a.png")


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
@pytest.mark.parametrize("share", [0, 0.05, 0.7])
def test_a_broken_file_is_named(tmp_path, name, share):
    path = tmp_path / name
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=f"{name} is .*damaged"):
        load_image(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.jpg"):
        load_image(*image_paths([tmp_path / "gone.jpg"]))


def test_a_folder_gives_only_its_pictures_in_natural_order(tmp_path):
    for name in ("side10.JPG", "Side2.png", "._Side2.png", "notes.txt", "Thumbs.db"):
        (tmp_path / name).touch()
    (tmp_path / "old.jpg").mkdir()
    assert [path.name for path in image_paths([tmp_path])] == ["Side2.png", "side10.JPG"]


def test_no_pictures_and_too_many(tmp_path):
    with pytest.raises(InputError, match="no pictures"):
        image_paths([tmp_path])
    for number in range(61):
        (tmp_path / f"{number}.jpg").touch()
    with pytest.raises(InputError, match="limit of 60"):
        image_paths([tmp_path])
