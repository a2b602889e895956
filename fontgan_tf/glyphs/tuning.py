"""Tuning the decoder on a user's labelled samples.

A pixel loss alone teaches where a hand puts its strokes, but where that is uncertain it fades them out. Warping each
sample onto the output first keeps strokes whole, but teaches nothing of where they go. So the target is the sample
warped part of the way: a whole, sharp glyph that always lies a little beyond the output, towards the truth.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from keras import ops

from fontgan_tf.errors import Message
from fontgan_tf.glyphs.fewshot.generator import FewShotGenerator
from fontgan_tf.glyphs.network import GlyphNetwork
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ops.flow import optical_flow
from fontgan_tf.ops.losses import dissimilarity, l1, pixel_cross_entropy
from fontgan_tf.ops.pixels import contrast, to_ink, warp
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.inference import compiled, in_batches
from fontgan_tf.storage.weights import stored_copy
from fontgan_tf.training.backend import step_class
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

MOST_SAMPLES = 800
"""Of more samples a random choice is used, since the steps could not visit the rest."""

_BATCH = 4
_STEPS_PER_SAMPLE, _FEWEST_STEPS, _MOST_STEPS, _WARM_UP_STEPS = 2, 80, 400, 15
_LEARNING_RATE = 3e-4
_WARPED_SHARE = 0.6
_WEIGHTS = {"pixels": 0.3, "l1": 1.0, "features": 0.5, "unwarped_l1": 0.3, "unwarped_ssim": 0.3}


def tune(
    style: GlyphStyle,
    content: np.ndarray,
    targets: np.ndarray,
    *,
    seed: int = 0,
    steps: int | None = None,
    progress: Progress = silent,
) -> GlyphStyle:
    """`style` with its own copy of the generator, taught to draw each content glyph as its target.

    The length depends on the number of samples and not on the clock, so the same input gives the same style.
    """
    steps = steps or int(np.clip(_STEPS_PER_SAMPLE * len(targets), _FEWEST_STEPS, _MOST_STEPS))
    progress(Message("Tuning"), 0, steps)
    rng = np.random.default_rng(seed)
    used = rng.permutation(len(targets))[:MOST_SAMPLES]
    batches = TuningBatches(style, content[used], targets[used])
    step = step_class()(lambda: TuningObjective(stored_copy(style.generator)), batches)
    for number in range(1, steps + 1):
        step(batches.draw(rng), number, (number - 1) / steps)
        progress(Message("Tuning"), number, steps)
    step.synchronise()
    with step.optimiser.averaged() as generator:
        return replace(style, network=GlyphNetwork.of(generator))


class TuningBatches:
    """The encoders stay as they are, so their outputs are worked out once."""

    def __init__(self, style: GlyphStyle, content: np.ndarray, targets: np.ndarray) -> None:
        encode = compiled(lambda glyphs: style.generator.content_encoder(to_ink(glyphs)), style.generator)
        self.tables = {
            "codes": in_batches(encode, content, 2 * _BATCH),
            "targets": targets,
            "vector": style.vector,
            "cells": style.cells,
            "presence": style.presence,
            "gate": np.array(style.gate, np.float32),
        }

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        count = len(self.tables["targets"])
        return {"rows": rng.choice(count, _BATCH, replace=count < _BATCH).astype(np.int32)}


class TuningObjective(Objective):
    """Trains the decoder of `generator`, in place."""

    def __init__(self, generator: FewShotGenerator, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.generator = generator

    def networks(self) -> dict[str, Network]:
        return {"decoder": Network([self.generator.decoder], _LEARNING_RATE, (0.8, 0.99), clip_norm=1.0)}

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        return {"rate": min(step / _WARM_UP_STEPS, 1, 2 * (1 - progress)), **_WEIGHTS}

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        codes, truth = (ops.take(batch[table], batch["rows"], axis=0) for table in ("codes", "targets"))
        logits = self.generator.decode(codes, batch["vector"], batch["cells"], batch["presence"], batch["gate"])
        drawn, truth = ops.sigmoid(logits), to_ink(truth)
        flow = optical_flow(truth, ops.stop_gradient(drawn))
        target = contrast(warp(truth, flow * _WARPED_SHARE), 0.5, 1.3)  # resampling softens edges
        terms = {
            "pixels": pixel_cross_entropy(logits, target),
            "l1": l1(drawn, target),
            "features": l1(*(self.generator.style_encoder(glyphs)[0] for glyphs in (drawn, target))),
            "unwarped_l1": l1(drawn, truth),
            "unwarped_ssim": dissimilarity(drawn, truth),
        }
        return {"decoder": {"loss": sum(scalars[name] * term for name, term in terms.items())}}
