"""The classes that a glyph weights file may name."""

from fontgan_tf.glyphs.fewshot.generator import FewShotGenerator
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator


def generator_classes() -> list[type[GlyphGenerator]]:
    """Every generator class that has been defined so far. Of two with one name, the later one is used."""
    found: list[type[GlyphGenerator]] = [GlyphGenerator]
    for each in found:
        found += each.__subclasses__()
    return [*found[1:], FewShotGenerator, PaperGlyphGenerator]
