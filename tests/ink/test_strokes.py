"""Measuring and changing stroke weight."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.ink.strokes import stroke_width, thicken


def ring(width):
    """A stroke that runs in every direction and has no ends."""
    y, x = np.indices((96, 96)) - 47.7
    return to_uint8(width / 2 + 0.5 - np.abs(np.hypot(x, y) - 30))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(7, 14), st.floats(-3, 5))
def test_the_width_changes_by_the_pixels_asked_for(width, change):
    assert stroke_width(ring(width)) == pytest.approx(width, rel=0.03)
    assert stroke_width(thicken(ring(width), change)) == pytest.approx(width + change, abs=0.35)


def test_several_images_are_measured_and_changed_together():
    stack = np.stack([ring(4), ring(8)])
    assert stroke_width(stack) == stroke_width(list(stack)) == pytest.approx(6, rel=0.03)
    assert np.array_equal(thicken(stack, 1.5)[1], thicken(stack[1], 1.5))
    assert np.array_equal(thicken(stack, 0), stack)
    assert stroke_width(np.zeros((4, 4), np.uint8)) == 0


def test_hairlines_and_narrow_gaps_survive():
    image = np.zeros((40, 60), np.uint8)
    image[5:35, 5:17] = image[5:35, 43:55] = image[19:21, 17:43] = 255
    assert ndimage.label(thicken(image, -4) > 127)[1] == 1
    assert (thicken(255 - image, 4)[19:21, 20:40] < 128).all()
