"""The work that the builder `font_glyphs` gives its worker processes, kept apart so that they import no TensorFlow."""

import io
import zlib

from PIL import Image

from fontgan_tf.datasets.font_sets import FaceFiles


def render_pngs(face: FaceFiles, characters: str) -> dict[str, bytes]:
    """A PNG file for each of the characters that the face draws."""
    pngs = {}
    for character, glyph in zip(*face.open().render(characters), strict=True):
        file = io.BytesIO()
        Image.fromarray(glyph).save(file, "PNG", compress_type=zlib.Z_RLE)
        pngs[character] = file.getvalue()
    return pngs
