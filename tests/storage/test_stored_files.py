import zipfile
from dataclasses import replace

import keras
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf import FontganError, files
from fontgan_tf.glyphs import FewShotGenerator, PaperGlyphGenerator
from fontgan_tf.storage.archive import Format
from fontgan_tf.storage.structure import built, named_weights
from fontgan_tf.storage.weights import load_model, pack, save_model, unpack
from fontgan_tf.training.backend import precision

THING = Format("thing", 2, zipfile.ZIP_DEFLATED)


def test_a_failed_write_leaves_the_earlier_output(tmp_path):
    (tmp_path / "out.txt").write_text("earlier")
    with pytest.raises(FontganError, match=r"out\.txt: cannot write it: No space"):  # noqa: SIM117
        with files.atomic_file(tmp_path / "out.txt") as partial:
            partial.write_text("half")
            raise OSError(28, "No space left on device")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "earlier")]


def test_a_folder_is_replaced_only_if_it_is_earlier_output(tmp_path):
    for text in ("one", "two"):
        with files.atomic_folder(tmp_path / "out", "marker") as partial:
            (partial / "marker").write_text(text)
    assert [path.read_text() for path in tmp_path.rglob("marker")] == ["two"]
    with pytest.raises(FontganError, match="holds other files"), files.atomic_folder(tmp_path, "marker"):
        pass


def test_an_archive_of_another_kind_or_a_later_version_is_named(tmp_path):
    THING.write(tmp_path / "a", {}, {})
    with pytest.raises(FontganError, match="expected a other file, found a thing"):
        Format("other", 2).read(tmp_path / "a")
    with pytest.raises(FontganError, match="version 2 needs a newer"):
        Format("thing", 1).read(tmp_path / "a")


def test_an_archive_holds_no_pickle(tmp_path):
    THING.write(tmp_path / "a", {}, {})
    with zipfile.ZipFile(tmp_path / "a", "a") as archive, archive.open("x.npy", "w") as member:
        np.save(member, np.array([{}]))
    with pytest.raises(FontganError, match="damaged"):
        THING.read(tmp_path / "a")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.floats(0, 0.999), st.integers(1, 255), st.booleans())
def test_a_damaged_archive_is_refused_or_reads_right(tmp_path_factory, where, flip, truncated):
    path = tmp_path_factory.getbasetemp() / "damaged"
    THING.write(path, {"key": "字"}, {"x": np.arange(50)})
    data = bytearray(path.read_bytes())
    data[int(where * len(data))] ^= flip
    path.write_bytes(data[: int(where * len(data))] if truncated else data)
    try:
        header, arrays = THING.read(path)
    except FontganError as error:
        assert "damaged" in str(error)
    else:
        assert header["key"] == "字" and arrays["x"].tolist() == list(range(50))


def test_weights_come_back_in_float16_from_their_shards(tmp_path):
    model = built(PaperGlyphGenerator(32, 2, 1))
    save_model(model, tmp_path / "g.npz", {"preset": "tiny"}, shard_bytes=5000)
    copy, notes = load_model(tmp_path / "g.npz", PaperGlyphGenerator)
    assert notes == {"preset": "tiny"} and copy.size == 32
    for weight, stored in zip(model.weights, copy.weights, strict=True):
        np.testing.assert_array_equal(stored.numpy(), weight.numpy().astype(np.float16))

    with pytest.raises(FontganError, match="found a PaperGlyphGenerator"):
        load_model(tmp_path / "g.npz", FewShotGenerator)
    save_model(built(PaperGlyphGenerator(32, 2, 1)), tmp_path / "other.npz", {}, shard_bytes=5000)
    (tmp_path / "other.1.npz").replace(tmp_path / "g.1.npz")
    with pytest.raises(FontganError, match=r"g\.1\.npz: from a different save"):
        load_model(tmp_path / "g.npz", PaperGlyphGenerator)


def test_weights_of_a_vast_model_are_refused_and_leave_keras_as_it_was():
    small = pack(built(PaperGlyphGenerator(32, 2, 1)))
    vast = replace(small, description={"class": small.class_name, "config": {"width": 4096}})  # 180 GB
    with precision("mixed_bfloat16"):
        with pytest.raises(FontganError, match="do not fit"):
            unpack(vast, PaperGlyphGenerator)
        assert keras.config.dtype_policy().name == "mixed_bfloat16"
    assert unpack(small, PaperGlyphGenerator).size == 32


def test_weights_that_cannot_be_told_apart_are_refused():
    layer = keras.layers.MultiHeadAttention(1, 2)  # keeps its children in private attributes
    layer.build((1, 2, 2), (1, 2, 2))
    with pytest.raises(ValueError, match="several have the path kernel"):
        named_weights(layer)
