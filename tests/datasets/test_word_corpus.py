from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageFont

from fontgan_tf.datasets.words.word_bundle import FORMAT, read_bundle, write_bundle
from fontgan_tf.datasets.words.word_corpus import Word, WordCorpus, groups
from fontgan_tf.datasets.words.word_fonts import font_writers
from fontgan_tf.datasets.words.word_invention import WordInventor
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.errors import FontganError
from fontgan_tf.handwriting.alphabet import LATIN

PROSE = "the quick brown fox jumps over a lazy dog and runs into its cave near one old ice house".split()  # noqa: SIM905


def random_corpus(seed, sizes, height=64):
    """Writer n has sizes[n] words, in pages of five."""
    rng = np.random.default_rng(seed)
    return WordCorpus.of(
        [
            Word(
                rng.integers(256, size=(height, rng.integers(1, 30)), dtype=np.uint8),
                f"é{n}",
                f"{w:03d}",
                f"{w}-{n // 5}",
                "train",
                n,
            )
            for w, size in enumerate(sizes)
            for n in range(size)
        ]
    )


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 99), st.lists(st.integers(1, 8), min_size=1, max_size=4), st.sampled_from([32, 64]))
def test_a_bundle_keeps_labels_exactly_and_ink_nearly(tmp_path_factory, seed, sizes, height):
    corpus, path = random_corpus(seed, sizes, height), tmp_path_factory.mktemp("bundle") / "words.bundle"
    assert write_bundle(path, corpus, {"source": "made"}) == len(corpus)
    copy, origin = read_bundle(path)
    assert origin["source"] == "made"
    for name, values in corpus.arrays().items():
        if name == "columns":
            assert np.abs(copy.columns.astype(int) - values).max() <= (2 if height == 32 else 8)
        else:
            assert np.array_equal(copy.arrays()[name], values)


def test_a_size_limit_takes_from_the_most_prolific_writer_by_whole_pages(tmp_path):
    corpus, path = random_corpus(0, [400, 10, 10]), tmp_path / "words.bundle"
    write_bundle(path, corpus, {}, max_mb=0.06)
    first, (copy, origin) = path.read_bytes(), read_bundle(path)
    assert 45_000 < len(first) <= 60_000
    assert [len(words) for words in groups(copy.writers).values()] == [origin["sampling"]["words_per_writer"], 10, 10]
    assert sum(len(words) < 5 for words in groups(copy.pages).values()) <= 1
    with pytest.raises(FontganError, match="cannot hold even one word"):
        write_bundle(path, corpus, {}, max_mb=0.001)
    assert path.read_bytes() == first
    write_bundle(path, corpus, {}, max_mb=0.06)
    assert path.read_bytes() == first
    write_bundle(path, corpus, {}, max_mb=0.06, seed=1)
    assert set(read_bundle(path)[0].pages) != set(copy.pages)


def test_a_bundle_that_disagrees_with_itself_or_the_model_is_refused(tmp_path):
    corpus, path = random_corpus(0, [3], 32), tmp_path / "words.bundle"
    FORMAT.write(path, {}, corpus.arrays() | {"widths": corpus.widths + 1})
    with pytest.raises(FontganError, match=r"words\.bundle: a damaged"):
        read_bundle(path)
    write_bundle(path, corpus, {})
    with pytest.raises(FontganError, match="--config lines"):
        WordSource(bundle=path).load("lines")


def test_selected_and_joined_words_keep_their_ink():
    corpus = random_corpus(1, [4, 3])
    both = WordCorpus.joined(corpus.select(corpus.writers == "001"), corpus)
    assert np.array_equal(both.ink(1), corpus.ink(5)) and np.array_equal(both.ink(9), corpus.ink(6))


def test_the_built_in_words_serve_both_frames_with_separate_test_writers():
    corpus, _ = WordSource().load("paper")
    assert np.array_equal(corpus.widths, 16 * np.char.str_len(corpus.texts))
    assert not set(corpus.writers[corpus.splits == "train"]) & set(corpus.writers[corpus.splits == "test"])


def test_invented_words_reach_every_character_of_the_alphabet():
    inventor, rng = WordInventor([*PROSE, "under", "else"], LATIN), Random(0)
    assert set("".join(inventor.invent(rng) for _ in range(20_000))) == set(LATIN) - {" "}


def test_a_font_writes_only_what_it_can_draw_at_the_frames_scale(tmp_path):
    path = tmp_path / "plain.ttf"
    path.write_bytes(ImageFont.load_default(10).font_bytes)  # It has no accents.
    corpus = font_writers([path], PROSE, LATIN, count=120)
    assert 80 < len(corpus) < 120 and not set("".join(corpus.texts)) & set("éàöü")
    rows = corpus.select(np.isin(corpus.texts, PROSE)).columns.sum(axis=0)
    assert np.sqrt(np.average((np.arange(64) - 32.5) ** 2, weights=rows)) == pytest.approx(8, rel=0.15)
