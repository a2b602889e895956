import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_iam import FAULTS, SKIPPED, TOKENS, WRITERS, iam_files, write_archive, write_tree

from fontgan_tf.datasets import iam_split
from fontgan_tf.datasets.iam import copies as iam_copy
from fontgan_tf.datasets.iam.copies import IamCopy
from fontgan_tf.datasets.iam.reading import IamReport, read_words
from fontgan_tf.datasets.iam.records import WordRecord, parse_words
from fontgan_tf.errors import FontganError
from fontgan_tf.ink.line_frame import CENTRE_ROW, INK_SPREAD

FILES = iam_files()
LABELS = {name.removeprefix("ascii/"): data for name, data in FILES.items() if name.startswith("ascii/")}
IMAGES = {name.removeprefix("words/"): data for name, data in FILES.items() if name.startswith("words/")}


def read(path, frame="lines"):
    report = IamReport()
    return dict(read_words(IamCopy(path), frame, report)), report


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("iam"), FILES)


@pytest.mark.parametrize("frame", ["paper", "lines"])
def test_every_record_is_accounted_for(tree, frame):
    words, report = read(tree, frame)
    assert report.skipped == SKIPPED
    assert report.records == TOKENS * len(WRITERS) + len(FAULTS) == len(words) + report.joined + len(FAULTS)
    assert report.writers == {"train": 3, "test": 2}
    assert report.unlabelled_images == 1
    assert (words["a01-007-05-00"].text, words["a01-007-05-00"].writer) == ("B B C", "004")


def test_the_papers_frame_has_sixteen_pixels_a_character(tree):
    words, _ = read(tree, "paper")
    assert all(word.ink.shape == (32, 16 * len(word.text)) for word in words.values())
    assert words["a01-007-01-03"].text == '"'
    assert words["a01-007-00-04"].ink.min() == 255 - 240


def test_lines_have_one_scale_and_centre_and_their_punctuation(tree):
    words, _ = read(tree)
    line = [word for name, word in words.items() if name.startswith("a01-007-01")]
    assert [word.text for word in line] == ["she", "said,", '"it', "was", 'late".']
    assert line[0].gap == -1 and all(10 < word.gap < 30 for word in line[1:])
    for form in ("a01-000u", "h01-003"):  # written at 40 and at 72 pixels
        page = np.hstack([word.ink for word in words.values() if word.page == form])
        spread = np.sqrt(np.average((np.arange(64) + 0.5 - CENTRE_ROW) ** 2, weights=page.sum(axis=1)))
        assert spread == pytest.approx(INK_SPREAD, rel=0.1)
        assert np.median(page) == 0 and page.max() == 255


def official(folder):
    write_archive(folder / "words.tgz", dict(sorted(IMAGES.items(), key=lambda item: item[0][::-1])))
    write_archive(folder / "ascii.tgz", LABELS)
    (folder / "formsA-D.tgz").write_bytes(b"never opened")


def zipped(folder):
    write_archive(folder / "archive.zip", {f"iam_words/words/{name}": data for name, data in IMAGES.items()} | LABELS)


def saved_on_windows(folder):
    labels = {name: data.decode().replace("\n", "\r\n").encode("utf-16") for name, data in LABELS.items()}
    write_tree(folder, {f"img/{name}": data for name, data in IMAGES.items()} | labels | {"._words.txt": b"\0"})


def writers_in_xml(folder):
    xml = {f"{form}.xml": f'<form id="{form}" writer-id="{int(writer)}">'.encode() for form, writer in WRITERS.items()}
    write_tree(folder, IMAGES | {"words.txt": LABELS["words.txt"]})
    write_archive(folder / "xml.tgz", xml)


@pytest.mark.parametrize("lay_out", [official, zipped, saved_on_windows, writers_in_xml])
def test_each_layout_gives_the_same_words(tree, tmp_path, lay_out):
    lay_out(tmp_path)
    (expected, expected_report), (found, report) = read(tree), read(tmp_path)
    assert report == expected_report
    assert IamCopy(tmp_path).fingerprint == IamCopy(tree).fingerprint
    assert all(np.array_equal(found[name].ink, word.ink) for name, word in expected.items())


def test_the_standard_split_is_read_from_the_copy(tree, tmp_path):
    lists = {
        "gan.iam.tr_va.gt.filter27": b"301,g01-001-00-00 we\r\n4,a01-007-00-00 we\r\n",
        "gan.iam.test.gt.filter27": b"400,h01-003-00-00 we\n301,g01-001-00-01 met\n",
    }
    words, report = read(write_tree(tmp_path, FILES | lists), "paper")
    assert {word.writer: word.split for word in words.values()} == {"004": "train", "301": "train", "400": "test"}
    assert report.split_rule == iam_split.STANDARD
    assert report.skipped["writer is in neither half of the split"] == 2 * TOKENS + 2
    assert IamCopy(tmp_path).fingerprint != IamCopy(tree).fingerprint


def test_the_fixed_rule_never_tests_on_the_shipped_writers():
    splits = iam_split.fixed_split(f"{number:03d}" for number in range(672))
    assert len(iam_split.SHIPPED_WRITERS) == 232
    assert {splits[writer] for writer in iam_split.SHIPPED_WRITERS} == {"train"}
    assert (splits["301"], splits["302"]) == ("test", "train")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (IMAGES, "no words.txt"),
        (LABELS, "no word image"),
        (IMAGES | {"words.txt": LABELS["words.txt"]}, "no forms.txt"),
        (IMAGES | LABELS | {"words.txt": b"<html>"}, "no usable record"),
        (IMAGES | LABELS | {"words.txt": b"\0\1\0\0"}, "words.txt: not a plain text file"),
        (FILES | {"gan.iam.test.gt.filter27": b"400,x y"}, "needs both"),
        (LABELS | dict.fromkeys(IMAGES, b""), "no word is usable"),
    ],
)
def test_an_incomplete_copy_is_refused_with_its_cause(tmp_path, files, cause):
    with pytest.raises(FontganError, match=f"{tmp_path.name}.*{cause}"):
        read(write_tree(tmp_path, files))


def test_archives_are_never_unpacked_and_their_damage_is_named(tmp_path, monkeypatch):
    archive = tmp_path / "copy" / "words.tgz"
    write_archive(archive, {f"../{name}": data for name, data in FILES.items()})
    assert read(archive)[1].skipped == SKIPPED
    assert sorted(tmp_path.rglob("*")) == [archive.parent, archive]
    with monkeypatch.context() as patch, pytest.raises(FontganError, match=r"words\.tgz: unpacks to more"):
        patch.setattr(iam_copy, "MAX_ARCHIVE_BYTES", 5000)
        IamCopy(archive)
    archive.write_bytes(archive.read_bytes()[:5000])
    with pytest.raises(FontganError, match=r"words\.tgz: the archive is damaged"):
        IamCopy(archive.parent)


def test_the_builder_stores_the_words_and_its_report(tree, tmp_path, monkeypatch):
    import tensorflow_datasets as tfds

    from fontgan_tf.datasets import iam_words

    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path))
    words, report = read(tree)
    corpus = iam_words.read_corpus(iam_words.build(IamCopy(tree), "lines"))
    assert corpus.texts.tolist() == [words[name].text for name in sorted(words)]
    assert np.array_equal(corpus.columns.T, np.hstack([words[name].ink for name in sorted(words)]))
    assert iam_words.build(IamCopy(tree), "lines").report == report

    manual = tfds.builder("iam_words/paper", data_dir=tmp_path / "own")
    manual.download_and_prepare(download_config=tfds.download.DownloadConfig(manual_dir=tree, try_download_gcs=False))
    assert manual.info.splits["test"].num_examples == 2 * TOKENS


def test_the_data_commands_report_and_bundle_a_copy(tree, tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from fontgan_tf.cli.data import app
    from fontgan_tf.datasets.words.word_bundle import read_bundle

    def invoke(*arguments):
        return CliRunner().invoke(app, [*map(str, arguments), "--iam", str(tree)], catch_exceptions=False).output

    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path))
    assert "2 skipped: empty or broken image" in invoke("build")
    invoke("bundle", "-o", tmp_path / "words.bundle")
    corpus, origin = read_bundle(tmp_path / "words.bundle")
    assert (len(corpus), corpus.frame, origin["split_rule"]) == (TOKENS * len(WRITERS), "paper", iam_split.FIXED)
    with pytest.raises(FontganError, match="fontgan data fetch latin"):
        invoke("bundle", "--config", "lines")
    with pytest.raises(FontganError, match="no fonts to choose"):
        invoke("build", "fifty")


token = st.text(st.sampled_from("#\"',.-1aB"), min_size=1, max_size=6)
place = st.integers(0, 9999)
records = st.builds(
    WordRecord,
    form=st.sampled_from(["a01-000u", "r06-022", "m03-013"]),
    line=st.integers(0, 99),
    position=st.integers(0, 99),
    threshold=st.integers(0, 255),
    left=place,
    top=place,
    text=st.lists(token, min_size=1, max_size=3).map(" ".join).filter(lambda text: text != "#"),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(records, max_size=5, unique_by=lambda r: r.id),
    token,
    st.sampled_from([" ", "\t"]),
    st.text("a01-# ok\n\t"),
)
def test_records_come_back_as_written_among_any_other_lines(written, tag, space, noise):
    fields = ((r.id, "ok", r.threshold, r.left, r.top, 5, 7, tag, r.text) for r in written)
    usable, unusable, nameless = parse_words("\n".join([*(space.join(map(str, f)) for f in fields), "# x", noise]))
    assert list(usable.values()) == written
    others = [line for line in map(str.strip, noise.split("\n")) if line and line[0] != "#"]
    assert len(unusable) + nameless.total() == len(others)
