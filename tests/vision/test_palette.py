from random import Random

import pytest

from cubebot.cube import Scheme, State
from cubebot.support import InputError
from cubebot.vision import Palette, learn_palette, scan_images, scan_readings, scan_rgb
from cubebot.vision.palette import WELL_SEPARATED, separation

CUBE, OTHER = State.random(Random(1)), State.random(Random(2))
CLOSE = {"red": (200, 52, 35), "orange": (208, 62, 35)}


@pytest.mark.parametrize(
    "colours",
    ["white red green blue orange yellow", "white orange green yellow red blue"],
    ids=["other", "mirror image"],
)
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_palette_knows_the_scheme_and_the_mirror(sense, show, colours, mirrored):
    scheme = Scheme(tuple(colours.split()))
    palette = learn_palette(scan_readings(show(sense(CUBE, scheme=scheme), 1, mirrored), mirror=mirrored))
    scan = scan_readings(show(sense(OTHER, 1, scheme), 2, mirrored), palette=palette)
    assert (scan.state, scan.sure, scan.mirrored) == (OTHER, True, mirrored)


def test_a_palette_settles_a_doubt(sense, show):
    paints = {"red": (240, 110, 170), "orange": (150, 90, 190)}  # pink and purple: which is which decides the mirror
    palette = learn_palette(scan_rgb(sense(CUBE, paints=paints)))
    readings = show(sense(OTHER, 1, paints=paints), 1)
    assert not scan_readings(readings).sure
    scan = scan_readings(readings, palette=palette)
    assert (scan.state, scan.sure) == (OTHER, True)


@pytest.mark.parametrize("seed", range(4))
def test_a_stale_palette_does_no_harm(sense, show, seed):
    # Its orange is today's red, and its camera mirrored.
    old = sense(CUBE, paints={"red": (150, 15, 45), "orange": CLOSE["red"]})
    stale = learn_palette(scan_readings(show(old, mirrored=True)))
    assert scan_readings(show(sense(OTHER, seed), seed), palette=stale).sure
    scan = scan_readings(show(sense(OTHER, seed, paints=CLOSE, noise=5), seed), palette=stale)
    assert not scan.sure or scan.state == OTHER


def test_separation_finds_the_colours_that_are_too_close(sense):
    assert min(separation(scan_rgb(sense(CUBE))).values()) > WELL_SEPARATED
    (pair, distance), *others = separation(scan_rgb(sense(CUBE, paints=CLOSE))).items()
    assert (pair, len(others)) == (("red", "orange"), 14)
    assert distance < WELL_SEPARATED


def test_no_palette_comes_of_a_partial_scan_or_bad_numbers(sense, show):
    with pytest.raises(InputError, match="whole cube"):
        learn_palette(scan_readings(show(sense(CUBE))[:5]))
    with pytest.raises(InputError, match="six shades"):
        Palette(((0, 0, float("nan")),) * 6)


def test_a_palette_from_one_real_set_loses_none_of_its_source(shared):
    first, *others = (scan_images(folder) for folder in sorted(shared.glob("photos/sets/rcube-*")))
    for scan in others:
        helped = scan_readings(scan.readings, palette=learn_palette(first))
        assert (helped.state, helped.sure) == (scan.state, True)
