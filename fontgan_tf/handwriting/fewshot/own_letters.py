"""A writer's own letters, as changes to the vectors that the speller gives. Applying them takes NumPy alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fontgan_tf.handwriting.scribe import EncodedStyle, Scribe

Context = tuple[str, str, str]
"""The character before a letter, the letter, and the one after it. An empty string stands for any."""

SPELLER_SHARE = 0.4
"""What a fitted letter keeps of the speller's vector, which varies with its neighbours and the noise."""

WIDEST_DRAWN = 20.0
"""The generator doubles strokes to fill letters whose `usual_advance` is more, so they are drawn narrower."""


def usual_advance(scribe: Scribe, style: EncodedStyle) -> float:
    """The mean width in pixels of the commonest letters."""
    return float(scribe.advances("etaoinshrd", style).mean())


def contexts(text: str) -> Iterator[tuple[Context, Context, Context, Context]]:
    """For each character: itself, itself after the one before, itself before the next, and any character at all."""
    for before, letter, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        yield ("", letter, ""), (before, letter, ""), ("", letter, after), ("", "", "")


@dataclass(frozen=True, eq=False)
class OwnLetters:
    """The result of `letter_fit.fit_letters`. It holds only for the weights and references that it was fitted with.

    Attributes:
        changes: What is added to the vector of a character in each of its `contexts`.
        advances: The width in pixels of each id, as the writer gives it.
        stretch: How many times wider than the generator draws it the writer's hand is.
    """

    changes: Mapping[Context, np.ndarray]
    advances: np.ndarray
    stretch: float

    @property
    def characters(self) -> str:
        """Those that were fitted."""
        return "".join(sorted(letter for before, letter, after in self.changes if not before + after))

    def restyle(self, letters: np.ndarray, text: str) -> np.ndarray:
        """The (L, width) vectors of `Scribe.spell` for `text`, made the writer's own."""
        letters = letters.copy()
        for vector, character, own in zip(letters, text, contexts(text), strict=True):
            if character != " ":
                vector *= SPELLER_SHARE if own[0] in self.changes else 1
                vector += sum(self.changes.get(context, 0) for context in own)
        return letters

    def pack(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """A header and arrays for an archive."""
        header = {"contexts": list(self.changes), "stretch": self.stretch}
        return header, {"changes": np.stack(list(self.changes.values())), "advances": self.advances}

    @classmethod
    def unpack(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """The inverse of `pack`."""
        changes = dict(zip(map(tuple, header["contexts"]), arrays["changes"], strict=True))
        return cls(changes, arrays["advances"], float(header["stretch"]))
