import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf.errors import FontganError
from fontgan_tf.ink.glyph_frame import Frame, frame_glyphs, ink_box


def square(left, top, side, shape, ink=255):
    image = np.zeros(shape, np.uint8)
    image[top : top + side, left : left + side] = ink
    return image


def test_the_median_box_sets_the_frame_and_an_outlier_does_not():
    frame = Frame.fit([(10, 20, 60, 40), (10, 20, 60, 40), (0, 0, 900, 900)])
    assert frame == Frame(2, 64 - 2 * 35, 64 - 2 * 30)
    np.testing.assert_allclose(frame.from_pixels(frame.to_pixels([[3, 4]])), [[3, 4]])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 90), st.integers(0, 90), st.integers(10, 100), st.integers(0, 50), st.integers(40, 255))
def test_any_place_size_and_darkness_gives_the_convention_and_relative_sizes_stay(left, top, unit, margin, ink):
    shape = (top + 4 * unit + margin, left + 4 * unit)
    full, small = square(left, top, 4 * unit, shape, ink), square(left + unit, top + unit, 2 * unit, shape, ink)
    framed = frame_glyphs([full, small, full, np.zeros((3, 3), np.uint8)])
    assert (framed.shape, framed.dtype) == ((4, 128, 128), np.uint8)
    assert [ink_box(glyph) for glyph in framed] == [(14, 14, 114, 114), (39, 39, 89, 89), (14, 14, 114, 114), None]
    assert not framed[:, :12].any()


@pytest.mark.parametrize("images", [[], [np.zeros((9, 9), np.uint8)]])
def test_no_ink_is_refused(images):
    with pytest.raises(FontganError, match="ink"):
        frame_glyphs(images)
