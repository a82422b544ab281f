import re
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from skyfold.cyclone import (
    Camera,
    brightness_temperature,
    coldness_map,
    kelvin_map,
    reference_palette,
)
from skyfold.cyclone.frames import check_frame
from skyfold.errors import InputError

FORMATS = ["JPEG", "PNG", "GIF"]
READERS = [
    brightness_temperature,
    reference_palette,
    lambda path: coldness_map(path, Camera(True)),
    lambda path: kelvin_map(path, Camera(True)),
]


def encoded(kind, size=(80, 80)):
    buffer = BytesIO()
    Image.radial_gradient("L").resize(size).save(buffer, kind)
    return buffer.getvalue()


@pytest.mark.parametrize("kind", FORMATS)
def test_whole_files_pass_and_cut_ones_do_not(kind):
    data = encoded(kind)
    check_frame(data)
    with pytest.raises(InputError, match="cut short"):
        check_frame(data[:-40])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a JPEG"),
        (b"\xff\xd8 and nothing else", "header"),
        (encoded("PNG", (20, 20)), "20 × 20"),
        (encoded("PNG", (5000, 64)), "5000 × 64"),
    ],
    ids=["empty", "text", "header", "small", "large"],
)
def test_the_cause_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        check_frame(data)


@given(st.sampled_from(FORMATS), st.integers(0, 400), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_is_read_or_refused_cleanly(tmp_path_factory, kind, place, noise):
    data = bytearray(encoded(kind))
    data[place : place + len(noise)] = noise
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    try:
        assert kelvin_map(path, Camera(False)).shape == (261, 261)
    except InputError as error:
        assert str(error).startswith(f"{path}: ")


@pytest.mark.parametrize("read", READERS)
def test_missing_and_barless_frames_are_named(read, frame, tmp_path):
    with pytest.raises(InputError, match=re.escape(f"{tmp_path / 'no.jpg'}: cannot be read")):
        read(tmp_path / "no.jpg")
    Image.open(frame).crop((0, 0, 640, 450)).save(frame, compress_level=1)
    with pytest.raises(InputError, match=re.escape(f"{frame}: ") + ".*no McIDAS"):
        read(frame)


def test_a_grey_ramp_is_not_a_colour_bar(frame):
    Image.open(frame).convert("L").save(frame, compress_level=1)
    with pytest.raises(InputError, match="colour bar"):
        brightness_temperature(frame)


@pytest.mark.parametrize("to_map", [coldness_map, kelvin_map])
def test_a_larger_colour_copy_gives_the_same_map(to_map, frame, tmp_path):
    larger = Image.open(frame).resize((1280, 960), Image.Resampling.NEAREST)
    larger.save(tmp_path / "larger.png", compress_level=1)
    expected = to_map(frame, Camera(True))
    np.testing.assert_array_equal(to_map(tmp_path / "larger.png", Camera(True)), expected)


@pytest.mark.parametrize("shift", [-6, 5])
def test_the_bar_is_found_a_few_rows_away(shift, frame, tmp_path):
    Image.open(frame).crop((0, -shift, 640, 480 - shift)).save(tmp_path / "moved.png")
    assert reference_palette(tmp_path / "moved.png") == reference_palette(frame)
    assert len(brightness_temperature(tmp_path / "moved.png")) == 456 + shift
    assert kelvin_map(tmp_path / "moved.png", Camera(True, side=None)).shape == (456, 640)
    assert coldness_map(tmp_path / "moved.png", Camera(True)).shape == (455, 640)
