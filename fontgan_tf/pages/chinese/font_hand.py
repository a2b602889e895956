"""A hand from a font file. What the font lacks is drawn to suit it."""

import io
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.files import PathLike
from fontgan_tf.fonts.face import HANZI, Face, commonest_hanzi
from fontgan_tf.fonts.glyph import UNITS_PER_EM, UNITS_PER_PIXEL
from fontgan_tf.pages.chinese.hand import ChineseHand, Occurrence
from fontgan_tf.pages.chinese.signs import BASELINE, CANVAS, LETTER_SCALE, Sign
from fontgan_tf.pages.text.breaking import FULL_WIDTH

_REFERENCES = 32
_MID_LINE_MARKS = "…·"  # Many Chinese fonts have these in their low, Latin forms.


class FontHand(ChineseHand):
    """The hand of the font at `path`, which may have hanzi, Latin letters or both."""

    looseness = 1.4

    def __init__(self, path: PathLike) -> None:
        super().__init__()
        self._face = face = Face(path)
        self.files, self.has_letters = [file.absolute() for file in face.paths], bool(face.drawn("a"))
        self._is_chinese = any(map(HANZI.match, face.characters))
        em = face.frame.scale * face.units_per_em if self._is_chinese else UNITS_PER_EM / UNITS_PER_PIXEL
        self._letter_size = em * LETTER_SCALE

    def known(self, hanzi: set[str]) -> set[str]:
        own = set(self._face.drawn(hanzi))
        return own if own == hanzi else own | self._filler.known(hanzi - own)

    def draw(self, occurrences: Sequence[Occurrence]) -> Iterable[np.ndarray]:
        own = dict(zip(*self._face.render(character for character, _ in occurrences), strict=True))
        lacking = [each for each in occurrences if each[0] not in own]
        filled = iter(self._filler.pictures(lacking) if lacking else ())
        return [own[character] if character in own else next(filled) for character, _ in occurrences]

    def draw_sign(self, character: str, written: np.ndarray | None = None) -> Sign | None:
        if not self._face.drawn(character) or (self._is_chinese and character in _MID_LINE_MARKS):
            return super().draw_sign(character)
        if FULL_WIDTH.match(character) and self._is_chinese:
            return next(map(Sign.of_picture, self._face.render(character)[1]), None)
        canvas = Image.new("L", (CANVAS, CANVAS))
        ImageDraw.Draw(canvas).text((CANVAS / 2, CANVAS / 2 + BASELINE), character, 255, self._letters, "ms")
        return Sign(np.asarray(canvas), self._letters.getlength(character))

    @cached_property
    def _letters(self) -> ImageFont.FreeTypeFont:
        data = io.BytesIO(self._face.paths[0].read_bytes())
        return ImageFont.truetype(data, self._letter_size, self._face.index, layout_engine=ImageFont.Layout.BASIC)

    @cached_property
    def _filler(self) -> ChineseHand:
        """For the hanzi that the font lacks: the network in its style, or a built-in hand if it has none at all."""
        from fontgan_tf.pages.chinese.built_in import built_in_hand

        if not self._is_chinese:
            return built_in_hand()
        from fontgan_tf.font_maker.samples import Samples
        from fontgan_tf.font_maker.style import FontStyle
        from fontgan_tf.pages.chinese.style_hand import StyleHand

        hanzi = dict.fromkeys([*commonest_hanzi(), *sorted(filter(HANZI.match, self._face.characters))])
        _, images = self._face.render([each for each in hanzi if each in self._face.characters][:_REFERENCES])
        samples = Samples(images, [None] * len(images), [str(self._face.paths[0])] * len(images))
        return StyleHand(FontStyle.from_samples(samples, tune=False))
