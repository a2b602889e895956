"""The content font: the face whose characters the network restyles."""

import threading
from collections.abc import Iterable

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.files import PathLike
from fontgan_tf.fonts.face import Face, kai

ContentFont = PathLike | Face | None

_FREETYPE = threading.Lock()


def content_face(font: ContentFont) -> Face:
    """The face of a font file, if its owner allows fonts to be made from it; Kai if none is given."""
    face = kai() if font is None else font if isinstance(font, Face) else Face(font)
    face.check_permission(Message("be a content font"))
    return face


def render(characters: Iterable[str], face: Face | None = None) -> tuple[str, np.ndarray]:
    """`Face.render`, of Kai unless another is given, for callers in several threads."""
    with _FREETYPE:
        return (face or kai()).render(characters)
