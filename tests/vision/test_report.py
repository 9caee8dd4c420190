import numpy as np
import pytest

from cubebot.cube import STANDARD_SCHEME, State
from cubebot.cube.scheme import DISPLAY_RGB
from cubebot.support import InputError
from cubebot.vision import load_image, render_faces, scan_images, scan_rgb
from cubebot.vision.albums import image_paths
from cubebot.vision.drawing import bgr, net_boxes
from cubebot.vision.report import write_report

CUBE = State.from_scramble("R U F2 D' L B R2 U' F D2 L'")


@pytest.fixture(scope="module")
def scan():
    return scan_images(render_faces(CUBE, seed=3))


def test_the_report_has_the_net_and_each_face_as_sampled(tmp_path, scan):
    write_report(tmp_path / "é.PNG", scan)
    report = load_image(tmp_path / "é.PNG")
    net = [tuple(report[top + 15, left + 15]) for left, top, _, _ in net_boxes(3, 20, 20, 96)]
    assert net == [bgr(colour) for colour in STANDARD_SCHEME.paint(CUBE)]
    for reading in scan.readings:
        area = (report == reading.rgb[0, ::-1].astype(np.uint8)).all(2).sum()
        assert area > 30 * 30


def test_missing_faces_and_readings_without_pictures(tmp_path):
    write_report(tmp_path / "a.png", scan_images(render_faces(CUBE, seed=3)[:2]))
    write_report(tmp_path / "b.png", scan_rgb([np.multiply(DISPLAY_RGB[c], 4) for c in STANDARD_SCHEME.paint(CUBE)]))
    assert len(load_image(tmp_path / "a.png")) < len(load_image(tmp_path / "b.png"))


def test_a_report_replaces_only_a_report_and_is_not_read_as_a_photo(tmp_path, scan):
    (tmp_path / "U.png").write_bytes(b"a photo")
    for _ in range(2):
        write_report(tmp_path / "report.png", scan)
    with pytest.raises(InputError, match="not an earlier report"):
        write_report(tmp_path / "U.png", scan)
    with pytest.raises(InputError, match="PNG"):
        write_report(tmp_path / "report.txt", scan)
    assert image_paths([tmp_path]) == [tmp_path / "U.png"]
