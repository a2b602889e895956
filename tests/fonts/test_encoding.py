"""Glyphs coded all at once, against what fontTools makes of the bytes."""

import io

import numpy as np
from fontTools.misc.psCharStrings import encodeIntT2
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont, woff2
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fontgan_tf.fonts.encoding import _cff_numbers, last_bytes
from fontgan_tf.fonts.font import Font
from fontgan_tf.fonts.glyph import Glyph
from fontgan_tf.ink.outline import Outline

# Each format changes the form of a step at some of these sizes.
EDGES = [0, 1, 16, 17, 64, 65, 107, 108, 255, 256, 257, 768, 769, 1131, 1132, 1279, 1280, 4095, 4096, 9000]
coordinates = st.sampled_from([*EDGES, *(-edge for edge in EDGES)])
contours = st.lists(st.tuples(coordinates, coordinates, st.booleans()), min_size=3, max_size=40)


def glyph_of(rings):
    points = np.array([point[:2] for ring in rings for point in ring])
    on_curve = [index % 2 == 0 or point[2] for ring in rings for index, point in enumerate(ring)]
    return Glyph.rounded(Outline(points, np.array(on_curve), np.array(list(map(len, rings)))), 1000)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(contours, min_size=1, max_size=3))
@example([[(step, step, True) for step in range(700)]])
@example([[(x * step, y * step, True) for x in EDGES for y in EDGES for step in (0, 1)]])
def test_any_outline_reads_back_from_each_format(rings):
    glyph = glyph_of(rings)
    files = {format: Font({"永": glyph}).to_bytes(format) for format in ("ttf", "woff2", "otf")}
    ttf, packed, otf = (TTFont(io.BytesIO(data)) for data in files.values())
    for font in ttf, packed:
        stored = font["glyf"]["uni6C38"]
        np.testing.assert_array_equal(list(stored.coordinates), glyph.font_points())
        assert list(stored.flags) == glyph.outline.on_curve.tolist()
        assert stored.endPtsOfContours == (np.cumsum(glyph.outline.sizes) - 1).tolist()

    theirs = woff2.WOFF2GlyfTable()
    theirs.decompile(ttf.reader["glyf"], ttf)
    assert packed.reader.tables["glyf"].loadData(packed.reader.transformBuffer) == theirs.transform(ttf)

    otf.getGlyphSet()["uni6C38"].draw(pen := RecordingPen())
    starts = glyph.outline.segments()[0][::-1] * (1, -1)
    np.testing.assert_array_equal([points[-1] for verb, points in pen.value if verb in ("lineTo", "curveTo")], starts)
    program = otf["CFF "].cff.topDictIndex[0].CharStrings["uni6C38"].program
    assert np.diff(np.flatnonzero([isinstance(token, str) for token in program])).max() <= 49


def test_every_cff_number_is_coded_as_fonttools_codes_it():
    values = np.arange(-(2**15), 2**15)
    assert last_bytes(*_cff_numbers(values)) == b"".join(map(encodeIntT2, values.tolist()))
