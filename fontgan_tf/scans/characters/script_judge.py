"""Whether pieces of ink are hanzi or Latin writing, and which way up. A small network that runs in NumPy says."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from fontgan_tf.files import ASSETS
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.characters.resemblance import edge_features, stretched_squares
from fontgan_tf.storage.archive import Format

JUDGE = Format("script judge", 1, zipfile.ZIP_DEFLATED)
JUDGE_FILE = ASSETS / "weights" / "script-judge.npz"
TURNS = 4
LATIN = TURNS
"""Classes 0 to 3 are hanzi that have been given so many quarter turns anticlockwise, and this one is Latin."""

_MOST_JUDGED = 60
# No piece is trusted past these odds, since one hand's pieces are all misjudged in the same way.
_DOUBT = 0.01
# In nats: the evidence that it takes to turn a page, and to refuse one.
_TO_TURN, _TO_REFUSE = 6.0, 12.0
_LATIN_SHARE = 0.75  # grass script comes to about a half
# One or two pieces are too little evidence, unless they are also much wider than hanzi are.
_SURE, _WORD_WIDENESS = 0.95, 1.8


@dataclass(frozen=True)
class Verdict:
    """Unless the evidence is clear, ink is taken to be upright hanzi."""

    turns: int = 0
    """The quarter turns anticlockwise that bring hanzi upright."""
    is_latin: bool = False


def judge(inks: Sequence[np.ndarray]) -> Verdict:
    """The verdict on uint8 pieces of one page or set, none of them blank."""
    if not len(inks):
        return Verdict()
    features = turned_features(inks[:: len(inks) // _MOST_JUDGED + 1])
    chances = _class_chances(features)
    latin, wideness = chances[:, LATIN], np.exp(features[0, :, -1])
    only_words = ((latin > _SURE) & (wideness > _WORD_WIDENESS)).all()
    against = np.log((latin + _DOUBT) / (1 - latin + _DOUBT)).sum()
    evidence = np.log(chances[:, :TURNS] + _DOUBT + latin[:, None] / TURNS).sum(axis=0)
    lying = int(evidence.argmax())
    return Verdict(
        turns=-lying % TURNS if evidence[lying] - evidence[0] > _TO_TURN else 0,
        is_latin=bool(only_words or (against > _TO_REFUSE and latin.mean() > _LATIN_SHARE)),
    )


def _class_chances(features: np.ndarray) -> np.ndarray:
    """(N, 5) probabilities, from looking at each piece all four ways up."""
    weights = _weights()
    hidden = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0)
    logits = hidden @ weights["output"] + weights["output_bias"]
    for turn in range(TURNS):
        logits[turn, :, :TURNS] = np.roll(logits[turn, :, :TURNS], -turn, axis=1)
    mean = logits.mean(axis=0)
    odds = np.exp(mean - mean.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def turned_features(inks: Sequence[np.ndarray]) -> np.ndarray:
    """(4, N, F): the network's input for each piece after 0 to 3 quarter turns: its edges, then its proportions."""
    squares, boxes = stretched_squares(inks), np.array([ink_box(ink) for ink in inks], np.float32)
    wideness = np.log((boxes[:, 2] - boxes[:, 0]) / (boxes[:, 3] - boxes[:, 1]))
    return np.stack(
        [
            np.column_stack([edge_features(np.rot90(squares, turn, (1, 2))), wideness * (-1) ** turn])
            for turn in range(TURNS)
        ]
    )


@cache
def _weights() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in JUDGE.read(JUDGE_FILE)[1].items()}
