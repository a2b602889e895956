"""A hand's ink as the generator should be shown it, and the choice of the words that its letters are fitted to."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fontgan_tf.handwriting.fewshot.letter_fit import LONGEST_LABEL, WIDEST_WORD
from fontgan_tf.ink.strokes import stroke_width, thicken

TRAINED_PENS = (2.3, 3.8)
"""The stroke widths in pixels that the generator draws best. Thinner it fades, and thicker it turns to capitals."""

FEWEST_LETTERS = 40
"""With fewer characters labelled, about ten words, a hand keeps the generator's letters."""

# The fit takes time by the pixel. Past the first width, about 100 words, a word must bring a rare character.
_ENOUGH_WIDTH, _MOST_WIDTH, _RARE = 9000, 13000, 4
_LETTER_WIDTHS = (4, 60)  # Outside these, in pixels, a picture cannot show its label.


def darkened(ink: np.ndarray) -> np.ndarray:
    """The ink, as dark as that which the generator was trained on."""
    darkness = np.percentile(ink[ink > ink.max() // 5], 85)
    return np.minimum(ink * np.float32(255 / darkness), 255).astype(np.uint8)


def with_trained_pen(pictures: Sequence[np.ndarray] | np.ndarray) -> list[np.ndarray]:
    """Pictures of one height, with their strokes brought within TRAINED_PENS together."""
    line = np.hstack([*pictures])
    # Hairlines and narrow gaps are spared, so one pass falls short.
    for _ in range(3):
        width = stroke_width(line)
        if abs(change := np.clip(width, *TRAINED_PENS) - width) > 0.05:
            line = thicken(line, change)
    return np.hsplit(line, np.cumsum([picture.shape[1] for picture in pictures])[:-1])


def words_to_fit(words: Sequence[np.ndarray], labels: Sequence[str | None]) -> dict[int, str]:
    """The label of each word that is to be fitted, by its index. The best words come first; too few give none."""
    chosen, total = {}, 0
    counts: Counter[str] = Counter()
    for index, (word, label) in enumerate(zip(words, labels, strict=True)):
        width = word.shape[1]
        if not (label and label.isascii() and label.isprintable() and len(label) <= LONGEST_LABEL):
            continue
        if width > WIDEST_WORD or not _LETTER_WIDTHS[0] <= width / len(label) <= _LETTER_WIDTHS[1]:
            continue
        if total + width <= (_MOST_WIDTH if min(counts[c] for c in label) < _RARE else _ENOUGH_WIDTH):
            chosen[index], total = label, total + width
            counts.update(label)
    return chosen if counts.total() >= FEWEST_LETTERS else {}
