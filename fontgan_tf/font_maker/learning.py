"""From samples to the parts of a style."""

import numpy as np

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike
from fontgan_tf.font_maker import references
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.fonts.face import Face
from fontgan_tf.fonts.glyph import UNITS_PER_PIXEL
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.glyphs.network import GlyphNetwork
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.progress import Progress
from fontgan_tf.runtime.quiet import quietly
from fontgan_tf.scans.characters.cuts import DELIBERATE

TUNED_FROM = 50
"""With this many labelled hanzi, the network is tuned by default. Those of a page of notes do not count: a photo
is not to cost minutes unasked."""
MIN_TUNING_SAMPLES = 8
MAX_LEARNT_FROM = 2000
READING_STYLE = Message("Reading the style")
# 一 has about 100 of edge, and 十 or 人 about 160.
_LEAST_EDGE = 125
_MEASURED_SAMPLES = 64


def hanzi_to_learn_from(samples: Samples) -> tuple[Samples, float, str]:
    """The hanzi among the samples, or an even selection of thousands, with their stroke width and family of letters."""
    hanzi = samples.hanzi()
    step = len(hanzi) // MAX_LEARNT_FROM + 1
    hanzi = hanzi.without(index for index in range(len(hanzi)) if index % step)
    measured = hanzi.images[:: len(hanzi) // _MEASURED_SAMPLES + 1]
    if references.edge_length(measured).max(initial=0) < _LEAST_EDGE:
        name = samples.sources[0] if len(samples) else "samples"
        if not len(hanzi) and any(label and label.isascii() and label.isalpha() for label in samples.labels):
            raise FontganError("{name}: letters, and no hanzi; for a Latin font, add --chars latin", name=name)
        raise FontganError(
            "{name}: too little to take a style from; add a character with several strokes, as 永", name=name
        )
    return hanzi, stroke_width(measured), Lettering.beside(measured, UNITS_PER_PIXEL).family


def deliberately_written(samples: Samples) -> set[str]:
    """The characters that were written alone or in a template, and not cut from a page or taken from a font."""
    trusted = zip(samples.labels, samples.trust or [DELIBERATE] * len(samples), strict=True)
    return {label for label, trust in trusted if label and trust == DELIBERATE}


def network_for(
    hanzi: Samples, tune: bool | None, content: Face, weights: PathLike | None, seed: int, progress: Progress
) -> GlyphStyle:
    """The network's style for these samples, tuned on the labelled ones if `tune` says so or there are enough."""
    pairs = content.drawn(hanzi.labelled())
    if tune and len(pairs) < MIN_TUNING_SAMPLES:
        raise FontganError(
            "tuning needs at least {least} labelled hanzi; the samples have {count}",
            least=MIN_TUNING_SAMPLES,
            count=len(pairs),
        )
    network = GlyphStyle.from_references(hanzi.images, GlyphNetwork.load(weights))
    progress(READING_STYLE, 1, 1)
    if tune and not network.attends:
        raise FontganError("{weights}: only a generator of preset fewshot can be tuned", weights=weights)
    counted = hanzi.labelled() if hanzi.font else deliberately_written(hanzi)
    if not (tune or (tune is None and network.attends and len(content.drawn(counted)) >= TUNED_FROM)):
        return network

    with quietly():
        from fontgan_tf.glyphs.tuning import tune as tuned

    targets, (characters, pictures) = hanzi.labelled(), content.render(pairs)
    return tuned(network, pictures, np.stack([targets[each] for each in characters]), seed=seed, progress=progress)
