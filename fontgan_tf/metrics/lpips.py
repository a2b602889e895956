"""LPIPS (Zhang et al., 2018), version 0.1 with VGG16. Reading the network's weights needs the `eval` extra."""

from collections.abc import Sequence

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.metrics.checks import paired
from fontgan_tf.metrics.distinct import distinct
from fontgan_tf.metrics.pretrained import pretrained_weights
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.quiet import quietly

HUB_MODEL = "timm/vgg16.tv_in1k"
CHANNEL_WEIGHTS_FILE = ASSETS / "data" / "lpips-vgg.npy"
"""What each channel of VGG16's five stages counts for, as the authors fitted it to people's judgements."""

_SMALLEST_SIDE = 16  # The network halves a picture four times.
_BATCH = 10


class Lpips:
    """The perceptual distance between glyphs: 0 for equal ones, and lower is nearer.

    Args:
        weights_file: VGG16 in a safetensors file, under torchvision's names. The default is fetched by name.

    Attributes:
        protocol: one line that says how the distances are taken.

    >>> glyphs = np.eye(32, dtype=np.uint8)[None] * 255
    >>> Lpips()(glyphs, truth=glyphs).tolist()  # doctest: +SKIP
    [0.0]
    """

    def __init__(self, weights_file: PathLike | None = None) -> None:
        path, weights = pretrained_weights(HUB_MODEL, weights_file, "features.")
        with quietly():
            from fontgan_tf.metrics.lpips_network import LpipsNetwork
            from fontgan_tf.runtime.inference import compiled

        try:
            network = LpipsNetwork(weights, np.load(CHANNEL_WEIGHTS_FILE))
        except (KeyError, ValueError) as error:
            raise FontganError(f"{path}: not VGG16 weights under torchvision's names") from error
        self._run = compiled(network, network)
        self.protocol = (
            f"version 0.1 with VGG16 {path.name if weights_file else HUB_MODEL}; black on white, not resized"
        )

    def __call__(self, glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """The distance of each of (..., height, width) uint8 glyphs, ink 255 on paper 0, from its true glyph."""
        return self.of_each([glyphs], truth)[0]

    def of_each(self, sets: Sequence[np.ndarray], truth: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """The distances of several sets of glyphs from one truth, which goes through the network only once."""
        from fontgan_tf.runtime.inference import in_batches

        arrays = np.broadcast_arrays(*(paired(glyphs, truth)[0] for glyphs in sets), truth)
        *shape, height, width = arrays[0].shape
        if min(height, width) < _SMALLEST_SIDE:
            raise FontganError(f"LPIPS needs pictures of at least {_SMALLEST_SIDE} px; received {width} x {height}")
        flat = [array.reshape(-1, height, width) for array in arrays]

        def run(rows: np.ndarray) -> np.ndarray:
            pictures, indices = distinct(picture for array in flat for picture in array[rows])
            indices = indices.reshape(len(flat), len(rows))
            distances = self._run(pictures, indices[:-1], indices[-1])
            progress("LPIPS", int(rows[-1]) + 1, len(flat[0]))
            return distances.T

        return in_batches(run, np.arange(len(flat[0])), _BATCH).T.reshape(len(sets), *shape)
