"""A line of Latin letters as the inker takes it."""

from dataclasses import dataclass, field

from fontgan_tf.pages.latin.spelling import Letter


@dataclass
class SpelledLine:
    """Letters and spaces, each with its width in the generator's pixels."""

    letters: list[Letter] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)
