"""The characters of one picture, and the orders in which a page can be read."""

from dataclasses import dataclass, field

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.grouping import reading_orders
from fontgan_tf.scans.notes.habits import PageHabits


@dataclass
class Reading:
    """A picture's characters in reading order.

    Attributes:
        orders: for a page, its characters in rows and in columns, the likelier first.
        miscut: how many of the writer's hanzi were read but could not be cut out cleanly.
    """

    name: str
    cuts: list[Cut]
    orders: list[list[list[Cut]]] = field(default_factory=list)
    habits: PageHabits | None = None
    miscut: int = 0

    @classmethod
    def of_page(cls, name: str, cuts: list[Cut], places: np.ndarray, size: float) -> "Reading":
        """The reading of an upright page whose characters, of about this size, have their middles at `places`."""
        orders = [[[cuts[index] for index in line] for line in lines] for lines in reading_orders(places, size)]
        reading = cls(name, [], orders)
        reading.follow(orders[0])
        return reading

    def follow(self, lines: list[list[Cut]]) -> None:
        """Takes one of the `orders` as the page's."""
        self.cuts = [cut for line in lines for cut in line]
        for number, line in enumerate(lines, 1):
            for place, cut in enumerate(line, 1):
                cut.source = Message("{name}, line {line}, character {place}", name=self.name, line=number, place=place)
