import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw
from scipy import ndimage

from fontgan_tf.errors import FontganError
from fontgan_tf.ink.morphology import dilate, erode
from fontgan_tf.scans.character_samples import read_character_samples
from fontgan_tf.scans.characters.grouping import reading_orders
from fontgan_tf.scans.cleaning.blobs import Blobs
from fontgan_tf.scans.line_samples import read_line_samples

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
shapes = st.tuples(st.integers(1, 30), st.integers(1, 30))
seeds = st.integers(0, 2**32 - 1)


@quick
@given(shapes, st.integers(0, 40), st.integers(0, 40), seeds)
def test_sliding_extremes_equal_scipys(shape, up, across, seed):
    image, window = np.random.default_rng(seed).integers(0, 256, shape, np.uint8), (2 * up + 1, 2 * across + 1)
    np.testing.assert_array_equal(dilate(image, *window), ndimage.maximum_filter(image, window, mode="nearest"))
    np.testing.assert_array_equal(erode(image, *window), ndimage.minimum_filter(image, window, mode="nearest"))


@quick
@given(arrays(bool, shapes))
def test_blob_boxes_equal_scipys(mask):
    blobs = Blobs(mask)
    assert blobs.boxes.tolist() == [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(blobs.labels)]


@quick
@given(st.integers(1, 8), st.integers(1, 12), st.floats(-0.1, 0.1), seeds)
def test_sloping_rows_are_read_in_order(rows, columns, slope, seed):
    rng = np.random.default_rng(seed)
    grid = np.array([(1.4 * x, 1.4 * (y + slope * x)) for y in range(rows) for x in range(columns)])
    shuffled = rng.permutation(len(grid))
    lines = reading_orders((grid + rng.uniform(-0.1, 0.1, grid.shape))[shuffled], 1)[0]
    assert [shuffled[index] for line in lines for index in line] == list(range(len(grid)))


@quick
@given(st.integers(1, 350), st.integers(1, 350), st.integers(0, 20), seeds)
def test_any_scribble_gives_samples_or_a_message(tmp_path_factory, width, height, strokes, seed):
    rng, path = np.random.default_rng(seed), tmp_path_factory.mktemp("scribble") / "scribble.png"
    image = Image.new("RGB", (width, height), tuple(rng.integers(0, 256, 3)) if seed % 2 else "white")
    for _ in range(strokes):
        points = (rng.random((3, 2)) * image.size).ravel().tolist()
        ImageDraw.Draw(image).line(points, tuple(rng.integers(0, 256, 3)), int(rng.integers(1, 9)))
    image.save(path)
    for read, images in ((read_character_samples, "images"), (read_line_samples, "words")):
        try:
            inks = getattr(read([path]), images)
        except FontganError as error:
            assert str(error).startswith(str(path))
        else:
            assert len(inks) and all(ink.dtype == np.uint8 and ink.any() for ink in inks)
