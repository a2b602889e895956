"""The test of any folder of fonts, on the characters that training never sees."""

from itertools import islice

import numpy as np

from fontgan_tf.datasets.characters import FIFTY_TEST, NEVER_TRAINED, REFERENCES
from fontgan_tf.datasets.font_sets import FaceFiles, FontSet, map_faces
from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.ink.glyph_frame import SIZE

MOST_STYLES = 200
"""Style match compares each style with each, so a larger folder is tested on this many of its faces."""

_HELD_OUT = "".join(dict.fromkeys(FIFTY_TEST + NEVER_TRAINED))
_MOST_TRIED = len(_HELD_OUT)


def held_out_test(fonts: FontSet) -> GlyphTest | None:
    """The test of a set's styles, or None if none of them has both a held-out character and a training one.

    Each face is tested on the characters of the 50-style test, and on other held-out ones for any that it lacks.
    """
    faces = fonts.faces[1:]
    faces = tuple(faces[index] for index in np.linspace(0, len(faces) - 1, min(len(faces), MOST_STYLES), dtype=int))
    drawn = map_faces(_test_glyphs, [(face, fonts.training_characters) for face in faces])
    styles = {face.record.name: own for face, own in zip(faces, drawn, strict=True) if len(own[0]) and own[1]}
    if not styles:
        return None
    characters = "".join(each for each in _HELD_OUT if any(each in truth for _, truth in styles.values()))
    blank = np.zeros((SIZE, SIZE), np.uint8)
    return GlyphTest(
        tuple(styles),
        characters,
        kai().render(characters)[1],
        np.array([np.resize(references, (len(REFERENCES), SIZE, SIZE)) for references, _ in styles.values()]),
        np.array([[truth.get(character, blank) for character in characters] for _, truth in styles.values()]),
    )


def _test_glyphs(files: FaceFiles, training: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """A face's references, and its true glyphs by character."""
    face = Face(files.paths, files.index)

    def first(candidates: str, count: int) -> tuple[str, np.ndarray]:
        mapped = (character for character in dict.fromkeys(candidates) if character in face.characters)
        return face.render(face.drawn(islice(mapped, _MOST_TRIED))[:count])

    references = first(REFERENCES + training, len(REFERENCES))[1]
    return references, dict(zip(*first(_HELD_OUT, len(FIFTY_TEST)), strict=True))
