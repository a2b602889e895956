"""Unpaired training that transfers style."""

from typing import Any

from keras import layers, ops

from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator
from fontgan_tf.glyphs.paper.parts import INK_RANGE
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.glyphs.unpaired.disguise import disguised
from fontgan_tf.layers.losses import class_cross_entropy, kl_to_prior, l1
from fontgan_tf.layers.pixels import gaussian_blur, take_ink
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_WARM_UP_STEPS = 50
_LAYOUT_BLUR = 1 / 32  # of the glyph's side
_TERMS = ("reconstruction", "layout", "style_class", "kl")


class UnpairedObjective(Objective):
    """The paper's generator rebuilds a glyph from a disguised copy of itself and the style of others of its face.

    In the paper's training the content code keeps the glyph's style, so the style code goes unused. Here the content
    encoder sees only glyphs that have been made to look like Kai, and real Kai is then one more of them.
    """

    def __init__(self, config: UnpairedConfig, faces: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.generator = PaperGlyphGenerator(config.size, config.width, config.blocks, config.style_size)
        self.classifier = layers.Dense(faces)

    def networks(self) -> dict[str, Network]:
        return {"generator": Network([self.generator, self.classifier], self.settings.learning_rate, (0.8, 0.99), 5.0)}

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        weights = {name: getattr(self.settings, name) for name in _TERMS}
        return {"rate": min(step / _WARM_UP_STEPS, 1.0, 2 * (1 - progress)), **weights}

    def call(self, batch: Tensors, knobs: Tensors) -> Losses:
        model = self.generator
        styled, references = (take_ink(batch["pixels"], batch[key]) for key in ("styled", "references"))
        real, codes = model.shrink(styled), model.style_encoder(model.shrink(references))
        mean, log_variance = (ops.mean(ops.reshape(x, (*batch["references"].shape, -1)), 1) for x in codes)
        style = mean + batch["style_noise"] * ops.exp(0.5 * log_variance)
        rebuilt = model.decoder(model.content_encoder(disguised(styled, real, batch)), style)
        terms = {
            "reconstruction": INK_RANGE * l1(rebuilt, real),
            "layout": INK_RANGE * l1(gaussian_blur(rebuilt - real, _LAYOUT_BLUR * model.size), 0.0),
            "style_class": class_cross_entropy(self.classifier(style), batch["faces"]),
            "kl": kl_to_prior(mean, log_variance),
        }
        return {"generator": {"loss": sum(knobs[name] * term for name, term in terms.items()), **terms}}
