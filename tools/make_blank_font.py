"""Builds the font of a PDF's invisible text: one square glyph for every character of Unicode's basic plane."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from fontgan_tf.pages.formats.pdf import BLANK_FONT

EM, ASCENT, DESCENT = 1000, 850, -150
MANY_TO_ONE = 13


def main() -> None:
    # Readers take the box that they highlight from the outline, so the glyph cannot be empty.
    pen = TTGlyphPen(None)
    pen.moveTo((0, DESCENT))
    for corner in (0, ASCENT), (EM, ASCENT), (EM, DESCENT):
        pen.lineTo(corner)
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "square"], pen.glyph())

    builder = FontBuilder(EM)
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({0x20: "square"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (EM, 0)))
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupNameTable({"familyName": "Fontgan Blank", "styleName": "Regular", "psName": "FontganBlank"}, mac=False)
    builder.setupOS2(sTypoAscender=ASCENT, sTypoDescender=DESCENT, sCapHeight=ASCENT, fsType=0)
    builder.setupPost()
    table = CmapSubtable.newSubtable(MANY_TO_ONE)
    table.platformID, table.platEncID, table.language = 3, 10, 0
    table.cmap = dict.fromkeys(range(0x20, 0x10000), "square")
    builder.font["cmap"].tables = [table]
    builder.font.recalcTimestamp = False
    builder.save(BLANK_FONT)


if __name__ == "__main__":
    main()
