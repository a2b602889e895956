"""The characters of one picture, and the ways in which a free page can be read."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.grouping import reading_orders


@dataclass(frozen=True)
class FreePage:
    """Characters as they lie in the picture, with their centres and typical size."""

    name: str
    cuts: list[Cut]
    centres: np.ndarray
    size: float

    def readings(self, turns: int) -> Iterator["Reading"]:
        """The page after this many quarter turns anticlockwise, in rows and in columns, the likelier first."""
        centres = self.centres
        for _ in range(turns):
            centres = centres[:, ::-1] * (1, -1)
        for lines in reading_orders(centres, self.size):
            cuts = [
                self.cuts[index].turned(turns, f"{self.name}, line {number}, character {place}")
                for number, line in enumerate(lines, 1)
                for place, index in enumerate(line, 1)
            ]
            yield Reading(self.name, cuts, [len(line) for line in lines], self)


@dataclass
class Reading:
    """A picture's characters in reading order. A free page also has the length of each line."""

    name: str
    cuts: list[Cut]
    lines: list[int] = field(default_factory=list)
    page: FreePage | None = None
