"""Which of a line's punctuation marks, digits and letters are sure enough to keep, and where each goes in its glyph."""

import cv2
import numpy as np

from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.glyph_frame import MEDIAN_EXTENT, SIZE, ink_box
from fontgan_tf.scans.characters.guesses import best, guesses_alone
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs
from fontgan_tf.scans.notes.written import Written

_FULL_WIDTH = str.maketrans(",;:!?()", "，；：！？（）")
# Each mark's pieces, and in characters' sizes the range of its longer side and of how far below the middle it lies.
_SHAPES = {
    "，": (1, (0.12, 0.5), (0.1, 0.7)),
    "、": (1, (0.1, 0.45), (0.05, 0.7)),
    "。": (1, (0.12, 0.5), (0.05, 0.7)),
    "：": (2, (0.2, 0.8), (-0.2, 0.5)),
    "；": (2, (0.25, 0.9), (-0.2, 0.5)),
    "“": (2, (0.12, 0.55), (-0.7, -0.1)),
    "”": (2, (0.12, 0.55), (-0.7, -0.1)),
    **dict.fromkeys("！？《》", (2, (0.35, 1.2), (-0.3, 0.35))),
    **dict.fromkeys("（）", (1, (0.5, 1.3), (-0.3, 0.3))),
}
_LETTER_SIZES = (0.3, 1.2)
_SURE = 0.9
# Only their size and place tell these from another letter or a digit, and writers keep to neither.
_AMBIGUOUS = set("cCoO0sSuUvVwWxXzZpPkKlI")


def sure_symbol(written: Written, level: float, size: float) -> str | None:
    """The mark, digit or letter, if both its reading and its shape say so.

    Args:
        level, size: the row of the strip on which the line's hanzi are centred, and their size there.
    """
    guesses: dict[str, float] = {}
    for character, chance in written.guesses.items():
        guesses[character.translate(_FULL_WIDTH)] = guesses.get(character.translate(_FULL_WIDTH), 0) + chance
    symbol, chance = best(guesses)
    if chance < _SURE or written.piece.severed or not written.piece.is_whole or written.line.is_column:
        return None
    blobs, extent = Blobs(written.ink > SOLID), (written.box[2:] - written.box[:2]).max() / size
    if symbol in _SHAPES:
        pieces, sizes, drops = _SHAPES[symbol]
        drop = (written.box[1::2].mean() - level) / size
        fits = blobs.count == pieces and sizes[0] < extent < sizes[1] and drops[0] < drop < drops[1]
        return symbol if fits and _is_drawn_as(symbol, blobs) else None
    if symbol.isascii() and symbol.isalnum() and symbol not in _AMBIGUOUS:
        fits = _LETTER_SIZES[0] < extent < _LETTER_SIZES[1] and blobs.count <= 1 + (symbol in "ij45EFT")
        return symbol if fits and guesses_alone([written.ink])[0].get(symbol, 0) > _SURE else None
    return None


def glyph_middle(symbol: str, box: np.ndarray, level: float, size: float) -> np.ndarray:
    """The point of the strip that goes to the glyph's centre: as high as written, and as far across as in Kai."""
    across = box[::2].mean()
    if not symbol.isascii():
        left, _, right, _ = ink_box(kai().render(symbol)[1][0]) or (0, 0, SIZE, SIZE)
        across += (SIZE - left - right) / 2 * size / MEDIAN_EXTENT
    return np.array([across, level])


def _is_drawn_as(mark: str, blobs: Blobs) -> bool:
    """The recogniser goes much by the sense in telling these three apart, and many writers make a dot of them all."""
    x, y = blobs.xs - blobs.xs.mean(), blobs.ys - blobs.ys.mean()
    lean = (x * y).mean() / (x**2 + y**2).mean()
    is_ring = cv2.connectedComponents(np.pad(blobs.labels == 0, 1, constant_values=True).astype(np.uint8))[0] > 2
    return {"。": is_ring, "，": lean < -0.1 and not is_ring, "、": lean > 0.1 and not is_ring}.get(mark, True)
