"""The one check that every layer and model goes through."""

import keras
import numpy as np

from fontgan_tf import glyphs, handwriting, layers


def assert_saves_and_reloads(layer, inputs, folder):
    """Builds `layer` on `inputs`, randomises its weights, and expects the same output from a saved copy."""
    symbols = [keras.Input(batch_shape=x.shape, dtype=str(x.dtype)) for x in inputs]
    model = keras.Model(symbols, layer(*symbols))
    rng = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign(weight.numpy() + rng.normal(0, 0.05, weight.shape))
    model.save(folder / "layer.keras")
    kind = type(layer)
    is_public = any(kind.__name__ in package.__all__ for package in (layers, glyphs, handwriting))
    copy = keras.saving.load_model(folder / "layer.keras", None if is_public else {kind.__name__: kind})
    expected, found = (keras.tree.flatten(m(list(inputs))) for m in (model, copy))
    for one, other in zip(expected, found, strict=True):
        assert np.isfinite(one).all()
        np.testing.assert_allclose(other, one, atol=1e-6)
