"""What the page engine asks of a script: its measures and its ink. Lengths are the units of `sheet.PITCH`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np


class Cluster(NamedTuple):
    """What a reader takes for one character, the room that it gets this time, and its script's notes for drawing it."""

    text: str
    width: float
    notes: Any = None


@dataclass
class SetWord:
    """A Latin word or a `wide` character.

    Attributes:
        start: Its offset in the document.
        gap, spaced: The room before it, and whether that stands for a space in the text.
        left, width: Its place on the line. On paper with cells it may be wider than its clusters.
    """

    clusters: list[Cluster]
    script: "Script"
    start: int
    wide: bool
    gap: float
    spaced: bool
    width: float
    left: float = 0.0
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = "".join(cluster.text for cluster in self.clusters)

    @property
    def right(self) -> float:
        return self.left + self.width

    def edges(self) -> list[float]:
        """Where each cluster starts, and the last ends. They lie in the middle of the word's room."""
        widths = [cluster.width for cluster in self.clusters]
        return np.cumsum([self.left + (self.width - sum(widths)) / 2, *widths]).tolist()


class Stamp(NamedTuple):
    """Some uint8 ink, with its top left corner measured from the line's start and down from its baseline.

    `strokes` are the pen's paths in writing order, as (n, 2) pixels of the ink, where the script knows them.
    """

    ink: np.ndarray
    left: float
    top: float
    strokes: list[np.ndarray] | None = None


class Script(Protocol):
    """One hand's way with one script, for the length of one text.

    Attributes:
        space: The width of a space.
        pen: The width of a stroke.
        middle: The height of the middle of the writing above its baseline.
        rise: The height of that baseline above a ruled line.
    """

    space: float
    pen: float
    middle: float
    rise: float

    def measure(self, text: str, wide: bool) -> list[Cluster]:
        """The clusters of a word or `wide` character, which are a little different every time."""

    def ink(self, runs: Sequence[Sequence[SetWord]], zoom: float) -> Iterator[list[Stamp]]:
        """The stamps of each run of neighbouring words in turn, with `zoom` pixels to the unit."""


def jitter(rng: np.random.Generator, deviation: float, count: int) -> np.ndarray:
    """Factors about 1, without outliers."""
    return np.exp(deviation * rng.standard_normal(count).clip(-2, 2))
