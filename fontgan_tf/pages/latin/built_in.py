"""The hands that ship with the package. They are rendered from openly licensed fonts, and hold no one's writing."""

import zipfile
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.storage.archive import Format

HANDS = Format("hands", 1, zipfile.ZIP_DEFLATED)
HANDS_FILE = ASSETS / "samples" / "hands.npz"

FramedWords = tuple[Sequence[np.ndarray], Sequence[int]]
"""A hand's (64, W) words and the gaps between them: the arguments of `line_frame.pack_strips`."""


def built_in_names() -> list[str]:
    """The names of the built-in hands. The first is the default."""
    return list(_hands())


def built_in_words(name: str | None = None) -> FramedWords:
    """The sample of a built-in hand, or of the default one."""
    hands = _hands()
    if name is not None and name not in hands:
        raise FontganError(
            "no built-in hand is named {name!r}; choose from {choices}", name=name, choices=", ".join(hands)
        )
    return hands[name or next(iter(hands))]


def save_hands(path: PathLike, hands: Mapping[str, FramedWords]) -> None:
    header = {
        name: {"widths": [word.shape[1] for word in words], "gaps": list(gaps)} for name, (words, gaps) in hands.items()
    }
    HANDS.write(path, {"hands": header}, {name: np.hstack(words) for name, (words, _) in hands.items()})


@cache
def _hands() -> dict[str, FramedWords]:
    header, arrays = HANDS.read(HANDS_FILE)
    return {
        name: (np.split(arrays[name], np.cumsum(hand["widths"])[:-1], axis=1), hand["gaps"])
        for name, hand in header["hands"].items()
    }
