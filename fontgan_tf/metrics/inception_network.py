"""InceptionV3 (Szegedy et al., 2016) in Keras, assembled from weights under torchvision's names.

`keras.applications.InceptionV3` cannot hold them: its batch norms have no scale, and it pools differently.
"""

from collections.abc import Mapping

import keras
import numpy as np
from keras import layers, ops

from fontgan_tf.ops.tensor import Tensor

INPUT_SIZE = 299
_NORM_EPSILON = 1e-3


def inception_v3(weights: Mapping[str, np.ndarray], fid_graph: bool) -> keras.Model:
    """A model from (N, 299, 299, 3) images in [-1, 1] to the pooled features and the logits.

    Args:
        weights: a PyTorch state dictionary. The layers take their widths from it.
        fid_graph: follow TensorFlow's graph of 2015, from which the standard FID checkpoint comes: its average pools
            leave out the padding, its last block pools by maximum, and Inception Score reads logits without their bias.
    """
    build = _Builder(weights, fid_graph)
    images = keras.Input((INPUT_SIZE, INPUT_SIZE, 3))
    x = build.convolve(images, "Conv2d_1a_3x3", "valid", stride=2)
    x = build.convolve(build.convolve(x, "Conv2d_2a_3x3", "valid"), "Conv2d_2b_3x3")
    x = build.convolve(build.convolve(_halve(x), "Conv2d_3b_1x1"), "Conv2d_4a_3x3", "valid")
    x = _halve(x)
    for block in ("Mixed_5b", "Mixed_5c", "Mixed_5d"):
        x = build.mixed(x, block, {"5x5": 2, "3x3dbl": 3})
    short = build.convolve(x, "Mixed_6a.branch3x3", "valid", stride=2)
    x = _join(short, build.reducing(x, "Mixed_6a.branch3x3dbl", 3), _halve(x))
    for block in ("Mixed_6b", "Mixed_6c", "Mixed_6d", "Mixed_6e"):
        x = build.mixed(x, block, {"7x7": 3, "7x7dbl": 5})
    x = _join(build.reducing(x, "Mixed_7a.branch3x3", 2), build.reducing(x, "Mixed_7a.branch7x7x3", 4), _halve(x))
    x = build.forked(x, "Mixed_7b", build.average(x))
    x = build.forked(x, "Mixed_7c", layers.MaxPooling2D(3, 1, "same")(x) if fid_graph else build.average(x))
    features = layers.GlobalAveragePooling2D()(x)
    classifier = layers.Dense(len(weights["fc.bias"]), kernel_initializer="zeros")
    logits = classifier(features)
    classifier.set_weights([weights["fc.weight"].T, weights["fc.bias"] * (not fid_graph)])
    return keras.Model(images, [features, logits], name="inception_v3")


def _halve(x: Tensor) -> Tensor:
    return layers.MaxPooling2D(3, 2)(x)


def _join(*branches: Tensor) -> Tensor:
    return ops.concatenate(branches, axis=-1)


class _Builder:
    def __init__(self, weights: Mapping[str, np.ndarray], fid_graph: bool) -> None:
        self.weights, self.fid_graph = weights, fid_graph

    def convolve(self, x: Tensor, name: str, padding: str = "same", stride: int = 1) -> Tensor:
        """A convolution with its batch norm folded in, then ReLU."""
        gain, shift, mean, variance = (
            self.weights[f"{name}.bn.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        scale = gain / np.sqrt(variance + _NORM_EPSILON)
        kernel = self.weights[f"{name}.conv.weight"].transpose(2, 3, 1, 0) * scale
        layer = layers.Conv2D(
            len(scale), kernel.shape[:2], stride, padding, activation="relu", kernel_initializer="zeros"
        )
        x = layer(x)
        layer.set_weights([kernel, shift - mean * scale])
        return x

    def chain(self, x: Tensor, branch: str, length: int) -> Tensor:
        for number in range(1, length + 1):
            x = self.convolve(x, f"{branch}_{number}")
        return x

    def reducing(self, x: Tensor, branch: str, length: int) -> Tensor:
        return self.convolve(self.chain(x, branch, length - 1), f"{branch}_{length}", "valid", stride=2)

    def average(self, x: Tensor) -> Tensor:
        if self.fid_graph:
            return layers.AveragePooling2D(3, 1, "same")(x)
        return layers.AveragePooling2D(3, 1)(layers.ZeroPadding2D(1)(x))

    def mixed(self, x: Tensor, block: str, lengths: Mapping[str, int]) -> Tensor:
        chains = (self.chain(x, f"{block}.branch{branch}", length) for branch, length in lengths.items())
        return self._block(x, block, list(chains), self.average(x))

    def forked(self, x: Tensor, block: str, pooled: Tensor) -> Tensor:
        """A block whose chains end in a 1x3 and a 3x1 convolution side by side."""
        branches = []
        for branch, length in ((f"{block}.branch3x3", 2), (f"{block}.branch3x3dbl", 3)):
            stem = self.chain(x, branch, length - 1)
            branches += [self.convolve(stem, f"{branch}_{length}{fork}") for fork in "ab"]
        return self._block(x, block, branches, pooled)

    def _block(self, x: Tensor, block: str, branches: list[Tensor], pooled: Tensor) -> Tensor:
        return _join(self.convolve(x, f"{block}.branch1x1"), *branches, self.convolve(pooled, f"{block}.branch_pool"))
