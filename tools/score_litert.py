"""Scores the shipped models as fonts and pages run them, on LiteRT in 8 bits. The experiments score them in float32.

python tools/score_litert.py [IAM]
"""

import sys
from pathlib import Path

import numpy as np

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.iam_split import SHIPPED_WRITERS
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.experiments.fifty_styles import score_test
from fontgan_tf.experiments.handwriting_scores import Scorer
from fontgan_tf.glyphs import GlyphStyle
from fontgan_tf.handwriting import Scribe
from fontgan_tf.handwriting.imitators import LineImitator
from fontgan_tf.handwriting.word_trial import LONGEST_WORD

WORDS, SEED = 1000, 0  # as the handwriting experiment has them


def main(iam: str | None = None) -> None:
    test = fifty_test()
    drawn = np.array([GlyphStyle.from_references(references).draw(test.content) for references in test.references])
    print("50 styles:", score_test({"model": drawn}, test)["model"])
    if iam:
        corpus, _ = WordSource(Path(iam)).load(LineImitator.frame)
        scores = Scorer(LineImitator(Scribe()), corpus, None).score(SHIPPED_WRITERS, LONGEST_WORD, WORDS, SEED)
        for name, own in {"unseen writers": scores, **scores["settings"]}.items():
            print(f"{name}: character error {own['model']['cer']:.2%}, real writing {own['real']['cer']:.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
