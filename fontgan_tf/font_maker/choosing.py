"""Decides whether a writer's own strokes or the network will make the better font, from the samples alone."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.font_maker.content import render
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.strokes.kai import has_strokes

if TYPE_CHECKING:
    from fontgan_tf.strokes.composer import Composer

Method = Literal["auto", "strokes", "network"]

MIN_COMPOSED_FROM = 12
"""With fewer different labelled hanzi, too few are left to compose from once some are held out."""
_JUDGED, _FOLDS = 36, 3
_BROADEST_PEN = 8.5  # pixels; a broader line is a brush's or a bold face's, and closes up when redrawn with a round pen
# Distances between shapes: 1 less the cosine of their descriptions. Printed faces of Kai's kind lie within the first of
# Kai. Level writing whose held-out samples are foretold within the second is too regular to be anything but print.
_LIKE_KAI, _REGULAR = 0.08, 0.105
_LEEWAY = 1.05  # A few samples tell only to about this ratio whether composing comes nearer to them than Kai does.


def composer_for(hanzi: Samples, method: Method, width: float, family: str) -> "Composer | None":
    """A composer of the labelled samples' strokes, or None if the network is to draw.

    Args:
        width, family: the samples' stroke width, and their kind as `Lettering` tells it.
    """
    written = {character: image for character, image in hanzi.labelled().items() if has_strokes(character)}
    by_pen = width <= _BROADEST_PEN and family != "serif" and not hanzi.font
    if method == "network" or (method == "auto" and not (by_pen and len(written) >= MIN_COMPOSED_FROM)):
        return None
    if not written:
        raise FontganError(
            "{source}: no sample has a label, so there are no strokes to compose from", source=hanzi.sources[0]
        )

    from fontgan_tf.strokes.composer import Composer

    if method == "auto":
        judged = dict(list(written.items())[:: max(len(written) // _JUDGED, 1)][:_JUDGED])
        composed, plain = held_out_distances(Composer.from_samples(judged, judged.values()), judged)
        # Notes that are like Kai are a neat hand's, since print is left out when a page is read.
        printed = (plain < _LIKE_KAI and not hanzi.habits) or (family == "sans" and composed < _REGULAR)
        if printed or composed > _LEEWAY * plain:
            return None
    return Composer.from_samples(*_labelled_pairs(hanzi))


def with_strokes_of(samples: Samples, composer: "Composer") -> "Composer":
    """The composer with the strokes of more samples, but not a font's, in place of its own of the same characters."""
    from fontgan_tf.strokes.composer import Composer

    from_font = (index for index, trust in enumerate(samples.trust) if trust < 0)
    characters, images = _labelled_pairs(samples.without(from_font))
    if not any(map(has_strokes, characters)):
        return composer
    kept = [fit for fit in composer.fits if fit.character not in characters]
    return Composer([*kept, *Composer.from_samples(characters, images).fits])


def without_strokes_of(characters: set[str], composer: "Composer") -> "Composer":
    """The composer less its samples of these characters, unless it has no others."""
    return composer if characters.issuperset(fit.character for fit in composer.fits) else composer.without(characters)


def _labelled_pairs(samples: Samples) -> tuple[str, np.ndarray]:
    """Every labelled sample's character and picture, copies included."""
    return "".join(filter(None, samples.labels)), samples.images[[bool(label) for label in samples.labels]]


def held_out_distances(composer: "Composer", written: dict[str, np.ndarray]) -> tuple[float, float]:
    """How far in shape the samples are from the same characters composed without them, and from Kai's."""
    from fontgan_tf.metrics.hand_match import describe_shapes

    characters, plain = render(written)
    composed = np.empty_like(plain)
    for fold in range(_FOLDS):
        others = composer.without(characters[fold::_FOLDS])
        composed[fold::_FOLDS] = [others.draw(character) for character in characters[fold::_FOLDS]]
    truth, *guesses = describe_shapes(np.array([[written[character] for character in characters], composed, plain]))
    to_composed, to_plain = (1 - float((truth * guess).sum(axis=1).mean()) for guess in guesses)
    return to_composed, to_plain
