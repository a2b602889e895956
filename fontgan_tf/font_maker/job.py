"""The whole of `fontgan font`: files in, and a font, a specimen, a contact sheet and perhaps a style out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, check_writable, protecting
from fontgan_tf.font_maker.choosing import Method
from fontgan_tf.font_maker.content import content_face
from fontgan_tf.font_maker.made_font import MadeFont
from fontgan_tf.font_maker.making import check_completion, check_coverage, make_font
from fontgan_tf.font_maker.sources import Sources, places_of, save_contact_sheet
from fontgan_tf.font_maker.specimen import write_specimen
from fontgan_tf.font_maker.style import FontStyle
from fontgan_tf.font_maker.style_file import FONT_STYLE
from fontgan_tf.fonts.collection import split_choice
from fontgan_tf.fonts.face import Face
from fontgan_tf.fonts.font import Font, name_from
from fontgan_tf.fonts.output import output_format
from fontgan_tf.fonts.tables import checked_name
from fontgan_tf.glyphs.character_sets import LATIN, names_a_file, read_characters
from fontgan_tf.progress import Progress
from fontgan_tf.scans.intake import SAMPLES_SHEET, SPECIMEN
from fontgan_tf.scans.sample_files import sample_files
from fontgan_tf.training.run_folder import generator_of


@dataclass(frozen=True)
class Outcome:
    """The font that was saved, its characters listed by how they were made, and the files beside it."""

    font: Font
    lists: dict[str, str]
    specimen: Path
    sheet: Path | None


@dataclass(frozen=True, kw_only=True)
class FontJob:
    """The command's options, by their names there, and how it reports.

    Attributes:
        language: the specimen's.
        beside: gives the path of a file that accompanies the output, from the output and the ending of its name.
        not_used: is told the name of each file, page or cell that gave no sample, and the reason.
    """

    samples: Sequence[Path]
    output: Path
    name: str | None
    chars: str
    encoding: str | None
    content_font: Path | None
    text: str | None
    drop: Sequence[str]
    method: Method
    tune: bool | None
    own_glyphs: bool
    latin: str | None
    random: bool
    seed: int
    blend: Sequence[Path]
    share: float
    save_style: Path | None
    format: str | None
    weights: Path | None
    language: str
    beside: Callable[[Path, str], Path]
    not_used: Callable[[str, str], None]
    progress: Progress

    def run(self) -> Outcome:
        """Makes and saves everything. Whatever can be refused is refused before the long work starts."""
        characters = None if self.chars.lower() == LATIN else read_characters(self.chars, self.encoding)
        if self.name is not None:
            checked_name(self.name)
        if self.random and (self.samples or self.text or self.drop):
            raise FontganError("--random invents a style, so it takes no samples; use --blend SAMPLE to mix some in")
        with protecting(self._inputs()):
            output_format(self.output, self.format)
            sheet, specimen = self.beside(self.output, SAMPLES_SHEET), self.beside(self.output, SPECIMEN)
            if characters is None:
                return self._latin_font(sheet, specimen)
            self._check_style_file(self.output, sheet, specimen)
            content = content_face(self.content_font)
            with protecting(content.paths):
                return self._chinese_font(characters, content, sheet, specimen)

    def _inputs(self) -> list[PathLike | None]:
        given = sample_files([split_choice(path)[0] for path in [*self.samples, *self.blend]])
        listed = self.chars if names_a_file(self.chars) else None
        return [self.weights and generator_of(self.weights), *given, self.content_font, listed]

    def _chinese_font(self, characters: str, content: Face, sheet: Path, specimen: Path) -> Outcome:
        first = Sources(None, None, None) if self.random else Sources.read(self.samples, self.text, self.progress)
        if shown := first.shown():
            save_contact_sheet(shown, sheet, self.not_used)
        first = first.without(self.drop, sheet)
        if (self.tune or self.method != "auto") and (first.saved or self.random):
            raise FontganError(
                "{style}: only a style read from labelled samples can be tuned or take --method",
                style=first.file or "--random",
            )
        if self.weights and first.saved:
            raise FontganError(
                "{path}: a saved style holds its own generator, so it takes no --weights", path=first.file
            )
        second = Sources.read(self.blend, None, self.progress) if self.blend else None
        for rejection in second.samples.rejected if second and second.samples else ():
            self.not_used(*rejection)
        check_coverage(characters, content, first.written)
        if first.samples and first.samples.font and self.own_glyphs and not second:
            check_completion(first.samples.font, characters, content, first.written)

        # A blend is drawn by the network, which imitates a hand best when it is shown the samples themselves.
        method: Method = "network" if second and self.method == "auto" and 0 < self.share < 1 else self.method
        style = self._style(first, content, method, self.tune)
        if second:
            style = style.blend(self._style(second, content, method, None if self.tune else self.tune), self.share)
        font = self._save(replace(style, family=self.latin) if self.latin else style, characters, content)
        with atomic_file(specimen, SPECIMEN) as partial:
            font.save_specimen(partial, name_from(self.output), self.language, self.output)
        return Outcome(font, font.lists | {"composed": font.composed}, specimen, sheet if shown else None)

    def _style(self, sources: Sources, content: Face, method: Method, tune: bool | None) -> FontStyle:
        if sources.saved:
            return sources.saved.with_own_glyphs(sources.samples) if sources.samples else sources.saved
        if sources.samples is None:
            return FontStyle.random(self.seed, self.weights)
        return FontStyle.from_samples(
            sources.samples,
            method=method,
            tune=tune,
            content_font=content,
            weights=self.weights,
            seed=self.seed,
            progress=self.progress,
        )

    def _save(self, style: FontStyle, characters: str, content: Face) -> MadeFont:
        # The style is saved at once, so that tuning outlasts a cancelled job; but a new output folder is made first.
        in_output = self.save_style and self.save_style.resolve().is_relative_to(self.output.resolve())
        if self.save_style and not in_output:
            style.save(self.save_style)
        used = style if self.own_glyphs else style.with_own_glyphs(None)
        font = make_font(used, characters, name=self.name, content_font=content, progress=self.progress)
        font.save(self.output, self.format)
        if self.save_style and in_output:
            self._check_style_file()
            style.save(self.save_style)
        return font

    def _check_style_file(self, *other_outputs: Path) -> None:
        """A style replaces only an earlier style."""
        if not (path := self.save_style):
            return
        check_writable(path)
        if any(str(path.resolve()).casefold() == str(other.resolve()).casefold() for other in other_outputs):
            raise FontganError(
                "{path}: another output of this command has that name; give --save-style its own", path=path
            )
        if path.exists() and path.stat().st_size:
            try:
                FONT_STYLE.read(path, arrays=False)
            except FontganError:
                raise FontganError(
                    "{path}: is not a saved style, and would be overwritten; name another file", path=path
                ) from None

    def _latin_font(self, sheet: Path, specimen: Path) -> Outcome:
        from fontgan_tf.font_maker.latin import make_latin_font, read_latin_samples

        if not self.samples:
            raise FontganError("a Latin font is made of your own letters; print `fontgan template --chars latin`")
        for option in "content_font", "text", "tune", "latin", "blend", "save_style", "weights":
            if getattr(self, option):
                raise FontganError(
                    "--{option} is for Chinese fonts, and --chars is latin", option=option.replace("_", "-")
                )
        samples = read_latin_samples(self.samples, self.progress)
        save_contact_sheet(samples, sheet, self.not_used)
        font = make_latin_font(samples.without(places_of(self.drop, samples.labels, sheet)), name=self.name)
        font.save(self.output, self.format)
        lists = {"own": font.own, "composed": font.composed, "borrowed": font.borrowed}
        with atomic_file(specimen, SPECIMEN) as partial:
            write_specimen(font, partial, lists, {}, name_from(self.output), self.language, self.output)
        return Outcome(font, lists, specimen, sheet)
