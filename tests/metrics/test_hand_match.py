"""Hand match, on invented writers."""

import numpy as np
import pytest

from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.errors import FontganError
from fontgan_tf.ink.glyph_frame import Frame
from fontgan_tf.ink.strokes import thicken
from fontgan_tf.metrics.hand_match import describe_shapes, hand_match

TEXT = "作外物委河近"


@pytest.fixture(scope="module")
def glyphs():
    return np.array([list(map(PenWriter(seed).write, TEXT)) for seed in range(4)])


def test_pen_size_and_place_do_not_count(glyphs):
    changed = np.array([Frame(0.8, 20, 5).apply(thicken(glyph, 2)) // 2 for glyph in glyphs[1]])
    written = describe_shapes(glyphs)
    assert hand_match(describe_shapes(changed), written, 1).all()
    assert not hand_match(describe_shapes(changed), written, 0).any()


def test_another_copy_by_the_same_writer_mostly_matches(glyphs):
    again = np.array([PenWriter(2).write(character, variant=1) for character in TEXT])
    assert hand_match(describe_shapes(again), describe_shapes(glyphs), 2).mean() > 0.8


def test_a_blank_glyph_matches_nobody_and_sets_must_pair_up(glyphs):
    written, blank = describe_shapes(glyphs), describe_shapes(0 * glyphs[0])
    assert not any(hand_match(blank, written, writer).any() for writer in range(4))
    for made, others in ((written[0, 1:], written), (written[0], written[:1])):
        with pytest.raises(FontganError, match="same characters"):
            hand_match(made, others, 0)
