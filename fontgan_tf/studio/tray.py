"""The samples that the user has given, and their corrections. An edit makes a new tray, so any can be undone."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache, reduce
from operator import add
from typing import NamedTuple, Self

import numpy as np

from fontgan_tf import FontganError, FontStyle, Hand, Samples


class Kind(Enum):
    CHARACTERS = auto()
    LETTERS = auto()
    WORDS = auto()
    FONT = auto()
    SAVED_STYLE = auto()
    SAVED_HAND = auto()


_ONE_AT_A_TIME = Kind.FONT, Kind.SAVED_STYLE, Kind.SAVED_HAND


class Tile(NamedTuple):
    """A sample as the page shows it. Its `id` never comes to mean another sample."""

    id: str
    image: np.ndarray
    label: str
    left_out: bool
    is_word: bool


@dataclass(frozen=True)
class Drop:
    """What was read from files that came together. Two are equal if they are one reading with the same corrections.

    Attributes:
        name: that of its first file.
        digests: of its files, by which one that comes again is known.
        notes: what was not used, and why.
    """

    kind: Kind
    name: str
    digests: frozenset[str]
    samples: Samples | None = field(default=None, compare=False)
    hand: Hand | None = field(default=None, compare=False)
    style: FontStyle | None = field(default=None, compare=False)
    notes: tuple[str, ...] = ()
    labels: tuple[str | None, ...] = ()
    left_out: frozenset[int] = frozenset()
    id: str = field(default_factory=lambda: secrets.token_hex(6))

    @cached_property
    def tiles(self) -> list[Tile]:
        images = self.samples.images if self.samples else self.hand.words if self.hand else []
        return [
            Tile(f"{self.id}-{index}", image, label or "", index in self.left_out, not self.samples)
            for index, (image, label) in enumerate(zip(images, self.labels, strict=False))
        ]

    @cached_property
    def corrected(self) -> Samples | None:
        """Its characters with the user's labels, and without those left out."""
        return replace(self.samples, labels=list(self.labels)).without(self.left_out) if self.samples else None

    @cached_property
    def has_hanzi(self) -> bool:
        return bool(self.style or (self.kind != Kind.LETTERS and self.corrected and self.corrected.hanzi()))

    @property
    def has_words(self) -> bool:
        return bool(self.hand) and len(self.left_out) < len(self.labels)

    def corrected_hand(self) -> Hand:
        """Its words with the user's labels, and without those left out. With neither, a saved hand keeps its fit."""
        assert self.hand and self.hand.latin
        latin = self.hand.latin
        for index, label in enumerate(self.labels):
            latin = latin if label == latin.labels[index] else latin.relabelled(index, label)
        return Hand(latin).without(self.left_out)


@dataclass(frozen=True)
class Tray:
    drops: tuple[Drop, ...] = ()

    def __iter__(self) -> Iterator[Drop]:
        return iter(self.drops)

    def only(self, *kinds: Kind) -> Self:
        return replace(self, drops=tuple(drop for drop in self if drop.kind in kinds))

    @property
    def for_fonts(self) -> Self:
        return self.only(Kind.CHARACTERS, Kind.LETTERS, Kind.FONT, Kind.SAVED_STYLE)

    @property
    def words(self) -> Self:
        return replace(self, drops=tuple(drop for drop in self if drop.has_words))

    @property
    def has_hanzi(self) -> bool:
        return any(drop.has_hanzi for drop in self)

    @property
    def has_words(self) -> bool:
        return bool(self.words.drops)

    @cached_property
    def spare_words(self) -> set[str]:
        """The ids of the words that are not left out, but that the hand has no need of."""
        ids = [tile.id for tile in self.words.tiles if not tile.left_out]
        latin = latin_hand(self.words).latin
        return set(ids) - {ids[index] for index in latin.used} if latin else set()

    @cached_property
    def tiles(self) -> list[Tile]:
        return [tile for drop in self for tile in drop.tiles]

    @property
    def in_use(self) -> int:
        return sum(not tile.left_out for tile in self.tiles) - len(self.spare_words)

    @cached_property
    def labels(self) -> set[str]:
        """Those of the characters that are in use."""
        return {label for drop in self if drop.corrected for label in drop.corrected.labels if label}

    @property
    def has_letters(self) -> bool:
        return any(label.isascii() and label.isalpha() for label in self.labels)

    def samples(self, latest_first: bool = False) -> Samples | None:
        """The characters that are in use."""
        parts = [drop.corrected for drop in self if drop.corrected]
        return reduce(add, parts[::-1] if latest_first else parts) if parts else None

    def with_drop(self, new: Drop) -> Self:
        """Pictures add up, or replace a reading of the same files. A font or a saved file replaces the last."""
        replaced = self.only(new.kind).drops if new.kind in _ONE_AT_A_TIME else ()
        kept = (drop for drop in self if drop not in replaced and not drop.digests <= new.digests)
        return replace(self, drops=(*kept, new))

    def with_sample(self, tile_id: str, left_out: bool) -> Self:
        """With a sample left out, or taken back."""
        drop, index = self.find(tile_id)
        return self._with(replace(drop, left_out=drop.left_out | {index} if left_out else drop.left_out - {index}))

    def with_label(self, tile_id: str, label: str | None) -> Self:
        drop, index = self.find(tile_id)
        if drop.samples:
            drop.samples.relabelled(index, label)  # which refuses a bad one
        return self._with(replace(drop, labels=(*drop.labels[:index], label, *drop.labels[index + 1 :])))

    def find(self, tile_id: str) -> tuple[Drop, int]:
        """The drop that has a sample, and the sample's place in it."""
        drop_id, _, index = tile_id.partition("-")
        for drop in self:
            if drop.id == drop_id and index.isdecimal() and int(index) < len(drop.tiles):
                return drop, int(index)
        raise FontganError("that sample is no longer here")

    def _with(self, edited: Drop) -> Self:
        return replace(self, drops=tuple(edited if drop.id == edited.id else drop for drop in self))


@lru_cache(8)
def latin_hand(words: Tray) -> Hand:
    """The hand of all a tray's `words`. It is kept, since fitting the writer's own letters takes some seconds."""
    parts = [latin for drop in words if (latin := drop.corrected_hand().latin)]
    return Hand(reduce(add, parts) if parts else None)
