"""Ink as InceptionV3 sees it, and the scores made from that. Reading the weights needs the `eval` extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.metrics import distribution
from fontgan_tf.metrics.checks import check_pictures
from fontgan_tf.metrics.pretrained import pretrained_weights
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.quiet import quietly

HUB_MODEL = "timm/inception_v3.tv_in1k"
Crop = Literal["square", "whole"]
CROPS: dict[Crop, str] = {"square": "leftmost square of each word", "whole": "whole word, stretched to a square"}

_FID_CHECKPOINT_CLASSES = 1008
_BATCH = 16


@dataclass(frozen=True, eq=False)
class Activations:
    """The pooled `features` (N, 2048) and the `logits` of N images. Index it to take some of them."""

    features: np.ndarray
    logits: np.ndarray

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: slice | np.ndarray) -> "Activations":
        return Activations(self.features[rows], self.logits[rows])


def scores(generated: Activations, real: Activations) -> dict[str, float]:
    """`fid`, `kid` and the generated set's `inception_score`. Two disjoint real sets give the floor.

    >>> found = Activations(features=np.eye(4), logits=np.zeros((4, 10)))
    >>> round(scores(generated=found, real=found)["fid"], 3)
    0.0
    """
    return {
        "fid": distribution.fid(generated.features, real.features),
        "kid": distribution.kid(generated.features, real.features),
        "inception_score": distribution.inception_score(generated.logits),
    }


class Inception:
    """InceptionV3 with torchvision's weights, fetched by name, or with those of a safetensors `weights_file`.

    A file with 1,008 classes is the standard FID checkpoint, and runs on that checkpoint's graph.

    Attributes:
        weights_name: which weights these are, for a figure's protocol.

    >>> Inception().activations([np.eye(32, dtype=np.uint8) * 255] * 2).features.shape  # doctest: +SKIP
    (2, 2048)
    """

    def __init__(self, weights_file: PathLike | None = None) -> None:
        path, weights = pretrained_weights(HUB_MODEL, weights_file)
        with quietly():
            from fontgan_tf.metrics.inception_network import inception_v3
            from fontgan_tf.runtime.inference import compiled

        try:
            standard = len(weights["fc.bias"]) == _FID_CHECKPOINT_CLASSES
            self.model = inception_v3(weights, fid_graph=standard)
        except (KeyError, ValueError) as error:
            raise FontganError(f"{path}: not InceptionV3 weights under torchvision's names ({error})") from error
        self._run = compiled(self.model, self.model)
        kind = "the standard FID checkpoint's graph" if standard else "not the standard FID checkpoint"
        self.weights_name = f"{path.name if weights_file else HUB_MODEL} ({kind})"

    def activations(
        self, words: Sequence[np.ndarray] | np.ndarray, crop: Crop = "square", progress: Progress = silent
    ) -> Activations:
        """What the network makes of uint8 ink images of any sizes, shown to it as black on white."""
        from fontgan_tf.runtime.inference import in_batches

        if len(words) == 0:
            raise FontganError("there are no images to measure")
        check_pictures(words)
        (_, size, _, _), (_, width) = self.model.input_shape, self.model.output_shape[0]

        def run(rows: np.ndarray) -> np.ndarray:
            outputs = self._run(np.stack([network_input(words[row], crop, size) for row in rows]))
            progress("InceptionV3", int(rows[-1]) + 1, len(words))
            return np.hstack(outputs)

        return Activations(*np.hsplit(in_batches(run, np.arange(len(words)), _BATCH), [width]))

    def protocol(self, crop: Crop, generated: int, real: int) -> str:
        """One line that says how `scores` were taken on sets of these sizes."""
        subsets, size = distribution.KID_SUBSETS, distribution.KID_SUBSET_SIZE
        kid = "the whole sets" if max(generated, real) <= size else f"{subsets} subsets of {size:,}"
        return (
            f"{generated:,} against {real:,} images, writers pooled; {CROPS[crop]}, bilinear to 299 px; "
            f"InceptionV3 {self.weights_name}; KID with a cubic kernel over {kid}; "
            f"Inception Score over {min(distribution.SCORE_SPLITS, generated // 2)} splits"
        )


def network_input(word: np.ndarray, crop: Crop, size: int) -> np.ndarray:
    """A uint8 ink image as (size, size, 3) with paper 1 and ink -1. Paper fills the square of a narrow word."""
    if crop not in CROPS:
        raise FontganError(f"a crop is one of {', '.join(CROPS)}; got {crop!r}")
    image = Image.fromarray(word.astype(np.float32))
    if crop == "square":
        image = image.crop((0, 0, image.height, image.height))
    ink = np.asarray(image.resize((size, size), Image.Resampling.BILINEAR))
    return np.repeat(1 - ink[..., None] * np.float32(2 / 255), 3, axis=-1)
