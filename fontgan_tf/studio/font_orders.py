"""What the font tab asks of the API. An order holds every input of its result, and nothing else."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from fontgan_tf import (
    Characters,
    FontganError,
    FontStyle,
    LatinFont,
    MadeFont,
    make_font,
    make_latin_font,
    preview_font,
    read_samples,
)
from fontgan_tf.errors import Message
from fontgan_tf.ink.sheets import data_url
from fontgan_tf.progress import Progress, silent
from fontgan_tf.studio.choices import BUILT_IN, LATIN, MINE, NOTHING, TYPED
from fontgan_tf.studio.state import State
from fontgan_tf.studio.tray import Tray

MAX_TRIAL_TEXT = 60
MAX_SHOWN_SUSPECTS = 24
_SAVING = Message("Saving")

Source = Tray | str
"""Where a style comes from: the user's samples, or the name of another style."""


def style_of(source: Source, tune: bool = False, progress: Progress = silent) -> FontStyle:
    """The style. If `tune`, the network is tuned where the API would by default."""
    if isinstance(source, str):
        return FontStyle.from_samples(read_samples()) if source == BUILT_IN else FontStyle.random(int(source))
    samples, saved = source.samples(), next((drop.style for drop in source if drop.style), None)
    if saved:
        return saved.with_own_glyphs(samples) if samples else saved
    assert samples
    return FontStyle.from_samples(samples, tune=None if tune else False, progress=progress)


quick_style_of = lru_cache(8)(style_of)


@dataclass(frozen=True)
class Mix:
    """A style with `percent` of a second one; or, if `latin`, the user's letters alone."""

    first: Source
    second: Source = NOTHING
    percent: float = 0
    own_glyphs: bool = False
    latin: bool = False

    @classmethod
    def of(cls, state: State) -> Self:
        choices, tray = state.choices, state.tray.for_fonts
        if choices.characters == LATIN:
            return cls(tray, latin=True)
        first, second = (tray if name == MINE else name for name in (choices.style, choices.second_style))
        if second not in (NOTHING, first) and 0 < choices.percent < 100:
            return cls(first, second, choices.percent)
        only = second if second != NOTHING and choices.percent == 100 else first
        return cls(only, own_glyphs=choices.own_glyphs and only is tray)

    @property
    def is_mine(self) -> bool:
        """Whether it is the user's style and no other. Only then do their own glyphs belong in the font."""
        return isinstance(self.first, Tray) and not self.percent

    def style(self, tune: bool = False, progress: Progress = silent) -> FontStyle:
        def read(source: Source) -> FontStyle:
            return style_of(source, tune, progress) if tune and isinstance(source, Tray) else quick_style_of(source)

        if self.percent:
            return read(self.first).blend(read(self.second), self.percent / 100)
        return read(self.first) if self.own_glyphs else read(self.first).with_own_glyphs(None)

    def latin_font(self, name: str | None = None) -> LatinFont:
        samples = self.first.samples(latest_first=True) if isinstance(self.first, Tray) else None
        assert samples
        return make_latin_font(samples, name=name)


@dataclass(frozen=True)
class Setting:
    """A text, with the `data:` address of a font to set it in and the characters that the font lacks."""

    text: str
    font: str
    missing: str

    @classmethod
    def in_style(cls, style: FontStyle, text: str) -> Self:
        # A font that is being completed would be compiled whole for every key that is pressed.
        font = preview_font(replace(style, base=None) if style.base else style, text)
        return cls(text, data_url(font.to_bytes(), "font/ttf"), font.missing)


@dataclass(frozen=True)
class FontTrial:
    mix: Mix
    text: str

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(Mix.of(state), state.choices.trial_text[:MAX_TRIAL_TEXT])

    def preview(self, progress: Progress) -> Setting:
        if not self.mix.latin:
            return Setting.in_style(_previewed_style(self.mix), self.text)
        characters, font = _previewed_latin(self.mix)
        return Setting(self.text, font, "".join(dict.fromkeys(c for c in self.text if c not in characters and c > " ")))


# A style measures itself when it is first drawn, so the last is kept while the user types.
_previewed_style = lru_cache(1)(Mix.style)


@lru_cache(1)
def _previewed_latin(mix: Mix) -> tuple[set[str], str]:
    font = mix.latin_font()
    return set(font.glyphs), data_url(font.to_bytes(), "font/ttf")


@dataclass(frozen=True)
class BuiltFont:
    """A font and its file. One with hanzi has its `style`, and a setting of those that the user should `review`."""

    font: MadeFont | LatinFont
    file: Path
    style: FontStyle | None = None
    review: Setting | None = None

    @property
    def name(self) -> str:
        return self.font.name or (self.font.base.name if self.font.base else "")


@dataclass(frozen=True)
class FontOrder:
    mix: Mix
    name: str
    characters: str
    typed: str
    tune: bool
    format: str

    @classmethod
    def of(cls, state: State) -> Self:
        choices = state.choices
        typed = choices.typed if choices.characters == TYPED else ""
        return cls(
            Mix.of(state), choices.font_name.strip(), choices.characters, typed, choices.tune, choices.font_format
        )

    def make(self, folder: Path, progress: Progress) -> BuiltFont:
        file = folder / f"font.{self.format}"
        built = (
            BuiltFont(self.mix.latin_font(self.name or None), file) if self.mix.latin else self._hanzi(file, progress)
        )
        progress(_SAVING, 0, 1)
        built.font.save(file)
        return built

    def _hanzi(self, file: Path, progress: Progress) -> BuiltFont:
        asked = {each for each in self.typed if not (each.isascii() or each.isspace())}
        if self.characters == TYPED and not any(map(str.isalpha, asked)):
            raise FontganError("type the Chinese characters that the font should have")
        style = self.mix.style(self.tune, progress)
        font = make_font(
            style, Characters(self.typed) if asked else self.characters, name=self.name or None, progress=progress
        )
        return BuiltFont(font, file, style, Setting.in_style(style, font.suspects[:MAX_SHOWN_SUSPECTS]))
