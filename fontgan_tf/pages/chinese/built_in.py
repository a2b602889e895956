"""The names of the built-in Chinese hands."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fontgan_tf.pages.chinese.hand import ChineseHand

SEEDS = {"gel": 25, "ballpoint": 24, "fountain": 18, "running": 13}
"""Each one's invented writer. The first is the default."""


@cache
def built_in_hand(name: str = next(iter(SEEDS))) -> "ChineseHand":
    """The hand of this name."""
    from fontgan_tf.pages.chinese.pen_hand import PenHand

    return PenHand(SEEDS[name])
