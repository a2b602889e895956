"""The characters that a handwriting model knows, and their ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fontgan_tf.errors import FontganError

PRINTABLE_ASCII = "".join(map(chr, range(32, 127)))
LATIN = PRINTABLE_ASCII + "ÀÁÂÄÇÈÉÊÍÑÓÖÚÜàáâãäåçèéêëìíîïñòóôõöøùúûüß£€°¿¡"
"""The characters of the shipped model."""

LOOKALIKES = {
    **dict.fromkeys("‘’‛ʼʻ′´", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒−–—―", "-"),
    **{"‚": ",", "‹": "<", "›": ">", "×": "x", "⁄": "/", "ª": "a", "º": "°"},
}
"""Typographic characters and the one plain character that stands for each."""

PAD = 0
"""The id that fills a short text. It also serves as CTC's blank."""


@dataclass(frozen=True)
class Alphabet:
    """The `characters` that a model knows, in a fixed order. A character's id is its position, counted from 1.

    >>> Alphabet("abc").encode(["cab", "a"]).tolist()
    [[3, 1, 2], [1, 0, 0]]
    """

    characters: str = LATIN

    @cached_property
    def ids(self) -> dict[str, int]:
        return {character: index for index, character in enumerate(self.characters, PAD + 1)}

    @property
    def size(self) -> int:
        """The number of ids, PAD included."""
        return len(self.characters) + 1

    def covers(self, text: str) -> bool:
        return self.ids.keys() >= set(text)

    def encode(self, texts: Sequence[str], length: int | None = None) -> np.ndarray:
        """(N, length) int32 ids, padded with PAD. The length defaults to the longest text's."""
        if unknown := sorted(set("".join(texts)) - self.ids.keys()):
            raise FontganError(f"the model's alphabet lacks {', '.join(map(repr, unknown))}")
        ids = np.full((len(texts), max(map(len, texts), default=0) if length is None else length), PAD, np.int32)
        for row, text in zip(ids, texts, strict=True):
            row[: len(text)] = [self.ids[character] for character in text]
        return ids
