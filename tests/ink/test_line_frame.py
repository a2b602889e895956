import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf.ink import line_frame
from fontgan_tf.ink.line_frame import PlacedInk, fit_centre, frame_page, merge, pack_strips


def block(height, width):
    return np.full((height, width), 255, np.uint8)


def test_centre_follows_a_sloping_line():
    centre = fit_centre([PlacedInk(block(21, 100), x, 50 + x // 20) for x in range(0, 2000, 200)])
    assert centre.slope == pytest.approx(0.05, abs=1e-3)
    assert centre.at(50) == pytest.approx(60, abs=0.5)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(height=st.integers(20, 200), top=st.integers(-500, 500))
def test_any_size_and_position_is_framed_alike(height, top):
    line = [PlacedInk(block(height, 3 * height), i * 4 * height, top) for i in range(3)]
    words, gaps = frame_page([line])
    rows = words[0].sum(axis=1)
    centre = np.average(np.arange(64), weights=rows)
    assert centre == pytest.approx(line_frame.CENTRE_ROW, abs=1.3)
    assert np.sqrt(np.average((np.arange(64) - centre) ** 2, weights=rows)) == pytest.approx(8, abs=0.3)
    assert gaps == [28, 28]  # A block whose spread is 8 is 8 * sqrt(12) high, and the gaps are as wide.


def test_merge_keeps_overlapping_ink():
    merged = merge([PlacedInk(block(2, 2), 5, 5), PlacedInk(np.eye(2, dtype=np.uint8) * 9, 6, 6)])
    assert (merged.left, merged.top) == (5, 5)
    assert merged.ink.tolist() == [[255, 255, 0], [255, 255, 0], [0, 0, 9]]


def test_strips_hold_whole_words_in_order_and_repeat_when_few():
    strips = pack_strips([block(64, 100), block(64, 60) // 5], [20], count=3)
    assert strips[0, 0].tolist() == [0] * 8 + [255] * 100 + [0] * 20 + [51] * 60 + [0] * 68
    assert (strips == strips[0]).all()


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(1, 900), min_size=1, max_size=12), st.lists(st.integers(0, 200), max_size=4))
def test_no_strip_is_blank_and_margins_stay_clear(widths, gaps):
    strips = pack_strips([block(64, width) for width in widths], gaps)
    assert strips.shape == (4, 64, 256)
    assert strips[:, :, 8].all()
    assert not strips[:, :, :8].any() and not strips[:, :, 252:].any()


def test_blank_words_are_refused():
    with pytest.raises(ValueError, match="at least one word"):
        pack_strips([np.zeros((64, 30), np.uint8)])
