"""Where a run's words come from: a copy of IAM, a bundle, or the package's own. Opening one imports no framework."""

from pathlib import Path
from typing import Any

from fontgan_tf.datasets.iam.copies import IamCopy
from fontgan_tf.datasets.words.word_bundle import BUILT_IN_WORDS, read_bundle
from fontgan_tf.datasets.words.word_corpus import Frame, WordCorpus
from fontgan_tf.errors import FontganError
from fontgan_tf.progress import Progress, silent

Origin = dict[str, Any]
"""Says where words came from, without a path: `source`, `split_rule`, and for IAM `copy`, its fingerprint."""


class WordSource:
    """Checks its input at once, and reads the words on demand."""

    def __init__(self, iam: Path | None = None, bundle: Path | None = None) -> None:
        if iam and bundle:
            raise FontganError(f"{bundle}: words come from a copy of IAM or from a bundle, not from both")
        self._bundle = bundle
        self._read: dict[Frame, WordCorpus] = {}
        self._content = IamCopy(iam) if iam else read_bundle(bundle or BUILT_IN_WORDS)

    def load(self, frame: Frame, progress: Progress = silent) -> tuple[WordCorpus, Origin]:
        if isinstance(self._content, IamCopy):
            from fontgan_tf.datasets import iam_words

            origin = {"source": "IAM", "copy": self._content.fingerprint, "split_rule": self._content.split_rule}
            if frame not in self._read:
                self._read[frame] = iam_words.read_corpus(iam_words.build(self._content, frame, progress))
            return self._read[frame], origin
        corpus, origin = self._content
        if self._bundle and corpus.frame != frame:
            raise FontganError(
                f"{self._bundle}: holds words in the frame `{corpus.frame}`, and this model needs `{frame}`; "
                f"make one with `fontgan data bundle --iam DIR --config {frame}`"
            )
        return corpus.in_frame(frame), origin

    def load_for_training(self, frame: Frame, alphabet: str, progress: Progress = silent) -> tuple[WordCorpus, Origin]:
        """As `load`. IAM's words in the frame `lines` are joined by the Latin fonts, writing with all of `alphabet`."""
        if frame == "paper" or not isinstance(self._content, IamCopy):
            return self.load(frame, progress)
        from fontgan_tf.datasets.fonts import fetching, font_table
        from fontgan_tf.datasets.words import word_fonts

        if not font_table.is_fetched("latin"):
            raise FontganError("the fonts that supply what IAM lacks are absent; run `fontgan data fetch latin`")
        corpus, origin = self.load(frame, progress)
        prose, fonts = corpus.texts[corpus.splits == "train"].tolist(), fetching.latin_hands()
        if not prose:
            raise FontganError(f"{self._content.path}: holds no word by a training writer")
        extra = word_fonts.font_writers(fonts, prose, alphabet, progress=progress)
        return WordCorpus.joined(corpus, extra), origin | {"fonts": len(fonts)}
